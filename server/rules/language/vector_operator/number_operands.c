#include "rules/language/vector_operator/number_operands.h"

#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "rules/support_use.h"

#define PIECE STR("own_operators")
#define TITLE STR("Make the project's operators win")

static const char *macro_for(Str symbol) {
  return str_in(symbol, "+= -= *= /=") ? "HIPLS_OWN_ASSIGNMENT" : "HIPLS_OWN_OPERATOR";
}

static bool is_marked(const Source *source, Str symbol, TokenId namespace_brace) {
  EACH_USE (use, source, str_from(macro_for(symbol)))
    if (source->tokens[use].parent == namespace_brace && is_called(source, use) &&
        str_eq(token_text(source, use + 2), symbol))
      return true;
  return false;
}

/* The line goes above the declaration's comment, unless a directive lies in between. */
static void mark(RuleContext *cx, Fix *fix, Str symbol, TokenId first) {
  const Source *source = cx->source;
  uint32_t start = source->tokens[first].start, previous = source->tokens[first - 1].end;
  uint32_t line = next_line_start(source->text, previous);
  Str text = str_format(cx->arena, "%s(%.*s);", macro_for(symbol), STR_ARG(symbol));
  Str indent = line_indent(source->text, line_start(source->text, start));
  if (line <= start && !comment_at(source, line - 1) &&
      source_directive_from(source, previous) == source_directive_from(source, start))
    fix_insert(cx->arena, fix, line, str_format(cx->arena, "%.*s%s\n", STR_ARG(indent), text.ptr));
  else
    fix_insert(cx->arena, fix, start, str_format(cx->arena, "%s\n%.*s", text.ptr, STR_ARG(indent)));
}

void add_number_operator(RuleContext *cx, OperatorGroupVec *groups, OperatorGroup wanted,
                         TokenId first, Range range, Severity severity) {
  VEC_EACH (OperatorGroup, group, groups) {
    if (group->namespace_brace != wanted.namespace_brace || !str_eq(group->symbol, wanted.symbol))
      continue;
    if (group->finding && severity < group->finding->severity) {
      group->finding->severity = severity;
      group->finding->range = range;
    }
    return;
  }
  uint32_t start = cx->source->tokens[first].start;
  bool needs_mark =
      wanted.namespace_brace && !is_marked(cx->source, wanted.symbol, wanted.namespace_brace);
  if (needs_mark || (!wanted.namespace_brace && !has_support(cx, PIECE, start))) {
    wanted.finding = report(cx, severity, range,
                            "HIP has its own operator%.*s for a vector and a number, which is "
                            "called wherever the project's would have to convert the number. Add "
                            "the support code that makes the project's win",
                            STR_ARG(wanted.symbol));
    Fix *fix = add_support_fix(cx, wanted.finding, TITLE, PIECE, start);
    if (needs_mark) mark(cx, fix, wanted.symbol, first);
  }
  VEC_PUSH(cx->arena, groups, wanted);
}

/* An alias may be a number under one #if and another number under the next. */
static bool may_be_number(RuleContext *cx, const Operator *self, Type type) {
  if (type.pointers || vector_of(cx, type).len) return false;
  if (type_rank(type)) return true;
  /* A template for any number wins by itself, but only against HIP's non-members. */
  if (template_parameter_of(cx, self, type) >= 0) return self->assigns;
  VisibleVec declarations = lookup_declared(cx->file, type.name);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->declares == DECLARES_ALIAS || seen->declared->declares == DECLARES_MACRO)
      return true;
  return false;
}

/* An operator that uses the number once for each element most likely does what HIP's does. */
static int count_uses(const Source *source, const Operator *self, int side) {
  TokenId name = span_last(self->parameters[side]);
  int count = 0;
  for (TokenId use = token_is_identifier(source, name) ? source->tokens[name].link : 0;
       span_has(self->function->tokens, use); use = source->tokens[use].link)
    count++;
  return count;
}

static void check_operator(RuleContext *cx, OperatorGroupVec *groups, const Operator *self) {
  for (int side = 0; side < 2 - self->assigns; side++) {
    Str vector = vector_of(cx, self->types[side]), element;
    Type number = self->types[1 - side];
    if (!vector_length(vector, &element) || !may_be_number(cx, self, number)) continue;
    bool is_like_hips = str_eq(number.name, element) &&
                        count_uses(cx->source, self, 1 - side) >= vector_length(vector, NULL);
    add_number_operator(cx, groups, (OperatorGroup){self->symbol, self->namespace_brace},
                        self->function->tokens.first, operator_range(cx->source, self),
                        is_like_hips ? SEVERITY_INFORMATION : SEVERITY_WARNING);
  }
}

void check_number_operands(RuleContext *cx, const OperatorVec *operators,
                           OperatorGroupVec *groups) {
  VEC_EACH (const Operator, each, operators) check_operator(cx, groups, each);
}
