hipls_layer(lsp USES semantic report protocol)
