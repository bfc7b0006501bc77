hipls_layer(rules USES edits)
