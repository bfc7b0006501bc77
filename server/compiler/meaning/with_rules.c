/* Hands the compiler's types to the rules for enumerators and layouts, which know the fixes. */
#include "compiler/meaning/comparison.h"
#include "rules/values/record_layout.h"
#include "rules/values/renumbering.h"

extern const Rule rule_enumerator_number, rule_record_layout;

typedef struct {
  const Comparer *comparer;
  const PortedFile *file;
  FactVec facts;
  Map *fact_by_finding; /* const Fact*, by the bytes of the finding's address */
} FileFacts;

static bool renames_from(const UnitFiles *unit, Str library) {
  VEC_EACH (SourceFile *const, file, &unit->files)
    VEC_EACH (const NameUse, use, &(*file)->ported_file->analysis->names)
      if (row_renames(use->row) && str_eq(use->row->library, library)) return true;
  return false;
}

/* The compiler knows only HIP's type. It was CUDA's if the unit uses that library's CUDA names. */
static Enumeration original_type(const Comparer *self, Map *known, Str hip_name) {
  Enumeration *type = map_get(known, hip_name);
  if (type) return *type;
  type = ARENA_NEW(self->arena, Enumeration);
  map_put(self->arena, known, hip_name, type);
  *type = enumeration_named(hip_name);
  MappingVec rows = mapping_find_by_hip(self->arena, NULL, hip_name);
  VEC_EACH (const Mapping, row, &rows)
    if (type->is_hip && enumeration_named(row->cuda).id && renames_from(self->unit, row->library))
      *type = enumeration_named(row->cuda);
  return *type;
}

/* The test is in the body of a macro, which has no one type to be mended for. */
static void check_macro_argument(RuleContext *cx, const Fact *fact, Enumeration type) {
  EnumeratorVec all = enumerators_of(cx->arena, cx->options, type);
  const Enumerator *zero = meant_by_number(&all, type, 0);
  if (zero)
    report(cx, SEVERITY_WARNING, span_range(cx->source, fact->span),
           "%s, and a macro tests this value for truth. Compare it with the name",
           describe_renumbering(cx->arena, zero).ptr);
}

static void check_fact(RuleContext *cx, const Fact *fact, Enumeration type) {
  if (fact->kind == FACT_PADDING)
    report_wide_member(
        cx, fact->spelled.id,
        str_format(cx->arena, "%.*s gains 16 bytes of padding", STR_ARG(fact->name)));
  else if (fact->kind == FACT_TO_ENUMERATOR)
    check_conversion(cx, (Conversion){fact->span, fact->operand, fact->is_flag, fact->is_integer},
                     type);
  else if (may_be_used_as_number(cx->source, fact->span))
    check_use_as_number(cx, fact->span, type);
  else if (fact->is_flag)
    check_macro_argument(cx, fact, type);
}

static void check_file(RuleContext *cx, const void *argument) {
  const FileFacts *self = argument;
  Map types = {0};
  VEC_EACH (const Fact, fact, &self->facts) {
    bool is_layout = fact->kind == FACT_PADDING;
    Enumeration type =
        is_layout ? (Enumeration){0} : original_type(self->comparer, &types, fact->name);
    size_t before = cx->findings.len;
    cx->rule = is_layout ? &rule_record_layout : &rule_enumerator_number;
    if (is_layout || type.id) check_fact(cx, fact, type);
    for (size_t i = before; i < cx->findings.len; i++)
      map_put(cx->arena, self->fact_by_finding,
              str_format(cx->arena, "%p", (void *)cx->findings.items[i]), (void *)fact);
  }
}

static bool is_for_rules(const Fact *fact) {
  switch (fact->kind) {
  case FACT_PADDING: return !str_ends_with(fact->spelled.file->path, STR(".hip"));
  case FACT_TO_ENUMERATOR: return !span_is_empty(fact->span) && !span_is_empty(fact->operand);
  case FACT_ENUMERATOR:
    return !span_is_empty(fact->span) &&
           (fact->is_flag || may_be_used_as_number(fact->spelled.source, fact->span));
  default: return false;
  }
}

static void report_file(FileFacts *self) {
  const Comparer *comparer = self->comparer;
  Map fact_by_finding = {0};
  self->fact_by_finding = &fact_by_finding;
  const Analysis *analysis =
      project_check(comparer->arena, comparer->unit->unit_cache->project, self->file->path,
                    ported_file_source(self->file), check_file, self);
  VEC_EACH (Finding *const, finding, &analysis->findings) {
    const Fact *fact =
        map_get(&fact_by_finding, str_format(comparer->arena, "%p", (void *)*finding));
    if (!fact || (*finding)->severity != SEVERITY_WARNING) continue;
    if ((*finding)->fixes.len && fact->kind != FACT_PADDING && fact_is_generic(comparer, fact)) {
      Fix *fix = (*finding)->fixes.items[0];
      fix->kind = FIX_REVIEW;
      fix->check = STR("check that every use of this template or macro has this enumeration");
    }
    comparer_add(comparer, self->file, *finding, fact->via);
  }
}

void compare_with_rules(const Comparer *self) {
  Map files = {0};
  VEC_EACH (const Fact, fact, &self->hip->all) {
    if (!is_for_rules(fact)) continue;
    void **slot = map_slot(self->arena, &files, fact->spelled.file->path);
    if (!*slot) {
      *slot = ARENA_NEW(self->arena, FileFacts);
      *(FileFacts *)*slot = (FileFacts){self, fact->spelled.file};
    }
    VEC_PUSH(self->arena, &((FileFacts *)*slot)->facts, *fact);
  }
  VEC_EACH (const MapEntry, file, &files) report_file(file->value);
}
