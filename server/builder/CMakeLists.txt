hipls_layer(builder USES port)
