#!/usr/bin/env python3
"""Opens every source file of the folders over LSP, and runs source.fixAll.hipls on it. It writes nothing.

Each text must then equal that of `hipls port FILE`, and a second pass must change nothing.

    tests/lsp/compare_with_port.py FOLDER...
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.cli import run_hipls
from support.lsp_client import Editor

ENDINGS = {".cu", ".cuh", ".hip", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".inl", ".inc", ".tpp"}


def fault_in(editor, path, expected):
    uri = editor.open(path)
    first = editor.fix_all(uri)
    second = editor.fix_all(uri)
    editor.close(uri)
    editor.received.clear()
    if first.encode(errors="surrogateescape") != expected:
        return "differs from `hipls port`"
    return "a second pass changes it" if second != first else None


def compare(folder):
    paths = sorted(path for path in folder.rglob("*") if path.suffix in ENDINGS and path.is_file())
    ported = faults = 0
    with Editor(folder) as editor:
        for path in paths:
            done = run_hipls("port", path, status=(0, 2))
            original = path.read_bytes()
            expected = original if done.returncode else done.stdout
            ported += expected != original
            if fault := fault_in(editor, path, expected):
                print(f"{path}: {fault}")
                faults += 1
    print(f"{folder}: {len(paths)} files, {ported} ported, {faults} faults")
    return faults


if __name__ == "__main__":
    if len(sys.argv) < 2 or not all(Path(name).is_dir() for name in sys.argv[1:]):
        sys.exit(__doc__)
    sys.exit(sum(compare(Path(name).resolve()) for name in sys.argv[1:]) > 0)
