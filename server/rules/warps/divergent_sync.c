#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/branches.h"
#include "rules/warps/divergence/meetings.h"

enum { DEEPEST = 16, MOST_CALLS = 16 };

/* The call among `others` that `use` has to meet, if the condition parts its lanes; else 0. */
static TokenId partner_of(CallFrame *frame, TokenId use, Span condition, const TokenVec *others) {
  ThreadValues test = value_of(frame, condition);
  Meeting meeting =
      splits(test, WARP_LANES) ? meeting_at(frame, use, REACHES_WARP_CALL) : (Meeting){0};
  if (!meeting.needs_all || !splits(test, meeting.width)) return 0;
  for (size_t i = 0; i < others->len && i < MOST_CALLS; i++) {
    Meeting other = meeting_at(frame, others->items[i], REACHES_WARP_CALL);
    if (other.needs_all && str_eq(other.operation, meeting.operation)) return others->items[i];
  }
  return 0;
}

/* `test` is NULL for the branches of a `?:`. */
static bool check_branches(RuleContext *cx, TokenId use, Span condition, const TokenVec *others,
                           const Construct *test) {
  Divergence *divergence = divergence_of(cx);
  CallFrameVec frames =
      others->len ? frames_of(divergence, routine_around(divergence, use)) : (CallFrameVec){0};
  VEC_EACH (CallFrame *const, frame, &frames) {
    TokenId other = partner_of(*frame, use, condition, others);
    if (!other) continue;
    Finding *finding = report(
        cx, SEVERITY_WARNING, token_range(cx->source, use),
        "On AMD the branches of a condition run one after the other, so this call never meets "
        "the one in the other branch. Make a single call outside the branches");
    add_related(cx, finding, token_range(cx->source, other),
                STR("The other lanes make their call here"));
    if (test) offer_common_meetings(cx, finding, *frame, test);
    return true;
  }
  return false;
}

/* `condition ? use(…) : other(…)`. */
static bool check_choice(RuleContext *cx, TokenId use, const TokenVec *uses) {
  const Source *source = cx->source;
  Span statement = statement_around(source, use), condition = {0};
  TokenId at = use - 1;
  while (at > statement.first && token_kind(source, at) != TOK_QUESTION &&
         token_kind(source, at) != TOK_COLON && !kind_opens(token_kind(source, at)))
    at = token_skip_back(source, at);
  if (token_kind(source, at) != TOK_QUESTION) return false;
  for (condition = (Span){at, at}; condition.first > statement.first;) {
    TokenKind kind = token_kind(source, condition.first - 1);
    if (kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN || kind == TOK_COMMA ||
        kind == TOK_COLON || kind_opens(kind) ||
        follows_keyword(source, condition.first, KW_RETURN))
      break;
    condition.first = token_skip_back(source, condition.first - 1) + 1;
  }
  while (at < statement.end && token_kind(source, at) != TOK_COLON) at = token_skip(source, at);
  TokenId open = source->tokens[condition.first].parent;
  TokenVec others = uses_within(uses, (Span){at, token_kind(source, open) == TOK_LPAREN
                                                     ? token_partner(source, open)
                                                     : statement.end});
  return check_branches(cx, use, condition, &others, NULL);
}

static void check(RuleContext *cx) {
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_WARP_CALL);
  TokenId covered = 0;
  VEC_EACH (const TokenId, use, &uses) {
    if (uses.len < 2 || *use < covered || check_choice(cx, *use, &uses)) continue;
    const Routine *routine = routine_around(divergence, *use);
    const Construct *test = construct_around(routine->outline, *use);
    for (int depth = 0; test && depth < DEEPEST; depth++, test = test->outer) {
      if (test->kind != CONSTRUCT_IF || !span_has(test->body, *use)) continue;
      Span other = other_branch(routine, test);
      TokenVec others = uses_within(&uses, other);
      if (!check_branches(cx, *use, test->condition, &others, test)) continue;
      covered = other.end;
      break;
    }
  }
}

const Rule rule_divergent_sync = {
    .code = "divergent-sync",
    .check = check,
};
