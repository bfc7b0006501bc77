hipls_layer(lsp USES builder compare compiler report protocol)
