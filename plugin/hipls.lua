-- Neovim's plug-in managers load a repository from its root, and the plug-in is in editors/nvim.
local root = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h')
vim.opt.runtimepath:prepend(root .. '/editors/nvim')
dofile(root .. '/editors/nvim/plugin/hipls.lua')
