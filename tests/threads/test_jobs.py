"""Many threads over one index give what one gives. scripts/test also runs this under ThreadSanitizer."""

import shutil

import pytest
from support.cli import run_hipls, write_tree
from support.lsp_samples import files_in
from support.paths import ROOT

COMMANDS = {
    "check": ["check", "--format", "json"],
    "sarif": ["check", "--format", "sarif"],
    "diff": ["port", "--diff", "--fixes", "all", "--rename"],
    "header style": ["port", "--diff", "--style", "header"],
    "report": ["report", "--format", "json"],
    "write": ["port", "--write"],
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    """Every source includes a chain of shared headers, so the threads race to index them."""
    files = {".hipls.json": "{}", "Makefile": "NVCC = nvcc\nall:\n\t$(NVCC) -DGPU src/*.cu -lcublas\n"}
    for number in range(8):
        files[f"include/h{number}.cuh"] = (
            f'#pragma once\n#include "h{(number + 1) % 8}.cuh"\n#define LANES{number} 32\n'
            f"__device__ int down{number}(int x) {{ return __shfl_down_sync(~0u, x, LANES{number} / 2); }}\n"
        )
    for number, path in enumerate(sorted(ROOT.glob("tests/cases/*.cu"))):
        files[f"src/{path.name}"] = f'#include "h{number % 8}.cuh"\n{path.read_text()}'
    return write_tree(tmp_path_factory.mktemp("tree"), files)


@pytest.mark.parametrize("name", COMMANDS)
def test_eight_jobs_give_what_one_gives(name, tree, tmp_path):
    def outcome(jobs):
        folder = shutil.copytree(tree, tmp_path / "tree")
        done = run_hipls(*COMMANDS[name], "--jobs", jobs, ".", cwd=folder, status=(0, 1))
        files = files_in(folder)
        shutil.rmtree(folder)
        return done.stdout, files

    alone = outcome(1)
    assert b"hipls_shfl_down_sync" in alone[1]["include/h0.cuh"] if name == "write" else len(alone[0]) > 1000
    assert outcome(8) == alone
