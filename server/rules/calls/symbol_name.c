#include "rules/context.h"

static const struct {
  Str name;
  size_t position;
} TAKERS[] = {
#define TAKER(name, position)                                                                      \
  {STR_INIT("cuda" name), position}, { STR_INIT("hip" name), position }
    TAKER("MemcpyToSymbol", 0),   TAKER("MemcpyToSymbolAsync", 0),
    TAKER("MemcpyFromSymbol", 1), TAKER("MemcpyFromSymbolAsync", 1),
    TAKER("GetSymbolAddress", 1), TAKER("GetSymbolSize", 1),
#undef TAKER
};

static bool is_name(Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (!is_word_char(text.ptr[i]) && text.ptr[i] != ':') return false;
  return text.len && !is_digit(text.ptr[0]);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!is_gpu_code(cx)) return;
  for (size_t i = 0; i < COUNT_OF(TAKERS); i++)
    EACH_USE (use, source, TAKERS[i].name) {
      Call call = call_at(cx->arena, source, use);
      if (call.arguments.len <= TAKERS[i].position) continue;
      Span symbol = call.arguments.items[TAKERS[i].position];
      if (symbol.end != symbol.first + 1 || token_kind(source, symbol.first) != TOK_STRING ||
          is_own_name(cx->file, use))
        continue;
      Str name = str_range(source->text, string_contents(source, symbol.first));
      Finding *finding =
          report(cx, SEVERITY_WARNING, span_range(source, symbol),
                 "HIP does not look a symbol up by its name, so this fails at run time");
      if (!is_name(name)) continue;
      Fix *fix = add_review_fix(cx, finding, STR("Pass the variable itself"),
                                STR("the variable must be visible here"));
      fix_replace(cx->arena, fix, finding->range, name);
    }
}

const Rule rule_symbol_name = {
    .code = "symbol-name",
    .check = check,
};
