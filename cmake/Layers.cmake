# hipls_layer(NAME [USES layer...] [LIBRARIES target...] [SOURCES generated...] [EXCLUDE regex])
#
# Makes the library hipls_NAME from the C files below the current folder. Uses point one way: an
# #include of a layer that is not reached through USES stops the configuration.
function(hipls_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCLUDE" "USES;LIBRARIES;SOURCES")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.c *.h)
  if(arg_EXCLUDE)
    list(FILTER files EXCLUDE REGEX "${arg_EXCLUDE}")
  endif()

  set(reachable ${name})
  foreach(used IN LISTS arg_USES)
    get_target_property(inherited hipls_${used} HIPLS_REACHABLE)
    list(APPEND reachable ${inherited})
  endforeach()
  foreach(file IN LISTS files)
    file(STRINGS "${file}" includes REGEX "^#include \"[a-z]+/")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" layer "${line}")
      if(NOT layer IN_LIST reachable)
        message(FATAL_ERROR "${file}: the ${name} layer may not use ${layer}")
      endif()
    endforeach()
  endforeach()

  list(TRANSFORM arg_USES PREPEND hipls_)
  add_library(hipls_${name} STATIC ${files} ${arg_SOURCES})
  target_include_directories(hipls_${name} PUBLIC "${PROJECT_SOURCE_DIR}"
                                                  "${PROJECT_SOURCE_DIR}/server")
  target_link_libraries(hipls_${name} PUBLIC ${arg_USES} ${arg_LIBRARIES})
  set_target_properties(hipls_${name} PROPERTIES HIPLS_REACHABLE "${reachable}")
  set_property(GLOBAL APPEND PROPERTY HIPLS_LAYERS hipls_${name})
endfunction()
