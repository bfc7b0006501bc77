#include "rules/warps/divergence/branches.h"

#include "model/spelled_types.h"
#include "rules/warps/divergence/meetings.h"
#include "rules/warps/divergence/rewrite.h"

enum { MOST_BRANCHES = 8, LONGEST = 8192 };

typedef struct {
  Span condition; /* empty in the last */
  Range text;     /* without braces */
  Span tokens;
  SpanVec statements;
  TokenVec calls; /* the meetings, each in a statement of its own */
  bool is_rest_of_block,
      has_left; /* the second: a bare `return`, which now waits at the barriers */
} Arm;

typedef struct {
  RuleContext *cx;
  CallFrame *frame;
  Cell mask;
  VEC(Arm) arms;
  const Arm *model; /* whose calls are written */
  bool splits_warp;
} Branching;

Span other_branch(const Routine *routine, const Construct *test) {
  const Source *source = routine->source;
  TokenId block = source->tokens[test->whole.first].parent;
  if (!span_is_empty(test->otherwise) || !final_jump(source, test->body) ||
      token_kind(source, block) != TOK_LBRACE || (test->outer && test->outer->whole.first > block))
    return test->otherwise;
  return (Span){test->whole.end, span_inside(source, block).end};
}

static int compare_tokens(const void *left, const void *right) {
  return compare_sizes(*(const TokenId *)left, *(const TokenId *)right);
}

TokenVec uses_within(const TokenVec *uses, Span span) {
  if (span_is_empty(span) || !uses->len) return (TokenVec){0};
  size_t first = VEC_COUNT_BELOW(uses, &span.first, compare_tokens);
  return (TokenVec){uses->items + first, VEC_COUNT_BELOW(uses, &span.end, compare_tokens) - first};
}

static void add_arm(Branching *self, Span condition, Span tokens, bool is_rest_of_block) {
  const Source *source = self->cx->source;
  Range text = span_range(source, tokens);
  if (is_rest_of_block) {
    text.start = source->tokens[tokens.first - 1].end;
  } else if (token_kind(source, tokens.first) == TOK_LBRACE) {
    text = (Range){text.start + 1, text.end - 1};
  }
  VEC_PUSH(self->cx->arena, &self->arms,
           (Arm){condition, text, tokens,
                 statements_of(self->cx->arena, self->frame->routine->outline, tokens),
                 .is_rest_of_block = is_rest_of_block});
}

static bool is_plain_condition(const Source *source, Span condition) {
  for (TokenId at = condition.first; at < condition.end; at = token_skip(source, at))
    if (token_kind(source, at) == TOK_SEMICOLON || token_kind(source, at) == TOK_ASSIGN ||
        token_kind(source, at) == TOK_COMMA)
      return false;
  return !span_is_empty(condition);
}

static bool find_arms(Branching *self, const Construct *test) {
  const Routine *routine = self->frame->routine;
  for (; self->arms.len < MOST_BRANCHES && is_plain_condition(routine->source, test->condition);) {
    self->splits_warp |= splits(value_of(self->frame, test->condition), WARP_LANES);
    add_arm(self, test->condition, test->body, false);
    Span other = other_branch(routine, test);
    if (span_is_empty(other)) return false;
    const Construct *next = construct_around(routine->outline, other.first);
    if (span_is_empty(test->otherwise) || next->kind != CONSTRUCT_IF ||
        next->whole.first != other.first) {
      add_arm(self, (Span){0}, other, span_is_empty(test->otherwise));
      return true;
    }
    test = next;
  }
  return false;
}

static Span call_tokens(const Source *source, TokenId name) {
  TokenId open = call_open(source, name), end = open ? token_skip(source, open) : name + 1;
  return (Span){is_member_access(source, name) ? object_of(source, name).first
                                               : qualified_start(source, name),
                end};
}

bool is_unconditional_call(const Routine *routine, Span statement, TokenId name) {
  const Source *source = routine->source;
  const Construct *around = construct_around(routine->outline, name);
  if ((around && around->whole.first >= statement.first) ||
      token_kind(source, statement.end - 1) != TOK_SEMICOLON)
    return false;
  Span call = call_tokens(source, name);
  for (TokenId at = statement.first; at < statement.end;
       at = at == call.first ? call.end : at + 1) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_AND || kind == TOK_OR || kind == TOK_QUESTION || kind == TOK_LBRACE ||
        token_is(source, at, "assert") ||
        (kind == TOK_COMMA && source->tokens[at].parent == source->tokens[statement.first].parent))
      return false;
  }
  return true;
}

