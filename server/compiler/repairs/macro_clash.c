/* A macro of the project's that replaces a name in a header, as -DN=64 does in a template. */
#include "compiler/repairs/error_kinds.h"
#include "compiler/repairs/error_site.h"
#include "edits/insertion_points.h"
#include "rules/context.h"

static bool is_template_parameter(const Source *source, TokenId name) {
  for (TokenId at = name - 1; name && token_kind(source, at) != TOK_END && name - at < 64; at--) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_LT)
      return token_keyword(source, at - 1) == KW_TEMPLATE &&
             token_kind(source, name - 1) == TOK_NAME;
    if (kind == TOK_GT || kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_ASSIGN) break;
  }
  return false;
}

/* Any other library may take the macro as a setting, and then act differently without it. */
static bool is_toolkit_header(const CompilerError *self, const Directive *include) {
  Str header = directive_header(ported_file_source(self->ported_file), include);
  Mapping row;
  return is_hip_header(header) || str_starts_with(header, STR("thrust/")) ||
         mapping_find(self->ported_file->analysis->options->mappings, header, &row);
}

static bool configures_toolkit(Str macro) {
  static const Str PREFIXES[] = {STR_INIT("THRUST_"), STR_INIT("CUB_"), STR_INIT("ROC")};
  for (size_t i = 0; i < COUNT_OF(PREFIXES); i++)
    if (str_starts_with(macro, PREFIXES[i])) return true;
  return configures_headers(macro);
}

static void offer_hiding(CompilerError *self, const Directive *include, Str name) {
  Arena *arena = self->unit->arena;
  bool is_safe = is_toolkit_header(self, include) && !configures_toolkit(name);
  Fix *fix = offer_repair(self, is_safe ? FIX_SAFE : FIX_REVIEW,
                          str_format(arena, "Hide %s from this header", name.ptr));
  if (!is_safe) fix->check = STR("check that this header does not take the macro as a setting");
  fix_surround(arena, fix, self->ported_file->text, include->range,
               str_format(arena, "#pragma push_macro(\"%s\")\n#undef %s", name.ptr, name.ptr),
               str_format(arena, "#pragma pop_macro(\"%s\")", name.ptr));
}

bool repair_macro_clash(CompilerError *self) {
  const UnitFiles *unit = self->unit;
  const Source *source = ported_file_source(self->ported_file);
  Arena *arena = unit->arena;
  Str name = self->diagnostic->message.word;
  if (name.len == 0 ||
      (self->is_in_place && !is_template_parameter(source, compiler_error_token(self))))
    return false;
  bool is_flag = compile_flags_define(&unit->flags, name);
  const PortedFile *definer = is_flag ? NULL : macro_definer(unit, name);
  if (!is_flag && !definer) return false;

  TokenId token = source_token_at(source, self->finding->range.start);
  const Directive *include = source_directive_of(source, token);
  if (include && include->kind == DIRECTIVE_INCLUDE && self->is_on_include)
    offer_hiding(self, include, name);
  self->hides_later_errors = true;
  Str culprit = is_flag ? str_format(arena, "The flag -D%s", name.ptr)
                        : str_format(arena, "The macro %s of %.*s", name.ptr,
                                     STR_ARG(unit_files_show_path(unit, definer->path)));
  compiler_error_explain(self, "macro-clash",
                         "%s replaces a template parameter or another name there. Give the macro a "
                         "longer name, or define it after the includes.",
                         culprit.ptr);
  return true;
}
