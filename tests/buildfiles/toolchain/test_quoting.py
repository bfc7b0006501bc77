"""The flags inside -Xcompiler and -Xlinker reach hipcc as the arguments that nvcc passed on."""

import ast
import json
import shlex
import subprocess
import sys

import pytest
from support.cli import port, write_tree

# nvcc's flag, the value that nvcc receives, and the arguments that mean the same to hipcc.
# `nvcc --dryrun` of CUDA 13.0 shows how nvcc splits and unquotes a value.
VALUES = [
    ("-Xcompiler", '-I"my dir"', ["-Imy dir"]),
    ("-Xcompiler", "-I'my dir',-Wall", ["-Imy dir", "-Wall"]),
    ("-Xcompiler", '"-Imy dir" -Wall', ["-Imy dir", "-Wall"]),
    ("-Xcompiler", '-DX="a,b",-Wall', ["-DX=a,b", "-Wall"]),
    ("-Xcompiler", r"-DX=\\\"a\\\"", ['-DX="a"']),
    ("-Xcompiler", '"-O2","-g"', ["-O2", "-g"]),
    ("-Xcompiler", "'-fPIC'", ["-fPIC"]),
    ("-Xcompiler", r"-fsanitize=address\,undefined", ["-fsanitize=address,undefined"]),
    ("--compiler-options", '-I"a (b)" -isystem "c d"', ["-Ia (b)", "-isystem", "c d"]),
    ("-Xlinker", '-rpath,"my dir"', ["-Wl,-rpath,my dir"]),
    ("-Xlinker", "-rpath /x -z now", ["-Wl,-rpath,/x,-z,now"]),
    ("--linker-options", '-L"my dir"', ["-Wl,-Lmy dir"]),
]
EXPECTED = [arguments for _, _, arguments in VALUES]


def double_quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def escaped(text):
    return "".join("\\" + each if each in '\\" ()' else each for each in text)


SHELL_FORMS = {
    "apart": lambda flag, value: f"{flag} {double_quoted(value)}",
    "joined": lambda flag, value: f"{flag}={double_quoted(value)}",
    "quoted whole": lambda flag, value: double_quoted(f"{flag}={value}"),
    "single quotes": lambda flag, value: f"{flag} {shlex.quote(value)}",
}


@pytest.mark.parametrize("form", SHELL_FORMS)
def test_make(form, tmp_path):
    recipes = "".join(f"\t@./nvcc {SHELL_FORMS[form](flag, value)}\n" for flag, value, _ in VALUES)
    printer = "#!/bin/sh\nprintf '%s|' \"$@\"; echo\n"
    write_tree(tmp_path, {"Makefile": "all:\n" + recipes, "hipcc": printer})
    (tmp_path / "hipcc").chmod(0o755)
    ported = port(tmp_path / "Makefile")
    done = subprocess.run(["make", "-sf-"], input=ported, cwd=tmp_path, capture_output=True, text=True)
    assert [line.split("|")[:-1] for line in done.stdout.splitlines()] == EXPECTED, ported


def cmake_messages(tmp_path, text):
    script = write_tree(tmp_path, {"flags.cmake": text}) / "flags.cmake"
    script.write_text(port(script))
    return subprocess.run(["cmake", "-P", script], capture_output=True, text=True).stderr.splitlines()


@pytest.mark.parametrize("form", ["apart", "joined", "single quotes"])
def test_cmake_string(form, tmp_path):
    spellings = [double_quoted("-O2 " + SHELL_FORMS[form](flag, value)) for flag, value, _ in VALUES]
    text = "".join(f'set(CMAKE_HIP_FLAGS {each})\nmessage("${{CMAKE_HIP_FLAGS}}")\n' for each in spellings)
    assert [shlex.split(each)[1:] for each in cmake_messages(tmp_path, text)] == EXPECTED


LIST_FORMS = {
    "apart": lambda flag, value: f"{flag} {double_quoted(value)}",
    "quoted": lambda flag, value: double_quoted(f"{flag}={value}"),
    "unquoted": lambda flag, value: escaped(f"{flag}={value}"),
    "value in brackets": lambda flag, value: f"{flag} [[{value}]]",
}


@pytest.mark.parametrize("form", LIST_FORMS)
def test_cmake_list(form, tmp_path):
    text = 'function(target_compile_options target scope)\nmessage("${ARGN}")\nendfunction()\n'
    for flag, value, _ in VALUES:
        text += f"target_compile_options(nvcc_options INTERFACE {LIST_FORMS[form](flag, value)})\n"
    assert [each.split(";") for each in cmake_messages(tmp_path, text)] == EXPECTED


def python_lists(tmp_path, lists):
    """What each ported list holds on ROCm."""
    text = "import torch\n# CUDAExtension\n" + "".join(f"nvcc_flags = {each}\n" for each in lists)
    ported = port(write_tree(tmp_path, {"setup.py": text}) / "setup.py")
    prelude = "class torch:\n  class version: hip = True\nfolder = 'my dir'\nflag = '-g'\n"
    prints = "".join(f"print({ast.unparse(each.value)})\n" for each in ast.parse(ported).body[1:])
    done = subprocess.run([sys.executable, "-c", prelude + prints], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [ast.literal_eval(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("spell", [repr, json.dumps])
def test_python(spell, tmp_path):
    assert python_lists(tmp_path, [spell([flag, value]) for flag, value, _ in VALUES]) == EXPECTED
    assert python_lists(tmp_path, [spell([f"{flag}={value}"]) for flag, value, _ in VALUES]) == EXPECTED


def test_python_expressions_keep_their_values(tmp_path):
    lists = {
        """["-Xcompiler", f'-I"{folder}"']""": ["-Imy dir"],
        """["-Xcompiler", flag, "-O2"]""": ["-g", "-O2"],
        """["-Xcompiler", "-Wall,-I" + folder]""": ["-Wall", "-Imy dir"],
        """["-Xcompiler=" + flag]""": ["-g"],
    }
    assert python_lists(tmp_path, lists) == list(lists.values())


def test_the_linker_still_gets_a_literal_origin(tmp_path):
    makefile = write_tree(tmp_path, {"Makefile": "NVCCFLAGS = -Xlinker '-rpath $$ORIGIN'\n"}) / "Makefile"
    assert port(makefile) == "NVCCFLAGS = -Wl,-rpath,\\$$ORIGIN\n"
