#include "lsp/background/parse_results.h"

#include "lsp/client/scheduler.h"
#include "project/files/files.h"

/* Offsets into a closed file are into its bytes, which an editor may hold in another form. */
static bool can_edit(Document *document, Str path) {
  Client *client = document->client;
  if (path.len == 0 || document_with_path(client, path)) return true;
  if (file_info(path).type == FILE_MISSING) return client_creates_files(client);
  Str bytes;
  Document *file = document_load(client, path);
  bool is_same = !file->is_raw && file_read(&client->scratch, path, &bytes) == 0 &&
                 str_eq(bytes, text_bytes(file->text));
  document_free(file);
  return is_same;
}

static Fix *copy_fix(Arena *arena, Document *document, const Fix *fix) {
  Fix *copy = ARENA_NEW(arena, Fix);
  *copy = (Fix){fix->kind, str_copy(arena, fix->title), str_copy(arena, fix->check)};
  VEC_EACH (const Edit, edit, &fix->edits) {
    if (!can_edit(document, edit->path)) return NULL;
    VEC_PUSH(arena, &copy->edits,
             (Edit){edit->range, str_copy(arena, edit->text), .path = str_copy(arena, edit->path)});
  }
  VEC_EACH (const Requirement, each, &fix->requirements)
    VEC_PUSH(arena, &copy->requirements,
             (Requirement){each->kind, str_copy(arena, each->name), each->needed_at});
  return copy;
}

static Finding *copy_finding(Arena *arena, Document *document, const Finding *finding) {
  Finding *copy = ARENA_NEW(arena, Finding);
  *copy = (Finding){finding->range, finding->rule, finding->severity,
                    str_copy(arena, finding->message)};
  VEC_EACH (const Related, related, &finding->related)
    VEC_PUSH(arena, &copy->related,
             (Related){related->range, str_copy(arena, related->message),
                       str_copy(arena, related->path), related->line});
  VEC_EACH (Fix *const, fix, &finding->fixes) {
    Fix *kept = copy_fix(arena, document, *fix);
    if (kept) VEC_PUSH(arena, &copy->fixes, kept);
  }
  return copy;
}

/* A parse does not see all that code generation does, so this never promises that it compiles. */
static const char *summary_of(const Document *document, CheckOutcome verdict) {
  if (!document_settings(document)->preview) return NULL;
  switch (verdict) {
  case CHECK_NO_ERRORS: return "Clang finds no errors in the port";
  case CHECK_ERRORS: return "Clang finds errors in the port";
  default: return NULL;
  }
}

void parse_results_show(Document *document, const PreviewResult *result) {
  Client *client = document->client;
  Parsing *parsing = &document->parsing;
  CompilerFindings compiler_findings = {0};
  Arena *arena = &compiler_findings.arena;
  VEC_EACH (const Range, name, &result->ported_file->own_names)
    VEC_PUSH(arena, &compiler_findings.own_names, *name);
  VEC_EACH (const PreviewFinding, finding, &result->findings)
    if (finding->here)
      VEC_PUSH(arena, &compiler_findings.findings, copy_finding(arena, document, finding->here));
  const CompilerFindings *shown = &document->compiler_findings;
  if (compiler_findings.findings.len + compiler_findings.own_names.len + shown->findings.len +
      shown->own_names.len)
    document_set_compiler_findings(document, compiler_findings);

  const char *summary = summary_of(document, result->outcome);
  if (summary != parsing->summary) scheduler_refresh_views(client);
  parsing->summary = summary;
  parsing->verdict = result->outcome;
  parsing->revision = document->revision;
  arena_reset(&parsing->arena);
  parsing->inactive = (RangeVec){0};
  VEC_EACH (const Range, range, &result->inactive)
    VEC_PUSH(&parsing->arena, &parsing->inactive, *range);
  if (result->outcome == CHECK_UNAVAILABLE && client->workspace.is_active)
    client_tell_once(client, MESSAGE_INFO, result->why);
}
