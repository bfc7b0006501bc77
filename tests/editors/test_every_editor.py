"""What a user can do in each editor, in a project whose path has spaces, %, # and letters beyond ASCII."""

import glob
import os
import shutil
import signal
from contextlib import suppress

import pytest
from editors.drivers.base import REDUCE, wait_for, wait_for_equal, wait_for_text
from record.records import nvidia_record
from support.cli import port, run_hipls

RUNTIME = "#include <hip/hip_runtime.h>\n"


def snapshot(folder):
    """The files that are not hidden. The server may be deleting one of them."""
    files = {}
    for name in glob.glob("**", root_dir=folder, recursive=True):
        with suppress(FileNotFoundError, IsADirectoryError):
            files[name] = (folder / name).read_bytes()
    return files


# First, as VS Code goes on showing a server the documents that were closed in the last minutes.
def test_a_project_with_no_cuda_or_hip_hears_nothing(editor):
    files = {"main.cpp": "int main() { return 0; }\n", "CMakeLists.txt": "project(plain CXX)\n"}
    editor.begin("main.cpp", files=files, sample=False)
    assert editor.messages().strip() == ""
    editor.run("next")  # is answered once the project is indexed
    wait_for_text(editor.messages, "Nothing is left to review or to port by hand")
    assert (editor.diagnostics(), editor.status()) == ([], "")


def test_no_default_of_the_editors_hides_the_projects_settings(editor):
    editor.begin(REDUCE, settings={"renames": "off"})
    editor.run("next")  # is answered after the settings have been exchanged
    wait_for(editor.cursor, lambda cursor: cursor[1] > 1)
    wait_for(editor.diagnostics, lambda found: found and "hipMalloc" not in str(found))
    assert "settings" not in editor.messages()


def test_a_diagnostic_a_hover_and_the_status_show(editor):
    editor.begin(REDUCE)
    place = editor.place("cudaMalloc")
    assert editor.wait_for_diagnostic("hipMalloc") == [place]
    editor.move(*place)
    hover = editor.hover()
    assert "hipMalloc" in hover and "hip/hip_runtime" in hover
    wait_for_text(editor.status, "automatic", "by hand")
    editor.screenshot("hover")


def test_an_error_of_the_ported_text_shows_on_the_cuda_line(editor):
    # Only a compiler can know this: HIP's stream is a pointer to another type than CUDA's.
    text = "#include <cuda_runtime.h>\n\nvoid wait(cudaStream_t stream) {\n  int number = stream;\n}\n"
    editor.begin("wait.cu", files={"wait.cu": text}, settings={"preview": True})
    assert [line for line, _ in editor.wait_for_diagnostic("ihipStream_t")] == [4]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_a_quick_fix_lands_after_emoji_and_cjk(editor, line_end):
    text = RUNTIME + 'void f(void *p) {\n  puts("🚀漢é🚀"); cudaFree(p); cudaDeviceSynchronize();\n}\n'
    name = "50% #2 ü.cu"
    editor.begin(name, files={name: text.replace("\n", line_end)})
    place = editor.place("cudaFree")
    assert editor.wait_for_diagnostic("hipFree") == [place]
    editor.move(*place)
    editor.ask_for_fixes()
    editor.choose_fix("hipFree")
    fixed = text.replace("cudaFree", "hipFree")
    wait_for_equal(editor.text, fixed)
    editor.save()
    wait_for_equal((editor.project / name).read_bytes, fixed.replace("\n", line_end).encode())


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"], ids=["lf", "crlf"])
def test_a_file_is_ported_to_the_bytes_of_the_command_line_and_back(editor, line_end):
    text = "// 🚀漢\n__global__ void k(float *v) { /* é🚀 */ *v = __shfl_down_sync(~0u, *v, 16); }\n"
    text += "void f() { cudaDeviceSynchronize(); }\n"
    editor.begin("k.cu", files={"k.cu": text.encode().replace(b"\n", line_end)})
    path = editor.project / "k.cu"
    original, expected = path.read_bytes(), run_hipls("port", path).stdout
    assert RUNTIME.strip().encode() + line_end in expected
    editor.run("port")
    wait_for_text(editor.text, "hipDeviceSynchronize")
    editor.save()
    wait_for_equal(path.read_bytes, expected)
    editor.run("undo")
    wait_for_equal(path.read_bytes, original)
    assert editor.text() == text


def test_the_editors_own_undo_takes_a_port_back_in_one_step(editor):
    editor.begin(REDUCE)
    original = editor.text()
    editor.run("port")
    wait_for_equal(editor.text, port(editor.project / REDUCE))
    editor.undo_once()
    wait_for_equal(editor.text, original)


def test_a_selection_is_ported_alone(editor):
    editor.begin(REDUCE)
    line, _ = editor.place("cudaMalloc")
    editor.select_lines(line, line + 1)
    editor.run("port-selection")
    text = wait_for_text(editor.text, "hipMalloc", "hipMemset")
    assert "cudaMemcpy(" in text and "cudaFree" in text


