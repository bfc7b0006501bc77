cmake_minimum_required(VERSION 3.20)
project(hipls VERSION 0.1.0 LANGUAGES C)

option(HIPLS_TESTS "Build the unit tests" OFF)
option(HIPLS_FUZZ "Build the fuzz targets with libFuzzer; needs Clang" OFF)
set(HIPLS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# Embedded rule pages and support pieces are strings longer than the 4,095 bytes that C guarantees.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wno-overlength-strings -Wno-missing-field-initializers)
# Not for an installation, which a newer compiler's new warning must not stop.
if(HIPLS_TESTS OR HIPLS_FUZZ OR HIPLS_SANITIZE)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GNU_SOURCE HIPLS_VERSION="${PROJECT_VERSION}")
if(HIPLS_SANITIZE)
  add_compile_options(-fsanitize=${HIPLS_SANITIZE} -fno-sanitize-recover=all -g
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${HIPLS_SANITIZE})
endif()
if(HIPLS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(GNUInstallDirs)
set(HIPLS_RECORDER_DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/hipls")
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(folder server/base server/syntax mappings protocol server/support server/model
               server/edits server/rules server/strings server/engine server/buildfiles
               server/project server/compiler server/port server/builder server/report
               server/recording server/compare server/lsp server/cli recorder)
  add_subdirectory(${folder})
endforeach()
include(cmake/Packaging.cmake)

if(HIPLS_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(HIPLS_TESTS OR HIPLS_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
