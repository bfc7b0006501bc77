--- Keeps each server's last status, for the status line.
local M = {}

-- A narrow window would cut the first number short.
local ITEM = "%( %{winwidth(0) < 80 ? '' : v:lua.require'hipls'.status()}  %)"

local statuses = {} --- @type table<integer, table> by client

--- A status line of the user's own, or of a plug-in's, is left alone.
local function join_default_status_line()
  local line = vim.go.statusline
  local is_default = line == vim.api.nvim_get_option_info2('statusline', {}).default
  if is_default and (vim.g.hipls or {}).statusline ~= false then
    local left, right = (line ~= '' and line or '%<%f %h%w%m%r%=%-14.(%l,%c%V%) %P'):match('^(.-%%=)(.*)$')
    vim.go.statusline = left and left .. ITEM .. right or line
  end
end

--- @param client_id integer
--- @param status? table nil once the server is gone.
function M.receive(client_id, status)
  statuses[client_id] = status
  if status and status.active then
    join_default_status_line()
  end
  vim.api.nvim_exec_autocmds('User', { pattern = 'HiplsStatus', data = status, modeline = false })
  vim.cmd('redrawstatus!')
end

--- @param bufnr integer
--- @return string
function M.text(bufnr)
  local client = vim.lsp.get_clients({ name = 'hipls', bufnr = bufnr })[1]
  local status = client and statuses[client.id]
  return status and status.active and 'HIP: ' .. status.text or ''
end

return M
