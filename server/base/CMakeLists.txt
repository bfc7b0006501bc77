hipls_layer(base)
