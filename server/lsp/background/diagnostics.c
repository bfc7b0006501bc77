#include "lsp/background/diagnostics.h"

#include "base/lines.h"
#include "compare/kernel_source.h"
#include "edits/rule.h"
#include "lsp/background/watcher.h"
#include "lsp/client/scheduler.h"
#include "protocol/values.h"

enum { USUAL_DIAGNOSTIC_BYTES = 256 };

static void put_tags(JsonWriter *out, const Capabilities *can, const Finding *finding) {
  bool is_unnecessary = finding->is_unnecessary && can->unnecessary_tag;
  bool is_deprecated = finding->is_deprecated && can->deprecated_tag;
  if (!is_unnecessary && !is_deprecated) return;
  begin_array(out, "tags");
  if (is_unnecessary) put_int(out, NULL, TAG_UNNECESSARY);
  if (is_deprecated) put_int(out, NULL, TAG_DEPRECATED);
  end_array(out);
}

static void put_related(JsonWriter *out, Document *document, const Finding *finding) {
  if (finding->related.len == 0 || !document->client->can.related_information) return;
  begin_array(out, "relatedInformation");
  VEC_EACH (const Related, related, &finding->related) {
    begin_object(out, NULL);
    begin_object(out, "location");
    if (related->path.len) {
      put_string(out, "uri", client_uri(out->text.arena, document->client, related->path));
      put_line_start(out, "range", related->line);
    } else {
      put_string(out, "uri", document->uri);
      put_range(out, "range", document->text, related->range);
    }
    end_object(out);
    put_string(out, "message", related->message);
    end_object(out);
  }
  end_array(out);
}

void put_diagnostic(JsonWriter *out, Document *document, const Finding *finding) {
  begin_object(out, NULL);
  put_range(out, "range", document->text, finding->range);
  put_int(out, "severity", finding->severity);
  put_string(out, "code", str_from(finding->rule->code));
  put_raw(out, "source", STR("\"hipls\""));
  put_string(out, "message", finding->message);
  put_tags(out, &document->client->can, finding);
  put_related(out, document, finding);
  end_object(out);
}

/* A diagnostic that comes from no rule. */
static void put_notice(JsonWriter *out, Text *text, Range range, Severity severity, Str message) {
  begin_object(out, NULL);
  put_range(out, "range", text, range);
  put_int(out, "severity", severity);
  put_raw(out, "source", STR("\"hipls\""));
  put_string(out, "message", message);
  end_object(out);
}

static void put_findings(JsonWriter *out, Document *document, size_t most) {
  const FindingVec *findings = &document_analysis(document)->findings;
  Severity mildest = document->is_open ? SEVERITY_HINT : SEVERITY_WARNING;
  size_t quota[SEVERITY_HINT + 1] = {0}, room = most, omitted = 0;
  VEC_EACH (Finding *const, finding, findings) {
    Severity severity = (*finding)->severity;
    quota[severity] += severity != SEVERITY_OFF && severity <= mildest;
  }
  for (int severity = SEVERITY_ERROR; severity <= SEVERITY_HINT; severity++) {
    size_t granted = quota[severity] < room ? quota[severity] : room;
    omitted += quota[severity] - granted;
    room -= quota[severity] = granted;
  }
  document->shown_diagnostics = (uint32_t)(most - room);
  strbuf_reserve(&out->text, (most - room) * USUAL_DIAGNOSTIC_BYTES);
  VEC_EACH (Finding *const, finding, findings) {
    if (quota[(*finding)->severity] == 0) continue;
    quota[(*finding)->severity]--;
    put_diagnostic(out, document, *finding);
  }
  if (omitted == 0) return;
  const char *advice =
      most < MOST_DIAGNOSTICS
          ? "Open the file to see its findings."
          : "Porting the file still applies their fixes, and the porting report counts them.";
  put_notice(out, document->text, (Range){0, 0}, SEVERITY_INFORMATION,
             str_format(&document->client->scratch, "%zu more %s not shown. %s", omitted,
                        omitted == 1 ? "finding is" : "findings are", advice));
}

