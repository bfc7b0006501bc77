#include "edits/header_style/guard_extent.h"

#include "base/lines.h"
#include "base/utf8.h"
#include "edits/hipls_comments.h"
#include "model/directive_queries.h"

/* The outermost parenthesis that is open at `offset`, within the innermost block; else 0. */
static TokenId parenthesis_across(const Source *source, uint32_t offset) {
  TokenId low = 1, high = source->code_end;
  while (low < high) {
    TokenId middle = low + (high - low) / 2;
    if (source->tokens[middle].start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  TokenId last = low - 1, outermost = 0;
  for (TokenId open = kind_opens(token_kind(source, last)) ? last : source->tokens[last].parent;
       open && token_kind(source, open) == TOK_LPAREN; open = source->tokens[open].parent)
    outermost = open;
  return outermost && token_partner(source, outermost) ? outermost : 0;
}

static void take(Range *range, Range more) {
  if (more.start < range->start) range->start = more.start;
  if (more.end > range->end) range->end = more.end;
}

/* A directive among a macro's arguments is not portable, and half a call reads badly. */
static void take_whole_at(const AmdView *view, uint32_t edge, Range *range) {
  const Source *source = view->source;
  const Range *guard = range_before(&view->guards, edge);
  if (guard && guard->start < edge && edge < guard->end) take(range, *guard);
  TokenId open = parenthesis_across(source, edge);
  if (!open) return;
  Range call = span_range(source, (Span){open, token_skip(source, open)});
  size_t next = source_directive_from(source, call.start);
  if (next == source->directives.len || source->directives.items[next].range.start >= call.end)
    take(range, call);
}

/* Takes in the other end of an #if that begins or ends in the range. */
static void balance(const Source *source, Range *range) {
  size_t depth = 0, i = source_directive_from(source, range->start);
  for (; i < source->directives.len; i++) {
    const Directive *directive = &source->directives.items[i];
    if (directive->range.start >= range->end && depth == 0) return;
    take(range, directive->range);
    if (directive->kind > DIRECTIVE_IF && depth == 0) {
      const Branch *branch = &source->branches.items[i ? directive[-1].branch : 0];
      if (branch != source->branches.items)
        take(
            range,
            source->directives.items[source->branches.items[branch->first_branch].directive].range);
      return;
    }
    depth += directive->kind == DIRECTIVE_IF;
    depth -= directive->kind == DIRECTIVE_ENDIF;
  }
}

/* A `hipls-ignore` comment covers the next line, so no guard may come between. */
static uint32_t above_silence(const Source *source, uint32_t line) {
  if (line <= utf8_bom_length(source->text)) return line;
  Str text = source->text;
  uint32_t above =
      line_start(text, line - 1 - (line > 1 && str_is(str_slice(text, line - 2, line), "\r\n")));
  const Range *comment = comment_at(source, above + (uint32_t)line_indent(text, above).len);
  return comment && str_contains(str_range(text, *comment), STR(IGNORE_MARK)) ? above : line;
}

Range guard_extent_around(const AmdView *view, Range range) {
  const Source *source = view->source;
  Str text = source->text;
  for (Range before = {UINT32_MAX, 0}; before.start != range.start || before.end != range.end;) {
    before = range;
    range.start = comment_line_for(source, range.start);
    if (range.end < range.start) range.end = range.start;
    while (range.end < text.len && comment_line_for(source, range.end) != range.end)
      range.end = next_line_start(text, range.end);
    if (range.start < range.end) range.start = above_silence(source, range.start);
    Range lines = range;
    take_whole_at(view, lines.start, &range);
    take_whole_at(view, lines.end, &range);
    balance(source, &range);
  }
  return range;
}

Nesting nesting_after(Nesting before, Str text) {
  for (uint32_t at = 0; at < text.len; at = next_line_start(text, at)) {
    Str line = str_trim(str_slice(text, at, line_end(text, at)));
    if (!str_starts_with(line, STR("#"))) continue;
    Str keyword = str_trim(str_skip(line, 1));
    before.depth += str_starts_with(keyword, STR("if"));
    before.adds_branch |= before.depth == 0 && str_starts_with(keyword, STR("el"));
    before.depth -= before.depth > 0 && str_starts_with(keyword, STR("endif"));
  }
  return before;
}

static void add_visible(StrBuf *out, Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (!is_blank(text.ptr[i]) && !is_line_end(text.ptr[i])) strbuf_add_char(out, text.ptr[i]);
}

bool keeps_code_for_nvidia(Arena *arena, Str original, Str ported) {
  if (!str_contains(ported, STR(AMD_MACRO))) return false;
  enum { OUTSIDE, FOR_AMD, FOR_NVIDIA } vendor = OUTSIDE;
  StrBuf before = {arena}, after = {arena};
  add_visible(&before, original);
  for (uint32_t at = 0; at < ported.len; at = next_line_start(ported, at)) {
    Str line = str_trim(str_slice(ported, at, line_end(ported, at)));
    if (vendor == OUTSIDE && str_is(line, IF_AMD))
      vendor = FOR_AMD;
    else if (vendor == OUTSIDE && str_is(line, IF_NOT_AMD))
      vendor = FOR_NVIDIA;
    else if (vendor != OUTSIDE && str_is(line, "#else"))
      vendor = vendor == FOR_AMD ? FOR_NVIDIA : FOR_AMD;
    else if (vendor != OUTSIDE && str_is(line, "#endif"))
      vendor = OUTSIDE;
    else if (vendor != FOR_AMD)
      add_visible(&after, line);
  }
  return str_eq(strbuf_str(&before), strbuf_str(&after));
}

/* The rules that steer AMD through an #if only add tests for HIP's macros, which NVIDIA lacks. */
static bool only_adds_tests(const Source *source, Span old, const Source *ported, Span now) {
  TokenId next = old.first;
  for (TokenId at = now.first; at < now.end; at++) {
    Str text = token_text(ported, at);
    if (next < old.end && str_eq(text, token_text(source, next)))
      next++;
    else if (!str_in(text, "defined ( ) ! && ||") &&
             !(is_operand_of_defined(ported, at) &&
               (str_contains(text, STR("HIP")) || str_contains(text, STR("ROC")))))
      return false;
  }
  return next == old.end;
}

static Str condition_of(Arena *arena, const Source *source, const Directive *directive) {
  Str keyword = token_text(source, directive->keyword);
  if (!is_ifdef(source, directive)) return span_text(source, directive->operands);
  return str_format(arena, "%sdefined(%.*s)", str_ends_with(keyword, STR("ndef")) ? "!" : "",
                    STR_ARG(token_text(source, directive->operands.first)));
}

Str condition_for_both(Arena *arena, const Source *source, const Directive *directive, Str ported) {
  Arena scratch = {0};
  /* An #elif needs an #if to belong to. */
  const Source *parsed = source_parse(&scratch, str_concat(&scratch, STR("#if 0\n"), ported));
  const Directive *now = VEC_LAST(&parsed->directives);
  Str both = STR("");
  if (!only_adds_tests(source, directive->operands, parsed, now->operands))
    both = str_format(arena, "%s " CHOICE_OPENING "(%.*s) : (%.*s)",
                      directive->kind == DIRECTIVE_IF ? "if" : "elif",
                      STR_ARG(condition_of(arena, parsed, now)),
                      STR_ARG(condition_of(arena, source, directive)));
  arena_release(&scratch);
  return both;
}
