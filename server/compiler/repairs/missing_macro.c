#include "compiler/repairs/missing_macro.h"

#include "compiler/repairs/settings_fix.h"
#include "syntax/evaluate.h"

#include <assert.h>

enum { MOST_ERRORS_TRIED = 20 };

/* One that only a flag can define. Those of compilers and toolkits are not the user's to set. */
static bool is_build_switch(const UnitFiles *unit, Str name) {
  Mapping row;
  return name.ptr[0] != '_' && !str_in(name, "defined true false WIN32 WIN64") &&
         !str_starts_with(name, STR("HIP_")) && !str_starts_with(name, STR("CUDA_V")) &&
         !mapping_find(NULL, name, &row) && !compile_flags_define(&unit->flags, name) &&
         !macro_definer(unit, name);
}

typedef struct {
  const UnitFiles *unit;
  Str added;
} Build;

static Value build_defines(void *self, Str name) {
  const Build *build = self;
  if (str_eq(name, build->added)) return value_known(1);
  return is_build_switch(build->unit, name) ? value_known(0) : (Value){0};
}

static Value build_value(void *self, const Source *source, TokenId name) {
  return build_defines(self, token_text(source, name));
}

static Value branch_taken(const UnitFiles *unit, const Source *source, uint32_t branch, Str added) {
  return evaluate_branch_taken(source, branch,
                               &(World){&(Build){unit, added}, build_value, build_defines});
}

/* The macro that would open the outermost closed branch around `offset`, or close the innermost. */
static Str switch_at(const UnitFiles *unit, const Source *source, uint32_t offset, bool opens) {
  Str found = STR("");
  for (uint32_t branch = source_branch_at(source, offset); branch;
       branch = source->branches.items[branch].parent) {
    if (value_is_false(branch_taken(unit, source, branch, STR(""))) != opens) continue;
    uint32_t tested = opens ? branch : source->branches.items[branch].first_branch;
    Span condition = source->directives.items[source->branches.items[tested].directive].operands;
    found = STR("");
    for (TokenId at = condition.first; at < condition.end && found.len == 0; at++) {
      Str name = token_text(source, at);
      if (token_kind(source, at) == TOK_NAME && is_build_switch(unit, name) &&
          value_is_false(branch_taken(unit, source, branch, name)) != opens)
        found = name;
    }
    if (!opens || found.len == 0) break;
  }
  return found;
}

static bool find_declaration(const UnitFiles *unit, MissingMacro *self) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    if (!source_first_use(source, self->name)) continue;
    VEC_EACH (const Declaration, declaration, &source->declarations) {
      if (!str_eq(token_text(source, declaration->name), self->name)) continue;
      self->declared_in = (*file)->ported_file;
      self->declared_at = source->tokens[declaration->name].start;
      self->macro = switch_at(unit, source, self->declared_at, true);
      for (const SourceFile *inner = *file; !self->macro.len && inner->includer;
           inner = inner->includer)
        self->macro = switch_at(unit, ported_file_source(inner->includer->ported_file),
                                inner->included_at, true);
      if (self->macro.len) return true;
    }
  }
  return false;
}

static bool find_error_directive(const UnitFiles *unit, MissingMacro *self) {
  SourcePlace place = self->diagnostic->message.place;
  const SourceFile *file = unit_files_find(unit, place.file);
  if (!file || !str_is(self->diagnostic->message.word, "error")) return false;
  const Source *source = ported_file_source(file->ported_file);
  self->declared_in = file->ported_file;
  self->declared_at = position_to_original(&file->ported_file->map, place.range.start);
  const Directive *directive =
      source_directive_of(source, source_token_at(source, self->declared_at));
  if (directive && directive->kind == DIRECTIVE_MESSAGE)
    self->macro = switch_at(unit, source, self->declared_at, false);
  return self->macro.len > 0;
}

MissingMacro missing_macro_find(const UnitFiles *unit, const Parse *parse) {
  size_t tried = 0;
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    if (!diagnostic->is_error) continue;
    if (++tried > MOST_ERRORS_TRIED) break;
    MissingMacro found = {.name = undeclared_name(&diagnostic->message.classification),
                          .diagnostic = diagnostic};
    if (found.name.len ? find_declaration(unit, &found) : find_error_directive(unit, &found))
      return found;
  }
  return (MissingMacro){0};
}

void repair_missing_macro(CompilerError *self, const MissingMacro *missing) {
  assert(missing->macro.len && self->diagnostic == missing->diagnostic);
  const UnitFiles *unit = self->unit;
  Str macro = missing->macro;
  if (missing->name.len)
    compiler_error_explain(self, "missing-define",
                           "%.*s:%u declares it only when %.*s is defined, and the compile flags "
                           "lack -D%.*s. Add the macro to the setting \"defines\".",
                           STR_ARG(unit_files_show_path(unit, missing->declared_in->path)),
                           lines_find(&missing->declared_in->lines, missing->declared_at) + 1,
                           STR_ARG(macro), STR_ARG(macro));
  else
    compiler_error_explain(
        self, "missing-define",
        "The compile flags lack a macro such as -D%.*s. Add it to the setting \"defines\".",
        STR_ARG(macro));
  offer_setting(unit, self->finding, "defines", macro);
  self->hides_later_errors = true;
}
