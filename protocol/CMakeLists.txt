hipls_layer(protocol USES base LIBRARIES jansson uv)
