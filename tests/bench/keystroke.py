#!/usr/bin/env python3
"""Keystroke to diagnostics, against clangd in the same run, and what else typing should not slow down.

    tests/bench/keystroke.py [FILE.cu]

With no file it makes one of 2,000 lines. clangd gets the ported text as HIP, which it can parse with no CUDA
toolkit, and is told to skip its debounce. A time runs from the write of the message to the last byte of the
answer. hipls runs as in an editor, with the live preview on.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.cli import WITH_ROCM, port
from support.hip import CLANG, base_command
from support.lsp_client import EVERY_CAPABILITY, frame, position_at
from support.paths import HIPLS

PART = """
__global__ void scale_N(float *values, float factor, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float value = values[i] * factor;
  for (int offset = 16; offset > 0; offset /= 2)
    value += __shfl_xor_sync(0xffffffff, value, offset);
  values[i] = value;
}

// Scales a copy of the values on the device.
bool run_N(std::vector<float> &values, float factor) {
  size_t bytes = values.size() * sizeof(float);
  float *copy;
  if (cudaMalloc(&copy, bytes) != cudaSuccess) return false;
  (void)cudaMemcpy(copy, values.data(), bytes, cudaMemcpyHostToDevice);
  scale_N<<<(values.size() + 255) / 256, 256>>>(copy, factor, values.size());
  std::sort(values.begin(), values.end());
  return cudaFree(copy) == cudaSuccess;
}
"""
HEAD = "#include <cuda_runtime.h>\n#include <algorithm>\n#include <vector>\n"


class Server:
    """Reads on the calling thread, and parses no answer while the clock runs."""

    def __init__(self, command, path, text):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.document, self.version = {"uri": path.as_uri()}, 1
        self.place = position_at(text, text.index("\n\n", len(text) // 2) + 1)
        can = {"textDocument": EVERY_CAPABILITY["textDocument"]}
        self.request("initialize", {"capabilities": can, "rootUri": None})
        self.send("initialized", {})
        self.first = self.open(path, text)

    def send(self, method, params, *marks, **more):
        """Seconds until a message with all the marks has been read."""
        data = frame({"jsonrpc": "2.0", "method": method, "params": params, **more})
        start = end = time.perf_counter()
        self.process.stdin.write(data)
        self.process.stdin.flush()
        self.answer = b""
        while not all(mark in self.answer for mark in marks):
            length = int(self.process.stdout.readline().split(b":")[1])
            self.answer = self.process.stdout.read(length + 2)
            end = time.perf_counter()
        return end - start

    def request(self, method, params):
        return self.send(method, params, b'"id":"asked"', id="asked")

    def open(self, path, text):
        item = {"uri": path.as_uri(), "languageId": "cuda", "version": 1, "text": text}
        return self.send(
            "textDocument/didOpen", {"textDocument": item}, b"publishDiagnostics", path.name.encode()
        )

    def type(self):
        self.version += 1
        params = {
            "textDocument": {**self.document, "version": self.version},
            "contentChanges": [{"range": {"start": self.place, "end": self.place}, "text": ";"}],
            "wantDiagnostics": True,
        }
        return self.send(
            "textDocument/didChange", params, b"publishDiagnostics", b'"version":%d' % self.version
        )

    def resident_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    def stop(self):
        self.process.communicate()


def sample(action, count, pause=0.01):
    times = []
    for _ in range(count):
        time.sleep(pause)
        times.append(action() * 1000)
    return sorted(times)


def measure_clangd(folder, path):
    ported = folder / "clangd" / "ported.hip"
    ported.parent.mkdir()
    ported.write_text(port(path, *WITH_ROCM))
    flags = [*base_command("gfx90a", "device")[1:], f"-I{path.parent}"]
    (ported.parent / "compile_flags.txt").write_text("\n".join(map(str, flags)))
    clangd = Server(
        [str(CLANG).replace("clang", "clangd"), "--background-index=false"], ported, ported.read_text()
    )
    median = statistics.median(sample(clangd.type, 11))
    errors = sum(each["severity"] == 1 for each in json.loads(clangd.answer)["params"]["diagnostics"])
    clangd.stop()
    print(f"clangd, keystroke to diagnostics: median {median:.0f} ms ({errors} errors)")
    return median


def measure_questions(hipls, place):
    def ask():
        return hipls.request(
            "textDocument/hover", {"textDocument": hipls.document, "position": place["start"]}
        ) + (
            hipls.request(
                "textDocument/codeAction", {"textDocument": hipls.document, "range": place, "context": {}}
            )
        )

    hipls.request("hipls/parse", {"textDocument": hipls.document})
    idle = statistics.median(sample(ask, 100))
    busy = []
    for _ in range(10):
        hipls.type()
        time.sleep(0.3)  # past the debounce, into the parse
        busy += sample(ask, 10)
    ratio = statistics.median(busy) / idle
    print(f"hover and code action: {idle:.2f} ms idle, {ratio:.2f}x that while workers parse")
    return ratio


def measure(folder, path=None):
    """How much sooner than clangd, how much slower beside workers, and the megabytes for 100 files."""
    if not path:
        path = folder / "made.cu"
        path.write_text(HEAD + "".join(PART.replace("_N", f"_{number}") for number in range(100)))
    text = path.read_text()
    peer = measure_clangd(folder, path)

    hipls = Server([HIPLS, *WITH_ROCM], path, text)
    diagnostics = json.loads(hipls.answer)["params"]["diagnostics"]
    print(f"{path.name}: {len(text.splitlines())} lines, {len(diagnostics)} diagnostics")
    hipls.request("hipls/parse", {"textDocument": hipls.document})
    times = sample(hipls.type, 1000)
    median, worst = times[500], times[989]
    print(f"hipls, keystroke to diagnostics: median {median:.2f} ms, 99th percentile {worst:.2f} ms")
    print(f"clangd's median is {peer / median:.0f}x that median, and {peer / worst:.0f}x that percentile")
    busy = measure_questions(hipls, next(each["range"] for each in diagnostics if each["code"] == "cuda-api"))
    for number in range(99):
        hipls.open(path.with_name(f"unsaved_{number}.cu"), text)
    megabytes = hipls.resident_megabytes()
    print(f"hipls with 100 such files open, workers aside: {megabytes:.1f} MB")
    hipls.stop()
    return peer / worst, busy, megabytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        measure(Path(name), *(Path(each).resolve() for each in sys.argv[1:2]))
