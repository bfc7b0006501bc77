#include "rules/warps/divergence/turns.h"

#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "rules/warps/divergence/meetings.h"
#include "rules/warps/divergence/rewrite.h"
#include "rules/warps/flow/call_graph.h"

#define IN_TURNS "HIPLS_IN_TURNS"
#define IN_REVERSE_TURNS "HIPLS_IN_REVERSE_TURNS"

enum { DEEPEST = 64, LONGEST_TURN = 4096 };

uint32_t lanes_together(const CallFrame *frame, TokenId id) {
  const Source *source = frame->routine->source;
  TokenId open = source->tokens[id].parent;
  for (int depth = 0; open && depth < DEEPEST; depth++, open = source->tokens[open].parent) {
    uint64_t width;
    if (open > 4 && token_kind(source, open) == TOK_LBRACE &&
        str_in(token_text(source, open - 4), IN_TURNS " " IN_REVERSE_TURNS) &&
        integer_value(token_text(source, open - 2), &width) && width && width <= WARP_LANES)
      return (uint32_t)width;
  }
  return frame->caller ? lanes_together(frame->caller, frame->call) : frame->divergence->wave_size;
}

uint32_t width_with_one(ThreadValues threads, uint32_t count, uint32_t most) {
  uint32_t width = most;
  for (uint32_t thread = 0, previous = UINT32_MAX; thread < count; thread++) {
    if (!value_in(threads, thread)) continue;
    while (previous != UINT32_MAX && previous / width == thread / width) width /= 2;
    previous = thread;
  }
  return width;
}

static bool spans_cases(const Routine *routine, TokenId open, TokenId first, TokenId last) {
  for (TokenId at = first; at < last && at < first + LONGEST_TURN; at++)
    if (routine->source->tokens[at].parent == open && is_case_label(routine->source, at))
      return true;
  return false;
}

/* The statements of the innermost block that holds both tokens. */
static SpanVec block_around(Arena *arena, const Routine *routine, TokenId first, TokenId last) {
  const Source *source = routine->source;
  TokenId open = source->tokens[first].parent;
  while (open && (token_kind(source, open) != TOK_LBRACE || token_partner(source, open) <= last ||
                  spans_cases(routine, open, first, last)))
    open = source->tokens[open].parent;
  if (!open && !routine->is_macro) return (SpanVec){0};
  return statements_of(arena, routine->outline, open ? span_inside(source, open) : routine->block);
}

static size_t statement_with(const SpanVec *statements, TokenId id) {
  size_t index = 0;
  while (index < statements->len && !span_has(statements->items[index], id)) index++;
  return index;
}

/* What may join a turn only so that it can see the turn's locals. */
static bool is_plain_work(const Source *source, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_is_identifier(source, at) && call_open(source, at) &&
        !str_starts_with(token_text(source, at), STR("atomic")))
      return false;
  return true;
}

/*
 * Hoists the locals that later statements use. Returns 0, or the last use of one that cannot be
 * hoisted, as far as which the turn must then reach.
 */
static TokenId hoist_locals(StatementRewrite *rewrite, const SpanVec *block, size_t first,
                            size_t last) {
  Span later = {block->items[last].end, VEC_LAST(block)->end};
  for (size_t i = first; i <= last; i++) {
    TokenId use = last_use_of_declared(rewrite, block->items[i], later);
    if (use && !rewrite_hoist(rewrite, block->items[i])) return use;
  }
  return 0;
}

/*
 * A lane that jumped out of the turn would first wait for the other lanes, perhaps with its lock
 * held. So it only leaves its turn, and jumps afterwards.
 */
typedef struct {
  TokenVec jumps;
  StrVec actions;  /* patterns of the distinct jumps */
  Str result_type; /* of hipls_result; or empty */
  bool ends_routine;
} Exits;

static bool can_break_out(const StatementRewrite *rewrite, TokenId jump) {
  const Construct *around = construct_around(rewrite->routine->outline, jump);
  int loops = 0;
  for (; around && around->whole.first >= rewrite->whole.first; around = around->outer)
    if (around->kind != CONSTRUCT_IF && (++loops > 1 || around->whole.end != rewrite->whole.end))
      return false;
  return true;
}

