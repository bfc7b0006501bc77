"""Records the built hipls as a release: tests/compatibility/VERSION, which the tests hold later ones to."""

import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from compatibility.interface import interface  # noqa: E402
from support.cli import run_hipls  # noqa: E402

PORTS = {"rewrite": ("--rename", "--fixes", "all"), "header": ("--style", "header")}


def main():
    release = HERE / run_hipls("--version").stdout.decode().split()[1]
    if release.exists():
        sys.exit(f"{release} exists: raise the version in CMakeLists.txt, or delete it if it is not released")
    shutil.copytree(HERE / "project", release / "original")
    for style, flags in PORTS.items():
        ported = shutil.copytree(release / "original", release / style)
        run_hipls("port", "--write", *flags, ".", cwd=ported)
        (ported / ".hipls-undo/.gitignore").unlink()  # or git would not take the record
    with tempfile.TemporaryDirectory() as scratch:
        names = sorted(interface(Path(scratch)))
    (release / "interface.txt").write_text("".join(f"{name}\n" for name in names))


if __name__ == "__main__":
    main()
