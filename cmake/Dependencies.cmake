# Static archives come first: loading two shared libraries would double the start-up time.
function(hipls_import target header package)
  find_path(${target}_INCLUDE_DIR ${header})
  find_library(${target}_LIBRARY NAMES ${ARGN})
  if(NOT ${target}_INCLUDE_DIR OR NOT ${target}_LIBRARY)
    message(FATAL_ERROR "hipls needs ${target}. On Debian: apt-get install ${package}")
  endif()
  add_library(${target} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES
    IMPORTED_LOCATION "${${target}_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${${target}_INCLUDE_DIR}")
endfunction()

find_package(Threads REQUIRED)
hipls_import(jansson jansson.h libjansson-dev libjansson.a jansson)
hipls_import(uv uv.h libuv1-dev libuv_a.a libuv.a uv)
file(STRINGS "${uv_INCLUDE_DIR}/uv.h" counts_cores REGEX "uv_available_parallelism")
if(NOT counts_cores)
  message(FATAL_ERROR "hipls needs libuv 1.44 or later; ${uv_INCLUDE_DIR} has an older one")
endif()
target_link_libraries(uv INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
