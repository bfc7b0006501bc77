#include "rules/warps/analysis/warp_uses.h"

static void check_warp_size(RuleContext *cx) {
  const RocmTarget *rocm = &cx->options->rocm;
  if (!rocm->and_later && rocm->version < VERSION(7, 0)) return;
  WarpUses *warp_uses = warp_uses_of(cx);
  bool has_64_lanes = options_target_lanes(cx->options, 64);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    if (warp_use->kind != WARP_USE_WARP_SIZE || !warp_use->cannot_follow) continue;
    LaneDecision decision = warp_use_group(warp_uses, warp_use)->decision;
    if (has_64_lanes && (decision == LANES_KEEP || decision == LANES_UNSURE)) continue;
    Range range = span_range(cx->source, warp_use->span);
    Finding *finding = report(
        cx, SEVERITY_ERROR, range,
        "warpSize is not a compile-time constant in ROCm 7.0 and later. Use a macro for the size");
    bool is_32 = !has_64_lanes && decision == LANES_KEEP;
    Fix *fix = is_32 ? add_safe_fix(cx, finding, STR("Use HIPLS_WARP_SIZE"))
                     : add_review_fix(cx, finding, STR("Use HIPLS_WAVE_SIZE"),
                                      STR("check that host code does not rely on this value"));
    fix_replace(cx->arena, fix, range, is_32 ? STR("HIPLS_WARP_SIZE") : STR("HIPLS_WAVE_SIZE"));
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, is_32 ? STR("warp_size") : STR("wave_size"),
                range.start);
  }
}

static bool is_after_auto(const Source *source, TokenId id) {
  for (TokenId at = statement_start(source, id); at < id; at++)
    if (token_is(source, at, "auto")) return true;
  return false;
}

/* Whether the function that `open` calls is known to convert its arguments. */
static bool has_plain_parameters(RuleContext *cx, TokenId open) {
  if (token_keyword(cx->source, open - 1) == KW_CONTROL ||
      token_keyword(cx->source, open - 1) == KW_BUILTIN_TYPE)
    return true;
  TokenId callee = callee_of(cx->source, open);
  TokenId less =
      token_kind(cx->source, open - 1) == TOK_GT ? template_start(cx->source, open - 1) : 0;
  if (less && token_is(cx->source, less - 1, "static_cast")) return true;
  if (!callee || local_declaration_of(cx->file, callee)) return false;
  Str name = token_text(cx->source, callee);
  VisibleVec declarations = lookup_declared(cx->file, name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares != DECLARES_FUNCTION ||
        seen->declared->function_flags & FUNCTION_TEMPLATE ||
        seen->declared->most_arguments == UINT8_MAX ||
        str_contains(seen->declared->parameters, STR("auto")))
      return false;
  return declarations.len || str_starts_with(name, STR("__shfl"));
}

/* An operator converts warpSize to int. Where it stands alone, its own type may be taken. */
static bool shows_its_type(RuleContext *cx, Span use) {
  const Source *source = cx->source;
  while (token_kind(source, use.first - 1) == TOK_LPAREN &&
         token_kind(source, use.end) == TOK_RPAREN &&
         (token_kind(source, use.first - 2) != TOK_NAME ||
          token_keyword(source, use.first - 2) == KW_RETURN) &&
         token_kind(source, use.first - 2) != TOK_GT &&
         token_kind(source, use.first - 2) != TOK_RPAREN)
    use = (Span){use.first - 1, use.end + 1};
  TokenId before = use.first - 1;
  TokenKind after = token_kind(source, use.end);
  if (after != TOK_COMMA && after != TOK_SEMICOLON && after != TOK_END && !kind_closes(after))
    return false;
  const Directive *macro = source_directive_of(source, use.first);
  if (macro && macro->body.first == use.first) return true;
  TokenId open = source->tokens[use.first].parent;
  switch (token_kind(source, before)) {
  case TOK_ASSIGN: return token_kind(source, open) == TOK_LBRACKET || is_after_auto(source, before);
  case TOK_LBRACE:
  case TOK_LPAREN:
  case TOK_COMMA:
    return token_kind(source, open) == TOK_LPAREN ? !has_plain_parameters(cx, open)
                                                  : is_after_auto(source, before);
  case TOK_NAME: {
    const Function *function = source_function_of(source, before);
    bool is_plain_return =
        function && open == function->body && !is_after_auto(source, function->name);
    return token_keyword(source, before) == KW_RETURN ? !is_plain_return
                                                      : token_is(source, before, "sizeof");
  }
  default: return false;
  }
}

static void check_warp_size_type(RuleContext *cx) {
  if (!options_may_target(cx->options, VERSION(7, 0))) return;
  WarpUses *warp_uses = warp_uses_of(cx);
  bool has_64_lanes = options_target_lanes(cx->options, 64);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    if (warp_use->kind != WARP_USE_WARP_SIZE || warp_use->cannot_follow ||
        (has_64_lanes && warp_use_group(warp_uses, warp_use)->decision == LANES_KEEP) ||
        !shows_its_type(cx, warp_use->span))
      continue;
    Range range = span_range(cx->source, warp_use->span);
    Finding *finding = report(cx, SEVERITY_INFORMATION, range,
                              "From ROCm 7.0, warpSize is an object that converts to int. auto, "
                              "templates and printf need the int");
    fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Convert it to int")), range,
             STR("static_cast<int>($0)"));
  }
}

static void check_macro(RuleContext *cx, Str name) {
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    if (!is_compiled_use(&cx->file->parsed, use) || !is_toolkit_use(cx, use)) continue;
    Range range = token_range(source, use);
    if (source_function_of(source, use) && !in_device_code(cx->file, use)) {
      report(cx, SEVERITY_WARNING, range,
             "In host code, %.*s is not the wavefront size of the GPU in use. Call "
             "hipDeviceGetAttribute with hipDeviceAttributeWarpSize",
             STR_ARG(name));
    } else {
      bool is_gone = options_may_target(cx->options, VERSION(7, 2));
      Finding *finding = report(
          cx, is_gone ? SEVERITY_ERROR : SEVERITY_HINT, range,
          is_gone
              ? "The Clang of ROCm 7.2 no longer defines %.*s. Use HIPLS_WAVE_SIZE in device code"
              : "%.*s is deprecated. Use HIPLS_WAVE_SIZE in device code",
          STR_ARG(name));
      finding->is_deprecated = true;
      Fix *fix = add_review_fix(cx, finding, STR("Use HIPLS_WAVE_SIZE"),
                                STR("check that host code does not rely on this value"));
      fix_replace(cx->arena, fix, range, STR("HIPLS_WAVE_SIZE"));
      fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("wave_size"), range.start);
      fix->bulk = is_gone;
    }
  }
}

static void check(RuleContext *cx) {
  check_warp_size(cx);
  check_warp_size_type(cx);
  check_macro(cx, STR("__AMDGCN_WAVEFRONT_SIZE"));
  check_macro(cx, STR("__AMDGCN_WAVEFRONT_SIZE__"));
}

const Rule rule_wave_constant = {
    .code = "wave-constant",
    .check = check,
};
