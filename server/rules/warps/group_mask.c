/* The lane masks of cooperative groups, which have 64 bits in HIP, and groups of up to 64 lanes. */
#include "model/spelled_types.h"
#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/analysis/value_origin.h"

#define WITHIN_WARP "HIPLS_WITHIN_WARP"

static const struct {
  Str name;
  size_t arguments;
} VOTES[] = {{STR_INIT("ballot"), 1}, {STR_INIT("match_any"), 1}, {STR_INIT("match_all"), 2}};

static bool has_wide_tile(RuleContext *cx, Str tile) {
  enum { MOST_USES = 16 };
  int seen = 0;
  EACH_USE (use, cx->source, tile) {
    if (++seen > MOST_USES) break;
    if (is_followed_by(cx->source, use, TOK_LT) &&
        is_64_on_amd(cx->file, token_text(cx->source, use + 2)))
      return true;
  }
  return false;
}

/* Where a project has made its warp size 64, its groups and masks are wide on purpose. */
static bool keeps_32_lanes(RuleContext *cx, TokenId id) {
  WarpUses *warp_uses = warp_uses_of(cx);
  VEC_EACH (const Export, export, &warp_uses->exports)
    if (export->traits & TRAIT_WIDE) return false;
  if (has_wide_tile(cx, STR("tiled_partition")) || has_wide_tile(cx, STR("thread_block_tile")))
    return false;
  if (!warp_uses->graph.traits) mark_wavefront_comments(&warp_uses->graph);
  return !(warp_uses->graph.traits &&
           (warp_uses->graph.traits[node_of(cx->source, id)] & TRAIT_WIDE)) &&
         !means_wavefronts(cx->file, cx->file->summary);
}

/* The bits of the local that gets the value of `call` as it is; else 0. */
static unsigned receiving_bits(RuleContext *cx, Span call) {
  const Source *source = cx->source;
  TokenId name = is_preceded_by(source, call.first, TOK_ASSIGN) ? call.first - 2 : 0;
  TokenId local = token_is_identifier(source, name) ? local_declaration_of(cx->file, name) : 0;
  return local && token_kind(source, call.end) == TOK_SEMICOLON
             ? type_bits(source, declared_type(source, local))
             : 0;
}

static bool is_converted(const Source *source, Span call) {
  TokenId before = call.first - 1;
  if (token_kind(source, before) == TOK_RPAREN)
    return before > 1 && type_bits(source, span_of(before - 1)) == 32;
  TokenId callee = is_whole_argument(source, call) ? callee_of(source, before) : 0;
  return callee && (str_in(token_text(source, callee), "static_cast __popc __clz __brev") ||
                    type_bits(source, span_of(callee)) == 32);
}

/* The upper 32 bits are zero, until they are inverted or shifted into. */
static bool shows_upper_bits(const Source *source, Span call) {
  while (token_kind(source, call.first - 1) == TOK_LPAREN &&
         token_kind(source, call.end) == TOK_RPAREN &&
         token_kind(source, call.first - 2) != TOK_NAME)
    call = (Span){call.first - 1, call.end + 1};
  return is_preceded_by(source, call.first, TOK_TILDE) ||
         is_preceded_by(source, call.first, TOK_MINUS) || token_kind(source, call.end) == TOK_SHL ||
         token_kind(source, call.end) == TOK_PLUS;
}

static void check_vote(RuleContext *cx, TokenId use, size_t arguments) {
  const Source *source = cx->source;
  if (!is_method_call(source, use) || !is_compiled_use(&cx->file->parsed, use)) return;
  Call vote = call_at(cx->arena, source, use);
  Span group = object_of(source, use);
  if (vote.arguments.len != arguments || span_is_empty(group)) return;
  Span call = {group.first, call_span(source, &vote).end};
  Type type = type_of(cx->file, group);
  Routine *routine = routine_around(divergence_of(cx), use);
  if (!routine ||
      (!type_is(type, "thread_block_tile coalesced_group", 0) &&
       (lookup_declared(cx->file, token_text(source, use)).len ||
        !(routine->is_macro ? may_have_device_code(cx->file) : in_device_code(cx->file, use)))))
    return;
  bool is_narrowed = receiving_bits(cx, call) == 32;
  if (!keeps_32_lanes(cx, use) ||
      group_size(frame_of(divergence_of(cx), routine), group) > WARP_LANES) {
    if (is_narrowed && type_is(type, "coalesced_group", 0) && options_target_lanes(cx->options, 64))
      report(cx, SEVERITY_WARNING, token_range(source, use),
             "A coalesced group can have 64 threads, but this mask is stored in 32 bits. Use "
             "tiled_partition<32>, or 64-bit masks and the group's own ranks");
    return;
  }
  if (is_narrowed || is_converted(source, call)) return;
  Finding *finding =
      report(cx, shows_upper_bits(source, call) ? SEVERITY_WARNING : SEVERITY_INFORMATION,
             token_range(source, use),
             "A group's %.*s gives 64 bits in HIP and 32 in CUDA, which changes `~`, shifts and "
             "overloads. Convert it to unsigned",
             STR_ARG(token_text(source, use)));
  fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Convert the mask to unsigned")),
           span_range(source, call), STR("static_cast<unsigned>($0)"));
}

static bool is_own_function(RuleContext *cx, TokenId name) {
  VisibleVec declarations = lookup_declared(cx->file, token_text(cx->source, name));
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares != DECLARES_ALIAS) return true;
  return false;
}

static void check_coalesced(RuleContext *cx, TokenId use) {
  enum { FARTHEST_VOTE = 1024 };
  const Source *source = cx->source;
  Span call = {qualified_start(source, use), use + 3};
  TokenId outer = callee_of(source, call.first - 1);
  if (!match_sequence(source, token_after(source, use), "( )") || is_member_access(source, use) ||
      !is_compiled_use(&cx->file->parsed, use) || is_own_function(cx, use) ||
      (outer && str_in(token_text(source, outer), WITHIN_WARP " decltype sizeof")) ||
      !routine_around(divergence_of(cx), use) || !keeps_32_lanes(cx, use))
    return;
  bool has_masks = false;
  Span body = routine_around(divergence_of(cx), use)->body;
  for (TokenId at = use; at < body.end && at < use + FARTHEST_VOTE; at++)
    has_masks |=
        is_method_call(source, at) && str_in(token_text(source, at), "ballot match_any match_all");
  Finding *finding =
      report(cx, has_masks ? SEVERITY_WARNING : SEVERITY_INFORMATION, token_range(source, use),
             "A coalesced group can have 64 threads on AMD, whereas CUDA's has at most 32, and "
             "its masks fit 32 bits. Keep the group within a warp of 32 lanes");
  Fix *fix = add_safe_fix(cx, finding, STR("Keep the group within a warp"));
  fix_wrap(cx->arena, fix, span_range(source, call), STR(WITHIN_WARP "($0)"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("group_within_warp"), finding->range.start);
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(VOTES); i++)
    EACH_USE (use, cx->source, VOTES[i].name) check_vote(cx, use, VOTES[i].arguments);
  if (options_target_lanes(cx->options, 64))
    EACH_USE (use, cx->source, STR("coalesced_threads")) check_coalesced(cx, use);
}

const Rule rule_group_mask = {
    .code = "group-mask",
    .check = check,
    .trigger_words = "coalesced_threads",
};
