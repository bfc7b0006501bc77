hipls_layer(lsp USES builder compiler report protocol)
