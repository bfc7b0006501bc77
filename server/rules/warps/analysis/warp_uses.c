#include "rules/warps/analysis/warp_uses.h"

#include "rules/warps/analysis/cub_names.h"

WarpUse *warp_uses_add(WarpUses *self, WarpUseKind kind, Span span) {
  VEC_PUSH(self->cx->arena, &self->uses,
           (WarpUse){kind, span, node_of(self->cx->source, span.first)});
  return VEC_LAST(&self->uses);
}

bool statement_has_before(const Source *source, TokenId id, const char *word) {
  enum { FARTHEST = 48 };
  for (TokenId at = id - 1; at + FARTHEST > id; at--) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_RBRACE) break;
    if (token_is(source, at, word) && !token_is(source, at - 1, "if")) return true;
  }
  return false;
}

static bool is_template_argument(const Source *source, TokenId id) {
  enum { LONGEST = 64 };
  TokenId at = id - 1;
  for (int seen = 0; seen < LONGEST; seen++, at = token_skip_back(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind_opens(kind)) break;
    if (kind != TOK_LT) continue;
    TokenId after = token_keyword(source, at - 1) == KW_TEMPLATE
                        ? template_skip(source, at)
                        : template_skip_operand(source, at);
    if (after > id) return true;
  }
  return false;
}

bool needs_constant(const Source *source, TokenId id) {
  enum { DEEPEST = 16 };
  TokenId at = id;
  for (int depth = 0; depth < DEEPEST; depth++) {
    if (is_template_argument(source, at)) return true;
    TokenId open = source->tokens[at].parent, before = open ? open - 1 : 0;
    if (token_kind(source, open) == TOK_LBRACE) {
      if (token_keyword(source, before) == KW_ENUM ||
          (before && token_keyword(source, before - 1) == KW_ENUM))
        return true;
      break;
    }
    if (!open) break;
    if (token_kind(source, open) == TOK_LBRACKET) {
      while (token_kind(source, before) == TOK_RBRACKET) before = token_skip_back(source, before);
      if (token_is_identifier(source, before) && declares_local(source, before)) return true;
    } else if (str_in(token_text(source, before), "static_assert constexpr __launch_bounds__")) {
      return true;
    }
    at = open;
  }
  const Function *function = source_function_of(source, id);
  if (function && (!function->body || id < function->body)) return false;
  return token_keyword(source, id - 1) == KW_CASE || statement_has_before(source, id, "constexpr");
}

static void import_traits(WarpUses *self) {
  VEC_EACH (const Export, export, &self->exports) {
    if (export->is_kernel) continue;
    if (!export->is_here)
      call_graph_mark_users(&self->graph, export->name, export->traits);
    else if (export->traits & TRAIT_WIDE)
      call_graph_mark_users(&self->graph, export->name, TRAIT_WIDE);
  }
}

static bool is_compiled_for_host_only(RuleContext *cx, TokenId id) {
  return cx->file->kind == FILE_HOST_UNIT && !token_in_directive(cx->source, id) &&
         source_function_of(cx->source, id) && !in_device_code(cx->file, id);
}

static bool is_compared_with_64(const Source *source, TokenId id) {
  return binary_precedence(token_kind(source, id + 1)) == binary_precedence(TOK_EQ) &&
         binary_precedence(token_kind(source, id - 1)) < binary_precedence(TOK_EQ) &&
         token_is(source, id + 2, "64");
}

