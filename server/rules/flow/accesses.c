#include "rules/flow/accesses.h"

#include "rules/flow/expressions.h"
#include "rules/flow/toolkit_uses.h"

enum { DEEPEST = 12 };

static void note(MemoryAccesses *self, MemoryAccess access) {
  self->all |= access;
  if (!self->first) self->first = access;
}

static void add_use(MemoryAccesses *self, FlowSpan use, int depth);

/* Of a function of the toolkit or of C's library. */
static MemoryAccess known_access(FlowSpan callee, size_t index) {
  Str name = flow_toolkit_name(callee);
  if (str_starts_with(flow_text(callee), STR("atomic"))) name = flow_text(callee);
  if (str_ends_with(name, STR("_system")) || str_ends_with(name, STR("_block")))
    name.len = str_find_last_char(name, '_');
  if (!index && str_in(name, "atomicAdd atomicSub atomicOr atomicXor atomicInc unsafeAtomicAdd"))
    return MEMORY_ADDED_TO;
  if (str_in(name, "free hipFree hipFreeAsync hipHostFree")) return MEMORY_FREED;
  if (str_is(name, "__ldg")) return MEMORY_READ;
  if (str_is(name, "memset") || str_starts_with(name, STR("hipMemset"))) return MEMORY_WRITTEN;
  if (str_in(name, "memcpy memmove") || str_starts_with(name, STR("hipMemcpy")))
    return index ? MEMORY_READ : MEMORY_WRITTEN;
  if (str_starts_with(name, STR("hipfftExec"))) return index == 1 ? MEMORY_READ : MEMORY_WRITTEN;
  return MEMORY_ESCAPES;
}

static void add_argument(MemoryAccesses *self, FlowSpan callee, size_t index, int depth) {
  MemoryAccess known = known_access(callee, index);
  FlowSpanVec bodies = known == MEMORY_ESCAPES ? flow_bodies(callee) : (FlowSpanVec){0};
  if (!bodies.len) note(self, known);
  VEC_EACH (const FlowSpan, body, &bodies) {
    if (!parameter_name(body->frame->routine, index)) note(self, MEMORY_ESCAPES);
    FlowSpanVec uses = flow_parameter_uses(*body, index);
    VEC_EACH (const FlowSpan, use, &uses) add_use(self, *use, depth + 1);
  }
}

/* `other = pointer`: the uses of a local count too. */
static void add_copy(MemoryAccesses *self, FlowSpan target, int depth) {
  const Source *source = target.file->source;
  TokenId id = target.span.first, declaration = flow_declaration(target.file, id);
  if (!declaration) {
    note(self, MEMORY_ESCAPES);
    return;
  }
  TokenId end = local_scope(source, declaration).end;
  for (TokenId use = source->tokens[id].link; use && use < end && flow_step(target.file->flow);
       use = source->tokens[use].link)
    if (flow_declaration(target.file, use) == declaration)
      add_use(self, flow_at(target, use), depth + 1);
}

static bool may_change_argument(FlowSpan element) {
  size_t index;
  FlowSpanVec bodies = flow_bodies(flow_callee_of(element, &index));
  VEC_EACH (const FlowSpan, body, &bodies)
    if (parameter_is_alias(body->frame->routine, index)) return true;
  return false;
}

static MemoryAccess element_access(FlowSpan element) {
  const Source *source = element.file->source;
  Span span = element.span;
  Str after = token_text(source, span.end);
  if (str_is(after, "="))
    return str_starts_with(span_text(source, assigned_value(source, span.end - 1)),
                           str_concat(element.file->flow->arena, flow_text(element), STR(" + ")))
               ? MEMORY_ADDED_TO
               : MEMORY_WRITTEN;
  if (str_in(after, "+= -= |= ^= ++ --") || is_preceded_by(source, span.first, TOK_STEP))
    return MEMORY_ADDED_TO;
  bool is_bound = is_preceded_by(source, span.first, TOK_ASSIGN) &&
                  is_preceded_by(source, span.first - 2, TOK_AMP);
  return is_bound || str_is(after, "(") || may_change_argument(element) ? MEMORY_ESCAPES
                                                                        : MEMORY_READ;
}

/* Past the subscripts and members that follow. */
static TokenId element_end(const Source *source, TokenId at) {
  for (;;) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_LBRACKET)
      at = token_skip(source, at);
    else if ((kind == TOK_DOT || kind == TOK_ARROW) && is_followed_by(source, at, TOK_NAME))
      at += 2;
    else
      return at;
  }
}

static void add_pointer(MemoryAccesses *self, FlowSpan pointer, int depth) {
  const Source *source = pointer.file->source;
  Span span = pointer.span;
  size_t index;
  FlowSpan callee = flow_callee_of(pointer, &index);
  TokenKind before = token_kind(source, span.first - 1), after = token_kind(source, span.end);
  bool is_deleted = follows_word(source, span.first, "delete") ||
                    (before == TOK_RBRACKET && follows_word(source, span.first - 2, "delete"));
  bool is_only_looked_at =
      before == TOK_NOT || before == TOK_EQ || before == TOK_NE || after == TOK_EQ ||
      after == TOK_NE || after == TOK_AND || after == TOK_COMPOUND_ASSIGN || after == TOK_STEP ||
      (before == TOK_LPAREN && follows_word(source, span.first - 1, "if sizeof"));
  if (callee.file)
    add_argument(self, callee, index, depth);
  else if (is_deleted)
    note(self, MEMORY_FREED);
  else if (before == TOK_ASSIGN && token_is_identifier(source, span.first - 2))
    add_copy(self, flow_at(pointer, span.first - 2), depth);
  else if (!is_only_looked_at)
    note(self, MEMORY_ESCAPES);
}

static void add_use(MemoryAccesses *self, FlowSpan use, int depth) {
  FileModel *model = use.file->model;
  const Source *source = model->source;
  Span span = {postfix_start(source, use.span.end), use.span.end};
  for (; depth < DEEPEST && flow_step(use.file->flow); depth++) {
    span = with_casts(model, span);
    TokenKind after = token_kind(source, span.end);
    bool is_starred =
        is_preceded_by(source, span.first, TOK_STAR) && is_prefix_operator(model, span.first - 1);
    if (after == TOK_LBRACKET || after == TOK_ARROW || is_starred) {
      bool is_indexed = after == TOK_LBRACKET || after == TOK_ARROW;
      span = with_casts(model, (Span){span.first - !is_indexed, element_end(source, span.end)});
      span.end = element_end(source, span.end);
      if (is_preceded_by(source, span.first, TOK_AMP) &&
          is_prefix_operator(model, span.first - 1)) {
        span.first--;
        continue;
      }
      note(self, element_access(flow_part(use, span)));
      return;
    }
    if (after != TOK_PLUS && after != TOK_MINUS) {
      add_pointer(self, flow_part(use, span), depth);
      return;
    }
    span.end = right_operand(model, span.end).end;
  }
  note(self, MEMORY_ESCAPES);
}

MemoryAccesses flow_accesses(FlowSpan use) {
  MemoryAccesses self = {0};
  add_use(&self, use, 0);
  return self;
}
