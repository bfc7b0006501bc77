"""What only Emacs has."""

from editors.drivers.base import REDUCE, wait_for, wait_for_equal, wait_for_text
from support.cli import port

EDITORS = ["emacs"]


def server_name(editor):
    return editor.value("""(and (featurep 'eglot) (eglot-managed-p)
                                (plist-get (eglot--server-info (eglot-current-server)) :name))""")


def start_clangd(editor):
    contact = """'("clangd-19" "--background-index=false")"""
    editor.do(f"""(require 'eglot)
                  (eglot '(c++-mode) (project-current) 'eglot-lsp-server {contact} '("cpp"))""")
    wait_for_equal(lambda: server_name(editor), "clangd")


def test_the_installation_compiles_the_package_with_no_warning(editor):
    complaints = [
        line for line in editor.installation_log.splitlines() if "Warning" in line or "Error" in line
    ]
    # Emacs warns about the two files that it generates.
    assert [line for line in complaints if not line.startswith(("hipls-autoloads.el", "hipls-pkg.el"))] == []
    assert list(editor.home.glob(".emacs.d/elpa/hipls/editors/emacs/hipls.elc"))


def test_cuda_and_hip_files_get_a_mode_unless_they_have_one(editor):
    editor.begin("k.hip", files={"k.hip": "", "k.cuh": "", "k.cu": ""})
    assert editor.value("(symbol-name major-mode)") == "hipls-hip-mode"
    editor.open("k.cuh")
    assert editor.value("(symbol-name major-mode)") == "hipls-cuda-mode"
    editor.do("""(push '("\\\\.cu\\\\'" . c++-mode) auto-mode-alist)""")
    editor.open("k.cu")
    editor.do("(pop auto-mode-alist)")
    assert editor.value("(symbol-name major-mode)") == "c++-mode"
    wait_for_equal(lambda: server_name(editor), "hipls")


def test_clangd_keeps_the_files_with_no_cuda_though_it_started_first(editor):
    editor.begin("src/plain.cpp", files={"other.cpp": "int chips;\n"})
    start_clangd(editor)
    for name, server in ((REDUCE, "hipls"), ("src/device.cpp", "hipls"), ("other.cpp", "clangd")):
        editor.open(name)
        wait_for_equal(lambda: server_name(editor), server)


def test_hipls_mode_hands_a_buffer_to_clangd_and_back(editor):
    editor.begin("src/plain.cpp", files={"k.cpp": "void f(void *p) { cudaFree(p); }\n"})
    start_clangd(editor)
    editor.open("k.cpp")
    editor.wait_for_diagnostic("hipFree")
    editor.run("mode")
    wait_for_equal(lambda: server_name(editor), "clangd")
    wait_for(editor.diagnostics, lambda found: "hipFree" not in str(found))
    editor.run("mode")
    editor.wait_for_diagnostic("hipFree")
    assert server_name(editor) == "hipls"


def test_no_server_starts_for_files_with_no_cuda(editor):
    files = {"main.cpp": "int ship, hippo;\n", "setup.py": "", "Makefile": "all:\n"}
    editor.begin("main.cpp", files=files, sample=False)
    for name in files:
        editor.open(name)
        assert editor.value("(bound-and-true-p hipls-mode)") is None


def test_a_buffer_that_hipls_does_not_serve_follows_a_port_of_the_workspace(editor):
    editor.begin("src/device.cpp")
    editor.wait_for_diagnostic("hipGetDeviceCount")
    editor.run("mode")
    editor.open(REDUCE)
    editor.run("port-workspace")
    wait_for_text(lambda: editor.value('(driver-text "device.cpp")'), "hipGetDeviceCount")


def test_ediff_takes_one_change_and_gives_the_windows_back(editor):
    editor.begin(REDUCE)
    original = editor.text()
    editor.run("preview")
    wait_for(editor.preview)
    editor.keys("b")
    wait_for_equal(editor.text, original.replace("cuda_runtime.h", "hip/hip_runtime.h"))
    editor.keys("q y")
    wait_for_equal(lambda: editor.value("(length (window-list))"), 1)
    wait_for(lambda: editor.value('(null (get-buffer "*HIP reduce.cu*"))'))


def test_next_error_goes_through_the_list_of_findings(editor):
    editor.begin("src/scale.cu")
    editor.run("list")
    wait_for(lambda: editor.value('(driver-text "*hipls findings*")'))
    editor.keys("M-g n")
    blocker = editor.blocker()
    wait_for_equal(editor.cursor, ("reduce.cu", blocker["line"], blocker["column"]))


def test_a_customized_option_reaches_the_running_server(editor):
    editor.begin(REDUCE)
    editor.wait_for_diagnostic("hipMalloc")
    editor.do("(setopt hipls-renames 'off)")
    try:
        wait_for(editor.diagnostics, lambda found: found and "hipMalloc" not in str(found))
    finally:
        editor.do("(setopt hipls-renames nil)")
    assert editor.wait_for_diagnostic("hipMalloc")


def test_a_narrowed_buffer_is_ported_whole(editor):
    editor.begin(REDUCE)
    editor.do("(narrow-to-region 200 300)")
    editor.run("port")
    whole = "(without-restriction (driver-text (current-buffer)))"
    wait_for_equal(lambda: editor.value(whole), port(editor.project / REDUCE))


def test_a_buffer_with_no_file_gets_diagnostics_and_is_served_once_it_is_saved(editor):
    editor.begin("src/plain.cpp")
    editor.open_unnamed("void f(void *p) { /* 🚀漢 */ cudaFree(p); }\n")
    editor.run("cuda-mode")
    assert editor.wait_for_diagnostic("hipFree") == [editor.place("cudaFree")]
    editor.type_line_at_top("cudaEvent_t event;")
    assert editor.wait_for_diagnostic("hipEvent_t") == [(1, 1)]
    editor.keys("C-x C-w C-a C-k", str(editor.project / "new.cu"))
    wait_for_equal(lambda: server_name(editor), "hipls")
    wait_for_equal(lambda: editor.wait_for_diagnostic("hipFree"), [editor.place("cudaFree")])
