hipls_layer(recording USES base)
