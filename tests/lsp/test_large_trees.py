"""What keeps the server quick on a large tree: it analyses little again, off its loop, and sends little."""

from pathlib import Path

import pytest
from support.lsp_client import Editor, ResponseError
from support.lsp_samples import NEEDS_PERSON, PLAIN, codes

USES_FREE = "void f() { cudaFree(0); }\n"
OWN_FREE = "#define cudaFree(x) release(x)\n"
SETS_VARIABLE = 'void f() { setenv("CUDA_LAUNCH_BLOCKING", "1", 1); }\n'
READS_VARIABLE = 'const char *g() { return getenv("CUDA_LAUNCH_BLOCKING"); }\n'
BYSTANDERS = {f"others/{number}.cu": PLAIN for number in range(20)}

# A tree, changes that its first file depends on (None deletes a file), and how many analyses they cost.
CHANGES = {
    "a header two includes away": (
        {"a.cu": '#include "b.h"\n' + USES_FREE, "b.h": '#include "c.h"\n', "c.h": ""},
        {"c.h": OWN_FREE},
        3,
    ),
    "a header that git ignores": (
        {"a.cu": '#include "out/b.h"\n' + USES_FREE, "out/b.h": "", ".gitignore": "out\n"},
        {"out/b.h": OWN_FREE},
        1,
    ),
    "a missing header comes": ({"a.cu": '#include "b.h"\n' + USES_FREE}, {"include/b.h": OWN_FREE}, 2),
    "it comes in another case": ({"a.cu": '#include "b.h"\n' + USES_FREE}, {"B.h": OWN_FREE}, 2),
    "a nearer header comes": (
        {"src/a.cu": '#include "b.h"\n' + USES_FREE, "include/b.h": ""},
        {"src/b.h": OWN_FREE},
        2,
    ),
    "a header goes": ({"a.cu": '#include "b.h"\n' + USES_FREE, "b.h": OWN_FREE}, {"b.h": None}, 1),
    "a file gains a word that a rule seeks": (
        {"a.cu": SETS_VARIABLE, "b.cu": ""},
        {"b.cu": READS_VARIABLE},
        2,
    ),
    "a file loses that word": ({"a.cu": SETS_VARIABLE, "b.cu": READS_VARIABLE}, {"b.cu": ""}, 2),
    "a source comes beside one whose rules list the sources": (
        {"hip/a.cpp": "#include <hip/hip_runtime.h>\n__global__ void k(int *x) { *x = warpSize / 32; }\n"},
        {"hip/b.cu": ""},
        2,
    ),
    "a source changes what its build needs": (
        {"Makefile": "a: a.cu\n\tnvcc -std=c++11 a.cu -o a\n", "a.cu": ""},
        {"a.cu": "#include <thrust/sort.h>\n"},
        2,
    ),
}


def after_changes(editor, folder, changes):
    """Makes the changes on disk, and returns how many files the server analyses for them."""
    before = editor.request("hipls/summary")["analyses"]
    for name, text in changes.items():
        (folder / name).parent.mkdir(exist_ok=True)
        if text is None:
            (folder / name).unlink()
        else:
            (folder / name).write_text(text)
    events = [{"uri": (folder / name).as_uri(), "type": 2} for name in changes]
    editor.notify("workspace/didChangeWatchedFiles", {"changes": events})
    return editor.request("hipls/summary")["analyses"] - before


def shown(editor, uri):
    """What the index has given the editor of one file."""
    tallies = [each["tally"] for each in editor.request("hipls/summary")["files"] if each["uri"] == uri]
    return tallies, editor.published.get(uri, {}).get("diagnostics", [])


@pytest.mark.parametrize("case", CHANGES)
def test_a_change_reaches_its_dependents_and_no_other_file(project, case):
    tree, changes, analyses = CHANGES[case]
    folder = project(BYSTANDERS | tree)
    with Editor(folder) as editor:
        dependent = (folder / next(iter(tree))).as_uri()
        before = shown(editor, dependent)
        assert after_changes(editor, folder, changes) == analyses
        assert shown(editor, dependent) != before
        with Editor(folder) as fresh:
            assert shown(editor, dependent) == shown(fresh, dependent)


