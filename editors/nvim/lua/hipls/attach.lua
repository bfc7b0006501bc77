--- Starts the server for the buffers that it serves, and starts it again.
local config = require('hipls.config')
local server = require('hipls.server')

local M = {}

local MOST_RESTARTS, RESTART_WINDOW_MS = 4, 3 * 60 * 1000

local missing_server_was_named = false
local crash_times = {} --- @type integer[]
local retired = {} --- @type table<integer, boolean>

--- @param bufnr integer
--- @return boolean
local function is_wanted(bufnr)
  local filetypes = (vim.lsp.config and vim.lsp.config.hipls or config).filetypes
  return vim.api.nvim_buf_is_loaded(bufnr)
    and vim.tbl_contains(filetypes, vim.bo[bufnr].filetype)
    and config.serves(bufnr)
end

--- Does what vim.lsp.enable() does, for Neovim 0.10 and for the moments that it does not cover.
--- @param bufnr integer
function M.buffer(bufnr)
  local lsp = config.current()
  local function start(root)
    lsp.root_dir = root
    vim.lsp.start(lsp, {
      bufnr = bufnr,
      reuse_client = function(client)
        return client.name == 'hipls' and client.config.root_dir == root and not retired[client.id]
      end,
    })
  end
  if type(lsp.root_dir) == 'function' then
    lsp.root_dir(bufnr, start)
  else
    start(lsp.root_dir)
  end
end

local function attach_all()
  for _, bufnr in ipairs(vim.tbl_filter(is_wanted, vim.api.nvim_list_bufs())) do
    M.buffer(bufnr)
  end
end

--- @param bufnr integer
local function attach_soon(bufnr)
  -- Later, so that a C++ server that starts for the same buffer is seen.
  vim.schedule(function()
    if is_wanted(bufnr) and #vim.lsp.get_clients({ name = 'hipls', bufnr = bufnr }) == 0 then
      M.buffer(bufnr)
    end
  end)
end

--- @return boolean
local function is_enabled()
  return not vim.lsp.is_enabled or vim.lsp.is_enabled('hipls')
end

function M.enable()
  local group = vim.api.nvim_create_augroup('hipls', {})
  vim.api.nvim_create_autocmd('FileType', {
    group = group,
    pattern = { 'cuda', 'hip' },
    callback = vim.schedule_wrap(function()
      if not missing_server_was_named and not server.exists() then
        missing_server_was_named = true
        require('hipls.client').complain(server.how_to_get())
      end
    end),
  })
  vim.api.nvim_create_autocmd({ 'FileType', 'BufFilePost', 'BufWritePost' }, {
    group = group,
    callback = function(event)
      if is_enabled() then
        require('hipls.unnamed').update(event.buf)
      end
    end,
  })
  -- An unnamed buffer gets its file when it is first written.
  vim.api.nvim_create_autocmd(vim.lsp.enable and 'BufWritePost' or { 'BufWritePost', 'FileType' }, {
    group = group,
    callback = function(event)
      if is_enabled() then
        attach_soon(event.buf)
      end
    end,
  })
  if vim.lsp.enable then
    vim.lsp.enable('hipls')
  else
    vim.schedule(attach_all)
  end
end

function M.restart()
  if not server.exists() then
    return require('hipls.client').complain(server.how_to_get())
  end
  crash_times = {}
  local running = vim.lsp.get_clients({ name = 'hipls' })
  for _, client in ipairs(running) do
    retired[client.id] = true
    for bufnr in pairs(client.attached_buffers) do
      vim.lsp.buf_detach_client(bufnr, client.id)
    end
    require('hipls.client').call(client, 'stop')
  end
  attach_all()
end

--- After the server's exit: starts it again if it died, unless it keeps dying.
--- @param client_id integer
--- @param was_asked boolean Whether Neovim asked it to stop.
function M.recover(client_id, was_asked)
  require('hipls.status').receive(client_id, nil)
  was_asked = was_asked or retired[client_id]
  retired[client_id] = true
  if was_asked or vim.v.exiting ~= vim.NIL then
    return
  end
  local now = vim.uv.now()
  table.insert(crash_times, now)
  local earlier = crash_times[#crash_times - MOST_RESTARTS]
  if earlier and now - earlier < RESTART_WINDOW_MS then
    return require('hipls.client').complain('the server keeps stopping. Run :Hipls restart to try again')
  end
  attach_all()
end

return M
