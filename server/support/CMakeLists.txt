file(GLOB pieces CONFIGURE_DEPENDS */*.hip)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/support_pieces.c")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/server/support" "-DOUTPUT=${embedded}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedSupport.cmake"
  DEPENDS ${pieces} "${PROJECT_SOURCE_DIR}/cmake/EmbedSupport.cmake"
  VERBATIM)

hipls_layer(support USES syntax SOURCES "${embedded}")