def test_a_header_that_nobody_includes_and_an_empty_file_cost_only_themselves(project):
    folder = project(BYSTANDERS | {"leaf.h": "", "lib/leaf.h": "", "lib/a.cu": '#include "leaf.h"\n'})
    with Editor(folder) as editor:
        before = editor.request("hipls/summary")["analyses"]
        leaf = editor.open(folder / "leaf.h", "// a comment\n")
        editor.save(leaf)
        assert editor.request("hipls/summary")["analyses"] == before
        assert after_changes(editor, folder, {"new.cu": ""}) == 1


def test_an_open_file_follows_a_file_that_it_does_not_include(project):
    folder = project({"a.cu": SETS_VARIABLE, "b.cu": ""})
    with Editor(folder) as editor:
        uri = editor.open(folder / "a.cu")
        before = shown(editor, uri)
        after_changes(editor, folder, {"b.cu": READS_VARIABLE})
        assert shown(editor, uri) != before


@pytest.mark.parametrize("wants_all", [True, False])
def test_pages_of_findings_add_up_to_the_list(project, wants_all):
    twice = NEEDS_PERSON + "__global__ void again() { child<<<1, 64>>>(); }\n"
    with Editor(project({"a.cu": twice, "b.cu": PLAIN, "c.cu": twice, "d.cu": twice})) as editor:
        editor.open(project() / "c.cu")
        whole = editor.request("hipls/findings", {"all": wants_all})
        assert len(whole) >= 6
        for offset in range(len(whole) + 2):
            page = editor.request("hipls/findings", {"all": wants_all, "offset": offset, "limit": 3})
            assert page == whole[offset : offset + 3]
        with pytest.raises(ResponseError, match='"limit" must be a whole number'):
            editor.request("hipls/findings", {"limit": -1})


def test_closed_files_push_a_bounded_number_of_diagnostics_and_hide_no_blocker(project):
    many = "void f() {\n" + "cudaVDPAUGetDevice(0, 0, 0);\n" * 120 + "}\n"
    folder = project({f"{number:02}.cu": many for number in range(80)})
    with Editor(folder) as editor:
        tally = editor.request("hipls/summary")["tally"]
        lists = [editor.published[path.as_uri()]["diagnostics"] for path in sorted(folder.glob("*.cu"))]
        assert tally["blockers"] >= 80 * 120 and sum(map(len, lists)) < 7000
        assert (len(lists[0]), len(lists[-1])) == (101, 2)
        assert lists[-1][0]["severity"] == 1 and "Open the file" in lists[-1][1]["message"]
        assert len(codes(editor.diagnostics(editor.open(folder / "79.cu")))) >= 120


def test_a_list_that_is_cancelled_or_cut_off_by_the_shutdown_is_still_answered(project):
    with Editor(project(BYSTANDERS)) as editor:
        total = editor.request("hipls/summary")["tally"]["findings"]
        cancelled, kept = (editor.send_request("hipls/findings", {"all": True}) for _ in range(2))
        editor.notify("$/cancelRequest", {"id": cancelled})
        assert len(editor.result_of(kept)) == total
        cut_off = editor.send_request("hipls/findings", {"all": True})
    answered = [each["id"] for each in editor.received if "method" not in each]
    assert answered.count(cancelled) == answered.count(cut_off) == 1


def test_the_message_loop_reads_no_closed_file_for_the_index_or_its_lists(project):
    def bytes_read(path):
        return int(Path(path, "io").read_text().split()[1])

    size = 200_000
    folder = project({f"{number}.cu": NEEDS_PERSON + "//".ljust(size) for number in range(5)})
    with Editor(folder) as editor:
        editor.request("hipls/summary")
        process = f"/proc/{editor.process.pid}"
        loop = f"{process}/task/{editor.process.pid}"
        before = bytes_read(process), bytes_read(loop)
        for number in range(5):
            (folder / f"{number}.cu").write_text(NEEDS_PERSON + "// ".ljust(size))
        assert after_changes(editor, folder, {"new.cu": ""}) == 6
        assert len(editor.request("hipls/findings")) == 5
        assert len(editor.request("workspace/diagnostic", {"previousResultIds": []})["items"]) == 5
        assert bytes_read(process) - before[0] > 15 * size and bytes_read(loop) - before[1] < size
