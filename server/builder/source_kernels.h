/* The kernels that a project's sources define, to hold the products against. */
#pragma once

#include "builder/build_model.h"

typedef struct {
  Str name;
  BuildPlace place;
  bool is_template;
  bool has_work;  /* its body reads or writes memory, or calls something */
  bool has_traps; /* its body asks for a trap in every build */
  Str guard;      /* the outermost #if around it; empty if there is none */
} SourceKernel;

typedef VEC(const SourceKernel *) SourceKernelVec;

/* Set the arena, and zero the rest. */
typedef struct {
  Arena *arena;
  Map by_path, by_name;  /* SourceKernelVec* */
  Map macros;            /* the set of the names that any file defines */
  Map included;          /* the set of the file names that any file includes */
  BuildPlace first_sign; /* of a kernel, even of one that a macro defines; no path if none */
} KernelIndex;

/* The kernels that the file itself defines. It is read once; one that cannot be read has none. */
const SourceKernelVec *kernel_index_add(KernelIndex *self, Str path);

/* Among the files added so far. NULL if there is none, and the first if there are several. */
const SourceKernel *kernel_index_find(const KernelIndex *self, Str symbol);
