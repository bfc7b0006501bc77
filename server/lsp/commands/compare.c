/* Compares two records, and keeps the result as a diagnostic on the kernel. */
#include "base/path.h"
#include "compare/wording.h"
#include "lsp/background/diagnostics.h"
#include "lsp/client/scheduler.h"
#include "lsp/commands/background_job.h"
#include "lsp/commands/handlers.h"
#include "protocol/uri.h"

/* Of a member that is a URI or a path; empty if it is absent. */
static Str record_path(const FolderWork *work, const char *key) {
  Str given = json_str(json_at(work->params, key));
  if (str_starts_with(given, STR("file:"))) return uri_to_path(work->arena, given);
  return given.len ? path_resolve(work->arena, work->folders.items[0], given) : given;
}

static void *compare(FolderWork *work) {
  RunComparisonRequest request = {{record_path(work, "original"), record_path(work, "port")},
                                  record_path(work, "noise"),
                                  json_str(json_at(work->params, "tolerance")),
                                  json_str(json_at(work->params, "ignore"))};
  RunComparison *comparison = compare_records(work->arena, &request, &work->failure);
  if (!comparison) return NULL;
  if (!str_eq(path_name(request.paths[0]), path_name(request.paths[1])))
    for (int run = 0; run < 2; run++) comparison->names[run] = path_name(request.paths[run]);
  if (!comparison->kernel) return comparison;
  FileSet *files = ARENA_NEW(work->arena, FileSet);
  VEC_EACH (const Str, folder, &work->folders)
    if (!folder_work_add_files(work, files, *folder)) return NULL;
  comparison_locate(work->arena, comparison, files);
  return comparison;
}

static void forget_result(Client *client) {
  arena_release(&client->compared.arena);
  client->compared = (ComparedKernel){0};
  documents_invalidate(client);
  scheduler_hurry(client);
}

static void add_lines(StrBuf *out, const StrVec *sentences) {
  VEC_EACH (const Str, sentence, sentences) strbuf_format(out, "\n%.*s", STR_ARG(*sentence));
}

static void show_on_kernel(LspCall *call, const RunComparison *comparison, Str message) {
  Client *client = call->client;
  ComparedKernel *shown = &client->compared;
  shown->path = str_copy(&shown->arena, comparison->source->file->path);
  shown->name = str_copy(&shown->arena, comparison->kernel->name);
  shown->signature = str_copy(&shown->arena, comparison->kernel->signature);
  shown->message = str_copy(&shown->arena, message);

  Document *open = document_with_path(client, shown->path);
  Document *document = open ? open : document_load(client, shown->path);
  Range range;
  if (compared_kernel_range(document, &range)) {
    begin_object(&call->result, "location");
    put_string(&call->result, "uri", document->uri);
    put_range(&call->result, "range", document->text, range);
    end_object(&call->result);
  }
  if (!open) document_free(document);
}

static void announce(LspCall *call, const void *result, Arena *arena) {
  const RunComparison *comparison = result;
  ComparisonWording words = comparison_wording(arena, comparison);
  StrBuf message = {arena};
  strbuf_format(&message, "%c%s.", to_upper(words.headline.ptr[0]), words.headline.ptr + 1);
  add_lines(&message, &words.details);
  add_lines(&message, &words.notes);
  forget_result(call->client);
  begin_object(&call->result, NULL);
  put_bool(&call->result, "differs", comparison->difference.kind != RUNS_AGREE);
  put_string(&call->result, "message", strbuf_str(&message));
  if (comparison->source) show_on_kernel(call, comparison, strbuf_str(&message));
  end_object(&call->result);
}

void execute_compare(LspCall *call) {
  static const FolderTask TASK = {"Comparing two runs", compare, NULL, announce};
  bool has_original = json_str(json_at(call->params, "original")).len > 0;
  if (has_original != (json_str(json_at(call->params, "port")).len > 0)) {
    call_fail(call, ERROR_INVALID_PARAMS,
              "a comparison needs the records of the original and the port");
  } else if (has_original) {
    folder_job_start(call, &TASK, false);
  } else {
    forget_result(call->client);
    begin_object(&call->result, NULL);
    put_bool(&call->result, "differs", false);
    put_string(&call->result, "message",
               STR("The result of the last comparison is no longer shown."));
    end_object(&call->result);
  }
}
