#include "rules/rename_fix.h"

static Str last_part(Str qualified) {
  return str_skip(qualified, str_find_last_char(qualified, ':') + 1);
}

Finding *report_name(RuleContext *cx, const CudaName *name, Severity severity, Str message) {
  Finding *finding =
      report_text(cx, severity, token_range(cx->source, name->token), str_trim(message));
  finding->subject = name->row->cuda;
  return finding;
}

/* The namespaces of a member are renamed by their own rows. */
static Str new_name(const Mapping *row) {
  return str_find_char(row->cuda, ':') == STR_NPOS ? row->hip : last_part(row->hip);
}

bool rename_changes(const RuleContext *cx, const CudaName *name) {
  return name->row->hip.len && !str_eq(new_name(name->row), token_text(cx->source, name->token));
}

void fix_rename(RuleContext *cx, Fix *fix, const CudaName *name) {
  Range range = token_range(cx->source, name->token);
  fix_replace(cx->arena, fix, range, new_name(name->row));
  Str macro = name->row->macro.len ? row_needed_macro(name->row, cx->options) : STR("");
  if (macro.len) fix_require(cx->arena, fix, REQUIRES_MACRO, macro, range.start);
}

Str rename_title(RuleContext *cx, const Mapping *row) {
  return str_concat(cx->arena, STR("Replace with "), row->hip);
}

bool is_in_condition(const RuleContext *cx, TokenId name) {
  const Directive *directive = source_directive_of(cx->source, name);
  return directive && directive->kind >= DIRECTIVE_IF;
}

Str why_unavailable(RuleContext *cx, const Mapping *row) {
  Arena *arena = cx->arena;
  Version target = cx->options->rocm.version;
  Availability availability = mapping_availability(row, cx->options->rocm);
  if (availability != AVAILABLE && str_is(row->source, SOURCE_INSTALLED))
    return str_format(arena, "The headers of your ROCm (%d.%d) do not have %.*s.",
                      VERSION_ARG(target), STR_ARG(row->hip));
  if (availability != AVAILABLE && mapping_removal_is_announced(row) && target > row->last_seen)
    return str_format(arena, "AMD has announced that ROCm will drop %.*s, in about %d.%d.",
                      STR_ARG(row->hip), VERSION_ARG(row->absent_from));
  switch (availability) {
  case AVAILABLE_LATER:
    return str_format(arena, "%.*s is not in ROCm %d.%d; ROCm %d.%d has it.", STR_ARG(row->hip),
                      VERSION_ARG(target), VERSION_ARG(row->first_seen));
  case AVAILABLE_EARLIER:
    return str_format(arena, "%.*s was removed in ROCm %d.%d.", STR_ARG(row->hip),
                      VERSION_ARG(row->absent_from));
  case AVAILABILITY_UNCONFIRMED:
    return str_format(arena, "%.*s is not confirmed for your ROCm (%d.%d).", STR_ARG(row->hip),
                      VERSION_ARG(target));
  default: return STR("");
  }
}

bool can_drop_include(const RuleContext *cx, size_t include) {
  const Branch *branches = cx->source->branches.items;
  for (uint32_t branch = include_directive(cx->file, include)->branch; branch;
       branch = branches[branch].parent)
    if (cx->file->parsed.vendor_branches[branch].is_generated ||
        (!branches[branch].is_include_guard &&
         branch_mentions_hip(cx->source, branches[branch].first_branch)))
      return false;
  return true;
}
