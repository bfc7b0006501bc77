#include "base/lines.h"
#include "base/path.h"
#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/analysis/fixes.h"
#include "rules/warps/analysis/lockstep.h"
#include "rules/warps/analysis/value_origin.h"

#define KEEP_TITLE "Keep warps of 32 lanes"

/* The fixes of one group. An edit with no finding of its own rides on the group's last one. */
typedef struct {
  uint32_t keep_group, follow_group;
  Fix *keep, *follow;
  VEC(const WarpUse *) riders;
  Range reported; /* the rest of the last line that has a warning about arithmetic */
} Offer;

static Str call_message(RuleContext *cx, const WarpUse *warp_use, Severity *severity) {
  const WarpFunction *function = warp_use->function;
  const char *name = function->name.ptr;
  if (!hip_has_function(cx, function) || warp_use->mask == MASK_NARROW) *severity = SEVERITY_ERROR;
  if (!hip_has_function(cx, function))
    return str_format(cx->arena, "%s has no %s, and its warps would be wavefronts of 64 lanes",
                      options_rocm_name(cx->arena, cx->options).ptr, name);
  if (warp_use->mask == MASK_NARROW)
    return str_format(cx->arena,
                      "HIP's %s refuses a 32-bit mask, and a wider one would %s a wavefront of 64 "
                      "lanes",
                      name, warp_use->has_width ? "have to name" : "make it span");
  if (warp_use->mask == MASK_WIDENED)
    return str_format(cx->arena,
                      "the mask of %s was meant for 32 lanes; HIP traps unless it names exactly "
                      "the active lanes of a wavefront of 64",
                      name);
  if (needs_sync_macro(cx, function)) *severity = SEVERITY_ERROR;
  return str_format(cx->arena, "%s %s a wavefront of 64 lanes, where CUDA has 32", name,
                    function->gives == GIVES_LANE ? "counts through" : "spans");
}

static Str message_for(RuleContext *cx, const WarpUse *warp_use, const CallGroup *call_group,
                       Severity *severity) {
  bool has_32 = call_group->has_32 || (call_group->traits & (TRAIT_NARROW | TRAIT_ASSUMES));
  bool is_alone = !has_32 && warp_use->kind != WARP_USE_LIBRARY &&
                  (warp_use->kind != WARP_USE_CALL || warp_use->function->gives == GIVES_SHUFFLED);
  *severity = is_alone ? SEVERITY_INFORMATION : SEVERITY_WARNING;
  if (warp_use->kind == WARP_USE_CALL) return call_message(cx, warp_use, severity);
  if (warp_use->kind >= WARP_USE_ARITHMETIC && warp_use->message.len && call_group->unported.len &&
      call_group->decision == LANES_KEEP)
    return str_format(cx->arena, "%.*s; it stays right if you port %.*s too",
                      STR_ARG(warp_use->message), STR_ARG(path_name(call_group->unported)));
  if (warp_use->kind != WARP_USE_WARP_SIZE) return warp_use->message;
  const RocmTarget *rocm = &cx->options->rocm;
  if (warp_use->cannot_follow && (rocm->and_later || rocm->version >= VERSION(7, 0))) {
    *severity = SEVERITY_ERROR;
    return STR("warpSize is no constant from ROCm 7.0, and is 64 on some GPUs");
  }
  if (warp_use->cannot_follow) {
    *severity = SEVERITY_WARNING;
    return STR("warpSize is 64 on some GPUs, and no constant from ROCm 7.0");
  }
  return has_32 ? STR("warpSize is 64 on some GPUs, while the code around it counts on 32 lanes")
                : STR("warpSize is 64 on some GPUs; ported code keeps CUDA's warps of 32 lanes");
}

static void add_edits(RuleContext *cx, const Offer *offer, const WarpUse *warp_use) {
  if (offer->keep) fix_keep_lanes(cx, offer->keep, warp_use);
  if (offer->follow) fix_follow_wave(cx, offer->follow, warp_use);
}

