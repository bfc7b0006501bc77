#include "rules/flow/toolkit_uses.h"

#include "rules/flow/control.h"
#include "rules/flow/expressions.h"

enum { MOST_HELPERS = 64, DEEPEST_ALIAS = 3, MOST_INNER_USES = 16 };

/* A longer file is a table of data. */
enum { LARGEST_CODE = 256 << 10 };

Str flow_toolkit_name(FlowSpan name) {
  for (int depth = 0; name.file && depth < DEEPEST_ALIAS; depth++) {
    FileModel *model = name.file->model;
    TokenId id = name.span.first;
    if (!sole_identifier(model->source, name.span)) break;
    /* Support code stands in for the toolkit. */
    if (str_starts_with(flow_text(name), STR("hipls_"))) return flow_text(name);
    const Mapping *row = parsed_file_row(&model->parsed, id);
    if (!lookup_declared(model, flow_text(name)).len && !local_declaration_of(model, id))
      return row && row->hip.len ? row->hip : flow_text(name);
    if (macro_named(model, flow_text(name)))
      name = flow_constant(name);
    else
      return is_own_name(model, id) ? STR("") : row && row->hip.len ? row->hip : flow_text(name);
  }
  return STR("");
}

Str flow_toolkit_value(FlowSpan expression) {
  FlowSpan value = flow_value(expression);
  return value.file
             ? flow_toolkit_name(flow_token(value, named_variable(value.file->source, value.span)))
             : STR("");
}

bool is_toolkit_word(FlowSpan name, void *words) {
  /* Most names are no CUDA name, no macro and none of the words, and need no closer look. */
  FileModel *model = name.file->model;
  Str text = flow_text(name);
  if (!parsed_file_row(&model->parsed, name.span.first) && !str_in(text, words) &&
      !macro_named(model, text))
    return false;
  return str_in(flow_toolkit_name(name), words);
}

/* The name of the function or macro that holds the token, or of the constant that it begins.
 */
static TokenId holder_of(const Source *source, TokenId id) {
  const Directive *macro = source_directive_of(source, id);
  if (macro) return macro->kind == DIRECTIVE_DEFINE ? macro->operands.first : 0;
  const Function *function = source_function_of(source, id);
  if (function) return token_is_identifier(source, function->name) ? function->name : 0;
  return is_preceded_by(source, id, TOK_ASSIGN) && token_is_identifier(source, id - 2) ? id - 2 : 0;
}

/* The tokens that are one of the watched names, or that hold one of the numbers. */
static TokenVec watched_tokens(Arena *arena, const Source *source, const FlowWatch *watch) {
  TokenVec tokens = {0};
  for (Str rest = str_from(watch->words); rest.len;) {
    Str word = str_cut(&rest, ' ');
    EACH_USE (use, source, word) VEC_PUSH(arena, &tokens, use);
  }
  bool is_code = source->text.len < LARGEST_CODE;
  for (Str rest = str_from(watch->numbers); is_code && rest.len;) {
    Str number = str_cut(&rest, ' ');
    for (size_t from = 0, at; (at = str_find(str_skip(source->text, from), number)) != STR_NPOS;
         from += at + 1) {
      TokenId id = source_token_at(source, (uint32_t)(from + at));
      if (token_kind(source, id) == TOK_NUMBER) VEC_PUSH(arena, &tokens, id);
    }
  }
  return tokens;
}

static void add_holder(Arena *arena, const Source *source, TokenId use, StrVec *helpers) {
  TokenId holder = helpers->len < MOST_HELPERS ? holder_of(source, use) : 0;
  if (holder && holder != use && !strvec_contains(helpers, token_text(source, holder)))
    VEC_PUSH(arena, helpers, token_text(source, holder));
}

/* Adds what holds the tokens, and then what names that or one of the `helpers` known already. */
static void add_helpers(Arena *arena, const Source *source, const TokenVec *tokens,
                        StrVec *helpers) {
  VEC_EACH (const TokenId, token, tokens) add_holder(arena, source, *token, helpers);
  for (size_t i = 0, count = helpers->len; i < count; i++)
    EACH_USE (use, source, helpers->items[i]) add_holder(arena, source, use, helpers);
}

void flow_watch_record(SummaryWriter *writer, const FlowWatch *watch) {
  if (file_kind(writer->summary->path) < FILE_DEVICE_HEADER) return;
  StrVec helpers = {0};
  TokenVec tokens = watched_tokens(writer->arena, writer->parsed->source, watch);
  add_helpers(writer->arena, writer->parsed->source, &tokens, &helpers);
  VEC_EACH (const Str, helper, &helpers)
    summary_record(writer, DECLARED_BY_RULE, str_from(watch->key), *helper, 0);
}

/* Those that the analysed file names. `recorded` gets all that its headers have. */
static StrVec helpers_of(RuleContext *cx, const FlowWatch *watch, const TokenVec *tokens,
                         Map *recorded) {
  StrVec helpers = {0};
  Str key = str_from(watch->key);
  uint32_t hash = str_hash(key);
  VEC_EACH (const Included, header, &cx->file->included)
    for (const Declared *record = map_get_hashed(&header->summary->declarations, key, hash); record;
         record = record->next)
      if (map_add(cx->arena, recorded, record->value) && helpers.len < MOST_HELPERS &&
          source_first_use(cx->source, record->value))
        VEC_PUSH(cx->arena, &helpers, record->value);
  add_helpers(cx->arena, cx->source, tokens, &helpers);
  return helpers;
}

