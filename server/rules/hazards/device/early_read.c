/* A thread reads its element before the test that it has one. NVIDIA's GPUs seldom fault there. */
#include "base/lines.h"
#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/origins.h"

enum { MOST_STATEMENTS = 32, DEEPEST = 4 };

/* An `if` among the first statements of a function, and the declarations just before it. */
typedef struct {
  FlowSpan function; /* its body */
  Span declarations;
  TokenId keyword;
  Span test;
  bool leaves; /* it returns at once; otherwise it holds all the rest of the function */
} BoundsTest;

static bool is_thread_index(FlowSpan name, void *unused) {
  (void)unused;
  return str_in(flow_text(name), "threadIdx blockIdx thread_rank");
}

static bool varies_by_thread(FlowSpan value) {
  return flow_origin(value, &(FlowTrace){FOLLOW_OPERANDS, is_thread_index}).file != NULL;
}

static bool is_index_in_block(FlowSpan name, void *unused) {
  (void)unused;
  return str_in(flow_text(name), "threadIdx thread_rank");
}

/* A grid is rounded up to whole blocks, so it has spare threads, but seldom a spare block. */
static bool varies_in_block(FlowSpan value) {
  return flow_origin(value, &(FlowTrace){FOLLOW_OPERANDS, is_index_in_block}).file != NULL;
}

/* Whether `index` rises with the variable, with nothing that would clamp or wrap it. */
static bool grows_with(FlowSpan index, TokenId variable, int depth) {
  const Source *source = index.file->source;
  bool has_variable = false;
  for (TokenId at = index.span.first; at < index.span.end; at++) {
    TokenKind kind = token_kind(source, at);
    if (kind != TOK_NAME && kind != TOK_NUMBER &&
        !str_in(token_text(source, at), "+ * ( ) . << ->"))
      return false;
    if (is_called(source, at)) return false;
    FlowSpan value = depth < DEEPEST && flow_declaration(index.file, at)
                         ? flow_value_step(flow_token(index, at))
                         : (FlowSpan){0};
    has_variable |=
        flow_same_variable(index.file, at, variable) ||
        (value.file == index.file && !value.frame && grows_with(value, variable, depth + 1));
  }
  return has_variable;
}

/* `name[…]` in an initialiser, where `name` is a pointer that the function was given. */
static bool reads_given_memory(const BoundsTest *self, TokenId name) {
  FlowFile *file = self->function.file;
  const Source *source = file->source;
  TokenId first = postfix_start(source, name + 1), declaration = flow_declaration(file, first);
  if (!declaration || declaration >= self->function.span.first) return false;
  Span statement = statement_around(source, name);
  bool is_loaded = token_is(source, enclosing_callee(source, first), "__ldg");
  TokenId before = first - 1;
  while (token_kind(source, before) == TOK_LPAREN) before--;
  if (token_kind(source, before) == TOK_AMP && !is_loaded) return false;
  for (TokenId at = statement.first; at < statement.end; at++)
    if (str_in(token_text(source, at), "? && || sizeof") ||
        (token_kind(source, at) == TOK_ASSIGN && is_preceded_by(source, at - 1, TOK_AMP)))
      return false;
  Type type = type_of(file->model, (Span){first, name + 1});
  return type.pointers > 0 || (!type.name.len && first < name);
}

static TokenId first_read(const BoundsTest *self, TokenId variable) {
  const Source *source = self->function.file->source;
  for (TokenId at = self->declarations.first; at < self->declarations.end; at++) {
    FlowSpan index = token_is_identifier(source, at)
                         ? flow_span(self->function, subscript_of(source, at))
                         : (FlowSpan){0};
    if (index.file && reads_given_memory(self, at) && grows_with(index, variable, 0)) return at;
  }
  return 0;
}

/* The variable that one comparison keeps below a bound which all threads share; else 0. */
static TokenId bounded_variable(const BoundsTest *self, Span comparison) {
  FlowFile *file = self->function.file;
  TokenId operation = main_operator(file->model, comparison);
  Str text = token_text(file->source, operation);
  if (!str_in(text, "< <= > >=")) return 0;
  bool is_left = (text.ptr[0] == '>') == self->leaves;
  Span left = {comparison.first, operation}, right = {operation + 1, comparison.end};
  TokenId variable =
      sole_identifier(file->source, without_casts(file->model, is_left ? left : right));
  return variable && varies_in_block(flow_token(self->function, variable)) &&
                 !varies_by_thread(flow_span(self->function, is_left ? right : left))
             ? variable
             : 0;
}

static bool was_tested(const BoundsTest *self, TokenId variable) {
  const Source *source = self->function.file->source;
  TokenId declaration = flow_declaration(self->function.file, variable);
  for (TokenId use = declaration ? source->tokens[declaration].link : 0; use && use < self->keyword;
       use = source->tokens[use].link)
    if (use < self->declarations.first) return true;
  return false;
}

static TokenId unguarded_read(const BoundsTest *self, Span test, int depth) {
  FlowFile *file = self->function.file;
  test = strip_parentheses(file->source, test);
  TokenId operation = main_operator(file->model, test);
  if (depth < DEEPEST && token_kind(file->source, operation) == (self->leaves ? TOK_OR : TOK_AND)) {
    TokenId read = unguarded_read(self, (Span){test.first, operation}, depth + 1);
    TokenId other = unguarded_read(self, (Span){operation + 1, test.end}, depth + 1);
    return read && (!other || read < other) ? read : other;
  }
  TokenId variable = bounded_variable(self, test);
  return variable && !was_tested(self, variable) ? first_read(self, variable) : 0;
}

