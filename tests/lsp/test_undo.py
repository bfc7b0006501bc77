"""One undo for the command line and every editor."""

import random
import subprocess

import pytest
from cli.trees import JOURNAL, snapshot, without_privileges
from support.cli import run_hipls, write_tree
from support.lsp_client import Editor, ResponseError, capabilities, path_of, read_text
from support.lsp_samples import NEEDS_REVIEW, NEEDS_SUPPORT, PLAIN, files_in
from support.paths import HIPLS

TREE = {
    "CMakeLists.txt": "project(a CUDA)\n",
    "a.cu": PLAIN,
    "src/sum.cu": NEEDS_SUPPORT,
    "src/dos.cu": b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode(),
}
OWN_CLIENT = capabilities({"experimental.hiplsWriteClosedFiles": True})


def save(editor, result):
    for uri in set(result["uris"]) & set(editor.texts):
        editor.save(uri)
    editor.request("hipls/status")  # the saves have been seen
    return result


def undo(editor):
    return save(editor, editor.command("hipls.undo"))


@pytest.mark.parametrize("undoer", ["command line", "editor", "editor with the files open"])
@pytest.mark.parametrize("porter", ["command line", "editor"])
def test_any_port_is_undone_by_anyone_after_a_restart(porter, undoer, project):
    folder = project(TREE)
    original = snapshot(folder)
    if porter == "editor":
        with Editor(folder, can=OWN_CLIENT) as editor:
            for name in ("a.cu", "src/dos.cu"):
                editor.open(folder / name)
            save(editor, editor.command("hipls.portWorkspace"))
    else:
        run_hipls("port", "--write", folder)
    assert all(files_in(folder)[name] != original[name][0] for name in TREE)
    if undoer == "command line":
        assert b"restored 6 files" in run_hipls("undo", folder).stderr
    else:
        with Editor(folder, can=OWN_CLIENT) as editor:
            for name in TREE if "open" in undoer else ():
                editor.open(folder / name)
            editor.wait_until(lambda: editor.status and editor.status["canUndo"])
            assert undo(editor)["message"] == "Undid the port of 6 files."
    assert snapshot(folder) == original


def test_ports_go_back_one_at_a_time_whether_saved_or_not(editor, project):
    states = [files_in(project(TREE))]
    first, second = editor.open(project() / "a.cu"), editor.open(project() / "src/sum.cu")
    editor.command("hipls.portFile", {"uri": first, "range": editor.range(first, "cudaFree")})
    assert not (project() / JOURNAL).exists()
    editor.save(first)
    states.append(files_in(project()))
    save(editor, editor.command("hipls.portWorkspace", {"uri": (project() / "src").as_uri()}))
    selected = editor.texts[first]
    editor.command("hipls.portFile", {"uri": first})

    editor.command("hipls.undo")
    assert editor.texts[first] == selected and "hipls" in editor.texts[second]
    for state in reversed(states):
        undo(editor)
        assert files_in(project()) == state
    with pytest.raises(ResponseError, match="no port to undo"):
        editor.command("hipls.undo")


def test_a_port_that_the_editors_own_undo_took_back_is_no_step(editor, project):
    run_hipls("port", "--write", "--no-backup", project(TREE) / "src/sum.cu")
    uri = editor.open(project() / "a.cu")
    editor.command("hipls.portFile", {"uri": uri})
    editor.set_text(uri, PLAIN)
    undo(editor)
    assert (project() / "src/sum.cu").read_text() == NEEDS_SUPPORT


def test_a_buffer_with_no_file_is_undone_too(editor):
    uri = editor.open("untitled:1", PLAIN)
    assert editor.command("hipls.portFile", {"uri": uri})["applied"]
    editor.command("hipls.undo")
    assert editor.texts[uri] == PLAIN


def test_an_original_stays_on_record_until_the_editor_has_saved_it(project):
    original = snapshot(project(TREE))
    run_hipls("port", "--write", "--no-backup", project())
    with Editor(project()) as editor:
        editor.open(project() / "a.cu")
        editor.command("hipls.undo")
    assert "hipMalloc" in (project() / "a.cu").read_text()
    run_hipls("undo", project())
    assert snapshot(project()) == original


def test_unsaved_edits_are_asked_about_and_outlast_the_port_and_its_undo(editor, project):
    original = files_in(project(TREE))
    uri = editor.open(project() / "a.cu", PLAIN + "int unsaved;\n")
    editor.open(project() / "src/dos.cu", PLAIN)
    question = editor.command("hipls.portWorkspace", {"ifSaved": True})
    assert (question["applied"], question["unsaved"]) == (False, [uri]) and "a.cu" in question["message"]
    assert files_in(project()) == original
    editor.close((project() / "src/dos.cu").as_uri())
    save(editor, editor.command("hipls.portWorkspace"))
    run_hipls("undo", project())
    assert files_in(project()) == original | {"a.cu": PLAIN.encode() + b"int unsaved;\n"}


