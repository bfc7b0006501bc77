#include "base/lines.h"
#include "model/spelled_types.h"
#include "rules/warps/analysis/cub_names.h"
#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/branches.h"
#include "rules/warps/divergence/meetings.h"

enum { DEEPEST = 2, MOST_USES = 64 };

/* A call that works in a block's temporary storage. */
typedef struct {
  TokenId name;
  Cell storage; /* its address; 0 if the call ends with a barrier of its own */
} Collective;

typedef VEC(Collective) CollectiveVec;

/* Loads and stores use their storage only to transpose. */
static bool needs_storage(Str class_name, Str definition) {
  return str_in(class_name, BLOCK_CLASSES) && (!str_in(class_name, "BlockLoad BlockStore") ||
                                               str_contains(definition, STR("TRANSPOSE")));
}

static bool is_defined_as_class(FileModel *file, TokenId alias) {
  const Source *source = file->source;
  Span statement = statement_around(source, alias);
  for (TokenId at = statement.first; at < statement.end; at++)
    if (is_followed_by(source, at, TOK_LT) &&
        needs_storage(token_text(source, at), span_text(source, statement)))
      return is_cub_name(file, at);
  return false;
}

static bool is_block_class(FileModel *file, TokenId name) {
  const Source *source = file->source;
  Str text = token_text(source, name);
  TokenId local = local_declaration_of(file, name);
  if (local)
    return str_in(token_text(source, statement_start(source, local)), "typedef using") &&
           is_defined_as_class(file, local);
  if (is_followed_by(source, name, TOK_LT) && is_cub_name(file, name))
    return needs_storage(text, span_text(source, template_arguments(source, name)));
  VisibleVec declarations = lookup_declared(file, text);
  const Visible *seen = declarations.len == 1 ? declarations.items : NULL;
  if (!seen || seen->declared->declares != DECLARES_ALIAS) return false;
  if (seen->is_here) return is_defined_as_class(file, seen->declared->token);
  return needs_storage(seen->declared->type.name, seen->declared->value) &&
         !lookup_declared(file, seen->declared->type.name).len;
}

static bool is_union(FileModel *file, Span object) {
  const Source *source = file->source;
  TokenId name = span_last(object);
  if (!token_is_identifier(source, name)) return false;
  int seen = 0;
  EACH_USE (use, source, token_text(source, name)) {
    if (use > name || ++seen > MOST_USES) break;
    TokenId open = is_preceded_by(source, use, TOK_RBRACE) ? token_partner(source, use - 1) : 0;
    if (open > 2 &&
        (follows_word(source, open, "union") || follows_word(source, open - 1, "union")))
      return true;
  }
  return follows_word(source, source_first_use(source, type_of_name(file, name).name), "union");
}

static Cell storage_of(CallFrame *frame, TokenId open) {
  const Source *source = frame->routine->source;
  Span storage = span_inside(source, open), object = object_of(source, span_last(storage));
  if (span_is_empty(storage)) return 0;
  bool is_shared = !span_is_empty(object) && is_union(frame->routine->file, object);
  return value_in(location_of(frame, is_shared ? object : storage).address, 0);
}

static void add_collectives(CallFrame *frame, Span span, int depth, CollectiveVec *found);

/* `InitHistogram` only clears the counters that it is given. */
static bool works_in_storage(const Source *source, TokenId method) {
  return method && !token_is(source, method, "InitHistogram");
}

/* `Reduce(storage).Sum(…)`, or each `reduce.Sum(…)` after `Reduce reduce(storage)`. */
static void add_class_use(CallFrame *frame, TokenId type, TokenId open, CollectiveVec *found) {
  const Source *source = frame->routine->source;
  Arena *arena = frame->divergence->arena;
  Cell storage = storage_of(frame, open);
  if (open == call_open(source, type)) {
    TokenId method = member_of(source, token_partner(source, open));
    if (works_in_storage(source, method)) VEC_PUSH(arena, found, (Collective){method, storage});
    return;
  }
  Span scope = local_scope(source, open - 1);
  for (TokenId use = source->tokens[open - 1].link; span_has(scope, use);
       use = source->tokens[use].link)
    if (works_in_storage(source, member_of(source, use)))
      VEC_PUSH(arena, found, (Collective){member_of(source, use), storage});
}

static void add_helper_use(CallFrame *frame, TokenId name, int depth, CollectiveVec *found) {
  CallFrame *callee = depth < DEEPEST ? frame_enter(frame, name) : NULL;
  CollectiveVec inner = {0};
  if (callee) add_collectives(callee, callee->routine->body, depth + 1, &inner);
  if (inner.len)
    VEC_PUSH(frame->divergence->arena, found,
             (Collective){name, inner.len > 1 || barrier_in(callee, callee->routine->body)
                                    ? 0
                                    : inner.items[0].storage});
}

