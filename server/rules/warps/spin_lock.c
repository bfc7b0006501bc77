#include "rules/context.h"
#include "rules/warps/flow/call_graph.h"

enum { DEEPEST = 16 };

/* `if (threadIdx.x == 0)` and its like let one lane through, which then waits for no other. */
static bool picks_one_lane(const Source *source, Span condition) {
  for (TokenId at = condition.first; at < condition.end; at++)
    if (match_sequence(source, at, "== 0") || match_sequence(source, at, "! threadIdx"))
      return true;
  return false;
}

static bool runs_in_one_lane(const Source *source, TokenId statement) {
  TokenId at = statement;
  for (int depth = 0; at && depth < DEEPEST; depth++, at = source->tokens[at].parent) {
    TokenId open = is_preceded_by(source, at, TOK_RPAREN) ? token_partner(source, at - 1) : 0;
    if (follows_word(source, open, "if") && picks_one_lane(source, span_inside(source, open)))
      return true;
  }
  return false;
}

/*
 * A loop that retries an update reads a new value in each iteration; a lock's compares constants.
 */
static bool takes_lock(RuleContext *cx, TokenId atomic) {
  Call call = call_at(cx->arena, cx->source, atomic);
  return call.arguments.len >= 2 && constant_value(cx->file, call.arguments.items[1]).is_known;
}

/* The first token of the loop that has `atomic` in its condition, if that is all it waits for. */
static TokenId waiting_loop(const Source *source, TokenId atomic) {
  TokenId open = source->tokens[atomic].parent;
  for (int depth = 0;
       token_kind(source, open) == TOK_LPAREN && !follows_word(source, open, "while"); depth++)
    open = depth < DEEPEST ? source->tokens[open].parent : 0;
  if (token_kind(source, open) != TOK_LPAREN) return 0;
  TokenId loop = open - 1;
  if (!is_preceded_by(source, loop, TOK_RBRACE)) return loop;
  TokenId before_block = token_skip_back(source, loop - 1);
  return token_keyword(source, before_block) == KW_DO ? before_block : loop;
}

static void check(RuleContext *cx) {
  static const Str ATOMICS[] = {STR_INIT("atomicCAS"),        STR_INIT("atomicExch"),
                                STR_INIT("atomicCAS_block"),  STR_INIT("atomicExch_block"),
                                STR_INIT("atomicCAS_system"), STR_INIT("atomicExch_system")};
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(ATOMICS); i++)
    EACH_USE (use, source, ATOMICS[i]) {
      TokenId loop = waiting_loop(source, use);
      if (!loop || !is_compiled_use(&cx->file->parsed, use) || is_own_name(cx->file, use) ||
          !takes_lock(cx, use) || runs_in_one_lane(source, loop))
        continue;
      report(cx, SEVERITY_WARNING, token_range(source, use),
             "This loop can hang on AMD, because the lane that gets the lock cannot continue until "
             "the other lanes of its wavefront leave the loop. Use an atomic operation instead of "
             "the lock, or lock, work and unlock inside a loop that all lanes leave together, on "
             "`__any(!done)`");
    }
}

const Rule rule_spin_lock = {
    .code = "spin-lock",
    .check = check,
};