def test_undo_keeps_what_was_typed_since_and_is_not_saved(editor, project):
    run_hipls("port", "--write", project(TREE))
    uri = editor.open(project() / "a.cu")
    editor.replace(uri, "256", "1024")
    result = undo(editor)
    assert result["kept"] == [uri] and "a.cu: not restored: it has unsaved edits" in result["message"]
    assert "1024" in editor.texts[uri] and (project() / "src/sum.cu").read_text() == NEEDS_SUPPORT


@pytest.mark.parametrize("encoding, word", [("latin-1", "café"), ("gbk", "丂漢字"), ("utf-16", "é🚀")])
def test_an_open_file_in_another_encoding_gets_its_bytes_back(encoding, word, project):
    text = f"/* {word} */ int n = cudaFree(0); // {word}\r\n" * 2
    path = project({"a.cu": text.encode(encoding)}) / "a.cu"
    with Editor(project()) as editor:
        uri = editor.open(path, text)
        result = editor.command("hipls.portWorkspace", {"ifSaved": True})
        assert ("Save a.cu as UTF-8" in result["message"]) == (encoding == "utf-16")
        path.write_bytes(editor.texts[uri].encode(encoding))
    assert "hipFree" in path.read_bytes().decode(encoding)
    run_hipls("undo", project())
    assert path.read_bytes() == text.encode(encoding)


@pytest.mark.parametrize("command", ["hipls.portWorkspace", "hipls.portFile"])
def test_a_closed_file_in_utf16_becomes_utf8(command, editor, project):
    path = project({"a.cu": PLAIN.encode("utf-16")}) / "a.cu"
    editor.command(command, {"uri": path.as_uri()})
    assert path.read_bytes() == run_hipls("port", "-", stdin=PLAIN).stdout
    undo(editor)
    assert path.read_bytes() == PLAIN.encode("utf-16")


@pytest.mark.parametrize("confirms", [True, False])
@pytest.mark.parametrize("is_open", [True, False])
def test_the_summary_counts_the_fixes_that_were_made(confirms, is_open, editor, project):
    project({"review.cu": NEEDS_REVIEW, "latin.cu": ("/* é */" + NEEDS_REVIEW).encode("latin-1")})
    before = editor.request("hipls/summary")["tally"]
    assert before["review"] == 2
    if is_open:
        editor.open(project() / "review.cu")
    editor.confirms = confirms
    result = editor.command("hipls.portWorkspace", {"fixes": "all"})
    assert (result["fixed"], result["left"]) == (before["automatic"] + confirms, 2 - confirms)
    assert result["message"].startswith(f"Made {result['fixed']} fixes")


def test_the_summary_names_files_that_are_not_ported(editor, project):
    project({"a.cu": PLAIN, "build.sh": "nvcc a.cu\n"})
    assert "1 file uses CUDA and is not ported" in editor.command("hipls.portWorkspace")["message"]
    assert any("build.sh: uses CUDA" in each["message"] for each in editor.params_of("window/logMessage"))


@pytest.mark.parametrize("locked", ["src", "a.cu"])
def test_a_workspace_with_a_file_that_cannot_be_written_is_not_ported(locked, project):
    (project(TREE) / locked).chmod(0o555)
    original = snapshot(project())
    program, *arguments = [*without_privileges(), HIPLS]
    with Editor(project(), can=OWN_CLIENT, program=program, arguments=arguments) as editor:
        uri = editor.open(project() / "a.cu")
        with pytest.raises(ResponseError, match=f"Nothing was ported.*{locked}.*permission denied"):
            editor.command("hipls.portWorkspace")
        assert editor.texts[uri] == PLAIN
    assert snapshot(project()) == original


def test_the_editors_part_is_taken_back_if_the_servers_part_fails(project):
    class Meddler(Editor):
        def apply(self, edit):
            super().apply(edit)
            write_tree(project(), {"src/sum.cu": "int meanwhile;\n"})

    original = files_in(project(TREE))
    with Meddler(project(), can=OWN_CLIENT) as editor:
        uri = editor.open(project() / "a.cu")
        result = editor.command("hipls.portWorkspace")
        assert not result["applied"] and "sum.cu: it changed while hipls was working" in result["message"]
        assert editor.texts[uri] == PLAIN
    assert files_in(project()) == original | {"src/sum.cu": b"int meanwhile;\n"}