def test_the_workspace_is_ported_to_the_bytes_of_the_command_line_and_back(editor, tmp_path):
    call = b"void f() { /* %s */ cudaDeviceSynchronize(); }"
    saved_elsewhere = {
        "odd/crlf.cu": b"// one\r\n" + call % b"two" + b"\r\n",
        "odd/mixed ends.cu": b"// one\r\n// two\n" + call % b"three" + b"\r\n",
        "odd/mark #1 100%.cu": b"\xef\xbb\xbf" + call % "🚀漢".encode() + b"\n",
        "odd/gbk.cu": call % "漢字".encode("gbk") + b"\n",
        "odd/latin-1 é, no last newline.cu": call % b"caf\xe9",
    }
    editor.begin(REDUCE, files=saved_elsewhere)
    original = snapshot(editor.project)
    copy = shutil.copytree(editor.project, tmp_path / "sample")
    run_hipls("port", "--write", "--no-backup", copy)
    expected = snapshot(copy)
    assert all(expected[name] != original[name] for name in [REDUCE, "CMakeLists.txt", *saved_elsewhere])

    editor.run("port-workspace")
    wait_for_equal(lambda: snapshot(editor.project), expected)
    assert editor.text().encode() == expected[REDUCE]
    editor.run("undo")
    wait_for_equal(lambda: snapshot(editor.project), original)
    assert editor.text().encode() == original[REDUCE]


def test_a_port_with_open_files_is_undone_after_the_editor_restarts(editor):
    editor.begin("src/scale.cu", files={"dos.cu": b"void f() {\r\n  cudaFree(0);\r\n}\r\n"})
    original = snapshot(editor.project)
    for name in ("dos.cu", REDUCE):
        editor.open(name)
        editor.wait_for_diagnostic("hipFree")
    editor.run("port-workspace")
    names = ["src/scale.cu", "dos.cu", REDUCE, "CMakeLists.txt"]
    wait_for(lambda: snapshot(editor.project), lambda now: all(now[n] != original[n] for n in names))

    editor.restart()
    editor.open(REDUCE)
    editor.wait_for_diagnostic(editor.blocker()["message"][:30])
    editor.run("undo")
    wait_for_equal(lambda: snapshot(editor.project), original)
    assert editor.text().encode() == original[REDUCE]
    wait_for(lambda: not (editor.project / ".hipls-undo").exists())


def test_the_port_of_the_workspace_asks_before_it_saves_unsaved_edits(editor):
    editor.begin(REDUCE)
    original = snapshot(editor.project)
    editor.wait_for_diagnostic("hipFree")
    editor.type_line_at_top("// half a thought")
    editor.run("port-workspace")
    editor.agree_to_save("reduce.cu", False)
    assert snapshot(editor.project) == original

    editor.run("port-workspace")
    editor.agree_to_save("reduce.cu", True)
    wait_for_text((editor.project / REDUCE).read_text, "half a thought", "hipFree")
    editor.run("undo")
    wait_for_equal(
        lambda: snapshot(editor.project), original | {REDUCE: b"// half a thought\n" + original[REDUCE]}
    )


def test_the_preview_shows_the_port_and_changes_nothing(editor):
    editor.begin(REDUCE)
    original = editor.text()
    editor.move(*editor.wait_for_diagnostic("hipMemset")[0])
    editor.run("preview")
    wait_for_equal(editor.preview, port(editor.project / REDUCE))
    editor.screenshot("preview")
    assert (editor.project / REDUCE).read_text() == original


def test_next_goes_to_a_finding_in_another_file_and_explain_explains_it(editor):
    editor.begin("src/scale.cu")
    editor.run("next")
    place = wait_for(editor.cursor, lambda cursor: cursor[0] == "reduce.cu" and cursor[1] > 1)
    assert place[1:] == editor.place("cudaCtxResetPersistingL2Cache")
    finding = editor.blocker()
    editor.run("explain")
    wait_for_text(editor.page, finding["code"])


def test_a_name_is_looked_up(editor):
    editor.begin(REDUCE)
    editor.run("lookup", "cublasSgemm")
    wait_for_text(editor.page, "hipblasSgemm")


def test_the_report_opens(editor):
    editor.begin(REDUCE)
    editor.run("report")
    wait_for_text(editor.report, "reduce.cu")


def test_a_build_ports_the_files_and_gets_its_arguments(editor):
    files = {"a.cu": "cudaEvent_t event;\n", "Makefile": "all:\n\techo $(WORD) > told\n\tfalse\n"}
    editor.begin("a.cu", files=files, sample=False)
    editor.run("build", "WORD=given")
    if editor.name == "vscode":  # whose workspace is not trusted
        wait_for_text(editor.messages, "trust this workspace")
        assert not (editor.project / "told").exists()
        return
    wait_for_text(editor.messages, "The build has 1 blocker")
    assert (editor.project / "told").read_text() == "given\n"
    assert "hipEvent_t" in (editor.project / "a.cu").read_text()


