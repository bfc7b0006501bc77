"""Wherever memory runs out, hipls says so and exits with status 2."""

import json
import os
import subprocess

import pytest
from support.cli import WITH_ROCM, run_hipls, write_tree
from support.paths import BUILD, HIPLS

pytestmark = pytest.mark.slow  # a sanitizer cannot start under a limit on address space


def assert_runs_out(folder, *arguments, limits="-v 60000", stdin=b"", env=None):
    command = ["bash", "-c", f'ulimit -c 0 {limits}; exec "$@"', "-", HIPLS, *arguments]
    done = subprocess.run(
        command, cwd=folder, input=stdin, env={**os.environ, **(env or {})}, capture_output=True, timeout=600
    )
    assert (done.returncode, done.stderr.count(b"hipls: out of memory")) == (2, 1), done.stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_in_an_arena(jobs, tmp_path):
    text = "int a[] = {" + "cudaSuccess," * 900000 + "};\n"
    assert_runs_out(write_tree(tmp_path, {"a.cu": text, "b.cu": text}), "check", "--jobs", jobs, ".")


def test_in_json(tmp_path):
    body = json.dumps({"jsonrpc": "2.0", "method": "x", "params": [{}] * 400000}).encode()
    message = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
    assert_runs_out(tmp_path, "serve", stdin=message, env={"UV_THREADPOOL_SIZE": "1"})


@pytest.mark.parametrize(
    "command", [["serve"], ["check", "--verify", *WITH_ROCM, "a.cu"]], ids=lambda words: words[0]
)
def test_in_the_thread_pool(command, tmp_path):
    write_tree(tmp_path, {"a.cu": "int a;\n"})
    assert_runs_out(tmp_path, *command, env={"UV_THREADPOOL_SIZE": "512"})


# The limit decides which allocation fails: one of operator new, or one of malloc().
@pytest.mark.parametrize("limit", [100000, 150000, 200000])
def test_in_the_compiler(limit, tmp_path):
    worker = f'#!/bin/bash\nulimit -d {limit}\nexec {BUILD / "hipls-clang"} "$@"\n'
    doublings = "".join(f"#define A{n + 1} A{n} A{n} A{n} A{n}\n" for n in range(14))
    text = f"#include <hip/hip_version.h>\n#define A0 1,\n{doublings}int a[] = {{A14}};\n"
    write_tree(tmp_path, {"worker": worker, "a.cpp": text})
    (tmp_path / "worker").chmod(0o755)
    env = {"HIPLS_CLANG": str(tmp_path / "worker")}
    done = run_hipls("check", "--verify", *WITH_ROCM, "a.cpp", cwd=tmp_path, env=env, status=2)
    assert b"Clang ran out of memory" in done.stderr
