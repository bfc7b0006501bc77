#include "syntax/evaluate.h"

#include "syntax/query.h"

enum { DEEPEST = 64, MOST_BRANCHES = 64 };

typedef struct {
  const Source *source;
  const World *world;
  TokenId at, end;
  int depth;
} Evaluator;

static const Value UNKNOWN = {false, 0};

int binary_precedence(TokenKind kind) {
  switch (kind) {
  case TOK_OR: return 1;
  case TOK_AND: return 2;
  case TOK_PIPE: return 3;
  case TOK_CARET: return 4;
  case TOK_AMP: return 5;
  case TOK_EQ:
  case TOK_NE: return 6;
  case TOK_LT:
  case TOK_GT:
  case TOK_LE:
  case TOK_GE: return 7;
  case TOK_SHL:
  case TOK_SHR: return 8;
  case TOK_PLUS:
  case TOK_MINUS: return 9;
  case TOK_STAR:
  case TOK_SLASH:
  case TOK_PERCENT: return 10;
  default: return 0;
  }
}

static Value combine(TokenKind operation, Value left, Value right) {
  if (operation == TOK_OR && (value_is_true(left) || value_is_true(right))) return value_known(1);
  if (operation == TOK_AND && (value_is_false(left) || value_is_false(right)))
    return value_known(0);
  if (!left.is_known || !right.is_known) return UNKNOWN;
  int64_t a = left.number, b = right.number;
  uint64_t wrapping_a = (uint64_t)a, wrapping_b = (uint64_t)b;
  switch (operation) {
  case TOK_OR: return value_known(0);
  case TOK_AND: return value_known(1);
  case TOK_PIPE: return value_known(a | b);
  case TOK_CARET: return value_known(a ^ b);
  case TOK_AMP: return value_known(a & b);
  case TOK_EQ: return value_known(a == b);
  case TOK_NE: return value_known(a != b);
  case TOK_LT: return value_known(a < b);
  case TOK_GT: return value_known(a > b);
  case TOK_LE: return value_known(a <= b);
  case TOK_GE: return value_known(a >= b);
  case TOK_SHL: return wrapping_b < 64 ? value_known((int64_t)(wrapping_a << b)) : UNKNOWN;
  case TOK_SHR: return wrapping_b < 64 ? value_known(a >> b) : UNKNOWN;
  case TOK_PLUS: return value_known((int64_t)(wrapping_a + wrapping_b));
  case TOK_MINUS: return value_known((int64_t)(wrapping_a - wrapping_b));
  case TOK_STAR: return value_known((int64_t)(wrapping_a * wrapping_b));
  case TOK_SLASH: return b > 0 ? value_known(a / b) : UNKNOWN;
  default: return b > 0 ? value_known(a % b) : UNKNOWN;
  }
}

static Value whole(Evaluator evaluator, Span span);

static Value named(Evaluator *self, TokenId name) {
  const Source *source = self->source;
  bool has_parentheses = self->at < self->end && token_kind(source, self->at) == TOK_LPAREN;
  if (self->world->is_defined && token_is(source, name, "defined")) {
    if (self->at >= self->end) return UNKNOWN;
    Str macro = token_text(source, self->at + has_parentheses);
    self->at = token_skip(source, self->at);
    return self->world->is_defined(self->world->self, macro);
  }
  if (has_parentheses) {
    self->at = token_skip(source, self->at);
    return UNKNOWN;
  }
  for (; self->at + 1 < self->end && token_kind(source, self->at) == TOK_SCOPE; self->at += 2)
    name = self->at + 1;
  if (token_is(source, name, "true") || token_is(source, name, "false"))
    return value_known(token_is(source, name, "true"));
  return self->world->value_of(self->world->self, source, name);
}

static Value operand(Evaluator *self) {
  if (self->at >= self->end || self->depth >= DEEPEST) return UNKNOWN;
  TokenId id = self->at;
  TokenKind kind = token_kind(self->source, id);
  self->at = token_skip(self->source, id);
  uint64_t number;
  if (kind == TOK_NUMBER && integer_value(token_text(self->source, id), &number))
    return value_known((int64_t)number);
  if (kind == TOK_NAME) return named(self, id);
  if (kind == TOK_LPAREN) return whole(*self, span_inside(self->source, id));
  if (kind != TOK_NOT && kind != TOK_MINUS && kind != TOK_PLUS && kind != TOK_TILDE) return UNKNOWN;

  self->depth++;
  Value value = operand(self);
  self->depth--;
  if (kind == TOK_NOT) return combine(TOK_EQ, value, value_known(0));
  if (kind == TOK_TILDE) return combine(TOK_CARET, value, value_known(-1));
  return combine(kind, value_known(0), value);
}

static Value binary(Evaluator *self, int least_precedence) {
  Value left = operand(self);
  while (self->at < self->end) {
    TokenKind operation = token_kind(self->source, self->at);
    int precedence = binary_precedence(operation);
    if (precedence < least_precedence) break;
    self->at++;
    left = combine(operation, left, binary(self, precedence + 1));
  }
  return left;
}

static Value whole(Evaluator evaluator, Span span) {
  evaluator.at = span.first;
  evaluator.end = span.end;
  evaluator.depth++;
  Value value = binary(&evaluator, 1);
  return evaluator.at == span.end ? value : UNKNOWN;
}

Value evaluate(const Source *source, Span expression, const World *world) {
  return whole((Evaluator){source, world}, expression);
}

Value evaluate_branch(const Source *source, uint32_t branch, const World *world) {
  const Directive *directive = &source->directives.items[source->branches.items[branch].directive];
  if (directive->kind == DIRECTIVE_ELSE) return value_known(1);
  Str keyword = token_text(source, directive->keyword);
  if (!str_ends_with(keyword, STR("def"))) return evaluate(source, directive->operands, world);
  Value defined = world->is_defined(world->self, token_text(source, directive->operands.first));
  return combine(str_ends_with(keyword, STR("ndef")) ? TOK_EQ : TOK_NE, defined, value_known(0));
}

Value evaluate_branch_taken(const Source *source, uint32_t branch, const World *world) {
  Value taken = combine(TOK_NE, evaluate_branch(source, branch, world), value_known(0));
  uint32_t earlier = source->branches.items[branch].first_branch;
  for (int seen = 0; earlier != branch && !value_is_false(taken); seen++) {
    if (seen == MOST_BRANCHES) return UNKNOWN;
    Value passed = combine(TOK_EQ, evaluate_branch(source, earlier, world), value_known(0));
    taken = combine(TOK_AND, taken, passed);
    earlier = source->branches.items[earlier].next_branch;
  }
  return taken;
}
