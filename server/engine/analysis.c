/* Runs the rules over one file. */
#include "edits/header_style/style.h"
#include "edits/hipls_comments.h"
#include "edits/insertion_points.h"
#include "engine/file_limits.h"
#include "engine/registry.h"

static bool is_enabled(const Options *options, const Rule *rule) {
  if (options->only_rules.len + options->skipped_rules.len == 0) return true;
  Str code = str_from(rule->code);
  return (options->only_rules.len == 0 || strvec_contains(&options->only_rules, code)) &&
         !strvec_contains(&options->skipped_rules, code);
}

static bool has_safe_fix(const Finding *finding) {
  const Fix *fix = finding_bulk_fix(finding);
  return fix && fix->kind == FIX_SAFE;
}

static bool is_moot(const Context *cx, const Finding *finding) {
  const VendorBranch *side = vendor_branch_at(&cx->parsed, finding->range.start);
  return side->is_for_nvidia || side->is_generated || (side->is_disabled && !has_safe_fix(finding));
}

bool will_be_shown(Context *cx, const Finding *finding) {
  if (is_moot(cx, finding) || !is_enabled(cx->options, finding->rule)) return false;
  SilenceVec silences = silences_find(cx->arena, cx->source);
  return !silences_cover(&silences, finding);
}

/* A group that has lost a member can no longer be applied whole. */
static void drop_broken_groups(const FindingVec *findings, const bool *is_broken) {
  VEC_EACH (Finding *const, finding, findings) {
    size_t kept = 0;
    VEC_EACH (Fix *const, fix, &(*finding)->fixes)
      if (!is_broken[(*fix)->group]) (*finding)->fixes.items[kept++] = *fix;
    (*finding)->fixes.len = kept;
  }
}

static FindingVec shown_findings(Context *cx) {
  if (is_refused(cx)) return cx->findings; /* whichever rules were asked for */
  SilenceVec silences = silences_find(cx->arena, cx->source);
  bool *is_broken = ARENA_ARRAY(cx->arena, bool, cx->group_count + 1);
  FindingVec shown = {0};
  VEC_EACH (Finding *const, each, &cx->findings) {
    Finding *finding = *each;
    if (is_moot(cx, finding) || !is_enabled(cx->options, finding->rule)) continue;
    if (silences_cover(&silences, finding)) {
      VEC_EACH (Fix *const, fix, &finding->fixes)
        is_broken[(*fix)->group] |= (*fix)->group && (*fix)->edits.len;
      continue;
    }
    if (finding->severity < SEVERITY_INFORMATION &&
        vendor_branch_at(&cx->parsed, finding->range.start)->is_disabled)
      finding->severity = SEVERITY_INFORMATION;
    if (finding->severity == SEVERITY_INFORMATION) finding->severity = cx->options->rename_severity;
    VEC_PUSH(cx->arena, &shown, finding);
  }
  if (silences.len) drop_broken_groups(&shown, is_broken);
  return shown;
}

static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
  if (a->range.start != b->range.start) return compare_sizes(a->range.start, b->range.start);
  int order = strcmp(a->rule->code, b->rule->code);
  return order ? order : str_compare(a->message, b->message);
}

/* By position first, which leaves little for the full comparison to move. */
static void sort_findings(Arena *arena, FindingVec *findings) {
  typedef struct {
    uint32_t start;
    Finding *finding;
  } Place;
  VEC(Place) places = {arena_alloc_raw(arena, findings->len * sizeof(Place))};
  VEC_EACH (Finding *const, finding, findings)
    places.items[places.len++] = (Place){(*finding)->range.start, *finding};
  VEC_SORT_BY(&places, Place, start);
  for (size_t i = 0; i < places.len; i++) findings->items[i] = places.items[i].finding;
  VEC_SORT(findings, compare_findings);
}

