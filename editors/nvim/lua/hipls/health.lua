--- :checkhealth hipls
local server = require('hipls.server')

local M = {}

local TIMEOUT_MS = 60000

--- @param argument string
--- @return vim.SystemCompleted
local function run(argument)
  return vim.system({ server.command()[1], argument }, { text = true }):wait(TIMEOUT_MS)
end

function M.check()
  vim.health.start('Server')
  if not server.exists() then
    return vim.health.error(server.how_to_get())
  end
  local version, program = run('--version'), vim.fn.exepath(server.command()[1])
  if version.code ~= 0 then
    return vim.health.error(('%s does not run: %s'):format(program, version.stderr))
  end
  vim.health.ok(('%s at %s'):format(vim.trim(version.stdout), program))

  local clients = vim.lsp.get_clients({ name = 'hipls' })
  for _, client in ipairs(clients) do
    local count = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('running in %s; buffers: %d'):format(client.config.root_dir or 'no project', count))
  end
  if #clients == 0 then
    vim.health.info('not running: open a CUDA file')
  end
  local other = require('hipls.config').other_server()
  vim.health.info(('%s provides navigation and completion'):format(other or 'hipls'))

  vim.health.start('hipls doctor')
  local doctor = run('doctor')
  vim.health[doctor.code == 0 and 'info' or 'warn'](vim.trim(doctor.stdout .. doctor.stderr))
end

return M
