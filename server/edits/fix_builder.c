/* Builds findings and fixes. */
#include "base/lines.h"
#include "base/utf8.h"
#include "edits/hipls_comments.h"
#include "engine/file_limits.h"

const Fix *finding_bulk_fix(const Finding *self) {
  VEC_EACH (Fix *const, fix, &self->fixes)
    if ((*fix)->bulk) return *fix;
  return NULL;
}

Finding *report_text(Context *cx, Severity severity, Range range, Str message) {
  if (cx->findings.len == MOST_FINDINGS_OF_A_FILE) refuse_findings(cx);
  Finding *finding = ARENA_NEW(cx->arena, Finding);
  *finding = (Finding){range, cx->rule, severity, message};
  VEC_PUSH(cx->arena, &cx->findings, finding);
  return finding;
}

Finding *report(Context *cx, Severity severity, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_trim(str_vformat(cx->arena, format, arguments));
  va_end(arguments);
  return report_text(cx, severity, range, message);
}

void add_related(Context *cx, Finding *finding, Range range, Str message) {
  VEC_PUSH(cx->arena, &finding->related, (Related){range, message});
}

Fix *add_safe_fix(Context *cx, Finding *finding, Str title) {
  Fix *fix = ARENA_NEW(cx->arena, Fix);
  *fix = (Fix){FIX_SAFE, title, .bulk = finding->fixes.len == 0};
  VEC_PUSH(cx->arena, &finding->fixes, fix);
  return fix;
}

/* It becomes a line comment, but may quote source that runs over several lines. */
static Str on_one_line(Arena *arena, Str text) {
  if (str_find_line_end(text) == STR_NPOS) return text;
  StrBuf out = {arena};
  for (size_t at; (at = str_find_line_end(text)) != STR_NPOS; text = str_trim(str_skip(text, at))) {
    Str line = str_trim(str_slice(text, 0, at));
    line.len -= str_ends_with(line, STR("\\"));
    strbuf_format(&out, "%.*s ", STR_ARG(str_trim(line)));
  }
  strbuf_add(&out, text);
  return strbuf_str(&out);
}

Fix *add_review_fix(Context *cx, Finding *finding, Str title, Str check) {
  Fix *fix = add_safe_fix(cx, finding, title);
  fix->kind = FIX_REVIEW;
  fix->check = on_one_line(cx->arena, check);
  return fix;
}

void fix_replace(Arena *arena, Fix *fix, Range range, Str text) {
  VEC_PUSH(arena, &fix->edits, (Edit){range, text});
}

void fix_insert(Arena *arena, Fix *fix, uint32_t offset, Str text) {
  fix_replace(arena, fix, (Range){offset, offset}, text);
}

void fix_rewrite(Arena *arena, Fix *fix, Range range, Str pattern, const Range *kept,
                 size_t count) {
  fix_replace(arena, fix, range, pattern);
  for (size_t i = 0; i < count; i++) VEC_PUSH(arena, &VEC_LAST(&fix->edits)->kept, kept[i]);
}

void fix_wrap(Arena *arena, Fix *fix, Range range, Str pattern) {
  fix_rewrite(arena, fix, range, pattern, &range, 1);
}

/* These look no further than the blanks, as a line may be very long. */
static uint32_t blanks_before(Str text, uint32_t offset) {
  while (offset && is_blank(text.ptr[offset - 1])) offset--;
  return offset;
}

static uint32_t blanks_after(Str text, uint32_t offset) {
  while (offset < text.len && is_blank(text.ptr[offset])) offset++;
  return offset;
}

static bool is_line_start(Str text, uint32_t offset) {
  return offset <= utf8_bom_length(text) || is_line_end(text.ptr[offset - 1]);
}

void fix_delete(Arena *arena, Fix *fix, Str text, Range range) {
  range.end = blanks_after(text, range.end);
  if (range.end == text.len || is_line_end(text.ptr[range.end])) {
    range.start = blanks_before(text, range.start);
    /* After a splice, the line end closes a macro and must stay. */
    if (is_line_start(text, range.start) && splice_before(text, range.start) == range.start)
      range.end = next_line_start(text, range.end);
  }
  fix_replace(arena, fix, range, STR(""));
}

void fix_delete_directive(Arena *arena, Fix *fix, const Source *source,
                          const Directive *directive) {
  fix_delete(arena, fix, source->text,
             span_range(source, (Span){directive->keyword - 1, directive->operands.end}));
}

void fix_delete_argument(Arena *arena, Fix *fix, const Source *source, const SpanVec *arguments,
                         size_t index) {
  Range range = span_range(source, arguments->items[index]);
  if (index > 0)
    range.start = span_range(source, arguments->items[index - 1]).end;
  else if (arguments->len > 1)
    range.end = span_range(source, arguments->items[1]).start;
  fix_replace(arena, fix, range, STR(""));
}

bool can_keep_for_nvidia(const Source *source, Span span) {
  Range range = span_range(source, span);
  return !token_in_directive(source, span.first) &&
         source_branch_at(source, range.start) == source_branch_at(source, range.end - 1);
}

void fix_keep_from(Arena *arena, Fix *fix, const Source *source, Span span, const char *macro) {
  Str text = source->text;
  Range range = span_range(source, span);
  uint32_t start = blanks_before(text, range.start), end = blanks_after(text, range.end);
  if (str_starts_with(str_skip(text, end), STR("//"))) end = line_end(text, end);
  bool begins_line = is_line_start(text, start);
  bool ends_line = end == text.len || is_line_end(text.ptr[end]);
  fix_insert(arena, fix, begins_line ? start : range.start,
             str_skip(str_format(arena, "\n#ifndef %s\n", macro), begins_line));
  fix_insert(arena, fix, ends_line ? end : range.end,
             ends_line ? STR("\n#endif") : STR("\n#endif\n"));
}

void fix_require(Arena *arena, Fix *fix, RequirementKind kind, Str name, uint32_t needed_at) {
  VEC_PUSH(arena, &fix->requirements, (Requirement){kind, name, needed_at});
}

void claim_span(Context *cx, Span span) {
  for (TokenId id = span.first; id < span.end; id++) claim(cx, id);
}
