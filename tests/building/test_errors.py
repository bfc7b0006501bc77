"""What a build's errors repair, and where those that remain are shown."""

import json
import shlex
import shutil
import subprocess

import pytest
from building.driver import (
    BARE_HEADERS,
    KERNEL,
    LENIENT_LINK,
    REAL_HEADERS,
    TARGET,
    build,
    findings,
    makefile,
    sources_of,
)
from support.cli import run_hipls, write_tree
from support.paths import MAIN_ROCM, ROOT

pytestmark = pytest.mark.slow

HOST = """#include <cuda_runtime_api.h>
int hipblasCreate(void **);
int main(void) { void *handle; return cudaDeviceSynchronize() + hipblasCreate(&handle); }
"""


def test_a_makefile_gets_the_headers_and_libraries_that_it_lacks(tmp_path):
    rules = (
        "app: main.o k.o\n\t@echo linking\n\t$(CC) $(LDFLAGS) -o $@ \\\n\t  $^\n"
        "main.o: main.c\n\t$(CC) -c $<\n"
        "k.o: k.cu\n\tnvcc -O2 -c $< -o $@\n"
    )
    write_tree(tmp_path, {"main.c": HOST, "k.cu": KERNEL, "Makefile": rules})
    before = sources_of(tmp_path)
    output = build(tmp_path)
    assert "Makefile: app now links hipblas" in output and "app: 1 kernel for gfx90a" in output
    (tmp_path / "app").unlink()
    assert "another" not in run_hipls("undo", cwd=tmp_path).stderr.decode()
    assert sources_of(tmp_path) == before


def test_a_repair_that_does_not_help_is_taken_back(tmp_path):
    rules = "app: main.c\n\t$(CC) $(LDFLAGS) $< -o $@\n"
    source = "int hipblasInvented(void);\nint main(void) { return hipblasInvented(); }\n"
    output = build(write_tree(tmp_path, {"main.c": source, "Makefile": rules}), status=1)
    assert findings(output) == ["Makefile:2 error failed-build"] and "hipblasInvented" in output
    assert (tmp_path / "Makefile").read_text() == rules


def test_cmake_is_repaired_through_configure_compile_and_link(tmp_path):
    lists = """cmake_minimum_required(VERSION 3.21)
project(work C CXX HIP)
execute_process(COMMAND echo k OUTPUT_VARIABLE stem OUTPUT_STRIP_TRAILING_WHITESPACE)
string(TOLOWER CU ending)
add_subdirectory(tool)
add_library(work MODULE ${stem}.${ending} caller.hip entry.c)
set_property(TARGET work PROPERTY INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)
target_compile_options(work PRIVATE $<$<COMPILE_LANGUAGE:C>:-flto>)
add_library(unbuilt EXCLUDE_FROM_ALL broken.c)
"""
    files = {
        "CMakeLists.txt": lists,
        "tool/CMakeLists.txt": "add_executable(tool main.c)\ntarget_link_libraries(tool hip::hipfft)\n",
        "tool/main.c": HOST,
        "k.cu": KERNEL,
        "caller.hip": "__global__ void second(int *p) { p[1] = 2; }\n",
        "entry.c": "int plugin_entry(void) { return 1; }\n",
        "broken.c": "#error\n",
    }
    write_tree(tmp_path, files)
    before = sources_of(tmp_path)
    output = build(tmp_path, "--", "-DCMAKE_HIP_ARCHITECTURES=gfx942", "--target", "work", "tool")
    assert "out/libwork.so: 2 kernels for gfx942\n" in output and findings(output) == []
    assert b"plugin_entry" in subprocess.check_output(["nm", "-D", tmp_path / "out/libwork.so"])
    assert (tmp_path / "out/tool/tool").exists()
    run_hipls("undo", cwd=tmp_path)
    assert sources_of(tmp_path) == before


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmakes_blockers_are_on_their_lines(generator, tmp_path):
    lists = """cmake_minimum_required(VERSION 3.21)
project(work C)
include(more.cmake)
configure_file(made.c.in made.c)
add_executable(first made.c)
add_executable(second second.c)
add_library(third third.c)
target_compile_options(third PRIVATE --no-such-flag)
"""
    files = {
        "CMakeLists.txt": lists,
        "more.cmake": "if(STOP)\n  no_such_command()\nendif()\n",
        "made.c.in": "\n\n#error @PROJECT_NAME@\n",
        "second.c": "int absent(void);\nint main(void) { return absent(); }\n",
        "third.c": "",
    }
    write_tree(tmp_path, files)
    output = build(tmp_path, "--", "-G", generator, "-DSTOP=1", status=1)
    assert findings(output) == ["more.cmake:2 error failed-build"] and "no_such_command" in output
    places = [each.split()[0] for each in findings(build(tmp_path, "--", "-DSTOP=0", status=1))]
    assert places == ["CMakeLists.txt:6", "CMakeLists.txt:8", "made.c.in:3"]


