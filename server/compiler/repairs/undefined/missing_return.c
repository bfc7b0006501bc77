/* A function that has a result and runs off its end. Clang takes that path for impossible. */
#include "base/lines.h"
#include "compiler/repairs/undefined/causes.h"
#include "compiler/repairs/undefined/dead_end.h"
#include "syntax/declared_type.h"
#include "syntax/match.h"

static bool is_ignored_call(const Source *source, TokenId name) {
  TokenId open = call_open(source, name), end = open ? token_skip(source, open) : 0;
  return open && token_kind(source, end) == TOK_SEMICOLON &&
         postfix_start(source, end) == statement_start(source, name);
}

typedef struct {
  size_t ignored, others;
} Uses;

static Uses uses_in_unit(const UnitFiles *unit, Str name) {
  Uses uses = {0};
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Function *around = source_function_of(source, use);
      if (around && around->name == use) continue;
      if (is_ignored_call(source, use))
        uses.ignored++;
      else
        uses.others++;
    }
  }
  return uses;
}

/* `Type &operator+=(…)` of that same class. */
static bool is_assignment(const Source *source, const Function *function, Type result) {
  TokenKind operation = token_kind(source, function->name + 1);
  TokenId qualifier = qualifier_of(source, function->name);
  const Scope *scope = &source->scopes.items[function->scope];
  Str owner = qualifier ? token_text(source, postfix_start(source, qualifier + 1))
              : scope->kind == SCOPE_RECORD ? scope->name
                                            : STR("");
  return token_keyword(source, function->name) == KW_OPERATOR &&
         (operation == TOK_ASSIGN || operation == TOK_COMPOUND_ASSIGN) && !result.pointers &&
         owner.len && str_eq(owner, result.name) &&
         !find_keyword(source, (Span){token_skip(source, function->parameters), function->body},
                       KW_QUALIFIER) &&
         !str_contains(span_text(source, (Span){function->tokens.first, function->name}),
                       STR("friend"));
}

/* Empty for a reference, and for a type that the compiler deduces. */
static Str zero_of(const Source *source, TokenId name, Type result) {
  if (!result.name.len || str_is(result.name, "auto") ||
      str_in(token_text(source, name - 1), "& &&"))
    return STR("");
  if (!result.pointers && str_is(result.name, "bool")) return STR("false");
  return result.pointers || token_keyword(source, name - 1) == KW_BUILTIN_TYPE ? STR("0")
                                                                               : STR("{}");
}

static void insert_return(CompilerError *self, SourceToken close, Str value) {
  const Source *source = close.source;
  uint32_t start = source->tokens[close.id].start;
  Str outer = line_indent(source->text, start);
  TokenId first = token_partner(source, close.id) + 1;
  Str inner = line_indent(source->text, source->tokens[first].start);
  if (line_start(source->text, start) + outer.len == start)
    repair_insert(
        self, close.file, line_start(source->text, start),
        str_format(self->unit->arena, "%.*sreturn %.*s;\n", STR_ARG(inner), STR_ARG(value)));
  else
    repair_prefix(self, close, str_format(self->unit->arena, "return %.*s; ", STR_ARG(value)));
}

static void offer_return(CompilerError *self, SourceToken close, const Function *function) {
  const Source *source = close.source;
  TokenId name = qualified_start(source, function->name);
  Type result = declarator_type(source, name);
  bool assigns = is_assignment(source, function, result);
  Str value = assigns ? STR("*this") : zero_of(source, name, result);
  if (!value.len) return;
  /* Where the result is used, nvcc gave some value, and only a person can tell which was meant. */
  Uses uses = uses_in_unit(self->unit, token_text(source, function->name));
  bool ever_returns = find_keyword(source, span_inside(source, function->body), KW_RETURN);
  bool is_ignored = token_is_identifier(source, function->name) && !uses.others &&
                    (uses.ignored || !ever_returns);
  Fix *fix = offer_repair(self, assigns || is_ignored ? FIX_SAFE : FIX_REVIEW,
                          str_format(self->unit->arena, "Return %.*s at the end", STR_ARG(value)));
  if (fix->kind == FIX_REVIEW) fix->check = STR("this path returned nothing; check the value");
  insert_return(self, close, value);
}

bool explain_missing_return(CompilerError *self) {
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, close, &tokens) {
    TokenId open = token_partner(close->source, close->id);
    if (token_kind(close->source, open) != TOK_LBRACE) continue;
    if (find_keyword(close->source, span_inside(close->source, open), KW_RETURN) &&
        follows_dead_end(self->unit, close->source, close->id))
      return false;
    const Function *function = source_function_of(close->source, open);
    if (function && function->body == open) offer_return(self, *close, function);
    break;
  }
  compiler_error_explain(self, "missing-return",
                         "Clang assumes that the end is never reached, and may delete the code "
                         "that leads to it, even a whole kernel. Return a value, or make the "
                         "function void.");
  return true;
}
