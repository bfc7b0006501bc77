/* The calls of warp functions, and how wide their masks are. */
#include "rules/warps/analysis/value_origin.h"

static MaskKind literal_mask(Str text) {
  bool is_inverted = str_starts_with(text, STR("~")) || str_starts_with(text, STR("-"));
  uint64_t number;
  if (!integer_value(str_skip(text, is_inverted), &number)) return MASK_NONE;
  if (number > UINT32_MAX) return MASK_WIDE;
  if (!str_contains_ignoring_case(text, "l")) return MASK_NARROW;
  return !is_inverted && number == UINT32_MAX ? MASK_WIDENED : MASK_WIDE;
}

static Str without_parentheses(Str text) {
  while (str_starts_with(text, STR("(")) && str_ends_with(text, STR(")")))
    text = str_trim(str_slice(text, 1, text.len - 1));
  return text;
}

/* A project's type for masks, which has 64 bits in some build. */
static bool is_wide_alias(RuleContext *cx, Span type, bool *is_for_amd) {
  if (!token_is_identifier(cx->source, span_last(type))) return false;
  VisibleVec declarations = lookup_declared(cx->file, token_text(cx->source, span_last(type)));
  VEC_EACH (const Visible, seen, &declarations) {
    Str meaning = seen->declared->type.name.len ? seen->declared->type.name : seen->declared->value;
    if (!str_contains(meaning, STR("long")) && !str_contains(meaning, STR("64"))) continue;
    *is_for_amd |= seen->declared->is_conditional;
    return true;
  }
  return false;
}

/* MASK_NONE when the text does not show it. */
static MaskKind named_mask(RuleContext *cx, TokenId name, bool *is_for_amd) {
  const Source *source = cx->source;
  TokenId local = local_declaration_of(cx->file, name);
  if (local) {
    MaskKind value =
        is_followed_by(source, local, TOK_ASSIGN) && token_kind(source, local + 3) == TOK_SEMICOLON
            ? literal_mask(token_text(source, local + 2))
            : MASK_NONE;
    Span type = declared_type(source, local);
    unsigned bits = is_wide_alias(cx, type, is_for_amd) ? 64 : type_bits(source, type);
    if (bits == 64 && value &&
        constant_value(cx->file, (Span){local + 2, local + 3}).number == UINT32_MAX)
      return MASK_WIDENED;
    return bits == 64 ? MASK_WIDE : bits == 32 ? MASK_NARROW : value;
  }
  MaskKind widest = MASK_NONE;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, name));
  VEC_EACH (const Visible, seen, &declarations) {
    MaskKind kind = literal_mask(without_parentheses(seen->declared->value));
    *is_for_amd |= kind == MASK_WIDE && seen->declared->is_conditional;
    if (kind > widest) widest = kind;
  }
  return widest;
}

/* Of `(1 << count) - 1` or `(unsigned)all`, the first operand or the cast tells. */
static MaskKind expression_mask(RuleContext *cx, Span mask, bool *is_for_amd) {
  const Source *source = cx->source;
  mask = strip_parentheses(source, mask);
  MaskKind whole = literal_mask(span_text(source, mask));
  if (whole) return whole;
  TokenId first = mask.first;
  while (token_kind(source, first) == TOK_LPAREN) first++;
  if (is_followed_by(source, first, TOK_RPAREN) &&
      type_bits(source, (Span){first, first + 1}) == 32)
    return MASK_NARROW;
  if (token_is_identifier(source, first)) return named_mask(cx, first, is_for_amd);
  return literal_mask(token_text(source, first));
}

static MaskKind mask_kind(WarpUses *warp_uses, const Call *call) {
  RuleContext *cx = warp_uses->cx;
  bool is_for_amd = false;
  if (call->arguments.len == 0) return MASK_NARROW;
  MaskKind kind = expression_mask(cx, call->arguments.items[0], &is_for_amd);
  if (kind == MASK_NARROW || kind == MASK_WIDENED) return kind;
  is_for_amd |= (kind == MASK_WIDE ? warp_uses->mentions_hip : warp_uses->is_hip) ||
                vendor_branch_of(&cx->file->parsed, call->name)->is_for_amd;
  /* CUDA reads 32 bits of whatever it is given. */
  return is_for_amd ? MASK_WIDE : kind == MASK_WIDE ? MASK_WIDENED : MASK_NARROW;
}

/* Every lane, or every lane that is here: a wavefront can do without such a mask. */
static bool is_whole_warp(WarpUses *warp_uses, Span mask) {
  RuleContext *cx = warp_uses->cx;
  const Source *source = cx->source;
  Value value = constant_value(cx->file, mask);
  if (value.is_known) return (uint32_t)value.number == UINT32_MAX;
  TokenId first = mask.first;
  TokenId local = token_is_identifier(source, first) ? local_declaration_of(cx->file, first) : 0;
  if (local && mask.end == first + 1 && is_followed_by(source, local, TOK_ASSIGN))
    first = local + 2;
  return token_is(source, first, "__activemask");
}

static void note_step(WarpUses *warp_uses, WarpUse *warp_use) {
  RuleContext *cx = warp_uses->cx;
  size_t index = warp_function_width(warp_use->function) - 1;
  if (index >= warp_use->call.arguments.len) return;
  Span step = warp_use->call.arguments.items[index];
  /* An unrolled reduction has no step for the upper half of the wavefront. */
  warp_use->cannot_follow |= step.end == step.first + 1 && token_is(cx->source, step.first, "16");
  for (TokenId at = step.first; at < step.end && at < step.first + 8; at++) {
    TokenId local = token_is_identifier(cx->source, at) ? local_declaration_of(cx->file, at) : 0;
    if (local) warp_uses->origins[local] |= FROM_STEP;
  }
}

