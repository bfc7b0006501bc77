hipls_layer(cli USES report semantic lsp EXCLUDE "/main\\.c$")

add_executable(hipls main.c)
target_link_libraries(hipls PRIVATE hipls_cli)
