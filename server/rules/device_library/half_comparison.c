#include "model/spelled_types.h"
#include "rules/support_use.h"
#include "syntax/evaluate.h"

#define PIECE STR("half_comparisons")
#define HALF_HEADERS "hip/hip_fp16.h hip/hip_bf16.h hip/hip_fp8.h"
#define TITLE STR("Add CUDA's comparisons")

typedef struct {
  const char *types, *operators; /* the operators that HIP gets wrong for those types */
  const char *fault;
  Severity severity;
} Fault;

static const Fault FAULTS[] = {
    {"__nv_bfloat162 nv_bfloat162 __hip_bfloat162", "< <= > >=",
     "compares the first element of one pair with both of the other", SEVERITY_WARNING},
    {"__nv_bfloat162 nv_bfloat162 __hip_bfloat162 half2 __half2", "!= <= >=",
     "is true for pairs if it holds for either element, and CUDA's only if it holds for both",
     SEVERITY_WARNING},
    {"half __half", "<= >=", "is true for a NaN, and CUDA's is false", SEVERITY_INFORMATION},
};

/* The first use of one of the types as an argument of a template or macro. */
static TokenId first_generic_use(RuleContext *cx, const char *types) {
  const Source *source = cx->source;
  TokenId first = 0;
  for (Str rest = str_from(types); rest.len;) {
    Str type = str_cut(&rest, ' ');
    EACH_USE (use, source, type) {
      if (first && source->tokens[use].start > source->tokens[first].start) continue;
      bool is_in_list =
          follows_word(source, use, "< , (") && str_in(token_text(source, use + 1), "> >> , )");
      TokenId head = token_before(source, token_before(source, use));
      bool is_cast =
          str_ends_with(token_text(source, head), STR("_cast")) ||
          (is_preceded_by(source, use, TOK_LPAREN) && !token_is_identifier(source, head));
      if (is_in_list && !is_cast && is_toolkit_name(cx->file, use)) first = use;
    }
  }
  return first;
}

static bool may_have_halves(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (str_in(cx->file->summary->includes.items[i].ported, HALF_HEADERS)) return true;
  VEC_EACH (const Included, included, &cx->file->included)
    VEC_EACH (const SummaryInclude, include, &included->summary->includes)
      if (include->ported.len && str_in(include->ported, HALF_HEADERS)) return true;
  return source_first_use(cx->source, STR("half2")) || source_first_use(cx->source, STR("__half2"));
}

static void check_operator(RuleContext *cx, TokenId operation) {
  const Source *source = cx->source;
  Str symbol = token_text(source, operation);
  Type left = type_of(cx->file, operand_before(source, operation));
  for (size_t i = 0; left.name.len && i < COUNT_OF(FAULTS); i++) {
    if (!type_is(left, FAULTS[i].types, 0) || !str_in(symbol, FAULTS[i].operators)) continue;
    Range range = token_range(source, operation);
    if (lookup_declared(cx->file, left.name).len || has_support(cx, PIECE, range.start) ||
        type_rank(type_of(cx->file, operand_after(source, operation))))
      return;
    Finding *finding = report(cx, FAULTS[i].severity, range, "HIP's %.*s for %.*s %s. Add CUDA's",
                              STR_ARG(symbol), STR_ARG(left.name), FAULTS[i].fault);
    add_support_fix(cx, finding, TITLE, PIECE, range.start);
    return;
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!may_have_halves(cx)) return;
  for (TokenId at = 1; at < source->token_count; at++) {
    int precedence = binary_precedence(token_kind(source, at));
    if (precedence == binary_precedence(TOK_LT) || token_kind(source, at) == TOK_NE)
      check_operator(cx, at);
  }
  TokenId use = first_generic_use(cx, FAULTS[1].types);
  if (!use || has_support(cx, PIECE, source->tokens[use].start)) return;
  Finding *finding = report(cx, SEVERITY_INFORMATION, token_range(source, use),
                            "A template or a macro may compare values of %.*s, which HIP does "
                            "otherwise than CUDA. Add CUDA's comparisons",
                            STR_ARG(token_text(source, use)));
  add_support_fix(cx, finding, TITLE, PIECE, finding->range.start);
}

const Rule rule_half_comparison = {
    .code = "half-comparison",
    .check = check,
};
