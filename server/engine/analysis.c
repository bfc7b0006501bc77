/* Runs the rules over one file. */
#include "engine/analysis.h"

#include "edits/hipls_comments.h"
#include "edits/insertion_points.h"
#include "engine/file_limits.h"
#include "engine/header_style_pass.h"
#include "engine/registry.h"
#include "model/amd_back_end.h"
#include "model/cuda_names.h"
#include "strings/cxx_strings.h"

#define RULES_FOR_AMDS_CODE "legacy-hip outdated-support edited-support pending-review"

/* A group that has lost a member can no longer be applied whole. */
static void drop_broken_groups(const FindingVec *findings, const bool *is_broken) {
  VEC_EACH (Finding *const, finding, findings) {
    size_t kept = 0;
    VEC_EACH (Fix *const, fix, &(*finding)->fixes)
      if (!is_broken[(*fix)->group]) (*finding)->fixes.items[kept++] = *fix;
    (*finding)->fixes.len = kept;
  }
}

static FindingVec shown_findings(RuleContext *cx) {
  if (is_refused(cx)) return cx->findings; /* whichever rules were asked for */
  SilenceVec silences = silences_find(cx->arena, cx->source);
  bool *is_broken = ARENA_ARRAY(cx->arena, bool, cx->group_count + 1);
  FindingVec shown = {0};
  VEC_EACH (Finding *const, each, &cx->findings) {
    Finding *finding = *each;
    if (!is_reportable(cx, finding)) continue;
    if (silences_cover(&silences, finding)) {
      VEC_EACH (Fix *const, fix, &finding->fixes)
        is_broken[(*fix)->group] |= (*fix)->group && (*fix)->edits.len;
      continue;
    }
    if (finding->severity < SEVERITY_INFORMATION &&
        vendor_branch_at(&cx->file->parsed, finding->range.start)->is_disabled)
      finding->severity = SEVERITY_INFORMATION;
    if (finding->severity == SEVERITY_INFORMATION) finding->severity = cx->options->rename_severity;
    VEC_PUSH(cx->arena, &shown, finding);
  }
  if (silences.len) drop_broken_groups(&shown, is_broken);
  return shown;
}

static void list_names(RuleContext *cx, Analysis *self) {
  self->names.cap = cx->file->names.len + cx->file->summary->includes.len;
  self->names.items = arena_alloc_raw(cx->arena, self->names.cap * sizeof(NameUse));
  VEC_EACH (const CudaName, name, &cx->file->names)
    VEC_PUSH(cx->arena, &self->names, (NameUse){token_range(cx->source, name->token), name->row});
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Mapping *row = cuda_header(cx->file, i);
    Range range = token_range(cx->source, include_directive(cx->file, i)->operands.first);
    if (row) VEC_PUSH(cx->arena, &self->names, (NameUse){range, row});
  }
  VEC_SORT_BY(&self->names, NameUse, range.start);
}

typedef struct {
  const AnalysisInput *input;
  StringChecker *strings; /* NULL for a text that is itself a string */
} RuleRun;

static void run_rules(RuleContext *cx, const void *argument) {
  const RuleRun *run = argument;
  const AnalysisInput *input = run->input;
  find_cuda_names(cx->file);
  if ((cx->header_style = input->header_style)) header_style_start(cx);

  /* A rule that is switched off still claims its names, or a blunter one would take them. */
  bool is_amds = !input->check && is_in_amd_back_end(cx->file);
  for (size_t i = 0; i < rule_count() && !input->check; i++) {
    cx->rule = rule_at(i);
    if (cx->rule->check && (!is_amds || str_in(str_from(cx->rule->code), RULES_FOR_AMDS_CODE)))
      cx->rule->check(cx);
  }
  if (input->check) input->check(cx, input->argument);
  if (cx->header_style) header_style_review(cx);
  if (run->strings && !input->check && !is_amds) check_cxx_strings(run->strings);
}

static void record_for_rules(SummaryWriter *writer) {
  if (writer->parsed->source->text.len == 0) return;
  for (size_t i = 0; i < rule_count(); i++)
    if (rule_at(i)->add_to_summary) rule_at(i)->add_to_summary(writer);
}

FileSummary *summarize(Arena *arena, Str path, const ParsedFile *parsed) {
  return summary_make(arena, path, parsed, record_for_rules);
}

static Analysis *analyze_text(Arena *arena, const AnalysisInput *input, bool is_string) {
  const Source *source = input->source;
  ParsedFile parsed =
      input->parsed ? *input->parsed : parsed_file_make(arena, source, input->options);
  assert(parsed.source == source);
  const FileSummary *summary =
      input->summary ? input->summary : summarize(arena, input->path, &parsed);
  FileModel *file =
      file_model_new(arena, input->path, &parsed, summary, input->index, &input->own_names);
  find_included_files(file);
  RuleContext cx = {file,
                    arena,
                    file->path,
                    source,
                    input->options,
                    placement_make(file),
                    .claimed = ARENA_ARRAY(arena, bool, source->token_count)};
  StringChecker strings = {&cx, analyze_string};
  check_within_limits(&cx, run_rules, &(RuleRun){input, is_string ? NULL : &strings});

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

Analysis *analyze(Arena *arena, const AnalysisInput *input) {
  return analyze_text(arena, input, false);
}

const Analysis *analyze_string(Arena *arena, const Source *source, const Options *options) {
  return analyze_text(arena, &(AnalysisInput){STR(""), source, options}, true);
}

static void check_nothing(RuleContext *cx, const void *argument) {
  (void)cx;
  (void)argument;
}

Analysis *analysis_of_nothing(Arena *arena, Str path, Str text, const Options *options) {
  Source *source = source_parse(arena, STR(""));
  Analysis *self = analyze(arena, &(AnalysisInput){path, source, options, .check = check_nothing});
  source->text = text;
  return self;
}
