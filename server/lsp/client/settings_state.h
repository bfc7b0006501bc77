/* A client's settings, and the projects that are loaded with them. */
#pragma once

#include "project/project.h"

#define SETTINGS_SECTION "hipls"

/* A later layer overrides an earlier one, and each overrides .hipls.json. */
typedef enum { LAYER_FLAGS, LAYER_INITIAL, LAYER_SECTION, LAYER_TARGET, LAYER_COUNT } Layer;

typedef struct {
  json_t *layers[LAYER_COUNT];
  json_t *overrides; /* the layers, merged */
  Arena arena;
  VEC(Project *) projects;
  Map roots_by_folder;
  StrVec faulty_files;
  bool has_untold_problems;
  uint64_t next_disk_check;
} Configuration;
