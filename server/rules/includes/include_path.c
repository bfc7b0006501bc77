/* Includes that do not lead to a file as they are written. */
#include "rules/context.h"

static Range header_range(const RuleContext *cx, size_t include) {
  return token_range(cx->source, include_directive(cx->file, include)->operands.first);
}

static IncludeCheck check_include(RuleContext *cx, size_t index, bool seeks_missing) {
  const Index *project = cx->file->index;
  const SummaryInclude *include = &cx->file->summary->includes.items[index];
  if (!project || !project->check_include ||
      is_claimed(cx, include_directive(cx->file, index)->operands.first) ||
      cuda_header(cx->file, index))
    return (IncludeCheck){INCLUDE_SOUND};
  return project->check_include(project->self, cx->arena, cx->path, include, seeks_missing);
}

static void check_spelling(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const SummaryInclude *include = &cx->file->summary->includes.items[i];
    const FileSummary *file = cx->file->resolved[i];
    /* Under an #if, a header that is not the project's may be meant for Windows alone. */
    if (file ? is_spelt_as(file->path, include->written)
             : include->is_conditional || str_find_char(include->written, '\\') == STR_NPOS ||
                   str_find_char(include->written, ':') != STR_NPOS)
      continue;
    IncludeCheck check = check_include(cx, i, false);
    Range range = header_range(cx, i);
    if (check.fault == INCLUDE_AMBIGUOUS)
      report(cx, include->is_conditional ? SEVERITY_HINT : SEVERITY_WARNING, range,
             "No file has this name, and both %.*s and %.*s differ from it only in case. Write the "
             "one that is meant",
             STR_ARG(check.spelling), STR_ARG(check.rival));
    if (check.fault != INCLUDE_MISSPELT) continue;
    Finding *finding =
        report(cx, include->is_conditional ? SEVERITY_INFORMATION : SEVERITY_ERROR, range,
               "On Linux, a path needs forward slashes and the exact letter case. Write %.*s",
               STR_ARG(check.spelling));
    Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Include "), check.spelling));
    fix->suits_both_vendors = true;
    fix_replace(cx->arena, fix, (Range){range.start + 1, range.end - 1}, check.spelling);
  }
}

static void check_missing(RuleContext *cx) {
  if (!is_gpu_code(cx)) return;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const SummaryInclude *include = &cx->file->summary->includes.items[i];
    if (cx->file->resolved[i] || !include->is_quoted || include->is_conditional ||
        check_include(cx, i, true).fault != INCLUDE_MISSING)
      continue;
    /* Any other name may be that of a library which hipls does not know. */
    bool is_own =
        str_starts_with(include->name, STR("./")) || str_starts_with(include->name, STR("../"));
    report(cx, is_own ? SEVERITY_WARNING : SEVERITY_HINT, header_range(cx, i),
           "hipls cannot find %.*s, so findings that depend on its macros and types may be "
           "missing. %s",
           STR_ARG(include->written),
           is_own ? "Correct the path, or add the file"
                  : "If it is the project's, add its folder to the setting \"includePaths\"");
  }
}

const Rule rule_include_spelling = {.code = "include-spelling", .check = check_spelling};
const Rule rule_unresolved_include = {.code = "unresolved-include", .check = check_missing};
