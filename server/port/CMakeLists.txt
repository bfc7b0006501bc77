hipls_layer(port USES project)
