hipls_layer(engine USES strings)