static bool find_jumps(const StatementRewrite *rewrite, Exits *exits) {
  const Source *source = rewrite->cx->source;
  for (TokenId at = rewrite->whole.first; at < rewrite->whole.end; at++) {
    const Construct *around = construct_around(rewrite->routine->outline, at);
    if (token_is(source, at, "goto") ||
        (is_case_label(source, at) && (!around || around->whole.first < rewrite->whole.first)))
      return false;
    if (token_kind(source, at) != TOK_NAME ||
        !str_in(token_text(source, at), "return break continue") ||
        is_in_lambda(source, rewrite->whole, at))
      continue;
    const Construct *target = jump_target(rewrite->routine->outline, at);
    if (target && target->whole.first >= rewrite->whole.first) continue;
    if (!can_break_out(rewrite, at)) return false;
    VEC_PUSH(rewrite->cx->arena, &exits->jumps, at);
  }
  return true;
}

/* A literal, or a local that outlives the turn. */
static bool is_same_afterwards(const StatementRewrite *rewrite, Span value) {
  const Source *source = rewrite->cx->source;
  for (TokenId at = value.first; at < value.end; at++) {
    TokenId local =
        token_is_identifier(source, at) ? local_declaration_of(rewrite->cx->file, at) : 0;
    if (token_kind(source, at) != TOK_NUMBER &&
        !(at == value.first && token_kind(source, at) == TOK_MINUS) &&
        !str_in(token_text(source, at), "true false nullptr NULL") &&
        !(local && local < rewrite->whole.first &&
          !find_keyword(source, (Span){statement_start(source, local), local}, KW_SHARED)))
      return false;
  }
  return true;
}

static Str result_type(StatementRewrite *rewrite) {
  const Routine *routine = rewrite->routine;
  const Source *source = routine->source;
  TokenId name = routine->is_macro ? 0 : qualified_start(source, routine->name);
  if (!name || !is_plain_type(routine->file, name) ||
      is_in_lambda(source, routine->block, rewrite->whole.first))
    return STR("");
  Type type = declarator_type(source, name);
  TokenId first = name - 1;
  while (token_kind(source, first) == TOK_STAR) first--;
  while (follows_keyword(source, first, KW_BUILTIN_TYPE) ||
         (type.pointers && follows_keyword(source, first, KW_QUALIFIER)))
    first--;
  Span spelling = {first, name};
  bool is_spelled_plainly = str_eq(written_type(source, spelling).name, type.name) &&
                            !is_preceded_by(source, first, TOK_SCOPE) &&
                            !find_keyword(source, spelling, KW_STORAGE);
  /* The head of the function lies outside the edit, so only a type that no fix changes will do. */
  return is_spelled_plainly && !parsed_file_row(&routine->file->parsed, first)
             ? span_text(source, spelling)
             : STR("");
}

static bool defer_jump(StatementRewrite *rewrite, Exits *exits, TokenId jump) {
  Arena *arena = rewrite->cx->arena;
  const Source *source = rewrite->cx->source;
  Span statement = statement_at(rewrite->routine->outline, jump),
       value = {jump + 1, statement.end - 1};
  if (token_kind(source, statement.end - 1) != TOK_SEMICOLON) return false;
  Str action = span_text(source, statement), keeps_result = STR("");
  if (!is_same_afterwards(rewrite, value)) {
    exits->result_type = result_type(rewrite);
    if (!exits->result_type.len || token_kind(source, value.first) == TOK_LBRACE) return false;
    Str quoted = rewrite_quote(rewrite, value);
    keeps_result = str_format(arena, "hipls_result = %.*s; ", STR_ARG(quoted));
    action = STR("return hipls_result;");
  }
  size_t index = 0;
  while (index < exits->actions.len && !str_eq(exits->actions.items[index], action)) index++;
  if (index == exits->actions.len) VEC_PUSH(arena, &exits->actions, action);
  rewrite_splice(
      rewrite, statement,
      str_format(arena, "{ %.*shipls_jump = %zu; break; }", STR_ARG(keeps_result), index + 1));
  /* Each path through a function that gives a value ends in a `return`. */
  exits->ends_routine = rewrite->whole.end + 1 == rewrite->routine->block.end &&
                        !span_is_empty(value) && !rewrite->routine->is_macro;
  return true;
}

