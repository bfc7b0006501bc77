# The library that `hipls record` loads into the user's program. It needs only the C library.
file(GLOB_RECURSE files CONFIGURE_DEPENDS *.c *.h)
list(FILTER files EXCLUDE REGEX "/jobs_kernel\\.c$")
foreach(module base/arena base/format base/map base/out_of_memory base/path base/str base/strbuf
               base/vec recording/buffer_state recording/writer)
  list(APPEND files "${PROJECT_SOURCE_DIR}/server/${module}.c")
endforeach()

set(kernel "${CMAKE_CURRENT_BINARY_DIR}/jobs_kernel.c")
add_custom_command(OUTPUT "${kernel}"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/nvidia/jobs_kernel.ptx"
          "-DOUTPUT=${kernel}" -DNAME=JOBS_KERNEL -DHEADER=recorder/nvidia/driver.h
          -P "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
  DEPENDS nvidia/jobs_kernel.ptx "${PROJECT_SOURCE_DIR}/cmake/EmbedText.cmake"
  VERBATIM)

add_library(hipls-recorder MODULE ${files} "${kernel}")
target_include_directories(hipls-recorder PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/server")
target_link_libraries(hipls-recorder PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(hipls-recorder PROPERTIES
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# A sanitizer's runtime cannot be loaded into a program that was built without it.
target_compile_options(hipls-recorder PRIVATE -fno-sanitize=all)
target_link_options(hipls-recorder PRIVATE -fno-sanitize=all -Wl,--no-undefined)
if(HIPLS_FUZZ)
  target_compile_options(hipls-recorder PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
add_dependencies(hipls hipls-recorder)
