/* Reads an expression once, and computes it for all the threads of a block. */
#include "rules/warps/flow/term_reader.h"
#include "syntax/evaluate.h"

enum { DEEPEST = 48 };

static TokenId open_of_call(const Source *source, TokenId name) {
  TokenId after_template = template_skip_operand(source, name + 1);
  TokenId open = after_template ? after_template : name + 1;
  return token_kind(source, open) == TOK_LPAREN && token_partner(source, open) ? open : 0;
}

static Term read_primary(TermReader *self) {
  const Source *source = self->source;
  TokenId id = self->at;
  self->at = token_skip(source, id);
  uint64_t number;
  if (token_kind(source, id) == TOK_NUMBER && integer_value(token_text(source, id), &number))
    return rvalue(same_in_all(number > UINT32_MAX ? -1 : (Cell)number));
  if (token_kind(source, id) == TOK_LPAREN)
    return read_span(self->frame, span_inside(source, id), self->depth + 1);
  if (token_kind(source, id) != TOK_NAME) return rvalue(unknown_named(token_text(source, id)));
  for (;;) {
    TokenId after_template = template_skip_operand(source, id + 1);
    TokenId after = after_template ? after_template : id + 1;
    if (after + 1 >= self->end || token_kind(source, after) != TOK_SCOPE) break;
    id = after + 1;
  }
  TokenId open = open_of_call(source, id);
  self->at = open ? token_skip(source, open) : id + 1;
  return open ? read_call(self, id, open) : read_name(self, id);
}

static Term read_postfix(TermReader *self) {
  const Source *source = self->source;
  Term operand = read_primary(self);
  while (self->at < self->end) {
    TokenId id = self->at;
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_LBRACKET) {
      self->at = token_skip(source, id);
      Cell array = operand.value.cells ? 0 : operand.value.common;
      operand = memory_at(self, combined(self, TOK_PLUS, operand.value,
                                         inner_value(self, span_inside(source, id))));
      operand.array = array;
    } else if ((kind == TOK_DOT || kind == TOK_ARROW) && id + 1 < self->end) {
      TokenId open = open_of_call(source, id + 1);
      self->at = open ? token_skip(source, open) : id + 2;
      ThreadValues offset = unknown_named(token_text(source, id + 1));
      if (open)
        operand = read_method(self, operand, id + 1, open);
      else if (kind == TOK_ARROW || operand.is_memory)
        operand =
            memory_at(self, combined(self, TOK_PLUS,
                                     kind == TOK_ARROW ? operand.value : operand.address, offset));
      else
        operand = (Term){combined(self, TOK_OTHER, operand.value, offset),
                         combined(self, TOK_PLUS, operand.address, offset)};
    } else if (kind == TOK_STEP) {
      self->at++;
    } else {
      break;
    }
  }
  return operand;
}

static bool is_cast(const TermReader *self, TokenId open) {
  const Source *source = self->source;
  TokenId after = token_skip(source, open);
  if (token_kind(source, open) != TOK_LPAREN || after >= self->end || after < open + 3)
    return false;
  TokenKind last = token_kind(source, after - 2), next = token_kind(source, after);
  return next == TOK_NAME || next == TOK_NUMBER || next == TOK_LPAREN || last == TOK_STAR ||
         last == TOK_AMP || token_keyword(source, after - 2) == KW_BUILTIN_TYPE ||
         str_ends_with(token_text(source, after - 2), STR("_t"));
}