static bool is_whole_statement(const Source *source, TokenId name) {
  Span call = call_tokens(source, name);
  return statement_start(source, name) == call.first &&
         token_kind(source, call.end) == TOK_SEMICOLON;
}

static bool gives_value(Branching *self, TokenId name) {
  const Routine *callee = routine_called(self->frame->divergence, self->frame->routine, name);
  return callee && !callee->is_macro && find_keyword(callee->source, callee->body, KW_RETURN);
}

static bool find_calls(Branching *self, Arm *arm) {
  const Source *source = self->cx->source;
  VEC_EACH (const Span, statement, &arm->statements) {
    size_t before = arm->calls.len;
    if (token_kind(source, statement->end - 1) == TOK_COLON) return false; /* a label */
    for (TokenId at = statement->first; at < statement->end; at++) {
      Meeting meeting = meeting_at(self->frame, at, REACHES_BARRIER);
      if (!meeting.width && self->splits_warp)
        meeting = meeting_at(self->frame, at, REACHES_WARP_CALL);
      if (!meeting.needs_all && !(self->mask && meeting.mask == self->mask)) continue;
      /* A barrier has no value that could stand in its place. */
      if (token_kind(source, at) != TOK_NAME ||
          (str_in(meeting.operation, "syncthreads syncwarp sync") && !gives_value(self, at) &&
           !is_whole_statement(source, at)))
        return false;
      if (arm->calls.len > before || !is_unconditional_call(self->frame->routine, *statement, at))
        return false;
      VEC_PUSH(self->cx->arena, &arm->calls, at);
    }
  }
  arm->has_left = self->frame->routine->is_kernel && arm->statements.len == 1 &&
                  match_sequence(source, arm->statements.items[0].first, "return ;");
  return true;
}

/* `a ? b : c` must give each thread what its own argument would have given. */
static bool can_choose(FileModel *file, Span a, Span b, bool is_converted) {
  Type one = type_of(file, a), other = type_of(file, b);
  if (one.name.len && str_eq(one.name, other.name) && one.pointers == other.pointers) return true;
  return is_converted && type_rank(one) && type_rank(other) && type_rank(one) <= RANK_UNSIGNED &&
         type_rank(other) <= RANK_UNSIGNED;
}

/* Whether an argument goes to a 32-bit integer, whatever its own type. */
static bool takes_integer(Branching *self, TokenId name, size_t index) {
  Divergence *divergence = self->frame->divergence;
  const Routine *callee = routine_called(divergence, self->frame->routine, name);
  if (!callee) return index != !is_member_access(self->cx->source, name);
  Rank rank = index < callee->parameters.len && callee->parameters.items[index] && !callee->is_macro
                  ? type_rank(type_of_name(callee->file, callee->parameters.items[index]))
                  : RANK_NONE;
  return (rank == RANK_INT || rank == RANK_UNSIGNED) &&
         routines_named(divergence, token_text(self->cx->source, name)).len == 1;
}

static Str test_for(const Branching *self, size_t arm) {
  if (self->arms.len == 2) return arm ? STR("!hipls_branch") : STR("hipls_branch");
  return str_format(self->cx->arena, "hipls_branch == %zu", arm);
}

/* The argument of the common call; empty if the arms' own cannot be joined. */
static Str common_argument(Branching *self, StatementRewrite *rewrite, size_t meeting,
                           size_t index) {
  const Source *source = self->cx->source;
  Arena *arena = self->cx->arena;
  TokenId name = self->model->calls.items[meeting];
  Span model = call_at(arena, source, name).arguments.items[index];
  SpanVec arguments = {0};
  bool differ = false;
  VEC_EACH (const Arm, arm, &self->arms) {
    Span own = arm->has_left
                   ? model
                   : call_at(arena, source, arm->calls.items[meeting]).arguments.items[index];
    if (span_is_empty(own)) return STR("");
    VEC_PUSH(arena, &arguments, own);
    if (str_eq(span_text(source, own), span_text(source, model))) continue;
    differ = true;
    if (!can_choose(self->cx->file, own, model, takes_integer(self, name, index))) return STR("");
  }
  if (!differ) return rewrite_quote(rewrite, model);
  StrBuf choice = {arena};
  for (size_t i = 0; i < arguments.len; i++) {
    Str quoted = rewrite_quote(rewrite, arguments.items[i]);
    if (i + 1 < arguments.len) strbuf_format(&choice, "%s ? ", test_for(self, i).ptr);
    strbuf_format(&choice, "%.*s%s", STR_ARG(quoted), i + 1 < arguments.len ? " : " : "");
  }
  return strbuf_str(&choice);
}

