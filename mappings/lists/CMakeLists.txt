# Each NAME.tsv becomes the header "mappings/lists/NAME.h". compile_list.c has the format.
add_executable(hipls-compile-list compile_list.c ../tsv.c)
target_link_libraries(hipls-compile-list PRIVATE hipls_base)
set_target_properties(hipls-compile-list PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB lists CONFIGURE_DEPENDS *.tsv)
foreach(list IN LISTS lists)
  get_filename_component(name "${list}" NAME_WE)
  set(header "${CMAKE_CURRENT_BINARY_DIR}/${name}.h")
  add_custom_command(OUTPUT "${header}"
    COMMAND hipls-compile-list "${header}" "${list}"
    DEPENDS hipls-compile-list "${list}"
    VERBATIM)
  list(APPEND headers "${header}")
endforeach()
add_custom_target(hipls_lists DEPENDS ${headers})
add_dependencies(hipls_mappings hipls_lists)
target_include_directories(hipls_mappings PUBLIC "${PROJECT_BINARY_DIR}")
