"""Each flag of hipify-perl, compared with hipify-perl itself."""

import itertools
import re
import subprocess
from dataclasses import dataclass

import pytest
from cli.trees import snapshot
from support.cli import write_tree
from support.paths import HIPIFY_PERL, HIPLS

# Both tools port these to the same bytes.
MEMORY = "#include <cuda_runtime.h>\nvoid f(void *p) { cudaFree(p); cudaFree(p); cudaDeviceReset(); }\n"
STREAM = "#include <cuda_runtime.h>\ncudaStream_t stream;\n"
FILES = {"a.cu": MEMORY, "b.cu": STREAM, "old/c.cu": STREAM}
LAUNCHES = "void f(int n) {\n  k<<<1, 64>>>(n);\n  t<int, 2><<<n, 64, 0, 0>>>();\n}\n"


@dataclass
class Outcome:
    status: int
    output: str
    messages: str
    files: dict


@pytest.fixture
def both(tmp_path):
    """Runs each tool in a tree of its own, and gives the outcomes: ours, then hipify-perl's."""
    (tmp_path / "hipify-perl").symlink_to(HIPLS)
    numbers = itertools.count()

    def run_one(program, arguments, files):
        tree = write_tree(tmp_path / str(next(numbers)), files)
        words = [word.format(tree=tree) for word in arguments.split()]
        done = subprocess.run([*program, *words], cwd=tree, capture_output=True, text=True)
        contents = {name: entry[0].decode() for name, entry in snapshot(tree).items() if entry}
        return Outcome(done.returncode, done.stdout, done.stderr.replace(str(tree), "TREE"), contents)

    def run(arguments, files=FILES):
        return [
            run_one(each, arguments, files) for each in ([tmp_path / "hipify-perl"], ["perl", HIPIFY_PERL])
        ]

    return run


def same(outcomes):
    ours, theirs = outcomes
    assert ours == theirs
    return ours


def code_of(outcome):
    """The two differ, on purpose, in the includes that they write."""
    return re.sub(r"#include.*\n", "", outcome.output).strip()


def test_no_flag(both):
    assert same(both("a.cu b.cu")).output.count("hip/hip_runtime.h") == 2


def test_cuda_kernel_execution_syntax(both):
    ours, theirs = both("-cuda-kernel-execution-syntax -quiet-warnings a.cu", {"a.cu": LAUNCHES})
    assert code_of(ours) == code_of(theirs) == LAUNCHES.strip()


def test_hip_kernel_execution_syntax(both):
    flags = "-hip-kernel-execution-syntax --cuda-kernel-execution-syntax -quiet-warnings"
    ours, theirs = both(f"{flags} a.cu", {"a.cu": LAUNCHES})
    assert code_of(ours) == code_of(theirs) and ours.output.count("hipLaunchKernelGGL") == 2


def test_examine(both):
    outcome = same(both("-examine a.cu"))
    assert outcome.output == "" and "cudaFree => hipFree: 2" in outcome.messages


def test_exclude_dirs(both):
    outcome = same(both("-exclude-dirs=/nowhere,{tree}/old -quiet-warnings a.cu old/c.cu"))
    assert "hipStream_t" not in outcome.output and "Skipping" in outcome.messages


def test_exclude_files(both):
    outcome = same(both("--exclude-files b.cu,old/c.cu -inplace -quiet-warnings a.cu b.cu old/c.cu"))
    assert outcome.files["b.cu"] == STREAM and outcome.files["a.cu"] != MEMORY


@pytest.mark.parametrize("flag, name", [("", "cuKernelGetName"), ("-experimental", "hipKernelGetName")])
def test_experimental(flag, name, both):
    files = {"a.cu": STREAM + "void f() { cuKernelGetName(0, 0); }\n"}
    assert name in same(both(f"{flag} -quiet-warnings a.cu", files)).output


def test_help(both):
    ours, theirs = both("-help")
    flags = re.findall(r"^ +(-[\w-]+)", theirs.messages, flags=re.M)
    assert len(flags) == 16 and all(re.search(rf"^  {flag}\b", ours.messages, flags=re.M) for flag in flags)
    assert (ours.status, ours.output) == (theirs.status, theirs.output) == (0, "")
    assert {f"test_{flag[1:].replace('-', '_')}" for flag in flags} <= globals().keys()


