#include "rules/rename_fix.h"

/* Names that share their value with the one beside them. */
static const char *const ALIASES[][2] = {
    {"hipErrorMemoryAllocation", "hipErrorOutOfMemory"},
    {"hipErrorInitializationError", "hipErrorNotInitialized"},
    {"hipErrorMapBufferObjectFailed", "hipErrorMapFailed"},
    {"hipErrorInvalidResourceHandle", "hipErrorInvalidHandle"},
};

static Str value_name(Str hip) {
  for (size_t i = 0; i < COUNT_OF(ALIASES); i++)
    if (str_is(hip, ALIASES[i][0])) return str_from(ALIASES[i][1]);
  return hip;
}

static bool cannot_fall_into(const Source *source, TokenId label) {
  TokenId last = label - 1;
  if (token_kind(source, last) == TOK_LBRACE) return true;
  if (token_kind(source, last) != TOK_SEMICOLON || last == 1) return false;
  Span statement = statement_around(source, last - 1);
  return str_in(token_text(source, statement.first), "break return continue throw") &&
         !is_preceded_by(source, statement.first, TOK_RPAREN) &&
         !follows_keyword(source, statement.first, KW_ELSE);
}

/* The label, and with it the statements that only it leads to. */
static Span case_span(const Source *source, TokenId label) {
  Span span = {label, label + 3};
  if (!cannot_fall_into(source, label)) return span;
  TokenId end = span.end;
  while (!is_case_label(source, end) && !kind_closes(token_kind(source, end)) &&
         token_kind(source, end) != TOK_END)
    end = token_skip(source, end);
  return can_keep_for_nvidia(source, (Span){label, end}) ? (Span){label, end} : span;
}

/* Neighbouring labels share one #if. */
typedef struct {
  Fix *fix;
  Span span;
} Run;

static void finish(RuleContext *cx, Run *run) {
  if (run->fix) fix_keep_for_nvidia(cx->arena, run->fix, cx->source, run->span);
  *run = (Run){0};
}

static void keep_for_nvidia(RuleContext *cx, Run *run, Finding *finding, Span span,
                            const char *check) {
  Str title = STR("Keep this case for NVIDIA");
  Fix *fix = check ? add_review_fix(cx, finding, title, str_from(check))
                   : add_safe_fix(cx, finding, title);
  claim_span(cx, span);
  if (run->fix && run->span.end == span.first && run->fix->kind == fix->kind &&
      can_keep_for_nvidia(cx->source, (Span){run->span.first, span.end})) {
    run->span.end = span.end;
    fix->group = run->fix->group;
    return;
  }
  finish(cx, run);
  fix->group = new_group(cx);
  *run = (Run){fix, span};
}

static bool can_compile_together(const Source *source, TokenId earlier, TokenId later) {
  uint32_t a = source_branch_at(source, source->tokens[earlier].start);
  uint32_t b = source_branch_at(source, source->tokens[later].start);
  return a == b || source->branches.items[a].first_branch != source->branches.items[b].first_branch;
}

static Str key_of(RuleContext *cx, TokenId name, Str hip) {
  return str_format(cx->arena, "%u %.*s", cx->source->tokens[name].parent,
                    STR_ARG(value_name(hip)));
}

/* The labels that an earlier port has renamed, by switch and value. */
static Map ported_labels(RuleContext *cx) {
  const Source *source = cx->source;
  Map labels = {0};
  EACH_USE (label, source, STR("case")) {
    Str name = token_text(source, label + 1);
    if (!token_in_directive(source, label) && looks_like_hip(name) &&
        !parsed_file_is_off_limits(&cx->file->parsed, source->tokens[label].start))
      map_put(cx->arena, &labels, key_of(cx, label + 1, name), &source->tokens[label + 1]);
  }
  return labels;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (cx->file->names.len == 0) return;
  Map seen = ported_labels(cx);
  Run run = {0};
  VEC_EACH (const CudaName, name, &cx->file->names) {
    TokenId label = name->token - 1;
    const Mapping *row = name->row;
    if (!follows_keyword(source, name->token, KW_CASE) ||
        !is_followed_by(source, name->token, TOK_COLON) || is_claimed(cx, name->token) ||
        token_in_directive(source, label) || row->fit == FIT_OTHER_API)
      continue;
    Availability availability = mapping_availability(row, cx->options->rocm);
    if (availability == AVAILABLE_NEVER || availability == AVAILABLE_LATER) {
      Str why = row->hip.len
                    ? why_unavailable(cx, row)
                    : str_format(cx->arena, "HIP has no %.*s. Keep this case for NVIDIA only.",
                                 STR_ARG(row->cuda));
      bool may_come = availability == AVAILABLE_LATER && cx->options->rocm.and_later;
      keep_for_nvidia(
          cx, &run, report_name(cx, name, SEVERITY_ERROR, why), case_span(source, label),
          may_come ? "a later ROCm can return this value: check that the default case suits it"
                   : NULL);
      continue;
    }
    void **slot = map_slot(cx->arena, &seen, key_of(cx, name->token, row->hip));
    if (!*slot) *slot = &source->tokens[name->token];
    TokenId earlier = (TokenId)((const Token *)*slot - source->tokens);
    if (earlier == name->token || !can_compile_together(source, earlier, name->token)) continue;
    Finding *finding =
        report_name(cx, name, SEVERITY_ERROR,
                    str_format(cx->arena,
                               "%.*s and %.*s have the same value in HIP, so this case repeats an "
                               "earlier one. Merge the two cases",
                               STR_ARG(row->cuda), STR_ARG(token_text(source, earlier))));
    add_related(cx, finding, token_range(source, earlier), STR("The earlier case"));
    keep_for_nvidia(cx, &run, finding, case_span(source, label),
                    "on AMD the earlier case handles both values: check that it suits both");
  }
  finish(cx, &run);
}

const Rule rule_case_label = {
    .code = "case-label",
    .check = check,
};