SpanVec flow_watch_bodies(RuleContext *cx, const FlowWatch *watch) {
  SpanVec bodies = {0};
  TokenVec tokens = watched_tokens(cx->arena, cx->source, watch);
  StrVec helpers = helpers_of(cx, watch, &tokens, &(Map){0});
  VEC_EACH (const Str, helper, &helpers)
    EACH_USE (use, cx->source, *helper) VEC_PUSH(cx->arena, &tokens, use);
  VEC_EACH (const TokenId, token, &tokens) {
    Span body = body_around(cx->source, *token);
    if (span_has(body, *token)) VEC_PUSH(cx->arena, &bodies, body);
  }
  VEC_SORT_BY(&bodies, Span, first);
  size_t kept = 0;
  VEC_EACH (const Span, body, &bodies)
    if (!kept || bodies.items[kept - 1].first != body->first) bodies.items[kept++] = *body;
  bodies.len = kept;
  return bodies;
}

static int compare_ends(const void *body, const void *id) {
  return compare_sizes(((const Span *)body)->end, *(const TokenId *)id);
}

TokenVec flow_watch_launches(RuleContext *cx, const FlowWatch *watch) {
  TokenVec kernels = launched_kernels(cx->arena, cx->source), kept = {0};
  SpanVec bodies = kernels.len ? flow_watch_bodies(cx, watch) : (SpanVec){0};
  VEC_EACH (const TokenId, kernel, &kernels) {
    size_t at = VEC_COUNT_BELOW(&bodies, kernel, compare_ends);
    if (at < bodies.len && span_has(bodies.items[at], *kernel)) VEC_PUSH(cx->arena, &kept, *kernel);
  }
  return kept;
}

static bool is_watched(FlowSpan name, const char *words) {
  const Source *source = name.file->source;
  TokenId id = name.span.first;
  if (str_in(flow_text(name), words))
    return is_member_access(source, id) || holder_of(source, id) != id;
  return is_toolkit_word(name, (void *)words);
}

typedef struct {
  const FlowWatch *watch;
  FlowCheck *check;
  Map helpers; /* the set of their names, also of those that only other helpers use */
} Watcher;

/* Enters only what is known to lead to the words, which spares reading other headers. */
static void add_inner_uses(const Watcher *self, FlowSpan name, FlowSpanVec *uses) {
  Flow *flow = name.file->flow;
  FlowSpanVec bodies = flow_bodies(name);
  VEC_EACH (const FlowSpan, body, &bodies)
    for (TokenId at = body->span.first; at < body->span.end && uses->len < MOST_INNER_USES; at++) {
      if (!token_is_identifier(body->file->source, at)) continue;
      if (!flow_step(flow)) return;
      FlowSpan inner = flow_token(*body, at);
      bool is_helper = map_get(&self->helpers, flow_text(inner));
      if (!(is_helper || str_in(flow_text(inner), self->watch->words)) ||
          !flow_is_live(inner.file, at))
        continue;
      if (is_watched(inner, self->watch->words))
        VEC_PUSH(flow->arena, uses, inner);
      else
        add_inner_uses(self, inner, uses);
    }
}

/* The same frames, but the outermost function is entered from anywhere. */
static const FlowFrame *without_root(Arena *arena, const FlowFrame *frame) {
  if (!frame->call.frame) return NULL;
  FlowFrame *copy = ARENA_NEW(arena, FlowFrame);
  *copy = *frame;
  copy->call.frame = without_root(arena, frame->call.frame);
  return copy;
}

static bool shows_fault(RuleContext *cx, const FlowWatch *watch, FlowCheck *check, FlowSpan use) {
  flow_start(cx, 0, watch->reach);
  cx->flow->is_trial = true;
  bool is_faulty = check(use) != NULL;
  cx->flow->is_trial = false;
  return is_faulty;
}

static void check_call(RuleContext *cx, const Watcher *self, TokenId id) {
  const FlowWatch *watch = self->watch;
  FlowCheck *check = self->check;
  FlowSpan name = flow_start(cx, id, watch->reach == REACH_FILE ? REACH_FILE : REACH_HEADERS);
  if (!flow_is_live(name.file, id) || holder_of(cx->source, id) == id) return;
  if (is_watched(name, watch->words)) {
    if (!str_in(flow_text(name), watch->words)) check(flow_start(cx, id, watch->reach));
    return;
  }
  FlowSpanVec uses = {0};
  add_inner_uses(self, name, &uses);
  VEC_EACH (const FlowSpan, use, &uses) {
    FlowSpan alone = {use->file, use->span, without_root(cx->arena, use->frame)};
    if (!shows_fault(cx, watch, check, *use) || shows_fault(cx, watch, check, alone)) continue;
    flow_start(cx, id, watch->reach);
    check(*use);
  }
}

void flow_watch_check(RuleContext *cx, const FlowWatch *watch, FlowCheck *check) {
  TokenVec tokens = watched_tokens(cx->arena, cx->source, watch);
  VEC_EACH (const TokenId, token, &tokens) {
    FlowSpan name = flow_start(cx, *token, watch->reach);
    if (flow_is_live(name.file, *token) && is_watched(name, watch->words)) check(name);
  }
  Watcher self = {watch, check};
  StrVec helpers = helpers_of(cx, watch, &tokens, &self.helpers);
  VEC_EACH (const Str, helper, &helpers) map_add(cx->arena, &self.helpers, *helper);
  VEC_EACH (const Str, helper, &helpers)
    EACH_USE (use, cx->source, *helper) check_call(cx, &self, use);
}