def test_a_compile_error_is_repaired_with_the_builds_own_flags(tmp_path):
    """Only make knows the macro, and .gitignore hides the source from a walk."""
    source = "#ifdef LATE\n__global__ void fill(int *p, long n) { int a[] = {n}; p[0] = a[0]; }\n#endif\n"
    files = {
        "k.cu": source,
        ".gitignore": "k.cu\n",
        "Makefile": makefile("k.cu", flags="$(shell echo -DLATE)"),
    }
    write_tree(tmp_path, files)
    before = sources_of(tmp_path)
    assert "libwork.a: 1 kernel for gfx90a" in build(tmp_path)
    assert "{n}" not in (tmp_path / "k.cu").read_text()
    run_hipls("undo", cwd=tmp_path)
    assert sources_of(tmp_path) == before


def test_device_code_is_linked_across_files_and_an_archive_goes_into_a_library(tmp_path):
    lists = """cmake_minimum_required(VERSION 3.21)
project(work C HIP)
add_library(counter STATIC counter.c)
add_library(work SHARED caller.hip callee.hip)
target_link_libraries(work counter)
"""
    files = {
        "CMakeLists.txt": lists,
        "counter.c": "int total;\nint count(void) { return ++total; }\n",
        "caller.hip": "__device__ int one();\n__global__ void fill(int *p) { p[0] = one(); }\n"
        'extern "C" int count();\nint entry() { return count(); }\n',
        "callee.hip": "__device__ int one() { return 1; }\n",
    }
    output = build(write_tree(tmp_path, files))
    assert "counter is now position-independent" in output and "links device code across files" in output
    assert "out/libwork.so: 1 kernel for gfx90a\n" in output


def test_the_header_style_repairs_only_the_build_for_amd(tmp_path):
    rules = "app: main.c k.o\n\t$(CC) $(LDFLAGS) $^ -o $@\nk.o: k.cu\n\tnvcc -O2 -c $< -o $@\n"
    main = "int hipblasCreate();\nint main() { return hipblasCreate(); }\n"
    write_tree(tmp_path, {"main.c": main, "k.cu": KERNEL, "Makefile": rules})
    assert "app: 1 kernel for gfx90a" in build(tmp_path, "--style", "header")
    for_nvidia = subprocess.check_output(["make", "-nB"], cwd=tmp_path, text=True)
    assert "nvcc" in for_nvidia and "hip" not in for_nvidia


def test_a_failure_that_a_recipe_hides(tmp_path):
    files = {
        "Makefile": "all:\n\tfor d in bad good; do make -C $$d; done\n",
        "good/Makefile": makefile("k.cu"),
        "good/k.cu": KERNEL,
        "bad/Makefile": "a.o: a.c\n\t@cc -c a.c\n",
        "bad/a.c": '#include "a.h"\n',
        "bad/a.h": "\nint x = ;\n",
    }
    assert findings(build(write_tree(tmp_path, files), status=1)) == ["bad/a.h:2 error failed-build"]


def test_check_builds_a_copy_and_names_the_original_lines(tmp_path):
    source = "__global__ void fill(int *p) {\n  p[0] = 1;\n}\nint x = undeclared;\n"
    write_tree(tmp_path, {"k.cu": source, "Makefile": makefile("k.cu")})
    before = sources_of(tmp_path)
    command = ("check", "--format", "json", *TARGET, "--build", "out")
    listed = json.loads(run_hipls(*command, cwd=tmp_path, env=BARE_HEADERS, status=1).stdout)["findings"]
    assert [(f["file"], f["line"]) for f in listed if f["code"] == "failed-build"] == [("k.cu", 4)]
    assert sources_of(tmp_path) == before and not list(tmp_path.glob("*.[oa]"))
    assert (tmp_path / "out/hipls-build/source/k.cu").read_text().index("int x") > source.index("int x")


def test_the_command_that_a_port_prints_builds_the_example(tmp_path):
    folder = shutil.copytree(ROOT / "examples/make", tmp_path / "the example")
    told = run_hipls("port", "--write", "--no-verify", *TARGET, folder, cwd=tmp_path).stderr.decode()
    command = shlex.split(told.splitlines()[-2].partition("run: hipls ")[2])
    output = run_hipls(*command, cwd=tmp_path, env=REAL_HEADERS).stderr.decode()
    assert "the example/pi: 1 kernel for gfx90a\nThe build succeeded" in output


def test_the_toolchain_links_rocms_libraries_and_openmp(tmp_path):
    names = ("hipfftPlan1d", "hipsparseCreate", "hipblasLtCreate", "omp_get_max_threads")
    source = "#include <omp.h>\nint hipfftPlan1d(), hipsparseCreate(), hipblasLtCreate();\n"
    write_tree(tmp_path, {"main.c": source + f"int main() {{ return {'() + '.join(names)}(); }}\n"})
    libraries = (f"-L{MAIN_ROCM.path}/lib", "-lhipfft", "-lhipsparse", "-lhipblaslt", LENIENT_LINK)
    subprocess.run([MAIN_ROCM.clang, "-fopenmp", "main.c", *libraries], cwd=tmp_path, check=True)
    assert all(name.encode() in (tmp_path / "a.out").read_bytes() for name in names)
