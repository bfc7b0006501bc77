"""Emacs in a window, with the package installed by package-vc-install. Commands are typed."""

import base64
import json
import shutil
from pathlib import Path

from editors.drivers.base import Editor, wait_for, wait_for_text
from support.paths import TOOLS

PROGRAMS = TOOLS / "emacs/bin"
COMMANDS = {
    "port-selection": "port",
    "next": "next-finding",
    "previous": "previous-finding",
    "list": "list-findings",
}


def quote(text):
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


class Emacs(Editor):
    name = "emacs"

    def start(self):
        self.install_server()
        self.start_display("1206x550")
        config = self.home / ".emacs.d"
        config.mkdir(mode=0o700)  # or Emacs puts no socket there
        early = config / "early-init.el"
        early.write_text("(setq native-comp-jit-compilation nil package-archives nil)")
        recipe = f'(hipls :url {quote(self.publish_repository())} :vc-backend Git :lisp-dir "editors/emacs")'
        self.installation_log = self.run_tool(
            PROGRAMS / "emacs", "--batch", "--load", early, "--eval", f"(package-vc-install '{recipe})"
        )
        shutil.copy(Path(__file__).with_name("emacs-driver.el"), config / "init.el")
        self.socket = config / "socket"
        self.launch()

    def launch(self):
        self.process = self.spawn(PROGRAMS / "emacs", cwd=self.project)
        wait_for(self.socket.exists)

    def restart(self):
        self.do("(run-at-time 0.1 nil #'kill-emacs)")
        self.process.wait()
        self.socket.unlink(missing_ok=True)
        self.launch()

    def agree_to_save(self, name, agrees):
        wait_for_text(lambda: self.value("(minibuffer-prompt)"), f"unsaved edits in {name}")
        self.keys("y" if agrees else "n")

    def value(self, form):
        call = f'(driver-eval "{base64.b64encode(form.encode()).decode()}")'
        printed = self.run_tool(PROGRAMS / "emacsclient", "--socket-name", self.socket, "--eval", call)
        return json.loads(base64.b64decode(printed.strip().strip('"')))[0]

    def do(self, form):
        self.value(f"(progn {form} nil)")

    def keys(self, keys, text=""):
        """Types `keys`, as `kbd` spells them, and then `text` and Return."""
        typed = f'(vconcat {quote(text)} (kbd "RET"))' if text else "nil"
        self.do(f"(driver-type (vconcat (kbd {quote(keys)}) {typed}))")
        wait_for(lambda: self.value("(null unread-command-events)"))

    def close_all(self):
        self.keys("C-g")
        self.do("(driver-close-all)")

    def open(self, name):
        self.keys("C-x C-f C-a C-k", str(self.project / name))
        wait_for(lambda: self.value("buffer-file-name") == str(self.project / name))

    def open_unnamed(self, text):
        self.do(f'(switch-to-buffer "untitled") (insert {quote(text)})')

    def save(self):
        self.do("(save-buffer)")

    def text(self):
        return self.value("(driver-text (window-buffer (frame-first-window)))")

    def cursor(self):
        return tuple(self.value("(vconcat (list (buffer-name)) (driver-place (point)))"))

    def move(self, line, column):
        self.do(f"(goto-char (point-min)) (forward-line {line - 1}) (forward-char {column - 1})")

    def select_lines(self, first, last):
        self.move(first, 1)
        self.keys("C-SPC" + " C-n" * (last - first + 1))

    def type_line_at_top(self, text):
        self.do(f"""(with-current-buffer (window-buffer (frame-first-window))
                      (save-excursion (goto-char (point-min)) (insert {quote(text)} "\\n")))""")

    def undo_once(self):
        self.keys("C-/")

    def run(self, command, *arguments):
        self.keys("M-x", "\r".join([f"hipls-{COMMANDS.get(command, command)}", *arguments]))
        if command == "port-workspace":
            wait_for_text(lambda: self.value("(minibuffer-prompt)"), "every file in")
            self.keys("y")

    def diagnostics(self):
        return self.value("""
            (vconcat (mapcar (lambda (each)
                               (vconcat (driver-place (flymake-diagnostic-beg each))
                                        (list (flymake-diagnostic-text each))))
                             (and (bound-and-true-p flymake-mode) (flymake-diagnostics))))""")

    def hover(self):
        self.keys("C-f")
        # ElDoc shows the diagnostic at once, and the server's hover when that arrives.
        return wait_for_text(lambda: self.value("(driver-text eldoc--doc-buffer)"), "hip/hip_runtime")

    def ask_for_fixes(self):
        self.keys("M-x", "eglot-code-actions")
        wait_for_text(lambda: self.value("(minibuffer-prompt)"), "Pick an action")

    def choose_fix(self, part):
        titles = self.value('(vconcat (all-completions "" minibuffer-completion-table))')
        self.do(f"(insert {quote(next(title for title in titles if part in title))})")
        self.keys("RET")

    def preview(self):
        return self.value("(driver-text (bound-and-true-p ediff-buffer-B))")

    def page(self):
        return self.value('(and (get-buffer-window "*hipls*") (driver-text "*hipls*"))')

    def status(self):
        return "".join(self.value("(format-mode-line mode-line-format)").partition(" HIP[")[1:])

    def messages(self):
        return self.value('(concat (driver-text "*Messages*") (driver-text "*Warnings*"))')

    def choose_target(self, gpu, version):
        self.run("choose-target", gpu, version)