static void add_collectives(CallFrame *frame, Span span, int depth, CollectiveVec *found) {
  const Routine *routine = frame->routine;
  for (TokenId at = span.first; at < span.end && divergence_spend(frame->divergence, 1); at++) {
    TokenId open =
        token_is_identifier(routine->source, at) && !is_member_access(routine->source, at)
            ? arguments_open(routine->source, at)
            : 0;
    if (!open || !is_compiled_use(&routine->file->parsed, at)) continue;
    if (is_block_class(routine->file, at))
      add_class_use(frame, at, open, found);
    else if (reaches(frame->divergence, routine->source, at, REACHES_BLOCK_CLASS))
      add_helper_use(frame, at, depth, found);
  }
  VEC_SORT_BY(found, Collective, name);
}

/* A group whose size is not in sight may be the block, too. */
static bool may_synchronise(CallFrame *frame, Span span) {
  return widest_meeting(frame, span) == MOST_THREADS ||
         str_contains_ignoring_case(span_text(frame->routine->source, span), "sync(");
}

/* Whether `call` opens a loop whose last collective leaves the same storage in use. */
static bool follows_itself(CallFrame *frame, const CollectiveVec *calls, const Collective *call) {
  const Construct *loop = construct_around(frame->routine->outline, call->name);
  while (loop && loop->kind != CONSTRUCT_LOOP) loop = loop->outer;
  if (!loop || !span_has(loop->body, call->name) ||
      (!span_is_empty(loop->condition) &&
       values_agree(value_of(frame, loop->condition), same_in_all(0))))
    return false;
  const Collective *last = call;
  while (last != VEC_LAST(calls) && last[1].name < loop->whole.end) last++;
  bool is_first = call == calls->items || call[-1].name < loop->whole.first;
  return is_first && last->storage == call->storage &&
         !may_synchronise(frame, (Span){loop->whole.first, call->name}) &&
         !may_synchronise(frame, (Span){last->name + 1, loop->whole.end});
}

/* Whether one run of the routine can make both calls. */
static bool can_follow(const Routine *routine, TokenId earlier, TokenId later) {
  const Source *source = routine->source;
  const Construct *around = construct_around(routine->outline, earlier);
  if (branching_between(routine->outline, earlier, later) ||
      source_crosses_branches(source, span_range(source, (Span){earlier, later})) ||
      token_keyword(source, statement_start(source, earlier)) == KW_RETURN)
    return false;
  if (around && around->kind == CONSTRUCT_SWITCH) return false;
  return !around || span_has(around->whole, later) || !final_jump(source, around->body);
}

static void report_reuse(RuleContext *cx, const Routine *routine, TokenId name, TokenId earlier) {
  const Source *source = cx->source;
  Finding *finding =
      report(cx, SEVERITY_WARNING, token_range(source, name),
             "This call reuses the temporary storage of %s with no barrier between, so a fast "
             "wavefront can overwrite what a slow one still reads. Call __syncthreads() first",
             earlier ? "the collective before it" : "its own previous turn of the loop");
  if (earlier)
    add_related(cx, finding, token_range(source, earlier), STR("The storage is used here"));
  Span statement = statement_around(source, name);
  if (span_has(statement, earlier) || !is_unconditional_call(routine, statement, name)) return;
  Range range = span_range(source, statement);
  Str indent = line_indent(source->text, range.start);
  Fix *fix = add_safe_fix(cx, finding, STR("Insert __syncthreads()"));
  TokenKind before = token_kind(source, statement.first - 1);
  if (before != TOK_SEMICOLON && before != TOK_LBRACE && before != TOK_RBRACE)
    fix_wrap(cx->arena, fix, range, STR("{ __syncthreads(); $0 }"));
  else if (routine->is_macro || line_start(source->text, range.start) + indent.len != range.start)
    fix_insert(cx->arena, fix, range.start, STR("__syncthreads(); "));
  else
    fix_insert(cx->arena, fix, range.start,
               str_concat(cx->arena, STR("__syncthreads();\n"), indent));
}

static void check_routine(RuleContext *cx, CallFrame *frame) {
  const Routine *routine = frame->routine;
  CollectiveVec calls = {0};
  add_collectives(frame, routine->body, 0, &calls);
  VEC_EACH (const Collective, call, &calls) {
    const Collective *previous = call == calls.items ? NULL : call - 1;
    if (!call->storage) continue;
    if (previous && previous->storage == call->storage &&
        can_follow(routine, previous->name, call->name) &&
        !may_synchronise(frame, (Span){previous->name + 1, call->name}))
      report_reuse(cx, routine, call->name, previous->name);
    else if (follows_itself(frame, &calls, call))
      report_reuse(cx, routine, call->name, 0);
  }
}

static void check(RuleContext *cx) {
  Divergence *divergence = divergence_of(cx);
  TokenVec uses = uses_reaching(divergence, REACHES_BLOCK_CLASS);
  for (size_t i = 0; i < uses.len;) {
    Routine *routine = routine_around(divergence, uses.items[i]);
    check_routine(cx, frame_of(divergence, routine));
    i += uses_within(&uses, routine->body).len;
  }
}

const Rule rule_cub_storage = {
    .code = "cub-storage",
    .check = check,
};
