hipls_layer(buildfiles USES engine)
