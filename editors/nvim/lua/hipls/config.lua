--- The client's configuration, as vim.lsp takes it.
local M = {}

M.filetypes = { 'cuda', 'hip', 'c', 'cpp', 'cmake', 'make', 'python' }

--- The C++ server that runs here or is about to, if there is one.
--- @return string?
function M.other_server()
  local older_lspconfig = package.loaded['lspconfig.configs'] or {}
  for _, name in ipairs({ 'clangd', 'ccls' }) do
    local enabled = rawget(older_lspconfig, name) or (vim.lsp.is_enabled and vim.lsp.is_enabled(name))
    local running = vim.lsp.get_clients({ name = name, _uninitialized = true })[1]
    if running or (enabled and vim.fn.executable(name) == 1) then
      return name
    end
  end
end

--- @param bufnr integer
--- @return boolean
function M.serves(bufnr)
  local name, filetype = vim.api.nvim_buf_get_name(bufnr), vim.bo[bufnr].filetype
  return vim.bo[bufnr].buftype == ''
    and name ~= ''
    and not name:match('^%a[%w+.-]+://')
    and (filetype ~= 'python' or vim.fs.basename(name) == 'setup.py')
end

--- The folder to index: never a whole home folder, unless .hipls.json asks for it.
--- @param name string A file's absolute path.
--- @return string?
function M.root(name)
  local marked = vim.fs.root(name, '.hipls.json')
  if marked then
    return marked
  end
  local home = vim.fs.normalize(vim.uv.os_homedir() or '/') .. '/'
  for _, folder in ipairs({ vim.fs.root(name, '.git') or '/', vim.fn.getcwd(), vim.fs.dirname(name) }) do
    local prefix = folder:gsub('/*$', '/', 1)
    if vim.startswith(name, prefix) and not vim.startswith(home, prefix) then
      return folder
    end
  end
end

--- @return table
function M.lsp()
  return {
    name = 'hipls',
    cmd = function(dispatchers)
      return vim.lsp.rpc.start(require('hipls.server').command(), dispatchers)
    end,
    filetypes = M.filetypes,
    root_dir = function(bufnr, start)
      if M.serves(bufnr) and require('hipls.server').exists() then
        start(M.root(vim.api.nvim_buf_get_name(bufnr)))
      end
    end,
    capabilities = vim.tbl_deep_extend('force', vim.lsp.protocol.make_client_capabilities(), {
      workspace = { workspaceEdit = { documentChanges = true } },
      experimental = { hiplsStatus = true, hiplsWriteClosedFiles = true },
    }),
    settings = { hipls = (vim.g.hipls or {}).settings },
    before_init = function(params, config)
      params.initializationOptions = vim.tbl_extend(
        'force',
        { mode = M.other_server() and 'companion' or 'standalone' },
        config.init_options or {},
        { mode = vim.tbl_get(config, 'settings', 'hipls', 'mode') }
      )
    end,
    handlers = {
      ['hipls/status'] = function(_, status, context)
        require('hipls.status').receive(context.client_id, status)
      end,
      ['window/showMessage'] = function(_, params)
        require('hipls.client').say(params.message, params.type <= 2 and vim.log.levels.WARN or nil)
      end,
      ['workspace/applyEdit'] = function(_, params, context)
        return require('hipls.edits').apply(params.edit, vim.lsp.get_client_by_id(context.client_id))
      end,
    },
    commands = {
      ['hipls.portFile'] = function(command)
        require('hipls.port').run('hipls.portFile', command.arguments[1])
      end,
    },
    on_exit = function(code, signal, client_id)
      -- Neovim 0.10 does not note that it asked, and asks by `exit` or SIGTERM.
      local was_asked = (vim.lsp.get_client_by_id(client_id) or {})._is_stopping
      if was_asked == nil then
        was_asked = signal == vim.uv.constants.SIGTERM or (code == 0 and signal == 0)
      end
      vim.schedule(function()
        require('hipls.attach').recover(client_id, was_asked)
      end)
    end,
  }
end

--- A copy, with what the user gave vim.lsp.config().
--- @return table
function M.current()
  return vim.deepcopy(vim.lsp.config and vim.lsp.config.hipls or M.lsp())
end

return M
