file(GLOB parts CONFIGURE_DEPENDS module/*.cmake)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/module_template.c")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/module" "-DOUTPUT=${embedded}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedModule.cmake"
  DEPENDS ${parts} "${PROJECT_SOURCE_DIR}/cmake/EmbedModule.cmake"
  VERBATIM)

hipls_layer(buildfiles USES engine SOURCES "${embedded}")
