/*
 * What a worker tells of the project's own code, beside its diagnostics: the list "meaning". Each
 * item has its `kind`, a place, and `via` if it lies in an instantiation. Fact has the other
 * members.
 */
#pragma once

typedef enum {
  FACT_CALL,          /* at the name or operator; also the use of a field of the toolkit's */
  FACT_ENUMERATOR,    /* a value of a renumbered enumeration, where its number counts */
  FACT_TO_ENUMERATOR, /* a conversion of a number to such a type */
  FACT_PADDING,       /* at a member that is a vector, for which a struct gets padding */
  FACT_BYTES,         /* at a call that reads or writes the bytes of an object */
  FACT_CONSTANT,      /* at a constant's name or an `if`, with a value that the toolkit decides */
  FACT_SKIPPED,       /* what the preprocessor skipped */
  FACT_KIND_COUNT,
} FactKind;

/* The values of the question's member "meaning". For HIP, only what may differ is told. */
#define SIDE_HIP "hip"
#define SIDE_CUDA "cuda"

/* In place of a name such as "float3", for an argument that is no vector. */
#define NO_VECTOR "-"
