/* Choosing the GPUs and the ROCm version from the editor. */
#include "lsp/background/reload.h"
#include "lsp/commands/handlers.h"
#include "lsp/features/status.h"

/* The usual choices. Any other GPU or version may be set too. */
static const struct {
  const char *name, *description;
} GPUS[] = {
    {"gfx908", "Instinct MI100"},           {"gfx90a", "Instinct MI210 and MI250"},
    {"gfx942", "Instinct MI300 and MI325"}, {"gfx950", "Instinct MI350 and MI355"},
    {"gfx1030", "Radeon RX 6800 and 6900"}, {"gfx1100", "Radeon RX 7900"},
    {"gfx1101", "Radeon RX 7700 and 7800"}, {"gfx1151", "Ryzen AI Max"},
    {"gfx1200", "Radeon RX 9060"},          {"gfx1201", "Radeon RX 9070"},
};

void on_targets(LspCall *call) {
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  begin_array(out, "gpus");
  for (size_t i = 0; i < COUNT_OF(GPUS); i++) {
    begin_object(out, NULL);
    put_string(out, "name", str_from(GPUS[i].name));
    put_int(out, "lanes", gpu_lanes(str_from(GPUS[i].name)));
    put_string(out, "description", str_from(GPUS[i].description));
    end_object(out);
  }
  end_array(out);
  put_raw(out, "rocmVersions",
          STR("[\"7.1\",\"7.0\",\"6.4\",\"6.3\",\"6.2\",\"6.1\",\"6.0\",\"5.7\"]"));
  end_object(out);
}

void execute_set_target(LspCall *call) {
  static const char *const KEYS[] = {"arch", "rocmVersion"};
  Client *client = call->client;
  json_t *target = json_object();
  json_object_update(target, client->configuration.layers[LAYER_TARGET]);
  for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
    json_t *value = json_object_get(call->params, KEYS[i]);
    if (value) json_object_set(target, KEYS[i], value);
  }
  Str root = project_root(configuration_main_project(client));
  const Settings *settings = settings_load(call->arena, root, target);
  const Problem *fault = NULL;
  VEC_EACH (const Problem, problem, &settings->problems)
    if (problem->path.len == 0) fault = problem;
  if (fault) {
    call_fail(call, ERROR_REQUEST_FAILED, "%s", fault->message.ptr);
  } else {
    configuration_set(client, LAYER_TARGET, target);
    put_status(&call->result, client, project_settings(configuration_main_project(client)));
  }
  json_decref(target);
}
