/* Host code whose arguments draw from one sequence, and so depend on the compiler's order. */
#include "rules/context.h"

#define GENERATORS "rand random drand48 lrand48 mrand48"

enum { MOST_ARGUMENTS = 9, DEEPEST_CALL = 8 };

static bool is_on_host(RuleContext *cx, TokenId id) {
  const Function *function = source_function_of(cx->source, id);
  return function && function->body && function->body < id && !token_in_directive(cx->source, id) &&
         !in_device_code(cx->file, id);
}

static bool is_returned(const Source *source, TokenId name) {
  const Function *function = source_function_of(source, name);
  for (TokenId use = name; use && use < function->tokens.end; use = source->tokens[use].link)
    if (token_keyword(source, statement_start(source, use)) == KW_RETURN) return true;
  return false;
}

/* `seed = …`, `seed *= …` or `seed++`, on a variable that outlives the call and makes its result.
 */
static bool changes_state(RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  Str next = token_text(source, name + 1);
  if (!token_is_identifier(source, name) || is_member_access(source, name) ||
      !(str_in(next, "= += *= ^= ++") || follows_word(source, name, "++")) ||
      declares_local(source, name) || !is_returned(source, name))
    return false;
  TokenId local = local_declaration_of(cx->file, name);
  return local ? token_is(source, statement_start(source, local), "static")
               : lookup_declared(cx->file, token_text(source, name)).len > 0;
}

static bool draws(RuleContext *cx, const Map *generators, Span tokens, bool counts_state) {
  for (TokenId at = tokens.first; at < tokens.end; at++)
    if (token_is_identifier(cx->source, at) &&
        ((map_get(generators, token_text(cx->source, at)) && !is_member_access(cx->source, at) &&
          !local_declaration_of(cx->file, at)) ||
         (counts_state && changes_state(cx, at))))
      return true;
  return false;
}

static bool has_no_parameters(const Source *source, const Function *function) {
  Span parameters = span_inside(source, function->parameters);
  return span_is_empty(parameters) || str_is(span_text(source, parameters), "void");
}

/* The C library's, and this file's functions and macros that call one or step a state of their own.
 */
static Map find_generators(RuleContext *cx) {
  const Source *source = cx->source;
  Map found = {0};
  for (Str rest = STR(GENERATORS); rest.len;) {
    Str name = str_cut(&rest, ' ');
    if (source_first_use(source, name) && !lookup_declared(cx->file, name).len)
      map_add(cx->arena, &found, name);
  }
  VEC_EACH (const Function, function, &source->functions)
    if (function->body && has_no_parameters(source, function) &&
        !follows_word(source, function->name, "void") && is_on_host(cx, function->body + 1) &&
        !token_is(source, function->name, "main") &&
        draws(cx, &(Map){0}, (Span){function->body, function->tokens.end}, true))
      map_add(cx->arena, &found, token_text(source, function->name));
  for (size_t next = 0; next < found.len; next++)
    EACH_USE (use, source, found.items[next].key) {
      const Directive *macro = source_directive_of(source, use);
      const Function *caller = macro ? NULL : source_function_of(source, use);
      if (macro && macro->kind == DIRECTIVE_DEFINE && span_has(macro->body, use))
        map_add(cx->arena, &found, token_text(source, macro->operands.first));
      else if (caller && is_on_host(cx, use) && !follows_word(source, caller->name, "void"))
        map_add(cx->arena, &found, token_text(source, caller->name));
    }
  return found;
}

/* Not a declaration, a macro's use or a call whose result may be a reference that is written. */
static bool can_reorder(RuleContext *cx, const Call *call, TokenId first) {
  const Source *source = cx->source;
  TokenId after = call_span(source, call).end;
  return call->arguments.len <= MOST_ARGUMENTS &&
         (token_kind(source, first - 1) != TOK_NAME ||
          follows_word(source, first, "return else")) &&
         !str_in(token_text(source, first - 1), "> * &") &&
         str_in(token_text(source, after), "; , )") &&
         !source_crosses_branches(source, span_range(source, (Span){first, after}));
}

static void reorder(RuleContext *cx, Finding *finding, const Call *call, Span whole,
                    const bool *is_drawn) {
  const Source *source = cx->source;
  Range kept[MOST_ARGUMENTS + 1];
  size_t count = call->arguments.len;
  StrBuf pattern = {cx->arena};
  strbuf_add(&pattern, STR("[&] {"));
  for (size_t i = count; i-- > 0;) {
    kept[i] = span_range(source, call->arguments.items[i]);
    if (is_drawn[i]) strbuf_format(&pattern, " auto argument_%zu = $%zu;", i + 1, i);
  }
  kept[count] = span_range(source, (Span){whole.first, call->open + 1});
  strbuf_format(&pattern, " return $%zu", count);
  for (size_t i = 0; i < count; i++)
    strbuf_format(&pattern, is_drawn[i] ? "%sargument_%zu" : "%s$%zu", i ? ", " : "",
                  i + is_drawn[i]);
  strbuf_add(&pattern, STR("); }()"));
  fix_rewrite(cx->arena, add_safe_fix(cx, finding, STR("Evaluate the arguments from the right")),
              span_range(source, whole), strbuf_str(&pattern), kept, count + 1);
}

static void check_call(RuleContext *cx, const Map *generators, TokenId callee) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, callee);
  bool *is_drawn = ARENA_ARRAY(cx->arena, bool, call.arguments.len + 1);
  size_t drawn = 0;
  for (size_t i = 0; i < call.arguments.len; i++)
    drawn += is_drawn[i] = draws(cx, generators, call.arguments.items[i], false);
  if (drawn < 2 || macro_named(cx->file, token_text(source, callee))) return;
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(source, callee),
             "GCC evaluates these arguments from the right, and HIP's compiler from the left, so "
             "they get each other's numbers. Compute them in separate statements");
  Span whole = {postfix_start(source, call.open), call_span(source, &call).end};
  if (whole.first && can_reorder(cx, &call, whole.first))
    reorder(cx, finding, &call, whole, is_drawn);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_DEVICE_HEADER) return;
  Map generators = find_generators(cx), checked = {0};
  VEC_EACH (const MapEntry, generator, &generators)
    EACH_USE (use, source, generator->key) {
      TokenId open = source->tokens[use].parent;
      for (int depth = 0; depth < DEEPEST_CALL && token_kind(source, open) == TOK_LPAREN;
           depth++, open = source->tokens[open].parent) {
        TokenId callee = callee_of(source, open);
        if (token_is_identifier(source, callee) && is_on_host(cx, use) &&
            map_add(cx->arena, &checked, str_format(cx->arena, "%u", callee)))
          check_call(cx, &generators, callee);
      }
    }
}

const Rule rule_argument_order = {
    .code = "argument-order",
    .check = check,
};
