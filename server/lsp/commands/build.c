/* Ports and builds one folder as `hipls port --write --build` does. The server writes the files. */
#include "builder/build.h"
#include "base/path.h"
#include "lsp/background/reload.h"
#include "lsp/commands/background_job.h"
#include "lsp/commands/handlers.h"
#include "lsp/documents/port_history.h"
#include "lsp/edits/apply_edit.h"
#include "port/write/editor_text.h"

#define DEFAULT_BUILD_FOLDER "build-hip"

static void *port_and_build(FolderWork *work) {
  Arena *arena = work->arena;
  FileSet file_set = {0};
  if (work->folders.len > 1) {
    work->failure = STR("the workspace has several folders; open a file of the one to build");
    return NULL;
  }
  Str folder = work->folders.items[0], named = json_str(json_at(work->params, "buildFolder"));
  if (!folder_work_add_files(work, &file_set, folder)) return NULL;
  BuildRequest request = {
      &file_set, path_resolve(arena, folder, named.len ? named : STR(DEFAULT_BUILD_FOLDER)),
      .overrides = work->overrides, .flags = work->flags, .progress = work->request.progress};
  const json_t *arguments = json_at(work->params, "arguments");
  for (size_t i = 0; i < json_array_size(arguments); i++)
    VEC_PUSH(arena, &request.arguments, json_str(json_array_get(arguments, i)));
  BuildResult *result = ARENA_NEW(arena, BuildResult);
  *result = build_run(arena, &request);
  if (result->outcome == BUILD_IMPOSSIBLE) work->failure = result->failure;
  return result;
}

static void put_finding(LspCall *call, const BuildFinding *finding) {
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  put_string(out, "uri", client_uri(call->arena, call->client, finding->place.path));
  put_line_start(out, "range", finding->place.line ? finding->place.line - 1 : 0);
  put_string(out, "code", str_from(finding->rule->code));
  put_int(out, "severity", finding->severity);
  put_string(out, "message", finding->message);
  put_string(out, "fix", STR("none"));
  end_object(out);
}

static void announce(LspCall *call, const void *built, Arena *arena) {
  const BuildResult *result = built;
  JsonWriter *out = &call->result;
  VEC_EACH (const Problem, repair, &result->repairs)
    client_log(call->client, MESSAGE_INFO, problem_text(arena, repair));
  reload_file_lists(call->client);
  history_refresh(call->client);
  begin_object(out, NULL);
  put_bool(out, "succeeded", result->outcome == BUILD_SUCCEEDED);
  put_string(out, "message", build_result_text(arena, result));
  put_string(out, "log", client_uri(arena, call->client, result->log));
  begin_array(out, "findings");
  VEC_EACH (const BuildFinding, finding, &result->findings) put_finding(call, finding);
  end_array(out);
  begin_array(out, "products");
  VEC_EACH (const BuildProduct, product, &result->products) {
    begin_object(out, NULL);
    put_string(out, "uri", client_uri(arena, call->client, product->path));
    put_string(out, "text", build_product_text(arena, product));
    end_object(out);
  }
  end_array(out);
  end_object(out);
}

static bool are_all_saved(LspCall *call) {
  VEC_EACH (Document *const, open, &call->client->documents) {
    Str path = (*open)->path, bytes;
    if (path.len == 0 || !path_is_within_any(path, &call->client->workspace.folders) ||
        file_read(call->arena, path, &bytes) < 0 ||
        editor_text_is_saved(call->arena, text_bytes((*open)->text), bytes))
      continue;
    call_fail(call, ERROR_REQUEST_FAILED,
              "save %.*s first, because a build reads the files on disk", STR_ARG(path_name(path)));
    return false;
  }
  return true;
}

static bool are_strings(const json_t *list) {
  for (size_t i = 0; i < json_array_size(list); i++)
    if (!json_is_string(json_array_get(list, i))) return false;
  return !list || json_is_array(list);
}

void execute_port_and_build(LspCall *call) {
  static const FolderTask TASK = {"Porting and building", port_and_build, NULL, announce,
                                  .compiles = true,       .writes = true};
  if (!json_is_true(json_at(call->params, "trusted")))
    call_fail(call, ERROR_REQUEST_FAILED,
              "a build runs the project's code, so it needs a workspace that you trust");
  else if (!are_strings(json_at(call->params, "arguments")))
    call_fail(call, ERROR_INVALID_PARAMS, "\"arguments\" must be a list of strings");
  else if (pending_edit_is_possible(call, true) && are_all_saved(call))
    folder_job_start(call, &TASK, false);
}
