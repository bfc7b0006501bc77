/* What other files may know of a file, and how the engine reaches the project's index. */
#pragma once

#include "base/map.h"
#include "engine/options.h"
#include "syntax/source.h"

typedef struct {
  Str name;
  uint32_t offset;
  bool is_quoted;
  bool is_conditional;
  bool is_for_nvidia; /* an AMD build never reads it */
} OutlineInclude;

typedef enum {
  FACT_NAME,     /* declared; `value` is its namespace or class, `detail` its DeclarationKind */
  FACT_MACRO,    /* `value` is the body; `detail` counts the parameters, or is -1 */
  FACT_CONSTANT, /* a constant of the file or a namespace; `value` is its initialiser */
  FACT_KERNEL,   /* a __global__ function */
  FACT_USE,      /* a name of CUDA or HIP that the file uses, and whose row asks for a macro */
  FACT_RULE,     /* whatever a rule records; `name` starts with the rule's code */
} FactKind;

typedef struct Fact {
  FactKind kind;
  Str name, value;
  Str parameters; /* of a macro, with commas between */
  int detail;
  uint8_t least_arguments, most_arguments; /* of a function */
  bool is_member;
  bool is_conditional;
  const struct Fact *next; /* of the same name */
} Fact;

/* Copies all that it needs from the source. */
typedef struct {
  Str path;
  VEC(OutlineInclude) includes;
  Map facts; /* name to const Fact* */
  StrVec needed_macros;
  bool uses_gpu;        /* has any name of CUDA or HIP */
  bool needs_runtime;   /* ... outside any #if, before it includes the runtime */
  bool is_toolkit_copy; /* NVIDIA's own header, kept in the project */
} Outline;

/* `scratch` may be released afterwards. Code that is kept for NVIDIA gives no facts. */
Outline *outline_make(Arena *arena, Arena *scratch, Str path, const Source *source,
                      const Options *options);

/* The project index, as the engine sees it. What it returns lasts as long as the analysis runs. */
typedef struct {
  void *self;

  /* The project's file that an #include in `from` names; NULL for any other header. */
  const Outline *(*resolve)(void *self, Str from, const OutlineInclude *include);

  /* The text of each other file of the project in which `word` occurs. Slow: for rare cases. */
  StrVec (*files_with)(void *self, Arena *arena, Str word, Str except_path);
} Index;