/* `warpSize` for a width says no more than the default does. */
static bool names_width(const Source *source, const WarpFunction *function, const Call *call) {
  size_t index = warp_function_width(function);
  return function->gives == GIVES_SHUFFLED && call->arguments.len > index &&
         !str_is(span_text(source, call->arguments.items[index]), "warpSize");
}

static void add_call(WarpUses *warp_uses, const WarpFunction *function, TokenId name) {
  RuleContext *cx = warp_uses->cx;
  Call call = call_at(cx->arena, cx->source, name);
  bool has_width = names_width(cx->source, function, &call);
  if (!function->takes_mask && (has_width || !call.open)) return;
  claim(cx, name);
  WarpUse *warp_use = warp_uses_add(warp_uses, WARP_USE_CALL, (Span){name, name + 1});
  warp_use->function = function;
  warp_use->call = call;
  warp_use->has_width = has_width;
  warp_use->mask = function->takes_mask ? mask_kind(warp_uses, &call) : MASK_NONE;

  unsigned traits = has_width ? 0 : TRAIT_SENSITIVE;
  if (warp_use->mask == MASK_WIDE && !has_width) traits |= TRAIT_WIDE;
  if (warp_use->mask == MASK_NARROW || warp_use->mask == MASK_WIDENED) {
    traits |= TRAIT_NARROW | (has_width ? 0 : TRAIT_UNPORTED);
    Value width =
        has_width ? constant_value(cx->file, call.arguments.items[warp_function_width(function)])
                  : (Value){0};
    warp_use->has_narrow_width = width.is_known && width.number <= 32;
    warp_use->is_wrong_if_wide = true;
    warp_use->cannot_follow = !function->maskless || call.arguments.len < 2 ||
                              !is_whole_warp(warp_uses, call.arguments.items[0]);
  }
  bool is_for_amd = false;
  warp_use->hides_mask = function->takes_mask && call.arguments.len &&
                         !expression_mask(cx, call.arguments.items[0], &is_for_amd) &&
                         !is_whole_warp(warp_uses, call.arguments.items[0]);
  if (function->gives == GIVES_SHUFFLED && !has_width) note_step(warp_uses, warp_use);
  call_graph_mark(&warp_uses->graph, warp_use->node, traits);
}

static bool is_shimmed(const WarpUses *warp_uses, Str name) {
  VEC_EACH (const Export, export, &warp_uses->exports)
    if (export->is_shim && str_eq(export->name, name)) return true;
  return false;
}

/* Projects overload the shuffles for types of their own. A support function takes any type. */
static bool is_overloaded(WarpUses *warp_uses, const WarpFunction *function) {
  VisibleVec declarations = lookup_declared(warp_uses->cx->file, function->name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares != DECLARES_FUNCTION || seen->declared->is_member ||
        (seen->is_conditional && warp_uses->mentions_hip))
      return false;
  return declarations.len && function->gives == GIVES_SHUFFLED;
}

/* A library's header, as the standard ones have no folder. */
static bool lacks_header(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const SummaryInclude *include = &cx->file->summary->includes.items[i];
    if (!cx->file->resolved[i] && !include->ported.len &&
        (include->is_quoted || str_find_char(include->name, '/') != STR_NPOS))
      return true;
  }
  return false;
}

bool is_unseen_wrapper(RuleContext *cx, Str name) {
  return name.len > 3 && (str_contains_ignoring_case(name, "shfl") || names_ballot(name)) &&
         !str_starts_with(name, STR("__")) && !str_starts_with(name, STR("hipls_")) &&
         !lookup_declared(cx->file, name).len && lacks_header(cx);
}

static void mark_unseen_wrappers(WarpUses *warp_uses) {
  RuleContext *cx = warp_uses->cx;
  const Source *source = cx->source;
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    if (!is_unseen_wrapper(cx, symbol->name)) continue;
    EACH_USE (use, source, symbol->name) {
      Call call = call_at(cx->arena, source, use);
      /* With a third argument, it may well name its width. */
      if (call.open && call.arguments.len <= 2 && is_compiled_use(&cx->file->parsed, use) &&
          !is_own_name(cx->file, use) && in_device_code(cx->file, use))
        call_graph_mark(&warp_uses->graph, node_of(source, use),
                        TRAIT_SENSITIVE | TRAIT_UNSEEN_CALL);
    }
  }
}

void find_warp_calls(WarpUses *self) {
  RuleContext *cx = self->cx;
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++) {
    if (!source_first_use(cx->source, function->name)) continue;
    bool is_own = is_shimmed(self, function->name), is_shared = is_overloaded(self, function);
    EACH_USE (use, cx->source, function->name)
      if (is_own)
        claim(cx, use);
      else if (is_compiled_use(&cx->file->parsed, use) && !is_declaration(cx->file, use) &&
               (is_toolkit_use(cx, use) || (is_shared && !is_member_access(cx->source, use) &&
                                            !qualifier_of(cx->source, use))))
        add_call(self, function, use);
  }
  mark_unseen_wrappers(self);
}
