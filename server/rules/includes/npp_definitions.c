#include "rules/context.h"

/* NPP_MAX_32S is INT32_MAX, and Npp8u is uint8_t. Empty for any other name. */
static Str standard_name(Arena *arena, Str name) {
  if (str_in(name, "Npp32f Npp64f")) return name.ptr[3] == '3' ? STR("float") : STR("double");
  bool is_limit = str_starts_with(name, STR("NPP_MIN_")) || str_starts_with(name, STR("NPP_MAX_"));
  Str bits = str_slice(name, is_limit ? 8 : 3, name.len - 1);
  char sign = to_lower(name.ptr[name.len - 1]);
  if (!str_in(bits, "8 16 32 64") || (sign != 's' && sign != 'u')) return STR("");
  if (!is_limit) return str_format(arena, "%sint%.*s_t", sign == 'u' ? "u" : "", STR_ARG(bits));
  if (sign == 'u' && name.ptr[5] == 'I') return STR("0");
  return str_format(arena, "%sINT%.*s_%.3s", sign == 'u' ? "U" : "", STR_ARG(bits), name.ptr + 4);
}

static bool is_npp_name(Str name) {
  return name.len > 4 && str_eq_ignoring_case(str_slice(name, 0, 3), STR("npp"));
}

static void check_include(RuleContext *cx, TokenId header) {
  const Source *source = cx->source;
  Fix edits = {0};
  VEC_EACH (const Symbol, symbol, &source->symbols) {
    if (!is_npp_name(symbol->name) || !symbol->first_use ||
        is_own_name(cx->file, symbol->first_use))
      continue;
    Str replacement = standard_name(cx->arena, symbol->name);
    if (!replacement.len) return;
    EACH_USE (use, source, symbol->name)
      fix_replace(cx->arena, &edits, token_range(source, use), replacement);
  }
  VEC_EACH (const Edit, edit, &edits.edits) claim(cx, source_token_at(source, edit->range.start));
  claim(cx, header);
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, header),
                            "NPP is for NVIDIA only, but this file uses only its number types and "
                            "limits. Use those of stdint.h");
  Fix *fix =
      add_review_fix(cx, finding, STR("Use stdint.h"),
                     STR("check that no file which includes this one needs NPP's types from it"));
  fix->edits = edits.edits;
  fix_replace(cx->arena, fix, finding->range, STR("<stdint.h>"));
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (!cx->file->resolved[i] && str_is(cx->file->summary->includes.items[i].name, "nppdefs.h")) {
      check_include(cx, include_directive(cx->file, i)->operands.first);
      return;
    }
}

const Rule rule_npp_definitions = {
    .code = "npp-definitions",
    .check = check,
};
