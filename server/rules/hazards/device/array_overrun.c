/* A loop's constant bound is beyond a shared array's length. The compiler finds constant indices.
 */
#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/values.h"

enum { LONGEST_DECLARATION = 256, LONGEST_LOOP = 1024 };

typedef struct {
  FlowSpan name;
  int64_t length;
} SharedArray;

/* The `for` that declares the variable; else 0. */
static TokenId loop_declaring(FlowFile *file, TokenId variable) {
  TokenId declaration = flow_declaration(file, variable);
  TokenId open = declaration ? file->source->tokens[declaration].parent : 0;
  return open && token_is(file->source, open - 1, "for") ? open - 1 : 0;
}

/* Whether every round that the loop's test allows comes to the token. */
static bool is_reached_each_round(const Source *source, TokenId loop, TokenId id) {
  for (TokenId control = id; (control = control_around(source, control)) != loop;)
    if (!token_is(source, control, "for")) return false;
  Span body = controlled_statement(source, loop), statement = statement_around(source, id);
  for (TokenId at = body.first; at < body.end; at++)
    if (at - body.first > LONGEST_LOOP ||
        str_in(token_text(source, at), "break return continue goto") ||
        (span_has(statement, at) && str_in(token_text(source, at), "? && ||")))
      return false;
  return true;
}

/* The last value of the loop's variable in some thread. */
static Value last_index(FlowSpan variable, TokenId loop) {
  const Source *source = variable.file->source;
  Span test = control_condition(source, loop);
  TokenId operation = main_operator(variable.file->model, test);
  if (operation != test.first + 1 || !str_in(token_text(source, operation), "< <= !=") ||
      !flow_same_variable(variable.file, test.first, variable.span.first))
    return (Value){0};
  Value last = flow_number(flow_span(variable, (Span){operation + 1, test.end}));
  if (!last.is_known || last.number <= 0) return (Value){0};
  last.number -= token_kind(source, operation) != TOK_LE;
  FlowAssignmentVec set = flow_assignments(variable, false);
  if (set.len != 2) return (Value){0};
  Value first = flow_number(set.items[0].code), step = flow_number(set.items[1].code);
  if (first.is_known && step.is_known && step.number > 0 && first.number >= 0)
    last.number -= (last.number - first.number) % step.number;
  return last;
}

static void check_use(const SharedArray *array, FlowSpan use) {
  const Source *source = use.file->source;
  TokenId id = use.span.first, variable = sole_identifier(source, subscript_of(source, id));
  TokenId loop = variable ? loop_declaring(use.file, variable) : 0;
  Value last = loop ? last_index(flow_at(use, variable), loop) : (Value){0};
  if (last.is_known && last.number >= array->length && !is_preceded_by(source, id, TOK_AMP) &&
      is_reached_each_round(source, loop, id))
    flow_report(flow_span(use, (Span){id, token_skip(source, id + 1)}),
                "The loop reaches element %lld of `%.*s`, which has %lld. Clang lays out shared "
                "memory differently from nvcc, so this may reach a variable that is in use. "
                "Correct the bound or the array's length",
                (long long)last.number, STR_ARG(flow_text(array->name)), (long long)array->length);

  size_t index;
  FlowSpan body = flow_body(flow_callee_of(use, &index));
  FlowSpanVec uses = body.file ? flow_parameter_uses(body, index) : (FlowSpanVec){0};
  if (uses.len && flow_assignments(uses.items[0], false).len > 1) return;
  VEC_EACH (const FlowSpan, inner, &uses) check_use(array, *inner);
}

static void check_array(RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  FlowSpan declared = flow_start(cx, name, REACH_FILE);
  Value length = flow_number(flow_span(declared, subscript_of(source, name)));
  if (!length.is_known || length.number <= 0) return;
  SharedArray array = {declared, length.number};
  TokenId declaration = flow_declaration(declared.file, name);
  TokenId end = declaration ? local_scope(source, name).end : source->code_end;
  for (TokenId use = source->tokens[name].link; use && use < end; use = source->tokens[use].link)
    if (!is_member_access(source, use) && flow_declaration(declared.file, use) == declaration &&
        flow_is_live(declared.file, use))
      check_use(&array, flow_start(cx, use, REACH_HEADERS));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  EACH_USE (keyword, source, STR("__shared__"))
    for (TokenId at = keyword; at < keyword + LONGEST_DECLARATION; at = token_skip(source, at)) {
      TokenKind kind = token_kind(source, at);
      if (kind == TOK_END || kind == TOK_SEMICOLON || kind_closes(kind)) break;
      if (token_is_identifier(source, at) && is_followed_by(source, at, TOK_LBRACKET))
        check_array(cx, at);
    }
}

const Rule rule_array_overrun = {.code = "array-overrun", .check = check};