def test_inplace(both):
    files = {**FILES, "plain.c": "int n;\n", "b.cu.prehip": STREAM}
    outcome = same(both("-inplace -quiet-warnings a.cu b.cu plain.c", files))
    assert outcome.files["a.cu.prehip"] == MEMORY and "hipFree" in outcome.files["a.cu"]
    assert "plain.c.prehip" in outcome.files


def test_miopen(both):
    files = {"a.cu": "void f(cudnnHandle_t h) { cudnnDestroy(h); }\n"}
    ours, theirs = both("-miopen -quiet-warnings a.cu", files)
    assert code_of(ours) == code_of(theirs) == "void f(miopenHandle_t h) { miopenDestroy(h); }"


def test_no_output(both):
    outcome = same(both("-no-output -quiet-warnings a.cu"))
    assert outcome.output == "" and outcome.files == FILES


@pytest.mark.parametrize("spelling", ["-o=a.hip", "-o a.hip", "--o=a.hip"])
def test_o(spelling, both):
    assert "hipFree" in same(both(f"a.cu {spelling} -quiet-warnings")).files["a.hip"]


def test_print_stats(both):
    outcome = same(both("-print-stats -quiet-warnings a.cu b.cu plain.c", {**FILES, "plain.c": "int n;\n"}))
    assert "'GLOBAL'" in outcome.messages and "CONVERTED refs count: 6" in outcome.messages


def test_quiet_warnings(both):
    files = {"a.cu": STREAM + "void f() { cudaVDPAUGetDevice(0, 0, 0); }\n"}
    for outcome in both("a.cu", files):
        assert re.search(r"^  a\.cu:3: warning: .*cudaVDPAUGetDevice", outcome.messages, flags=re.M)
    assert same(both("-quiet-warnings a.cu", files)).messages == ""


def test_roc(both):
    files = {"a.cu": "void f(cublasHandle_t h, cudnnHandle_t d) { cublasDestroy(h); cudaFree(0); }\n"}
    ours, theirs = both("-roc -quiet-warnings a.cu", files)
    assert code_of(ours) == code_of(theirs) and "rocblas_destroy_handle" in ours.output


def test_version(both):
    for outcome in both("-version"):
        assert re.fullmatch(r"HIP version \d+\.\d+\.\d+\n", outcome.messages)
        assert (outcome.status, outcome.output) == (0, "")


def test_whitelist(both):
    files = {"a.cu": STREAM + "void f() {\n  cudaMine();\n  cudaYours();\n}\n"}
    for outcome in both("-whitelist=cudaMine,other a.cu", files):
        assert "cudaYours" in outcome.messages and "cudaMine" not in outcome.messages


@pytest.mark.parametrize("arguments", ["--QUIET -inp a.cu", "-q -nonsense -- a.cu", ""])
def test_flags_are_spelt_as_perl_allows(arguments, both):
    same(both(arguments))


def test_a_missing_file_fails(both):
    ours, theirs = both("-quiet-warnings missing.cu")
    assert ours.status == theirs.status == 2 and "missing.cu" in ours.messages


@pytest.mark.parametrize(
    "arguments, files",
    [
        ("-inplace a.cu", {"a.cu": MEMORY + "int mine;\n", "a.cu.prehip": MEMORY}),
        ("-o a.cu a.cu", {"a.cu": MEMORY + "int mine;\n"}),
        ("-inplace -no-output a.cu", {"a.cu": MEMORY + "int mine;\n"}),
    ],
)
def test_where_hipify_perl_loses_text_hipls_does_not(arguments, files, both):
    ours, theirs = both(f"-quiet-warnings {arguments}", files)
    assert "int mine;" in ours.files["a.cu"] and "int mine;" not in theirs.files["a.cu"]


def test_the_subcommand_is_the_same_and_takes_a_target(tmp_path):
    write_tree(tmp_path, {"a.cu": "void f() { cuKernelGetName(0, 0); }\n"})
    output = subprocess.check_output([HIPLS, "hipify", "--rocm-version=7.2", "a.cu"], cwd=tmp_path)
    assert b"hipKernelGetName" in output
