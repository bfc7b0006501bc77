/* The keys of .hipls.json. Flags and editor settings arrive as the same JSON, and override it. */
#pragma once

#include "model/options.h"
#include "project/files/problem.h"
#include "project/files/settings_file.h"

#include <jansson.h>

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
