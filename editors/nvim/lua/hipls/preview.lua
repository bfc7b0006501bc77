--- The ported text beside the buffer, as a diff that follows typing.
local client = require('hipls.client')
local unnamed = require('hipls.unnamed')

local M = {}

local previews = {} --- @type table<integer, integer> by source buffer

--- @param source integer
--- @param fixes? string
--- @param receive fun(lines: string[])
local function fetch(source, fixes, receive)
  if unnamed.is_unnamed(source) then
    local lines = unnamed.ported_lines(source, fixes)
    return lines and receive(lines)
  end
  local params = { textDocument = { uri = vim.uri_from_bufnr(source) }, fixes = fixes }
  client.request('hipls/preview', params, function(result)
    receive(vim.split(result.text:gsub('\r?\n$', ''), '\r?\n'))
  end, source)
end

--- @param preview integer
--- @param lines string[]
local function fill(preview, lines)
  if vim.api.nvim_buf_is_valid(preview) then
    vim.bo[preview].modifiable = true
    vim.api.nvim_buf_set_lines(preview, 0, -1, true, lines)
    vim.bo[preview].modifiable = false
  end
end

--- @param source integer
--- @param preview integer
--- @param fixes? string
local function follow(source, preview, fixes)
  local group = vim.api.nvim_create_augroup('hipls.preview.' .. source, {})
  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    group = group,
    buffer = source,
    callback = function()
      fetch(source, fixes, function(lines)
        fill(preview, lines)
      end)
    end,
  })
  vim.api.nvim_create_autocmd('BufWipeout', {
    group = group,
    buffer = preview,
    callback = function()
      previews[source] = nil
      vim.api.nvim_del_augroup_by_id(group)
      for _, window in ipairs(vim.fn.win_findbuf(source)) do
        vim.fn.win_execute(window, 'diffoff')
      end
    end,
  })
end

--- Opens the preview of the current buffer, or closes it.
--- @param fixes? string
function M.toggle(fixes)
  local source, window = vim.api.nvim_get_current_buf(), vim.api.nvim_get_current_win()
  for other, preview in pairs(previews) do
    if source == other or source == preview then
      return vim.api.nvim_buf_delete(preview, { force = true })
    end
  end
  fetch(source, fixes, function(lines)
    if previews[source] or vim.fn.winbufnr(window) ~= source then
      return
    end
    local preview = vim.api.nvim_create_buf(false, true)
    previews[source] = preview
    vim.api.nvim_buf_set_name(preview, ('hipls://ported/%d/%s'):format(source, vim.fn.expand('#' .. source .. ':t')))
    fill(preview, lines)
    local filetype = vim.bo[source].filetype
    vim.bo[preview].filetype = (filetype == 'cuda' or filetype == '') and 'hip' or filetype
    vim.bo[preview].bufhidden = 'wipe'
    vim.keymap.set('n', 'q', M.toggle, { buffer = preview, desc = 'Close the preview' })
    vim.fn.win_execute(vim.api.nvim_open_win(preview, false, { split = 'right', win = window }), 'diffthis')
    vim.fn.win_execute(window, 'diffthis | normal! zz')
    follow(source, preview, fixes)
  end)
end

return M
