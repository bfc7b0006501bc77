#include "compiler/repairs/compiler_error.h"

#include "engine/registry.h"
#include "rules/context.h"

#include <assert.h>

TokenId compiler_error_token(const CompilerError *self) {
  return self->is_in_place
             ? source_token_at(ported_file_source(self->ported_file), self->finding->range.start)
             : 0;
}

void compiler_error_explain(CompilerError *self, const char *code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  self->explanation = str_vformat(self->unit->arena, format, arguments);
  va_end(arguments);
  self->finding->rule = rule_find(str_from(code));
  assert(self->finding->rule);
}

Fix *offer_fix(Arena *arena, Finding *finding, FixKind kind, Str title) {
  Fix *fix = ARENA_NEW(arena, Fix);
  *fix = (Fix){kind, title, kind == FIX_REVIEW ? STR("that this is what the code meant") : STR("")};
  VEC_PUSH(arena, &finding->fixes, fix);
  return fix;
}

void fix_surround(Arena *arena, Fix *fix, Str text, Range range, Str before, Str after) {
  assert(range.start <= range.end && range.end <= text.len);
  uint32_t start = line_start(text, range.start), end = line_end(text, range.end);
  bool begins_line = str_trim(str_slice(text, start, range.start)).len == 0;
  Str rest = str_trim(str_slice(text, range.end, end));
  bool ends_line = rest.len == 0 || str_starts_with(rest, STR("//"));
  fix_insert(arena, fix, begins_line ? start : range.start,
             str_format(arena, "%s%.*s\n", begins_line ? "" : "\n", STR_ARG(before)));
  fix_insert(arena, fix, ends_line ? end : range.end,
             str_format(arena, "\n%.*s%s", STR_ARG(after), ends_line ? "" : "\n"));
}

const PortedFile *macro_definer(const UnitFiles *unit, Str name) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Directive *directive = source_directive_of(source, use);
      if (directive && directive->kind == DIRECTIVE_DEFINE && directive->operands.first == use)
        return (*file)->ported_file;
    }
  }
  return NULL;
}
