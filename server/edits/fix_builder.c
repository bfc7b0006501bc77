#include "edits/fix_builder.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "edits/hipls_comments.h"
#include "model/directive_queries.h"

void fix_replace(Arena *arena, Fix *fix, Range range, Str text) {
  assert(range.start <= range.end);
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
  assert(index < arguments->len);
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

void fix_wrap_test(Arena *arena, Fix *fix, const Source *source, Span test, Str pattern) {
  const Directive *directive = source_directive_of(source, test.first);
  assert(directive);
  if (is_ifdef(source, directive)) {
    Str keyword = token_text(source, directive->keyword);
    bool is_negated = str_ends_with(keyword, STR("ndef"));
    fix_replace(arena, fix, token_range(source, directive->keyword),
                str_slice(keyword, 0, keyword.len - 3 - is_negated));
    pattern = str_replace_all(arena, pattern, STR("$0"),
                              is_negated ? STR("!defined($0)") : STR("defined($0)"));
  }
  fix_wrap(arena, fix, span_range(source, test), pattern);
}
