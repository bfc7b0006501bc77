#include "engine/header_style/style.h"

static bool is_declared_at_file_scope(Context *cx, Str name) {
  SeenFactVec facts = facts_named(cx, name);
  VEC_EACH (const SeenFact, seen, &facts)
    if (seen->fact->kind == FACT_DECLARED && seen->fact->declares != DECLARES_MACRO &&
        seen->fact->scope.len == 0 && !seen->fact->is_member && !seen->fact->is_redeclaration)
      return true;
  return false;
}

static bool is_undefined(const Source *source, Str name) {
  EACH_USE (use, source, name) {
    const Directive *directive = source_directive_of(source, use);
    if (directive && directive->kind == DIRECTIVE_UNDEF) return true;
  }
  return false;
}

static void check(Context *cx) {
  const HeaderStyle *style = cx->header_style;
  if (!style || style->included_at == UINT32_MAX) return;
  VEC_EACH (const uint32_t, symbol, &cx->reading.mapped) {
    const Mapping *row = cx->reading.rows[*symbol];
    TokenId use = cx->source->symbols.items[*symbol].first_use;
    if (!is_declared_at_file_scope(cx, row->cuda) || !is_own_name(cx, use) ||
        !map_get(&style->entries, compat_entry(cx->arena, row)) ||
        is_undefined(cx->source, row->cuda))
      continue;
    report(cx, SEVERITY_WARNING, token_range(cx->source, use),
           "This %.*s is the project's own, but " COMPAT_HEADER " makes it %.*s on AMD; "
           "put `#undef %.*s` after that header",
           STR_ARG(row->cuda), STR_ARG(row->hip), STR_ARG(row->cuda));
  }
}

const Rule rule_header_clash = {
    .code = "header-clash",
    .summary = "The header of the header style renames a name that is the project's own.",
    .explanation =
        "`" COMPAT_HEADER
        "` maps a CUDA name with a macro as soon as one file uses it. If another\n"
        "file declares that name for itself, as a loader of the driver API does, and includes the\n"
        "header too, its declaration collides with HIP's. `#undef` the name there.",
    .check = check,
};
