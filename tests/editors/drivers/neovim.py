"""Neovim in a terminal, with the plug-in installed from a git URL."""

from contextlib import suppress

import pynvim
from editors.drivers.base import Editor, wait_for
from support.paths import TOOLS

COMMANDS = {"port-selection": "port"}

INIT = """
vim.o.swapfile, vim.o.number, vim.o.termguicolors = false, true, true
vim.opt.shortmess:append('I')
-- "Press ENTER" would block every request of the tests.
_G.prompts = 0
-- Neovim 0.10 asks a question in the same mode as it says "Press ENTER".
local select = vim.ui.select
vim.ui.select = function(...)
  _G.is_selecting = true
  select(...)
  _G.is_selecting = false
end
vim.uv.new_timer():start(200, 200, function()
  if vim.api.nvim_get_mode().mode:match('^rm?$') and not _G.is_selecting then
    _G.prompts = _G.prompts + 1
    vim.api.nvim_input('<Esc>')
  end
end)
if vim.fn.exists('+winborder') == 1 then vim.o.winborder = 'rounded' end
"""


class Neovim(Editor):
    name = "neovim"
    installation = TOOLS / "neovim"

    def start(self):
        self.install_server()
        self.start_display("1200x520")
        config = self.home / ".config/nvim"
        config.mkdir(parents=True)
        (config / "init.lua").write_text(INIT + self.install(self.publish_repository()))
        self.launch()
        self.callback(self.quit)

    def launch(self):
        socket = self.folder / "socket"
        terminal = ("xterm", "-fa", "DejaVu Sans Mono", "-fs", "12", "-geometry", "120x26+0+0")
        terminal += ("-b", "0", "-bw", "0", "-bg", "black", "-fg", "white")
        program = (self.installation / "bin/nvim", "--listen", socket)
        self.process = self.spawn(*terminal, "-e", *program, cwd=self.project)
        wait_for(socket.exists)
        self.nvim = pynvim.attach("socket", path=str(socket))
        wait_for(lambda: self.lua("return vim.v.vim_did_enter == 1"))

    def quit(self):
        with suppress(OSError):  # it may be gone before it answers
            self.keys("<C-\\><C-n>:qall!<CR>")
        self.nvim.close()

    def restart(self):
        self.quit()
        self.process.wait()
        self.launch()

    def agree_to_save(self, name, agrees):
        def is_asking():
            mode = self.nvim.api.get_mode()
            return mode["mode"] == "c" or mode["blocking"]  # Neovim 0.10 blocks in the prompt

        wait_for(lambda: any(b'"unsaved"' in log.read_bytes() for log in self.traffic.glob("*.server")))
        wait_for(is_asking)
        self.keys("1<CR>" if agrees else "2<CR>")
        wait_for(lambda: not is_asking())

    def install(self, url):
        return f"vim.pack.add({{ '{url}' }}, {{ confirm = false }})\n"

    def lua(self, code, *arguments):
        return self.nvim.exec_lua(code, *arguments)

    def keys(self, keys):
        self.nvim.input(keys)

    def close_all(self):
        self.keys("<Esc><Esc>")
        self.lua("""
            for _, client in ipairs(vim.lsp.get_clients()) do require('hipls.client').call(client, 'stop') end
            assert(vim.wait(60000, function() return #vim.lsp.get_clients() == 0 end, 10))
            vim.cmd('silent! only | silent! %bwipeout! | diffoff | messages clear | echo')""")

    def open(self, name):
        self.lua("vim.cmd('silent edit ' .. vim.fn.fnameescape(...))", name)

    def open_unnamed(self, text):
        self.lua("vim.cmd.enew() vim.api.nvim_buf_set_lines(0, 0, -1, true, ...)", text.splitlines())

    def save(self):
        self.lua("vim.cmd('silent write')")

    def text(self):
        return "\n".join(self.lua("return vim.api.nvim_buf_get_lines(0, 0, -1, true)")) + "\n"

    def cursor(self):
        return tuple(self.lua("return {vim.fn.expand('%:t'), vim.fn.line('.'), vim.fn.charcol('.')}"))

    def move(self, line, column):
        self.lua("vim.fn.setcursorcharpos(...)", line, column)

    def select_lines(self, first, last):
        self.keys(f"{first}GV{last}G")

    def type_line_at_top(self, text):
        self.lua("vim.api.nvim_buf_set_lines(0, 0, 0, true, {...})", text)

    def undo_once(self):
        self.keys("u")

    def run(self, command, *arguments):
        self.keys(f":Hipls {' '.join([COMMANDS.get(command, command), *arguments])}<CR>")

    def diagnostics(self):
        return self.lua("""
            return vim.tbl_map(function(each)
              local line = each.lnum + 1
              return {line, vim.fn.charidx(vim.fn.getline(line), each.col) + 1, each.message}
            end, vim.diagnostic.get(0))""")

    def hover(self):
        self.keys("K")
        return wait_for(
            lambda: self.lua("""
                local window = vim.b.lsp_floating_preview
                return window and table.concat(vim.fn.getbufline(vim.fn.winbufnr(window), 1, '$'), '\\n')""")
        )

    def ask_for_fixes(self):
        self.lua("""
            _G.menu, _G.builtin_select = nil, _G.builtin_select or vim.ui.select
            vim.ui.select = function(items, _, choose)
              _G.menu, vim.ui.select = {items = items, choose = choose}, builtin_select
            end
            vim.lsp.buf.code_action()""")
        wait_for(lambda: self.lua("return _G.menu ~= nil"))

    def choose_fix(self, part):
        self.lua(
            """
            local part = ...
            menu.choose(assert(vim.iter(menu.items):find(function(item)
              return item.action.title:find(part, 1, true)
            end)))""",
            part,
        )

    def _buffer_named(self, prefix):
        return self.lua(
            """
            for _, window in ipairs(vim.api.nvim_list_wins()) do
              local bufnr = vim.api.nvim_win_get_buf(window)
              if vim.startswith(vim.api.nvim_buf_get_name(bufnr), ...) then
                return table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, true), '\\n') .. '\\n'
              end
            end""",
            prefix,
        )

    def preview(self):
        return self._buffer_named("hipls://ported/")

    def page(self):
        return self._buffer_named("hipls://")

    def status(self):
        line = self.lua("return vim.api.nvim_eval_statusline(vim.o.statusline, {maxwidth = 400}).str")
        return "".join(line.partition("HIP: ")[1:])

    def messages(self):
        return self.lua("return vim.fn.execute('messages')").replace("\n", " ")

    def choose_target(self, gpu, version):
        self.run("target", gpu, version)


class OldestNeovim(Neovim):
    """Has neither vim.pack nor vim.lsp.enable."""

    name = "oldest-neovim"
    is_in_manual = False
    installation = TOOLS / "neovim-0.10"

    def install(self, url):
        self.run_tool("git", "clone", url, self.home / ".config/nvim/pack/any/start/hipls")
        return ""
