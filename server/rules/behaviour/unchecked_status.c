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
      first = report(cx, SEVERITY_HINT, range,
                     "HIP's compiler warns of each status that is ignored, here and further down, "
                     "which fails a build with -Werror");
      fix = add_safe_fix(cx, first, STR("Cast every ignored status in this file to void"));
      fix->bulk = false;
    }
    fix_insert(cx->arena, fix, range.start, STR("(void)"));
  }
}

const Rule rule_unchecked_status = {
    .code = "unchecked-status",
    .summary = "The status of a runtime call is ignored.",
    .explanation =
        "From C++17, `hipError_t` is `nodiscard`. The first such call of a file gets this\n"
        "hint. Checking the status is best; the editor can also cast them all to `void`, and\n"
        "`-Wno-unused-result` silences the compiler. No port changes them.",
    .before = "#include <cuda_runtime.h>\n"
              "void release(void *block) { cudaFree(block); }\n",
    .after = "#include <hip/hip_runtime.h>\n"
             "void release(void *block) { (void)hipFree(block); }\n",
    .after_is_manual = true,
    .check = check,
};
