#include "rules/context.h"

static bool returns_status(const Mapping *row) {
  return row->kind == MAPPING_FUNCTION && str_starts_with(row->hip_signature, STR("hipError_t "));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  Finding *first = NULL;
  Fix *fix = NULL;
  VEC_EACH (const CudaName, name, &cx->file->names) {
    TokenKind before = token_kind(source, name->token - 1);
    if ((before != TOK_SEMICOLON && before != TOK_LBRACE && before != TOK_RBRACE) ||
        !returns_status(name->row))
      continue;
    TokenId open = call_open(source, name->token);
    if (!open || token_kind(source, token_skip(source, open)) != TOK_SEMICOLON) continue;
    Range range = token_range(source, name->token);
    if (!first) {
      first =
          report(cx, SEVERITY_HINT, range,
                 "HIP's compiler warns about every ignored status, which fails a build with "
                 "-Werror. Check the status or cast it to void, here and in the rest of the file");
      fix = add_safe_fix(cx, first, STR("Cast every ignored status in this file to void"));
      fix->bulk = false;
    }
    fix_insert(cx->arena, fix, range.start, STR("(void)"));
  }
}

const Rule rule_unchecked_status = {
    .code = "unchecked-status",
    .check = check,
};
