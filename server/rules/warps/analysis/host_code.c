/* Host code that sizes a launch by the warp. It must agree with the kernel that it launches. */
#include "rules/warps/analysis/lane_counts.h"

typedef struct {
  WarpUses *warp_uses;
  uint32_t *kernels;  /* for each symbol: one more than the node of a kernel with traits, or 0 */
  uint32_t *launched; /* for each node: the same for a kernel that it launches */
  bool *is_seen;      /* of each token */
  Map other_kernels;  /* name to const Export* */
  bool knows_of_64;
} Host;

/* Follows locals back to what they were given. */
static void find_sizes(Host *host, Span span, uint32_t kernel, int depth) {
  enum { DEEPEST = 2, LONGEST = 64 };
  RuleContext *cx = host->warp_uses->cx;
  const Source *source = cx->source;
  for (TokenId id = span.first; id < span.end && id < span.first + LONGEST; id++) {
    bool is_name = token_is_identifier(source, id) && !is_member_access(source, id);
    if ((!is_name && token_kind(source, id) != TOK_NUMBER) || host->is_seen[id]) continue;
    host->is_seen[id] = true;
    TokenId local = is_name ? local_declaration_of(cx->file, id) : 0;
    if (is_name && !local && follows_word(source, id, "dim3")) continue;
    Value value = constant_value(cx->file, (Span){id, id + 1});
    if (value.is_known && value.number == 32 && !local) {
      WarpUse *warp_use = warp_uses_add(host->warp_uses, WARP_USE_ARITHMETIC, (Span){id, id + 1});
      warp_use->node = kernel;
      warp_use->cannot_follow = true;
      if (is_name && !counts_lanes(host->warp_uses, id)) continue;
      warp_use->message =
          STR("This sizes a launch for warps of 32 lanes, but a wavefront can have 64");
      call_graph_mark(&host->warp_uses->graph, kernel, TRAIT_ASSUMES);
    } else if (local && depth < DEEPEST && is_followed_by(source, local, TOK_ASSIGN)) {
      find_sizes(host, (Span){local + 2, statement_around(source, local).end}, kernel, depth + 1);
    } else if (local && depth < DEEPEST && is_followed_by(source, local, TOK_LBRACE)) {
      find_sizes(host, span_inside(source, local + 1), kernel, depth + 1);
    } else if (is_name && !local && depth < DEEPEST) {
      /* `dim3 block(32, 4)` reads as a call, so it is no local. */
      TokenId found = 0;
      Span function = node_tokens(source, node_of(source, id));
      for (TokenId at = id; at > function.first && at + 512 > id && !found; at--)
        if (source->tokens[at].symbol == source->tokens[id].symbol &&
            token_kind(source, at) == TOK_NAME && follows_word(source, at, "dim3"))
          found = at;
      if (found) find_sizes(host, span_inside(source, found + 1), kernel, depth + 1);
    }
  }
}

static void find_kernels(Host *host) {
  WarpUses *warp_uses = host->warp_uses;
  const Source *source = warp_uses->cx->source;
  VEC_EACH (Export, export, &warp_uses->exports) {
    host->knows_of_64 |= (export->traits & TRAIT_WIDE) != 0;
    if (export->is_kernel && !export->is_here)
      map_put(warp_uses->cx->arena, &host->other_kernels, export->name, export);
  }
  for (uint32_t node = 0; warp_uses->graph.traits && node < source->functions.len; node++) {
    TokenId name = node_name(source, node);
    if (name && warp_uses->graph.traits[node])
      host->kernels[source->tokens[name].symbol] = node + 1;
  }
}

static void add_launch(Host *host, const Launch *launch) {
  WarpUses *warp_uses = host->warp_uses;
  const Source *source = warp_uses->cx->source;
  if (span_is_empty(launch->kernel) ||
      !is_compiled_use(&warp_uses->cx->file->parsed, launch->kernel.first))
    return;
  TokenId less = template_start(source, launch->kernel.end - 1);
  TokenId name = less ? less - 1 : launch->kernel.end - 1;
  if (token_kind(source, name) != TOK_NAME) return;
  uint32_t launcher = node_of(source, name), kernel = host->kernels[source->tokens[name].symbol];
  const Export *elsewhere = kernel ? NULL : map_get(&host->other_kernels, token_text(source, name));
  if (elsewhere) {
    call_graph_mark(&warp_uses->graph, launcher, elsewhere->traits);
    kernel = launcher + 1;
  }
  if (!kernel) return;
  if (!host->launched[launcher]) host->launched[launcher] = kernel;
  if (warp_uses->graph.traits[kernel - 1] & TRAIT_SENSITIVE)
    find_sizes(host, (Span){launch->opener.end, launch->closer.first}, kernel - 1, 0);
}

static bool is_printed(const Source *source, Span value) {
  TokenId callee = callee_of(source, source->tokens[value.first].parent);
  TokenKind before = token_kind(source, value.first - 1), after = token_kind(source, value.end);
  if (before == TOK_SHL) return after == TOK_SHL || after == TOK_SEMICOLON;
  return callee && before == TOK_COMMA && (after == TOK_COMMA || after == TOK_RPAREN) &&
         (str_contains_ignoring_case(token_text(source, callee), "print") ||
          str_contains_ignoring_case(token_text(source, callee), "log"));
}

