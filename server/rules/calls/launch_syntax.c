#include "rules/calls/launch_syntax.h"

typedef struct {
  const Source *source;
  StrBuf pattern;
  RangeVec kept;
} Rewrite;

static void add_kept(Rewrite *self, const char *before, Range range, const char *after) {
  strbuf_format(&self->pattern, "%s$%zu%s", before, self->kept.len, after);
  VEC_PUSH(self->pattern.arena, &self->kept, range);
}

static void finish(Rewrite *self, Fix *fix, Span whole) {
  fix_rewrite(self->pattern.arena, fix, span_range(self->source, whole), strbuf_str(&self->pattern),
              self->kept.items, self->kept.len);
}

/* Only parentheses hide a comma from the preprocessor. */
static bool has_bare_comma(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end;) {
    if (token_kind(source, at) == TOK_COMMA) return true;
    at = token_kind(source, at) == TOK_LPAREN ? token_skip(source, at) : at + 1;
  }
  return false;
}

static Span bare_kernel(const Source *source, Span kernel) {
  Span inner = {kernel.first + token_is(source, kernel.first, "HIP_KERNEL_NAME"), kernel.end};
  Span bare = strip_parentheses(source, inner);
  return token_kind(source, bare.first) == TOK_NAME && span_is_operand(source, bare) ? bare : inner;
}

void rewrite_as_chevrons(Arena *arena, Fix *fix, const Source *source, const Call *call) {
  const Span *arguments = call->arguments.items;
  Rewrite rewrite = {source, {arena}};
  Span kernel = bare_kernel(source, arguments[0]);
  bool needs_parentheses = token_kind(source, kernel.first) == TOK_STAR ||
                           token_kind(source, kernel.first) == TOK_AMP ||
                           !span_is_operand(source, kernel);
  add_kept(&rewrite, needs_parentheses ? "(" : "", span_range(source, kernel),
           needs_parentheses ? ")" : "");

  size_t count = LAUNCH_ARGUMENTS;
  while (count > 3 && str_is(span_text(source, arguments[count - 1]), "0")) count--;
  for (size_t i = 1; i < count; i++)
    add_kept(&rewrite, i == 1 ? "<<<" : ", ", span_range(source, arguments[i]), "");
  if (token_kind(source, span_last(arguments[count - 1])) == TOK_GT)
    strbuf_add_char(&rewrite.pattern, ' ');

  TokenId close = token_partner(source, call->open);
  Span rest = {call->arguments.len > LAUNCH_ARGUMENTS ? arguments[LAUNCH_ARGUMENTS].first : close,
               close};
  if (token_kind(source, rest.first) == TOK_PASTE) rest.first++; /* `, ##__VA_ARGS__` */
  add_kept(&rewrite, ">>>(", (Range){source->tokens[rest.first].start, source->tokens[close].start},
           ")");
  finish(&rewrite, fix, call_span(source, call));
}

bool rewrite_as_macro(Arena *arena, Fix *fix, const Source *source, const Launch *launch) {
  /* The closer's first token may also end a template in the last value. */
  bool shares_token = launch->close.start > source->tokens[launch->closer.first].start;
  Span configuration = {launch->opener.end, launch->closer.first + shares_token};
  SpanVec values = split_at_commas(arena, source, configuration);
  if (values.len < 2 || values.len > 4 || span_is_empty(launch->kernel)) return false;

  Rewrite rewrite = {source, {arena}};
  bool wraps = has_bare_comma(source, launch->kernel);
  add_kept(&rewrite, wraps ? "hipLaunchKernelGGL(HIP_KERNEL_NAME(" : "hipLaunchKernelGGL(",
           span_range(source, launch->kernel), wraps ? ")" : "");
  VEC_EACH (const Span, value, &values) {
    Range range = span_range(source, *value);
    if (range.end > launch->close.start) range.end = launch->close.start;
    wraps = has_bare_comma(source, *value);
    add_kept(&rewrite, wraps ? ", (" : ", ", range, wraps ? ")" : "");
  }
  for (size_t i = values.len; i < 4; i++) strbuf_add(&rewrite.pattern, STR(", 0"));

  Span inside = span_inside(source, launch->arguments);
  Range rest = {source->tokens[launch->arguments].end, source->tokens[inside.end].start};
  bool may_be_empty = str_is(span_text(source, inside), "__VA_ARGS__");
  bool starts_on_new_line = rest.start < rest.end && is_line_end(source->text.ptr[rest.start]);
  const char *lead = span_is_empty(inside) ? ""
                     : may_be_empty        ? ", ##"
                     : starts_on_new_line  ? ","
                                           : ", ";
  add_kept(&rewrite, lead, rest, ")");
  finish(&rewrite, fix, (Span){launch->kernel.first, inside.end + 1});
  return true;
}
