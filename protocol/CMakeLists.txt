hipls_layer(protocol USES base LIBRARIES jansson uv)
# Nothing calls this constructor, so the linker would leave it out.
target_link_options(hipls_protocol INTERFACE "LINKER:--undefined=library_allocators_install")
