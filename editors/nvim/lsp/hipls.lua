return require('hipls.config').lsp()
