# Each NAME_test.c is a program of its own, linked with every layer.
get_property(layers GLOBAL PROPERTY HIPLS_LAYERS)
add_library(hipls_test_harness OBJECT harness.c)
target_link_libraries(hipls_test_harness PUBLIC hipls_base)

file(GLOB tests CONFIGURE_DEPENDS *_test.c)
foreach(file IN LISTS tests)
  get_filename_component(name "${file}" NAME_WE)
  add_executable(${name} "${file}")
  target_link_libraries(${name} PRIVATE hipls_test_harness ${layers})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endforeach()
target_sources(cxx_shape_test PRIVATE ../fuzz/cxx_shape.c)
