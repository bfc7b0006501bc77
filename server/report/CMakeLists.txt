foreach(kind css js)
  string(TOUPPER "PAGE_${kind}" name)
  set(output "${CMAKE_CURRENT_BINARY_DIR}/page_${kind}.c")
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/page.${kind}" "-DOUTPUT=${output}"
            -DNAME=${name} -DHEADER=report/html.h -P "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
    DEPENDS page.${kind} "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
    VERBATIM)
  list(APPEND embedded "${output}")
endforeach()

hipls_layer(report USES port protocol SOURCES ${embedded})
