--- Serves a buffer that has no file through the command line, as Neovim's client has no URI for it.
local client = require('hipls.client')
local server = require('hipls.server')

local M = {}

local PAUSE_MS = 100
local SEVERITIES = { error = 'ERROR', warning = 'WARN', information = 'INFO', hint = 'HINT' }

local namespace = vim.api.nvim_create_namespace('hipls.unnamed')
local is_watched = {} --- @type table<integer, boolean>

--- @param bufnr integer
--- @return boolean
function M.is_unnamed(bufnr)
  return vim.api.nvim_buf_get_name(bufnr) == ''
end

--- @param bufnr integer
--- @param arguments string[]
--- @param on_exit? fun(done: vim.SystemCompleted)
--- @return vim.SystemObj
local function filter(bufnr, arguments, on_exit)
  local command = vim.iter({ server.command()[1], arguments, '-' }):flatten():totable()
  return vim.system(command, { stdin = vim.api.nvim_buf_get_lines(bufnr, 0, -1, true) }, on_exit)
end

--- @param bufnr integer
--- @param fixes? string
--- @return string[]?
function M.ported_lines(bufnr, fixes)
  if not server.exists() then
    return client.complain(server.how_to_get())
  end
  local done = filter(bufnr, { 'port', '--fixes', fixes or 'safe' }):wait()
  if done.code ~= 0 or done.signal ~= 0 then
    return client.complain('the port failed. ' .. vim.trim(done.stderr))
  end
  return vim.split(done.stdout:gsub('\n$', ''), '\n')
end

--- @param finding table As `hipls check` gives it.
--- @return vim.Diagnostic
local function to_diagnostic(finding)
  return {
    lnum = finding.line - 1,
    col = finding.column - 1,
    end_lnum = finding.endLine - 1,
    end_col = finding.endColumn - 1,
    severity = vim.diagnostic.severity[SEVERITIES[finding.severity]],
    message = finding.message,
    code = finding.code,
    source = 'hipls',
  }
end

--- @param bufnr integer
--- @return boolean
local function is_wanted(bufnr)
  return vim.api.nvim_buf_is_loaded(bufnr)
    and M.is_unnamed(bufnr)
    and vim.bo[bufnr].buftype == ''
    and vim.tbl_contains({ 'cuda', 'hip' }, vim.bo[bufnr].filetype)
    and server.exists()
end

--- Checks the text after a pause, unless it has changed again.
--- @param bufnr integer
local function check_soon(bufnr)
  local tick = vim.api.nvim_buf_get_changedtick(bufnr)
  local function is_current()
    return is_wanted(bufnr) and vim.api.nvim_buf_get_changedtick(bufnr) == tick
  end
  local function show(done)
    local is_json, report = pcall(vim.json.decode, done.stdout)
    if is_current() then
      vim.diagnostic.set(namespace, bufnr, is_json and vim.tbl_map(to_diagnostic, report.findings) or {})
    end
  end
  vim.defer_fn(function()
    if is_current() then
      filter(bufnr, { 'check', '--format', 'json' }, vim.schedule_wrap(show))
    end
  end, PAUSE_MS)
end

--- Starts or ends the diagnostics of a buffer, as its name and file type now ask.
--- @param bufnr integer
function M.update(bufnr)
  if not is_wanted(bufnr) then
    return is_watched[bufnr] and vim.diagnostic.reset(namespace, bufnr)
  end
  check_soon(bufnr)
  is_watched[bufnr] = is_watched[bufnr]
    or vim.api.nvim_buf_attach(bufnr, false, {
      on_lines = function()
        vim.schedule(function()
          return is_wanted(bufnr) and check_soon(bufnr)
        end)
      end,
      on_detach = function()
        is_watched[bufnr] = nil
      end,
    })
end

return M
