/* What the header makes of a file's findings. */
#include "base/path.h"
#include "edits/header_style/style.h"
#include "edits/insertion_points.h"

bool header_style_provides(Str path, const Requirement *requirement) {
  return requirement->kind == REQUIRES_MACRO || requirement->kind == REQUIRES_RUNTIME ||
         (requirement->kind == REQUIRES_INCLUDE && file_kind(path) == FILE_DEVICE_UNIT &&
          header_provides(STR(RUNTIME_HEADER), requirement->name));
}

Str header_style_entry(Arena *arena, const HeaderStyle *self, const Edit *edit) {
  const Source *source = self->view->source;
  TokenId name = edit->kept.len || edit->path.len ? 0 : source_token_at(source, edit->range.start);
  if (!name || token_kind(source, name) != TOK_NAME) return STR("");
  Range range = token_range(source, name);
  const Mapping *row = self->rows[source->tokens[name].symbol];
  if (!row || range.start != edit->range.start || range.end != edit->range.end ||
      !str_eq(row->hip, edit->text))
    return STR("");
  /* Where the preprocessor takes a name as it is spelt, a macro for it does nothing. */
  const Directive *directive = source_directive_of(source, name);
  if (directive &&
      (directive->kind != DIRECTIVE_DEFINE || name < directive->body.first ||
       token_kind(source, name - 1) == TOK_PASTE || token_kind(source, name + 1) == TOK_PASTE))
    return STR("");
  return compat_entry(arena, row);
}

static void find_inclusion(const Context *cx, HeaderStyle *self) {
  self->included_at = self->view->include_end;
  VEC_EACH (const Included, file, &cx->included) {
    uint32_t start = include_directive(cx, file->through)->range.start;
    if (start < self->included_at && !file->is_conditional && file->summary->includes_compat_header)
      self->included_at = start;
  }
  self->is_included_first = self->included_at != UINT32_MAX;
  for (size_t i = 0; i < cx->summary->includes.len; i++) {
    uint32_t start = include_directive(cx, i)->range.start;
    if (start >= placement_top(cx->placement) && start < self->included_at &&
        self->view->include_end > start &&
        (cx->resolved[i] || cx->summary->includes.items[i].ported.len))
      self->is_included_first = false;
  }
}

typedef enum { SETTLED, LACKS_INCLUDE, LACKS_ENTRY, NEEDS_EDIT } Standing;

/* Adds what the fix would take from the header to `entries`. */
static Standing standing_of(const Context *cx, const HeaderStyle *self, const Finding *finding,
                            StrVec *entries) {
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

static void reword(Context *cx, const HeaderStyle *self, Finding *finding, Standing standing) {
  Fix *fix = (Fix *)finding_bulk_fix(finding);
  if (standing != NEEDS_EDIT)
    fix->title =
        standing == LACKS_ENTRY ? STR("Map it in " COMPAT_HEADER) : STR("Include " COMPAT_HEADER);
  bool is_ported = self->header_text.len || self->included_at != UINT32_MAX;
  if (!is_ported || finding->severity != SEVERITY_INFORMATION) return;
  /* The tree builds as HIP by now, and this would break that. */
  finding->severity = SEVERITY_ERROR;
  Str lead = standing == LACKS_ENTRY     ? STR(COMPAT_HEADER " lacks this: ")
             : standing == LACKS_INCLUDE ? STR(COMPAT_HEADER " is not included in time: ")
                                         : STR("This needs a guard for AMD: ");
  finding->message = str_concat(cx->arena, lead, finding->message);
}

/* False if nothing is left to say. */
static bool review(Context *cx, HeaderStyle *self, Map *settled, Finding *finding) {
  const VendorBranch *side = vendor_branch_at(&cx->parsed, finding->range.start);
  const Fix *fix = finding_bulk_fix(finding);
  if (side->is_disabled || side->is_for_nvidia || side->is_generated) return false;
  if (!fix || fix->kind != FIX_SAFE) return true;
  StrVec entries = {0};
  Standing standing = standing_of(cx, self, finding, &entries);
  if (standing != SETTLED) {
    reword(cx, self, finding, standing);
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

bool must_escape_header(const Mapping *row, const Declared *fact) {
  if (!row_renames(row) || fact->kind != DECLARED_IN_SCOPE || fact->scope.len || fact->is_member ||
      fact->is_redeclaration || fact->declares == DECLARES_MACRO ||
      fact->declares == DECLARES_NAMESPACE)
    return false;
  /* Under an #if it is a stand-in, unless it is a loader's pointer to the function. */
  if (fact->is_conditional)
    return fact->declares == DECLARES_VARIABLE && row->kind == MAPPING_FUNCTION;
  /* An overload of the runtime's function is renamed along with it. */
  bool is_overload =
      fact->declares == DECLARES_FUNCTION && ((fact->function_flags & FUNCTION_TEMPLATE) ||
                                              str_in(fact->type.name, "cudaError_t cudaError"));
  return !is_overload;
}

/* Where such a name is in sight, CUDA's own gets a guard. */
static const Mapping **rows_for_header(Context *cx) {
  const Mapping **rows = ARENA_ARRAY(cx->arena, const Mapping *, cx->source->symbols.len);
  VEC_EACH (const uint32_t, symbol, &cx->parsed.mapped) {
    const Mapping *row = rows[*symbol] = cx->parsed.rows[*symbol];
    VisibleVec facts = lookup_declared(cx, row->cuda);
    VEC_EACH (const Visible, seen, &facts)
      if (must_escape_header(row, seen->fact)) rows[*symbol] = NULL;
  }
  return rows;
}

void header_style_start(Context *cx) {
  HeaderStyle *self = cx->header_style;
  self->vendor_branches = cx->parsed.vendor_branches;
  self->rows = rows_for_header(cx);
  find_inclusion(cx, self);
  StrVec entries = compat_entries(cx->arena, self->header_text);
  VEC_EACH (const Str, entry, &entries) map_add(cx->arena, &self->entries, *entry);
}

void header_style_review(Context *cx) {
  if (str_is(path_name(cx->path), COMPAT_HEADER)) cx->findings.len = 0;
  Map settled = {0};
  size_t kept = 0;
  VEC_EACH (Finding *const, finding, &cx->findings)
    if (review(cx, cx->header_style, &settled, *finding)) cx->findings.items[kept++] = *finding;
  cx->findings.len = kept;
}
