/* CUDA is done with pageable host memory when an asynchronous copy returns. HIP may not be. */
#include "rules/flow/accesses.h"
#include "rules/flow/control.h"
#include "rules/flow/expressions.h"
#include "rules/flow/path.h"
#include "rules/flow/toolkit_uses.h"
#include "rules/hazards/runtime/pageable.h"

static const FlowWatch WATCH = {
    "async-copy",
    "cudaMemcpyAsync hipMemcpyAsync cudaMemcpy2DAsync hipMemcpy2DAsync cudaMemcpyToSymbolAsync "
    "hipMemcpyToSymbolAsync cudaMemcpyFromSymbolAsync hipMemcpyFromSymbolAsync "
    "cudaMemcpy2DToArrayAsync hipMemcpy2DToArrayAsync cudaMemcpy2DFromArrayAsync "
    "hipMemcpy2DFromArrayAsync cuMemcpyHtoDAsync hipMemcpyHtoDAsync cuMemcpyDtoHAsync "
    "hipMemcpyDtoHAsync",
    REACH_HEADERS};

enum { NO_ARGUMENT = 99 };

/* The indices of the arguments. */
typedef struct {
  const char *name;
  size_t target, source, stream;
} AsyncCopy;

static const AsyncCopy COPIES[] = {
    {"hipMemcpyAsync", 0, 1, 4},
    {"hipMemcpy2DAsync", 0, 2, 7},
    {"hipMemcpyToSymbolAsync", NO_ARGUMENT, 1, 5},
    {"hipMemcpyFromSymbolAsync", 0, NO_ARGUMENT, 5},
    {"hipMemcpy2DToArrayAsync", NO_ARGUMENT, 3, 8},
    {"hipMemcpy2DFromArrayAsync", 0, NO_ARGUMENT, 8},
    {"hipMemcpyHtoDAsync", NO_ARGUMENT, 1, 3},
    {"hipMemcpyDtoHAsync", 0, NO_ARGUMENT, 3},
};

static const AsyncCopy *copy_named(FlowSpan name) {
  Str text = flow_toolkit_name(name);
  for (size_t i = 0; i < COUNT_OF(COPIES); i++)
    if (str_is(text, COPIES[i].name)) return &COPIES[i];
  return NULL;
}

static bool runtime_call_waits(Str name) {
  return str_ends_with(name, STR("Synchronize")) || str_ends_with(name, STR("Query")) ||
         str_in(name, "hipFree hipHostFree hipLaunchHostFunc hipStreamAddCallback "
                      "hipStreamEndCapture hipls_wait_for_copy") ||
         (str_starts_with(name, STR("hipMemcpy")) && !str_ends_with(name, STR("Async")));
}

static bool is_plain_library_call(const Source *source, TokenId name) {
  Str text = token_text(source, name);
  if (is_member_access(source, name))
    return str_in(text, "data size length empty begin end front back at c_str get count value");
  return token_is(source, qualified_start(source, name), "std") ||
         str_in(text, "printf fprintf puts assert exit abort malloc calloc free memcpy memset min "
                      "max abs ceil floor sqrt dim3") ||
         str_starts_with(text, STR("make_"));
}

/* A macro from a header that hipls has not found, around a call of the runtime. */
static bool wraps_runtime_call(FlowSpan name) {
  FlowCall call = flow_call(name);
  FlowSpan first = flow_argument(&call, 0);
  return first.file && looks_like_hip(flow_toolkit_name(
                           flow_token(first, called_name(first.file->source, first.span))));
}

/* A FlowTest. A function whose body is out of reach may wait too. */
static bool may_wait(FlowSpan name, void *unused) {
  (void)unused;
  const Source *source = name.file->source;
  TokenId id = name.span.first, open = token_is_identifier(source, id) ? call_open(source, id) : 0;
  if (!open || flow_declaration(name.file, id) == id || follows_word(source, id, "new"))
    return false;
  Str toolkit = flow_toolkit_name(name);
  if (looks_like_hip(toolkit) || str_starts_with(toolkit, STR("hipls_")))
    return runtime_call_waits(toolkit);
  Span call = {id, token_skip(source, open)};
  return !is_plain_library_call(source, id) && without_casts(name.file->model, call).first == id &&
         !flow_bodies(name).len && !wraps_runtime_call(name);
}

/* Whether the use is inside another asynchronous copy, or asks only for a size. */
static bool leaves_contents(FlowSpan use) {
  const Source *source = use.file->source;
  TokenId id = use.span.first;
  if (str_in(token_text(source, member_of(source, id)), "size length empty") ||
      follows_word(source, id, "sizeof"))
    return true;
  for (TokenId open = source->tokens[id].parent; open && token_kind(source, open) != TOK_LBRACE;
       open = source->tokens[open].parent) {
    FlowSpan callee = flow_token(use, callee_of(source, open));
    if (str_is(flow_text(callee), "sizeof") || copy_named(callee) ||
        flow_find(callee, is_toolkit_word, (void *)WATCH.words).file)
      return true;
  }
  return false;
}

