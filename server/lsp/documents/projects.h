/* The projects that a client's files belong to, each loaded with the client's settings. */
#pragma once

#include "lsp/client/client.h"

/* Frees the projects and the settings. No parse may be using them. */
void configuration_release(Configuration *self);

/* They are loaded again when they are next asked for. No parse may be using them. */
void configuration_free_projects(Configuration *self);

/*
 * The project of the files in `folder`. If nothing marks its root, that is `fallback`, or a guess
 * if that is empty. Do not keep it past the present callback: a change of settings frees it.
 */
Project *configuration_project(Client *client, Str folder, Str fallback);

/* That of the first workspace folder, else of an open file, else of the current folder. */
Project *configuration_main_project(Client *client);

/* Makes every project read `path` from `*text`, or from the disk if `text` is NULL. Returns whether
 * an analysis has read that file, and is stale now. */
bool configuration_set_buffer(Client *client, Str path, const Str *text);

/* Whether an open file would now belong to another project. It looks at the disk. */
bool configuration_has_any_root_moved(Client *client);

/* Why a whole port should not go ahead with the project's settings; else empty. */
Str configuration_obstacle(Arena *arena, const Project *project);
