#include "lsp/background/reload.h"

#include "lsp/background/diagnostics.h"
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/watcher.h"
#include "lsp/client/scheduler.h"

enum { DISK_CHECK_SHARE = 20 };

void reload_documents(Client *client) {
  documents_invalidate(client);
  parse_scheduler_invalidate(client);
  scheduler_wake(client);
}

static void reload_projects(Client *client) {
  VEC_EACH (const Str, path, &client->configuration.faulty_files) diagnostics_clear(client, *path);
  reload_documents(client);
  parse_scheduler_stop(client);
  configuration_free_projects(&client->configuration);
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
  if (has_changed && client->phase == PHASE_RUNNING) reload_projects(client);
}

void reload_changes(Client *client) {
  Configuration *self = &client->configuration;
  uint64_t start = uv_hrtime();
  bool has_new_settings = configuration_has_any_root_moved(client), has_new_headers = false;
  VEC_EACH (Project *const, project, &self->projects) {
    has_new_settings |= project_settings_changed(*project);
    has_new_headers |= project_refresh(*project);
  }
  if (has_new_settings) {
    reload_projects(client);
  } else if (has_new_headers) {
    reload_documents(client);
    workspace_look_again(client);
  }
  parse_scheduler_check_disk(client);
  self->next_disk_check = start + (uv_hrtime() - start) * DISK_CHECK_SHARE;
}

void reload_changes_if_due(Client *client) {
  if (uv_hrtime() >= client->configuration.next_disk_check) reload_changes(client);
}

void reload_open_file_lists(Client *client) {
  VEC_EACH (Project *const, project, &client->configuration.projects) project_rescan(*project);
  parse_scheduler_rescan(client);
  reload_documents(client);
}

void reload_file_lists(Client *client) {
  reload_open_file_lists(client);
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
