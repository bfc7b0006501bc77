#include "rules/ptx/macro_text.h"
#include "model/directive_queries.h"

enum { DEEPEST_MACRO = 8, MOST_EXPANSIONS = 512, LONGEST_TEXT = 1 << 16, MOST_USES = 256 };

typedef struct {
  RuleContext *cx;
  bool is_complete;
  size_t variant;
  bool has_more_variants, searches_project;
  size_t expansions;
} Expander;

Str quoted(Arena *arena, Str text) {
  text = str_replace_all(arena, text, STR("\\"), STR("\\\\"));
  return str_format(arena, "\"%.*s\"",
                    STR_ARG(str_replace_all(arena, text, STR("\""), STR("\\\""))));
}

static Str expand(Expander *self, Str text, int depth);

/* The tokens with the arguments put in, stringised and pasted. */
static Str substitute(Expander *self, const Source *source, Span tokens,
                      const MacroArguments *arguments, int depth) {
  Arena *arena = self->cx->arena;
  const Directive *macro = source_directive_of(source, tokens.first);
  StrBuf out = {arena};
  for (TokenId at = tokens.first; at < tokens.end && out.len < LONGEST_TEXT; at++) {
    TokenKind kind = token_kind(source, at), before = token_kind(source, at - 1);
    if (kind == TOK_PASTE || kind == TOK_HASH) continue;
    if (out.len && before != TOK_PASTE && source->tokens[at - 1].end < source->tokens[at].start)
      strbuf_add_char(&out, ' ');
    int index = macro_parameter_index(source, macro, at);
    if (index < 0) {
      strbuf_add(&out, token_text(source, at));
    } else if (!arguments || (size_t)index >= arguments->len ||
               token_is(source, at, "__VA_ARGS__")) {
      self->is_complete = false;
    } else {
      Str argument = arguments->items[index];
      bool is_pasted = before == TOK_PASTE || is_followed_by(source, at, TOK_PASTE);
      strbuf_add(&out, before == TOK_HASH ? quoted(arena, argument)
                       : is_pasted        ? argument
                                          : expand(self, argument, depth + 1));
    }
  }
  self->is_complete &= out.len < LONGEST_TEXT;
  return strbuf_str(&out);
}

/* Of the constraints "r" and "l" that one macro has for pointers, AMD needs the wider. */
static const Declared *find_macro(Expander *self, Str name) {
  const Declared *taken = macro_named(self->cx->file, name);
  if (taken) return taken;
  size_t count = 0;
  VisibleVec declarations = lookup_declared(self->cx->file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    if (seen->declared->kind != DECLARED_IN_SCOPE || seen->declared->declares != DECLARES_MACRO)
      continue;
    if (str_is(seen->declared->value, "\"l\"")) return seen->declared;
    if (count++ <= self->variant) taken = seen->declared;
  }
  self->has_more_variants |= count > self->variant + 1;
  return taken;
}

static MacroArguments arguments_of(Expander *self, const Source *source, TokenId open,
                                   const MacroArguments *outer) {
  MacroArguments arguments = {0};
  Span inside = span_inside(source, open);
  for (TokenId first = inside.first, at = first; first <= inside.end; first = ++at) {
    while (at < inside.end && token_kind(source, at) != TOK_COMMA)
      at = token_kind(source, at) == TOK_LPAREN ? token_skip(source, at) : at + 1;
    VEC_PUSH(self->cx->arena, &arguments, substitute(self, source, (Span){first, at}, outer, 0));
  }
  return arguments;
}

static Str expand(Expander *self, Str text, int depth) {
  Arena *arena = self->cx->arena;
  const Source *source = source_parse(arena, text);
  StrBuf out = {arena};
  for (TokenId at = 1; at < source->code_end && out.len < LONGEST_TEXT; at++) {
    if (out.len && source->tokens[at - 1].end < source->tokens[at].start)
      strbuf_add_char(&out, ' ');
    Str word = token_text(source, at);
    const Declared *declared = token_kind(source, at) == TOK_NAME ? find_macro(self, word) : NULL;
    bool is_called = is_followed_by(source, at, TOK_LPAREN) && token_partner(source, at + 1);
    if (!declared || (declared->parameters.len && !is_called)) {
      strbuf_add(&out, word);
    } else if (depth >= DEEPEST_MACRO || ++self->expansions > MOST_EXPANSIONS) {
      self->is_complete = false;
    } else {
      MacroArguments arguments = {0};
      if (declared->parameters.len) {
        arguments = arguments_of(self, source, at + 1, NULL);
        at = token_partner(source, at + 1);
      }
      const Source *body = macro_parsed(arena, declared);
      Str filled = substitute(self, body, body->directives.items->body, &arguments, depth);
      strbuf_add(&out, expand(self, filled, depth + 1));
    }
  }
  self->is_complete &= out.len < LONGEST_TEXT;
  return strbuf_str(&out);
}

