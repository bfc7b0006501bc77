hipls_layer(lsp USES build compiler report protocol)
