/* Waits of libcu++'s barriers and pipelines that only some lanes of a wavefront may reach. */
#include "rules/context.h"

enum { DEEPEST_BLOCK = 32, DEEPEST_VARIABLE = 3, MOST_TOKENS = 256 };

#define THREAD_WORDS "threadIdx thread_rank thread_index meta_group_rank __lane_id hipls_lane_id"

#define ADVICE                                                                                     \
  "On AMD the branches of one wavefront run in turn, so lanes that wait for others of the same "   \
  "wavefront hang. Give each role whole wavefronts, which have %d threads"

static int widest_wavefront(const RuleContext *cx) {
  return options_target_lanes(cx->options, 64) ? 64 : 32;
}

/* `*budget` bounds the tokens that one question reads. */
static bool depends_on_thread(RuleContext *cx, Span expression, int depth, int *budget) {
  const Source *source = cx->source;
  for (TokenId at = expression.first; at < expression.end && --*budget > 0; at++) {
    if (!token_is_identifier(source, at)) continue;
    if (str_in(token_text(source, at), THREAD_WORDS)) return true;
    TokenId local = depth < DEEPEST_VARIABLE ? local_declaration_of(cx->file, at) : 0;
    if (local && depends_on_thread(cx, assigned_value(source, local), depth + 1, budget))
      return true;
  }
  return false;
}

/* `threadIdx.x < 128`. */
static bool splits_between_wavefronts(RuleContext *cx, Span condition) {
  const Source *source = cx->source;
  TokenId comparison =
      token_after(source, match_sequence(source, condition.first, "threadIdx . x"));
  if (!comparison || !str_in(token_text(source, comparison), "< >=")) return false;
  Value bound = constant_value(cx->file, (Span){comparison + 1, condition.end});
  return bound.is_known && bound.number % widest_wavefront(cx) == 0;
}

/* The `(` of the condition that chooses the statement or block at `first`; else 0. */
static TokenId condition_before(const Source *source, TokenId first) {
  TokenId before = token_before(source, first);
  if (token_keyword(source, before) == KW_ELSE) {
    TokenId last = token_before(source, before);
    if (!last) return 0;
    before = token_kind(source, last) == TOK_RBRACE ? token_skip_back(source, last)
                                                    : statement_start(source, last - 1) - 1;
  }
  TokenId open = token_kind(source, before) == TOK_RPAREN ? token_partner(source, before) : 0;
  return follows_word(source, open, "if switch") ? open : 0;
}

/* The `(` of a condition around the token that may part the lanes of a wavefront; else 0. */
static TokenId divergent_condition(RuleContext *cx, TokenId id) {
  const Source *source = cx->source;
  TokenId at = statement_start(source, id);
  for (int depth = 0; at && depth < DEEPEST_BLOCK; depth++, at = source->tokens[at].parent) {
    TokenId open = condition_before(source, at);
    int budget = MOST_TOKENS;
    if (open && depends_on_thread(cx, span_inside(source, open), 0, &budget) &&
        !splits_between_wavefronts(cx, span_inside(source, open)))
      return open;
  }
  return 0;
}

/* Lanes may wait apart for a phase at which they all have arrived already. */
static bool follows_common_arrival(RuleContext *cx, TokenId wait) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, wait);
  for (TokenId at = call.open; call.open && at < token_partner(source, call.open); at++) {
    TokenId token = token_is_identifier(source, at) ? local_declaration_of(cx->file, at) : 0;
    if (token && !span_is_empty(assigned_value(source, token)) && !divergent_condition(cx, token))
      return true;
  }
  return false;
}

static void report_wait(RuleContext *cx, TokenId call, TokenId condition) {
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(cx->source, call),
             "Only some threads wait at a barrier here. " ADVICE, widest_wavefront(cx));
  add_related(cx, finding, token_range(cx->source, condition - 1), STR("The threads part here"));
}

static void check_callers(RuleContext *cx, const Function *function) {
  EACH_USE (use, cx->source, token_text(cx->source, function->name)) {
    TokenId condition = call_open(cx->source, use) ? divergent_condition(cx, use) : 0;
    if (condition && use != function->name) report_wait(cx, use, condition);
  }
}

static void check_waits(RuleContext *cx, Str name, Map *followed) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    if (!is_method_call(source, use) ||
        !(flags_around(cx->file, use) & (FUNCTION_KERNEL | FUNCTION_DEVICE)))
      continue;
    TokenId condition = divergent_condition(cx, use);
    const Function *function = source_function_of(source, use);
    if (condition) {
      if (!str_is(name, "wait") || !follows_common_arrival(cx, use))
        report_wait(cx, use, condition);
    } else if (function && !map_get(followed, token_text(source, function->name))) {
      map_add(cx->arena, followed, token_text(source, function->name));
      check_callers(cx, function);
    }
  }
}

/* The compiler puts a branch that ends in `return` after the code in which the other lanes wait. */
static void check_drops(RuleContext *cx) {
  EACH_USE (use, cx->source, STR("arrive_and_drop"))
    if (is_method_call(cx->source, use) && divergent_condition(cx, use))
      report(cx, SEVERITY_WARNING, token_range(cx->source, use),
             "Only some threads leave the barrier here, while the others go on to wait. " ADVICE,
             widest_wavefront(cx));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  Map followed = {0};
  check_drops(cx);
  check_waits(cx, STR("arrive_and_wait"), &followed);
  check_waits(cx, STR("wait_parity"), &followed);
  if (source_first_use(source, STR("arrive"))) check_waits(cx, STR("wait"), &followed);
  EACH_USE (use, source, STR("make_pipeline")) {
    if (!str_in(token_text(source, qualifier_of(source, use)), "cuda hipls_cuda")) continue;
    Call call = call_at(cx->arena, source, use);
    if (call.arguments.len != 3) continue;
    Value producers = constant_value(cx->file, call.arguments.items[2]);
    if (producers.is_known && producers.number && producers.number % widest_wavefront(cx) == 0)
      continue;
    report(cx, SEVERITY_WARNING, token_range(source, use),
           "The producers and the consumers of this pipeline wait for each other. " ADVICE,
           widest_wavefront(cx));
  }
}

const Rule rule_divergent_wait = {
    .code = "divergent-wait",
    .check = check,
};
