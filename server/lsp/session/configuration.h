/* A client's settings, and the projects that are loaded with them. */
#pragma once

#include "lsp/session/server.h"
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

void configuration_release(Configuration *self);

/* Copies `settings`; anything but an object empties the layer. */
void configuration_set(Client *client, Layer layer, const json_t *settings);

/* Asks for the editor's settings, now and whenever they change. */
void configuration_subscribe(Client *client);

/*
 * The project of the files in `folder`. If nothing marks its root, that is `fallback`, or a guess
 * if that is empty. Do not keep it past the present callback: a change of settings frees it.
 */
Project *configuration_project(Client *client, Str folder, Str fallback);

/* That of the first workspace folder, else of an open file, else of the current folder. */
Project *configuration_main_project(Client *client);

/* Makes every project read `path` from `*text`, or from the disk if `text` is NULL. */
void configuration_set_buffer(Client *client, Str path, const Str *text);

/* Notices settings and headers that changed on disk. It costs a stat() for each. */
void configuration_check_disk(Client *client);

/* The same, as long as that takes a small share of the time. */
void configuration_check_disk_if_due(Client *client);

/* For when files have come or gone. */
void configuration_rescan(Client *client);

/* Tells the user what is wrong with the settings of newly loaded projects. */
void configuration_tell_problems(Client *client);

/* Why a whole port should not go ahead with the project's settings; else empty. */
Str configuration_obstacle(Arena *arena, const Project *project);