/* Takes in a comment at the end, and the rest of an #if that the last statement is under. */
static bool close_range(StatementRewrite *rewrite) {
  const Source *source = rewrite->cx->source;
  Range *range = &rewrite->range;
  uint32_t branch = source_branch_at(source, range->start);
  for (size_t i = source_directive_from(source, range->end);
       source_branch_at(source, range->end) != branch; i++) {
    if (rewrite->is_one_line || i == source->directives.len) return false;
    const Directive *directive = &source->directives.items[i];
    if (directive->next_code > rewrite->whole.end &&
        !parsed_file_is_off_limits(&rewrite->cx->file->parsed, directive->range.start - 1))
      return false;
    range->end = directive->range.end;
    if (directive->branch == branch) return true;
  }
  uint32_t after = range->end;
  while (after < source->text.len && is_blank(source->text.ptr[after])) after++;
  const Range *comment = rewrite->is_one_line ? NULL : comment_at(source, after);
  if (comment) range->end = comment->end;
  return true;
}

static void write_turns(StatementRewrite *rewrite, Fix *fix, Turns turns, const Exits *exits) {
  const Source *source = rewrite->cx->source;
  VEC_EACH (const Str, declaration, &rewrite->hoisted)
    rewrite_line(rewrite, 0, "%.*s", STR_ARG(*declaration));
  int depth = exits->actions.len > 0;
  if (depth) {
    rewrite_line(rewrite, 0, "{");
    rewrite_line(rewrite, 1, "int hipls_jump = 0;");
    if (exits->result_type.len)
      rewrite_line(rewrite, 1, "%.*s hipls_result = {};", STR_ARG(exits->result_type));
  }
  rewrite_line(rewrite, depth, "%s(%u) {", turns.is_reversed ? IN_REVERSE_TURNS : IN_TURNS,
               turns.width);
  rewrite_copy(rewrite, fix, rewrite->range, depth + 1, depth + 1);
  TokenKind last = token_kind(source, rewrite->whole.end - 1);
  if (rewrite->routine->is_macro && last != TOK_SEMICOLON && last != TOK_RBRACE)
    strbuf_add_char(&rewrite->pattern, ';');
  rewrite_line(rewrite, depth, "}");
  for (size_t i = 0; i < exits->actions.len; i++) {
    Str action = exits->actions.items[i];
    if (exits->ends_routine && i + 1 == exits->actions.len)
      rewrite_line(rewrite, 1, "%s%.*s", i ? "" : "(void)hipls_jump; ", STR_ARG(action));
    else
      rewrite_line(rewrite, 1, "if (hipls_jump == %zu) %.*s", i + 1, STR_ARG(action));
  }
  if (depth) rewrite_line(rewrite, 0, "}");
  rewrite_finish(rewrite, fix);
  fix_require(rewrite->cx->arena, fix, REQUIRES_SUPPORT, STR("warp_turns"), rewrite->range.start);
}

bool offer_turns(RuleContext *cx, Finding *finding, CallFrame *frame, Turns turns) {
  const Routine *routine = frame->routine;
  SpanVec block = block_around(cx->arena, routine, turns.first, turns.last);
  size_t first = statement_with(&block, turns.first), last = statement_with(&block, turns.last);
  if (last == block.len || first > last || !divergence_spend(frame->divergence, 4 * block.len))
    return false;
  StatementRewrite rewrite;
  for (TokenId needed;; last = statement_with(&block, needed)) {
    Span whole = {block.items[first].first, block.items[last].end};
    if (whole.end - whole.first > LONGEST_TURN ||
        !divergence_spend(frame->divergence, whole.end - whole.first))
      return false;
    rewrite = rewrite_begin(cx, routine, whole);
    needed = hoist_locals(&rewrite, &block, first, last);
    if (!needed) break;
    if (!is_plain_work(cx->source,
                       (Span){whole.end, block.items[statement_with(&block, needed)].end}))
      return false;
  }
  Exits exits = {0};
  if (widest_meeting(frame, rewrite.whole) > turns.width || !close_range(&rewrite) ||
      !find_jumps(&rewrite, &exits))
    return false;
  VEC_EACH (const TokenId, jump, &exits.jumps)
    if (!defer_jump(&rewrite, &exits, *jump)) return false;
  Str title = turns.width == WARP_LANES ? STR("Let the warps of a wavefront take turns")
                                        : STR("Let the lanes of a wavefront take turns");
  write_turns(&rewrite,
              turns.check.len ? add_review_fix(cx, finding, title, turns.check)
                              : add_safe_fix(cx, finding, title),
              turns, &exits);
  return true;
}
