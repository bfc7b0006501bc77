"""`hipls record`, on programs with AMD's real code objects and a mock of the runtime."""

import os
import signal
import subprocess
import sys

import pytest
from record.records import HERE, compare, record
from support.cli import run_hipls
from support.paths import HIPLS, MAIN_ROCM, ROCMS

pytestmark = pytest.mark.xdist_group("record mock")


def build(folder, rocm, output, *flags):
    device = [
        "-nogpuinc",
        "-nogpulib",
        "--offload-arch=gfx90a",
        "--offload-arch=gfx1100",
        "--no-offload-new-driver",
    ]
    linking = ["-no-hip-rt", f"-L{folder}", "-lamdhip64", "-lrocblas", f"-Wl,-rpath,{folder}"]
    command = [rocm.clangxx, "-O1", "-Qunused-arguments", *device, HERE / "mock/program.hip", *linking]
    subprocess.run([*command, *flags, "-o", folder / output], check=True)
    return folder / output


@pytest.fixture(scope="module")
def mock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mock")
    for source, name in (("runtime.c", "libamdhip64.so"), ("library.c", "librocblas.so")):
        subprocess.run(["cc", "-shared", "-fPIC", HERE / "mock" / source, "-o", folder / name], check=True)
    build(folder, MAIN_ROCM, "program")
    return folder


def difference_in(folder, *command):
    """Between a run in which a launch adds 1, and one in which it adds 2."""
    records = [record(folder / f"{step}.rec", *command, env={"STEP": step}) for step in "12"]
    return compare(*records)["difference"]


def assert_found_through_the_struct(found):
    assert (found["kernel"], found["output"]["label"], found["output"]["values"]) == (
        "work",
        "1+24",
        ["1", "2"],
    )


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--offload-compress"], ["-fgpu-rdc", "--hip-link"]], ids=" ".join)
@pytest.mark.parametrize("rocm", ROCMS, ids=lambda rocm: rocm.release)
def test_the_parameters_are_read_from_the_code_object(mock, tmp_path, rocm, flags):
    assert_found_through_the_struct(difference_in(tmp_path, build(mock, rocm, "other", *flags), "plain"))


@pytest.mark.slow
def test_a_module_and_its_block_of_arguments(mock, tmp_path):
    module = build(mock, MAIN_ROCM, "module.co", "--cuda-device-only")
    assert_found_through_the_struct(difference_in(tmp_path, mock / "program", "module", module))


@pytest.mark.slow
def test_a_runtime_that_python_loads_privately(mock, tmp_path):
    library = build(mock, MAIN_ROCM, "extension.so", "-shared", "-fPIC")
    script = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).run(b'plain', None))"
    assert_found_through_the_struct(difference_in(tmp_path, sys.executable, "-c", script, library))


def test_a_graph_is_recorded_and_its_capture_is_left_alone(mock, tmp_path):
    found = difference_in(tmp_path, mock / "program", "graph")
    assert (found["calls"][0]["kind"], found["output"]["values"]) == ("graph", ["1", "2"])


def test_a_library_is_blamed_for_what_reaches_the_host(mock, tmp_path):
    found = difference_in(tmp_path, mock / "program", "library")
    assert found["kind"] == "copy" and "A library may have written it" in found["details"][-1]


@pytest.mark.parametrize(("way", "status", "ending"), [("fail", 7, "status 7"), ("crash", 137, "signal 9")])
def test_the_exit_status_is_passed_on_and_compared(mock, tmp_path, way, status, ending):
    good = record(tmp_path / "good.rec", mock / "program", "plain", env={"STEP": "1"})
    result = compare(
        good, record(tmp_path / "bad.rec", mock / "program", way, env={"STEP": "1"}, status=status)
    )
    assert result["difference"]["kind"] == "exit" and result["message"].endswith(ending)


@pytest.mark.parametrize(("stop", "sent"), [(os.kill, signal.SIGTERM), (os.killpg, signal.SIGKILL)])
def test_a_hang_leaves_a_record(mock, tmp_path, stop, sent):
    command = [HIPLS, "record", "-o", tmp_path / "hung.rec", "--", mock / "program", "hang"]
    options = {"stdout": subprocess.PIPE, "env": {**os.environ, "STEP": "1"}, "start_new_session": True}
    with subprocess.Popen(command, **options) as process:
        assert process.stdout.readline() == b"waiting\n"
        stop(process.pid, sent)
    good = record(tmp_path / "good.rec", mock / "program", "plain", env={"STEP": "2"})
    assert compare(good, tmp_path / "hung.rec")["difference"]["output"]["values"] == ["2", "1"]


def test_under_a_launcher_each_further_process_gets_a_file(mock, tmp_path):
    first = record(
        tmp_path / "run.rec", "sh", "-c", 'STEP=1 "$0" plain && STEP=2 "$0" plain', mock / "program"
    )
    (second,) = tmp_path.glob("run.rec.*")
    assert_found_through_the_struct(compare(first, second)["difference"])


def test_a_name_for_whole_buffers_that_matches_nothing_is_reported(mock, tmp_path):
    words = ["-o", tmp_path / "a.rec", "--full", "work:1,wrok", "--", mock / "program", "plain"]
    told = run_hipls("record", *words, env={"STEP": "1"}).stderr.decode()
    assert "--full names wrok" in told and "--full names work" not in told


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--", "true"], "needs a file and a program"),
        (["-o", "a.rec"], "needs a file and a program"),
        (["-o", "a.rec", "--", "./missing"], "cannot run ./missing"),
        (["-o", "no/a.rec", "--", "true"], "cannot write no/a.rec"),
        (["-o", "notes.txt", "--", "true"], "notes.txt exists and is not a record"),
        (["-o", "a.rec", "--", "true"], "nothing was recorded"),
    ],
)
def test_bad_use(tmp_path, words, message):
    (tmp_path / "notes.txt").write_text("mine")
    assert message in run_hipls("record", *words, cwd=tmp_path, status=2).stderr.decode()
    assert (tmp_path / "notes.txt").read_text() == "mine"
