#include "report/sarif.h"

#include "base/path.h"
#include "base/utf8.h"
#include "engine/choose_fixes.h"
#include "engine/registry.h"
#include "port/write/fingerprint.h"
#include "protocol/uri.h"

#include <inttypes.h>

#define ROOT_ID "SRCROOT"

/* A larger group's edits are written once, or the log would grow with the square of its size. */
enum { MOST_REPEATS_OF_A_GROUP = 20 };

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

static json_t *region(SarifFile *file, Range range) {
  Place start = advance(file, range.start);
  SarifFile ahead = *file;
  Place end = advance(&ahead, range.end);
  return json_pack("{si si si si}", "startLine", (int)start.line, "startColumn", (int)start.column,
                   "endLine", (int)end.line, "endColumn", (int)end.column);
}

static json_t *location(Arena *arena, Str root, Str path, json_t *region) {
  return json_pack("{s{so so}}", "physicalLocation", "artifactLocation",
                   artifact(arena, root, path), "region", region);
}

static json_t *related_location(Arena *arena, SarifFile file, const Related *related) {
  if (related->path.len == 0)
    return location(arena, file.root, file.path, region(&file, related->range));
  return location(arena, file.root, related->path,
                  json_pack("{si}", "startLine", (int)related->line + 1));
}

static uint64_t hash_of_line(Arena *arena, SarifFile *file, uint32_t offset) {
  uint32_t line = lines_find(file->lines, offset);
  if (file->hashed_line == line + 1) return file->line_hash;
  Range range = lines_range(file->lines, line);
  Str text = str_slice(file->lines->text, range.start, range.end);
  StrBuf letters = {arena};
  for (size_t i = utf8_bom_length(text); i < text.len; i++)
    if (text.ptr[i] != ' ' && text.ptr[i] != '\t') strbuf_add_char(&letters, text.ptr[i]);
  file->hashed_line = line + 1;
  return file->line_hash = fnv_hash(strbuf_str(&letters));
}

/* Users' dashboards store these, so a change of method needs a new name beside "hipls/v1". */
static json_t *fingerprints(Arena *arena, SarifFile *file, const Finding *finding) {
  bool is_inside = file->path.len && path_is_within(file->path, file->root);
  Str path = is_inside ? path_relative(arena, file->root, file->path) : file->path;
  Str parts = str_format(arena, "%s %016" PRIx64 " ", finding->rule->code,
                         hash_of_line(arena, file, finding->range.start));
  Str hash = str_format(arena, "%016" PRIx64, fnv_hash(str_concat(arena, parts, path)));
  void **count = map_slot(arena, &file->fingerprints, hash);
  if (!*count) *count = ARENA_NEW(arena, size_t);
  return json_pack("{ss}", "hipls/v1",
                   str_format(arena, "%s:%zu", hash.ptr, ++*(size_t *)*count).ptr);
}

static const FindingVec *group_of(Arena *arena, SarifFile *file, uint32_t group) {
  if (file->groups) return &file->groups[group];
  uint32_t last = group;
  VEC_EACH (Finding *const, finding, &file->analysis->findings)
    VEC_EACH (Fix *const, fix, &(*finding)->fixes)
      if ((*fix)->group > last) last = (*fix)->group;
  file->groups = ARENA_ARRAY(arena, FindingVec, last + 1);
  VEC_EACH (Finding *const, finding, &file->analysis->findings)
    VEC_EACH (Fix *const, fix, &(*finding)->fixes) {
      FindingVec *members = &file->groups[(*fix)->group];
      if ((*fix)->group && (members->len == 0 || *VEC_LAST(members) != *finding))
        VEC_PUSH(arena, members, *finding);
    }
  return &file->groups[group];
}

/* NULL if the patch is empty, or if SARIF's text cannot hold it. */
static json_t *replacements(Arena *arena, SarifFile file, const Patch *patch) {
  if (patch->edits.len == 0 || patch->elsewhere.len) return NULL;
  VEC_EACH (const TextEdit, edit, &patch->edits)
    if (!str_eq(utf8_repair(arena, edit->text), edit->text)) return NULL;
  json_t *list = json_array();
  const SarifFile at_finding = file;
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    if (file.offset < at_finding.offset && edit->range.start >= at_finding.offset)
      file = at_finding;
    json_array_append_new(list, json_pack("{so so}", "deletedRegion", region(&file, edit->range),
                                          "insertedContent", text_object(arena, edit->text)));
  }
  return list;
}

static void add_fix(Arena *arena, json_t *fixes, SarifFile *file, const Finding *finding,
                    const Fix *fix) {
  /* With only the findings that the fix involves, its cost does not grow with the file. */
  Analysis involved = *file->analysis;
  involved.findings = fix->group ? *group_of(arena, file, fix->group) : (FindingVec){0};
  if (involved.findings.len > MOST_REPEATS_OF_A_GROUP && involved.findings.items[0] != finding)
    return;
  Arena scratch = {0};
  Patch patch = patch_fix(&scratch, &involved, fix);
  json_t *changes = replacements(&scratch, *file, &patch);
  Str title = fix->check.len ? str_format(&scratch, "%.*s. To check: %.*s", STR_ARG(fix->title),
                                          STR_ARG(fix->check))
                             : fix->title;
  if (changes)
    json_array_append_new(
        fixes, json_pack("{so s[{so so}] s{ss}}", "description", message_of(&scratch, title),
                         "artifactChanges", "artifactLocation",
                         artifact(&scratch, file->root, file->path), "replacements", changes,
                         "properties", "kind", fix->kind == FIX_SAFE ? "safe" : "review"));
  arena_release(&scratch);
}

static void add_fixes(Arena *arena, json_t *result, SarifFile *file, const Finding *finding) {
  json_t *fixes = json_array();
  const Fix *bulk = finding_bulk_fix(finding);
  if (bulk) add_fix(arena, fixes, file, finding, bulk);
  VEC_EACH (Fix *const, fix, &finding->fixes)
    if (*fix != bulk) add_fix(arena, fixes, file, finding, *fix);
  if (json_array_size(fixes)) json_object_set(result, "fixes", fixes);
  json_decref(fixes);
}

json_t *sarif_result(Arena *arena, SarifFile *file, const Finding *finding) {
  const char *level =
      finding->severity <= SEVERITY_WARNING ? severity_name(finding->severity) : "note";
  json_t *result = json_pack("{ss ss so s[o] s{ss ss}}", "ruleId", finding->rule->code, "level",
                             level, "message", message_of(arena, finding->message), "locations",
                             location(arena, file->root, file->path, region(file, finding->range)),
                             "properties", "severity", severity_name(finding->severity), "fix",
                             finding_fix_name(finding) ? finding_fix_name(finding) : "none");
  json_object_set_new(result, "partialFingerprints", fingerprints(arena, file, finding));
  if (file->analysis) add_fixes(arena, result, file, finding);
  if (finding->related.len == 0) return result;
  json_t *related = json_array();
  VEC_EACH (const Related, other, &finding->related) {
    json_t *item = related_location(arena, *file, other);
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
