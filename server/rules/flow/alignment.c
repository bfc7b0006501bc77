#include "rules/flow/alignment.h"

#include "rules/flow/expressions.h"

enum { DEEPEST = 16 };

static uint64_t lowest_bit(uint64_t number) {
  number |= ALIGNMENT_LIMIT;
  return number & (0 - number);
}

static Alignment product(Alignment a, Alignment b) {
  VEC_EACH (const FlowSpan, factor, &b.factors)
    VEC_PUSH(factor->file->flow->arena, &a.factors, *factor);
  return (Alignment){lowest_bit(a.multiple * b.multiple), a.is_rounded && b.is_rounded,
                     a.is_opaque || b.is_opaque, a.factors};
}

static Alignment alignment_of(FlowSpan expression, int depth) {
  FlowSpan value = depth < DEEPEST ? flow_value(expression) : (FlowSpan){0};
  if (!value.file) return (Alignment){1, .is_opaque = true};
  Value number = flow_number(value);
  if (number.is_known) return (Alignment){lowest_bit((uint64_t)number.number), true};
  const Source *source = value.file->source;
  TokenId operation = main_operator(value.file->model, value.span);
  if (!operation) {
    /* A variable that is set in several steps may be rounded by one of them. */
    TokenId variable = named_variable(source, value.span);
    FlowAssignmentVec set =
        variable ? flow_assignments(flow_token(value, variable), false) : (FlowAssignmentVec){0};
    bool is_count = variable && (!set.len || (set.len == 1 && set.items[0].kind == SET_BY_CALLER));
    Alignment alignment = {1, .is_opaque = !is_count};
    VEC_PUSH(value.file->flow->arena, &alignment.factors, value);
    return alignment;
  }
  FlowSpan before = flow_span(value, (Span){value.span.first, operation});
  FlowSpan after = flow_span(value, (Span){operation + 1, value.span.end});
  Value constant = flow_number(after);
  TokenKind kind = token_kind(source, operation);
  if (constant.is_known && kind == TOK_AMP)
    return (Alignment){lowest_bit((uint64_t)constant.number), true};
  /* `(n + 31) / 32`, which is about to be multiplied. */
  FlowSpan dividend = flow_value(before);
  if (constant.is_known && (kind == TOK_SLASH || kind == TOK_SHR) && dividend.file &&
      str_in(token_text(dividend.file->source, main_operator(dividend.file->model, dividend.span)),
             "+ -"))
    return (Alignment){1, true};
  if (constant.is_known && kind == TOK_SHL && (uint64_t)constant.number < 64)
    return product(alignment_of(before, depth + 1),
                   (Alignment){lowest_bit(1ULL << constant.number), true});
  if (kind != TOK_STAR && kind != TOK_PLUS) return (Alignment){1, .is_opaque = true};
  Alignment a = alignment_of(before, depth + 1), b = alignment_of(after, depth + 1);
  if (kind == TOK_STAR) return product(a, b);
  return (Alignment){a.multiple < b.multiple ? a.multiple : b.multiple,
                     a.is_rounded && b.is_rounded, a.is_opaque || b.is_opaque};
}

Alignment flow_alignment(FlowSpan expression) { return alignment_of(expression, 0); }
