--- Finds the server's program.
local M = {}

local checkout = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h:h:h')

--- @return string[] command The program may be missing.
function M.command()
  local chosen = (vim.g.hipls or {}).server
  local configured = vim.lsp.config and vim.lsp.config.hipls
  if configured and type(configured.cmd) == 'table' then
    return configured.cmd
  elseif chosen then
    return type(chosen) == 'table' and chosen or { vim.fs.normalize(chosen) }
  end
  local built = checkout .. '/build/hipls'
  return { vim.fn.executable('hipls') == 0 and vim.fn.executable(built) == 1 and built or 'hipls' }
end

--- @return boolean
function M.exists()
  return vim.fn.executable(M.command()[1]) == 1
end

--- @return string
function M.how_to_get()
  local program = M.command()[1]
  local advice = 'or set vim.g.hipls.server. See :help hipls-install'
  if program ~= 'hipls' then
    return ('the server %s was not found. Build it, %s'):format(program, advice)
  end
  local build = 'cmake -S . -B build && cmake --build build'
  return ('the server was not found. Run `%s` in %s, %s'):format(build, checkout, advice)
end

return M
