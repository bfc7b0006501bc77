hipls_layer(build USES port)
