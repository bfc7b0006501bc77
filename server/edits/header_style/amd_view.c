#include "edits/header_style/amd_view.h"

#include "base/lines.h"
#include "base/path.h"
#include "edits/header_style/compat_header.h"

typedef struct {
  Arena *arena;
  const Source *source;
  char *bytes;
  AmdView *view;
} Blanker;

const Range *range_before(const RangeVec *ranges, uint32_t offset) {
  size_t low = 0, high = ranges->len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (ranges->items[middle].start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low ? &ranges->items[low - 1] : NULL;
}

/* Splices stay, so that a directive keeps its extent. */
static void blank(Blanker *self, uint32_t start, uint32_t end) {
  for (uint32_t i = start; i < end; i++)
    if (!is_line_end(self->bytes[i]) &&
        !(self->bytes[i] == '\\' && is_line_end(self->bytes[i + 1])))
      self->bytes[i] = ' ';
}

static void add_outermost(Arena *arena, RangeVec *ranges, Range range) {
  if (ranges->len == 0 || VEC_LAST(ranges)->end <= range.start) VEC_PUSH(arena, ranges, range);
}

static void blank_guard(Blanker *self, const Directive *opening) {
  const Source *source = self->source;
  const Branch *first = &source->branches.items[opening->branch];
  const Directive *directives = source->directives.items;
  const Branch *last = first->next_branch ? &source->branches.items[first->next_branch] : first;
  bool has_else = last != first;
  Directive middle = directives[last->directive];
  size_t closing = source_directive_from(source, last->range.end);
  if ((has_else && middle.kind != DIRECTIVE_ELSE) || closing == source->directives.len ||
      directives[closing].kind != DIRECTIVE_ENDIF)
    return;
  Range end = directives[closing].range;
  /* Where a branch is missing, it is empty. */
  Range amd = token_is(source, opening->keyword, "ifdef")
                  ? (Range){opening->range.end, has_else ? middle.range.start : end.start}
                  : (Range){has_else ? middle.range.end : end.start, end.start};
  blank(self, opening->range.start, amd.start);
  blank(self, amd.end, end.end);
  Str text = source->text;
  add_outermost(self->arena, &self->view->guards,
                (Range){line_start(text, opening->range.start), next_line_start(text, end.end)});
  if (amd.start < amd.end) add_outermost(self->arena, &self->view->amd_branches, amd);
}

static void blank_choice(Blanker *self, Span condition) {
  const Source *source = self->source;
  TokenId amd = condition.first + 5; /* after the tokens of CHOICE_OPENING */
  if (amd >= condition.end || !token_is(source, condition.first, "defined") ||
      !token_is(source, condition.first + 2, AMD_MACRO) ||
      token_kind(source, amd - 1) != TOK_QUESTION || token_kind(source, amd) != TOK_LPAREN)
    return;
  TokenId colon = token_skip(source, amd);
  if (token_kind(source, colon) != TOK_COLON || token_skip(source, colon + 1) != condition.end)
    return;
  Range whole = span_range(source, condition), kept = span_range(source, span_inside(source, amd));
  blank(self, whole.start, kept.start);
  blank(self, kept.end, whole.end);
  add_outermost(self->arena, &self->view->amd_branches, kept);
}

static void visit(Blanker *self, const Directive *directive) {
  const Source *source = self->source;
  if (self->bytes[source->tokens[directive->keyword].start] == ' ') return;
  if (directive->kind == DIRECTIVE_INCLUDE &&
      str_is(path_name(directive_header(source, directive)), COMPAT_HEADER)) {
    if (self->view->include_end == UINT32_MAX) self->view->include_end = directive->range.end;
    blank(self, directive->range.start, directive->range.end);
  } else if (directive->kind == DIRECTIVE_IF && !token_is(source, directive->keyword, "if")) {
    if (token_is(source, directive->operands.first, AMD_MACRO)) blank_guard(self, directive);
  } else if (directive->kind == DIRECTIVE_IF || directive->kind == DIRECTIVE_ELIF) {
    blank_choice(self, directive->operands);
  }
}

const AmdView *amd_view(Arena *arena, Str text) {
  AmdView *view = ARENA_NEW(arena, AmdView);
  view->include_end = UINT32_MAX;
  Str seen = text;
  if (str_contains(text, STR(COMPAT_HEADER)) || str_contains(text, STR(AMD_MACRO))) {
    Arena scratch = {0};
    seen = str_copy(arena, text);
    Blanker self = {arena, source_parse(&scratch, text), (char *)seen.ptr, view};
    VEC_EACH (const Directive, directive, &self.source->directives) visit(&self, directive);
    arena_release(&scratch);
  }
  Source *source = source_parse(arena, seen);
  source->text.ptr = text.ptr;
  view->source = source;
  return view;
}
