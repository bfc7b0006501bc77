hipls_layer(semantic USES project protocol EXCLUDE "/worker/")
add_subdirectory(worker)
