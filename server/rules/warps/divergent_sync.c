#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/branches.h"
#include "rules/warps/divergence/meetings.h"

enum { DEEPEST = 16, MOST_CALLS = 16 };

/* Each lane is in its own mask, so two calls with one mask name each other's lanes. */
static bool must_meet(Meeting a, Meeting b) {
  return a.width && str_eq(a.operation, b.operation) &&
         ((a.needs_all && b.needs_all) || (a.mask && a.mask == b.mask));
}

/* The call among `others` that `use` has to meet, if the condition parts its lanes; else 0. */
static TokenId partner_of(CallFrame *frame, TokenId use, Span condition, const TokenVec *others) {
  ThreadValues test = value_of(frame, condition);
  Meeting meeting =
      splits(test, WARP_LANES) ? meeting_at(frame, use, REACHES_WARP_CALL) : (Meeting){0};
  if (!meeting.width || !splits(test, meeting.width)) return 0;
  for (size_t i = 0; i < others->len && i < MOST_CALLS; i++)
    if (must_meet(meeting, meeting_at(frame, others->items[i], REACHES_WARP_CALL)))
      return others->items[i];
  return 0;
}

static Finding *report_pair(RuleContext *cx, TokenId use, TokenId other) {
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(cx->source, use),
             "On AMD the branches of a condition run one after the other, so this call never meets "
             "the one in the other branch. Make a single call outside the branches");
  add_related(cx, finding, token_range(cx->source, other),
              STR("The other lanes make their call here"));
  return finding;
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
    Finding *finding = report_pair(cx, use, other);
    if (test)
      offer_common_meetings(cx, finding, *frame, test,
                            meeting_at(*frame, use, REACHES_WARP_CALL).mask);
    return true;
  }
  return false;
}

static const Construct *branch_around(const Routine *routine, TokenId id) {
  const Construct *around = construct_around(routine->outline, id);
  return around && around->kind != CONSTRUCT_LOOP && !span_has(around->condition, id) ? around
                                                                                      : NULL;
}

/* The cases of a `switch`, or two `if`s of which each lane takes one. */
static bool check_neighbours(RuleContext *cx, Routine *routine, TokenId use, TokenId next) {
  const Construct *own = branch_around(routine, use),
                  *other = span_has(routine->body, next) ? branch_around(routine, next) : NULL;
  if (!own || !other || (own == other && own->kind == CONSTRUCT_IF) ||
      cx->source->tokens[use].symbol != cx->source->tokens[next].symbol)
    return false;
  CallFrame *frame = frame_of(divergence_of(cx), routine);
  if (!varies_within(value_of(frame, own->condition), WARP_LANES)) return false;
  Meeting meeting = meeting_at(frame, use, REACHES_WARP_CALL);
  if (!must_meet(meeting, meeting_at(frame, next, REACHES_WARP_CALL)) ||
      !exclude_each_other(frame, use, next, meeting.width))
    return false;
  report_pair(cx, use, next);
  return true;
}

/* `condition ? use(…) : other(…)`. */
static bool check_choice(RuleContext *cx, TokenId use, const TokenVec *uses) {
  const Source *source = cx->source;
  TokenId at = use - 1;
  for (TokenKind kind; kind = token_kind(source, at),
                       kind != TOK_END && kind != TOK_SEMICOLON && kind != TOK_RBRACE &&
                           kind != TOK_QUESTION && kind != TOK_COLON && !kind_opens(kind);)
    at = token_skip_back(source, at);
  if (token_kind(source, at) != TOK_QUESTION) return false;
  /* Only now, as it costs as much as the use is deep in parentheses. */
  Span statement = statement_around(source, use), condition = {0};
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
    Routine *routine = routine_around(divergence, *use);
    const Construct *test = construct_around(routine->outline, *use);
    for (int depth = 0; test && depth < DEEPEST; depth++, test = test->outer) {
      if (test->kind != CONSTRUCT_IF || !span_has(test->body, *use)) continue;
      Span other = other_branch(routine, test);
      TokenVec others = uses_within(&uses, other);
      if (!check_branches(cx, *use, test->condition, &others, test)) continue;
      covered = other.end;
      break;
    }
    if (*use >= covered && use != VEC_LAST(&uses) && check_neighbours(cx, routine, *use, use[1]))
      covered = use[1] + 1;
  }
}

const Rule rule_divergent_sync = {
    .code = "divergent-sync",
    .check = check,
};
