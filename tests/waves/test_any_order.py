"""Quick fixes and files, taken in random orders, end in the program that the whole port gives."""

import random
import re
import shutil

import pytest
from runner.run_hip import output_of
from support.cli import WITH_ROCM, run_hipls
from support.lsp_client import Editor
from support.paths import ROCM_PATH, ROOT

PROGRAMS = ROOT / "tests/programs"
OUTPUTS = dict(line.split("\t")[:2] for line in (PROGRAMS / "expected.tsv").read_text().splitlines())
SEEDS = {"editor-order": 6, "order-of-files": 6, "any-order": 12, "wait-forms": 2, "group-forms": 2}
DIRECTIVE = re.compile(r"#(include|if|endif|define HIP_)")


def sources(folder):
    return sorted(path for path in folder.glob("[!.]*") if path.name != "hipls_support.h")


def own_words(text):
    """Without includes and support code, whose place may differ, and without the casts that hints offer."""
    words, depth = [], 0
    for line in text.splitlines():
        if depth or line.startswith("#ifndef HIPLS_SUPPORT_"):
            depth += line.startswith("#if") - line.startswith("#endif")
        elif not DIRECTIVE.match(line):
            words += line.replace("(void)", "").split()
    return words


def code_in(folder):
    return {path.name: own_words(path.read_text()) for path in sources(folder)}


def quick_fixes(editor, uri):
    actions = editor.actions(uri, editor.texts[uri], only=["quickfix"], select=True)
    return [action for action in actions if action.get("isPreferred")]


def fix_in_editor(folder, chance):
    """Takes one preferred fix at a time, or now and then all of a file's, until none is left."""
    settings = {"preview": False, "rocmPath": str(ROCM_PATH)}
    with Editor(folder, options=settings, settings=settings) as editor:
        uris = [editor.open(path) for path in sources(folder)]
        waiting = list(uris)
        while waiting:
            uri = chance.choice(waiting)
            fixes = quick_fixes(editor, uri)
            if not fixes:
                waiting.remove(uri)
                continue
            if chance.random() < 0.1:
                editor.fix_all(uri)
            else:
                editor.run(chance.choice(fixes))
            editor.save(uri)
            waiting = list(uris)


def port_file_by_file(folder, chance):
    """Each file is ported once, so none gets a second look after its headers have changed."""
    for path in chance.sample(sources(folder), len(sources(folder))):
        run_hipls("port", "--write", "--no-backup", "--no-verify", *WITH_ROCM, path.name, cwd=folder)


def ported(name, folder, port, seed):
    shutil.copytree(PROGRAMS / name, folder)
    (folder / ".hipls.json").write_text("{}")
    port(folder, random.Random(seed))
    return folder


def port_whole(folder, _chance):
    run_hipls("port", "--write", "--no-backup", "--no-verify", *WITH_ROCM, ".", cwd=folder)


each_way = pytest.mark.parametrize("port", [fix_in_editor, port_file_by_file])


@each_way
@pytest.mark.parametrize("name", SEEDS)
def test_every_order_gives_the_code_of_the_whole_port(name, port, tmp_path):
    whole = code_in(ported(name, tmp_path / "whole", port_whole, 0))
    assert whole != code_in(PROGRAMS / name)
    for seed in range(SEEDS[name]):
        assert code_in(ported(name, tmp_path / str(seed), port, seed)) == whole, f"seed {seed}"


@pytest.mark.slow
@each_way
def test_such_a_port_prints_what_the_original_does(port, tmp_path):
    folder = ported("any-order", tmp_path / "port", port, 0)
    assert output_of(64, "-w", folder / "main.cu", folder / "sizes.cpp") == OUTPUTS["any-order"] + "\n"
