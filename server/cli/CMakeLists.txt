hipls_layer(cli USES report compare compiler lsp EXCLUDE "/main\\.c$|/cli/manual/")

file(RELATIVE_PATH to_recorder "/${CMAKE_INSTALL_BINDIR}" "/${HIPLS_RECORDER_DESTINATION}")
set_source_files_properties(commands/record.c PROPERTIES
  COMPILE_DEFINITIONS "HIPLS_RECORDER_FOLDER=\"${to_recorder}\"")

add_executable(hipls main.c)
target_link_libraries(hipls PRIVATE hipls_cli)
add_subdirectory(manual)
