-- The whole configuration of the Neovim that `scripts/try --editor` opens.
vim.opt.runtimepath:prepend(vim.env.HIPLS_CHECKOUT .. '/editors/nvim')
vim.o.number = true
vim.o.signcolumn = 'yes'
vim.o.winbar = ' K hover │ gra fix │ :Hipls preview │ :Hipls port │ :Hipls next │ :qa! quit'
vim.diagnostic.config({ severity_sort = true, virtual_text = true })