static Term read_unary(TermReader *self) {
  const Source *source = self->source;
  while (self->at < self->end &&
         (is_cast(self, self->at) || token_kind(source, self->at) == TOK_SCOPE ||
          token_kind(source, self->at) == TOK_STEP))
    self->at = token_skip(source, self->at);
  if (self->at >= self->end || self->depth > DEEPEST) {
    self->at = self->end;
    return rvalue(unknown_named(STR("")));
  }
  TokenKind kind = token_kind(source, self->at);
  if (kind != TOK_NOT && kind != TOK_MINUS && kind != TOK_PLUS && kind != TOK_TILDE &&
      kind != TOK_AMP && kind != TOK_STAR)
    return read_postfix(self);
  self->at++;
  self->depth++;
  Term operand = read_unary(self);
  self->depth--;
  if (kind == TOK_AMP) return (Term){operand.address, operand.address, .array = operand.array};
  if (kind == TOK_STAR)
    return (Term){scrambled(self, operand.value), operand.value, true, operand.array};
  ThreadValues value = loaded(self, operand);
  if (kind == TOK_TILDE) return rvalue(combined(self, TOK_CARET, value, same_in_all(-1)));
  return rvalue(combined(self, kind == TOK_NOT ? TOK_EQ : kind, same_in_all(0), value));
}

static Term read_binary(TermReader *self, int least_precedence) {
  Term left = read_unary(self);
  while (self->at < self->end) {
    TokenKind operation = token_kind(self->source, self->at);
    int precedence = binary_precedence(operation);
    if (precedence < least_precedence) break;
    self->at++;
    self->depth++;
    ThreadValues right = loaded(self, read_binary(self, precedence + 1));
    self->depth--;
    Cell array = left.array || left.value.cells ? left.array : left.value.common;
    left = rvalue(combined(self, operation, loaded(self, left), right));
    left.array = operation == TOK_PLUS ? array : 0;
  }
  return left;
}

static Term read_choice(TermReader *self, ThreadValues test) {
  TokenId colon = self->at + 1;
  for (int open = 1; colon < self->end; colon = token_skip(self->source, colon)) {
    TokenKind kind = token_kind(self->source, colon);
    open += (kind == TOK_QUESTION) - (kind == TOK_COLON);
    if (!open || kind == TOK_END) break;
  }
  ThreadValues yes = inner_value(self, (Span){self->at + 1, colon}),
               no = inner_value(self, (Span){colon + 1, self->end});
  if (!divergence_spend(self->frame->divergence, test.count + yes.count + no.count))
    return rvalue(yes);
  return rvalue(values_select(self->arena, test, yes, no));
}

Term read_span(CallFrame *frame, Span span, int depth) {
  enum {
    MOST_WORK = 1 << 16
  }; /* so that one long computation leaves some for the rest of the file */
  Divergence *divergence = frame->divergence;
  if (!depth) divergence->work_before_expression = divergence->work;
  if (span_is_empty(span) || depth > DEEPEST ||
      divergence->work - divergence->work_before_expression > MOST_WORK ||
      !divergence_spend(frame->divergence, span.end - span.first))
    return rvalue(unknown_named(STR("")));
  TermReader reader = {
      frame, frame->routine->source, frame->divergence->arena, span.first, span.end, depth};
  Term operand = read_binary(&reader, 1);
  if (reader.at >= span.end) return operand;
  TokenKind kind = token_kind(reader.source, reader.at);
  if (kind == TOK_QUESTION) return read_choice(&reader, loaded(&reader, operand));
  /* An assignment, a comma, or a declaration in a condition: the value is that of the rest. */
  return rvalue(inner_value(&reader, (Span){reader.at + (kind != TOK_NAME), span.end}));
}

ThreadValues value_of(CallFrame *frame, Span expression) {
  Term operand = read_span(frame, expression, 0);
  if (operand.is_memory && frame->loads)
    VEC_PUSH(frame->divergence->arena, frame->loads, (Location){operand.address, operand.array});
  return operand.value;
}

Location location_of(CallFrame *frame, Span lvalue) {
  Term operand = read_span(frame, lvalue, 0);
  return (Location){operand.address, operand.array};
}

Location pointee_of(CallFrame *frame, Span pointer) {
  Term operand = read_span(frame, pointer, 0);
  return (Location){operand.value, operand.array};
}

uint32_t group_size(CallFrame *frame, Span group) {
  ThreadValues size = value_of(frame, group);
  return !size.cells && size.common > 0 && size.common <= MOST_THREADS ? (uint32_t)size.common : 0;
}
