"""What only VS Code has."""

import json
import shlex
import zipfile

from editors.drivers.base import REDUCE, wait_for, wait_for_equal, wait_for_text
from support.cli import port, run_hipls
from support.paths import ROOT

EDITORS = ["vscode"]
MANIFEST = json.loads((ROOT / "editors/vscode/package.json").read_text())
ROWS = ".customview-tree .monaco-list-row"


def test_the_settings_are_the_keys_of_the_schema_and_the_version_is_the_servers():
    schema = json.loads((ROOT / "docs/hipls.schema.json").read_text())["properties"]
    sections = MANIFEST["contributes"]["configuration"]
    keys = {name.split(".")[1] for section in sections for name in section["properties"]}
    assert keys - {"server", "trace"} == set(schema) - {"$schema"}
    version = run_hipls("--version").stdout.decode().split()[1]
    assert MANIFEST["version"] == version
    assert f";; Version: {version}\n" in (ROOT / "editors/emacs/hipls.el").read_text()


def test_the_package_carries_the_server_and_every_file_that_it_names(editor):
    contributes = MANIFEST["contributes"]
    named = [step["media"]["markdown"] for step in contributes["walkthroughs"][0]["steps"]]
    named += [contributes["grammars"][0]["path"], contributes["jsonValidation"][0]["url"]]
    with zipfile.ZipFile(editor.package) as package:
        for name in [*named, "server/hipls", "server/hipls-clang"]:
            assert "extension/" + name.removeprefix("./") in package.namelist()
    editor.begin(REDUCE)
    registered = editor.script("return vscode.commands.getCommands()")
    assert {command["command"] for command in contributes["commands"]} <= set(registered)


def test_the_porting_view_puts_blockers_first_and_counts_progress(editor):
    editor.begin("src/scale.cu")
    editor.command("hipls.porting.focus")
    rows = wait_for(
        lambda: editor.shown(ROWS), lambda rows: "scale.cu" in str(rows) and "L2Cache" in str(rows)
    )
    assert rows[0].startswith("reduce.cu") and "cudaCtxResetPersistingL2Cache" in rows[1]
    editor.click(ROWS, "cudaCtxResetPersistingL2Cache")
    wait_for(editor.cursor, lambda cursor: cursor[:2] == ("reduce.cu", 15))
    editor.screenshot("porting-view")
    before = wait_for_text(lambda: "".join(editor.shown(".tree-explorer-viewlet-tree-view .message")), "done")
    editor.run("port-workspace")
    rows = wait_for(lambda: editor.shown(ROWS), lambda rows: rows and "scale.cu" not in str(rows))
    after = "".join(editor.shown(".tree-explorer-viewlet-tree-view .message"))
    assert rows[0].startswith("reduce.cu") and after.count("■") > before.count("■")


def test_the_code_lens_ports_the_file(editor):
    editor.begin(REDUCE)
    editor.click(".codelens-decoration a")
    wait_for_equal(editor.text, port(editor.project / REDUCE))


def test_the_button_above_a_file_opens_a_preview_that_follows_typing(editor):
    editor.begin("src/device.cpp")
    editor.click('.editor-actions [aria-label^="Preview the Port"]')
    wait_for(editor.preview)
    editor.type_line_at_top("// typed meanwhile")
    wait_for_equal(editor.preview, "// typed meanwhile\n" + port(editor.project / "src/device.cpp"))


def test_hip_files_are_highlighted(editor):
    # VS Code gives up on a line that takes long, as the first ones can while the grammar is compiled.
    editor.begin("k.hip", files={"k.hip": "__global__ void k() { plain = hipSuccess; }\n" * 8})
    assert editor.script("return editor.document.languageId") == "hip"
    wait_for(
        lambda: editor.shown(".view-line span span"),
        lambda tokens: {"void", "hipSuccess"} <= {*map(str.strip, tokens)},
    )


def test_the_settings_file_is_checked_against_the_schema(editor):
    editor.begin(".hipls.json", settings={"renames": "never"})
    assert editor.wait_for_diagnostic('Valid values: "information"')


def test_only_the_user_can_choose_the_server_of_an_untrusted_workspace(editor):
    witness, program = editor.folder / "witness", editor.folder / "other-hipls"
    program.write_text(
        f"#!/bin/sh\ntouch {shlex.quote(str(witness))}\nexec {shlex.quote(str(editor.server))}\n"
    )
    program.chmod(0o755)
    settings = {"hipls.server.path": str(program), "hipls.renames": "hint"}
    editor.begin(REDUCE, files={".vscode/settings.json": json.dumps(settings)})
    assert editor.script("return vscode.workspace.isTrusted") is False
    wait_for_equal(lambda: editor.script("return vscode.workspace.getConfiguration('hipls').renames"), "hint")
    editor.command("hipls.restart")
    editor.wait_for_diagnostic("hipMalloc")
    assert not witness.exists()

    editor.configure("hipls.server.path", str(program))
    try:
        wait_for(witness.exists)
    finally:
        editor.configure("hipls.server.path", None)


def test_beside_the_clangd_extension_it_is_a_companion(editor):
    def modes():
        logs = [(editor.traffic / f"{each}.client").read_text() for each in editor.server_ids()]
        return [mode for log in logs for mode in ("standalone", "companion") if f'"mode":"{mode}"' in log]

    editor.begin(REDUCE)
    wait_for_equal(modes, ["standalone"])
    # Only its name matters, and the real one is in no registry that the tests use.
    clangd = editor.pack_extension("llvm-vs-code-extensions.vscode-clangd", "")
    install = "await vscode.commands.executeCommand(args[0], vscode.Uri.file(args[1]))"
    editor.script(install, "workbench.extensions.installExtension", str(clangd))
    try:
        wait_for_equal(modes, ["companion"])
        assert editor.wait_for_diagnostic("hipMalloc")
    finally:
        editor.command("workbench.extensions.uninstallExtension", "llvm-vs-code-extensions.vscode-clangd")
