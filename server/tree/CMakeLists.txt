hipls_layer(tree USES project)
