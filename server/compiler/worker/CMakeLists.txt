# hipls-clang needs libclang's headers to build, and loads a libclang of any release when it runs.
set(prefixes)
foreach(major RANGE 14 40)
  list(PREPEND prefixes /usr/lib/llvm-${major} /usr/lib/llvm/${major} /usr/lib64/llvm${major})
endforeach()
find_path(HIPLS_LIBCLANG_INCLUDE_DIR clang-c/Index.h HINTS ${prefixes} PATH_SUFFIXES include
          PATHS /opt/rocm/llvm DOC "The folder that holds clang-c/")
if(NOT HIPLS_LIBCLANG_INCLUDE_DIR)
  message(WARNING "No libclang headers, so hipls is built without the compiler check. "
                  "On Debian: apt-get install libclang-19-dev")
  return()
endif()
get_filename_component(prefix "${HIPLS_LIBCLANG_INCLUDE_DIR}" DIRECTORY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.h)
add_executable(hipls-clang ${sources})
target_include_directories(hipls-clang SYSTEM PRIVATE "${HIPLS_LIBCLANG_INCLUDE_DIR}")
target_compile_definitions(hipls-clang PRIVATE HIPLS_LLVM_PREFIX="${prefix}")
target_link_libraries(hipls-clang PRIVATE hipls_compiler ${CMAKE_DL_LIBS})
