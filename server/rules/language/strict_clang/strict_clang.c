#include "rules/language/strict_clang/checks.h"

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (use, source, STR("unroll")) check_pragma(cx, use);
  VEC_EACH (const Launch, launch, &source->launches) {
    check_chevrons(cx, launch->open, STR("<<<"));
    check_chevrons(cx, launch->close, STR(">>>"));
  }
  /* C narrows without a word, and has none of the rest. */
  if (cx->file->kind == FILE_HOST_UNIT && (!is_gpu_code(cx) || str_ends_with(cx->path, STR(".c"))))
    return;
  for (TokenId id = 2; cx->file->kind == FILE_DEVICE_UNIT && id < source->code_end; id++)
    if (token_kind(source, id) == TOK_ASSIGN && token_kind(source, id + 1) == TOK_LBRACE &&
        token_kind(source, id - 1) == TOK_RBRACKET)
      check_array(cx, id);
  if (cx->file->kind == FILE_DEVICE_UNIT || cx->file->kind == FILE_DEVICE_HEADER ||
      (cx->file->kind == FILE_HEADER && is_gpu_code(cx))) {
    EACH_USE (use, source, STR("register")) check_register(cx, use);
    VEC_EACH (const TokenId, literal, &source->strings) check_suffix(cx, *literal);
  }
  EACH_USE (use, source, STR("printf")) check_std_call(cx, use);
  EACH_USE (use, source, STR("clock")) check_std_call(cx, use);
  EACH_USE (use, source, STR("dim3")) check_narrowing(cx, use);
  EACH_USE (use, source, STR("__shared__")) check_shared(cx, use);
  check_qualifiers(cx);
}

const Rule rule_strict_clang = {
    .code = "strict-clang",
    .check = check,
    .trigger_words = "unroll",
};
