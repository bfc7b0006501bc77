"""The other remedy, as an editor offers it: work on whole wavefronts."""

from pathlib import Path

import pytest
from support.cli import write_tree
from support.lsp_client import Editor
from waves.ports import run_port

PROGRAMS = Path(__file__).parent / "programs"
FOLLOW = "Work on whole wavefronts"


def offers(editor, uri, needle, title):
    return [action for action in editor.actions(uri, needle) if action["title"].startswith(title)]


def follow(folder, text, needle):
    """The text after that fix and then a port of the rest, or None if it is not offered."""
    with Editor(folder) as editor:
        uri = editor.open(folder / "test.cu", text)
        actions = offers(editor, uri, needle, FOLLOW)
        if not actions:
            return None
        editor.run(actions[0])
        return editor.fix_all(uri)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "needle"),
    [
        ("block_sum", "__shfl_down_sync"),
        ("compaction", "__ballot_sync"),
        ("prefix_sum", "__shfl_up_sync"),
        ("maskless", "__ballot("),
    ],
)
def test_it_computes_the_same_at_both_widths(tmp_path, name, needle):
    path = PROGRAMS / f"{name}.cu"
    followed = follow(tmp_path, path.read_text(), needle)
    assert "hipls_" not in followed and "HIPLS_WARP_SIZE" not in followed
    assert run_port(followed, 32) == path.with_suffix(".nvidia").read_text()
    # That program has one result for each warp, so wider warps give others.
    assert (run_port(followed, 64) == path.with_suffix(".nvidia").read_text()) == (name != "maskless")


@pytest.mark.parametrize(
    "body",
    [
        "*out = __shfl_sync(0xffff, *out, 0);",
        "*out += __shfl_xor_sync(~0u, *out, 16); *out += __shfl_xor_sync(~0u, *out, 8);",
        "*out = __shfl_sync(~0u, *out, 0); out[1] = __ballot_sync(~0u, *out);",
        "*out = __shfl_sync(~0u, *out, 0); out[1] = __match_any_sync(~0u, *out);",
        "*out = __shfl_sync(~0u, out[*out + 32], 0);",
        "int own[WARP_SIZE]; *out = __shfl_sync(~0u, own[*out], 0);",
        "*out = __shfl_sync(~0u, *out, 0); } void run() { kernel<<<1, 32>>>(0);",
    ],
)
def test_it_is_not_offered_where_a_part_would_stay_at_32(tmp_path, body):
    text = f"#define WARP_SIZE 32\n__global__ void kernel(int *out) {{ {body} }}\n"
    assert follow(tmp_path, text, "__shfl") is None


def test_each_family_takes_its_own_remedy(tmp_path):
    text = """__global__ void one(int *out) { out[threadIdx.x / 32] = __shfl_sync(~0u, *out, 0); }
__global__ void two(int *out) { out[threadIdx.x / warpSize] = __any_sync(~0u, *out); }
"""
    followed = follow(tmp_path, text, "__shfl_sync")
    assert "out[threadIdx.x / warpSize] = __shfl(*out, 0);" in followed
    assert "out[threadIdx.x / HIPLS_WARP_SIZE] = hipls_any_sync(~0u, *out);" in followed


def test_arithmetic_around_another_files_shuffle_offers_no_empty_fix(tmp_path):
    files = {
        "first.cuh": "__device__ int first(int value) { return __shfl_sync(~0u, value, 0); }\n",
        "test.cu": '#include "first.cuh"\n__global__ void run(int *a) { a[threadIdx.x / 32] = first(1); }\n',
    }
    with Editor(write_tree(tmp_path, files)) as editor:
        uri = editor.open(tmp_path / "test.cu")
        warnings = [each for each in editor.diagnostics(uri) if each["code"] == "wave-size"]
        assert ["port first.cuh" in each["message"] for each in warnings] == [True]
        assert offers(editor, uri, "threadIdx", "Keep warps") == []
