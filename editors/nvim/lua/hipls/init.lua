--- The functions that a configuration may call. See :help hipls-lua.
local M = {}

--- What is left to port, for a status line. Empty in a project with no CUDA or HIP.
--- @param bufnr? integer
--- @return string
function M.status(bufnr)
  return require('hipls.status').text(bufnr or 0)
end

return M
