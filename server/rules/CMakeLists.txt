# The page of a finding that comes from the compiler lies beside its repair.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/server/*.md")
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/rule_pages.c")
add_custom_command(OUTPUT "${embedded}"
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${PROJECT_SOURCE_DIR}/server" "-DOUTPUT=${embedded}"
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake"
  DEPENDS ${pages} "${PROJECT_SOURCE_DIR}/cmake/EmbedPages.cmake"
  COMMENT "Embedding the rule pages"
  VERBATIM)

hipls_layer(rules USES edits SOURCES "${embedded}")