static void find_warp_size(WarpUses *self, Str name) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  EACH_USE (use, source, name) {
    TokenKind after = token_kind(source, use + 1);
    if (!is_compiled_use(&cx->file->parsed, use) || is_member_access(source, use) ||
        qualifier_of(source, use) || after == TOK_LPAREN || after == TOK_ASSIGN ||
        !is_toolkit_use(cx, use) || is_declaration(cx->file, use) ||
        is_compiled_for_host_only(cx, use))
      continue;
    claim(cx, use);
    WarpUse *warp_use =
        warp_uses_add(self, WARP_USE_WARP_SIZE, (Span){qualified_start(source, use), use + 1});
    warp_use->keep =
        (LaneEdit){span_range(source, warp_use->span), STR("HIPLS_WARP_SIZE"), "warp_size"};
    warp_use->cannot_follow = needs_constant(source, use);
    call_graph_mark(&self->graph, warp_use->node,
                    TRAIT_SENSITIVE | (is_compared_with_64(source, use) ? TRAIT_WIDE : 0));
  }
}

static void mark_uses(WarpUses *self, Str name, unsigned traits) {
  const Source *source = self->cx->source;
  EACH_USE (use, source, name)
    if (is_compiled_use(&self->cx->file->parsed, use))
      call_graph_mark(&self->graph, node_of(source, use), traits);
}

/* rocWMMA has the same functions, for whole wavefronts. */
static bool has_nvidia_tiles(const RuleContext *cx) {
  return !source_first_use(cx->source, STR("rocwmma")) &&
         (source_first_use(cx->source, STR("nvcuda")) ||
          source_first_use(cx->source, STR("hipls_tensor")) ||
          uses_namespace(cx->file, STR("nvcuda")));
}

/* What an earlier port, or a person, has settled already. */
static void mark_settled(WarpUses *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports) {
    if (!export->is_here || !(export->traits & TRAIT_WIDE)) continue;
    EACH_USE (use, source, export->name)
      if (use == node_name(source, node_of(source, use)))
        call_graph_mark(&self->graph, node_of(source, use), TRAIT_WIDE);
  }
  if (self->graph.traits) mark_wavefront_comments(&self->graph);
  if (!self->uses.len) return;
  mark_uses(self, STR("HIPLS_WARP_SIZE"), TRAIT_NARROW | TRAIT_FOREIGN);
  if (has_nvidia_tiles(self->cx))
    for (const Str *word = TENSOR_WORDS; word->len; word++)
      mark_uses(self, *word, TRAIT_NARROW | TRAIT_FOREIGN);
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    mark_uses(self, warp_function_kept(self->cx->arena, function), TRAIT_NARROW | TRAIT_FOREIGN);
}

static LaneDecision decision_for(const WarpUses *self, unsigned traits) {
  if (traits & (TRAIT_WIDE | TRAIT_FOLLOWS)) return LANES_MIXED;
  if (!self->is_hip || (traits & TRAIT_NARROW))
    return traits & TRAIT_UNSEEN_SIZE ? LANES_UNSURE : LANES_KEEP;
  return traits & TRAIT_ASSUMES ? LANES_UNSURE : LANES_LEAVE;
}

bool warp_use_needs_attention(WarpUses *self, const WarpUse *warp_use) {
  const CallGroup *call_group = warp_use_group(self, warp_use);
  if (call_group->decision != LANES_MIXED) return call_group->decision != LANES_LEAVE;
  /* In code that knows of 64 lanes, a 32 is there on purpose, unless CUDA's masks appear with it.
   */
  bool may_be_mistaken =
      !(call_group->traits & TRAIT_WIDE) || (self->graph.traits[warp_use->node] & TRAIT_UNPORTED);
  return warp_use->is_wrong_if_wide || (may_be_mistaken && warp_use->kind >= WARP_USE_ARITHMETIC);
}

static void judge(WarpUses *self) {
  CallGraph *graph = &self->graph;
  self->call_groups = ARENA_ARRAY(self->cx->arena, CallGroup, graph->count);
  for (uint32_t node = 0; node < graph->count; node++) {
    CallGroup *call_group = &self->call_groups[call_graph_head(graph, node)];
    call_group->traits |= graph->traits[node];
  }
  VEC_EACH (const WarpUse, warp_use, &self->uses) {
    CallGroup *call_group = warp_use_group(self, warp_use);
    call_group->decision = decision_for(self, call_group->traits);
    call_group->has_32 |= warp_use->kind == WARP_USE_ARITHMETIC;
    bool counts = warp_use_needs_attention(self, warp_use) &&
                  !(call_group->decision == LANES_MIXED && warp_use->has_narrow_width);
    call_group->cannot_follow |= (counts && warp_use->cannot_follow) || warp_use->hides_mask ||
                                 (call_group->traits & (TRAIT_FOREIGN | TRAIT_UNSEEN_CALL));
  }
}