static WarpUse *add(Host *host, WarpUseKind kind, Span span, const char *subject) {
  WarpUses *warp_uses = host->warp_uses;
  WarpUse *warp_use = warp_uses_add(warp_uses, kind, span);
  warp_use->message =
      str_format(warp_uses->cx->arena,
                 "%s is 64 on some GPUs, whereas CUDA kernels assume warps of 32 lanes", subject);
  if (host->launched[warp_use->node]) {
    warp_use->node = host->launched[warp_use->node] - 1;
    return warp_use;
  }
  /* It may serve any kernel, and some of the project's follow the wavefront. */
  if (host->knows_of_64) call_graph_mark(&warp_uses->graph, warp_use->node, TRAIT_WIDE);
  return warp_use;
}

static bool is_own_member(RuleContext *cx, TokenId field, TokenId object) {
  const Source *source = cx->source;
  TokenId local = token_is_identifier(source, object) ? local_declaration_of(cx->file, object) : 0;
  Str head = local ? span_text(source, (Span){local > 4 ? local - 4 : 1, local}) : STR("");
  if (str_contains(head, STR("DeviceProp"))) return false;
  VisibleVec declarations = lookup_declared(cx->file, token_text(source, field));
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_member && seen->declared->declares != DECLARES_FUNCTION) return true;
  return false;
}

static void add_field(Host *host, TokenId field) {
  RuleContext *cx = host->warp_uses->cx;
  const Source *source = cx->source;
  TokenKind after = token_kind(source, field + 1);
  if (!is_member_access(source, field) || !is_compiled_use(&cx->file->parsed, field) ||
      after == TOK_LPAREN || after == TOK_ASSIGN || in_device_code(cx->file, field))
    return;
  Span value = {postfix_start(source, field + 1), field + 1};
  if (value.first == 0 || value.first >= field - 1) return;
  bool is_addressed = token_kind(source, value.first - 1) == TOK_AMP &&
                      postfix_start(source, value.first - 1) == value.first - 1;
  bool is_discarded = value.first > 1 && token_is(source, value.first - 2, "void");
  if (is_addressed || is_discarded || is_printed(source, value) ||
      is_own_member(cx, field, value.first))
    return;
  add(host, WARP_USE_HOST_FIELD, value, "The device's warpSize")->keep =
      (LaneEdit){span_range(source, value), STR("HIPLS_WARP_SIZE"), "warp_size"};
}

static bool is_only_printed(RuleContext *cx, Span address) {
  const Source *source = cx->source;
  TokenId name = address.first + 1;
  if (address.end != name + 1 || !token_is_identifier(source, name)) return false;
  TokenId local = local_declaration_of(cx->file, name);
  if (!local) return false;
  Span scope = local_scope(source, local);
  for (TokenId use = source->tokens[name].link; span_has(scope, use);
       use = source->tokens[use].link)
    if (!is_printed(source, (Span){use, use + 1})) return false;
  return true;
}

static void add_query(Host *host, TokenId attribute) {
  RuleContext *cx = host->warp_uses->cx;
  const Source *source = cx->source;
  TokenId callee = callee_of(source, source->tokens[attribute].parent);
  if (!callee || !is_compiled_use(&cx->file->parsed, attribute) ||
      !str_in(token_text(source, callee),
              "cudaDeviceGetAttribute cuDeviceGetAttribute hipDeviceGetAttribute"))
    return;
  Call call = call_at(cx->arena, source, callee);
  if (call.arguments.len != 3 || is_only_printed(cx, call.arguments.items[0])) return;
  WarpUse *warp_use =
      add(host, WARP_USE_HOST_QUERY, (Span){attribute, attribute + 1}, "This attribute");
  warp_use->call = call;
}

void find_host_uses(WarpUses *self) {
  static const Str ATTRIBUTES[] = {STR_INIT("cudaDevAttrWarpSize"),
                                   STR_INIT("CU_DEVICE_ATTRIBUTE_WARP_SIZE"),
                                   STR_INIT("hipDeviceAttributeWarpSize")};
  Arena *arena = self->cx->arena;
  const Source *source = self->cx->source;
  Host host = {self, ARENA_ARRAY(arena, uint32_t, source->symbols.len),
               ARENA_ARRAY(arena, uint32_t, self->graph.count),
               ARENA_ARRAY(arena, bool, source->token_count)};
  find_kernels(&host);
  VEC_EACH (const Launch, launch, &source->launches) add_launch(&host, launch);
  EACH_USE (use, source, STR("warpSize")) add_field(&host, use);
  EACH_USE (use, source, STR("hipWarpSize")) add_field(&host, use);
  for (size_t i = 0; i < COUNT_OF(ATTRIBUTES); i++)
    EACH_USE (use, source, ATTRIBUTES[i]) add_query(&host, use);
}
