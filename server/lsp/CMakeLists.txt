hipls_layer(lsp USES compiler report protocol)
