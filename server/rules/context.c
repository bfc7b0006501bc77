#include "rules/context.h"

#include "edits/hipls_comments.h"

Finding *report_text(RuleContext *cx, Severity severity, Range range, Str message) {
  assert(cx->rule && range.start <= range.end);
  if (cx->findings.len == MOST_FINDINGS_OF_A_FILE) longjmp(*cx->on_too_many_findings, 1);
  Finding *finding = ARENA_NEW(cx->arena, Finding);
  *finding = (Finding){range, cx->rule, severity, message};
  VEC_PUSH(cx->arena, &cx->findings, finding);
  return finding;
}

Finding *report(RuleContext *cx, Severity severity, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_trim(str_vformat(cx->arena, format, arguments));
  va_end(arguments);
  return report_text(cx, severity, range, message);
}

void add_related(RuleContext *cx, Finding *finding, Range range, Str message) {
  VEC_PUSH(cx->arena, &finding->related, (Related){range, message});
}

Fix *add_safe_fix(RuleContext *cx, Finding *finding, Str title) {
  Fix *fix = ARENA_NEW(cx->arena, Fix);
  *fix = (Fix){FIX_SAFE, title, .bulk = finding->fixes.len == 0};
  VEC_PUSH(cx->arena, &finding->fixes, fix);
  return fix;
}

/* It becomes a line comment, but may quote source that runs over several lines. */
static Str on_one_line(Arena *arena, Str text) {
  if (str_find_line_end(text) == STR_NPOS) return text;
  StrBuf out = {arena};
  for (size_t at; (at = str_find_line_end(text)) != STR_NPOS; text = str_trim(str_skip(text, at))) {
    Str line = str_trim(str_slice(text, 0, at));
    line.len -= str_ends_with(line, STR("\\"));
    strbuf_format(&out, "%.*s ", STR_ARG(str_trim(line)));
  }
  strbuf_add(&out, text);
  return strbuf_str(&out);
}

Fix *add_review_fix(RuleContext *cx, Finding *finding, Str title, Str check) {
  Fix *fix = add_safe_fix(cx, finding, title);
  fix->kind = FIX_REVIEW;
  fix->check = on_one_line(cx->arena, check);
  return fix;
}

void claim_span(RuleContext *cx, Span span) {
  for (TokenId id = span.first; id < span.end; id++) claim(cx, id);
}

bool is_gpu_code(const RuleContext *cx) {
  if (cx->file->summary->uses_gpu || cx->file->kind == FILE_DEVICE_UNIT || cx->findings.len)
    return true;
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (str_starts_with(name->row->cuda, STR("__"))) return true;
  return false;
}

static bool is_enabled(const Options *options, const Rule *rule) {
  if (options->only_rules.len + options->skipped_rules.len == 0) return true;
  Str code = str_from(rule->code);
  return (options->only_rules.len == 0 || strvec_contains(&options->only_rules, code)) &&
         !strvec_contains(&options->skipped_rules, code);
}

static bool is_moot(const RuleContext *cx, const Finding *finding) {
  const VendorBranch *vendor_branch = vendor_branch_at(&cx->file->parsed, finding->range.start);
  return vendor_branch->is_for_nvidia || vendor_branch->is_generated ||
         (vendor_branch->is_disabled && !finding_has_safe_fix(finding));
}

bool is_reportable(const RuleContext *cx, const Finding *finding) {
  return !is_moot(cx, finding) && is_enabled(cx->options, finding->rule);
}

bool will_be_shown(RuleContext *cx, const Finding *finding) {
  if (!is_reportable(cx, finding)) return false;
  SilenceVec silences = silences_find(cx->arena, cx->source);
  return !silences_cover(&silences, finding);
}

bool is_in_target(const RuleContext *cx, Str cuda_name) {
  Mapping row;
  return mapping_find_for(cx->options->mappings, cuda_name, cx->options->rocm, &row) &&
         row.fit == FIT_EXACT && mapping_availability(&row, cx->options->rocm) == AVAILABLE;
}
