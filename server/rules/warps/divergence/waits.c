#include "rules/warps/divergence/waits.h"

#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"

enum { DEEPEST = 3, MOST_EXITS = 16, MOST_USES = 64 };

/* The uses in the loop that may change the local which `name` refers to. */
static TokenVec writes_in_loop(CallFrame *frame, const Construct *loop, TokenId name) {
  const Source *source = frame->routine->source;
  TokenVec writes = {0};
  TokenId local =
      token_is_identifier(source, name) ? local_declaration_of(frame->routine->file, name) : 0;
  for (TokenId use = local; use && use >= local && use < loop->whole.end &&
                            writes.len < MOST_USES && divergence_spend(frame->divergence, 1);
       use = source->tokens[use].link) {
    bool is_lent = is_preceded_by(source, use, TOK_AMP) &&
                   is_whole_argument(source, (Span){use - 1, use + 1}) &&
                   !find_keyword(source, (Span){statement_start(source, local), local}, KW_SHARED);
    if (span_has(loop->repeated, use) && (is_lent || !span_is_empty(value_written(source, use))))
      VEC_PUSH(frame->divergence->arena, &writes, use);
  }
  return writes;
}

/* `counts_only` leaves out what happens under an `if`, such as a count of the work that is done. */
static bool moves(CallFrame *frame, const Construct *loop, Span span, bool counts_only, int depth) {
  const Source *source = frame->routine->source;
  for (TokenId at = span.first; at < span.end && divergence_spend(frame->divergence, 1); at++) {
    TokenVec writes = writes_in_loop(frame, loop, at);
    VEC_EACH (const TokenId, use, &writes) {
      if (counts_only && construct_around(frame->routine->outline, *use) != loop) continue;
      Span value = value_written(source, *use);
      if (depth == DEEPEST || value.first <= *use ||
          is_followed_by(source, *use, TOK_COMPOUND_ASSIGN) ||
          moves(frame, loop, value, counts_only, depth + 1))
        return true;
    }
  }
  return false;
}

bool moves_in_loop(CallFrame *frame, const Construct *loop, Span span) {
  return moves(frame, loop, span, false, 0);
}

static void add_exit(CallFrame *frame, SpanVec *exits, Span span) {
  VEC_EACH (const Span, known, exits)
    if (span_has(*known, span.first)) return;
  if (!span_is_empty(span) && exits->len < MOST_EXITS)
    VEC_PUSH(frame->divergence->arena, exits, span);
}

static void add_conditions(CallFrame *frame, SpanVec *exits, const Construct *loop, TokenId id) {
  const Construct *around = construct_around(frame->routine->outline, id);
  for (int seen = 0; around && around != loop && seen < MOST_EXITS; seen++, around = around->outer)
    if (around->kind != CONSTRUCT_LOOP) add_exit(frame, exits, around->condition);
}

/* In `while (!done)`, only what has been compared with a bound can count turns. */
static bool counts_turns(CallFrame *frame, const Construct *loop) {
  const Source *source = frame->routine->source;
  for (TokenId at = loop->condition.first; at < loop->condition.end; at++) {
    if (moves(frame, loop, span_of(at), true, 0)) return true;
    if (is_called(source, at)) at = token_skip(source, at + 1) - 1;
  }
  return false;
}

SpanVec loop_exits(CallFrame *frame, const Construct *loop) {
  const Routine *routine = frame->routine;
  const Source *source = routine->source;
  SpanVec exits = {0};
  if (loop->is_over_range || counts_turns(frame, loop) ||
      !divergence_spend(frame->divergence, loop->whole.end - loop->whole.first))
    return exits;
  add_exit(frame, &exits, loop->condition);
  for (TokenId at = loop->body.first; at < loop->body.end; at++) {
    bool is_jump = token_keyword(source, at) == KW_JUMP;
    if (token_keyword(source, at) == KW_RETURN || (is_jump && token_is(source, at, "goto")) ||
        (is_jump && jump_target(routine->outline, at) == loop))
      add_conditions(frame, &exits, loop, at);
  }
  for (size_t i = 0; i < exits.len; i++)
    for (TokenId at = exits.items[i].first; at < exits.items[i].end; at++) {
      TokenVec writes = writes_in_loop(frame, loop, at);
      VEC_EACH (const TokenId, use, &writes) {
        add_exit(frame, &exits, value_written(source, *use));
        add_conditions(frame, &exits, loop, *use);
      }
    }
  return exits;
}

static Str method_operation(Str name) {
  static const Str METHODS[][2] = {
      {STR_INIT("store"), STR_INIT("Store")},
      {STR_INIT("clear"), STR_INIT("Store")},
      {STR_INIT("exchange"), STR_INIT("Exch")},
      {STR_INIT("test_and_set"), STR_INIT("Exch")},
      {STR_INIT("compare_exchange_strong"), STR_INIT("CAS")},
      {STR_INIT("compare_exchange_weak"), STR_INIT("CAS")},
      {STR_INIT("fetch_add"), STR_INIT("Add")},
      {STR_INIT("fetch_sub"), STR_INIT("Sub")},
  };
  for (size_t i = 0; i < COUNT_OF(METHODS); i++)
    if (str_eq(name, METHODS[i][0])) return METHODS[i][1];
  return STR("");
}

