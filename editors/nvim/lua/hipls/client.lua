--- Talks to the running server.
local server = require('hipls.server')

local M = {}

local START_TIMEOUT_MS = 10000

--- Shows text at the cursor until that moves.
--- @param text string
function M.float(text)
  -- Once the CursorMoved of a jump or an edit is past, as that closes the window.
  vim.defer_fn(function()
    vim.lsp.util.open_floating_preview(vim.split(text, '\n'), '', { max_width = 90, focusable = false })
  end, 50)
end

--- For :messages, in pieces that each fit the command line.
--- @param text string
local function add_to_history(text)
  local pieces = {}
  for word in text:gmatch('%S+') do
    local last = pieces[#pieces]
    local fits = last and vim.fn.strdisplaywidth(last .. ' ' .. word) < vim.v.echospace
    pieces[#pieces + (fits and 0 or 1)] = fits and last .. ' ' .. word or word
  end
  for _, piece in ipairs(pieces) do
    vim.cmd('redraw')
    vim.api.nvim_echo({ { piece } }, true, {})
  end
  vim.cmd('redraw | echo ""')
end

--- Neovim's own vim.notify() stops at "Press ENTER" after more than a line.
--- @param text string
--- @param level? integer
function M.say(text, level)
  text = 'hipls: ' .. text
  local is_builtin = debug.getinfo(vim.notify, 'S').source == debug.getinfo(vim.notify_once, 'S').source
  if is_builtin and vim.fn.strdisplaywidth(text) >= vim.v.echospace then
    M.float(text)
    add_to_history(text)
  else
    vim.notify(text, level)
  end
end

--- @param text string
function M.complain(text)
  M.say(text, vim.log.levels.WARN)
end

--- Calls a client's method. Those of Neovim 0.10 take no `self`.
--- @param client vim.lsp.Client
--- @param method string
function M.call(client, method, ...)
  if vim.fn.has('nvim-0.11') == 1 then
    return client[method](client, ...)
  end
  return client[method](...)
end

--- The project of the current file; of the working directory in a buffer that has none.
--- @return string?
local function current_root()
  local name = vim.bo.buftype == '' and vim.api.nvim_buf_get_name(0) or ''
  return require('hipls.config').root(name ~= '' and not name:find('://') and name or vim.fn.getcwd() .. '/any')
end

--- The client of the current buffer, or else of its project.
--- @return vim.lsp.Client?
function M.running()
  local root = current_root()
  return vim.lsp.get_clients({ name = 'hipls', bufnr = 0 })[1]
    or vim.iter(vim.lsp.get_clients({ name = 'hipls' })):find(function(client)
      return client.config.root_dir == root
    end)
end

--- @return boolean
function M.is_attached()
  return #vim.lsp.get_clients({ name = 'hipls', bufnr = 0 }) > 0
end

--- A client for a command, started if need be. Tells the user why there is none.
--- @return vim.lsp.Client?
function M.get()
  if not M.is_attached() and not server.exists() then
    return M.complain(server.how_to_get())
  end
  local config = require('hipls.config')
  if not M.is_attached() and config.serves(0) and vim.tbl_contains(config.filetypes, vim.bo.filetype) then
    require('hipls.attach').buffer(vim.api.nvim_get_current_buf())
    vim.wait(START_TIMEOUT_MS, M.is_attached, 10)
  elseif not M.running() then
    local lsp = config.current()
    lsp.root_dir = current_root()
    vim.lsp.start(lsp, { attach = false })
    vim.wait(START_TIMEOUT_MS, M.running, 10)
  end
  return M.running() or M.complain('the server did not start. See :checkhealth hipls')
end

--- Calls `receive` with the result, or tells the user what went wrong.
--- @param method string
--- @param params? table
--- @param receive fun(result: any, client: vim.lsp.Client)
--- @param bufnr? integer The buffer that the request is about; the current one by default.
function M.request(method, params, receive, bufnr)
  local client = bufnr and vim.lsp.get_clients({ name = 'hipls', bufnr = bufnr })[1] or M.get()
  if not client then
    return
  end
  -- With no buffer, Neovim first sends the pending changes of every buffer.
  M.call(client, 'request', method, next(params or {}) and params or vim.empty_dict(), function(failure, result)
    if failure then
      return M.complain(failure.message)
    end
    receive(result ~= vim.NIL and result or nil, client)
  end, bufnr)
end

--- @param command string
--- @param argument? table
--- @param receive fun(result: any, client: vim.lsp.Client)
function M.execute(command, argument, receive)
  local arguments = { next(argument or {}) and argument or vim.empty_dict() }
  M.request('workspace/executeCommand', { command = command, arguments = arguments }, receive)
end

--- The parameters that name the cursor's place; none in a buffer that the server does not have.
--- @return table
function M.here()
  local client = M.get()
  return client and M.is_attached() and vim.lsp.util.make_position_params(0, client.offset_encoding) or {}
end

return M
