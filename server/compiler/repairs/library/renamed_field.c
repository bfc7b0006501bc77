/* A field that has another name in HIP, of an object whose type only the compiler knows. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "model/parsed_file.h"

static bool is_named(const void *name, Str member) { return str_eq(*(const Str *)name, member); }

/* The row of `member` in a struct that HIP calls `type`; else NULL. */
static const Mapping *find_field(Arena *arena, const Options *options, TypeName type, Str member) {
  StrVec fields = mapping_fields(arena, options->mappings, is_named, &member);
  VEC_EACH (const Str, field, &fields) {
    Str path = *field;
    const Mapping *record = find_row(arena, options, str_cut(&path, '.'));
    if (record && str_eq(path, member) &&
        (str_eq(record->hip, type.canonical) || str_eq(record->hip, type.written)))
      return find_row(arena, options, *field);
  }
  return NULL;
}

bool repair_renamed_field(CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  SourceToken field = error_token(self);
  if (error->kind != MESSAGE_NO_MEMBER || !field.id) return false;
  Arena *arena = self->unit->arena;
  const Options *options = field.file->analysis->options;
  const Mapping *row = find_field(arena, options, error->types[0], error->name);
  if (!row) return false;
  if (mapping_availability(row, options->rocm) > AVAILABILITY_UNCONFIRMED) {
    compiler_error_explain(self, "struct-field", "This ROCm's struct lacks the field.%s%.*s",
                           row->note.len ? " " : "", STR_ARG(row->note));
    return true;
  }
  /* A macro's argument may also be pasted, or name the field of another struct. */
  if (is_member_access(field.source, field.id)) {
    offer_repair(self, FIX_SAFE, str_concat(arena, STR("Replace with "), row->hip));
    repair_replace(self, field.file, token_range(field.source, field.id), row->hip);
  }
  compiler_error_explain(self, "struct-field", "The field is %.*s in HIP.", STR_ARG(row->hip));
  return true;
}
