hipls_layer(project USES engine LIBRARIES jansson uv)
