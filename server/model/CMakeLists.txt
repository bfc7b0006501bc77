hipls_layer(model USES syntax mappings support)
