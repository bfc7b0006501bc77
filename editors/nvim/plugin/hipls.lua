if vim.g.loaded_hipls then
  return
end
vim.g.loaded_hipls = true

if vim.fn.has('nvim-0.10') == 0 then
  vim.api.nvim_create_user_command('Hipls', function()
    vim.notify('hipls needs Neovim 0.10 or later.', vim.log.levels.ERROR)
  end, { nargs = '*', range = true })
  return
end

vim.filetype.add({ extension = { hip = 'hip' } })

vim.api.nvim_create_user_command('Hipls', function(call)
  require('hipls.commands').run(call)
end, {
  nargs = '*',
  range = true,
  desc = 'Port CUDA to HIP',
  complete = function(lead, line)
    return require('hipls.commands').complete(lead, line)
  end,
})

for _, name in ipairs({ 'next', 'previous', 'preview', 'explain', 'lookup', 'list', 'port' }) do
  local plug = ('<Plug>(hipls-%s)'):format(name)
  vim.keymap.set('n', plug, ('<Cmd>Hipls %s<CR>'):format(name))
end
vim.keymap.set('x', '<Plug>(hipls-port)', ':Hipls port<CR>', { silent = true })

if (vim.g.hipls or {}).enable ~= false then
  require('hipls.attach').enable()
end