static Span call_head(const Source *source, TokenId name) {
  TokenId open = call_open(source, name);
  return (Span){call_tokens(source, name).first, open ? open : name + 1};
}

/* Only a plain barrier suits the threads that have returned. */
static bool calls_match(const Branching *self, const Arm *arm, TokenId name, size_t meeting) {
  const Source *source = self->cx->source;
  Call model = call_at(self->cx->arena, source, name);
  if (arm->has_left) return token_is(source, name, "__syncthreads");
  TokenId own = arm->calls.items[meeting];
  return str_eq(span_text(source, call_head(source, own)),
                span_text(source, call_head(source, name))) &&
         call_at(self->cx->arena, source, own).arguments.len == model.arguments.len &&
         is_whole_statement(source, own) == is_whole_statement(source, name);
}

/* The statement that all threads run between two parts of their branches; empty if there is none.
 */
static Str common_call(Branching *self, StatementRewrite *rewrite, size_t meeting) {
  const Source *source = self->cx->source;
  Arena *arena = self->cx->arena;
  TokenId name = self->model->calls.items[meeting];
  VEC_EACH (const Arm, arm, &self->arms)
    if (!calls_match(self, arm, name, meeting)) return STR("");
  StrBuf text = {arena};
  if (!is_whole_statement(source, name)) {
    Str result = str_format(arena, "hipls_met%zu", meeting + 1);
    if (str_is(type_of(self->cx->file, call_tokens(source, name)).name, "void")) return STR("");
    strbuf_format(&text, "auto %s = ", result.ptr);
    VEC_EACH (const Arm, arm, &self->arms)
      rewrite_splice(rewrite, call_tokens(source, arm->calls.items[meeting]), result);
  }
  strbuf_add(&text, rewrite_quote(rewrite, call_head(source, name)));
  Call call = call_at(arena, source, name);
  if (call.open) strbuf_add_char(&text, '(');
  for (size_t i = 0; i < call.arguments.len; i++) {
    Str argument = common_argument(self, rewrite, meeting, i);
    if (!argument.len) return argument;
    strbuf_format(&text, "%s%.*s", i ? ", " : "", STR_ARG(argument));
  }
  strbuf_add(&text, call.open ? STR(");") : STR(";"));
  return strbuf_str(&text);
}

static bool hoist_locals(StatementRewrite *rewrite, const Arm *arm) {
  size_t next = 0;
  VEC_EACH (const Span, statement, &arm->statements) {
    while (next < arm->calls.len && arm->calls.items[next] < statement->end) next++;
    if (next == arm->calls.len) break;
    Span later = {statement_start(rewrite->cx->source, arm->calls.items[next]), arm->tokens.end};
    if (last_use_of_declared(rewrite, *statement, later) && !rewrite_hoist(rewrite, *statement))
      return false;
  }
  return true;
}

/* The text of an arm between two of its meetings, without the blanks around it. */
static Range part_of(const Branching *self, const Arm *arm, size_t part) {
  const Source *source = self->cx->source;
  if (arm->has_left) return (Range){0};
  Range range = arm->text;
  if (part < arm->calls.len)
    range.end = source->tokens[statement_start(source, arm->calls.items[part])].start;
  if (part) {
    TokenId name = arm->calls.items[part - 1];
    Range statement = span_range(source, statement_around(source, name));
    range.start = is_whole_statement(source, name) ? statement.end : statement.start;
  }
  const char *text = source->text.ptr;
  bool is_macro = self->frame->routine->is_macro; /* whose lines end in a backslash */
  while (range.start < range.end &&
         (is_space(text[range.start]) || (is_macro && text[range.start] == '\\')))
    range.start++;
  while (range.start < range.end &&
         (is_space(text[range.end - 1]) || (is_macro && text[range.end - 1] == '\\')))
    range.end--;
  return range;
}

/* Each part must stand alone: in a macro and at a comment, a line end matters. */
static bool can_move_parts(const Branching *self, const StatementRewrite *rewrite) {
  const Source *source = self->cx->source;
  uint32_t branch = source_branch_at(source, rewrite->range.start);
  VEC_EACH (const Arm, arm, &self->arms) {
    for (size_t part = 0; part <= arm->calls.len; part++) {
      Str text = str_range(source->text, part_of(self, arm, part));
      if (rewrite->is_one_line &&
          (str_contains(text, STR("//")) || str_find_char(text, '#') != STR_NPOS))
        return false;
    }
    VEC_EACH (const TokenId, call, &arm->calls)
      if (source_branch_at(source, source->tokens[*call].start) != branch) return false;
    if (source_branch_at(source, arm->text.start) != branch ||
        source_branch_at(source, arm->text.end) != branch)
      return false;
  }
  return true;
}

