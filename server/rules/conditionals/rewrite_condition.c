#include "rules/conditionals/rewrite_condition.h"
#include "model/directive_queries.h"

enum { DEEPEST = 16 };
enum { DEVICE = 1 << PASS_DEVICE, HOST = 1 << PASS_HOST, PLAIN = 1 << PASS_PLAIN };

typedef struct {
  RuleContext *cx;
  Fix *fix;
  uint32_t branch;
  const Directive *directive;
  ConditionGoal goal;
} Rewrite;

/* The passes in which a test holds, as bits. */
typedef struct {
  bool is_known;
  unsigned now, wanted;
} Outcome;

static Value holds(const Rewrite *self, Span test, Pass pass, bool is_unported) {
  Build build = {self->cx, self->goal.model, pass, is_unported};
  World world = build_world(&build);
  return is_ifdef(self->cx->source, self->directive)
             ? evaluate_branch(self->cx->source, self->branch, &world)
             : evaluate(self->cx->source, test, &world);
}

static Outcome outcome_of(const Rewrite *self, Span test) {
  Outcome outcome = {true};
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    bool follows_device = self->goal.is_device_only && pass == PASS_HOST;
    Value now = holds(self, test, pass, true);
    Value wanted = holds(self, test, follows_device ? PASS_DEVICE : pass, false);
    outcome.is_known &= now.is_known && wanted.is_known;
    outcome.now |= (unsigned)value_is_true(now) << pass;
    outcome.wanted |= (unsigned)value_is_true(wanted) << pass;
  }
  return outcome;
}

/* A test that holds in all passes of `needed`, and in none outside `allowed`. */
static const char *test_for(unsigned needed, unsigned allowed) {
  if (needed == DEVICE) return "defined(__HIP_DEVICE_COMPILE__)";
  if (allowed & DEVICE)
    return needed & PLAIN ? "defined(__HIP_PLATFORM_AMD__)" : "defined(__HIPCC__)";
  return needed & PLAIN ? "(defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_DEVICE_COMPILE__))"
                        : "(defined(__HIPCC__) && !defined(__HIP_DEVICE_COMPILE__))";
}

static void rewrite_test(const Rewrite *self, Span test, Outcome outcome, bool is_in_conjunction) {
  Arena *arena = self->cx->arena;
  const Source *source = self->cx->source;
  unsigned to_add = outcome.wanted & ~outcome.now, to_remove = outcome.now & ~outcome.wanted;
  if (!to_add && !to_remove) return;
  Str pattern = STR("$0");
  if (to_remove)
    pattern =
        str_format(arena, "%s && !%s", find_outside_brackets(source, test, TOK_OR) ? "($0)" : "$0",
                   test_for(to_remove, ~outcome.wanted));
  /* Compilers warn of an && without parentheses beside an ||. */
  bool is_conjunction = to_remove || find_outside_brackets(source, test, TOK_AND);
  if (to_add)
    pattern = str_format(arena, is_conjunction ? "(%s) || %s" : "%s || %s", pattern.ptr,
                         test_for(to_add, outcome.wanted));
  bool is_part =
      test.first != self->directive->operands.first || test.end != self->directive->operands.end;
  bool is_enclosed = is_preceded_by(source, test.first, TOK_LPAREN) &&
                     token_partner(source, test.first - 1) == test.end;
  if (is_part && !is_enclosed && (to_add != 0) == is_in_conjunction)
    pattern = str_format(arena, "(%s)", pattern.ptr);
  fix_wrap_test(arena, self->fix, source, test, pattern);
}

