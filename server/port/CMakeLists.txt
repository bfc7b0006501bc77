hipls_layer(port USES compiler)
