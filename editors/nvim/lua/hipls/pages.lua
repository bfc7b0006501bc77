--- The commands that show something to read.
local client = require('hipls.client')

local M = {}

--- Shows text in a split, in the place of the last page.
--- @param title string
--- @param text string
--- @param filetype string
local function show(title, text, filetype)
  for _, bufnr in ipairs(vim.api.nvim_list_bufs()) do
    if vim.b[bufnr].hipls_page then
      vim.api.nvim_buf_delete(bufnr, { force = true })
    end
  end
  local page = vim.api.nvim_create_buf(false, true)
  local lines = vim.split(vim.trim(text), '\n')
  vim.api.nvim_buf_set_name(page, 'hipls://' .. title)
  vim.api.nvim_buf_set_lines(page, 0, -1, true, lines)
  vim.b[page].hipls_page = true
  vim.bo[page].modifiable, vim.bo[page].bufhidden = false, 'wipe'
  local height = math.min(#lines + 3, math.floor(vim.o.lines / 2))
  local window = vim.api.nvim_open_win(page, true, { split = 'below', height = height })
  vim.bo[page].filetype = filetype
  vim.wo[window][0].linebreak, vim.wo[window][0].conceallevel = true, 2
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = page, desc = 'Close the page' })
end

--- @param code? string A rule; by default that of the finding on the cursor's line.
function M.explain(code)
  local params = code and { code = code } or client.here()
  local hint = 'No finding is on this line. :Hipls explain RULE explains any rule.'
  if not next(params) then
    return client.say(hint)
  end
  client.request('hipls/explain', params, function(page)
    if not page then
      return client.say(hint)
    end
    show('explain/' .. page.code, page.markdown, 'markdown')
  end)
end

--- @param name? string The word under the cursor by default.
function M.lookup(name)
  client.request('hipls/lookup', { name = name or vim.fn.expand('<cword>') }, function(entry)
    if not entry.found then
      return client.say(vim.trim(entry.text))
    end
    show('lookup', entry.text, 'markdown')
  end)
end

function M.report()
  client.execute('hipls.report', nil, function(report)
    local _, failure = vim.ui.open(report.path)
    client.say(failure and 'The report is in ' .. report.path or report.message)
  end)
end

function M.doctor()
  client.execute('hipls.doctor', client.here().textDocument, function(result)
    show('doctor', result.text, 'text')
  end)
end

return M
