/*
 * A value that narrows between braces, of which nvcc only warns. It gets a cast if the target is
 * the same type in every build. Elsewhere a pragma lets Clang convert as nvcc does.
 */
#include "compiler/repairs/language/language.h"
#include "edits/fix_builder.h"

#define FLOATING_TYPES "float double"

static bool names_number_type(const Source *source, Span span, bool is_floating) {
  for (TokenId at = span.first; at < span.end; at++) {
    Str word = token_text(source, at);
    bool is_integer = str_in(word, "char short int long unsigned size_t") ||
                      str_starts_with(word, STR("int")) || str_starts_with(word, STR("uint"));
    if (is_floating ? str_in(word, FLOATING_TYPES) : is_integer) return true;
  }
  return false;
}

static bool is_conditional(const Source *source, TokenId id) {
  const Branch *branches = source->branches.items;
  uint32_t branch = source_branch_at(source, source->tokens[id].start);
  while (branch && branches[branch].is_include_guard) branch = branches[branch].parent;
  return branch != 0;
}

static bool has_alternative(const Source *source, TokenId id) {
  const Branch *branches = source->branches.items;
  uint32_t branch = source_branch_at(source, source->tokens[id].start);
  return branch && branches[branches[branch].first_branch].next_branch;
}

static bool file_chooses_type(const Source *source, bool is_floating) {
  enum { LONGEST_TYPE = 4 };
  VEC_EACH (const Declaration, each, &source->declarations) {
    bool is_chosen = each->kind == DECLARES_ALIAS
                         ? is_conditional(source, each->name)
                         : each->kind == DECLARES_VARIABLE && has_alternative(source, each->name);
    if (is_chosen && names_number_type(source, each->statement, is_floating)) return true;
  }
  VEC_EACH (const Directive, macro, &source->directives)
    if (macro->kind == DIRECTIVE_DEFINE && macro->body.end - macro->body.first <= LONGEST_TYPE &&
        names_number_type(source, macro->body, is_floating))
      return true;
  return false;
}

/* Clang says `float` also for a `REAL`, or a member of `Pair<real>`, which may be double too. */
static bool build_may_choose_type(const UnitFiles *unit, Str type) {
  bool is_floating = str_in(type, FLOATING_TYPES);
  VEC_EACH (const Str, flag, &unit->flags.macros) {
    Str value = *flag;
    str_cut(&value, '=');
    const Source *source = source_parse(unit->arena, value);
    if (names_number_type(source, (Span){1, source->code_end}, is_floating)) return true;
  }
  VEC_EACH (SourceFile *const, file, &unit->files)
    if (file_chooses_type(ported_file_source((*file)->ported_file), is_floating)) return true;
  return false;
}

/* Whether the project declares the name, and only as an alias that every scope can see. */
static bool is_global_alias(const UnitFiles *unit, Str name) {
  bool is_found = false;
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name)
      if (source_function_of(source, use) && declares_local(source, use)) return false;
    VEC_EACH (const Declaration, declaration, &source->declarations) {
      if (!str_eq(token_text(source, declaration->name), name)) continue;
      if (declaration->kind != DECLARES_ALIAS || declaration->scope) return false;
      is_found = true;
    }
  }
  return is_found;
}

/* How to spell the target so that it is right in every build; else empty. */
static Str lasting_type(const UnitFiles *unit, TypeName type) {
  if (str_in(type.written, "int8_t uint8_t int16_t uint16_t int32_t uint32_t"))
    return type.canonical;
  if (str_in(type.written, "size_t std::size_t int64_t uint64_t std::int64_t std::uint64_t") ||
      is_global_alias(unit, type.written))
    return type.written;
  /* A `long` may stand for size_t or int64_t, which are other types on Windows. */
  for (Str words = type.written; words.len;)
    if (!str_in(str_cut(&words, ' '), "bool signed unsigned char short int " FLOATING_TYPES))
      return STR("");
  return build_may_choose_type(unit, type.written) ? STR("") : type.written;
}

static bool offer_cast(CompilerError *self, SourceToken at) {
  const Diagnostic *diagnostic = self->diagnostic;
  if (diagnostic->ranges.len == 0 || is_in_template(self, at)) return false;
  SourceSpan value = span_written_at(self, diagnostic->ranges.items[0]);
  if (span_is_empty(value.span) ||
      !str_in(token_text(value.source, value.span.first - 1), "{ , =") ||
      !str_in(token_text(value.source, value.span.end), "} ,") ||
      token_kind(value.source, value.source->tokens[value.span.first].parent) != TOK_LBRACE)
    return false;
  /* A macro may use its argument twice, or list several values. */
  Str type = lasting_type(self->unit, compiler_error_class(self)->types[0]);
  if (!type.len || error_note(self, MESSAGE_EXPANDED_FROM)) return false;
  Arena *arena = self->unit->arena;
  offer_repair(self, FIX_SAFE, str_format(arena, "Cast to %.*s", STR_ARG(type)));
  repair_wrap(self, value, str_format(arena, "static_cast<%.*s>(", STR_ARG(type)), STR(")"));
  return true;
}

/* The function or other declaration around the token. GCC takes no pragma inside an expression. */
static Span declaration_around(const Source *source, TokenId id) {
  const Function *function = source_function_of(source, id);
  if (function) return function->tokens;
  Span smallest = {0};
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (span_has(declaration->statement, id) && declaration->statement.first >= smallest.first)
      smallest = declaration->statement;
  if (!span_is_empty(smallest))
    return (Span){smallest.first,
                  smallest.end + (token_kind(source, smallest.end) == TOK_SEMICOLON)};
  /* A macro that declares something. */
  while (token_kind(source, source->tokens[id].parent) == TOK_LPAREN)
    id = source->tokens[id].parent - 1;
  TokenId end = is_called(source, id) ? token_skip(source, id + 1) : id + 1;
  if (!token_is_identifier(source, id) ||
      !(id == 1 || str_in(token_text(source, id - 1), "; { } )")))
    return (Span){0};
  return (Span){id, end + (token_kind(source, end) == TOK_SEMICOLON)};
}

static void offer_pragma(CompilerError *self, SourceToken at) {
  Span around = declaration_around(at.source, at.id);
  if (span_is_empty(around) || !can_keep_for_nvidia(at.source, around) ||
      token_kind(at.source, at.source->tokens[around.first].parent) == TOK_LPAREN)
    return;
  offer_repair(self, FIX_SAFE, STR("Allow narrowing in this declaration"));
  repair_surround(
      self, span_beside(at, around.first, around.end),
      STR("#pragma GCC diagnostic push\n#pragma GCC diagnostic ignored \"-Wnarrowing\""),
      STR("#pragma GCC diagnostic pop"));
}

bool repair_narrowing(CompilerError *self) {
  if (!error_is(self, MESSAGE_NARROWING)) return false;
  self->is_repaired_per_use = true;
  SourceToken at = token_written_at(self, self->diagnostic->message.place);
  if (at.id && !offer_cast(self, at)) offer_pragma(self, at);
  return explain_strictness(self,
                            "nvcc mostly only warns of this. Cast the value, or allow narrowing "
                            "here with a pragma.");
}
