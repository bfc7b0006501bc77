#include "mappings/lists/symbol_parameters.h"
#include "rules/context.h"

static bool is_name(Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (!is_word_char(text.ptr[i]) && text.ptr[i] != ':') return false;
  return text.len && !is_digit(text.ptr[0]);
}

static void check_call(RuleContext *cx, TokenId callee, size_t position) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, callee);
  TokenId string = sole_token(source, call_argument(&call, position), TOK_STRING);
  if (!string || is_own_name(cx->file, callee)) return;
  Finding *finding = report(cx, SEVERITY_WARNING, token_range(source, string),
                            "HIP does not look a symbol up by its name, so this fails at run time. "
                            "Pass the variable itself");
  Str name = str_range(source->text, string_contents(source, string));
  if (!is_name(name)) return;
  Fix *fix = add_review_fix(cx, finding, STR("Pass the variable itself"),
                            STR("the variable must be visible here"));
  fix_replace(cx->arena, fix, finding->range, name);
}

static void check(RuleContext *cx) {
  if (!is_gpu_code(cx)) return;
  for (size_t i = 0; i < COUNT_OF(SYMBOL_PARAMETERS); i++)
    EACH_USE (use, cx->source, SYMBOL_PARAMETERS[i].function)
      check_call(cx, use, SYMBOL_PARAMETERS[i].position);
}

const Rule rule_symbol_name = {
    .code = "symbol-name",
    .check = check,
};
