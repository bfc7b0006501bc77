#include "buildfiles/toolchain/cxx_standard.h"

#include "model/directive_queries.h"

bool source_includes_rocprim(const Source *source) {
  VEC_EACH (const Directive, directive, &source->directives) {
    if (directive->kind != DIRECTIVE_INCLUDE) continue;
    for (Str rest = directive_header(source, directive); str_find_char(rest, '/') != STR_NPOS;)
      if (str_in(str_cut(&rest, '/'), "thrust cub hipcub rocprim")) return true;
  }
  return false;
}

static bool text_includes_rocprim(Arena *arena, Str text) {
  return (str_contains(text, STR("thrust/")) || str_contains(text, STR("cub/")) ||
          str_contains(text, STR("rocprim/"))) &&
         source_includes_rocprim(source_parse(arena, text));
}

bool tree_includes_rocprim(const BuildTree *tree) {
  StrVec paths = tree->source_paths(tree->self);
  Arena scratch = {0};
  bool is_found = false;
  for (size_t i = 0; i < paths.len && !is_found; i++) {
    arena_reset(&scratch);
    Str text;
    is_found = tree->read(tree->self, &scratch, paths.items[i], &text) &&
               text_includes_rocprim(&scratch, text);
  }
  arena_release(&scratch);
  return is_found;
}

Str rocprim_standard(const Options *options) {
  return options_may_target(options, VERSION(7, 0)) ? STR("17") : STR("14");
}

Str raised_standard(const Script *script, Str year) {
  Str least = rocprim_standard(script->cx->options);
  bool is_old = str_in(year, "98 03 0x 11") || (str_is(least, "17") && str_in(year, "1y 14"));
  if (!is_old || !script->tree || !script->tree->needs_rocprim(script->tree)) return STR("");
  return least;
}

Str raised_dialect(const Script *script, Str dialect) {
  size_t at = str_find(dialect, STR("++"));
  Str year = at == STR_NPOS ? STR("") : raised_standard(script, str_skip(dialect, at + 2));
  return year.len ? str_concat(script->arena, str_slice(dialect, 0, at + 2), year) : year;
}

Fix *report_old_standard(Script *script, Range range, Str raised) {
  Str year = str_skip(raised, raised.len - 2);
  Finding *finding = script_report(
      script, &rule_build_standard, SEVERITY_ERROR, range,
      "The project includes Thrust or CUB, and their ROCm versions need C++%.*s or later.",
      STR_ARG(year));
  return script_fix(script, finding, str_concat(script->arena, STR("Use C++"), year), STR(""));
}
