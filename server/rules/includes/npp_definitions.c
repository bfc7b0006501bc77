#include "rules/context.h"
#include "support/pieces.h"

#define PIECE "npp_numbers"

static bool needs_only_numbers(RuleContext *cx) {
  const Source *piece = source_parse(cx->arena, support_text(cx->arena, STR(PIECE)));
  VEC_EACH (const Symbol, symbol, &cx->source->symbols)
    if (symbol->name.len > 3 && symbol->first_use &&
        str_eq_ignoring_case(str_slice(symbol->name, 0, 3), STR("npp")) &&
        !source_first_use(piece, symbol->name) && !is_own_name(cx->file, symbol->first_use))
      return false;
  return true;
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    if (cx->file->resolved[i] || !str_is(cx->file->summary->includes.items[i].name, "nppdefs.h"))
      continue;
    if (!needs_only_numbers(cx)) return;
    const Directive *directive = include_directive(cx->file, i);
    claim(cx, directive->operands.first);
    Finding *finding =
        report(cx, SEVERITY_ERROR, token_range(cx->source, directive->operands.first),
               "NPP is for NVIDIA only, but this file uses only its number types and limits. "
               "Define those in place of the #include");
    Fix *fix = add_safe_fix(cx, finding, STR("Define NPP's number types"));
    fix_delete_directive(cx->arena, fix, cx->source, directive);
    fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR(PIECE), directive->range.start);
  }
}

const Rule rule_npp_definitions = {
    .code = "npp-definitions",
    .check = check,
};
