#include "report/sarif.h"

#include "base/path.h"
#include "base/utf8.h"
#include "engine/registry.h"
#include "protocol/uri.h"

#define ROOT_ID "SRCROOT"

static json_t *text_object(Arena *arena, Str text) {
  return json_pack("{so}", "text", text_json(arena, text));
}

/* In a message, brackets make a link and braces a placeholder. */
static json_t *message_of(Arena *arena, Str text) {
  StrBuf out = {arena};
  bool has_link = str_contains(text, STR("]("));
  for (size_t i = 0; i < text.len; i++) {
    char c = text.ptr[i];
    if (has_link && (c == '[' || c == ']')) strbuf_add_char(&out, '\\');
    if (c == '{' || c == '}') strbuf_add_char(&out, c);
    strbuf_add_char(&out, c);
  }
  return text_object(arena, strbuf_str(&out));
}

static Str folder_uri(Arena *arena, Str folder) {
  Str uri = uri_from_path(arena, folder);
  return str_ends_with(uri, STR("/")) ? uri : str_concat(arena, uri, STR("/"));
}

static json_t *artifact(Arena *arena, Str root, Str path) {
  if (path.len == 0) return json_pack("{ss}", "uri", "stdin");
  Str uri = uri_from_path(arena, path);
  if (!path_is_within(path, root) || path.len == root.len)
    return json_pack("{so}", "uri", text_json(arena, uri));
  Str relative = str_skip(uri, folder_uri(arena, root).len);
  return json_pack("{so ss}", "uri",
                   text_json(arena, str_replace_all(arena, relative, STR(":"), STR("%3A"))),
                   "uriBaseId", ROOT_ID);
}

static uint32_t utf16_length(Str text) {
  uint32_t units = 0;
  while (text.len) {
    size_t size = utf8_decode(text, NULL);
    units += size == 4 ? 2 : 1;
    text = str_skip(text, size ? size : 1);
  }
  return units;
}

/* Moves the file's cursor to `offset`. */
static Place advance(SarifFile *file, uint32_t offset) {
  Place place = place_of(file->lines, offset);
  uint32_t start = offset - (place.column - 1);
  if (file->offset <= start || file->offset > offset) {
    file->offset = start;
    file->column = 0;
  }
  file->column += utf16_length(str_slice(file->lines->text, file->offset, offset));
  file->offset = offset;
  return (Place){place.line, file->column + 1};
}

static json_t *location(Arena *arena, SarifFile *file, Range range) {
  Place start = advance(file, range.start);
  SarifFile ahead = *file;
  Place end = advance(&ahead, range.end);
  return json_pack("{s{so s{si si si si}}}", "physicalLocation", "artifactLocation",
                   artifact(arena, file->root, file->path), "region", "startLine", (int)start.line,
                   "startColumn", (int)start.column, "endLine", (int)end.line, "endColumn",
                   (int)end.column);
}

json_t *sarif_result(Arena *arena, SarifFile *file, const Finding *finding) {
  const char *level =
      finding->severity <= SEVERITY_WARNING ? severity_name(finding->severity) : "note";
  json_t *result = json_pack("{ss ss so s[o] s{ss ss}}", "ruleId", finding->rule->code, "level",
                             level, "message", message_of(arena, finding->message), "locations",
                             location(arena, file, finding->range), "properties", "severity",
                             severity_name(finding->severity), "fix",
                             finding_fix_name(finding) ? finding_fix_name(finding) : "none");
  if (finding->related.len == 0) return result;
  json_t *related = json_array();
  VEC_EACH (const Related, other, &finding->related) {
    SarifFile elsewhere = *file;
    json_t *item = location(arena, &elsewhere, other->range);
    json_object_set_new(item, "id", json_integer((json_int_t)json_array_size(related)));
    json_object_set_new(item, "message", message_of(arena, other->message));
    json_array_append_new(related, item);
  }
  json_object_set_new(result, "relatedLocations", related);
  return result;
}

static json_t *all_rules(Arena *arena) {
  json_t *rules = json_array();
  for (size_t i = 0; i < rule_count(); i++) {
    const Rule *rule = rule_at(i);
    json_array_append_new(rules, json_pack("{ss s{ss} s{ss} s{ss so}}", "id", rule->code,
                                           "shortDescription", "text", rule_page(rule)->summary,
                                           "fullDescription", "text", rule_page(rule)->explanation,
                                           "help", "text", rule_page(rule)->explanation, "markdown",
                                           text_json(arena, str_from(rule_page(rule)->markdown))));
  }
  return rules;
}

Str sarif_opening(Arena *arena, Str root) {
  StrBuf out = {arena};
  strbuf_add(&out, STR("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", "
                       "\"version\": \"2.1.0\", \"runs\": [{\n\"tool\": "));
  list_json(&out, json_pack("{s{ss ss so}}", "driver", "name", "hipls", "semanticVersion",
                            HIPLS_VERSION, "rules", all_rules(arena)));
  strbuf_add(&out, STR(",\n\"originalUriBaseIds\": "));
  list_json(&out, json_pack("{s{so}}", ROOT_ID, "uri", text_json(arena, folder_uri(arena, root))));
  strbuf_add(&out, STR(",\n\"columnKind\": \"utf16CodeUnits\",\n\"results\": ["));
  return strbuf_str(&out);
}

static json_t *notification(Arena *arena, Str root, const char *level, Str path, Str message) {
  return json_pack("{ss so s[{s{so}}]}", "level", level, "message", message_of(arena, message),
                   "locations", "physicalLocation", "artifactLocation",
                   artifact(arena, root, path));
}

Str sarif_closing(Arena *arena, Str root, const ProblemVec *skipped, const UnportedVec *unported) {
  json_t *notes = json_array();
  VEC_EACH (const Problem, problem, skipped)
    json_array_append_new(notes,
                          notification(arena, root, "error", problem->path, problem->message));
  VEC_EACH (const Unported, file, unported)
    json_array_append_new(
        notes, notification(arena, root, "warning", file->path,
                            str_format(arena, "This file uses CUDA, but is not ported: %s.",
                                       unported_reason(file->cause))));
  StrBuf out = {arena};
  strbuf_add(&out, STR("\n],\n\"invocations\": "));
  list_json(&out, json_pack("[{sb so}]", "executionSuccessful", skipped->len == 0,
                            "toolExecutionNotifications", notes));
  strbuf_add(&out, STR("\n}]}\n"));
  return strbuf_str(&out);
}