def test_one_undo_covers_every_folder_of_the_workspace(editor, project, tmp_path):
    other = write_tree(tmp_path / "other", TREE)
    original = snapshot(project(TREE)), snapshot(other)
    added = [{"uri": other.as_uri(), "name": "other"}]
    editor.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
    editor.command("hipls.portWorkspace")
    assert (other / JOURNAL).exists() and (project() / JOURNAL).exists()
    undo(editor)
    assert (snapshot(project()), snapshot(other)) == original


class Session:
    """A user who ports in every way, edits, moves files, restarts the editor and undoes."""

    def __init__(self, folder, dice):
        self.top, self.dice = folder, dice
        self.project = write_tree(folder / "project", TREE | {".hipls.json": "{}"})
        self.original = snapshot(folder)
        self.typed, self.has_meddled, self.editor = [], False, None
        self.restart()

    def hipls(self, *arguments):
        self.close_files()
        return run_hipls(*arguments, cwd=self.project, status=(0, 2))

    def sources(self, folder):
        return sorted(path for ending in ("cu", "hip") for path in folder.rglob(f"*.{ending}"))

    def close_files(self):
        for uri in list(self.editor.texts):
            self.editor.close(uri)
        self.editor.request("hipls/status")

    def open_some(self):
        self.close_files()
        paths = self.sources(self.project)
        return [self.editor.open(path) for path in self.dice.sample(paths, self.dice.randint(1, len(paths)))]

    def new_line(self):
        self.has_meddled = True
        self.typed.append(f"users_line_{len(self.typed)}_")
        return f"int {self.typed[-1]} = cudaFree(0);\n"

    def restart(self):
        if self.editor:
            self.editor.request("hipls/status")
            self.editor.__exit__(self.dice.choice([None, KeyboardInterrupt]))  # an exit, or a kill
        self.editor = Editor(self.project, can=self.dice.choice([None, OWN_CLIENT]))

    def port_in_place(self):
        flags = self.dice.choice([[], ["--no-backup"], ["--rename"], ["--rename", "--no-backup"]])
        self.hipls("port", "--write", *flags, self.dice.choice([".", "src"]))

    def port_out(self):
        self.hipls("port", "--out", "../out", ".")

    def port_workspace(self):
        self.open_some()
        save(self.editor, self.editor.command("hipls.portWorkspace"))

    def port_file(self):
        uri = self.open_some()[0]
        result = self.editor.command("hipls.portFile", {"uri": uri})
        if self.dice.random() < 0.7:
            save(self.editor, result)

    def undo(self):
        self.hipls("undo")

    def undo_in_editor(self):
        self.open_some()
        try:
            undo(self.editor)
        except ResponseError as error:
            assert "no port to undo" in str(error)

    def edit(self):
        self.close_files()
        path = self.dice.choice(self.sources(self.top))
        path.write_bytes((read_text(path) + self.new_line()).encode())

    def type_and_port(self):
        uri = self.open_some()[0]
        self.editor.set_text(uri, self.editor.texts[uri] + self.new_line())
        assert uri in save(self.editor, self.editor.command("hipls.portWorkspace"))["uris"]
        assert self.typed[-1] in read_text(path_of(uri))

    def move(self):
        self.close_files()
        self.has_meddled = True
        path = self.dice.choice(self.sources(self.top))
        path.rename(path.with_name(f"moved{self.dice.getrandbits(32)}{path.suffix}"))

    def assert_nothing_is_lost(self):
        """The user's lines are in the files themselves, and not just in the journal or a backup."""
        files = snapshot(self.top, without=[JOURNAL])
        texts = b"".join(entry[0] for name, entry in files.items() if entry and not name.endswith(".prehip"))
        assert [line for line in self.typed if line.encode() not in texts] == []


@pytest.mark.parametrize("seed", range(30))
def test_no_history_loses_work_and_undoing_everything_gives_the_original(seed, tmp_path):
    dice = random.Random(seed)
    user = Session(tmp_path, dice)
    steps = [user.port_in_place, user.port_out, user.port_workspace, user.port_file, user.restart]
    steps += [user.undo, user.undo_in_editor]
    if seed % 3:
        steps += [user.edit, user.type_and_port, user.move]
    try:
        for step in dice.choices(steps, k=14):
            print(step.__name__)
            step()
            user.assert_nothing_is_lost()
        for _ in range(30):
            if b"nothing to undo" in user.hipls("undo", "--force").stderr:
                break
            user.assert_nothing_is_lost()
    finally:
        user.editor.__exit__(subprocess.SubprocessError)

    now = snapshot(tmp_path)
    assert not any(JOURNAL in name for name in now)
    if not user.has_meddled:
        assert now == user.original
    # A file that the user changed between ports is back as they left it; any other is the original.
    for name, entry in user.original.items():
        assert name not in now or not entry or now[name][0].startswith(entry[0]), name
