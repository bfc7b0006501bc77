/* The checks for nvcc's flags, libraries, paths and programs, in any kind of build file. Private.
 */
#pragma once

#include "buildfiles/script/command_words.h"

/* A message whose %s is the list of target GPUs. */
#define NAMES_NVIDIA_GPUS                                                                          \
  "The build names NVIDIA GPUs. Name the AMD GPUs instead: %s. The setting \"arch\" chooses "      \
  "which."

/* The variable of a ported Makefile that names the GPUs. */
#define MAKE_GPUS "HIP_ARCHITECTURES"

typedef struct {
  bool is_for_nvcc; /* so that -G and -x cu, which other programs also take, are nvcc's */
  /* Optional: rewrites a reference to a variable of host flags, for use on both sides. Empty if it
   * cannot tell. */
  Str (*adapt_variable)(const void *self, Str reference);
  const void *self;
  bool is_passed_to_function; /* which may put a flag together with its value */
} FlagContext;

/* Checks flags, link names and macros (flags.c). */
void check_flags(Script *script, const WordVec *words, const FlagContext *context);

/* -DNAME=VALUE, where `range` holds NAME=VALUE (macros.c). */
void check_definition(Script *script, Range range);

/* The row for a library such as "cublas"; else NULL (libraries.c). */
const Mapping *library_row(Script *script, Str name);

/*
 * Reports the library that `word` names. Its replacement is `prefix` and ROCm's name, or in CMake,
 * when `prefix` is NULL, an imported target. `linked` holds the replacements in this list so far.
 */
void check_library(Script *script, const Word *word, const Mapping *row, const char *prefix,
                   Map *linked);

/* Reports a path that ends in a file such as libcudart.so. */
void check_library_file(Script *script, const Word *word);

/* Has `fix` bring a find_package() before the current statement, unless one is in force. */
void require_package(Script *script, Fix *fix, Str package);
void require_package_path(Script *script, Fix *fix);

/* The length of the toolkit's folder, such as /usr/local/cuda-12, at `offset`; else 0 (paths.c). */
size_t toolkit_root_length(Str text, size_t offset);

/* CUDA_HOME and the other variables that name the toolkit's folder by convention. */
bool is_toolkit_variable(Str name);

/* Has `fix` port the /lib64 or /targets/… that follows the toolkit's folder at `offset`. */
void port_path_below_root(Script *script, Fix *fix, uint32_t offset, uint32_t limit);

/* Reports each literal toolkit folder in `range`; gives the fixes, which write `root`. */
FixVec check_toolkit_paths(Script *script, Range range, Str root);

/* Reports nvcc and NVIDIA's other programs, if `word` names one (programs.c). */
void check_program(Script *script, const Word *word);
bool names_gpu_compiler(Str word);

/* Its flags may look like nvcc's, but are its own. */
bool names_other_nvidia_tool(Str word);

/* Reports HIP_PLATFORM's old values in the current statement. */
void check_hip_platform(Script *script);
