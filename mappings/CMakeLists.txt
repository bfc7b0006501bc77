add_executable(hipls-compile-tables compiler/compile_tables.c mismatch.c sheet.c tsv.c)
target_link_libraries(hipls-compile-tables PRIVATE hipls_base)
set_target_properties(hipls-compile-tables PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB tables CONFIGURE_DEPENDS *.tsv)
set(packed "${CMAKE_CURRENT_BINARY_DIR}/packed.c")
add_custom_command(OUTPUT "${packed}"
  COMMAND hipls-compile-tables "${packed}" ${tables}
  DEPENDS hipls-compile-tables ${tables}
  COMMENT "Compiling the mapping tables"
  VERBATIM)

hipls_layer(mappings USES base SOURCES "${packed}" EXCLUDE "/(compiler|lists)/[^/]*$")
add_subdirectory(lists)
