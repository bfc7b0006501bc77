/* Choosing the GPUs and the ROCm version from the editor. */
#include "lsp/background/reload.h"
#include "lsp/commands/handlers.h"
#include "lsp/features/status.h"
#include "mappings/releases.h"

/* The usual choices. Any other GPU or version may be set too. */
void on_targets(LspCall *call) {
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  begin_array(out, "gpus");
  for (size_t i = 0; gpu_at(i); i++) {
    const Gpu *gpu = gpu_at(i);
    if (!(gpu->traits & GPU_COMMON)) continue;
    begin_object(out, NULL);
    put_string(out, "name", str_from(gpu->name));
    put_int(out, "lanes", gpu->lanes);
    put_string(out, "description", str_from(gpu->description));
    end_object(out);
  }
  end_array(out);
  begin_array(out, "rocmVersions");
  for (size_t i = 0; rocm_release_at(i); i++)
    put_string(out, NULL, str_format(call->arena, "%d.%d", VERSION_ARG(rocm_release_at(i)->rocm)));
  end_array(out);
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