/* Nothing in it writes, or needs the threads that the test would send away. */
static bool is_pure(FileModel *file, Span code) {
  const Source *source = file->source;
  for (TokenId at = code.first; at < code.end; at++) {
    TokenKind kind = token_kind(source, at);
    TokenId open = token_is_identifier(source, at) ? call_open(source, at) : 0;
    Str text = token_text(source, at);
    bool is_harmless = !open ||
                       without_casts(file, (Span){at, token_skip(source, open)}).first != at ||
                       str_starts_with(text, STR("make_")) ||
                       str_in(text, "__ldg min max abs fabs fabsf fminf fmaxf sqrtf floorf expf");
    bool is_initialiser = kind == TOK_ASSIGN && local_declaration_of(file, at - 1) == at - 1;
    if (!is_harmless || kind == TOK_STEP || kind == TOK_COMPOUND_ASSIGN ||
        (kind == TOK_ASSIGN && !is_initialiser))
      return false;
  }
  return true;
}

/* It is copied as text, so it may hold nothing that a port renames or that is declared later. */
static bool can_test_at(RuleContext *cx, const BoundsTest *self, TokenId statement) {
  const Source *source = cx->source;
  for (TokenId at = self->test.first; at < self->test.end; at++)
    if (token_is_identifier(source, at) &&
        (local_declaration_of(cx->file, at) >= statement || is_claimed(cx, at) ||
         (parsed_file_row(&cx->file->parsed, at) &&
          row_renames(parsed_file_row(&cx->file->parsed, at)))))
      return false;
  Span all = {statement, controlled_statement(source, self->keyword).first + 1};
  return is_pure(cx->file, self->test) && !source_crosses_branches(source, span_range(source, all));
}

static void offer_test(RuleContext *cx, Finding *finding, const BoundsTest *self,
                       TokenId statement) {
  const Source *source = cx->source;
  const Function *function = source_function_of(source, statement);
  Span whole = {self->keyword, whole_statement_end(source, self->keyword)};
  bool gives_nothing = function_flags(cx->file, function) & FUNCTION_KERNEL ||
                       follows_word(source, qualified_start(source, function->name), "void");
  if (!gives_nothing || !can_test_at(cx, self, statement)) return;
  uint32_t start = source->tokens[statement].start;
  Str indent = line_indent(source->text, start);
  Str gap = line_start(source->text, start) + indent.len == start
                ? str_concat(cx->arena, STR("\n"), indent)
                : STR(" ");
  Fix *fix = add_safe_fix(cx, finding, STR("Test the index first"));
  fix_insert(cx->arena, fix, start,
             str_format(cx->arena,
                        self->leaves ? "if (%.*s) return;%.*s" : "if (!(%.*s)) return;%.*s",
                        STR_ARG(span_text(source, self->test)), STR_ARG(gap)));
  if (self->leaves) fix_delete(cx->arena, fix, source->text, span_range(source, whole));
}

static void check_test(RuleContext *cx, BoundsTest *self) {
  const Source *source = cx->source;
  self->function =
      flow_part(flow_start(cx, self->keyword, REACH_HEADERS), body_around(source, self->keyword));
  TokenId read = unguarded_read(self, self->test, 0), statement = statement_start(source, read);
  if (!read || !is_pure(cx->file, (Span){statement, self->keyword})) return;
  Finding *finding = flow_report(
      flow_span(self->function, (Span){read, token_skip(source, read + 1)}),
      "This read comes before the test of its index, so threads past the end read outside the "
      "array. NVIDIA's GPUs seldom notice, but AMD's can fault. Test the index first");
  if (!finding) return;
  add_related(cx, finding, span_range(source, self->test), STR("The test is here"));
  offer_test(cx, finding, self, statement);
}

static bool only_returns(const Source *source, Span statement) {
  if (token_kind(source, statement.first) == TOK_LBRACE)
    statement = span_inside(source, statement.first);
  return token_keyword(source, statement.first) == KW_RETURN &&
         whole_statement_end(source, statement.first) == statement.end;
}

static void check_function(RuleContext *cx, const Function *function) {
  const Source *source = cx->source;
  Span body = span_inside(source, function->body);
  TokenId since = body.first, at = body.first;
  bool has_subscript = false;
  for (int seen = 0; seen < MOST_STATEMENTS && at < body.end; seen++) {
    Keyword keyword = token_keyword(source, at);
    if (keyword == KW_DO || token_kind(source, at) == TOK_LBRACE ||
        (keyword == KW_CONTROL && !token_is(source, at, "if")))
      return;
    TokenId end = whole_statement_end(source, at);
    if (keyword == KW_CONTROL) {
      Span governed = controlled_statement(source, at);
      BoundsTest test = {.declarations = {since, at},
                         at,
                         control_condition(source, at),
                         only_returns(source, governed)};
      if (has_subscript && governed.end == end && (test.leaves || end == body.end) &&
          runs_only_on_device(function_flags(cx->file, function)))
        check_test(cx, &test);
      if (!test.leaves) return;
      since = end;
      has_subscript = false;
    }
    for (TokenId id = at; keyword != KW_CONTROL && id < end && !has_subscript; id++)
      has_subscript = token_kind(source, id) == TOK_LBRACKET;
    at = end > at ? end : body.end;
  }
}

static void check(RuleContext *cx) {
  if (!cx->file->summary->uses_gpu && !source_first_use(cx->source, STR("threadIdx"))) return;
  VEC_EACH (const Function, function, &cx->source->functions)
    if (function->body) check_function(cx, function);
}

const Rule rule_early_read = {.code = "early-read", .check = check};