bool atomic_call_at(CallFrame *frame, TokenId name, AtomicCall *call) {
  const Source *source = frame->routine->source;
  if (!token_is_identifier(source, name) || !is_called(source, name)) return false;
  Str text = token_text(source, name), rest = str_skip(text, strlen("atomic"));
  bool is_method = is_member_access(source, name);
  Str operation = is_method ? method_operation(text)
                  : str_in(text, "__stcg __stwt hipls_stcg hipls_stwt hipls_store") ? STR("Store")
                  : str_starts_with(text, STR("atomic")) ? str_cut(&rest, '_')
                                                         : STR("");
  if (!str_in(operation, "CAS Exch Or And Xor Add Sub Inc Dec Min Max Store") ||
      (is_method && routine_called(frame->divergence, frame->routine, name)))
    return false;
  *call = (AtomicCall){operation,
                       .operands = call_at(frame->divergence->arena, source, name).arguments};
  if (is_method) {
    Span object = object_of(source, name);
    call->target = is_preceded_by(source, name, TOK_ARROW) ? pointee_of(frame, object)
                                                           : location_of(frame, object);
    return true;
  }
  if (call->operands.len < 2) return false;
  call->target = pointee_of(frame, call->operands.items[0]);
  call->operands = (SpanVec){call->operands.items + 1, call->operands.len - 1};
  return true;
}

/* False for an atomic that only reads, such as `atomicAdd(word, 0)`. */
static bool atomic_store(CallFrame *frame, const AtomicCall *call, Store *store) {
  store->target = call->target;
  store->is_attempt = str_is(call->operation, "CAS");
  if (call->operands.len <= store->is_attempt) return !store->is_attempt;
  store->value = value_of(frame, call->operands.items[store->is_attempt]);
  if (store->is_attempt)
    return !values_agree(store->value, value_of(frame, call->operands.items[0]));
  store->adds = str_in(call->operation, "Add Inc");
  if (str_is(call->operation, "Inc")) store->value = same_in_all(1);
  return !str_in(call->operation, "Add Sub Or Xor") || !values_agree(store->value, same_in_all(0));
}

/* What an assignment or a step changes. */
static Span target_of(const Source *source, TokenId operation) {
  TokenKind after = token_kind(source, operation + 1);
  if (token_kind(source, operation) == TOK_STEP &&
      (after == TOK_NAME || after == TOK_STAR || after == TOK_LPAREN))
    return operand_after(source, operation);
  TokenId first = operation, least = statement_start(source, operation);
  for (TokenKind kind; kind = token_kind(source, first - 1),
                       first > least && !kind_opens(kind) && kind != TOK_ASSIGN &&
                           kind != TOK_COMMA && kind != TOK_SEMICOLON && kind != TOK_COLON &&
                           kind != TOK_QUESTION;)
    first = token_skip_back(source, first - 1) + 1;
  return (Span){first, operation};
}

static bool plain_store(CallFrame *frame, TokenId operation, Store *store) {
  const Source *source = frame->routine->source;
  TokenKind kind = token_kind(source, operation);
  if ((kind != TOK_ASSIGN && kind != TOK_COMPOUND_ASSIGN && kind != TOK_STEP) ||
      (token_is_identifier(source, operation - 1) && declares_local(source, operation - 1)))
    return false;
  Span target = target_of(source, operation);
  store->target = location_of(frame, target);
  store->adds = token_is(source, operation, "++") || token_is(source, operation, "+=");
  Span value = {operation + 1, operation + 1};
  for (TokenKind next;
       next = token_kind(source, value.end),
       next != TOK_END && next != TOK_SEMICOLON && next != TOK_COMMA && !kind_closes(next);)
    value.end = token_skip(source, value.end);
  TokenId plus = value.first + (target.end - target.first);
  if (kind == TOK_ASSIGN && plus < value.end && token_kind(source, plus) == TOK_PLUS &&
      str_eq(span_text(source, target), span_text(source, (Span){value.first, plus}))) {
    store->adds = true;
    value.first = plus + 1;
  }
  store->value = kind == TOK_STEP ? same_in_all(1) : value_of(frame, value);
  return true;
}

static void add_stores(CallFrame *frame, Span span, TokenId site, int depth, StoreVec *stores) {
  const Routine *routine = frame->routine;
  for (TokenId at = span.first; at < span.end && divergence_spend(frame->divergence, 4); at++) {
    if (!is_compiled_use(&routine->file->parsed, at)) continue;
    Store store = {site ? site : at, frame, at};
    AtomicCall call;
    bool is_atomic = atomic_call_at(frame, at, &call);
    if (is_atomic ? atomic_store(frame, &call, &store) : plain_store(frame, at, &store))
      VEC_PUSH(frame->divergence->arena, stores, store);
    CallFrame *callee = is_atomic || depth == DEEPEST ? NULL : frame_enter(frame, at);
    if (callee) add_stores(callee, callee->routine->body, store.site, depth + 1, stores);
  }
}

StoreVec stores_in(CallFrame *frame, Span span) {
  StoreVec stores = {0};
  add_stores(frame, span, 0, 0, &stores);
  return stores;
}
