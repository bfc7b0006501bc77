/* A name whose header CUDA's headers include, and HIP's do not. */
#include "compiler/repairs/library/library_repairs.h"
#include "compiler/repairs/library/operands.h"
#include "mappings/lists/standard_headers.h"
#include "mappings/lists/thrust_headers.h"
#include "model/vendor_branches.h"

static Str standard_header(Str name, bool is_in_std) {
  for (size_t i = 0; i < COUNT_OF(STANDARD_HEADERS); i++) {
    const StandardHeadersRow *row = &STANDARD_HEADERS[i];
    Str header = is_in_std ? row->cpp : row->c;
    if (header.len && str_in(name, row->names)) return header;
  }
  return STR("");
}

static Str thrust_header(Arena *arena, Str name) {
  for (size_t i = 0; i < COUNT_OF(THRUST_HEADERS); i++)
    if (str_in(name, THRUST_HEADERS[i].names))
      return str_format(arena, "thrust/%s.h", THRUST_HEADERS[i].header);
  return STR("");
}

/* For a name of HIP's, such as a library's type that another of CUDA's headers declared. */
static Str hip_header(const CompilerError *self, Str name) {
  const Options *options = self->ported_file->analysis->options;
  if (!looks_like_hip(name) && !str_starts_with(name, STR("__"))) return STR("");
  MappingVec rows = mapping_find_by_hip(self->unit->arena, options->mappings, name);
  VEC_EACH (const Mapping, row, &rows)
    if (mapping_availability(row, options->rocm) == AVAILABLE) return row->header;
  return STR("");
}

static Str header_in_scope(const CompilerError *self, Str scope, Str name) {
  if (str_starts_with(scope, STR("thrust"))) return thrust_header(self->unit->arena, name);
  return str_is(scope, "std") ? standard_header(name, true) : STR("");
}

static bool uses_std(const UnitFiles *unit) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, STR("std"))
      if (follows_keyword(source, use, KW_NAMESPACE) && is_followed_by(source, use, TOK_SEMICOLON))
        return true;
  }
  return false;
}

static Str header_for(const CompilerError *self) {
  const Classification *error = compiler_error_class(self);
  if (error->kind == MESSAGE_UNDEFINED_TEMPLATE) {
    Str rest = error->name, name = str_cut(&rest, '<');
    if (!str_starts_with(name, STR("std::"))) return STR("");
    return standard_header(str_skip(name, str_find_last_char(name, ':') + 1), true);
  }
  Str name = undeclared_name(error);
  SourceToken at = error_token(self);
  if (!name.len || !at.id || is_member_access(at.source, at.id)) return STR("");
  /* Clang may point at the scope, which may itself be undeclared. */
  TokenId last = name_after_scope(at.source, at.id);
  if (last && str_in(token_text(at.source, at.id), "std thrust")) at.id = last;
  TokenId scope = qualifier_of(at.source, at.id);
  if (scope)
    return header_in_scope(self, token_text(at.source, scope), token_text(at.source, at.id));
  Str header = standard_header(name, false);
  if (!header.len && uses_std(self->unit)) header = standard_header(name, true);
  return header.len ? header : hip_header(self, name);
}

bool repair_missing_include(CompilerError *self) {
  Str header = self->is_in_place ? header_for(self) : STR("");
  if (!header.len) return false;
  offer_repair(self, FIX_SAFE, str_concat(self->unit->arena, STR("Include "), header));
  repair_require(self, REQUIRES_INCLUDE, header, self->finding->range.start);
  compiler_error_explain(self, "implied-include", "It needs %.*s to be included first.",
                         STR_ARG(header));
  return true;
}
