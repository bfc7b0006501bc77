"""The table of GPUs against Clang and ROCm's headers, and the names that --arch takes."""

import re
import subprocess

import pytest
from support.cli import WITH_ROCM, check, port, run_hipls, write_tree
from support.paths import MAIN_ROCM, ROCM_PATH, ROCMS

NO_WORKER = {"HIPLS_CLANG": "/nonexistent"}
DESCRIPTION = re.compile(
    r"(?P<name>\S+) \((?P<lanes>[\w ]+) lanes\).*\n +(?P<kib>\d+) KiB shared, (?P<textures>no )?textures, "
    r"(?P<graphics>no )?graphics, (?P<fp8>\w+) FP8, (?P<matrix>\w+) matrix"
)


def described(*names):
    text = run_hipls("doctor", "--arch", ",".join(names), cwd="/", env=NO_WORKER).stdout.decode()
    return {match["name"]: match for match in DESCRIPTION.finditer(text)}


def targets_of(clang):
    command = [clang, "--target=amdgcn-amd-amdhsa", "-nogpulib", "-print-supported-cpus"]
    return re.findall(r"^\s+(gfx\S+)$", subprocess.run(command, capture_output=True, text=True).stderr, re.M)


def test_every_target_of_clang_is_known(rocm):
    names = targets_of(rocm.clang)
    assert len(names) > 45
    assert list(described(*names)) == names


def test_no_other_target_is_known():
    known = {name for rocm in ROCMS for name in targets_of(rocm.clang)}
    guesses = {
        f"gfx{major}{minor}{step:x}" for major in range(6, 14) for minor in range(6) for step in range(13)
    }
    errors = run_hipls("check", "--arch", ",".join(sorted(guesses)), "-", status=2).stderr.decode()
    assert guesses - set(re.findall(r'"(gfx\w+)" is not an AMD GPU', errors)) == guesses & known


PROBE = """
#if __HIP_NO_IMAGE_SUPPORT
#warning no textures
#endif
#if __has_builtin(__builtin_amdgcn_mfma_f32_16x16x16f16)
#warning matrix MFMA
#elif __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32) \\
    || __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12) \\
    || __has_builtin(__builtin_amdgcn_wmma_f32_16x16x32_f16)
#warning matrix WMMA
#endif
#if __has_builtin(__builtin_amdgcn_cvt_pk_fp8_f32)
#warning has FP8
#endif
__attribute__((global)) void probe(int *place) {
  __attribute__((shared)) volatile int too_much[1 << 17];
  too_much[*place] = 1;
}
"""


@pytest.mark.slow
def test_the_traits_are_those_that_clang_compiles_for():
    for name, gpu in described(*targets_of(MAIN_ROCM.clang)).items():
        flags = (
            "-xhip",
            f"--offload-arch={name}",
            "--cuda-device-only",
            "-nogpulib",
            "-nogpuinc",
            "-S",
            "-o-",
        )

        def compiled(text, flags=flags):
            return subprocess.run([MAIN_ROCM.clang, *flags, "-"], input=text, capture_output=True, text=True)

        # The oldest cannot be compiled for ROCm's ABI, so only what the preprocessor says counts.
        said = compiled(PROBE).stderr
        assert ("warning: no textures" in said) == bool(gpu["textures"]), name
        assert ("warning: has FP8" in said) == (gpu["fp8"] != "no"), name
        assert "".join(re.findall(r"warning: matrix (\w+)", said)) == gpu["matrix"].replace("no", ""), name
        if not name.startswith("gfx6"):
            assert f"exceeds limit ({int(gpu['kib']) * 1024})" in said, name
            assert (
                f".wavefront_size: {gpu['lanes']}" in compiled("__attribute__((global)) void k() {}").stdout
            )


