/* Finds the -D that a unit lacks, from the #if around what the compiler could not find. */
#include "compiler/repairs/repairs.h"
#include "syntax/evaluate.h"

enum { MOST_ERRORS_TRIED = 20 };

const PortedFile *macro_definer(const UnitFiles *sources, Str name) {
  VEC_EACH (SourceFile *const, file, &sources->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Directive *directive = source_directive_of(source, use);
      if (directive && directive->kind == DIRECTIVE_DEFINE && directive->operands.first == use)
        return (*file)->ported_file;
    }
  }
  return NULL;
}

/* One that only a flag can define. Those of compilers and toolkits are not the user's to set. */
static bool is_build_switch(const UnitFiles *sources, Str name) {
  Mapping row;
  return name.ptr[0] != '_' && !str_in(name, "defined true false WIN32 WIN64") &&
         !str_starts_with(name, STR("HIP_")) && !str_starts_with(name, STR("CUDA_V")) &&
         !mapping_find(NULL, name, &row) && !compile_flags_define(&sources->flags, name) &&
         !macro_definer(sources, name);
}

typedef struct {
  const UnitFiles *sources;
  Str added;
} Build;

static Value build_defines(void *self, Str name) {
  const Build *build = self;
  if (str_eq(name, build->added)) return value_known(1);
  return is_build_switch(build->sources, name) ? value_known(0) : (Value){0};
}

static Value build_value(void *self, const Source *source, TokenId name) {
  return build_defines(self, token_text(source, name));
}

static Value arm_taken(const UnitFiles *sources, const Source *source, uint32_t branch, Str added) {
  return evaluate_arm_taken(source, branch,
                            &(World){&(Build){sources, added}, build_value, build_defines});
}

/* The macro that would open the outermost closed branch around `offset`, or close the innermost. */
static Str switch_at(const UnitFiles *sources, const Source *source, uint32_t offset, bool opens) {
  Str found = STR("");
  for (uint32_t branch = source_branch_at(source, offset); branch;
       branch = source->branches.items[branch].parent) {
    if (value_is_false(arm_taken(sources, source, branch, STR(""))) != opens) continue;
    uint32_t arm = opens ? branch : source->branches.items[branch].first_arm;
    Span condition = source->directives.items[source->branches.items[arm].directive].operands;
    found = STR("");
    for (TokenId at = condition.first; at < condition.end && found.len == 0; at++) {
      Str name = token_text(source, at);
      if (token_kind(source, at) == TOK_NAME && is_build_switch(sources, name) &&
          value_is_false(arm_taken(sources, source, branch, name)) != opens)
        found = name;
    }
    if (!opens || found.len == 0) break;
  }
  return found;
}

static bool find_declaration(const UnitFiles *sources, MissingMacro *self) {
  VEC_EACH (SourceFile *const, file, &sources->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    if (!source_first_use(source, self->name)) continue;
    VEC_EACH (const Declaration, declaration, &source->declarations) {
      if (!str_eq(token_text(source, declaration->name), self->name)) continue;
      self->declared_in = (*file)->ported_file;
      self->declared_at = source->tokens[declaration->name].start;
      self->macro = switch_at(sources, source, self->declared_at, true);
      for (const SourceFile *inner = *file; !self->macro.len && inner->includer;
           inner = inner->includer)
        self->macro = switch_at(sources, ported_file_source(inner->includer->ported_file),
                                inner->included_at, true);
      if (self->macro.len) return true;
    }
  }
  return false;
}

static bool find_demand(const UnitFiles *sources, MissingMacro *self) {
  SourcePlace place = self->diagnostic->remark.place;
  const SourceFile *file = unit_files_find(sources, place.file);
  if (!file || !str_is(self->diagnostic->remark.word, "error")) return false;
  const Source *source = ported_file_source(file->ported_file);
  self->declared_in = file->ported_file;
  self->declared_at = position_to_original(&file->ported_file->map, place.range.start);
  const Directive *directive =
      source_directive_of(source, source_token_at(source, self->declared_at));
  if (directive && directive->kind == DIRECTIVE_MESSAGE)
    self->macro = switch_at(sources, source, self->declared_at, false);
  return self->macro.len > 0;
}

MissingMacro missing_macro_find(const UnitFiles *sources, const Parse *parse) {
  size_t tried = 0;
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    if (!diagnostic->is_error) continue;
    if (++tried > MOST_ERRORS_TRIED) break;
    MissingMacro found = {.name = undeclared_name(diagnostic->remark.text),
                          .diagnostic = diagnostic};
    if (found.name.len ? find_declaration(sources, &found) : find_demand(sources, &found))
      return found;
  }
  return (MissingMacro){0};
}