static void write_part(const Branching *self, StatementRewrite *rewrite, Fix *fix, size_t part) {
  size_t written = 0;
  for (size_t i = 0; i < self->arms.len; i++) {
    const Arm *arm = &self->arms.items[i];
    Range range = part_of(self, arm, part);
    if (range.start >= range.end) continue;
    if (written + 1 == self->arms.len)
      rewrite_line(rewrite, 1, "} else {");
    else
      rewrite_line(rewrite, 1, "%sif (%s) {", written ? "} else " : "", test_for(self, i).ptr);
    rewrite_copy(rewrite, fix, range, 2, 1 + arm->is_rest_of_block);
    if (rewrite->routine->is_macro && range.end == rewrite->range.end)
      strbuf_add_char(&rewrite->pattern, ';');
    written++;
  }
  if (written) rewrite_line(rewrite, 1, "}");
}

static void write_branching(const Branching *self, StatementRewrite *rewrite, Fix *fix,
                            const StrVec *calls) {
  StrBuf choice = {self->cx->arena};
  for (size_t i = 0; i + 1 < self->arms.len; i++) {
    Str condition = rewrite_quote(rewrite, self->arms.items[i].condition);
    if (self->arms.len == 2)
      strbuf_add(&choice, condition);
    else
      strbuf_format(&choice, "(%.*s) ? %zu : ", STR_ARG(condition), i);
  }
  if (self->arms.len > 2) strbuf_add_number(&choice, self->arms.len - 1);
  rewrite_line(rewrite, 0, "{");
  rewrite_line(rewrite, 1, "const %s hipls_branch = %s;", self->arms.len == 2 ? "bool" : "int",
               strbuf_str(&choice).ptr);
  VEC_EACH (const Str, declaration, &rewrite->hoisted)
    rewrite_line(rewrite, 1, "%.*s", STR_ARG(*declaration));
  size_t declared = rewrite->pattern.len;
  for (size_t part = 0; part <= calls->len; part++) {
    write_part(self, rewrite, fix, part);
    if (part < calls->len) rewrite_line(rewrite, 1, "%s", calls->items[part].ptr);
  }
  if (!str_contains(str_skip(strbuf_str(&rewrite->pattern), declared), STR("hipls_branch")))
    rewrite_line(rewrite, 1, "(void)hipls_branch;");
  rewrite_line(rewrite, 0, "}");
  rewrite_finish(rewrite, fix);
}

bool offer_common_meetings(RuleContext *cx, Finding *finding, CallFrame *frame,
                           const Construct *test, Cell mask) {
  Branching self = {cx, frame, mask};
  if (!find_arms(&self, test)) return false;
  self.model = VEC_LAST(&self.arms);
  Span whole = {test->whole.first, self.model->tokens.end};
  if (whole.end - whole.first > LONGEST ||
      !divergence_spend(frame->divergence, 8 * (size_t)(whole.end - whole.first)) ||
      (self.model->is_rest_of_block && self.arms.len > 2))
    return false;
  VEC_EACH (Arm, arm, &self.arms)
    if (!find_calls(&self, arm)) return false;
  /* With anything after the branches, the threads that returned would run it. */
  bool ends_kernel = whole.end + 1 == frame->routine->block.end && !test->outer;
  StatementRewrite rewrite = rewrite_begin(cx, frame->routine, whole);
  VEC_EACH (const Arm, arm, &self.arms)
    if ((arm->has_left ? !ends_kernel : arm->calls.len != self.model->calls.len) ||
        !hoist_locals(&rewrite, arm))
      return false;
  if (!self.model->calls.len || !can_move_parts(&self, &rewrite)) return false;
  StrVec calls = {0};
  for (size_t meeting = 0; meeting < self.model->calls.len; meeting++) {
    VEC_PUSH(cx->arena, &calls, common_call(&self, &rewrite, meeting));
    if (!VEC_LAST(&calls)->len) return false;
  }
  write_branching(
      &self, &rewrite,
      add_safe_fix(cx, finding, STR("Let all threads make one call between the branches")), &calls);
  return true;
}
