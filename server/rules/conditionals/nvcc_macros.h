/* The macros that nvcc and CUDA's headers define, and what an #if makes of them. */
#pragma once

#include "rules/context.h"

typedef enum {
  GUARD_COMPILER = 1, /* __CUDACC__ */
  GUARD_VERSION = 2,  /* CUDART_VERSION */
  GUARD_ARCH = 4,     /* __CUDA_ARCH__ */
} GuardKind;

typedef struct {
  Str name;
  GuardKind kind;
  bool is_from_header; /* so that a host compiler sees it too */
  /* For a version: the part of CUDART_VERSION that it is, as `version % modulus / divisor`. */
  int modulus, divisor;
  int own_version; /* of a library with its own numbering: its value in CUDA 12.6 */
} GuardMacro;

extern const GuardMacro GUARD_MACROS[];
extern const size_t GUARD_MACRO_COUNT;

/*
 * The architecture and version that AMD counts as. The piece `cuda_stand_ins` has the same values.
 */
enum { MODEL_ARCH = 800, MODEL_VERSION = 12060 };

enum { NEWEST_ARCH = 1200 };

/* NULL for any other name, and for a macro that the project or a -D defines. */
const GuardMacro *guard_macro(RuleContext *cx, Str name);

/*
 * An NVIDIA GPU and CUDA version whose branches AMD could take. Zero leaves the macros undefined.
 */
typedef struct {
  int arch, version;
  bool has_compiler;
} Model;

typedef enum {
  PASS_DEVICE,
  PASS_HOST,
  PASS_PLAIN, /* a host compiler's */
  PASS_COUNT,
} Pass;

typedef struct {
  RuleContext *cx;
  Model model;
  Pass pass;
  bool is_unported; /* AMD as it is, whatever `model` says */
} Build;

/* Borrows `build`. */
World build_world(Build *build);

/* Which GuardKinds the tokens mention, through aliases too. */
unsigned guard_kinds_in(RuleContext *cx, Span span);

/* As under `#if __CUDA_ARCH__ < 600`, which a port keeps AMD out of. */
bool is_for_old_cuda(RuleContext *cx, uint32_t branch);
