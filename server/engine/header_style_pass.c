#include "engine/header_style_pass.h"

#include "base/path.h"
#include "edits/header_style/style.h"
#include "edits/insertion_points.h"

static void find_inclusion(const RuleContext *cx, HeaderStyle *self) {
  self->included_at = self->view->include_end;
  VEC_EACH (const Included, file, &cx->file->included) {
    uint32_t start = include_directive(cx->file, file->through)->range.start;
    if (start < self->included_at && !file->is_conditional && file->summary->includes_compat_header)
      self->included_at = start;
  }
  self->is_included_first = self->included_at != UINT32_MAX;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    uint32_t start = include_directive(cx->file, i)->range.start;
    if (start >= placement_top(cx->placement) && start < self->included_at &&
        self->view->include_end > start &&
        (cx->file->resolved[i] || cx->file->summary->includes.items[i].ported.len))
      self->is_included_first = false;
  }
}

typedef enum { SETTLED, LACKS_INCLUDE, LACKS_ENTRY, NEEDS_EDIT } HeaderCoverage;

/* Adds what the fix would take from the header to `entries`. */
static HeaderCoverage coverage_of(const RuleContext *cx, const HeaderStyle *self,
                                  const Finding *finding, StrVec *entries) {
  const Fix *fix = finding_bulk_fix(finding);
  bool is_in_time = self->included_at <= finding->range.start;
  VEC_EACH (const Edit, edit, &fix->edits) {
    VEC_PUSH(cx->arena, entries, header_style_entry(cx->arena, self, edit));
    if (VEC_LAST(entries)->len == 0) return NEEDS_EDIT;
  }
  VEC_EACH (const Requirement, requirement, &fix->requirements) {
    if (placement_has(cx->placement, requirement)) continue;
    if (!header_style_provides(cx->path, requirement)) return NEEDS_EDIT;
    if (requirement->kind != REQUIRES_MACRO) continue;
    VEC_PUSH(cx->arena, entries, requirement->name);
    is_in_time &= self->is_included_first;
  }
  VEC_EACH (const Str, entry, entries)
    if (!map_get(&self->entries, *entry)) return LACKS_ENTRY;
  return is_in_time && self->header_text.len ? SETTLED : LACKS_INCLUDE;
}

static void reword(RuleContext *cx, const HeaderStyle *self, Finding *finding,
                   HeaderCoverage coverage) {
  Fix *fix = (Fix *)finding_bulk_fix(finding);
  if (coverage != NEEDS_EDIT)
    fix->title =
        coverage == LACKS_ENTRY ? STR("Map it in " COMPAT_HEADER) : STR("Include " COMPAT_HEADER);
  bool is_ported = self->header_text.len || self->included_at != UINT32_MAX;
  if (!is_ported || finding->severity != SEVERITY_INFORMATION) return;
  /* The tree builds as HIP by now, and this would break that. */
  finding->severity = SEVERITY_ERROR;
  Str lead = coverage == LACKS_ENTRY     ? STR(COMPAT_HEADER " lacks this: ")
             : coverage == LACKS_INCLUDE ? STR(COMPAT_HEADER " is not included in time: ")
                                         : STR("This needs a guard for AMD: ");
  finding->message = str_concat(cx->arena, lead, finding->message);
}

/* False if nothing is left to say. */
static bool review(RuleContext *cx, HeaderStyle *self, Map *settled, Finding *finding) {
  const VendorBranch *vendor_branch = vendor_branch_at(&cx->file->parsed, finding->range.start);
  const Fix *fix = finding_bulk_fix(finding);
  if (vendor_branch->is_disabled || vendor_branch->is_for_nvidia || vendor_branch->is_generated)
    return false;
  if (!fix || fix->kind != FIX_SAFE || fix->suits_both_vendors) return true;
  StrVec entries = {0};
  HeaderCoverage coverage = coverage_of(cx, self, finding, &entries);
  if (coverage != SETTLED) {
    reword(cx, self, finding, coverage);
    return true;
  }
  VEC_EACH (const Str, entry, &entries)
    if (map_add(cx->arena, settled, *entry)) VEC_PUSH(cx->arena, &self->settled, *entry);
  /* What a warning says of the name's behaviour still holds. */
  if (finding->severity != SEVERITY_WARNING) return false;
  finding->severity = SEVERITY_HINT;
  finding->fixes.len = 0;
  return true;
}

/* Where such a name is visible, CUDA's own gets a guard. */
static const Mapping **rows_for_header(RuleContext *cx) {
  const Mapping **rows = ARENA_ARRAY(cx->arena, const Mapping *, cx->source->symbols.len);
  VEC_EACH (const uint32_t, symbol, &cx->file->parsed.mapped) {
    const Mapping *row = rows[*symbol] = cx->file->parsed.rows[*symbol];
    VisibleVec declarations = lookup_declared(cx->file, row->cuda);
    VEC_EACH (const Visible, seen, &declarations)
      if (must_escape_header(row, seen->declared)) rows[*symbol] = NULL;
  }
  return rows;
}

void header_style_start(RuleContext *cx) {
  HeaderStyle *self = cx->header_style;
  self->vendor_branches = cx->file->parsed.vendor_branches;
  self->rows = rows_for_header(cx);
  find_inclusion(cx, self);
  StrVec entries = compat_entries(cx->arena, self->header_text);
  VEC_EACH (const Str, entry, &entries) map_add(cx->arena, &self->entries, *entry);
}

void header_style_review(RuleContext *cx) {
  if (str_is(path_name(cx->path), COMPAT_HEADER)) cx->findings.len = 0;
  Map settled = {0};
  size_t kept = 0;
  VEC_EACH (Finding *const, finding, &cx->findings)
    if (review(cx, cx->header_style, &settled, *finding)) cx->findings.items[kept++] = *finding;
  cx->findings.len = kept;
}
