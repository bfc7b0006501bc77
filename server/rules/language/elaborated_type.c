#include "rules/context.h"

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const CudaName, name, &cx->file->names) {
    TokenId keyword = token_before(source, name->token);
    Keyword kind = token_keyword(source, keyword);
    if ((kind != KW_RECORD && kind != KW_ENUM) || !row_renames(name->row) ||
        !mapping_has_mismatch(name->row, cx->options->rocm, MISMATCH_TAG, NULL) ||
        is_followed_by(source, name->token, TOK_SEMICOLON))
      continue;
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, keyword),
                              "%.*s is a typedef, so it cannot follow `%.*s`. Remove the keyword",
                              STR_ARG(name->row->hip), STR_ARG(token_text(source, keyword)));
    fix_delete(cx->arena, add_safe_fix(cx, finding, STR("Remove the keyword")), source->text,
               finding->range);
  }
}

const Rule rule_elaborated_type = {
    .code = "elaborated-type",
    .check = check,
};