static bool changes_buffer(FlowSpan use) {
  const Source *source = use.file->source;
  TokenId after = postfix_end(source, use.span.first);
  return str_in(token_text(source, member_of(source, use.span.first)), "clear resize assign") ||
         token_kind(source, after) == TOK_ASSIGN || token_kind(source, after) == TOK_STEP ||
         token_kind(source, after) == TOK_COMPOUND_ASSIGN ||
         (flow_accesses(use).all & (MEMORY_WRITTEN | MEMORY_FREED));
}

static bool disturbs(const PageableBuffer *buffer, FlowSpan name, bool is_target) {
  return name.frame == buffer->name.frame &&
         flow_same_variable(name.file, name.span.first, buffer->name.span.first) &&
         !leaves_contents(name) && (is_target || changes_buffer(name));
}

/* What the host does to the buffer before any wait, for a message; else NULL. */
static const char *fate_of(const PageableBuffer *buffer, FlowSpan copy, bool is_target) {
  const char *touched = is_target ? "is used" : "is changed or freed";
  FlowPath path = flow_path_after(copy);
  while (flow_path_advance(&path)) {
    if (path.name.frame == buffer->name.frame && path.name.span.first >= buffer->scope.end) break;
    if (disturbs(buffer, path.name, is_target)) return touched;
    if (flow_find(path.name, may_wait, NULL).file) return NULL;
  }
  return buffer->dies_with_scope ? "goes out of scope" : NULL;
}

/* A loop that refills the source, and waits only after its last round. */
static bool is_refilled(const PageableBuffer *buffer, FlowSpan copy) {
  FlowSpan root = flow_root(copy), round = flow_next_round(root);
  if (!round.file) return false;
  Span body = controlled_statement(root.file->source, round.span.first);
  if (flow_find(flow_span(root, body), may_wait, NULL).file) return false;
  for (TokenId at = round.span.first; at < round.span.end && flow_step(root.file->flow); at++)
    if (disturbs(buffer, flow_at(root, at), false)) return true;
  return false;
}

/* Whether naming the stream a second time does nothing more. */
static bool can_repeat(const Source *source, Span stream) {
  for (TokenId at = stream.first; at < stream.end; at++) {
    TokenKind kind = token_kind(source, at);
    bool is_getter = is_member_access(source, at - 1) && is_followed_by(source, at, TOK_RPAREN);
    if (kind == TOK_STEP || kind == TOK_ASSIGN || kind == TOK_COMPOUND_ASSIGN ||
        (callee_of(source, at) && !is_getter))
      return false;
  }
  return true;
}

static void offer_wait(Finding *finding, const FlowCall *call, size_t stream_index) {
  RuleContext *cx = call->whole.file->flow->cx;
  const Source *source = cx->source;
  Span whole = {qualified_start(source, call->whole.span.first), call->whole.span.end};
  FlowSpan stream = flow_argument(call, stream_index);
  Range range = span_range(source, whole);
  if (source_crosses_branches(source, range)) return;
  Str title = STR("Wait for the copy");
  Fix *fix =
      !stream.file || can_repeat(source, stream.span)
          ? add_safe_fix(cx, finding, title)
          : add_review_fix(cx, finding, title,
                           STR("the stream is now evaluated twice; check that this is right"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("copy_wait"), range.start);
  if (!stream.file) {
    fix_wrap(cx->arena, fix, range, STR("hipls_wait_for_copy($0, 0)"));
    return;
  }
  Range last = span_range(source, stream.span);
  Range kept[] = {{range.start, last.start}, last, {last.end, range.end}};
  fix_rewrite(cx->arena, fix, range, STR("hipls_wait_for_copy($0$1$2, $1)"), kept, COUNT_OF(kept));
}

static bool is_awaited(FlowSpan name) {
  const Source *source = name.file->source;
  return token_is(source, enclosing_callee(source, name.span.first), "hipls_wait_for_copy");
}

static Finding *check_buffer(FlowSpan name, const FlowCall *call, size_t index, bool is_target) {
  PageableBuffer buffer = pageable_buffer(flow_argument(call, index));
  if (!buffer.name.file || buffer.name.frame) return NULL;
  const char *fate = fate_of(&buffer, call->whole, is_target);
  if (!fate && !is_target && is_refilled(&buffer, call->whole))
    fate = "is changed in the next round";
  if (!fate) return NULL;
  return flow_report(name,
                     "`%.*s` %s before anything waits for this copy. CUDA %s pageable memory "
                     "before the call returns, but HIP may not. Wait for the stream first",
                     STR_ARG(flow_text(buffer.name)), fate, is_target ? "fills" : "reads");
}

static Finding *check_copy(FlowSpan name) {
  const AsyncCopy *copy = copy_named(name);
  FlowCall call = flow_call(name);
  if (!copy || !call.whole.file || is_awaited(name) ||
      in_device_code(name.file->model, name.span.first))
    return NULL;
  Finding *finding = check_buffer(name, &call, copy->target, true);
  if (!finding) finding = check_buffer(name, &call, copy->source, false);
  if (finding && flow_can_edit(name)) offer_wait(finding, &call, copy->stream);
  return finding;
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_copy); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_async_copy = {.code = "async-copy", .check = check, .add_to_summary = record};
