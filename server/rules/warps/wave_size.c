#include "base/lines.h"
#include "base/path.h"
#include "edits/hipls_comments.h"
#include "rules/warps/analysis/fixes.h"
#include "rules/warps/analysis/lockstep.h"

#define KEEP_TITLE "Keep warps of 32 lanes"
#define KEEP_ADVICE KEEP_TITLE ", or adapt the code to 64"

/* The fixes of one group. An edit with no finding of its own joins the group's last fix. */
typedef struct {
  uint32_t keep_group, follow_group;
  Fix *keep, *follow;
  VEC(const WarpUse *) unreported;
  TokenId marked; /* the start of the last node that got a WAVEFRONT_MARK */
  Range reported; /* the rest of the last line that has a warning about arithmetic */
} GroupFixes;

static Str call_message(RuleContext *cx, const WarpUse *warp_use, Severity *severity) {
  const WarpFunction *function = warp_use->function;
  const char *name = function->name.ptr;
  if (!hip_has_function(cx, function) || warp_use->mask == MASK_NARROW) *severity = SEVERITY_ERROR;
  if (!hip_has_function(cx, function))
    return str_format(cx->arena, "%s has no %s, and a wavefront can have 64 lanes. " KEEP_ADVICE,
                      options_rocm_name(cx->arena, cx->options).ptr, name);
  if (warp_use->mask == MASK_NARROW)
    return str_format(
        cx->arena, "HIP's %s needs a 64-bit mask, and a wavefront can have 64 lanes. " KEEP_ADVICE,
        name);
  if (warp_use->mask == MASK_WIDENED)
    return str_format(cx->arena,
                      "The mask of %s covers 32 lanes, but HIP traps unless it has exactly the "
                      "active lanes of a 64-lane wavefront. " KEEP_ADVICE,
                      name);
  if (needs_sync_macro(cx, function)) *severity = SEVERITY_ERROR;
  return str_format(cx->arena,
                    "%s %s a wavefront of up to 64 lanes, whereas a CUDA warp has 32. " KEEP_ADVICE,
                    name, function->gives == GIVES_LANE ? "numbers the lanes of" : "spans");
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
    return str_format(cx->arena, "%.*s. This code stays correct if you port %.*s too",
                      STR_ARG(warp_use->message), STR_ARG(path_name(call_group->unported)));
  if (warp_use->kind != WARP_USE_WARP_SIZE)
    return warp_use->message.len ? str_concat(cx->arena, warp_use->message, STR(". " KEEP_ADVICE))
                                 : warp_use->message;
  const RocmTarget *rocm = &cx->options->rocm;
  if (warp_use->cannot_follow) {
    *severity =
        rocm->and_later || rocm->version >= VERSION(7, 0) ? SEVERITY_ERROR : SEVERITY_WARNING;
    return STR("warpSize is 64 on some GPUs, and is not a compile-time constant in ROCm 7.0 and "
               "later. " KEEP_ADVICE);
  }
  return has_32 ? STR("warpSize is 64 on some GPUs, but the code around it assumes 32 "
                      "lanes. " KEEP_ADVICE)
                : STR("warpSize is 64 on some GPUs, whereas it is 32 in CUDA. " KEEP_ADVICE);
}

static void add_edits(RuleContext *cx, GroupFixes *fixes, const WarpUse *warp_use) {
  if (fixes->keep) fix_keep_lanes(cx, fixes->keep, warp_use);
  if (!fixes->follow) return;
  fix_follow_wave(cx, fixes->follow, warp_use);
  /* Without the comment, a later port would take the result for CUDA again. */
  TokenId first = node_tokens(cx->source, warp_use->node).first;
  if (!first || warp_uses_of(cx)->is_hip || fixes->marked == first ||
      (warp_uses_of(cx)->graph.traits[warp_use->node] & TRAIT_WIDE))
    return;
  fixes->marked = first;
  VEC_PUSH(
      cx->arena, &fixes->follow->edits,
      comment_above(cx->arena, cx->source, cx->source->tokens[first].start, STR(WAVEFRONT_MARK)));
}

