#include "rules/warps/analysis/lockstep.h"

#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/warp_functions.h"

typedef VEC(Span) Steps;

/* The pointer or array that `volatile` qualifies; else 0. */
static TokenId volatile_array(const Source *source, TokenId keyword) {
  enum { LONGEST_TYPE = 10 };
  bool is_pointer = false;
  for (TokenId at = keyword + 1; at < keyword + LONGEST_TYPE; at++) {
    TokenKind kind = token_kind(source, at);
    if (kind != TOK_NAME && kind != TOK_STAR && kind != TOK_SCOPE) break;
    is_pointer |= kind == TOK_STAR;
    if (!token_is_identifier(source, at)) continue;
    TokenKind after = token_kind(source, at + 1);
    if (after == TOK_LBRACKET ||
        (is_pointer && (after == TOK_ASSIGN || after == TOK_COMMA || after == TOK_RPAREN)))
      return at;
  }
  return 0;
}

/* Whether the subscript at `open` reaches for a neighbour: `[tid + 16]`, `[lane ^ step]`. */
static bool reads_neighbour(RuleContext *cx, TokenId open) {
  const Source *source = cx->source;
  Span inside = span_inside(source, open);
  if (inside.end - inside.first < 3) return false;
  TokenId last = inside.end - 1;
  TokenKind operation = token_kind(source, last - 1);
  if (operation != TOK_PLUS && operation != TOK_MINUS && operation != TOK_CARET) return false;
  Value distance = constant_value(cx->file, (Span){last, last + 1});
  return distance.is_known ? distance.number > 0 && distance.number <= 32 &&
                                 !(distance.number & (distance.number - 1))
                           : token_is_identifier(source, last);
}

static bool is_barrier(Str name) {
  return str_contains_ignoring_case(name, "sync") || str_contains_ignoring_case(name, "barrier") ||
         str_is(name, "hipls_lockstep");
}

static bool is_in_loop(const Source *source, Span statement) {
  TokenId before = statement.first - 1;
  if (token_kind(source, before) != TOK_RPAREN) before = source->tokens[statement.first].parent - 1;
  if (before + 1 == 0 || token_kind(source, before) != TOK_RPAREN) return false;
  TokenId open = token_partner(source, before);
  return follows_word(source, open, "for while");
}

/* The statements that store to `array` and read a neighbour's element, with no barrier after. */
static Steps find_steps(RuleContext *cx, TokenId array, Span scope) {
  enum { FARTHEST_BARRIER = 24 };
  const Source *source = cx->source;
  Steps steps = {0};
  TokenId done = 0;
  for (TokenId use = source->tokens[array].link; use > array && use < scope.end;
       use = source->tokens[use].link) {
    if (use < done || !is_followed_by(source, use, TOK_LBRACKET) || !reads_neighbour(cx, use + 1))
      continue;
    Span statement = statement_around(source, use);
    done = statement.end;
    bool stores = source->tokens[statement.first].symbol == source->tokens[array].symbol &&
                  statement.first != use;
    TokenId next = statement.end;
    while (token_kind(source, next) == TOK_RBRACE && next < scope.end) next++;
    for (TokenId at = next; stores && at < scope.end && at < next + FARTHEST_BARRIER; at++) {
      if (token_kind(source, at) == TOK_SEMICOLON) break;
      stores = token_kind(source, at) != TOK_NAME || !is_barrier(token_text(source, at));
    }
    if (stores && token_kind(source, statement.end - 1) == TOK_SEMICOLON)
      VEC_PUSH(cx->arena, &steps, statement);
  }
  return steps;
}

/* After `if (tid < 8) step;` the barrier goes behind the `if`, where every lane passes. */
static bool can_append(const Source *source, Span step) {
  TokenId before = step.first - 1;
  while (token_kind(source, before) == TOK_RPAREN && token_partner(source, before) &&
         token_is(source, token_partner(source, before) - 1, "if"))
    before = token_partner(source, before) - 2;
  TokenKind kind = token_kind(source, before);
  return (kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_RBRACE) &&
         token_keyword(source, step.end) != KW_ELSE;
}

void report_lockstep(RuleContext *cx) {
  const Source *source = cx->source;
  Map last_steps = {0}; /* by the name of the array */
  EACH_USE (use, source, STR("volatile")) {
    TokenId array = token_in_directive(source, use) ? 0 : volatile_array(source, use);
    const Span *last = map_get(&last_steps, token_text(source, array));
    const Function *function =
        array > (last ? last->end : 0) ? source_function_of(source, array) : NULL;
    if (!function || !is_compiled_use(&cx->file->parsed, use) || !in_device_code(cx->file, use))
      continue;
    Steps steps = find_steps(cx, array, function->tokens);
    if (steps.len == 0 || (steps.len == 1 && !is_in_loop(source, steps.items[0]))) continue;
    map_put(cx->arena, &last_steps, token_text(source, array), VEC_LAST(&steps));

    Finding *finding = report(cx, SEVERITY_WARNING, span_range(source, (Span){use, array + 1}),
                              "Lanes exchange values through `%.*s` with no barrier, so the "
                              "compiler may reorder the accesses, and the code relies on a warp of "
                              "32 running in lockstep. Add a barrier after each store",
                              STR_ARG(token_text(source, array)));
    Fix *fix = add_safe_fix(cx, finding, STR("Add a warp barrier after each store"));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_barrier"), finding->range.start);
    VEC_EACH (const Span, step, &steps) {
      Range range = span_range(source, *step);
      add_related(cx, finding, range, STR("This reads what another lane has just stored"));
      if (can_append(source, *step))
        fix_insert(cx->arena, fix, range.end, STR(" hipls_lockstep();"));
      else
        fix_wrap(cx->arena, fix, range, STR("{ $0 hipls_lockstep(); }"));
    }
  }
}
