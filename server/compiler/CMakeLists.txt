hipls_layer(compiler USES project protocol EXCLUDE "/worker/")
add_subdirectory(worker)
