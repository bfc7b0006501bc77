#include "edits/hipls_comments.h"

#include "base/lines.h"
#include "edits/rule.h"

static const char *comment_sign(const Source *source) {
  return source->comment_style == COMMENTS_C ? "//" : "#";
}

static const Range *range_at(const RangeVec *ranges, uint32_t offset) {
  size_t low = 0, high = ranges->len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    const Range *range = &ranges->items[middle];
    if (offset < range->start)
      high = middle;
    else if (offset >= range->end)
      low = middle + 1;
    else
      return range;
  }
  return NULL;
}

static Str comment_body(const Source *source, Range comment) {
  Str text = str_skip(str_range(source->text, comment), strlen(comment_sign(source)));
  if (str_ends_with(text, STR("*/"))) text.len -= 2;
  while (text.len && (text.ptr[0] == '/' || text.ptr[0] == '*' || is_blank(text.ptr[0])))
    text = str_skip(text, 1);
  return text;
}

MarkVec marks_find(Arena *arena, const Source *source, Str mark) {
  MarkVec marks = {0};
  VEC_EACH (const Range, comment, &source->comments) {
    if (comment->end - comment->start <= mark.len) continue;
    Str body = comment_body(source, *comment);
    if (body.len == 0 || body.ptr[0] != mark.ptr[0] || !str_starts_with(body, mark)) continue;
    Str rest = str_trim(str_skip(body, mark.len));
    if (rest.len == 0 || rest.ptr[0] == ':')
      VEC_PUSH(arena, &marks, (Mark){*comment, str_trim(str_skip(rest, 1))});
  }
  return marks;
}

static bool holds_only_mark(Str text, uint32_t line) {
  Str rest = str_skip(text, line + line_indent(text, line).len);
  return str_starts_with(rest, STR("// hipls-")) || str_starts_with(rest, STR("# hipls-"));
}

static const Directive *directive_at(const Source *source, uint32_t offset) {
  size_t after = source_directive_from(source, offset + 1);
  const Directive *directive = after ? &source->directives.items[after - 1] : NULL;
  return directive && offset <= directive->range.end ? directive : NULL;
}

SilenceVec silences_find(Arena *arena, const Source *source) {
  enum { MOST_STACKED = 64 };
  SilenceVec silences = {0};
  Str text = source->text;
  MarkVec marks = marks_find(arena, source, STR(IGNORE_MARK));
  Range line = {0}; /* on which the latest comment starts */
  VEC_EACH (const Mark, mark, &marks) {
    if (range_contains(line, mark->comment)) {
      Range shared = VEC_LAST(&silences)->range;
      VEC_PUSH(arena, &silences, (Silence){shared, mark->rest});
      continue;
    }
    line = (Range){line_start(text, mark->comment.start), line_end(text, mark->comment.start)};
    uint32_t next = next_line_start(text, mark->comment.end);
    for (int i = 0; i < MOST_STACKED && holds_only_mark(text, next); i++)
      next = next_line_start(text, next);
    uint32_t end = line_end(text, next);
    const Directive *directive = directive_at(source, end);
    if (directive && directive->range.start >= next) end = directive->range.end;
    const Range *unbroken = range_at(&source->unbroken, end);
    if (unbroken) end = unbroken->end;
    TokenId token = source_token_at(source, end); /* a string of several lines */
    if (token && source->tokens[token].end > end) end = source->tokens[token].end;
    VEC_PUSH(arena, &silences, (Silence){{line.start, end}, mark->rest});
  }
  return silences;
}

/* Codes are separated by commas or blanks; `--` starts a reason. */
static bool lists_code(Str codes, Str code) {
  if (codes.len == 0) return true;
  for (size_t start = 0, end; start < codes.len; start = end + 1) {
    for (end = start; end < codes.len && (is_word_char(codes.ptr[end]) || codes.ptr[end] == '-');)
      end++;
    Str word = str_slice(codes, start, end);
    if (str_is(word, "--")) break;
    if (str_eq(word, code)) return true;
  }
  return false;
}

bool silences_cover(const SilenceVec *self, const Finding *finding) {
  enum { MOST_OVERLAPPING = 66 };
  uint32_t offset = finding->range.start;
  size_t low = 0, high = self->len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (self->items[middle].range.start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  for (size_t i = low; i > 0 && low - i < MOST_OVERLAPPING; i--)
    if (offset <= self->items[i - 1].range.end &&
        lists_code(self->items[i - 1].codes, str_from(finding->rule->code)))
      return true;
  return false;
}

const Range *comment_at(const Source *source, uint32_t offset) {
  return range_at(&source->comments, offset);
}

uint32_t splice_before(Str text, uint32_t line) {
  Str before = str_slice(text, 0, line);
  if (str_ends_with(before, STR("\\\r\n"))) return line - 3;
  bool is_spliced = str_ends_with(before, STR("\\\n")) || str_ends_with(before, STR("\\\r"));
  return is_spliced ? line - 2 : line;
}

uint32_t comment_line_for(const Source *source, uint32_t offset) {
  Str text = source->text;
  for (;;) {
    uint32_t line = line_start(text, offset);
    const Directive *directive = directive_at(source, line);
    const Range *comment = comment_at(source, line);
    const Range *unbroken = range_at(&source->unbroken, line);
    TokenId token = source_token_at(source, line);
    uint32_t splice = splice_before(text, line);
    if (directive && directive->range.start < line)
      offset = directive->range.start;
    else if (comment && comment->start < line)
      offset = comment->start;
    else if (unbroken && unbroken->start < line)
      offset = unbroken->start;
    else if (token && source->tokens[token].start < line)
      offset = source->tokens[token].start;
    else if (splice < line)
      offset = splice;
    else
      return line;
  }
}

Edit comment_above(Arena *arena, const Source *source, uint32_t offset, Str text) {
  uint32_t line = comment_line_for(source, offset);
  Str indent = line_indent(source->text, line);
  if (source->comment_style == COMMENTS_MAKE && str_starts_with(indent, STR("\t"))) indent.len = 0;
  return (Edit){
      {line, line},
      str_format(arena, "%.*s%s %.*s\n", STR_ARG(indent), comment_sign(source), STR_ARG(text))};
}
