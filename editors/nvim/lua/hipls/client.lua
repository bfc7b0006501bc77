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

--- Neovim's own vim.notify() stops at "Press ENTER" after more than a line.
--- @param text string
--- @param level? integer
function M.say(text, level)
  text = 'hipls: ' .. text
  local is_builtin = debug.getinfo(vim.notify, 'S').source == debug.getinfo(vim.notify_once, 'S').source
  if is_builtin and vim.fn.strdisplaywidth(text) >= vim.v.echospace then
    M.float(text)
    -- :echomsg is cut short to fit, and :messages keeps all of it.
    vim.cmd('redraw')
    vim.cmd.echomsg(vim.fn.string((text:gsub('\n', ' '))))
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

--- The client of the current buffer, or else any.
--- @return vim.lsp.Client?
function M.running()
  return vim.lsp.get_clients({ name = 'hipls', bufnr = 0 })[1] or vim.lsp.get_clients({ name = 'hipls' })[1]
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
    local lsp = vim.deepcopy(vim.lsp.config and vim.lsp.config.hipls or config.lsp())
    lsp.root_dir = config.root(vim.fn.getcwd() .. '/any')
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
  M.call(client, 'request', method, next(params or {}) and params or vim.empty_dict(), function(failure, result)
    if failure then
      return M.complain(failure.message)
    end
    receive(result ~= vim.NIL and result or nil, client)
  end, bufnr or 0)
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