static void add_contents(StrBuf *out, const Source *source, TokenId literal) {
  Str text = str_range(source->text, string_contents(source, literal));
  bool is_raw = token_text(source, literal).ptr[0] == 'R';
  for (size_t i = 0; i < text.len; i++) {
    char c = text.ptr[i];
    if (c == '\\' && !is_raw && i + 1 < text.len) {
      c = text.ptr[++i];
      if (c == '\r' && i + 1 < text.len && text.ptr[i + 1] == '\n') i++;
      if (is_line_end(c)) continue;
      if (is_lower(c)) c = c == 'n' ? '\n' : ' ';
    }
    strbuf_add_char(out, c);
  }
}

static bool holds_only_strings(const Source *source, Span tokens) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_kind(source, at) != TOK_STRING) return false;
  return true;
}

Literal literal_text(RuleContext *cx, Span tokens, const MacroArguments *arguments,
                     size_t variant) {
  Expander expander = {cx, true, variant};
  const Source *source = cx->source;
  if (!holds_only_strings(source, tokens)) {
    Str filled = substitute(&expander, source, tokens, arguments, 0);
    source = source_parse(cx->arena, expand(&expander, filled, 0));
    tokens = (Span){1, source->code_end};
  }
  StrBuf text = {cx->arena};
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_kind(source, at) == TOK_STRING) add_contents(&text, source, at);
  return (Literal){strbuf_str(&text), expander.is_complete && holds_only_strings(source, tokens),
                   expander.has_more_variants};
}

static void add_uses(Expander *self, MacroUses *uses, const Source *home, const Directive *macro,
                     int depth);

static bool names_a_parameter(const Source *source, const Directive *macro, Span tokens) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (is_macro_parameter(source, macro, at)) return true;
  return false;
}

static void add_uses_in(Expander *self, MacroUses *uses, const Source *source, Str name,
                        int depth) {
  EACH_USE (use, source, name) {
    const Directive *outer = source_directive_of(source, use);
    if (outer && (outer->kind != DIRECTIVE_DEFINE || use < outer->body.first)) continue;
    self->is_complete &= is_followed_by(source, use, TOK_LPAREN) && uses->len < MOST_USES &&
                         ++self->expansions < MOST_EXPANSIONS;
    if (!self->is_complete) return;
    if (!outer || !names_a_parameter(source, outer, span_inside(source, use + 1))) {
      MacroArguments arguments = arguments_of(self, source, use + 1, NULL);
      VEC_PUSH(self->cx->arena, uses, arguments);
      continue;
    }
    MacroUses outer_uses = {0};
    add_uses(self, &outer_uses, source, outer, depth + 1);
    VEC_EACH (const MacroArguments, outer_arguments, &outer_uses) {
      MacroArguments arguments = arguments_of(self, source, use + 1, outer_arguments);
      VEC_PUSH(self->cx->arena, uses, arguments);
    }
  }
}

static void add_uses(Expander *self, MacroUses *uses, const Source *home, const Directive *macro,
                     int depth) {
  RuleContext *cx = self->cx;
  Str name = token_text(home, macro->operands.first);
  self->is_complete &= depth < DEEPEST_MACRO;
  if (!self->is_complete) return;
  add_uses_in(self, uses, home, name, depth);
  if (!self->searches_project || home != cx->source || cx->file->kind == FILE_DEVICE_UNIT ||
      directive_on(home, DIRECTIVE_UNDEF, name))
    return;
  SourceVec others = other_sources_with(cx->file, name);
  VEC_EACH (const Source *const, other, &others)
    if (!directive_on(*other, DIRECTIVE_DEFINE, name)) add_uses_in(self, uses, *other, name, depth);
}

MacroUses macro_uses(RuleContext *cx, const Directive *macro, bool searches_project) {
  Expander expander = {cx, true, .searches_project = searches_project};
  MacroUses uses = {0};
  add_uses(&expander, &uses, cx->source, macro, 0);
  return expander.is_complete && !expander.has_more_variants ? uses : (MacroUses){0};
}