static void find_unported_headers(WarpUses *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports) {
    if (export->is_here || !(export->traits & TRAIT_SENSITIVE) || !(export->traits & TRAIT_FOREIGN))
      continue;
    EACH_USE (use, source, export->name)
      self->call_groups[call_graph_head(&self->graph, node_of(source, use))].unported =
          export->path;
  }
}

static int compare_uses(const void *left, const void *right) {
  const WarpUse *a = left, *b = right;
  if (a->span.first != b->span.first) return compare_sizes(a->span.first, b->span.first);
  return compare_sizes(a->kind, b->kind);
}

static bool has_anything(const WarpUses *self) {
  const Source *source = self->cx->source;
  VEC_EACH (const Export, export, &self->exports)
    if (source_first_use(source, export->name)) return true;
  for (const WarpFunction *function = WARP_FUNCTIONS; function->name.len; function++)
    if (source_first_use(source, function->name)) return true;
  static const Str WORDS[] = {STR_INIT("warpSize"),
                              STR_INIT("hipWarpSize"),
                              STR_INIT("cub"),
                              STR_INIT("hipcub"),
                              STR_INIT("cudaDevAttrWarpSize"),
                              STR_INIT("CUB_PTX_WARP_THREADS"),
                              STR_INIT("CU_DEVICE_ATTRIBUTE_WARP_SIZE"),
                              STR_INIT("hipDeviceAttributeWarpSize")};
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    if (source_first_use(source, WORDS[i])) return true;
  if (source_first_use(source, STR("threadIdx")))
    VEC_EACH (const Symbol, symbol, &source->symbols)
      if (is_unseen_wrapper(self->cx, symbol->name)) return true;
  return uses_namespace(self->cx->file, STR("cub")) ||
         uses_namespace(self->cx->file, STR("hipcub")) || borrows_from_cub(self->cx->file);
}

WarpUses *warp_uses_of(RuleContext *cx) {
  if (cx->warp_uses) return cx->warp_uses;
  WarpUses *self = cx->warp_uses = ARENA_NEW(cx->arena, WarpUses);
  *self = (WarpUses){cx, call_graph_make(cx->arena, &cx->file->parsed), exports_seen(cx)};
  unsigned wave_size = options_target_lanes(cx->options, 64) ? 64 : WARP_LANES;
  self->divergence = (Divergence){cx->arena, cx->file, WARP_LANES, wave_size};
  if (!has_anything(self)) return self;

  self->is_hip = means_wavefronts(cx->file, cx->file->summary);
  self->mentions_hip = self->is_hip || summary_mentions_hip(cx->file->summary, &cx->file->parsed);
  if (self->is_hip) self->divergence.warp_size = wave_size;
  self->origins = ARENA_ARRAY(cx->arena, uint8_t, cx->source->token_count);
  import_traits(self);
  find_warp_calls(self);
  find_warp_size(self, STR("warpSize"));
  find_warp_size(self, STR("hipWarpSize"));
  find_cub_uses(self);
  mark_settled(self);
  find_lane_arithmetic(self);
  find_host_uses(self);
  if (!self->uses.len) return self;
  judge(self);
  find_unported_headers(self);
  VEC_SORT(&self->uses, compare_uses);
  return self;
}

Divergence *divergence_of(RuleContext *cx) {
  WarpUses *self = warp_uses_of(cx);
  if (self->last_asker != cx->rule) divergence_renew(&self->divergence);
  self->last_asker = cx->rule;
  return &self->divergence;
}
