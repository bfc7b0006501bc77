#include "rules/rename_fix.h"

static bool dominates(const RuleContext *cx, size_t earlier, size_t later) {
  return source_branch_within(cx->source, include_directive(cx->file, later)->branch,
                              include_directive(cx->file, earlier)->branch);
}

static bool ports_to(const RuleContext *cx, size_t include, Str header) {
  return !cx->file->resolved[include] &&
         str_eq(cx->file->summary->includes.items[include].ported, header);
}

/* Several of CUDA's headers become one of HIP's. */
static bool is_repeat(const RuleContext *cx, size_t include, Str header) {
  enum { FURTHEST = 512 };
  for (size_t i = include > FURTHEST ? include - FURTHEST : 0; i < include; i++)
    if (ports_to(cx, i, header) && dominates(cx, i, include)) return true;
  return false;
}

static void delete_directive(RuleContext *cx, Fix *fix, size_t include) {
  const Directive *directive = include_directive(cx->file, include);
  fix_delete_directive(cx->arena, fix, cx->source, directive);
}

static void fix_header_name(RuleContext *cx, Fix *fix, size_t include, const Mapping *row) {
  Range range = token_range(cx->source, include_directive(cx->file, include)->operands.first);
  fix_replace(cx->arena, fix, (Range){range.start + 1, range.end - 1}, row->hip);
  if (cx->file->kind != FILE_DEVICE_UNIT && str_is(row->hip, GL_INTEROP_HEADER))
    fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), range.start);
  for (size_t i = include + 1; i < cx->file->summary->includes.len; i++)
    if (str_eq(cx->file->summary->includes.items[i].name, row->hip) && dominates(cx, include, i) &&
        can_drop_include(cx, i))
      delete_directive(cx, fix, i);
}

static void report_no_equivalent(RuleContext *cx, size_t include, const Mapping *row, Range range) {
  Str reason = row->hip.len && row->fit != FIT_OTHER_API
                   ? why_unavailable(cx, row)
                   : str_format(cx->arena, "%.*s has no HIP equivalent.", STR_ARG(row->cuda));
  Finding *finding = report(cx, SEVERITY_ERROR, range, "%s %.*s", reason.ptr, STR_ARG(row->note));
  finding->subject = row->cuda;
  if (row->hip.len == 0 || !row_renames(row)) return;
  Fix *fix = add_review_fix(cx, finding, str_concat(cx->arena, STR("Include "), row->hip),
                            STR("check that your ROCm has this header, and what it declares"));
  fix_header_name(cx, fix, include, row);
  fix->bulk = false;
}

static void check_include(RuleContext *cx, size_t include, const Mapping *row) {
  Range range = token_range(cx->source, include_directive(cx->file, include)->operands.first);
  Availability availability = mapping_availability(row, cx->options->rocm);
  bool has_equivalent = row->fit != FIT_OTHER_API &&
                        (availability == AVAILABLE || availability == AVAILABILITY_UNCONFIRMED);
  Finding *finding;
  if (row->fit == FIT_UNNEEDED ||
      (has_equivalent && row_renames(row) && is_repeat(cx, include, row->hip))) {
    Str why = row->fit == FIT_UNNEEDED
                  ? row->note
                  : str_format(cx->arena, "%.*s is included above.", STR_ARG(row->hip));
    finding = report(cx, SEVERITY_INFORMATION, range, "HIP needs no %.*s. %.*s", STR_ARG(row->cuda),
                     STR_ARG(why));
    finding->is_unnecessary = true;
    delete_directive(cx, add_safe_fix(cx, finding, STR("Remove this #include")), include);
  } else if (!has_equivalent) {
    report_no_equivalent(cx, include, row, range);
    return;
  } else if (row_renames(row)) {
    finding = report(cx, SEVERITY_INFORMATION, range, "%.*s is %.*s in HIP", STR_ARG(row->cuda),
                     STR_ARG(row->hip));
    Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), row->hip));
    fix_header_name(cx, fix, include, row);
  } else if (!str_eq(cx->file->summary->includes.items[include].written, row->cuda)) {
    finding = report(cx, SEVERITY_ERROR, range,
                     "This path does not lead to ROCm's header. Include %.*s", STR_ARG(row->cuda));
    Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), row->cuda));
    fix_replace(cx->arena, fix, (Range){range.start + 1, range.end - 1}, row->cuda);
  } else {
    return;
  }
  finding->subject = row->cuda;
}

/* `#if __has_include(<cuda_fp16.h>)` must follow the #include that it guards. */
static void check_probes(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("__has_include")) {
    TokenId header = token_after(source, match_sequence(source, use, "__has_include ("));
    if (token_kind(source, header) != TOK_HEADER_NAME) continue;
    Range range = token_range(source, header), inner = {range.start + 1, range.end - 1};
    const Mapping *row = NULL;
    bool is_own = false;
    for (size_t i = 0; i < cx->file->summary->includes.len; i++)
      is_own |= cx->file->resolved[i] &&
                str_eq(cx->file->summary->includes.items[i].name, str_range(source->text, inner));
    if (!is_own) row = find_row(cx->arena, cx->options, str_range(source->text, inner));
    if (!row || !row_renames(row) || row->fit == FIT_OTHER_API || why_unavailable(cx, row).len)
      continue;
    if (str_contains(source->text, row->hip)) continue; /* the file chooses between the two */
    Finding *finding = report(cx, SEVERITY_INFORMATION, range, "%.*s is %.*s in HIP",
                              STR_ARG(row->cuda), STR_ARG(row->hip));
    fix_replace(cx->arena, add_safe_fix(cx, finding, rename_title(cx, row)), inner, row->hip);
  }
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    if (is_claimed(cx, include_directive(cx->file, i)->operands.first)) continue;
    const Mapping *row = cuda_header(cx->file, i);
    if (row) check_include(cx, i, row);
  }
  check_probes(cx);
}

const Rule rule_cuda_include = {
    .code = "cuda-include",
    .check = check,
};
