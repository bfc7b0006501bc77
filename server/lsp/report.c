/* Writes the HTML report into the user's cache folder, so that the workspace stays as it is. */
#include "report/report.h"
#include "base/path.h"
#include "lsp/folders.h"
#include "lsp/handlers.h"
#include "project/files.h"

/* Empty if the user has no home. */
static Str cache_folder(Arena *arena) {
  Str cache = str_from(getenv("XDG_CACHE_HOME"));
  if (path_is_absolute(cache)) return path_resolve(arena, cache, STR("hipls"));
  char home[4096];
  size_t size = sizeof home;
  if (uv_os_homedir(home, &size) < 0) return STR("");
  return path_resolve(arena, (Str){home, size}, STR(".cache/hipls"));
}

static void show(LspCall *call, Str uri) {
  JsonWriter out = {{call->arena}};
  begin_object(&out, NULL);
  put_string(&out, "uri", uri);
  put_bool(&out, "external", true);
  end_object(&out);
  connection_request(call->client->connection, "window/showDocument", json_written(&out), NULL,
                     NULL);
}

void execute_report(LspCall *call) {
  Arena *arena = call->arena;
  StrVec folders = folders_chosen(call);
  Tree tree = {0};
  VEC_EACH (const Str, folder, &folders)
    if (!folders_add_to_tree(call, arena, &tree, *folder)) return;
  if (folders.len == 0) return;

  Str cache = cache_folder(arena);
  Str path = str_format(arena, "%s/report-%.*s-%08x.html", cache.ptr, STR_ARG(path_name(tree.base)),
                        str_hash(tree.base));
  int err = cache.len ? folder_create(cache) : UV_ENOENT;
  if (err == 0)
    err =
        file_replace(path, report_html(arena, survey_make(arena, &tree, &(PlanRequest){0})), 0600);
  if (err < 0) {
    call_fail(call, ERROR_REQUEST_FAILED, "cannot write %s: %s", path.ptr, file_error_text(err));
    return;
  }
  Str uri = client_uri(arena, call->client, path);
  if (json_is_true(json_at(call->params, "show")) && call->client->can.show_document)
    show(call, uri);
  begin_object(&call->result, NULL);
  put_string(&call->result, "uri", uri);
  put_string(&call->result, "path", path);
  put_string(&call->result, "message", str_concat(arena, STR("Wrote the report to "), path));
  end_object(&call->result);
}
