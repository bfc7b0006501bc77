#include "rules/ptx/rewrite.h"

#include "base/lines.h"

#define IF_AMD "#ifdef __HIP_PLATFORM_AMD__\n"

enum { DEEPEST_BRACKETS = 64 };

static TokenId enclosing_parenthesis(const Source *source, TokenId id) {
  TokenId open = source->tokens[id].parent;
  for (int depth = 0; open && depth < DEEPEST_BRACKETS; depth++, open = source->tokens[open].parent)
    if (token_kind(source, open) == TOK_LPAREN) return open;
  return 0;
}

bool is_kept_for_nvidia(const Source *source, TokenId keyword) {
  return is_preceded_by(source, keyword, TOK_LPAREN) &&
         follows_word(source, token_before(source, keyword), ON_NVIDIA);
}

/* Whether only blanks and a comment that ends there follow `offset` on its line. */
static bool ends_line(Str text, uint32_t offset) {
  Str rest = str_trim(str_slice(text, offset, line_end(text, offset)));
  if (str_starts_with(rest, STR("/*"))) return str_find(rest, STR("*/")) == rest.len - 2;
  return rest.len == 0 || (str_starts_with(rest, STR("//")) && !str_ends_with(rest, STR("\\")));
}

static bool begins_line(Str text, uint32_t offset) {
  while (offset && is_blank(text.ptr[offset - 1])) offset--;
  return offset == 0 || is_line_end(text.ptr[offset - 1]);
}

static bool has_own_lines(const Source *source, Span tokens) {
  Str text = source->text;
  uint32_t start = source->tokens[tokens.first].start;
  return !token_in_directive(source, tokens.first) &&
         !enclosing_parenthesis(source, tokens.first) &&
         token_kind(source, tokens.end) == TOK_SEMICOLON && begins_line(text, start) &&
         ends_line(text, source->tokens[tokens.end].end);
}

static void add_lines(StrBuf *out, const StrVec *lines, Str before, const char *after) {
  VEC_EACH (const Str, line, lines) {
    bool is_brace = str_ends_with(*line, STR("{")) || str_is(*line, "}");
    strbuf_format(out, "%.*s%.*s%s%s", STR_ARG(before), STR_ARG(*line), is_brace ? "" : ";", after);
  }
}

static Str guarded_pattern(RuleContext *cx, const Translation *translation, Str indent,
                           size_t original) {
  StrBuf out = {cx->arena};
  strbuf_add(&out, STR(IF_AMD));
  if (translation->needs_block) {
    Str step = str_starts_with(indent, STR("\t")) ? STR("\t") : STR("  ");
    strbuf_format(&out, "%.*s{\n", STR_ARG(indent));
    add_lines(&out, &translation->lines, str_concat(cx->arena, indent, step), "\n");
    strbuf_format(&out, "%.*s}\n", STR_ARG(indent));
  } else {
    add_lines(&out, &translation->lines, indent, "\n");
  }
  strbuf_format(&out, "#else\n$%zu\n#endif", original);
  return strbuf_str(&out);
}

static Str chosen_pattern(RuleContext *cx, const Translation *translation, size_t original) {
  StrBuf out = {cx->arena};
  strbuf_add(&out, STR(ON_AMD "("));
  if (translation->needs_block) {
    strbuf_add(&out, STR("do {"));
    add_lines(&out, &translation->lines, STR(" "), "");
    strbuf_add(&out, STR(" } while (0)"));
  } else {
    strbuf_add(&out, translation->lines.items[0]);
  }
  strbuf_format(&out, ") " ON_NVIDIA "($%zu)", original);
  return strbuf_str(&out);
}

void rewrite_statement(RuleContext *cx, Fix *fix, const AsmStatement *statement,
                       const Translation *translation) {
  assert(!translation->problem.len && translation->lines.len);
  const Source *source = cx->source;
  Range range = span_range(source, statement->tokens);
  RangeVec kept = {0};
  VEC_EACH (const OperandTokens, operand, &statement->operands)
    VEC_PUSH(cx->arena, &kept, span_range(source, operand->expression));
  fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), range.start);
  VEC_EACH (const Str, piece, &translation->supports)
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, *piece, range.start);

  Str pattern;
  if (has_own_lines(source, statement->tokens)) {
    pattern = guarded_pattern(cx, translation, line_indent(source->text, range.start), kept.len);
    range = (Range){line_start(source->text, range.start),
                    line_end(source->text, source->tokens[statement->tokens.end].end)};
  } else {
    pattern = chosen_pattern(cx, translation, kept.len);
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("vendor_choice"), range.start);
  }
  VEC_PUSH(cx->arena, &kept, range);
  fix_rewrite(cx->arena, fix, range, pattern, kept.items, kept.len);
}

void rewrite_declare(RuleContext *cx, Fix *fix, TokenId open, const StrVec *declarations) {
  const Source *source = cx->source;
  uint32_t offset = source->tokens[open].end;
  StrBuf out = {cx->arena};
  if (!token_in_directive(source, open) && !enclosing_parenthesis(source, open) &&
      ends_line(source->text, offset)) {
    strbuf_add(&out, STR("\n" IF_AMD));
    add_lines(&out, declarations, line_indent(source->text, source->tokens[open + 1].start), "\n");
    strbuf_add(&out, STR("#endif"));
    offset = line_end(source->text, offset);
  } else {
    VEC_EACH (const Str, line, declarations)
      strbuf_format(&out, " " ON_AMD "(%.*s;)", STR_ARG(*line));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("vendor_choice"), offset);
  }
  fix_insert(cx->arena, fix, offset, strbuf_str(&out));
}
