--- The commands that change text.
local client = require('hipls.client')
local unnamed = require('hipls.unnamed')

local M = {}

--- Runs a command of the server's, and saves the edited buffers that `should_save` picks.
--- @param command string
--- @param argument? table
--- @param should_save? fun(bufnr: integer): boolean
function M.run(command, argument, should_save)
  client.execute(command, argument, function(result)
    if result.unsaved then
      return vim.ui.select({ 'Port and save', 'Cancel' }, { prompt = result.message }, function(_, choice)
        if choice == 1 then
          M.run(command, vim.tbl_extend('force', argument, { ifSaved = false }), should_save)
        end
      end)
    end
    if should_save then
      for _, bufnr in ipairs(vim.tbl_filter(should_save, vim.tbl_map(vim.uri_to_bufnr, result.uris))) do
        require('hipls.edits').save(bufnr)
      end
      vim.cmd.checktime()
    end
    client.say(result.message)
  end)
end

--- The command's lines, or the characters if it was typed on a characterwise selection.
--- @param call table
--- @param encoding string
--- @return lsp.Range
local function selected_range(call, encoding)
  local is_selection = vim.fn.histget(':'):match("^'<,'>")
    and call.line1 == vim.fn.line("'<")
    and call.line2 == vim.fn.line("'>")
  if is_selection and vim.fn.visualmode() == 'v' then
    return vim.lsp.util.make_given_range_params(nil, nil, 0, encoding).range
  end
  return { start = { line = call.line1 - 1, character = 0 }, ['end'] = { line = call.line2, character = 0 } }
end

--- @param fixes? string
--- @param call table What nvim_create_user_command() passes.
function M.file(fixes, call)
  if unnamed.is_unnamed(0) then
    if call.range > 0 then
      return client.complain('write this buffer to a file first, or port all of it')
    end
    local lines = unnamed.ported_lines(0, fixes)
    if lines then
      vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
      if vim.bo.filetype == '' then
        vim.bo.filetype = 'hip'
      end
      client.say('Ported.')
    end
    return
  end
  local connection = client.get()
  if connection and not client.is_attached() then
    client.complain('this is not a CUDA, HIP, C, C++ or build file')
  elseif connection then
    local range = call.range > 0 and selected_range(call, connection.offset_encoding) or nil
    M.run('hipls.portFile', { uri = vim.uri_from_bufnr(0), range = range, fixes = fixes })
  end
end

--- @param fixes? string
function M.workspace(fixes)
  M.run('hipls.portWorkspace', { fixes = fixes, ifSaved = true }, vim.api.nvim_buf_is_loaded)
end

--- Neovim has no trusted workspaces: to type the command is to trust the project, as with :make.
--- @param call table What nvim_create_user_command() passes.
function M.build(_, call)
  local argument = { trusted = true, arguments = vim.list_slice(call.fargs, 2) }
  client.execute('hipls.portAndBuild', argument, function(result, connection)
    vim.cmd.checktime()
    require('hipls.findings').set_quickfix(result.findings, connection.offset_encoding)
    if #result.findings > 0 then
      vim.cmd('botright copen')
    end
    client.say(result.message)
  end)
end

--- A buffer that was in step with its file stays so.
function M.undo()
  local was_saved = {}
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    was_saved[bufnr] = not vim.bo[bufnr].modified
  end
  M.run('hipls.undo', nil, function(bufnr)
    return was_saved[bufnr] ~= false
  end)
end

return M
