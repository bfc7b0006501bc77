#include "rules/warps/analysis/value_origin.h"

/* The statement or block that begins at `first`. */
static Span branch_at(const Source *source, TokenId first) {
  if (token_kind(source, first) == TOK_LBRACE) return (Span){first, token_skip(source, first)};
  return token_keyword(source, first) == KW_CONTROL ? (Span){first, first}
                                                    : statement_around(source, first);
}

/* The `if` whose first branch has the call in one of its own statements; else 0. */
static TokenId condition_over(const Source *source, TokenId call) {
  TokenId before = statement_around(source, call).first - 1;
  if (token_kind(source, before) != TOK_RPAREN) {
    TokenId block = source->tokens[before + 1].parent;
    before = block ? block - 1 : 0;
  }
  TokenId open = token_kind(source, before) == TOK_RPAREN ? token_partner(source, before) : 0;
  return open && follows_word(source, open, "if") ? open : 0;
}

/* Unlike `found_lane` or `source_lane`, which may be the same in all lanes. */
static bool has_own_index(const Source *source, Span condition) {
  for (TokenId at = condition.first; at < condition.end; at++) {
    Str name = token_text(source, at);
    if (str_contains_ignoring_case(str_slice(name, 0, name.len < 4 ? name.len : 4), "lane") ||
        str_contains_ignoring_case(name, "laneid") || str_contains_ignoring_case(name, "lane_id") ||
        str_in(name, "threadIdx tid lid"))
      return true;
  }
  return false;
}

/* `lane < 16` and `threadIdx.x % 2` split a warp; `threadIdx.x < 64` does not. */
static bool splits_warp(WarpUses *warp_uses, Span condition) {
  const Source *source = warp_uses->cx->source;
  unsigned origin = origin_of(warp_uses, condition);
  if (origin & FROM_LANE) return has_own_index(source, condition);
  if (!(origin & FROM_THREAD) || (origin & FROM_WARP)) return false;
  for (TokenId at = condition.first; at < condition.end; at++) {
    uint64_t number;
    if (token_kind(source, at) == TOK_NUMBER && integer_value(token_text(source, at), &number) &&
        number % 32 && !token_is(source, at - 2, "y") && !token_is(source, at - 2, "z"))
      return true;
  }
  return false;
}

static bool names_whole_warp(RuleContext *cx, TokenId name) {
  Call call = call_at(cx->arena, cx->source, name);
  if (call.arguments.len == 0) return call.open != 0;
  Value mask = constant_value(cx->file, call.arguments.items[0]);
  return mask.is_known && (uint32_t)mask.number == UINT32_MAX;
}

static void check_uses(RuleContext *cx, Str name) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    TokenId other = source->tokens[use].link, open = other ? condition_over(source, use) : 0;
    if (!open || !is_compiled_use(&cx->file->parsed, use)) continue;
    TokenId after = branch_at(source, token_skip(source, open)).end;
    if (token_keyword(source, after) != KW_ELSE || !span_has(branch_at(source, after + 1), other) ||
        !names_whole_warp(cx, use) || !names_whole_warp(cx, other))
      continue;
    WarpUses *warp_uses = warp_uses_of(cx);
    if (!splits_warp(warp_uses, span_inside(source, open))) continue;
    Finding *finding =
        report(cx, SEVERITY_WARNING, token_range(source, use),
               "On AMD the branches of this `if` run one after the other, so this call never meets "
               "the one in the `else`. Make a single call outside the `if`");
    add_related(cx, finding, token_range(source, other),
                STR("The other lanes make their call here"));
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!source_first_use(source, STR("else"))) return;
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    Str name = symbol->name;
    if (!str_ends_with(name, STR("_sync")) && !str_ends_with(name, STR("_syncwarp"))) continue;
    if (str_starts_with(name, STR("hipls_")))
      name = str_concat(cx->arena, STR("_"), str_skip(name, 5));
    if (warp_function_named(name) || str_is(name, "__syncwarp")) check_uses(cx, symbol->name);
  }
}

const Rule rule_divergent_sync = {
    .code = "divergent-sync",
    .check = check,
};
