"""Small projects whose builds a port of each line by itself would break. They are in projects/."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from support.builds import TARGET, holds_kernel, port_tree, run
from support.cli import check, run_hipls, write_tree
from support.paths import MAIN_ROCM

pytestmark = pytest.mark.slow

PROJECTS = Path(__file__).with_name("projects")
IN_CMAKE = sorted(path.parent.name for path in PROJECTS.glob("*/CMakeLists.txt"))


def ported(name, folder, *flags):
    return port_tree(shutil.copytree(PROJECTS / name, folder / name), "--no-verify", *flags)


@pytest.fixture(scope="module")
def together(tmp_path_factory):
    """One build holds all the CMake projects, so that CMake examines the compilers once."""
    top = tmp_path_factory.mktemp("together")
    for name in IN_CMAKE:
        lists = ported(name, top) / "CMakeLists.txt"
        lists.write_text(re.sub(r"\b(app|work)\b", rf"\1-{name}", lists.read_text()))
    folders = "".join(f"add_subdirectory({name})\n" for name in IN_CMAKE)
    write_tree(top, {"CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(all CXX)\n" + folders})
    flags = ["-DCMAKE_CUDA_ARCHITECTURES=90", "-DCMAKE_HIP_ARCHITECTURES=gfx1100"]
    run("cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *flags, cwd=top)
    return top


def command_for(top, project, ending=".cu"):
    (command,) = [
        shlex.split(entry["command"])
        for entry in json.loads((top / "build/compile_commands.json").read_text())
        if f"/{project}/" in entry["file"] and entry["file"].endswith(ending)
    ]
    return command


def build(top, path):
    run("ninja", "-j1", "-C", "build", path, cwd=top)
    return top / "build" / path


@pytest.mark.parametrize("name", [name for name in IN_CMAKE if "nvidia" not in name and name != "every-flag"])
def test_the_kernel_is_compiled_for_the_users_gpu(together, name):
    command = command_for(together, name)
    assert [flag for flag in command if "arch" in flag.partition("=")[0] and flag[:2] == "--"] == [
        "--offload-arch=gfx1100"
    ]
    assert "-x hip -c" in " ".join(command) and "-Xarch_device -O3 -fno-strict-aliasing" in " ".join(command)
    assert "-fgpu-rdc" not in command and not [flag for flag in command if "sm_" in flag or "diag" in flag]


def test_nothing_is_left_and_a_second_port_changes_nothing(tmp_path):
    for name in IN_CMAKE:
        ported(name, tmp_path)
    assert [each for each in check(*TARGET, tmp_path) if each["code"].startswith("build-")] == []
    assert run_hipls("port", "--diff", "--no-verify", *TARGET, tmp_path).stdout == b""


def test_the_module_outlasts_a_renaming_and_can_be_made_again(tmp_path):
    module = ported("select-arch-flags", tmp_path) / "hipls.cmake"
    text = module.read_text()
    port_tree(module.parent, "--no-verify", "--rename")
    assert module.read_text() == text
    module.unlink()
    port_tree(module.parent, "--no-verify")
    assert module.read_text() == text


def test_the_header_style_changes_few_lines_and_no_vendored_file(tmp_path):
    unused = "project(v CUDA)\nadd_library(v v.cu)\n"
    folder = shutil.copytree(PROJECTS / "every-flag", tmp_path / "p")
    write_tree(folder, {"third_party/v/CMakeLists.txt": unused, "third_party/v/v.cu": ""})
    before = (folder / "CMakeLists.txt").read_text().splitlines()
    after = (port_tree(folder, "--no-verify", "--style", "header") / "CMakeLists.txt").read_text()
    assert [line for line in after.splitlines() if line not in before] == [
        'include("${CMAKE_CURRENT_LIST_DIR}/hipls.cmake")',
        "project(p LANGUAGES CXX ${HIPLS_GPU_LANGUAGE})",
        "if(NOT CUDAToolkit_VERSION_MAJOR EQUAL 12 OR NOT CMAKE_${HIPLS_GPU_LANGUAGE}_COMPILER)",
    ]
    assert (folder / "third_party/v/CMakeLists.txt").read_text() == unused


def test_the_lines_go_outside_blocks_and_an_ignored_module_is_not_reported(tmp_path):
    lists = "if(TOP)\n  cmake_minimum_required(VERSION 3.5)\n  project(p)\nendif()\nfind_package(CUDA)"
    write_tree(tmp_path, {"CMakeLists.txt": lists, ".gitignore": "*.cmake\n", "a.cu": ""})
    port_tree(tmp_path, "--no-verify")
    lines = (tmp_path / "CMakeLists.txt").read_text().splitlines()
    assert lines[0].startswith("include(") and lines[4:6] == ["endif()", "hipls_enable_hip()"]
    assert b"hipls.cmake" not in run_hipls("check", *TARGET, tmp_path).stderr


@pytest.mark.parametrize(("name", "for_host"), [("sort.cu", '""'), ("sort.h", "17")])
def test_thrust_raises_the_standard_of_the_code_that_may_read_it(name, for_host, tmp_path):
    files = {"CMakeLists.txt": "project(p CUDA)\n", name: "#include <thrust/sort.h>\n"}
    module = (port_tree(write_tree(tmp_path, files), "--no-verify") / "hipls.cmake").read_text()
    assert re.findall(r"^set\(HIPLS_LEAST_\w+ (.*)\)", module, re.M) == ["17", for_host]


def test_findcuda_in_a_subdirectory_enables_the_language_at_the_top(tmp_path):
    files = {
        "CMakeLists.txt": "project(p CXX)\nfind_package(CUDAToolkit)\n",
        "a/b.cmake": "FIND_PACKAGE( CUDA )",
    }
    port_tree(write_tree(tmp_path, files), "--no-verify")
    assert "project(p CXX)\nhipls_enable_hip()\n" in (tmp_path / "CMakeLists.txt").read_text()


def test_the_projects_own_logic_and_flags_reach_the_sources(together):
    assert "-DMIN_ARCH=80" in command_for(together, "arch-as-number")
    standards = [flag for flag in command_for(together, "standard-as-flag") if flag.startswith("-std=")]
    assert standards[-1].endswith("++20")
    assert {"-DFIRST", "-DSECOND"} <= set(command_for(together, "flag-as-argument"))
    assert "-D__HIP_PLATFORM_AMD__" in command_for(together, "host-macro-cmake", ".cpp")
    assert "hipMalloc" in (together / "build/source-template/fill.cu").read_text()
    links = run("ninja", "-C", "build", "-t", "commands", "app-lib64-below-variable", cwd=together)
    assert "libamdhip64.so" in links and "cudart" not in links


def test_flags_are_translated_in_every_form(together):
    text = " ".join(command_for(together, "every-flag", "fill.cu"))
    for flags in [
        "-DIS_A -DIS_B", "-DIS_C -DIS_D", "-DIS_E", "-DIS_F -DIS_G", "-DIS_H", "-DIS_I",
        "-DSOURCE", "-DUSER",
        "-ffp-contract=off",
        "-fgpu-flush-denormals-to-zero", "-Xarch_host -ffast-math", "-fgpu-rdc", "-std=gnu++14",
        "-DTEXT=\"a b\"", "-D__HIP_NO_HALF_OPERATORS__",
    ]:  # fmt: skip
        assert f" {flags} " in text
    assert not re.search(r"Xcompiler|Xptxas|sm_|guess-branch|all-warnings|DEBUG_ONLY|\+\+11", text)
    host = command_for(together, "every-flag", "main.cpp")
    assert {"-fno-guess-branch-probability", "-ffast-math"} <= set(host) and "-DIS_E" not in host


def test_device_code_is_linked_through_a_static_library(together):
    assert holds_kernel(build(together, "every-flag/flagged"), "fill", "gfx1100")


def test_a_module_with_link_time_optimisation_keeps_its_code(together):
    module = build(together, "lto-module/libplugin.so")
    assert "plugin_entry" in run("readelf", "--dyn-syms", "-W", module, cwd=together)
    assert holds_kernel(module, "fill", "gfx1100")


def test_installed_headers_find_the_generated_ones(tmp_path):
    folder = ported("installed-headers-nvidia", tmp_path, "--style", "header")
    lists = folder / "CMakeLists.txt"
    lists.write_text(lists.read_text().replace("CXX ${HIPLS_GPU_LANGUAGE}", "NONE"))  # no nvcc is needed
    run("cmake", "-B", "build", "-G", "Ninja", cwd=folder)
    run("env", f"DESTDIR={tmp_path}/stage", "cmake", "--install", "build", "--prefix", "/to", cwd=folder)
    shutil.rmtree(folder)
    include = tmp_path / "stage/to/include"
    (include / "cuda_runtime.h").touch()
    headers = run("g++", "-MM", "-x", "c++", "-I.", "tiny/sum.cuh", cwd=include)
    assert "tiny/hipls_compat.h" in headers


def test_a_makefile_that_names_no_gpu_links_an_archive_after_a_source(tmp_path):
    folder = shutil.copytree(PROJECTS / "source-then-archive", tmp_path / "p")
    makefile = folder / "Makefile"
    makefile.write_text(
        makefile.read_text().replace("-arch=sm_80 ", "") + "mixed: libwork.a main.c\n\tnvcc $^ -o $@\n"
    )
    run("make", "app", "mixed", "HIP_ARCHITECTURES=gfx1100", cwd=port_tree(folder, "--no-verify"))
    assert holds_kernel(folder / "app", "fill", "gfx1100") and holds_kernel(
        folder / "mixed", "fill", "gfx1100"
    )


def test_a_step_that_links_device_code_alone(tmp_path):
    makefile = (
        "LIBS = -lcudart -lm\n"
        "app: fill.o value.o\n"
        "\tnvcc $^ -dlink $(LIBS) -o device.o -lcudadevrt -lcudart\n"
        "\t$(CXX) main.cpp $^ device.o -L$(ROCM_PATH)/lib/x86_64-linux-gnu $(LIBS) $(LDFLAGS) -o $@\n"
        "%.o: %.cu\n\tnvcc -dc $<\n"
    )
    folder = shutil.copytree(PROJECTS / "every-flag", tmp_path / "p", ignore=shutil.ignore_patterns("*.txt"))
    run("make", cwd=port_tree(write_tree(folder, {"Makefile": makefile}), "--no-verify"))
    assert holds_kernel(folder / "app", "fill")


def test_a_makefile_sees_the_release_and_capability_of_the_sources(tmp_path):
    makefile = (
        "NVCC ?= nvcc\n"
        "A := $(shell $(NVCC) --version | grep release | sed 's/.*release //; s/,.*//')\n"
        "B := $(shell nvcc -V 2>/dev/null | tail -n 1 | cut -d_ -f2 | cut -d. -f1)\n"
        "C := $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader | tr -d .)\n"
        "all:\n\t@echo $(A) $(B) $(C)\n"
    )
    source = "#if __CUDA_ARCH__ > 1\nint f() { return CUDART_VERSION; }\n#endif\n"
    folder = port_tree(write_tree(tmp_path, {"Makefile": makefile, "a.cu": source}), "--no-verify")
    assert run("make", "-s", cwd=folder) == "12.6 12 80\n"
    support = (folder / "hipls_support.h").read_text()
    assert "HIPLS_CUDA_VERSION 12060" in support and "HIPLS_CUDA_ARCH 800" in support


def test_ptx_in_a_plain_header_is_ported(tmp_path):
    assert "__builtin_trap" in (ported("ptx-in-plain-header", tmp_path) / "must.h").read_text()


def test_a_project_with_both_back_ends_keeps_them_apart(tmp_path):
    folder = ported("two-backends", tmp_path)
    run("gcc", "-fsyntax-only", "api.h", cwd=folder)
    command = [MAIN_ROCM.clang, "-x", "hip", "--cuda-host-only", "-nogpuinc", "-nogpulib", "-E", "-dM"]
    macros = subprocess.check_output([*command, folder / "platform.h"], text=True)
    assert re.findall(r"define (ON_\w+)", macros) == ["ON_HIP"]
