hipls_layer(edits USES model)
