file(GLOB_RECURSE pages CONFIGURE_DEPENDS *.md)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/rule_pages.c")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DOUTPUT=${embedded}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake"
  DEPENDS ${pages} "${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake"
  COMMENT "Embedding the rule pages"
  VERBATIM)

hipls_layer(rules USES edits SOURCES "${embedded}")