def test_the_fp8_encoding_is_that_of_rocms_header():
    header = (ROCM_PATH / "include/hip/amd_detail/amd_hip_fp8.h").read_text().replace("\\\n", "")
    found = re.findall(r"#(?:el)?if (.*gfx.*)\n#define HIP_FP8_TYPE_OCP (\d)\n", header)
    expected = {
        name: "OCP" if ocp == "1" else "FNUZ"
        for test, ocp in found
        for name in re.findall(r"gfx[0-9a-f]+", test)
    }
    assert set(expected.values()) == {"OCP", "FNUZ"}
    assert {name: gpu["fp8"] for name, gpu in described(*expected).items()} == expected


def built_for(tmp_path, names, *flags):
    makefile = write_tree(tmp_path, {"Makefile": "a.o: a.cu\n\tnvcc -arch=sm_80 -c a.cu\n"}) / "Makefile"
    (written,) = re.findall(r"^HIP_ARCHITECTURES \?= (\S+)", port(makefile, "--arch", names, *flags), re.M)
    return written.split(",")


@pytest.mark.parametrize(
    ("given", "written"),
    [
        ("mi300x", ["gfx942"]),
        ("MI250X:xnack+", ["gfx90a:xnack+"]),
        ("rx7900xtx,7900xt,mi355x", ["gfx1100", "gfx950"]),
        ("AMD Radeon RX 9070 XT", ["gfx1201"]),
        ("radeon-pro-w7900", ["gfx1100"]),
        ("gfx11-generic,gfx9-4-generic", ["gfx11-generic", "gfx9-4-generic"]),
        ("amdgcnspirv", ["amdgcnspirv"]),
        ("native", ["native"]),
    ],
)
def test_what_build_files_get(given, written, tmp_path):
    assert built_for(tmp_path, given) == written


@pytest.mark.parametrize(("given", "nearest"), [("gfx999", "gfx909"), ("mi300z", "mi300"), ("sm_80", "")])
def test_an_unknown_gpu_is_refused(given, nearest):
    assert f"nearest name is {nearest}" in run_hipls("check", "--arch", given, "-", status=2).stderr.decode()


def test_a_gpu_that_only_the_installed_rocm_knows_is_taken(tmp_path):
    files = {"include/hip/hip_runtime.h": "", "amdgcn/bitcode/oclc_isa_version_1310.bc": ""}
    rocm = write_tree(tmp_path / "rocm", files)
    assert built_for(tmp_path / "project", "gfx1310", "--rocm-path", rocm) == ["gfx1310"]
    run_hipls("check", "--arch", "gfx1311", "--rocm-path", rocm, "-", status=2)


SOURCE = """__global__ void k(float *out, cudaTextureObject_t texture) {
  *out = __shfl_down_sync(0xffffffff, tex1Dfetch<float>(texture, 0), 16);
}
void launch() { k<<<1, 32, 200 * 1024>>>(0, 0); }
"""


@pytest.mark.parametrize(
    ("gpu", "codes"),
    [
        ("gfx1250", {"texture-use"}),
        ("gfx9-4-generic", {"texture-use", "shared-memory", "wave-size"}),
        ("gfx11-generic", {"shared-memory"}),
        ("amdgcnspirv", {"shared-memory", "wave-size"}),
    ],
)
def test_the_rules_follow_the_table(gpu, codes, tmp_path):
    found = {each["code"] for each in check("--arch", gpu, write_tree(tmp_path, {"a.cu": SOURCE}))}
    assert found & {"texture-use", "shared-memory", "wave-size"} == codes


@pytest.mark.slow
def test_the_compiler_checks_a_port_for_each_kind_of_name(tmp_path):
    write_tree(tmp_path, {"a.cu": "__global__ void k(int *p) { *p = threadIdx.x; }\n"})
    done = run_hipls(
        "port", "--verify", *WITH_ROCM, "--arch", "native,gfx11-generic,amdgcnspirv", "a.cu", cwd=tmp_path
    )
    assert b"1 of 1" in done.stderr
