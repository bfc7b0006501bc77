/* Lists of what is left: for a Porting view, a quickfix list, and "go to the next finding". */
#include "base/path.h"
#include "edits/rule.h"
#include "lsp/background/watcher.h"
#include "lsp/background/workspace_reply.h"
#include "lsp/documents/tally.h"
#include "lsp/documents/workspace.h"
#include "lsp/features/handlers.h"

static void put_finding(JsonWriter *out, Document *document, const Finding *finding) {
  const Fix *fix = finding_bulk_fix(finding);
  begin_object(out, NULL);
  put_string(out, "uri", document->uri);
  put_range(out, "range", document->text, finding->range);
  put_string(out, "code", str_from(finding->rule->code));
  put_int(out, "severity", finding->severity ? finding->severity : SEVERITY_HINT);
  put_string(out, "message", finding->message);
  put_string(out, "fix", str_from(!fix ? "none" : fix->kind == FIX_SAFE ? "safe" : "review"));
  end_object(out);
}

static Document *member_fetch(Client *client, const Member *member) {
  return member->open ? member->open : workspace_load(client, member->file);
}

static void member_release(Document *document) {
  if (document->is_open)
    documents_trim(document->client);
  else
    document_free(document);
}

/* Which findings are listed: `count` of them from the one numbered `first`. */
typedef struct {
  bool wants_all;
  size_t first, count;
} FindingPage;

static void put_findings(JsonWriter *out, Document *document, FindingPage page) {
  size_t seen = 0;
  VEC_EACH (Finding *const, finding, &document_analysis(document)->findings) {
    if (!page.wants_all && !finding_needs_person(*finding)) continue;
    if (seen >= page.first && seen - page.first < page.count) put_finding(out, document, *finding);
    seen++;
  }
}

static void put_all_findings(JsonWriter *out, Document *document, const ReplyPart *part) {
  put_findings(out, document, (FindingPage){true, part->first, part->count});
}

static void put_findings_for_person(JsonWriter *out, Document *document, const ReplyPart *part) {
  put_findings(out, document, (FindingPage){false, part->first, part->count});
}

/* The tallies tell which files a page touches, so no other is analysed. */
static void list_workspace(LspCall *call, FindingPage page) {
  WorkspaceReply *reply = workspace_reply_new(NULL);
  PartWriter *write = page.wants_all ? put_all_findings : put_findings_for_person;
  MemberVec members = workspace_members(call->arena, call->client);
  VEC_EACH (const Member, member, &members) {
    size_t count = page.wants_all ? member->tally.findings : tally_for_person(&member->tally);
    if (page.count == 0) break;
    if (count <= page.first) {
      page.first -= count;
      continue;
    }
    if (member->open) {
      JsonWriter items = {{call->arena}};
      put_findings(&items, member->open, page);
      workspace_reply_add_items(reply, &items);
      documents_trim(call->client);
    } else {
      workspace_reply_add_file(
          reply, (ReplyPart){write, *member->file, .first = page.first, .count = page.count});
    }
    count -= page.first;
    page.count -= count < page.count ? count : page.count;
    page.first = 0;
  }
  workspace_reply_send(reply, call);
}

/* Leaves `*count` alone if the parameter is absent. False, having failed the call, if it is bad. */
static bool read_count(LspCall *call, const char *key, size_t *count) {
  const json_t *value = json_at(call->params, key);
  if (!value || json_is_null(value)) return true;
  if (!json_is_integer(value) || json_integer_value(value) < 0) {
    call_fail(call, ERROR_INVALID_PARAMS, "\"%s\" must be a whole number, from 0", key);
    return false;
  }
  *count = (size_t)json_integer_value(value);
  return true;
}

/* False, having failed the call, if `textDocument` is given but is no good. */
static bool read_optional_document(LspCall *call, Document **document) {
  const json_t *identifier = json_at(call->params, "textDocument");
  *document = NULL;
  if (!identifier || json_is_null(identifier)) return true;
  *document = call_document_at(call, json_at(identifier, "uri"));
  return *document != NULL;
}

void on_findings(LspCall *call) {
  FindingPage page = {json_is_true(json_at(call->params, "all")), 0, SIZE_MAX};
  Document *document;
  if (!read_count(call, "offset", &page.first) || !read_count(call, "limit", &page.count) ||
      !read_optional_document(call, &document))
    return;
  if (document) {
    begin_array(&call->result, NULL);
    put_findings(&call->result, document, page);
    end_array(&call->result);
  } else if (!workspace_defers(call, on_findings)) {
    list_workspace(call, page);
  }
}

/* Writes the first finding past `*from`, or from the very edge if `from` is NULL. */
static bool put_next_in(LspCall *call, Document *document, const uint32_t *from, bool is_backward) {
  const FindingVec *findings = &document_analysis(document)->findings;
  for (size_t i = 0; i < findings->len; i++) {
    const Finding *finding = findings->items[is_backward ? findings->len - 1 - i : i];
    uint32_t start = finding->range.start;
    if (!finding_needs_person(finding) || (from && (is_backward ? start >= *from : start <= *from)))
      continue;
    put_finding(&call->result, document, finding);
    return true;
  }
  return false;
}

void on_next_finding(LspCall *call) {
  bool is_backward = json_is_true(json_at(call->params, "backward"));
  bool has_position = json_is_object(json_at(call->params, "position"));
  Document *here;
  uint32_t offset;
  if (!read_optional_document(call, &here)) return;
  if (here && has_position && !call_position(call, here, &offset)) return;
  if (here && put_next_in(call, here, has_position ? &offset : NULL, is_backward)) return;
  if (workspace_defers(call, on_next_finding)) return;

  MemberVec members = workspace_members(call->arena, call->client);
  Str name = !here ? STR("") : here->path.len ? here->path : here->uri;
  size_t first = 0; /* after this file, or when going backward, at it */
  while (first < members.len && str_compare(members.items[first].name, name) < !is_backward)
    first++;
  for (size_t i = 0; i < members.len; i++) {
    const Member *member =
        &members.items[(first + (is_backward ? members.len - 1 - i : i)) % members.len];
    if (!tally_for_person(&member->tally)) continue;
    Document *document = member_fetch(call->client, member);
    bool is_found = put_next_in(call, document, NULL, is_backward);
    member_release(document);
    if (is_found) return;
  }
}

static int compare_by_urgency(const void *left, const void *right) {
  const Member *a = left, *b = right;
  int order = compare_sizes(b->tally.blockers, a->tally.blockers);
  if (!order) order = compare_sizes(b->tally.manual, a->tally.manual);
  if (!order) order = compare_sizes(b->tally.review, a->tally.review);
  return order ? order : str_compare(a->name, b->name);
}

void on_summary(LspCall *call) {
  if (workspace_defers(call, on_summary)) return;
  JsonWriter *out = &call->result;
  MemberVec members = workspace_members(call->arena, call->client);
  VEC_SORT(&members, compare_by_urgency);
  Tally total = {0};
  begin_object(out, NULL);
  begin_array(out, "files");
  VEC_EACH (const Member, member, &members) {
    tally_add(&total, &member->tally);
    begin_object(out, NULL);
    put_string(out, "uri",
               member->open ? member->open->uri
                            : client_uri(call->arena, call->client, member->name));
    put_string(out, "path",
               member->file ? path_relative(call->arena, member->file->folder, member->name)
                            : path_name(member->name));
    put_tally(out, "tally", &member->tally);
    end_object(out);
  }
  end_array(out);
  put_tally(out, "tally", &total);
  put_int(out, "analyses", (int64_t)call->client->workspace.analysed_files);
  end_object(out);
}
