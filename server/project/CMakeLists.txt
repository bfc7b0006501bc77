hipls_layer(project USES buildfiles LIBRARIES jansson uv)
