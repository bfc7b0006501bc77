hipls_layer(syntax USES base)
