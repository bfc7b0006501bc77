hipls_layer(engine USES rules)
