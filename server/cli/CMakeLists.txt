hipls_layer(cli USES report compiler lsp EXCLUDE "/main\\.c$|/cli/manual/")

add_executable(hipls main.c)
target_link_libraries(hipls PRIVATE hipls_cli)
add_subdirectory(manual)
