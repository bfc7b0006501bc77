--- Goes through what is left to do.
local client = require('hipls.client')

local M = {}

local NOTHING_LEFT = 'Nothing is left to review or to port by hand.'

--- @param backward boolean
function M.jump(backward)
  local params = vim.tbl_extend('force', client.here(), { backward = backward })
  client.request('hipls/nextFinding', params, function(finding, connection)
    if not finding then
      return client.say(NOTHING_LEFT)
    end
    vim.lsp.util.show_document(finding, connection.offset_encoding, { focus = true })
    client.float(('%s [%s]'):format(finding.message, finding.code))
  end)
end

--- @param records string[] The original's, the port's, and perhaps a second of the original.
function M.compare(records)
  local paths = vim.tbl_map(function(record)
    return vim.fn.fnamemodify(record, ':p')
  end, records)
  local argument = { original = paths[1] or '', port = paths[2], noise = paths[3] }
  client.execute('hipls.compare', argument, function(result, connection)
    if not result.location then
      return client.say(result.message)
    end
    vim.lsp.util.show_document(result.location, connection.offset_encoding, { focus = true })
    client.float(result.message)
  end)
end

--- @param findings table[]
--- @param encoding string
function M.set_quickfix(findings, encoding)
  local items = vim.lsp.util.locations_to_items(findings, encoding)
  local rank = {}
  for index, finding in ipairs(findings) do
    rank[finding] = index
  end
  table.sort(items, function(a, b)
    return rank[a.user_data] < rank[b.user_data]
  end)
  for _, item in ipairs(items) do
    item.text = ('%s [%s]'):format(item.user_data.message, item.user_data.code)
    item.type = ({ 'E', 'W', 'I', 'N' })[item.user_data.severity]
  end
  vim.fn.setqflist({}, ' ', { title = 'hipls', items = items })
end

--- @param all boolean Whether to list what a port fixes too.
function M.list(all)
  client.request('hipls/findings', { all = all }, function(findings, connection)
    M.set_quickfix(findings, connection.offset_encoding)
    if #findings == 0 then
      return client.say(NOTHING_LEFT)
    end
    vim.cmd('botright copen')
  end)
end

return M