static void add_fixes(RuleContext *cx, Finding *finding, const CallGroup *call_group,
                      GroupFixes *fixes) {
  if (!fixes->keep_group) {
    fixes->keep_group = new_group(cx);
    fixes->follow_group = new_group(cx);
  }
  Str keep = STR(KEEP_TITLE);
  if (call_group->decision == LANES_KEEP) fixes->keep = add_safe_fix(cx, finding, keep);
  if (call_group->decision == LANES_UNSURE)
    fixes->keep = add_review_fix(
        cx, finding, keep,
        STR("check that callers, launches and warp-size constants also assume 32 lanes"));
  if (fixes->keep) fixes->keep->group = fixes->keep_group;
  if (call_group->cannot_follow || !(call_group->traits & TRAIT_SENSITIVE || !fixes->keep)) return;
  fixes->follow = add_review_fix(
      cx, finding, STR("Work on whole wavefronts, of 32 or 64 lanes"),
      STR("check that blocks hold whole wavefronts, and that nothing else assumes 32 lanes"));
  fixes->follow->group = fixes->follow_group;
}

static Range rest_of_line(Str text, uint32_t offset) {
  enum { LONGEST = 512 };
  return (Range){
      offset,
      line_end(text.len - offset > LONGEST ? str_slice(text, 0, offset + LONGEST) : text, offset)};
}

static void report_use(RuleContext *cx, const WarpUse *warp_use, const CallGroup *call_group,
                       GroupFixes *fixes) {
  Severity severity;
  Str message = message_for(cx, warp_use, call_group, &severity);
  Range range = span_range(cx->source, warp_use->span);
  bool is_arithmetic = warp_use->kind >= WARP_USE_ARITHMETIC;
  bool is_repeat = is_arithmetic && range_contains(fixes->reported, range);
  if (message.len == 0 || is_repeat) {
    VEC_PUSH(cx->arena, &fixes->unreported, warp_use);
    return;
  }
  if (is_arithmetic) fixes->reported = rest_of_line(cx->source->text, range.start);
  Finding *finding = report_text(cx, severity, range, message);
  /* No edit here can change the warp size of a function in a header that was not found. */
  if (is_arithmetic && (warp_uses_of(cx)->graph.traits[warp_use->node] & TRAIT_UNSEEN_CALL)) return;
  if (warp_use->has_narrow_width && call_group->decision == LANES_MIXED) {
    fix_keep_lanes(cx, add_safe_fix(cx, finding, STR(KEEP_TITLE)), warp_use);
    return;
  }
  add_fixes(cx, finding, call_group, fixes);
  add_edits(cx, fixes, warp_use);
}

static void check(RuleContext *cx) {
  WarpUses *warp_uses = warp_uses_of(cx);
  if (!options_target_lanes(cx->options, 64)) return;
  report_lockstep(cx);
  if (warp_uses->uses.len == 0) return;
  GroupFixes *group_fixes = ARENA_ARRAY(cx->arena, GroupFixes, warp_uses->graph.count);
  VEC_EACH (const WarpUse, warp_use, &warp_uses->uses) {
    const CallGroup *call_group = warp_use_group(warp_uses, warp_use);
    if (warp_use_needs_attention(warp_uses, warp_use))
      report_use(cx, warp_use, call_group, &group_fixes[call_group - warp_uses->call_groups]);
  }
  for (GroupFixes *fixes = group_fixes; fixes < group_fixes + warp_uses->graph.count; fixes++)
    VEC_EACH (const WarpUse *const, warp_use, &fixes->unreported) add_edits(cx, fixes, *warp_use);
}

const Rule rule_wave_size = {
    .code = "wave-size",
    .check = check,
    .add_to_summary = exports_record,
};
