"""What the tests of the second tier share."""

import contextlib
import json
import re
from pathlib import Path

from support.cli import WITH_ROCM, run_hipls
from support.lsp_client import Editor
from support.paths import CUDA_PATH, ROCM_PATH

COMPILER_CODES = {
    "hip-compile", "missing-header", "missing-define", "macro-clash", "shadowed-header", "void-pointer",
    "old-template", "merged-names", "narrowed-mask", "own-name", "compile-flags", "parse-limit",
    "missing-overload", "char-vector", "device-pointer", "texture-handle", "fft-handle",
    "missing-return", "unset-local", "dead-reference",
    "changed-overload", "changed-type", "changed-constant", "changed-branch",
}  # fmt: skip
NO_TOOLKIT = "/nonexistent"
KERNEL = "__global__ void kernel(float *out) { out[threadIdx.x] = 1; }\n"
# Only a compiler sees that the first call is to an inherited method.
OWN_NAME = """#include <cuda_runtime.h>
struct Pool { void cudaFree(int slot); } pool;
struct Cache : decltype(pool) {
  void drop() { cudaFree(1); }
};
void release(void *p) { cudaFree(p); }
"""


def libclangs():
    """{major: library} of those that are new enough for ROCm 6.4's headers."""
    found = {
        int(path.parts[3][5:]): path for path in Path("/usr/lib").glob("llvm-*/lib/libclang-[0-9]*.so.1")
    }
    return {major: path for major, path in sorted(found.items()) if major >= 17}


class Verified:
    """A run of `hipls check --verify`. `findings` are the compiler's."""

    def __init__(self, folder, *arguments, env=None, gpus=("gfx90a",)):
        flags = [*WITH_ROCM, "--format", "json", "--verify", "--arch", ",".join(gpus)]
        done = run_hipls("check", *flags, *(arguments or ["."]), cwd=folder, env=env, status=(0, 1))
        self.status = done.returncode
        self.all = json.loads(done.stdout)["findings"]
        self.findings = [finding for finding in self.all if finding["code"] in COMPILER_CODES]
        self.places = [(Path(each["file"]).name, each["line"], each["code"]) for each in self.findings]
        last_line = done.stderr.decode().splitlines()[-1]
        self.score = tuple(
            map(int, re.match(r"(\d+) of (\d+) translation units? compiles? for ROCm", last_line).groups())
        )


def compiling_editor(folder, *, rocm=True, cuda=False, options=None, **more):
    """An editor on a machine with or without each toolkit."""
    machine = {
        "rocmPath": str(ROCM_PATH) if rocm else None,
        "cudaPath": str(CUDA_PATH) if cuda else NO_TOOLKIT,
    }
    return Editor(folder, options={**machine, **(options or {})}, **more)


def parse_state(editor, uri):
    """Waits until the present text has been parsed."""
    return editor.request("hipls/parse", {"textDocument": {"uri": uri}})["state"]


def compiler_diagnostics(editor, uri):
    """Those of the present text, once it has been parsed."""
    parse_state(editor, uri)
    report = editor.request("textDocument/diagnostic", {"textDocument": {"uri": uri}})
    return [each for each in report["items"] if each.get("code") in COMPILER_CODES]


def workers_of(pid):
    children = []
    for thread in Path(f"/proc/{pid}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # a thread may end meanwhile
            children += (thread / "children").read_text().split()
    return [int(child) for child in children if resident_bytes(child)]


def resident_bytes(pid):
    try:
        found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(found[1]) * 1024 if found else 0
