#include "engine/file_limits.h"

extern const Rule rule_file_limit;

bool is_refused(const RuleContext *cx) { return cx->rule == &rule_file_limit; }

static void refuse(RuleContext *cx, TokenId at, const char *excess) {
  cx->findings = (FindingVec){0};
  cx->file->names.len = 0;
  cx->rule = &rule_file_limit;
  report(cx, SEVERITY_ERROR, token_range(cx->source, at),
         "hipls neither checks nor ports this file: %s", excess);
}

/* Looks at few tokens, as depth grows by one at a time: a file just past the limit may pass. */
static TokenId find_deep_bracket(const Source *source) {
  enum { STRIDE = 1000 };
  for (TokenId id = DEEPEST_NESTING_OF_A_FILE; id < source->token_count; id += STRIDE) {
    size_t depth = 0;
    for (TokenId at = source->tokens[id].parent; at; at = source->tokens[at].parent)
      if (++depth > DEEPEST_NESTING_OF_A_FILE) return id;
  }
  return 0;
}

static TokenId find_deep_conditional(const Source *source) {
  if (source->branches.len <= DEEPEST_NESTING_OF_A_FILE) return 0;
  size_t depth = 0;
  VEC_EACH (const Directive, directive, &source->directives) {
    depth += directive->kind == DIRECTIVE_IF;
    depth -= directive->kind == DIRECTIVE_ENDIF;
    if (depth > DEEPEST_NESTING_OF_A_FILE) return directive->keyword;
  }
  return 0;
}

void check_within_limits(RuleContext *cx, void (*check)(RuleContext *, const void *),
                         const void *argument) {
  TokenId deep = find_deep_bracket(cx->source);
  if (!deep) deep = find_deep_conditional(cx->source);
  if (deep) {
    refuse(cx, deep, "it nests more than 10,000 levels deep");
    return;
  }
  /* A check owns nothing but arena memory, so it can be left at any point. */
  cx->on_too_many_findings = ARENA_NEW(cx->arena, jmp_buf);
  if (setjmp(*cx->on_too_many_findings) == 0)
    check(cx, argument);
  else
    refuse(cx, 0, "it has more than 1,000,000 findings; split it");
}
