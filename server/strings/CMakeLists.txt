hipls_layer(strings USES rules)
