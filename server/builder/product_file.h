/* What one product of a build holds. */
#pragma once

#include "builder/build_system.h"
#include "builder/device_code.h"

typedef struct {
  Str failure; /* why it could not be read, as a phrase; else empty */
  DeviceCode code;
  Map kernel_names; /* the set of them, as the sources have them */
  size_t kernel_count;
  bool is_unlinked; /* some of its device code is bitcode still */
  bool uses_rocm;   /* it names a library of ROCm, or a function of HIP's runtime */
  bool has_gcc_lto; /* it has the mark of an object that holds no machine code */
} ProductFile;

/* Reads `paths` as one. The tools of the ROCm at `rocm` unpack compressed device code. */
ProductFile product_file_read(Arena *arena, const StrVec *paths, const BuildSystem *system,
                              Str rocm);