bool compared_kernel_range(Document *document, Range *range) {
  Client *client = document->client;
  const ComparedKernel *compared = &client->compared;
  if (compared->path.len == 0 || !str_eq(compared->path, document->path) || document->refusal)
    return false;
  const Source *source = source_parse(&client->scratch, text_bytes(document->text));
  const Function *kernel = find_kernel_definition(
      &client->scratch, source, &(RecordedKernel){0, compared->name, compared->signature});
  if (kernel) *range = token_range(source, kernel->name);
  return kernel != NULL;
}

uint32_t put_diagnostics(JsonWriter *out, const char *key, Document *document, size_t most) {
  Client *client = document->client;
  begin_array(out, key);
  size_t start = out->text.len;
  Range kernel;
  if (document->is_open && compared_kernel_range(document, &kernel))
    put_notice(out, document->text, kernel, SEVERITY_ERROR, client->compared.message);
  if (!document->refusal)
    put_findings(out, document, most);
  else if (document->language && client->workspace.is_active)
    put_notice(out, document->text, (Range){0, 0}, SEVERITY_WARNING,
               str_format(&client->scratch, "Not checked: %s.", document->refusal));
  Str items = str_skip(json_written(out), start);
  uint32_t hash = items.len ? str_hash(items) | 1 : 0;
  end_array(out);
  return hash;
}

static JsonWriter begin_publication(Client *client, Str uri) {
  JsonWriter out = {{&client->scratch}};
  begin_object(&out, NULL);
  put_string(&out, "uri", uri);
  return out;
}

static void send_publication(Client *client, JsonWriter *out) {
  end_object(out);
  if (!client_pulls_diagnostics(client) && client->phase == PHASE_RUNNING)
    connection_notify(client->connection, "textDocument/publishDiagnostics", json_written(out));
}

void diagnostics_publish(Document *document) {
  Client *client = document->client;
  document->tally = analysis_tally(document_analysis(document));
  if (!client->workspace.is_active && document_shows_gpu(document)) workspace_activate(client);
  JsonWriter out = begin_publication(client, document->uri);
  if (document->is_open && client->can.diagnostic_version)
    put_int(&out, "version", document->version);
  uint32_t hash = put_diagnostics(&out, "diagnostics", document, MOST_DIAGNOSTICS);
  bool has_changed = hash != document->diagnostics_hash;
  if (has_changed || document->state == NEEDS_PUBLISHING) send_publication(client, &out);
  if (has_changed && document->state == NEEDS_RECHECK) scheduler_refresh_views(client);
  document->diagnostics_hash = hash;
  document->state = SHOWN;
}

void diagnostics_publish_closed(Client *client, Str path, Str diagnostics) {
  JsonWriter out = begin_publication(client, client_uri(&client->scratch, client, path));
  put_raw(&out, "diagnostics", diagnostics);
  send_publication(client, &out);
}

void diagnostics_publish_edited(Client *client) {
  VEC_EACH (Document *const, open, &client->documents) {
    if ((*open)->state != NEEDS_PUBLISHING) continue;
    if (client->phase != PHASE_RUNNING || connection_is_congested(client->connection)) return;
    diagnostics_publish(*open);
    documents_tidy(client);
  }
}

void diagnostics_publish_problems(Client *client, Str path, const ProblemVec *problems) {
  Document *file = document_load(client, path);
  Lines lines = lines_index(&client->scratch, text_bytes(file->text));
  JsonWriter out = begin_publication(client, file->uri);
  begin_array(&out, "diagnostics");
  VEC_EACH (const Problem, problem, problems) {
    if (!str_eq(problem->path, path)) continue;
    bool has_line = problem->line > 0 && problem->line <= lines.starts.len;
    Range range = lines_range(&lines, has_line ? problem->line - 1 : 0);
    if (problem->column > 0 && problem->column <= range.end - range.start)
      range.start += problem->column - 1;
    put_notice(&out, file->text, range, SEVERITY_ERROR, problem->message);
  }
  end_array(&out);
  send_publication(client, &out);
  document_free(file);
}

void diagnostics_clear(Client *client, Str path) {
  diagnostics_publish_closed(client, path, STR("[]"));
}

void diagnostics_clear_document(const Document *document) {
  JsonWriter out = begin_publication(document->client, document->uri);
  put_raw(&out, "diagnostics", STR("[]"));
  send_publication(document->client, &out);
}