void fix_substitute_value(RuleContext *cx, Fix *fix, TokenId use, const GuardMacro *macro) {
  assert(macro->kind != GUARD_COMPILER);
  Str text = macro->kind == GUARD_ARCH ? STR("HIPLS_CUDA_ARCH")
             : macro->modulus <= 1000  ? str_format(cx->arena, "(HIPLS_CUDA_VERSION %% %d / %d)",
                                                    macro->modulus, macro->divisor)
             : macro->divisor > 1      ? STR("(HIPLS_CUDA_VERSION / 1000)")
                                       : STR("HIPLS_CUDA_VERSION");
  Range range = token_range(cx->source, use);
  if (macro->own_version) {
    fix_replace(cx->arena, fix, range, str_format(cx->arena, "%d", macro->own_version));
    return;
  }
  fix_replace(cx->arena, fix, range, text);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("cuda_stand_ins"), range.start);
}

/* A comparison with a value that only the build knows. */
static void substitute_values(const Rewrite *self, Span test) {
  const Source *source = self->cx->source;
  for (TokenId id = test.first; id < test.end; id++) {
    const GuardMacro *macro = guard_macro(self->cx, token_text(source, id));
    if (macro && macro->kind != GUARD_COMPILER && !is_operand_of_defined(source, id))
      fix_substitute_value(self->cx, self->fix, id, macro);
  }
}

static SpanVec split_at(const Rewrite *self, Span span, TokenKind operation) {
  SpanVec terms = {0};
  TokenId first = span.first;
  for (TokenId at = span.first; at < span.end; at = token_skip(self->cx->source, at))
    if (token_kind(self->cx->source, at) == operation) {
      VEC_PUSH(self->cx->arena, &terms, (Span){first, at});
      first = at + 1;
    }
  VEC_PUSH(self->cx->arena, &terms, (Span){first, span.end});
  return terms;
}

/* It tests guard macros and nothing else that could vary. */
static bool is_pure(const Rewrite *self, Span test) {
  const Source *source = self->cx->source;
  for (TokenId id = test.first; id < test.end; id++) {
    if (token_kind(source, id) != TOK_NAME || token_is(source, id, "defined")) continue;
    Span name = span_of(id);
    if (!guard_kinds_in(self->cx, name) && !constant_value(self->cx->file, name).is_known)
      return false;
  }
  return guard_kinds_in(self->cx, test) && outcome_of(self, test).is_known;
}

static void rewrite_expression(const Rewrite *self, Span span, int depth) {
  const Source *source = self->cx->source;
  if (depth > DEEPEST || !guard_kinds_in(self->cx, span)) return;
  TokenKind operation = find_outside_brackets(source, span, TOK_OR) ? TOK_OR : TOK_AND;
  SpanVec terms = split_at(self, span, operation);
  if (terms.len == 1 && !is_pure(self, span)) {
    while (token_kind(source, span.first) == TOK_NOT) span.first++;
    if (token_kind(source, span.first) == TOK_LPAREN && token_skip(source, span.first) == span.end)
      rewrite_expression(self, span_inside(source, span.first), depth + 1);
    else
      substitute_values(self, span);
    return;
  }
  for (size_t i = 0; i < terms.len; i++) {
    Span run = terms.items[i];
    if (!is_pure(self, run)) {
      rewrite_expression(self, run, depth + 1);
      continue;
    }
    while (i + 1 < terms.len && is_pure(self, terms.items[i + 1])) run.end = terms.items[++i].end;
    rewrite_test(self, run, outcome_of(self, run), operation == TOK_AND);
  }
}

void rewrite_condition(RuleContext *cx, Fix *fix, uint32_t branch, ConditionGoal goal) {
  const Source *source = cx->source;
  Rewrite self = {cx, fix, branch,
                  &source->directives.items[source->branches.items[branch].directive], goal};
  Span condition = self.directive->operands;
  if (self.directive->kind == DIRECTIVE_ELSE || !guard_kinds_in(cx, condition)) return;
  if (goal.must_exclude)
    fix_wrap_test(cx->arena, fix, source, condition,
                  find_outside_brackets(source, condition, TOK_OR)
                      ? STR("($0) && !defined(__HIP_PLATFORM_AMD__)")
                      : STR("$0 && !defined(__HIP_PLATFORM_AMD__)"));
  else
    rewrite_expression(&self, condition, 0);
}
