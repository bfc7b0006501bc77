#include "lsp/documents/projects.h"

#include "base/path.h"
#include "project/files/files.h"

void configuration_free_projects(Configuration *self) {
  VEC_EACH (Project *const, project, &self->projects) project_free(*project);
  arena_release(&self->arena);
  memset(&self->projects, 0, sizeof self->projects);
  self->roots_by_folder = (Map){0};
  self->faulty_files = (StrVec){0};
}

void configuration_release(Configuration *self) {
  configuration_free_projects(self);
  for (int layer = 0; layer < LAYER_COUNT; layer++) json_decref(self->layers[layer]);
  json_decref(self->overrides);
}

typedef struct {
  Str marked, guessed; /* the first is empty where nothing marks a root */
} Roots;

static const Roots *roots_of(Configuration *self, Str folder) {
  Roots *roots = map_get(&self->roots_by_folder, folder);
  if (roots) return roots;
  roots = ARENA_NEW(&self->arena, Roots);
  roots->marked = project_find_root(&self->arena, folder, STR(""));
  if (roots->marked.len == 0) roots->guessed = project_guess_root(&self->arena, folder);
  map_put(&self->arena, &self->roots_by_folder, str_copy(&self->arena, folder), roots);
  return roots;
}

Project *configuration_project(Client *client, Str folder, Str fallback) {
  Configuration *self = &client->configuration;
  const Roots *roots = roots_of(self, folder);
  Str root = roots->marked.len ? roots->marked : fallback.len ? fallback : roots->guessed;
  VEC_EACH (Project *const, project, &self->projects)
    if (str_eq(project_root(*project), root)) return *project;

  Project *project = project_new(root, self->overrides);
  VEC_PUSH(&self->arena, &self->projects, project);
  VEC_EACH (Document *const, open, &client->documents)
    if ((*open)->path.len) project_lend_buffer(project, (*open)->path, text_bytes((*open)->text));
  self->has_untold_problems |= project_settings(project)->problems.len > 0;
  return project;
}

Project *configuration_main_project(Client *client) {
  const StrVec *folders = &client->workspace.folders;
  if (folders->len) return configuration_project(client, folders->items[0], folders->items[0]);
  VEC_EACH (Document *const, open, &client->documents)
    if ((*open)->path.len)
      return configuration_project(client, path_folder((*open)->path), (*open)->workspace);
  Arena arena = {0};
  Str folder = current_folder(&arena);
  Project *project = configuration_project(client, folder, folder);
  arena_release(&arena);
  return project;
}

bool configuration_set_buffer(Client *client, Str path, const Str *text) {
  bool was_included = false;
  VEC_EACH (Project *const, project, &client->configuration.projects) {
    was_included |= project_has_read(*project, path);
    if (text)
      project_lend_buffer(*project, path, *text);
    else
      project_drop_buffer(*project, path);
  }
  return was_included;
}

bool configuration_has_any_root_moved(Client *client) {
  Arena arena = {0};
  bool has_moved = false;
  VEC_EACH (Document *const, open, &client->documents) {
    Str folder = path_folder((*open)->path);
    const Roots *roots = map_get(&client->configuration.roots_by_folder, folder);
    has_moved |= roots && !str_eq(roots->marked, project_find_root(&arena, folder, STR("")));
  }
  arena_release(&arena);
  return has_moved;
}

Str configuration_obstacle(Arena *arena, const Project *project) {
  VEC_EACH (const Problem, problem, &project_settings(project)->problems)
    if (!problem->is_in_table)
      return str_concat(arena, STR("fix the settings first: "), problem_text(arena, problem));
  return STR("");
}
