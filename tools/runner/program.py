"""Compiles a program as hipcc would, but embeds its device code as IR and links it to the runner."""

import fcntl
import re
import struct
import textwrap
from dataclasses import dataclass
from pathlib import Path

from tools.runner.library import CACHE, digest, runtime_library
from tools.runner.toolchain import Toolchain

# By this pass, AMD's back end has structured the control flow and laid out shared memory.
LAST_STOP = "-stop-before=si-annotate-control-flow"
ROCM_NAME = re.compile(r"(__hip|hip|roc|nccl|rccl|miopen|MIOpen|amdhip|hsa)\w*")


def definition(name: str) -> str:
    """C that defines a name of ROCm's which the runner's library does not."""
    if name.startswith("__hip_gpubin_handle"):  # with -fgpu-rdc, Clang leaves it to the device's link
        return f"void *{name};"
    return f'void {name}(void) {{ run_hip_lacks("{name}"); }}'


@dataclass(frozen=True)
class Source:
    path: Path
    language: str  # as Clang's -x names it


@dataclass(frozen=True)
class Program:
    toolchain: Toolchain
    arch: str
    sources: list[Source]
    compiler_flags: list[str]
    linker_flags: list[str]
    step_limit: int
    precompiles_runtime: bool = False

    def build(self, scratch: Path, output: Path) -> None:
        library = runtime_library()
        images = self._device_images(scratch)
        objects = [self._host_object(source, images.get(source), scratch) for source in self.sources]
        objects.append(self._settings_object(objects, library, scratch))
        linking = ["-fuse-ld=lld", "-pthread", str(library), f"-Wl,-rpath,{library.parent}"]
        linking += ["--rtlib=compiler-rt", "--unwindlib=libgcc"]  # as hipcc; an older libgcc lacks bfloat16
        # ROCm's own libraries hold code for real GPUs.
        others = [flag for flag in self.linker_flags if not ROCM_NAME.fullmatch(flag.removeprefix("-l"))]
        self.toolchain.run("clang++", *objects, *linking, *others, "-o", output)

    def _flags(self, source: Source) -> list[str]:
        rocm = self.toolchain.rocm
        common = ["-O3", "-Qunused-arguments", "-D__HIP_PLATFORM_AMD__", f"-isystem{rocm}/include"]
        common += ["-Wno-unused-result", "-Wno-unused-value"]  # HIP warns of each unchecked call
        if source.language == "hip":
            # Both sides must give a unit's static variables the same names.
            unit = f"-cuid=unit{self.sources.index(source)}"
            common += [f"--rocm-path={rocm}", f"--offload-arch={self.arch}", "--no-offload-new-driver", unit]
        own = self.compiler_flags
        if source.language == "c":
            own = [flag for flag in own if not re.match(r"-std=.*\+\+", flag)]
        return [*common, *own]

    def _compile(self, source: Source, side: list[str], *flags: str | Path) -> bytes:
        command = [*self._flags(source), *side]
        if self.precompiles_runtime and source.language == "hip":
            command += ["-include-pch", str(self._precompiled_runtime(command))]
        return self.toolchain.run("clang++", *command, *flags, "-x", source.language, source.path)

    def _precompiled_runtime(self, command: list[str]) -> Path:
        """hip_runtime.h for these flags, kept until ROCm or a package of the system changes."""
        installed = [self.toolchain.rocm.parent / "versions.txt", Path("/var/lib/dpkg/status")]
        header = CACHE / f"{digest([], *command, *(str(path.stat().st_mtime) for path in installed))}.h"
        result = header.with_suffix(".pch")
        with open(header.with_suffix(".lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not result.exists():
                header.write_text("#include <hip/hip_runtime.h>\n")
                emitting = ["-fpch-instantiate-templates", "-S", "-Xclang", "-emit-pch", "-o", str(result)]
                self.toolchain.run("clang++", *command, *emitting, "-x", "hip", header)
        return result

    def _device_images(self, scratch: Path) -> dict[Source, Path]:
        """The device code that each HIP source embeds."""
        sources = [source for source in self.sources if source.language == "hip"]
        device = ["--cuda-device-only", "--no-gpu-bundle-output"]
        if "-fgpu-rdc" not in self.compiler_flags or not sources:
            return {
                source: self._image(
                    self._compile(source, device, "-S", "-mllvm", LAST_STOP, "-o", "-"), scratch / str(i)
                )
                for i, source in enumerate(sources)
            }
        parts = [scratch / f"{i}.bc" for i in range(len(sources))]
        for source, part in zip(sources, parts, strict=True):
            part.write_bytes(self._compile(source, device, "-c", "-emit-llvm", "-o", "-"))
        code = self.toolchain.run("llvm-link", *parts)
        target = f"-mcpu={self.arch.partition(':')[0]}"
        code = self.toolchain.run("opt", target, "-O3", "-amdgpu-internalize-symbols", stdin=code)
        code = self.toolchain.run("llc", target, "-O3", LAST_STOP, stdin=code)
        return dict.fromkeys(sources, self._image(code, scratch / "linked"))

    def _image(self, machine_ir: bytes, stem: Path) -> Path:
        """A back end that is stopped prints YAML documents, of which the first is the IR."""
        document = machine_ir.decode().removeprefix("--- |\n").partition("\n...\n")[0]
        bitcode = self.toolchain.run("llvm-as", stdin=textwrap.dedent(document).encode())
        image = stem.with_suffix(".image")
        image.write_bytes(struct.pack("<Q", len(bitcode)) + bitcode)
        return image

    def _host_object(self, source: Source, image: Path | None, scratch: Path) -> Path:
        target = scratch / f"{self.sources.index(source)}.o"
        embedding = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", str(image)] if image else []
        self._compile(source, ["--cuda-host-only"] if image else [], *embedding, "-c", "-o", target)
        return target

    def _symbols(self, *arguments: str | Path) -> set[str]:
        return set(self.toolchain.run("llvm-nm", "--just-symbol-name", *arguments).decode().split())

    def _settings_object(self, objects: list[Path], library: Path, scratch: Path) -> Path:
        """What the library asks of a program, and a body for each function of ROCm's that it lacks."""
        defined = self._symbols("--defined-only", "--extern-only", library, *objects)
        lacking = filter(ROCM_NAME.fullmatch, sorted(self._symbols("--undefined-only", *objects) - defined))
        lines = [
            "#include <hip/hip_version.h>",
            f'const char run_hip_arch[] = "{self.arch}";',
            "const int run_hip_version = HIP_VERSION;",
            f"const unsigned long run_hip_step_limit = {self.step_limit}UL;",
            "void run_hip_lacks(const char *name);",
            *map(definition, lacking),
        ]
        target = scratch / "settings.o"
        flags = ["-x", "c", f"-isystem{self.toolchain.rocm}/include", "-c", "-"]
        self.toolchain.run("clang", *flags, "-o", target, stdin="\n".join(lines).encode())
        return target
