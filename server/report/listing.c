#include "report/listing.h"

#include "base/utf8.h"
#include "edits/rule.h"
#include "report/colour.h"

Place place_of(const Lines *lines, uint32_t offset) {
  uint32_t line = lines_find(lines, offset);
  uint32_t start = line ? lines->starts.items[line] : (uint32_t)utf8_bom_length(lines->text);
  return (Place){line + 1, (offset > start ? offset - start : 0) + 1};
}

static void list(StrBuf *out, Str file, Place place, const Finding *finding, bool in_colour) {
  add_coloured(out, in_colour ? BOLD : PLAIN, file);
  strbuf_add_char(out, ':');
  strbuf_add_number(out, place.line);
  strbuf_add_char(out, ':');
  strbuf_add_number(out, place.column);
  strbuf_add(out, STR(": "));
  add_coloured(out, in_colour ? severity_colour(finding->severity) : PLAIN,
               str_from(severity_name(finding->severity)));
  strbuf_add(out, STR(": "));
  add_coloured(out, PLAIN, finding->message);
  strbuf_add(out, STR(" ["));
  add_coloured(out, in_colour ? FAINT : PLAIN, str_from(finding->rule->code));
  strbuf_add(out, STR("]\n"));
}

void list_as_text(StrBuf *out, Str file, Place place, const Finding *finding) {
  list(out, file, place, finding, false);
}

void list_in_colour(StrBuf *out, Str file, Place place, const Finding *finding) {
  list(out, file, place, finding, true);
}

const char *finding_fix_name(const Finding *finding) {
  const Fix *fix = finding_bulk_fix(finding);
  return !fix ? NULL : fix->kind == FIX_SAFE ? "safe" : "review";
}

json_t *text_json(Arena *arena, Str text) {
  text = utf8_repair(arena, text);
  return json_stringn_nocheck(text.len ? text.ptr : "", text.len);
}

json_t *finding_json(Arena *arena, Str file, const Lines *lines, const Finding *finding) {
  Place start = place_of(lines, finding->range.start), end = place_of(lines, finding->range.end);
  return json_pack("{so si si si si ss ss so ss?}", "file", text_json(arena, file), "line",
                   (int)start.line, "column", (int)start.column, "endLine", (int)end.line,
                   "endColumn", (int)end.column, "severity", severity_name(finding->severity),
                   "code", finding->rule->code, "message", text_json(arena, finding->message),
                   "fix", finding_fix_name(finding));
}

static int append(const char *bytes, size_t size, void *out) {
  strbuf_add(out, (Str){bytes, size});
  return 0;
}

void list_json(StrBuf *out, json_t *value) {
  json_dump_callback(value, append, out, JSON_ENCODE_ANY);
  json_decref(value);
}
