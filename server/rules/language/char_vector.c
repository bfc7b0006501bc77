#include "base/lines.h"
#include "model/spelled_types.h"
#include "rules/context.h"

static bool may_use_char_vectors(const Source *source) {
  static const Str NAMES[] = {STR_INIT("char1"), STR_INIT("char2"), STR_INIT("char3"),
                              STR_INIT("char4")};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (source_first_use(source, NAMES[i])) return true;
  return false;
}

/* `(signed char x)`, also through a typedef, whose sign the syntax tier does not keep. */
static bool takes_signed_char(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  Span parameter = span_inside(source, function->parameters);
  if (parameter.end - parameter.first == 3)
    return str_is(span_text(source, (Span){parameter.first, parameter.first + 2}), "signed char");
  if (parameter.end - parameter.first != 2 || !token_is_identifier(source, parameter.first))
    return false;
  return token_is(source, parameter.first, "int8_t") ||
         type_is(type_of_name(cx->file, parameter.first + 1), "char", 0);
}

/* A plain char would match `char` or, promoted, `int`; any other integers match it alike. */
static bool leaves_char_ambiguous(RuleContext *cx, const Function *function) {
  VisibleVec overloads = lookup_declared(cx->file, token_text(cx->source, function->name));
  size_t candidates = 0;
  VEC_EACH (const Visible, seen, &overloads) {
    const Declared *declared = seen->declared;
    if (declared->declares != DECLARES_FUNCTION || declared->most_arguments != 1) continue;
    Str words = str_skip(declared->parameters, 1);
    if ((declared->function_flags & FUNCTION_TEMPLATE) || str_in(str_cut(&words, ' '), "char int"))
      return false;
    candidates++;
  }
  return candidates > 1;
}

static void check_function(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  if (!function->body || !(function->flags & FUNCTION_DEVICE) || !takes_signed_char(cx, function) ||
      source->scopes.items[function->scope].kind == SCOPE_RECORD ||
      qualifier_of(source, function->name) || !leaves_char_ambiguous(cx, function))
    return;
  Str name = token_text(source, function->name);
  Finding *finding =
      report(cx, SEVERITY_INFORMATION, token_range(source, function->name),
             "The elements of HIP's char vectors are char, not signed char, and none of "
             "the overloads of %.*s is the best match for char. Add one that takes char",
             STR_ARG(name));
  Range kept[] = {span_range(source, function->tokens),
                  span_range(source, (Span){function->tokens.first, function->parameters}),
                  finding->range};
  fix_rewrite(cx->arena, add_safe_fix(cx, finding, STR("Add an overload for char")), kept[0],
              str_format(cx->arena, "$0\n%.*s$1(char value) { return $2((signed char)value); }",
                         STR_ARG(line_indent(source->text, kept[0].start))),
              kept, COUNT_OF(kept));
}

static void check(RuleContext *cx) {
  if (!may_use_char_vectors(cx->source)) return;
  VEC_EACH (const Function, function, &cx->source->functions) check_function(cx, function);
}

const Rule rule_char_vector = {
    .code = "char-vector",
    .check = check,
};