static void list_names(Context *cx, Analysis *self) {
  self->names.cap = cx->names.len + cx->summary->includes.len;
  self->names.items = arena_alloc_raw(cx->arena, self->names.cap * sizeof(NameUse));
  VEC_EACH (const CudaName, name, &cx->names)
    VEC_PUSH(cx->arena, &self->names, (NameUse){token_range(cx->source, name->token), name->row});
  for (size_t i = 0; i < cx->summary->includes.len; i++) {
    const Mapping *row = cuda_header(cx, i);
    Range range = token_range(cx->source, include_directive(cx, i)->operands.first);
    if (row) VEC_PUSH(cx->arena, &self->names, (NameUse){range, row});
  }
  VEC_SORT_BY(&self->names, NameUse, range.start);
}

static void run_rules(Context *cx, const AnalysisInput *input) {
  context_find_names(cx);
  if ((cx->header_style = input->header_style)) header_style_start(cx);

  /* A rule that is switched off still claims its names, or a blunter one would take them. */
  for (size_t i = 0; i < rule_count() && !input->check; i++) {
    cx->rule = rule_at(i);
    if (cx->rule->check) cx->rule->check(cx);
  }
  if (input->check) input->check(cx, input->argument);
  if (cx->header_style) header_style_review(cx);
}

Analysis *analyze(Arena *arena, const AnalysisInput *input) {
  const Source *source = input->source;
  Context cx = {arena,
                str_copy(arena, input->path),
                file_kind(input->path),
                source,
                input->options,
                input->parsed ? *input->parsed : parsed_file_make(arena, source, input->options),
                .index = input->index};
  cx.summary = input->summary ? input->summary : summary_make(arena, cx.path, &cx.parsed);
  cx.symbol_infos = ARENA_ARRAY(arena, struct SymbolInfo *, source->symbols.len);
  cx.claimed = ARENA_ARRAY(arena, bool, source->token_count);
  if (input->own_names.len) cx.compiler_says_own = ARENA_ARRAY(arena, bool, source->token_count);
  VEC_EACH (const Range, name, &input->own_names)
    cx.compiler_says_own[source_token_at(source, name->start)] = true;
  context_find_included(&cx);
  cx.placement = placement_make(&cx);
  check_within_limits(&cx, run_rules, input);

  Analysis *self = ARENA_NEW(arena, Analysis);
  *self = (Analysis){cx.path,
                     source,
                     input->options,
                     shown_findings(&cx),
                     .placement = cx.placement,
                     .header_style = input->header_style};
  sort_findings(arena, &self->findings);
  list_names(&cx, self);
  return self;
}

static void check_nothing(Context *cx, const void *argument) {
  (void)cx;
  (void)argument;
}

Analysis *analysis_of_nothing(Arena *arena, Str path, Str text, const Options *options) {
  Source *source = source_parse(arena, STR(""));
  Analysis *self = analyze(arena, &(AnalysisInput){path, source, options, .check = check_nothing});
  source->text = text;
  return self;
}

const Analysis *analysis_with(Arena *arena, const Analysis *self, const FindingVec *more) {
  if (more->len == 0) return self;
  FindingVec all = {0};
  VEC_EACH (Finding *const, finding, &self->findings) VEC_PUSH(arena, &all, *finding);
  VEC_EACH (Finding *const, finding, more) VEC_PUSH(arena, &all, *finding);
  VEC_SORT(&all, compare_findings);
  Analysis *merged = ARENA_NEW(arena, Analysis);
  *merged = *self;
  merged->findings = all;
  return merged;
}

const NameUse *analysis_name_at(const Analysis *self, uint32_t offset) {
  size_t low = 0, high = self->names.len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (self->names.items[middle].range.start <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low && offset <= self->names.items[low - 1].range.end ? &self->names.items[low - 1] : NULL;
}

Tally analysis_tally(const Analysis *self) {
  Tally tally = {self->findings.len};
  VEC_EACH (Finding *const, finding, &self->findings) {
    Severity severity = (*finding)->severity;
    if (has_safe_fix(*finding))
      tally.automatic++;
    else if (finding_bulk_fix(*finding))
      tally.review++;
    else
      tally.manual += severity == SEVERITY_ERROR || severity == SEVERITY_WARNING;
  }
  return tally;
}
