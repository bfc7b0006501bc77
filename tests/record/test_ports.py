"""Ports run in the runner, and are compared with the records of their originals from an NVIDIA GPU."""

import shutil

import pytest
from record.records import HERE, compare, nvidia_file, programs_in, record
from runner.run_hip import HANG, TRAP, output_of
from support.cli import WITH_ROCM, run_hipls

# One group, so that the programs are built once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("record")]

# The kind of difference, the kernel, its launch, and the buffer with its first different element.
FAULTS = {
    "warp_width": ("kernel", "group_sums", 1, "sums", 0),
    "missing_barrier": ("kernel", "reverse_block", 1, "data", 0),
    "lost_precision": ("kernel", "roots", 1, "data", 0),
    "nan_survives": ("kernel", "clamp_above", 1, "data", 77),
    "pointer_in_struct": ("kernel", "flip", 1, "image", 0),
    "device_variable": ("kernel", "count_positives", 1, "positives", 0),
    "unwritten_memory": ("kernel", "row_totals", 1, "totals", 0),
    "late_launch": ("kernel", "advance", 5, "points", 1),
    "one_element_of_many": ("kernel", "ramp", 1, "out", None),
    "second_stream": ("kernel", "to_half", 1, "out", 0),
    "pointer_table": ("kernel", "clear_rows", 1, "rows", 0),
    "before_the_pointer": ("kernel", "fill_halo", 1, "inner", 62),
    "grid_too_small": ("kernel", "negate", 1, "data", 128),
    "memory_fault": ("unfinished", "gather", 1, None, None),
    "endless_wait": ("unfinished", "wait_for_flag", 1, None, None),
    "refused_launch": ("error", "negate", 1, None, None),
    "host_data": ("input", "differences", 1, "out", 4),
    "host_argument": ("input", "scale", 1, "data", 100),
    "missing_call": ("sequence", "differences", 1, None, None),
    "other_kernel": ("sequence", "add_count", 1, None, None),
}
STATUSES = {"memory_fault": TRAP, "endless_wait": HANG}


class Port:
    def __init__(self, folder):
        self.folder = folder
        self.sources = shutil.copytree(HERE / "programs", folder / "sources")
        run_hipls("port", "--write", "--no-verify", *WITH_ROCM, self.sources)

    def record(self, name, lanes=64, flags=()):
        program = self.folder / f"main{lanes}"
        if not program.exists():
            sources = (self.sources / "main.cu", HERE / "stand_ins.cpp")
            output_of(lanes, "--precompile", "--output", program, "-std=c++17", "-DPLANT_FAULTS", *sources)
        path = self.folder / f"{name}.{lanes}.rec"
        return record(path, program, name, flags=flags, status=STATUSES.get(name, 0))

    def compare(self, name, *flags):
        return compare(nvidia_file(self.folder, name), self.record(name), self.sources, *flags)


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    return Port(tmp_path_factory.mktemp("port"))


def test_each_faulty_program_is_tested():
    assert set(programs_in("faulty.cuh")) == {*FAULTS, "order_of_atomics"}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found(port, name):
    found = port.compare(name)["difference"]
    output = found["output"] or {"name": None, "element": None}
    launch = found["calls"][1]["number"]
    assert (found["kind"], found["kernel"], launch, output["name"], output["element"]) == FAULTS[name]
    with open(found["file"]) as source:
        line = source.readlines()[found["line"] - 1]
    assert "__global__" in line and line[found["column"] - 1 :].startswith(found["kernel"] + "(")


@pytest.mark.parametrize("name", programs_in("right.cuh"))
def test_a_right_port_agrees(port, name):
    result = port.compare(name)
    assert result["difference"] is None
    assert result["compared"]["launches"] > 0 and result["compared"]["partialLaunches"] == 0


def test_the_text_has_both_values_and_the_findings_in_the_kernel(port):
    records = nvidia_file(port.folder, "warp_width").name, port.record("warp_width").name
    lines = run_hipls("compare", *records, cwd=port.folder, status=1).stdout.decode().splitlines()
    assert lines[0].startswith("sources/faulty.cuh:")
    assert lines[0].endswith("error: launch 1 of group_sums gives different results from the same inputs")
    assert lines[1] == (
        "  Afterwards, `sums` (parameter 2), of type int32_t, first differs in element 0: "
        "it is 1176 in warp_width.nvidia.rec, and -348 in warp_width.64.rec."
    )
    assert any(line.endswith("[wave-size]") for line in lines)


def test_nan_differs_from_a_number(port):
    assert port.compare("nan_survives")["difference"]["output"]["values"] == ["1", "NaN"]


def test_a_different_input_is_traced_to_its_copy(port):
    found = port.compare("host_data")["difference"]
    assert (found["input"]["name"], found["input"]["element"]) == ("in", 5)
    assert "The data was already different after copy 2 to the device (512 bytes)." in found["details"]


def test_unwritten_memory_is_named_only_where_it_was_read(port):
    for name, is_read in (("unwritten_memory", True), ("second_stream", False), ("pointer_in_struct", False)):
        assert ("unwritten" in " ".join(port.compare(name)["difference"]["details"])) == is_read


def test_whole_buffers_give_the_element_that_a_summary_only_brackets(port):
    name = "one_element_of_many"
    result = port.compare(name)
    output = result["difference"]["output"]
    assert output["startByte"] <= 4 * 120001 < output["endByte"]
    assert "--full ramp:1" in " ".join(result["notes"])
    whole = nvidia_file(port.folder, f"{name}.full"), port.record(name, flags=("--full", "ramp:1"))
    output = compare(*whole)["difference"]["output"]
    assert (output["element"], output["values"]) == (120001, ["1", "2"])


def test_the_tolerance_is_by_type(port):
    assert port.compare("lost_precision", "--tolerance", "double=1e-4")["difference"] is None
    assert port.compare("lost_precision", "--tolerance", "float=0.5")["difference"]["kernel"] == "roots"
    exact = port.compare("c_linkage_and_fast_math", "--tolerance", "0")
    assert exact["difference"]["kernel"] == "approximate"


def test_a_second_run_tells_noise_from_a_fault(port):
    assert port.compare("order_of_atomics")["difference"]["kernel"] == "append"
    result = port.compare("order_of_atomics", "--noise", nvidia_file(port.folder, "order_of_atomics.again"))
    assert result["difference"] is None and result["compared"]["noisyBuffers"] > 0
    result = port.compare("nan_survives", "--noise", nvidia_file(port.folder, "nan_survives"))
    assert result["difference"]["kernel"] == "clamp_above"


def test_an_ignored_kernel_counts_as_a_library(port):
    found = port.compare("nan_survives", "--ignore", "clamp_above")["difference"]
    assert (found["kind"], found["kernel"]) == ("input", "differences")
    assert "its last kernel before this was clamp_above." in " ".join(found["details"])


def test_32_lanes_against_64(port):
    def between_widths(name):
        return compare(port.record(name, 32), port.record(name, 64), port.sources)["difference"]

    assert between_widths("warp_width")["kernel"] == "group_sums"
    assert [name for name in programs_in("right.cuh") if between_widths(name)] == []
