#include "rules/warps/divergence/rewrite.h"

#include "base/lines.h"

StatementRewrite rewrite_begin(RuleContext *cx, const Routine *routine, Span whole) {
  const Source *source = cx->source;
  Range range = span_range(source, whole);
  Str indent = line_indent(source->text, range.start);
  Str outer = line_indent(source->text, source->tokens[source->tokens[whole.first].parent].start);
  bool starts_line = line_start(source->text, range.start) + indent.len == range.start;
  /* `#pragma unroll` must stay next to its loop. */
  size_t after = source_directive_from(source, range.start);
  const Directive *before =
      after && !routine->is_macro ? &source->directives.items[after - 1] : NULL;
  if (before && before->kind == DIRECTIVE_PRAGMA && before->next_code == whole.first && starts_line)
    range.start = before->range.start;
  return (StatementRewrite){cx,
                            routine,
                            whole,
                            range,
                            routine->is_macro || !starts_line,
                            indent,
                            indent.len > outer.len ? str_skip(indent, outer.len) : STR("  "),
                            .pattern = {cx->arena}};
}

static Str keep_range(StatementRewrite *self, Range range) {
  if (range.start >= range.end) return STR("");
  VEC_PUSH(self->cx->arena, &self->kept, range);
  return str_format(self->cx->arena, "$%zu", self->kept.len - 1);
}

/* Plain text is copied, as kept text that moves forward takes all that it passes out of place. */
Str rewrite_quote(StatementRewrite *self, Span span) {
  const Source *source = self->cx->source;
  Str text = span_text(source, span);
  bool is_plain = str_find_line_end(text) == STR_NPOS && str_find_char(text, '$') == STR_NPOS;
  for (TokenId at = span.first; at < span.end && is_plain; at++)
    is_plain = token_kind(source, at) == TOK_STAR || token_keyword(source, at) == KW_BUILTIN_TYPE ||
               token_keyword(source, at) == KW_QUALIFIER ||
               (token_is_identifier(source, at) && local_declaration_of(self->cx->file, at));
  return is_plain ? text : keep_range(self, span_range(source, span));
}

void rewrite_splice(StatementRewrite *self, Span span, Str pattern) {
  VEC_PUSH(self->cx->arena, &self->splices, (Splice){span_range(self->cx->source, span), pattern});
  VEC_SORT_BY(&self->splices, Splice, range.start);
}

static void start_line(StatementRewrite *self, int depth) {
  if (!self->pattern.len) return;
  strbuf_add_char(&self->pattern, self->is_one_line ? ' ' : '\n');
  if (self->is_one_line) return;
  strbuf_add(&self->pattern, self->indent);
  for (int level = 0; level < depth; level++) strbuf_add(&self->pattern, self->step);
}

void rewrite_line(StatementRewrite *self, int depth, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  start_line(self, depth);
  strbuf_add(&self->pattern, str_vformat(self->cx->arena, format, arguments));
  va_end(arguments);
}

/* Only lines that begin with code or with a comment: the others may be inside a literal. */
static void indent_lines(StatementRewrite *self, Fix *fix, Range range, int levels) {
  const Source *source = self->cx->source;
  StrBuf indent = {self->cx->arena};
  for (int level = 0; level < levels; level++) strbuf_add(&indent, self->step);
  for (uint32_t line = next_line_start(source->text, range.start); levels && line < range.end;
       line = next_line_start(source->text, line)) {
    uint32_t first = line + (uint32_t)line_indent(source->text, line).len;
    TokenId token = source_token_at(source, first);
    if (token ? source->tokens[token].start == first && !token_in_directive(source, token)
              : str_starts_with(str_skip(source->text, first), STR("//")))
      fix_insert(self->cx->arena, fix, line, strbuf_str(&indent));
  }
}

void rewrite_copy(StatementRewrite *self, Fix *fix, Range range, int depth, int more) {
  start_line(self, depth);
  uint32_t done = range.start;
  VEC_EACH (const Splice, splice, &self->splices) {
    if (!range_contains(range, splice->range)) continue;
    strbuf_add(&self->pattern, keep_range(self, (Range){done, splice->range.start}));
    strbuf_add(&self->pattern, splice->pattern);
    done = splice->range.end;
  }
  strbuf_add(&self->pattern, keep_range(self, (Range){done, range.end}));
  if (!self->is_one_line) indent_lines(self, fix, range, more);
}

void rewrite_finish(StatementRewrite *self, Fix *fix) {
  fix_rewrite(self->cx->arena, fix, self->range, strbuf_str(&self->pattern), self->kept.items,
              self->kept.len);
}
