/* A reference or a pointer that outlives the local or the temporary that it leads to. */
#include "compiler/repairs/undefined/causes.h"
#include "syntax/match.h"

static bool has_other_declaration(const UnitFiles *unit, Str name) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    EACH_USE (use, source, name) {
      const Function *function = source_function_of(source, use);
      if (function && function->name == use && !function->body) return true;
    }
  }
  return false;
}

/* With another `return`, a caller might need the address of what that one gives. */
static bool returns_once(const Source *source, const Function *function) {
  Span body = span_inside(source, function->body);
  TokenId first = find_keyword(source, body, KW_RETURN);
  return first && !find_keyword(source, (Span){first + 1, body.end}, KW_RETURN);
}

/* The `const` of `const T &` or `T const &`, by the `&`; else 0. */
static TokenId const_of_result(const Source *source, const Function *function, TokenId ampersand) {
  for (TokenId at = ampersand - 1; at >= function->tokens.first; at = token_skip_back(source, at)) {
    if (token_is(source, at, "const")) return at;
    if (token_kind(source, at) == TOK_STAR) break;
    if (template_start(source, at)) at = template_start(source, at);
  }
  return 0;
}

static void offer_value(CompilerError *self, SourceToken at) {
  const Source *source = at.source;
  const Function *function = source_function_of(source, at.id);
  if (!function || source->tokens[statement_start(source, at.id)].parent != function->body) return;
  TokenId ampersand = function->name - 1;
  if (token_kind(source, ampersand) != TOK_AMP || !const_of_result(source, function, ampersand) ||
      !returns_once(source, function) ||
      has_other_declaration(self->unit, token_text(source, function->name)))
    return;
  offer_repair(self, FIX_SAFE, STR("Return a copy"));
  Range range = token_range(source, ampersand);
  bool joins = source->tokens[ampersand - 1].end == range.start &&
               source->tokens[function->name].start == range.end;
  repair_replace(self, at.file, range, joins ? STR(" ") : STR(""));
}

bool explain_dead_reference(CompilerError *self) {
  compiler_error_explain(self, "dead-reference",
                         "nvcc often leaves the value in place, but Clang may drop it. Use a copy, "
                         "or keep the object alive.");
  SourceToken at = token_written_at(self, self->diagnostic->message.place);
  if (at.id && str_is(self->diagnostic->option, "-Wreturn-stack-address")) offer_value(self, at);
  return true;
}