def test_a_comparison_marks_the_kernel(editor):
    files = {
        "a.cu": "cudaEvent_t event;\n",
        "clamp.cu": "// The kernel.\n__global__ void negate(int *data) {}\n",
        "a.rec": nvidia_record("other_kernel"),
        "b.rec": nvidia_record("missing_call"),
    }
    editor.begin("a.cu", files=files, sample=False)
    editor.run("compare", "a.rec", "b.rec")
    assert wait_for(editor.cursor, lambda cursor: cursor[0] == "clamp.cu" and cursor[1] > 1)[1:] == (2, 17)
    marks = wait_for(lambda: [each for each in editor.diagnostics() if "different calls" in each[2]])
    assert [tuple(mark[:2]) for mark in marks] == [(2, 17)]


def test_the_doctor_reports(editor):
    editor.begin(REDUCE)
    editor.run("doctor")
    wait_for_text(editor.page, "libclang", "ROCm")


def test_a_gpu_of_32_lanes_ends_the_warnings_about_64(editor):
    editor.begin(REDUCE)
    assert editor.wait_for_diagnostic("64")
    editor.choose_target("gfx1201", "7.0")
    wait_for(editor.diagnostics, lambda found: found and not any("64" in words for _, _, words in found))


@pytest.mark.parametrize(
    ("name", "word"), [("src/device.cpp", "hipGetDeviceCount"), ("CMakeLists.txt", "HIP")]
)
def test_cpp_and_build_files_are_served(editor, name, word):
    editor.begin(name)
    assert editor.wait_for_diagnostic(word)


def test_a_hip_file_is_served(editor):
    editor.begin(
        "old.hip", files={"old.hip": RUNTIME + "__global__ void k(int *v) { v[hipThreadIdx_x] = 0; }\n"}
    )
    assert editor.wait_for_diagnostic("threadIdx.x") == [editor.place("hipThreadIdx_x")]


def test_an_unnamed_buffer_is_ported(editor):
    editor.begin(REDUCE)
    text = "void f(void *p) { /* 🚀漢 */ cudaFree(p); }\n"
    editor.open_unnamed(text)
    editor.run("port")
    wait_for_equal(editor.text, run_hipls("port", "-", stdin=text).stdout.decode())


def test_a_fix_chosen_after_more_typing_lands_nowhere(editor):
    editor.begin(REDUCE)
    editor.move(*editor.wait_for_diagnostic("hipMalloc")[0])
    typed = "// typed meanwhile\n" + editor.text()
    editor.ask_for_fixes()
    editor.type_line_at_top("// typed meanwhile")
    editor.choose_fix("hipMalloc")
    wait_for_text(editor.messages, "changed")
    assert editor.text() == typed
    editor.run("port")
    wait_for_equal(editor.text, "// typed meanwhile\n" + port(editor.project / REDUCE))


def test_a_port_that_typing_overtakes_lands_nowhere(editor):
    editor.begin(REDUCE)
    editor.wait_for_diagnostic("hipMalloc")
    typed = "// typed meanwhile\n" + editor.text()
    with editor.answers_held_back() as sent:
        editor.run("port")
        wait_for(lambda: b'"hipls.portFile"' in sent.read_bytes())
        editor.type_line_at_top("// typed meanwhile")
    wait_for_text(editor.messages, "changed")
    assert editor.text() == typed


@pytest.mark.parametrize("how", ["killed", "restarted"])
def test_a_new_server_takes_over_the_unsaved_text(editor, how):
    editor.begin(REDUCE)
    ((line, column),) = editor.wait_for_diagnostic("hipMalloc")
    (server,) = wait_for(editor.server_ids, lambda ids: len(ids) == 1)
    editor.type_line_at_top("// unsaved")
    os.kill(server, signal.SIGKILL) if how == "killed" else editor.run("restart")
    wait_for(editor.server_ids, lambda ids: ids and server not in ids)
    wait_for_equal(lambda: editor.wait_for_diagnostic("hipMalloc"), [(line + 1, column)])
    wait_for(editor.status)
    editor.run("port")
    wait_for_equal(editor.text, "// unsaved\n" + port(editor.project / REDUCE))


def test_a_missing_server_gives_one_message_and_is_found_once_it_is_there(editor):
    away = editor.server.rename(editor.server.with_name("away"))
    try:
        editor.begin("a.cu", files={"a.cu": "", "b.cu": ""}, sample=False)
        editor.open("b.cu")
        assert wait_for_text(editor.messages, "cmake --build build").count("was not found") == 1
    finally:
        away.rename(editor.server)
    editor.lay_out_project()
    editor.run("restart")
    editor.open(REDUCE)
    assert editor.wait_for_diagnostic("hipMalloc")
