#include "compiler/meaning/comparison.h"

#include "base/strbuf.h"
#include "engine/registry.h"

#include <assert.h>

Finding *comparer_finding(const Comparer *self, const char *code, Range range, Str message) {
  Finding *finding = ARENA_NEW(self->arena, Finding);
  *finding = (Finding){range, rule_find(str_from(code)), SEVERITY_WARNING, message};
  assert(finding->rule);
  return finding;
}

static bool is_dealt_with(const PortedFile *file, const Finding *finding) {
  VEC_EACH (Finding *const, other, &file->analysis->findings)
    if (range_touches((*other)->range, finding->range) &&
        ((*other)->rule == finding->rule ||
         ((*other)->severity != SEVERITY_OFF && (*other)->severity <= SEVERITY_WARNING &&
          range_contains((*other)->range, finding->range))))
      return true;
  return false;
}

/* An editor shows the unit's own file, which may only hold the use of a header's template. */
static const Finding *finding_at_use(const Comparer *self, const PortedFile *file,
                                     const Finding *finding, SourceToken via) {
  uint32_t line = lines_find(&file->lines, finding->range.start);
  Finding *here = comparer_finding(self, finding->rule->code, token_range(via.source, via.id),
                                   str_format(self->arena, "in %.*s:%u: %.*s",
                                              STR_ARG(unit_files_show_path(self->unit, file->path)),
                                              line + 1, STR_ARG(finding->message)));
  VEC_PUSH(self->arena, &here->related,
           (Related){.message = finding->message, .path = file->path, .line = line});
  return here;
}

void comparer_add(const Comparer *self, const PortedFile *file, Finding *finding, SourceToken via) {
  if (is_dealt_with(file, finding)) return;
  bool is_used_here = via.id && via.file != file && via.file == self->unit->main->ported_file;
  VEC_PUSH(
      self->arena, self->differences,
      (Difference){file, finding, is_used_here ? finding_at_use(self, file, finding, via) : NULL});
}

bool fact_is_generic(const Comparer *self, const Fact *fact) {
  if (token_in_directive(fact->spelled.source, fact->spelled.id)) return true;
  if (!fact->via.id) return false;
  /* What does not depend on a template's parameters is seen in the template itself too. */
  VEC_EACH (const Fact, other, &self->hip->all)
    if (!other->via.id && other->kind == fact->kind && other->at.file == fact->at.file &&
        other->at.id == fact->at.id)
      return false;
  return true;
}
