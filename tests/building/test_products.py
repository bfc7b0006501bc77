"""A build that ends with status 0 succeeds only if its products hold their kernels."""

import pytest
from building.driver import KERNEL, build, findings, makefile
from support.cli import write_tree

pytestmark = pytest.mark.slow

KERNELS = """\
__device__ void helper(int *p) {
#ifdef ONLY_ON_NVIDIA
  *p = 1;
#endif
}
namespace deep {
__global__ void emptied(int *p) { helper(p); }
}
extern "C" __global__ void trapped(int *p) {
#ifdef ONLY_ON_NVIDIA
  p[0] = 1;
#else
  __builtin_trap();
#endif
}
template <int N> __global__ void partly(int *p) { if (N) p[0] = N; else __builtin_trap(); }
template __global__ void partly<0>(int *);
template __global__ void partly<1>(int *);
__global__ void warm_up() {}
__global__ void aborts() { __builtin_trap(); }
// hipls-ignore: empty-kernel
__global__ void silenced(int *p) { helper(p); }
"""


def test_kernels_that_have_become_empty_or_a_trap(tmp_path):
    write_tree(tmp_path, {"k.cu": KERNELS, "Makefile": makefile("k.cu")})
    output = build(tmp_path, "--arch", "gfx1100", "--arch", "gfx1201", status=1)
    text = (tmp_path / "k.cu").read_text().splitlines()
    emptied, trapped = (
        1 + next(i for i, line in enumerate(text) if n in line) for n in ("emptied", "trapped")
    )
    assert findings(output) == sorted(3 * [f"k.cu:{line} error empty-kernel" for line in (emptied, trapped)])
    for gpu in ("gfx90a", "gfx1100", "gfx1201"):
        assert f"On {gpu}, the kernel emptied does nothing" in output
        assert f"On {gpu}, the kernel trapped only stops the program" in output
    assert output.splitlines()[-1].startswith("The build has 6 blockers.")


COSTLY = """
template <int N> __global__ void partly(int *p) { if (N) p[0] = N; else __builtin_trap(); }
template __global__ void partly<0>(int *);
template __global__ void partly<1>(int *);
__global__ void tiles(int *p) { __shared__ volatile int tile[10000]; tile[p[0]] = 1; p[1] = tile[p[2]]; }
__global__ void spills(volatile float *p) {
  float values[160];
#pragma unroll
  for (int i = 0; i < 160; i++) values[i] = p[i];
#pragma unroll
  for (int i = 0; i < 160; i++) p[i] = values[159 - i];
}
"""


@pytest.mark.parametrize("flags", ["", "--offload-compress"])
def test_costly_kernels_are_listed_and_do_not_block(flags, tmp_path):
    output = build(write_tree(tmp_path, {"k.cu": COSTLY, "Makefile": makefile("k.cu", flags=flags)}))
    assert "1 of the 2 versions of the kernel partly" in output
    assert "the kernel tiles takes 40 of the 64 KiB of shared memory" in output
    assert "the kernel spills spills" in output and len(findings(output)) == 3
    assert "libwork.a: 4 kernels for gfx90a\n" in output


def test_too_much_shared_memory_is_on_the_kernels_line(tmp_path):
    source = "#include <hip/hip_runtime.h>\n" + COSTLY.replace("10000", "20000")
    output = build(write_tree(tmp_path, {"k.cu": source, "Makefile": makefile("k.cu")}), status=1)
    assert findings(output) == ["k.cu:6 error failed-build"] and "exceeds limit" in output


@pytest.mark.parametrize(("macro", "severity"), [("HAVE_CUDA", "error"), ("WITH_EXTRAS", "warning")])
def test_a_source_whose_kernels_an_if_leaves_out(macro, severity, tmp_path):
    files = {
        "k.cu": KERNEL,
        "lost.cu": f"#include <hip/hip_runtime.h>\n#ifdef {macro}\n{KERNEL.replace('fill', 'lost')}#endif\n",
        "Makefile": makefile("k.cu", "lost.cu"),
    }
    output = build(write_tree(tmp_path, files), status=int(severity == "error"))
    assert findings(output) == [f"lost.cu:3 {severity} missing-kernel"] and f"#ifdef {macro}" in output


def test_a_build_that_leaves_the_gpu_code_out(tmp_path):
    rules = "ifeq ($(GPU),1)\n" + makefile("k.cu") + "else\nall:\n\ttrue\nendif\n"
    other = "#include <hip/hip_runtime.h>\n" + KERNEL.replace("fill", "other")
    write_tree(
        tmp_path,
        {"k.cu": KERNEL, "other.cu": other, "old.cu": other, "Makefile": rules + "other.o: other.cu\n"},
    )
    assert "nothing that it makes holds a kernel such as fill" in build(tmp_path, status=1)
    output = build(tmp_path, "--", "GPU=1")
    assert findings(output) == ["old.cu:2 information missing-kernel", "other.cu:2 warning missing-kernel"]
    assert "1 of the project's 3 GPU sources" in output


@pytest.mark.parametrize(
    ("kernel", "flags"),
    [(KERNEL, ["--rename"]), ("#define KERNEL __global__ void\nKERNEL fill() {}\n", [])],
    ids=["renamed", "from a macro"],
)
def test_a_program_that_only_links_the_runtime_is_no_success(kernel, flags, tmp_path):
    rules = "app: main.c\n\t$(CC) $(LDFLAGS) $< -o $@\n"
    main = "int hipDeviceSynchronize();\nint main() { return hipDeviceSynchronize(); }\n"
    write_tree(tmp_path, {"main.c": main, "Makefile": rules})
    assert "no kernels of its own" in build(tmp_path)
    write_tree(tmp_path, {"k.cu": kernel})
    assert "nothing that it makes holds a kernel" in build(tmp_path, *flags, status=1)


def test_kernels_for_another_gpu(tmp_path):
    rules = "k.o: k.cu\n\thipcc -O2 --offload-arch=$(shell echo gfx908) -c $< -o $@\n"
    output = build(write_tree(tmp_path, {"k.cu": KERNEL, "Makefile": rules}), status=1)
    assert findings(output) == ["Makefile:2 error missing-kernel"]
    assert "kernels for gfx908, but none for gfx90a" in output


def test_a_port_is_built_again_for_more_gpus(tmp_path):
    build(write_tree(tmp_path, {"k.cu": KERNEL, "Makefile": makefile("k.cu")}))
    assert "1 kernel for gfx1100 and gfx90a" in build(tmp_path, "--arch", "gfx1100")


def test_an_object_of_an_earlier_build_is_made_again(tmp_path):
    source = "#include <hip/hip_runtime.h>\n" + KERNEL
    rules = "k.o: k.cu\n\thipcc -O2 -fgpu-rdc -c $< -o $@\n"
    write_tree(tmp_path, {"k.cu": source, "Makefile": rules, "k.o": "from nvcc"})
    assert "k.o: 1 kernel for gfx90a, as bitcode" in build(tmp_path)
