"""What only Neovim has."""

import shutil

from editors.drivers.base import REDUCE, wait_for, wait_for_equal, wait_for_text
from support.cli import port, write_tree

EDITORS = ["neovim", "oldest-neovim"]


def complete(editor, line):
    return editor.lua("return vim.fn.getcompletion(..., 'cmdline')", line)


def test_the_command_completes_its_subcommands_and_their_arguments(editor):
    editor.begin(REDUCE)
    editor.wait_for_diagnostic("hipMalloc")
    assert complete(editor, "Hipls pre") == ["preview", "previous"]
    assert complete(editor, "Hipls port ") == ["all"]
    assert complete(editor, "Hipls explain cuda-in") == ["cuda-include"]
    assert "gfx90a" in complete(editor, "Hipls target 6.4 gfx9")


def test_a_wrong_subcommand_or_argument_is_named_and_does_nothing(editor):
    editor.begin(REDUCE)
    editor.run("prot")
    wait_for_text(editor.messages, 'there is no command "prot"')
    editor.run("port", "everything")
    wait_for_text(editor.messages, '"port" takes "all" or nothing')
    assert editor.text() == (editor.project / REDUCE).read_text()


def test_the_help_covers_every_subcommand(editor):
    editor.begin(REDUCE)
    for subcommand in complete(editor, "Hipls "):
        editor.lua("vim.cmd.help(...)", f":Hipls-{subcommand}")
        assert f"*:Hipls-{subcommand}*" in editor.lua("return vim.fn.getline('.')")


def test_the_committed_help_tags_are_current(editor, tmp_path):
    (tags,) = editor.home.glob("**/editors/nvim/doc/tags")
    shutil.copy(tags.with_name("hipls.txt"), tmp_path)
    editor.lua("vim.cmd.helptags(...)", str(tmp_path))
    assert tags.read_text() == (tmp_path / "tags").read_text()


def test_the_quickfix_list_has_what_needs_a_person(editor):
    editor.begin("src/scale.cu")
    editor.lua("vim.fn.setqflist({})")
    editor.run("list")
    first, *_ = wait_for(lambda: editor.lua("return vim.fn.getqflist()"))
    blocker = editor.blocker()
    assert (first["type"], first["lnum"], first["col"]) == ("E", blocker["line"], blocker["column"])
    editor.keys("<CR>")
    wait_for_equal(editor.cursor, ("reduce.cu", blocker["line"], blocker["column"]))


def test_the_preview_follows_typing_and_closes_again(editor):
    editor.begin(REDUCE)
    editor.run("preview")
    wait_for(editor.preview)
    editor.keys("GocudaEvent_t typed;<Esc>")
    wait_for_equal(editor.preview, port(editor.project / REDUCE) + "hipEvent_t typed;\n")
    editor.run("preview")
    wait_for(lambda: editor.preview() is None)
    assert editor.lua("return {vim.wo.diff, vim.fn.winnr('$')}") == [False, 1]


def test_a_selection_of_characters_is_ported_alone(editor):
    text = "#include <hip/hip_runtime.h>\nvoid f(void *p) { cudaFree(p); /* 🚀 */ cudaDeviceReset(); }\n"
    editor.begin("k.cu", files={"k.cu": text})
    editor.move(*editor.place("cudaDeviceReset"))
    editor.keys("ve")
    editor.run("port")
    wait_for_equal(editor.text, text.replace("cudaDeviceReset", "hipDeviceReset"))


def test_an_unnamed_buffer_gets_diagnostics_and_is_served_once_it_is_written(editor):
    editor.begin(REDUCE)
    editor.open_unnamed("void f(void *p) { /* 🚀漢 */ cudaFree(p); }")
    editor.keys(":set filetype=cuda<CR>")
    assert editor.wait_for_diagnostic("hipFree") == [editor.place("cudaFree")]
    editor.type_line_at_top("cudaEvent_t event;")
    assert editor.wait_for_diagnostic("hipEvent_t") == [(1, 1)]
    editor.keys(":silent write new.cu<CR>")
    wait_for(editor.status)
    wait_for_equal(lambda: editor.wait_for_diagnostic("hipFree"), [editor.place("cudaFree")])
    earlier = "{namespace = vim.api.nvim_get_namespaces()['hipls.unnamed']}"
    assert editor.lua(f"return vim.diagnostic.get(0, {earlier})") == []


def test_hip_files_are_highlighted(editor):
    editor.begin("k.hip", files={"k.hip": "__global__ hipError_t k();\n"})
    groups = "vim.tbl_map(function(at) return vim.fn.synIDattr(vim.fn.synID(1, at, 1), 'name') end, {1, 12})"
    assert editor.lua(f"return {{vim.bo.filetype, {groups}}}") == ["hip", ["cudaStorageClass", "hipType"]]


def test_checkhealth_names_the_server_and_runs_the_doctor(editor):
    editor.begin(REDUCE)
    editor.wait_for_diagnostic("hipMalloc")
    editor.keys(":checkhealth hipls<CR>")
    assert "ERROR" not in wait_for_text(editor.text, str(editor.server), "running in", "libclang")
    editor.keys(":tabclose<CR>")


def test_beside_clangd_it_leaves_navigation_to_clangd(editor):
    def navigators():
        return editor.lua("""
            local found = vim.empty_dict()
            for _, client in ipairs(vim.lsp.get_clients({bufnr = 0})) do
              found[client.name] = client.server_capabilities.definitionProvider == true
            end
            return found""")

    editor.begin("src/plain.cpp")
    wait_for_equal(navigators, {"hipls": True})
    editor.lua("""
        vim.api.nvim_create_autocmd('FileType', {pattern = 'cpp', once = true, callback = function()
          vim.lsp.start({name = 'clangd', cmd = {'clangd-19', '--background-index=false'}})
        end})""")
    editor.begin("k.cpp", files={"k.cpp": 'void f(void *p) { (void)"🚀"; cudaFree(p); }\n'})
    wait_for_equal(navigators, {"hipls": False, "clangd": True})
    assert editor.wait_for_diagnostic("hipFree") == editor.wait_for_diagnostic("undeclared identifier")


def test_a_long_message_does_not_stop_at_a_prompt(editor):
    editor.begin(REDUCE)
    prompts = editor.lua("return prompts")
    editor.run("x" * 60)
    wait_for_text(editor.messages, "x" * 60, "workspace")
    wait_for(lambda: editor.lua("return vim.b.lsp_floating_preview"))
    assert editor.lua("return prompts") == prompts


def test_a_command_in_another_project_does_not_port_this_one(editor):
    editor.begin(REDUCE)
    editor.wait_for_diagnostic("hipMalloc")
    files = {".hipls.json": "{}", "notes.txt": "", "k.cu": "void f(void *p) { cudaFree(p); }\n"}
    other = write_tree(editor.folder / "other", files)
    editor.open(str(other / "notes.txt"))
    editor.run("port-workspace")
    wait_for_text((other / "k.cu").read_text, "hipFree")
    assert "cudaMalloc" in (editor.project / REDUCE).read_text()
