#include "lsp/session/configuration.h"

#include "base/path.h"
#include "lsp/features/diagnostics.h"
#include "lsp/session/handlers.h"
#include "project/files/files.h"

enum { DISK_CHECK_SHARE = 20 };

static void free_projects(Configuration *self) {
  VEC_EACH (Project *const, project, &self->projects) project_free(*project);
  arena_release(&self->arena);
  memset(&self->projects, 0, sizeof self->projects);
  self->roots_by_folder = (Map){0};
  self->faulty_files = (StrVec){0};
}

void configuration_release(Configuration *self) {
  free_projects(self);
  for (int layer = 0; layer < LAYER_COUNT; layer++) json_decref(self->layers[layer]);
  json_decref(self->overrides);
}

static void reload(Client *client) {
  VEC_EACH (const Str, path, &client->configuration.faulty_files) diagnostics_clear(client, *path);
  documents_invalidate(client);
  parse_scheduler_stop(client);
  free_projects(&client->configuration);
  workspace_invalidate(client);
  workspace_look_again(client);
  scheduler_refresh_views(client);
}

void configuration_set(Client *client, Layer layer, const json_t *settings) {
  Configuration *self = &client->configuration;
  json_t *copy = json_is_object(settings) ? json_deep_copy(settings) : NULL;
  json_decref(self->layers[layer]);
  self->layers[layer] = copy;

  json_t *merged = json_object(), *value;
  const char *key;
  for (int each = 0; each < LAYER_COUNT; each++)
    json_object_foreach(self->layers[each], key, value) {
      if (!json_is_null(value)) json_object_set(merged, key, value);
    }
  bool has_changed = !json_equal(merged, self->overrides);
  json_decref(self->overrides);
  self->overrides = merged;
  if (has_changed && client->phase == PHASE_RUNNING) reload(client);
}

static void take_section(void *context, const json_t *result) {
  Client *client = context;
  if (json_is_array(result)) configuration_set(client, LAYER_SECTION, json_array_get(result, 0));
}

static void ask_for_section(Client *client) {
  if (client->can.configuration)
    connection_request(client->connection, "workspace/configuration",
                       STR("{\"items\":[{\"section\":\"" SETTINGS_SECTION "\"}]}"), take_section,
                       client);
}

void configuration_subscribe(Client *client) {
  if (client->can.configuration_registration)
    connection_request(client->connection, "client/registerCapability",
                       STR("{\"registrations\":[{\"id\":\"settings\","
                           "\"method\":\"workspace/didChangeConfiguration\","
                           "\"registerOptions\":{\"section\":\"" SETTINGS_SECTION "\"}}]}"),
                       NULL, NULL);
  ask_for_section(client);
}

void on_did_change_configuration(LspCall *call) {
  const json_t *section = json_at(call->params, "settings." SETTINGS_SECTION);
  if (call->client->can.configuration && !json_is_object(section))
    ask_for_section(call->client);
  else
    configuration_set(call->client, LAYER_SECTION, section);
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
    if ((*open)->path.len) return document_project(*open);
  Arena arena = {0};
  Str folder = current_folder(&arena);
  Project *project = configuration_project(client, folder, folder);
  arena_release(&arena);
  return project;
}

void configuration_set_buffer(Client *client, Str path, const Str *text) {
  bool was_included = false;
  VEC_EACH (Project *const, project, &client->configuration.projects) {
    was_included |= project_has_read(*project, path);
    if (text)
      project_lend_buffer(*project, path, *text);
    else
      project_drop_buffer(*project, path);
  }
  if (was_included) documents_invalidate(client);
}

static bool has_any_root_moved(Client *client) {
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

void configuration_check_disk(Client *client) {
  Configuration *self = &client->configuration;
  uint64_t start = uv_hrtime();
  bool has_new_settings = has_any_root_moved(client), has_new_headers = false;
  VEC_EACH (Project *const, project, &self->projects) {
    has_new_settings |= project_settings_changed(*project);
    has_new_headers |= project_refresh(*project);
  }
  if (has_new_settings) {
    reload(client);
  } else if (has_new_headers) {
    documents_invalidate(client);
    workspace_invalidate(client);
  }
  parse_scheduler_check_disk(client);
  self->next_disk_check = start + (uv_hrtime() - start) * DISK_CHECK_SHARE;
}

void configuration_check_disk_if_due(Client *client) {
  if (uv_hrtime() >= client->configuration.next_disk_check) configuration_check_disk(client);
}

void configuration_rescan(Client *client) {
  VEC_EACH (Project *const, project, &client->configuration.projects) project_rescan(*project);
  parse_scheduler_rescan(client);
  documents_invalidate(client);
  workspace_invalidate(client);
}

void configuration_tell_problems(Client *client) {
  Configuration *self = &client->configuration;
  if (!self->has_untold_problems) return;
  self->has_untold_problems = false;
  VEC_EACH (Project *const, project, &self->projects) {
    const ProblemVec *problems = &project_settings(*project)->problems;
    VEC_EACH (const Problem, problem, problems) {
      bool is_known = strvec_contains(&self->faulty_files, problem->path);
      if (is_known) continue;
      client_tell_once(client, MESSAGE_WARNING,
                       str_concat(&client->scratch, STR("hipls settings: "),
                                  problem_text(&client->scratch, problem)));
      if (problem->path.len == 0) continue;
      VEC_PUSH(&self->arena, &self->faulty_files, problem->path);
      diagnostics_publish_problems(client, problem->path, problems);
    }
  }
}

Str configuration_obstacle(Arena *arena, const Project *project) {
  VEC_EACH (const Problem, problem, &project_settings(project)->problems)
    if (!problem->is_in_table)
      return str_concat(arena, STR("mend the settings first: "), problem_text(arena, problem));
  return STR("");
}
