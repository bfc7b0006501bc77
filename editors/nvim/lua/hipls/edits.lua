--- Applies the server's edits whole or not at all. Neovim checks the first file's version only.
local M = {}

--- @param document { uri: string, version: integer? }
--- @return boolean
local function has_changed(document)
  local bufnr = vim.uri_to_bufnr(document.uri)
  if not vim.api.nvim_buf_is_loaded(bufnr) then
    return false
  elseif type(document.version) ~= 'number' then
    return vim.bo[bufnr].modified -- the edit is for the text on disk
  end
  return vim.lsp.util.buf_versions[bufnr] ~= document.version
end

--- @param edit lsp.WorkspaceEdit
--- @param client vim.lsp.Client
--- @return lsp.ApplyWorkspaceEditResult
function M.apply(edit, client)
  for _, change in ipairs(edit.documentChanges or {}) do
    if change.textDocument and has_changed(change.textDocument) then
      local name = vim.fs.basename(vim.uri_to_fname(change.textDocument.uri))
      return { applied = false, failureReason = name .. ' has changed since the edit was made' }
    end
  end
  local applied, reason = pcall(vim.lsp.util.apply_workspace_edit, edit, client.offset_encoding)
  return { applied = applied, failureReason = not applied and tostring(reason) or nil }
end

--- Writes a buffer as it is: no formatter runs, and no last newline is added.
--- @param bufnr integer
function M.save(bufnr)
  local ignored, fixes_eol = vim.o.eventignore, vim.bo[bufnr].fixendofline
  vim.opt.eventignore:append('BufWritePre')
  vim.bo[bufnr].fixendofline = false
  local saved, reason = pcall(vim.api.nvim_buf_call, bufnr, function()
    vim.cmd('silent update')
  end)
  vim.o.eventignore, vim.bo[bufnr].fixendofline = ignored, fixes_eol
  if not saved then
    require('hipls.client').complain(('%s was not saved: %s'):format(vim.fn.bufname(bufnr), reason))
  end
end

return M
