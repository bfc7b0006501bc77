/* The layout of a struct in CUDA and in HIP, as far as the types of its members are spelled out. */
#pragma once

#include "model/file_model.h"

/* The vectors that CUDA aligns to 16 bytes and HIP to 32. CUDA 13 also has each as NAME_16a. */
#define WIDE_VECTORS "double4 long4 ulong4 longlong4 ulonglong4"

/* Which of WIDE_VECTORS a variable is or is an array of, through typedefs; else empty. */
Str wide_vector_of(FileModel *file, TokenId declarator);

typedef struct {
  TokenId name;     /* of the struct; 0 if it has none */
  TokenId moved;    /* the first member with another offset; 0 if only the size differs */
  size_t cuda, hip; /* that offset, or else the size */
  TokenVec causes;  /* the members that are wide vectors, in it or in the structs that it holds */
} LayoutChange;

/* `scope` is an index into Source.scopes. `causes` is empty unless the layout is known to differ.
 */
LayoutChange layout_change_of(FileModel *file, uint32_t scope);
