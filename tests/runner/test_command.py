"""The command line of tools/run-hip."""

import subprocess

import pytest
from runner.run_hip import HANG, LACK, NO_BUILD, build, output_of, run_hip
from support.cli import write_tree

pytestmark = pytest.mark.slow


def test_flags_arguments_and_the_status_pass_through(tmp_path):
    files = {
        "with space/value.h": "#define VALUE (BASE + 2)\n",
        "main.cpp": """#include <stdio.h>
#include <value.h>
extern "C" int one(void);
int main(int argc, char **argv) { printf("%s %s", argv[1], argv[2]); return VALUE + one(); }
""",
        "one.c": "int one(void) { int class = 1; return class; }\n",
    }
    write_tree(tmp_path, files)
    flags = ["-I", tmp_path / "with space", "-DBASE=40", "-std=c++20", "-lm", "-lamdhip64"]
    done = run_hip(64, *flags, tmp_path / "main.cpp", tmp_path / "one.c", "--", "--arch", "b c")
    assert (done.returncode, done.stdout) == (43, "--arch b c")


def test_each_unit_has_its_own_static_kernels_and_variables(tmp_path):
    unit = """#include <hip/hip_runtime.h>
static __device__ int value = {number};
static __global__ void kernel() {{ value *= {number}; }}
int unit{number}() {{
  kernel<<<1, 1>>>();
  int result;
  return hipMemcpyFromSymbol(&result, value, 4) ? -1 : result;
}}
"""
    main = 'int unit2(); int main() { printf("%d %d", unit2(), unit3()); }'
    write_tree(tmp_path, {"a.cpp": unit.format(number=2), "b.cpp": unit.format(number=3) + main})
    assert output_of(64, "-x", "hip", tmp_path / "a.cpp", tmp_path / "b.cpp") == "4 9"


def test_a_preloaded_hook_sees_the_programs_calls_only(tmp_path, monkeypatch):
    files = {
        "main.c": """#include <hip/hip_runtime_api.h>
int main(void) { void *p; size_t pitch; return hipMalloc(&p, 7) || hipMallocPitch(&p, &pitch, 8, 8); }
""",
        "hook.c": """#include <dlfcn.h>
#include <stdio.h>
int hipMalloc(void **p, size_t size) {
  printf("%zu ", size);
  return ((int (*)(void **, size_t))dlsym(RTLD_NEXT, "hipMalloc"))(p, size);
}
""",
    }
    write_tree(tmp_path, files)
    run = build(64, tmp_path / "main", tmp_path / "main.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "hook.c"], cwd=tmp_path, check=True)
    monkeypatch.setenv("LD_PRELOAD", str(tmp_path / "a.out"))
    done = run()
    assert (done.returncode, done.stdout) == (0, "7 ")


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("for (volatile int spin = 1; spin;) {}", HANG, "it has used 1 s of CPU time"),
        ("return *(volatile int *)0;", 139, "Segmentation fault"),
        ("return undeclared;", NO_BUILD, "undeclared"),
        ("int missing(void); return missing();", NO_BUILD, "undefined symbol: missing"),
        ("int hipblasCreate(void); return hipblasCreate();", LACK, "calls hipblasCreate"),
    ],
)
def test_the_hosts_failures_are_named(body, status, message, tmp_path):
    write_tree(tmp_path, {"main.c": f"int main(void) {{ {body} }}\n"})
    done = run_hip(64, "--cpu-seconds", 1, tmp_path / "main.c", "-lhipblas")
    assert done.returncode == status and message in done.stderr


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([], 2, "no source"),
        (["--arch", "sm_80", "a.hip"], 2, "sm_80 is no AMD GPU"),
        (["--steps", "0", "a.hip"], 2, "out of range"),
        (["absent.hip"], NO_BUILD, "absent.hip"),
        (["-mwavefrontsize64", "a.hip"], LACK, "another width"),
    ],
)
def test_bad_commands_are_refused(words, status, message):
    done = run_hip(32, *words)
    assert done.returncode == status and message in done.stderr