static void add_fixes(RuleContext *cx, Finding *finding, const CallGroup *call_group,
                      Offer *offer) {
  if (!offer->keep_group) {
    offer->keep_group = new_group(cx);
    offer->follow_group = new_group(cx);
  }
  Str keep = STR(KEEP_TITLE);
  if (call_group->decision == LANES_KEEP) offer->keep = add_safe_fix(cx, finding, keep);
  if (call_group->decision == LANES_UNSURE)
    offer->keep = add_review_fix(
        cx, finding, keep,
        STR("check that callers, launches and warp-size constants also count 32 lanes"));
  if (offer->keep) offer->keep->group = offer->keep_group;
  if (call_group->cannot_follow || !(call_group->traits & TRAIT_SENSITIVE || !offer->keep)) return;
  offer->follow = add_review_fix(
      cx, finding, STR("Work on whole wavefronts, of 32 or 64 lanes"),
      STR("check that blocks hold whole wavefronts, and that nothing else counts on 32 lanes"));
  offer->follow->group = offer->follow_group;
  /* That makes the file HIP, whose warpSize a later port leaves alone. */
  if (!warp_uses_of(cx)->is_hip)
    fix_require(cx->arena, offer->follow, REQUIRES_RUNTIME, STR(RUNTIME_HEADER),
                finding->range.start);
}

static Range rest_of_line(Str text, uint32_t offset) {
  enum { LONGEST = 512 };
  return (Range){
      offset,
      line_end(text.len - offset > LONGEST ? str_slice(text, 0, offset + LONGEST) : text, offset)};
}

static void report_use(RuleContext *cx, const WarpUse *warp_use, const CallGroup *call_group,
                       Offer *offer) {
  Severity severity;
  Str message = message_for(cx, warp_use, call_group, &severity);
  Range range = span_range(cx->source, warp_use->span);
  bool is_arithmetic = warp_use->kind >= WARP_USE_ARITHMETIC;
  bool is_repeat = is_arithmetic && range_contains(offer->reported, range);
  if (message.len == 0 || is_repeat) {
    VEC_PUSH(cx->arena, &offer->riders, warp_use);
    return;
  }
  if (is_arithmetic) offer->reported = rest_of_line(cx->source->text, range.start);
  Finding *finding = report_text(cx, severity, range, message);
  /* No edit here can tell the unseen function how wide a warp is. */
  if (is_arithmetic && (warp_uses_of(cx)->graph.traits[warp_use->node] & TRAIT_UNSEEN_CALL)) return;
  if (warp_use->stands_alone && call_group->decision == LANES_MIXED) {
    fix_keep_lanes(cx, add_safe_fix(cx, finding, STR(KEEP_TITLE)), warp_use);
    return;
  }
  add_fixes(cx, finding, call_group, offer);
  add_edits(cx, offer, warp_use);
}

/* No support function can halve such a group. */
static void report_coalesced_masks(RuleContext *cx) {
  const Source *source = cx->source;
  TokenId done = 0;
  EACH_USE (use, source, STR("coalesced_threads")) {
    const Function *function = source_function_of(source, use);
    TokenId group = receiver_of(source, use);
    if (!function || !group || use < done) continue;
    done = function->tokens.end;
    for (TokenId at = source->tokens[group].link; at > use && at < done;
         at = source->tokens[at].link) {
      TokenId mask = receiver_of(source, at),
              local = mask ? local_declaration_of(cx->file, mask) : 0;
      if (local && token_kind(source, at + 1) == TOK_DOT &&
          str_in(token_text(source, at + 2), "ballot match_any match_all") &&
          type_bits(source, declared_type(source, local)) == 32)
        report(cx, SEVERITY_WARNING, span_range(source, (Span){at, at + 3}),
               "a coalesced group can have 64 threads, but this mask is kept in 32 bits; use "
               "tiled_partition<32>, or 64-bit masks and the group's own ranks");
    }
  }
}

static void check(RuleContext *cx) {
  WarpUses *warp_uses = warp_uses_of(cx);
  if (!options_target_lanes(cx->options, 64)) return;
  report_lockstep(cx);
  report_coalesced_masks(cx);
  if (warp_uses->uses.len == 0) return;
  Offer *offers = ARENA_ARRAY(cx->arena, Offer, warp_uses->graph.count);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    const CallGroup *call_group = warp_use_group(warp_uses, warp_use);
    if (warp_use_is_in_question(warp_uses, warp_use))
      report_use(cx, warp_use, call_group, &offers[call_group - warp_uses->call_groups]);
  }
  for (const Offer *offer = offers; offer < offers + warp_uses->graph.count; offer++)
    VEC_EACH (const WarpUse *const, rider, &offer->riders) add_edits(cx, offer, *rider);
}

const Rule rule_wave_size = {
    .code = "wave-size",
    .check = check,
    .add_to_summary = exports_record,
};
