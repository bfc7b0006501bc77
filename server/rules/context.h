/* What a rule sees while it checks a file, and how it reports. A rule includes just this. */
#pragma once

#include "base/strbuf.h"
#include "edits/analysis.h"
#include "edits/fix_builder.h"
#include "edits/rule.h"
#include "model/constants.h"
#include "model/execution_space.h"
#include "model/include_graph.h"
#include "model/lookup.h"
#include "model/name_owner.h"
#include "syntax/match.h"

#include <setjmp.h>

enum { MOST_FINDINGS_OF_A_FILE = 1000000 };

/* It lasts for one run of the rules over one file. What a rule allocates goes into `arena`. */
struct RuleContext {
  FileModel *file;

  /* The same as in `file`, as nearly every function of a rule needs them. */
  Arena *arena;
  Str path;
  const Source *source;
  const Options *options;

  const Placement *placement;
  HeaderStyle *header_style; /* or NULL */
  const Rule *rule;          /* the one that is running: new findings get its code */
  FindingVec findings;       /* so far */

  /* Private. */
  struct WarpUses *warp_uses; /* see warp_uses_of() */
  struct Flow *flow;          /* see flow_of() */
  bool *claimed;
  uint32_t group_count;
  jmp_buf *on_too_many_findings;
};

/*
 * These add a finding and return it, never NULL; report_text() borrows `message`. Findings in code
 * that is kept for NVIDIA, or silenced, are dropped afterwards. Past MOST_FINDINGS_OF_A_FILE they
 * do not return, so a rule may hold nothing but arena memory while it reports.
 */
Finding *report(RuleContext *cx, Severity severity, Range range, const char *format, ...)
    PRINTF_LIKE(4);
Finding *report_text(RuleContext *cx, Severity severity, Range range, Str message);

/* Points to another place in this file. It borrows `message`. */
void add_related(RuleContext *cx, Finding *finding, Range range, Str message);

/*
 * These add a fix with no edits yet. The first fix of a finding is the one for bulk use, unless the
 * rule says otherwise. `check` says what a person should check.
 */
Fix *add_safe_fix(RuleContext *cx, Finding *finding, Str title);
Fix *add_review_fix(RuleContext *cx, Finding *finding, Str title, Str check);

/* A number for Fix.group that no other group in this file has. */
static inline uint32_t new_group(RuleContext *cx) { return ++cx->group_count; }

/* Says that a rule has dealt with a name or header name, so that later rules skip it. */
static inline void claim(RuleContext *cx, TokenId id) {
  assert(id < cx->source->token_count);
  cx->claimed[id] = true;
}
static inline bool is_claimed(const RuleContext *cx, TokenId id) { return cx->claimed[id]; }
void claim_span(RuleContext *cx, Span span);

/* A use that means the toolkit's name, in code that is hipls's to port, and not yet claimed. */
static inline bool is_toolkit_use(RuleContext *cx, TokenId name) {
  return !is_claimed(cx, name) && is_toolkit_name(cx->file, name);
}

/* Whether the tables give `cuda_name` an exact equivalent that the target has. */
bool is_in_target(const RuleContext *cx, Str cuda_name);

/* Whether the file uses the GPU, or will once a port has brought HIP's headers into it. */
bool is_gpu_code(const RuleContext *cx);

/* Whether the finding's rule is switched on, and its place is code that a port looks at. */
bool is_reportable(const RuleContext *cx, const Finding *finding);

/* The same, and no comment silences it. It reads every comment of the file. */
bool will_be_shown(RuleContext *cx, const Finding *finding);
