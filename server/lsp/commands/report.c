/* Writes the HTML report into the user's cache folder, so that the workspace stays as it is. */
#include "report/report.h"
#include "base/path.h"
#include "compiler/pool/cache_folder.h"
#include "lsp/commands/background_job.h"
#include "lsp/commands/handlers.h"
#include "project/files/files.h"

static void show(LspCall *call, Str uri) {
  JsonWriter out = {{call->arena}};
  begin_object(&out, NULL);
  put_string(&out, "uri", uri);
  put_bool(&out, "external", true);
  end_object(&out);
  connection_request(call->client->connection, "window/showDocument", json_written(&out), NULL,
                     NULL);
}

/* Returns the path. */
static void *write_report(FolderWork *work) {
  Arena *arena = work->arena;
  FileSet file_set = {0};
  VEC_EACH (const Str, folder, &work->folders)
    if (!folder_work_add_files(work, &file_set, *folder)) return NULL;
  const Survey *survey = survey_make(arena, &file_set, &work->request);
  if (!survey) return NULL;

  Str cache = cache_folder(arena);
  Str path = str_format(arena, "%s/report-%.*s-%08x.html", cache.ptr,
                        STR_ARG(path_name(file_set.base)), str_hash(file_set.base));
  int err = cache.len ? folder_create(cache) : UV_ENOENT;
  if (err == 0) err = file_replace(path, report_html(arena, survey), 0600);
  if (err < 0)
    work->failure = str_format(arena, "cannot write %s: %s", path.ptr, file_error_text(err));
  return (void *)path.ptr;
}

static void announce(LspCall *call, const void *result, Arena *arena) {
  Str path = str_from(result);
  Str uri = client_uri(arena, call->client, path);
  if (json_is_true(json_at(call->params, "show")) && call->client->can.show_document)
    show(call, uri);
  begin_object(&call->result, NULL);
  put_string(&call->result, "uri", uri);
  put_string(&call->result, "path", path);
  put_string(&call->result, "message", str_concat(arena, STR("Wrote the report to "), path));
  end_object(&call->result);
}

void execute_report(LspCall *call) {
  static const FolderTask TASK = {"Writing the porting report", write_report, NULL, announce};
  folder_job_start(call, &TASK, false);
}
