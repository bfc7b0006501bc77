"""Compares what the preprocessor makes of a tree in the header style, for each vendor."""

import re
import subprocess

from support.cli import run_hipls

SOURCE = re.compile(r"\.(cu|cuh|h|hpp|c|cpp|inl)$")
NVIDIA_BUILDS = [
    [],
    ["-D__CUDACC__", "-D__NVCC__", "-D__CUDA_ARCH__=800", "-DCUDART_VERSION=12000", "-DGPU", "-DA"],
]
AMD_BUILD = ["-D__HIP__", "-D__HIPCC__", "-D__HIP_PLATFORM_AMD__", "-D__HIP_DEVICE_COMPILE__", "-DGPU"]
INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*[<"](.*?)[>"]')


def preprocess(tree, names, flags, prelude=""):
    """For each file, its words and the headers that it would include, which are not read."""
    folder = tree.with_name(tree.name + "-bare")
    folder.mkdir(exist_ok=True)
    whole = []
    for index, name in enumerate(names):
        text = INCLUDE.sub(r'@include "\1"', prelude + (tree / name).read_text("utf-8-sig", errors="replace"))
        text = re.sub(r"(?m)^[ \t]*#[ \t]*(error|pragma once|include)", r"@\1", text)
        (folder / f"{index}.h").write_text(f"@start_of_file\n{text}\n")
        macros = set(re.findall(r"#[ \t]*(?:define|undef)[ \t]+(\w+)", text))
        whole += [f'#pragma push_macro("{macro}")' for macro in macros] + [f'#include "{index}.h"']
        whole += [f'#pragma pop_macro("{macro}")' for macro in macros]
    steady = ["-D__LINE__=0", "-D__FILE__=0", "-D__COUNTER__=0", "-D__TIME__=0"]
    command = ["clang-19", "-E", "-P", "-w", "-nostdinc", "-ferror-limit=0", "-xc++", *steady, *flags, "-"]
    output = subprocess.run(
        command, input="\n".join(whole), cwd=folder, capture_output=True, text=True
    ).stdout
    for name, text in zip(names, output.split("@start_of_file")[1:], strict=True):
        yield name, re.sub(r'@include "(.*/)?hipls_compat.h"', "", text)


def words(text):
    return re.findall(r"\w+|\S", text)


def code_of(text):
    """Without includes, and without strings, which a macro may have made of a name."""
    return words(re.sub(r'@include ".*?"|"(\\.|[^"\\\n])*"', "", text))


def assert_serves_both(original, scratch, *flags):
    """Ports `original` in each style, into the folders `header` and `rewrite` of `scratch`."""
    for style in ("header", "rewrite"):
        run_hipls("port", "--no-verify", "--style", style, "--out", scratch / style, *flags, original)
    header, rewrite = scratch / "header", scratch / "rewrite"
    names = sorted(str(path.relative_to(header)) for path in header.rglob("*") if SOURCE.search(path.name))
    names = [
        name
        for name in names
        if (original / name).exists() and (header / name).read_bytes() != (original / name).read_bytes()
    ]
    assert names

    for build in NVIDIA_BUILDS:
        before = dict(preprocess(original, names, build))
        for name, text in preprocess(header, names, build):
            assert words(text) == words(before[name]), name

    definitions = (header / "hipls_compat.h").read_text()
    wanted = dict(preprocess(rewrite, names, AMD_BUILD))
    for name, text in preprocess(header, names, AMD_BUILD, definitions):
        for word, wanted_word in zip(code_of(text), code_of(wanted[name]), strict=True):
            # The header also renames what a file has of its own under one of CUDA's names.
            assert word == wanted_word or f"#define {wanted_word} {word}\n" in definitions, name

    assert run_hipls("port", "--no-verify", "--diff", *flags, header).stdout == b""
