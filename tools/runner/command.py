"""Runs a HIP program on this CPU, with the wavefronts of an AMD GPU.

The exit status is the program's, or 124 for a hang, 125 for what the runner lacks, 126 if the
program does not build, and 134 for a trap or a memory fault. See docs/dev/runner.md.
"""

import argparse
import re
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.runner.program import Program, Source
from tools.runner.toolchain import RELEASES, BuildError, Toolchain

HANG, LACK, NO_BUILD = 124, 125, 126
LANGUAGES = {".cu": "hip", ".hip": "hip", ".c": "c", ".cc": "c++", ".cpp": "c++", ".cxx": "c++"}
FLAGS_WITH_VALUE = {
    "-D", "-U", "-I", "-L", "-l", "-x", "-include", "-iquote", "-isystem", "-idirafter", "-Xclang", "-mllvm",
}  # fmt: skip
OTHER_WIDTHS = {"-mwavefrontsize64", "-mno-wavefrontsize64"}


def gpu_name(text: str) -> str:
    if not re.fullmatch(r"gfx\d{2,3}[0-9a-f](:\w+[+-])*", text):
        raise argparse.ArgumentTypeError(f"{text} is no AMD GPU such as gfx90a or gfx1100")
    return text


def positive(text: str) -> int:
    if not 0 < int(text) < 2**63:
        raise argparse.ArgumentTypeError(f"{text} is out of range")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="run-hip",
        usage="%(prog)s --arch GFX [OPTION]... [COMPILER FLAG]... SOURCE... [-- ARGUMENT...]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--arch", required=True, type=gpu_name, metavar="GFX", help="gfx90a has 64 lanes, and gfx1100 has 32")
    add("--rocm", choices=RELEASES, default=RELEASES[0], help="the release to compile with (%(default)s)")
    add(
        "--steps",
        type=positive,
        default=10**9,
        help="a kernel hangs if it takes this many with no wavefront ending (%(default)s)",
    )
    add("--cpu-seconds", type=positive, default=600, help="a program hangs if it uses more (%(default)s)")
    add("--output", type=Path, metavar="FILE", help="write the program there, and do not run it")
    add(
        "--precompile",
        action="store_true",
        help="include hip_runtime.h ahead of each HIP source, from a precompiled header that is kept",
    )
    return parser


def sort_words(words: list[str]) -> tuple[list[Source], list[str], list[str]]:
    """The sources, the compiler's flags and the linker's."""
    sources: list[Source] = []
    compiling: list[str] = []
    linking: list[str] = []
    language = None
    rest = iter(words)
    for word in rest:
        value = [next(rest, "")] if word in FLAGS_WITH_VALUE else []
        joined = "".join([word, *value])
        if word.startswith("-x"):
            language = None if joined == "-xnone" else joined[2:]
        elif word.startswith(("-l", "-L", "-Wl,")):
            linking.append(joined)
        elif word.startswith("-"):
            compiling += [word, *value]
            if word.startswith(("-fopenmp", "-fsanitize")):
                linking.append(word)
        elif chosen := language or LANGUAGES.get(Path(word).suffix):
            sources.append(Source(Path(word), chosen))
        else:
            linking.append(word)
    return sources, compiling, linking


def run(program: Path, arguments: list[str], cpu_seconds: int) -> int:
    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        hard = resource.getrlimit(resource.RLIMIT_CPU)[1]
        soft = cpu_seconds if hard == resource.RLIM_INFINITY else min(cpu_seconds, hard)
        resource.setrlimit(resource.RLIMIT_CPU, (soft, hard))

    status = subprocess.run([program, *arguments], preexec_fn=set_limits).returncode
    if status == -signal.SIGXCPU:
        print(f"run-hip: the program hangs: it has used {cpu_seconds} s of CPU time", file=sys.stderr)
        return HANG
    if status < 0:
        print(f"run-hip: the program was ended by a signal: {signal.strsignal(-status)}", file=sys.stderr)
        return 128 - status
    return status


def main(words: list[str]) -> int:
    end = words.index("--") if "--" in words else len(words)
    parser = make_parser()
    options, rest = parser.parse_known_args(words[:end])
    sources, compiling, linking = sort_words(rest)
    if not sources:
        parser.error("no source is given")
    if OTHER_WIDTHS & set(compiling):
        print("run-hip: the runner lacks wavefronts of another width than the GPU's own", file=sys.stderr)
        return LACK

    program = Program(
        Toolchain(options.rocm), options.arch, sources, compiling, linking, options.steps, options.precompile
    )
    with tempfile.TemporaryDirectory(prefix="run-hip-") as scratch:
        output = options.output or Path(scratch, "bin", sources[0].path.stem)
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            program.build(Path(scratch), output)
        except (BuildError, OSError) as error:
            print(f"run-hip: the program does not build: {error}", file=sys.stderr)
            return NO_BUILD
        return 0 if options.output else run(output, words[end + 1 :], options.cpu_seconds)
