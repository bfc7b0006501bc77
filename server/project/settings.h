/* The keys of .hipls.json. Flags and editor settings arrive as the same JSON, and override it. */
#pragma once

#include "model/options.h"

#include <jansson.h>

#define SETTINGS_FILE ".hipls.json"

/* Something wrong with the set-up. The rest of it still serves. */
typedef struct {
  Str path;              /* empty for a flag or an editor's setting */
  uint32_t line, column; /* from 1; 0 when unknown */
  Str message;
  bool is_in_table; /* of mappings: a port can go on without the row */
} Problem;

typedef VEC(Problem) ProblemVec;

/* "path:line:column: message", as far as known. */
Str problem_text(Arena *arena, const Problem *problem);

/* All paths are absolute. */
typedef struct {
  Options options;        /* "rocmVersion", "arch", "defines", "only", "skip", "renames" */
  bool rocm_is_assumed;   /* no version was set, and no ROCm was found */
  StrVec include_paths;   /* "includePaths" */
  StrVec excludes;        /* "exclude": patterns as in .gitignore */
  Str rocm_path;          /* "rocmPath", else $ROCM_PATH, else what was found; may be empty */
  Str cuda_path;          /* "cudaPath", else $CUDA_PATH; may be empty */
  Str build_path;         /* "buildPath": the folder of compile_commands.json; may be empty */
  StrVec mapping_files;   /* "mappings" */
  StrVec exempt_names;    /* "exempt" */
  bool prefers_roc;       /* "libraries": "hip" or "roc" */
  bool inlay_hints;       /* "inlayHints" */
  bool code_lens;         /* "codeLens" */
  bool preview;           /* "preview": parse the ported text as HIP while editing */
  bool standalone;        /* "mode": "standalone" or "companion" */
  uint32_t memory_budget; /* "memoryBudget": MiB for parsed translation units */
  uint32_t time_limit;    /* "timeLimit": seconds of CPU for one parse */
  Str header_folder;      /* "headerFolder", else the root */
  Str compat_path;        /* the header there. If it exists, "style" is "header" unless it is set */
  ProblemVec problems;
} Settings;

/*
 * The defaults, then `root`/.hipls.json, then `overrides` (an object, or NULL), in which null
 * values count as unset. Relative paths start at `root`, which is absolute. Never fails: a value
 * that is not valid is left out, and listed in `problems`. No value holds a line break or a NUL,
 * and the GPUs and the header folder are safe to write into a build file and an #include.
 */
Settings *settings_load(Arena *arena, Str root, const json_t *overrides);
