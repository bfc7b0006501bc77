hipls_layer(lsp USES report protocol)
