/*
 * An object is filled word by word through a pointer of another type, and then read as itself.
 * Clang sees that a constant offset hits the object, but at a variable one it goes by the types.
 */
#include "rules/flow/expressions.h"
#include "rules/flow/values.h"

/* Signed and unsigned forms of one type may alias. */
static Str alias_class(Type type) {
  Str name = type.name;
  vector_length(name, &name);
  if (str_starts_with(name, STR("unsigned "))) str_cut(&name, ' ');
  return str_is(name, "unsigned") ? STR("int") : name;
}

/* Of the object, or of the member of it, that `use` names. */
static Type type_read(FlowSpan use) {
  const Source *source = use.file->source;
  return type_of(use.file->model, (Span){use.span.first, postfix_end(source, use.span.first)});
}

static FlowSpan later_read(FlowSpan object, TokenId store, Str stored) {
  const Source *source = object.file->source;
  TokenId declaration = flow_declaration(object.file, object.span.first);
  TokenId end = declaration ? local_scope(source, declaration).end : 0;
  for (TokenId use = object.span.first;
       (use = source->tokens[use].link) && use < end && flow_step(object.file->flow);) {
    if (use < store || flow_declaration(object.file, use) != declaration ||
        is_preceded_by(source, use, TOK_AMP) ||
        token_kind(source, postfix_end(source, use)) == TOK_ASSIGN)
      continue;
    Type type = type_read(flow_at(object, use));
    Str read = alias_class(type);
    if (!type.pointers && type_size(type) > 1 && !str_eq(read, stored))
      return flow_token(object, use);
  }
  return (FlowSpan){0};
}

/* The `=` of `pointer[i] = …`, with an index that varies; else 0. */
static TokenId store_through(FlowSpan pointer) {
  const Source *source = pointer.file->source;
  TokenId open = pointer.span.end, after = token_skip(source, open);
  return token_kind(source, open) == TOK_LBRACKET && token_kind(source, after) == TOK_ASSIGN &&
                 !flow_number(flow_span(pointer, span_inside(source, open))).is_known
             ? after
             : 0;
}

/* The local that is initialised with the cast; else 0. */
static TokenId pointer_kept_in(FlowSpan cast) {
  const Source *source = cast.file->source;
  TokenId name = is_preceded_by(source, cast.span.first, TOK_ASSIGN) ? cast.span.first - 2 : 0;
  return name && flow_declaration(cast.file, name) == name &&
                 token_kind(source, cast.span.end) == TOK_SEMICOLON
             ? name
             : 0;
}

static TokenId first_store(FlowSpan cast) {
  const Source *source = cast.file->source;
  TokenId kept = pointer_kept_in(cast), store = kept ? 0 : store_through(cast);
  TokenId end = kept ? local_scope(source, kept).end : 0;
  for (TokenId use = kept; !store && use && (use = source->tokens[use].link) && use < end &&
                           flow_step(cast.file->flow);)
    store = store_through(flow_at(cast, use));
  return store;
}

static void offer_any_alias(RuleContext *cx, Finding *finding, FlowSpan cast, Span type) {
  const Source *source = cx->source;
  TokenId kept = pointer_kept_in(cast);
  Span declared = {kept ? statement_start(source, kept) : 0, kept ? kept - 1 : 0};
  bool is_deduced = kept && token_is(source, declared.first, "auto");
  if (kept && (is_deduced || !str_eq(span_text(source, declared), span_text(source, type)))) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Store through a type that may alias any other"));
  fix_wrap(cx->arena, fix, span_range(source, kept ? declared : type), STR("hipls_any_alias<$0>"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("any_alias"),
              source->tokens[kept ? declared.first : type.first].start);
}

/* `star` ends the type of a cast, and `&` and a name begin its operand. */
static void check_cast(RuleContext *cx, TokenId star, TokenId object) {
  const Source *source = cx->source;
  FlowSpan name = flow_start(cx, object, REACH_FILE);
  Span address = {object - 1, object + 1}, cast = with_casts(cx->file, address);
  TokenId open = token_kind(source, star + 1) == TOK_GT ? template_start(source, star + 1)
                                                        : token_partner(source, star + 1);
  Span type = {open + 1, star};
  if (!open || !span_has(cast, open) || !flow_is_live(name.file, object)) return;
  TokenId store = first_store(flow_part(name, cast)), kept = pointer_kept_in(flow_part(name, cast));
  Type stored = store ? parameter_type(cx->file, type) : (Type){0};
  if (!type_rank(stored) || type_size(stored) < 2 ||
      str_contains(span_text(source, type), STR("8_t")) ||
      (kept &&
       str_contains(span_text(source, statement_around(source, kept)), STR("hipls_any_alias"))))
    return;
  FlowSpan read = later_read(name, store, alias_class(stored));
  Finding *finding =
      read.file ? flow_report(flow_span(name, strip_parentheses(source, cast)),
                              "`%.*s` is written as %.*s, and then read as its own type. Unlike "
                              "nvcc, Clang may use the value from before the stores. Copy with "
                              "memcpy",
                              STR_ARG(flow_text(name)), STR_ARG(span_text(source, type)))
                : NULL;
  if (!finding) return;
  add_related(cx, finding, span_range(source, read.span), STR("It is read here"));
  offer_any_alias(cx, finding, flow_part(name, cast), type);
}

static void check_function(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  for (TokenId at = function->body; at + 4 < function->tokens.end; at++) {
    if (token_kind(source, at) != TOK_STAR) continue;
    TokenKind next = token_kind(source, at + 1);
    TokenId address = at + 2 + (token_kind(source, at + 2) == TOK_LPAREN);
    if ((next == TOK_GT || next == TOK_RPAREN) && token_kind(source, address) == TOK_AMP &&
        token_is_identifier(source, address + 1))
      check_cast(cx, at, address + 1);
  }
}

static void check(RuleContext *cx) {
  if (!cx->file->summary->uses_gpu) return;
  VEC_EACH (const Function, function, &cx->source->functions)
    if (function->body && function->flags & (FUNCTION_KERNEL | FUNCTION_DEVICE))
      check_function(cx, function);
}

const Rule rule_type_punning = {.code = "type-punning", .check = check};
