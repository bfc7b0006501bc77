"""What docs/cli.md states, under caps on memory, stack and CPU time."""

import resource
import subprocess

import pytest
from support.paths import HIPLS

# A sanitizer reserves terabytes of addresses, so these run against the optimised build alone.
pytestmark = pytest.mark.slow

MIB = 1 << 20
NESTING, FINDINGS, FILE_BYTES = 10_000, 1_000_000, 64 * MIB
KERNEL = "__global__ void k(int *p) { @; }\n"

# Opening, middle, closing, and what goes around them.
SHAPES = {
    "parentheses": ("(", "threadIdx.x % 32", ")", KERNEL),
    "blocks": ("if (threadIdx.x < 32) { __syncthreads();", "", "}", KERNEL),
    "calls": ("cudaFree(", "p", ")", KERNEL),
    "shuffles": ("__shfl_sync(~0u, ", "p", ", 1)", KERNEL),
    "launches": ("k<<<1, 32>>>(", "p", ")", KERNEL),
    "lambdas": ("[=] __device__() {", "min(1, 2);", "}", KERNEL),
    "namespaces": ("namespace a { cudaEvent_t e;", "", "}", "@"),
    "conditionals": ("#if __CUDA_ARCH__ >= 700\ncudaEvent_t e;\n", "", "#endif\n", "@"),
    "a condition": ("(", "__CUDA_ARCH__", ")", "#if @\n#endif\n"),
}
# These repeat without brackets, and have no limit.
CHAINS = {
    "else": ("if (p) __syncwarp(); else ", "", "", KERNEL),
    "templates": ("cub::Sum<", "int", ">", KERNEL),
    "casts": ("(unsigned)", "__ballot(1)", "", KERNEL),
    "negations": ("!", "__CUDA_ARCH__", "", "#if @\n#endif\n"),
    "elif": ("#elif CUDA_VERSION > 9000\n", "", "", "#if A\n@#endif\n"),
    "silences on one line": ("/* hipls-ignore: wave-size */ cudaFree(p); ", "", "", KERNEL),
    "PTX blocks": ("{", "add.s32 %0, %0, 1;", "}", KERNEL.replace("@", 'asm("@" : "+r"(*p))')),
}


def nested(shape, depth):
    opening, middle, closing, around = shape
    return around.replace("@", opening * depth + middle + closing * depth)


def run_capped(*arguments, memory=1024 * MIB, stdin=None):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        resource.setrlimit(resource.RLIMIT_STACK, (MIB // 2, MIB // 2))  # a thread's on macOS
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [HIPLS, *arguments, "--jobs", "1"]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, stdin=stdin, timeout=900)


def port_capped(text, folder, **caps):
    (folder / "a.cu").write_text(text)
    done = run_capped("port", "--fixes", "all", folder / "a.cu", **caps)
    assert done.returncode == 0, done.stderr[-500:]
    return done


@pytest.mark.parametrize("name", [*SHAPES, *CHAINS])
def test_within_the_limits_a_file_is_ported(name, tmp_path):
    text = nested(SHAPES[name], NESTING - 2) if name in SHAPES else nested(CHAINS[name], 10 * NESTING)
    done = port_capped("cudaStream_t first;\n" + text, tmp_path)
    assert "hipStream_t first;" in done.stdout[:100_000]


@pytest.mark.parametrize("name", SHAPES)
def test_deeper_nesting_is_refused_and_nothing_is_lost(name, tmp_path):
    text = "cudaStream_t first;\n" + nested(SHAPES[name], 10 * NESTING)
    done = port_capped(text, tmp_path, memory=512 * MIB)
    is_unchanged = done.stdout == text
    assert is_unchanged
    assert "nests more than 10,000 levels deep [file-limit]" in done.stderr


@pytest.mark.parametrize("flags", [[], ["--only", "cuda-api"]])
def test_a_refusal_fails_the_check(flags, tmp_path):
    (tmp_path / "a.cu").write_text(nested(SHAPES["calls"], 2 * NESTING))
    done = run_capped("check", *flags, tmp_path / "a.cu")
    assert done.returncode == 1 and done.stdout.count(": error: ") == 1 and "[file-limit]" in done.stdout


def test_findings_up_to_the_limit_are_all_mended(tmp_path):
    done = port_capped("cudaFree(p);\n" * (FINDINGS - 10), tmp_path, memory=2048 * MIB)
    assert done.stdout.count("hipFree(p);\n") == FINDINGS - 10


def test_more_findings_are_refused(tmp_path):
    text = "cudaFree " * (3 * FINDINGS)
    done = port_capped(text, tmp_path, memory=2048 * MIB)
    is_unchanged = done.stdout == text
    assert is_unchanged
    assert "more than 1,000,000 findings; split it [file-limit]" in done.stderr


def test_the_largest_file_is_ported(tmp_path):
    line = "float weight = 0.25f; // one of very many\n"
    text = ("cudaStream_t first;\n" + line * (FILE_BYTES // len(line) - 1)).ljust(FILE_BYTES)
    assert "hipStream_t first;" in port_capped(text, tmp_path, memory=2048 * MIB).stdout[:1000]


def test_a_larger_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.cu").open("w") as file:
        file.truncate(FILE_BYTES + 1)
    done = run_capped("check", tmp_path / "a.cu", memory=48 * MIB)
    assert done.returncode == 2 and "larger than 64 MiB" in done.stderr


def test_endless_input_is_refused():
    with subprocess.Popen(["yes", "cudaFree(p);"], stdout=subprocess.PIPE) as source:
        done = run_capped("port", "-", stdin=source.stdout, memory=512 * MIB)
    assert done.returncode == 2 and "larger than 64 MiB" in done.stderr


@pytest.mark.parametrize("name", ["CMakeLists.txt", "Makefile", "setup.py"])
def test_deep_build_files_need_no_deep_stack(name, tmp_path):
    opening = {"CMakeLists.txt": "if((${", "Makefile": "$(if $(", "setup.py": "CUDAExtension(["}[name]
    (tmp_path / name).write_text("X = nvcc " + opening * (10 * NESTING))
    assert run_capped("check", tmp_path / name).returncode in (0, 1)


def test_deep_settings_are_refused(tmp_path):
    (tmp_path / ".hipls.json").write_text("[" * (10 * NESTING))
    (tmp_path / "a.cu").write_text("")
    done = run_capped("check", tmp_path / "a.cu")
    assert done.returncode == 2 and "depth" in done.stderr
