"""The sets of headers that the tables are derived from."""

import re
from dataclasses import dataclass
from pathlib import Path

Release = tuple[int, int]


def parse_release(text: str) -> Release | None:
    match = re.match(r"(\d+)\.(\d+)", text.strip())
    return (int(match[1]), int(match[2])) if match else None


def show_release(release: Release | None) -> str:
    return f"{release[0]}.{release[1]}" if release else ""


@dataclass(frozen=True)
class Part:
    """One package. Debian dates each on its own, so a kit may mix releases."""

    include: Path
    release: Release

    @property
    def changelog(self) -> Path:
        return self.include.parent / "changelog.gz"


@dataclass(frozen=True)
class Kit:
    parts: tuple[Part, ...]

    @property
    def release(self) -> Release:
        runtime = self.part_with("hip/hip_runtime.h") or self.parts[0]
        return runtime.release

    @property
    def include_folders(self) -> list[Path]:
        folders = [part.include for part in self.parts]
        return folders + [folder / "cccl" for folder in folders if (folder / "cccl").is_dir()]

    def part_with(self, header: str) -> Part | None:
        for part in self.parts:
            if (part.include / header).is_file() or (part.include / "cccl" / header).is_file():
                return part
        return None

    def headers(self) -> set[str]:
        return {
            str(path.relative_to(folder)).removeprefix("cccl/")
            for folder in (part.include for part in self.parts)
            for path in folder.rglob("*")
            if path.is_file()
        }


def read_release(path: Path) -> Release:
    release = parse_release(path.read_text())
    if not release:
        raise SystemExit(f"{path} names no release")
    return release


def downloaded_kits(folder: Path) -> list[Kit]:
    """Those that scripts/refresh-mappings left in `folder`."""
    return [
        Kit(tuple(Part(part / "include", read_release(part / "release")) for part in sorted(kit.iterdir())))
        for kit in sorted(folder.iterdir())
        if kit.suffix != ".new"
    ]


def defined_number(header: Path, macro: str) -> int:
    match = header.is_file() and re.search(rf"#define\s+{macro}\s+(\d+)", header.read_text(errors="replace"))
    if not match:
        raise SystemExit(f"{header} is missing, or does not define {macro}")
    return int(match[1])


def installed_rocm(root: Path) -> Kit:
    include = (root / "include").resolve()
    major, minor = (
        defined_number(include / "hip/hip_version.h", f"HIP_VERSION_{part}") for part in ("MAJOR", "MINOR")
    )
    return Kit((Part(include, (major, minor)),))


def installed_cuda(root: Path) -> Kit:
    include = (root / "include").resolve()
    version = defined_number(include / "cuda.h", "CUDA_VERSION")
    return Kit((Part(include, (version // 1000, version % 1000 // 10)),))
