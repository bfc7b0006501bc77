/* The enumerations whose enumerators have other numbers in HIP than in CUDA. */
#pragma once

#include "model/options.h"

typedef struct {
  Str cuda, hip; /* `hip` is the name that a port for the target writes */
  int64_t cuda_number, hip_number;
} Enumerator;

/* A type. Start zeroed for none. */
typedef struct {
  Str name;    /* as it was asked for */
  size_t id;   /* from 1; all names of a type share it */
  bool is_hip; /* the name is HIP's, so the code may count on HIP's numbers already */
} Enumeration;

/* `id` is 0 unless the numbers of that type differ. It borrows `name`. */
Enumeration enumeration_named(Str name);

/* The same for the type of one of CUDA's enumerators. */
Enumeration enumeration_of(Str cuda_enumerator);

/* Whether `name` is an enumerator of the type, in CUDA or in HIP. `type.id` must not be 0. */
bool names_enumerator(Enumeration type, Str name);

/* The names of such types, CUDA's and HIP's, separated by spaces; empty past the last `index`. */
Str enumeration_names(size_t index);

typedef VEC(Enumerator) EnumeratorVec;

/* Those that the target has, one for each of CUDA's numbers. `type.id` must not be 0. */
EnumeratorVec enumerators_of(Arena *arena, const Options *options, Enumeration type);

/* These return NULL if no enumerator has the number. */
const Enumerator *with_cuda_number(const EnumeratorVec *all, int64_t number);
const Enumerator *with_hip_number(const EnumeratorVec *all, int64_t number);

static inline bool is_renumbered(const Enumerator *self) {
  return self && self->cuda_number != self->hip_number;
}

/*
 * The enumerator that code means by `number`, if HIP numbers it differently; else NULL. In HIP
 * code, one of HIP's own numbers means what it says.
 */
const Enumerator *meant_by_number(const EnumeratorVec *all, Enumeration type, int64_t number);

/* The first that has another number; NULL if there is none. */
const Enumerator *first_renumbered(const EnumeratorVec *all);

/* Whether few enough differ for a conditional expression to convert them all. */
bool can_convert_in_place(const EnumeratorVec *all);

/* Whether the type reports errors. Its numbers are mostly printed, or passed on as they are. */
bool is_status(Enumeration type);

/* "CUBLAS_OP_N is 0, but HIPBLAS_OP_N is 111". */
Str describe_renumbering(Arena *arena, const Enumerator *enumerator);
