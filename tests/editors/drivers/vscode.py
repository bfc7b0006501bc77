"""VS Code, as code-server in Chromium, with the .vsix installed. The workspace is not trusted."""

import json
import os
import re
import shutil
import socket
import zipfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from editors.drivers.base import Editor, wait_for, wait_for_equal, wait_for_text
from selenium import webdriver
from selenium.common import StaleElementReferenceException, WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from support.cli import write_tree
from support.paths import BUILD, ROOT, TOOLS

INSTALLATION = TOOLS / "code-server"
COMMANDS = {
    "port": "portFile",
    "port-selection": "portSelection",
    "port-workspace": "portWorkspace",
    "build": "portAndBuild",
    "next": "nextFinding",
    "previous": "previousFinding",
}
SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "git.enabled": False,
    "security.workspace.trust.banner": "never",
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "update.mode": "none",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    "workbench.welcomePage.walkthroughs.openOnInstall": False,
}
BROWSER_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
]


class VSCode(Editor):
    name = "vscode"
    behind_the_bell = ()

    def start(self):
        self.package = self.folder / "hipls.vsix"
        self.run_tool(shutil.which("node"), ROOT / "editors/vscode/package.mjs", BUILD, self.package)
        data, extensions = self.home / "data", self.home / "extensions"
        write_tree(data, {"User/settings.json": json.dumps(SETTINGS)})
        self.environment |= {"EXTENSIONS_GALLERY": "{}", "DRIVER_SOCKET": str(self.folder / "socket")}
        # bin/code-server would split arguments at spaces.
        code = (INSTALLATION / "bin/node", INSTALLATION / "share/code-server/out/node/entry.js")
        code += ("--user-data-dir", data, "--extensions-dir", extensions)
        code += ("--disable-telemetry", "--disable-update-check")
        driver = self.pack_extension(
            "tests.driver", Path(__file__).with_name("vscode-driver.cjs").read_text()
        )
        self.run_tool(*code, "--install-extension", self.package, "--install-extension", driver)
        self.record_traffic(next(extensions.glob("hipls.hipls-*/server/hipls")))

        self.spawn(*code, "--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy")
        address = wait_for(lambda: re.search(r"http://127\.0\.0\.1:\d+", (self.folder / "log").read_text()))
        self.start_browser()
        self.browser.get(f"{address[0]}/?folder={quote(str(self.project))}")
        self.connect()

    def restart(self):
        # A reload before VS Code has dropped its backups of the saved files would be a crash.
        wait_for(lambda: not self.shown(".tab.dirty") and not any(self.folder.rglob("Backups/*/*/*")))
        (self.folder / "socket").unlink()
        self.browser.refresh()
        self.connect()

    def agree_to_save(self, name, agrees):
        wait_for_text(lambda: "".join(self.shown(".monaco-dialog-box")), f"unsaved edits in {name}")
        self.click(".monaco-dialog-box .monaco-button", "Port and Save" if agrees else "Cancel")

    def connect(self):
        wait_for((self.folder / "socket").exists)
        connection = self.enter_context(socket.socket(socket.AF_UNIX))
        connection.settimeout(600)
        connection.connect(str(self.folder / "socket"))
        self.channel = self.enter_context(connection.makefile("rw", encoding="utf-8"))

    def start_browser(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in BROWSER_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.callback(self.browser.quit)
        size = {"width": 1360, "height": 760, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def pack_extension(self, identifier, code):
        publisher, name = identifier.split(".")
        manifest = {
            "publisher": publisher,
            "name": name,
            "version": "1.0.0",
            "engines": {"vscode": "^1.0.0"},
            "main": "main.js",
            "activationEvents": ["*"],
            "capabilities": {"untrustedWorkspaces": {"supported": True}},
        }
        with zipfile.ZipFile(self.folder / f"{name}.vsix", "w") as package:
            package.writestr("extension/package.json", json.dumps(manifest))
            package.writestr("extension/main.js", code)
        return self.folder / f"{name}.vsix"

    def script(self, code, *arguments):
        """Runs the body of an async function in the extension host, with `vscode`, `editor` and `args`."""
        print(json.dumps([code, arguments]), file=self.channel, flush=True)
        answer = json.loads(self.channel.readline())
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def command(self, *arguments):
        self.script("await vscode.commands.executeCommand(...args)", *arguments)

    def configure(self, key, value):
        self.script(
            "await vscode.workspace.getConfiguration().update(args[0], args[1] ?? undefined, true)",
            key,
            value,
        )

    def shown(self, selector):
        """The text on the page of each element that matches."""
        texts = self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(each => each.checkVisibility()).map(each => each.innerText)",
            selector,
        )
        return [text.replace("\xa0", " ") for text in texts]

    def click(self, selector, text=""):
        def find():
            return self.browser.execute_script(
                "return [...document.querySelectorAll(arguments[0])]"
                ".find(each => each.checkVisibility() && each.innerText.includes(arguments[1]))",
                selector,
                text,
            )

        def is_clicked():
            with suppress(StaleElementReferenceException):  # it was drawn anew
                ActionChains(self.browser, duration=0).click(wait_for(find)).perform()
                return True

        wait_for(is_clicked)

    def keys(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def answer(self, question, *keys):
        """Types into the quick input, once that shows `question`."""
        wait_for_text(lambda: "".join(self.shown(".quick-input-widget")), question)
        self.keys(*keys)

    def close_all(self):
        self.behind_the_bell = ()
        self.keys(Keys.ESCAPE)
        self.script("""
            const run = vscode.commands.executeCommand;
            for (const document of vscode.workspace.textDocuments.filter(each => each.isDirty)) {
              if (document.fileName.endsWith('/settings.json')) continue; // VS Code's own edit
              await vscode.window.showTextDocument(document);
              await run('workbench.action.revertAndCloseActiveEditor');
            }
            await run('workbench.action.closeAllEditors');
            await run('notifications.clearAll');""")

    def forget_project(self):
        self.command("hipls.restart")

    def open(self, name):
        # The editor may still hold the text from before the project was laid out anew.
        self.script(
            """await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(args[0]));
               await vscode.commands.executeCommand('workbench.action.files.revert');""",
            str(self.project / name),
        )
        wait_for(lambda: self.script("return editor?.document.fileName") == str(self.project / name))

    def open_unnamed(self, text):
        self.script(
            """await vscode.commands.executeCommand('workbench.action.files.newUntitledFile');
               const start = new vscode.Position(0, 0);
               await vscode.window.activeTextEditor.edit(edit => edit.insert(start, args[0]));""",
            text,
        )

    def save(self):
        self.command("workbench.action.files.save")
        wait_for(lambda: not self.script("return editor.document.isDirty"))

    def text(self):
        return self.script("return editor.document.getText()").replace("\r\n", "\n")

    def cursor(self):
        name, line, column = self.script("""
            const { line, character } = editor?.selection.active ?? {};
            return [editor?.document.fileName ?? '', line + 1, character + 1]""")
        return Path(name).name, line, column

    def move(self, line, column):
        self.script(
            """const character = [...editor.document.lineAt(args[0]).text].slice(0, args[1]).join('').length;
               editor.selection = new vscode.Selection(args[0], character, args[0], character)""",
            line - 1,
            column - 1,
        )

    def select_lines(self, first, last):
        self.script("editor.selection = new vscode.Selection(args[0], 0, args[1], 0)", first - 1, last)

    def type_line_at_top(self, text):
        self.script(
            """const edit = new vscode.WorkspaceEdit();
               const { uri, original } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
               edit.insert(original ?? uri, new vscode.Position(0, 0), args[0] + '\\n');
               await vscode.workspace.applyEdit(edit)""",
            text,
        )

    def undo_once(self):
        self.command("workbench.action.focusActiveEditorGroup")
        self.command("undo")

    def run(self, command, *arguments):
        """Does not wait, as the command may ask something."""
        self.script("vscode.commands.executeCommand(args[0])", f"hipls.{COMMANDS.get(command, command)}")
        if command == "compare":
            for question, answer in zip(("original's", "port's", "second"), (*arguments, ""), strict=True):
                self.answer(f"{question} record", answer, Keys.ENTER)
        if command == "lookup":
            self.answer("A CUDA or HIP name", *arguments, Keys.ENTER)

    def diagnostics(self):
        return self.script("""
            const found = vscode.languages.getDiagnostics(editor.document.uri);
            return found.map(({ range: { start }, message }) => {
              const before = editor.document.lineAt(start.line).text.slice(0, start.character);
              return [start.line + 1, [...before].length + 1, message];
            })""")

    def hover(self):
        wait_for(lambda: self.shown(".squiggly-info"))
        self.command("editor.action.showHover")
        return wait_for_text(lambda: "".join(self.shown(".monaco-hover")), "hip/hip_runtime")

    def ask_for_fixes(self):
        self.command("workbench.action.focusActiveEditorGroup")
        self.command("editor.action.quickFix")
        wait_for(lambda: self.shown(".action-widget .monaco-list-row"))

    def choose_fix(self, part):
        def focused():
            return "".join(self.shown(".action-widget .monaco-list-row.focused"))

        for _ in self.shown(".action-widget .monaco-list-row"):
            if part in focused():
                return self.keys(Keys.ENTER)
            self.keys(Keys.DOWN)
        raise AssertionError(f"no fix has {part} in its title")

    def preview(self):
        return self.script("""
            const { modified } = vscode.window.tabGroups.activeTabGroup.activeTab?.input ?? {};
            return modified && (await vscode.workspace.openTextDocument(modified)).getText()""")

    def page(self):
        """The text of the plain page or the rendered one that is showing."""
        plain = self.script(
            "return editor?.document.uri.scheme === 'hipls-page' && editor.document.getText()"
        )
        return plain or self.webview_text()

    def report(self):
        return self.webview_text()

    def webview_text(self):
        try:
            for selector in ("iframe.webview.ready", "#active-frame"):
                frames = [
                    each
                    for each in self.browser.find_elements("css selector", selector)
                    if each.is_displayed()
                ]
                if not frames:
                    return ""
                self.browser.switch_to.frame(frames[-1])
            return self.browser.execute_script("return document.body?.innerText")
        except WebDriverException:
            return ""  # a frame was replaced as it loaded
        finally:
            self.browser.switch_to.default_content()

    def status(self):
        return "".join(self.shown('[id="hipls.hipls.hipls.status"]'))

    def messages(self):
        """VS Code gives some notifications no toast, such as the fourth within 800 ms."""
        notifications = ".notification-list-item-message"
        if self.shown(".statusbar .codicon-bell-dot") and not self.shown(notifications):
            self.command("notifications.showList")
            self.behind_the_bell = self.shown(notifications)
            self.command("notifications.hideList")
        showing = self.shown(f"{notifications}, [id='status.extensionMessage']")
        return "\n".join([*self.behind_the_bell, *showing])

    def tick(self, name, wanted):
        """Clicks a box of the quick pick until it is as wanted."""
        rows = ".quick-input-list .monaco-list-row"

        def is_as_wanted():
            is_ticked = any(name in row for row in self.shown(f"{rows}:has(.checked)"))
            if is_ticked != wanted:
                self.click(rows, name)
            return is_ticked == wanted

        self.keys(name)
        wait_for(lambda: name in "".join(self.shown(rows)[:1]))
        wait_for(is_as_wanted)
        self.click(".quick-input-box input")
        self.keys(Keys.BACKSPACE * len(name))

    def choose_target(self, gpu, version):
        self.run("setTarget")
        self.answer("which GPUs")
        for name in ("gfx90a", "gfx1100", gpu):  # the two defaults off, and this one on
            self.tick(name, name == gpu)
        self.keys(Keys.ENTER)
        self.answer("which ROCm", version)
        self.click(".quick-input-list .monaco-list-row", version)
        # If the next test clears the folder before this is saved, VS Code asks what to do, and waits.
        state = """const { arch, rocmVersion } = vscode.workspace.getConfiguration('hipls');
            return [arch, rocmVersion, vscode.workspace.textDocuments.some(each => each.isDirty)]"""
        wait_for_equal(lambda: self.script(state), [[gpu], version, False])

    def capture(self, path):
        self.browser.save_screenshot(str(path))
