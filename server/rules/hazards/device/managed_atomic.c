/* PCIe has no atomic minimum or maximum, so on gfx90a these can do nothing to host-side memory. */
#include "rules/flow/origins.h"
#include "rules/flow/toolkit_uses.h"
#include "rules/hazards/targets.h"

static const Str ATOMICS[] = {STR_INIT("atomicMin"), STR_INIT("atomicMax")};

static bool is_declared_managed(FlowSpan name) {
  const Source *source = name.file->source;
  TokenVec words = flow_name_uses(name.file, STR("__managed__"));
  for (size_t i = 0; i < words.len && flow_step(name.file->flow); i++) {
    Span statement = statement_around(source, words.items[i]);
    for (TokenId at = statement.first; at < statement.end; at = token_skip(source, at))
      if (source->tokens[at].symbol == source->tokens[name.span.first].symbol)
        return !flow_declaration(name.file, name.span.first) &&
               !is_member_access(source, name.span.first) && !is_preceded_by(source, at, TOK_STAR);
  }
  return false;
}

static bool gives_host_memory(FlowSpan name, void *unused) {
  (void)unused;
  return is_toolkit_word(name, "hipMallocManaged hipHostMalloc hipHostAlloc hipMallocHost "
                               "hipHostGetDevicePointer hipls_malloc_managed_zeroed") ||
         is_declared_managed(name);
}

/* A project may add overloads for floats, which are built on a loop already. */
static bool is_integer_atomic(RuleContext *cx, TokenId name, Span pointer) {
  Type type = type_of(cx->file, pointer);
  Rank rank = type.pointers == 1 ? type_rank((Type){type.name}) : RANK_NONE;
  if (is_member_access(cx->source, name) || qualifier_of(cx->source, name)) return false;
  return rank ? rank < RANK_FLOAT : !lookup_declared(cx->file, token_text(cx->source, name)).len;
}

static void check_atomic(RuleContext *cx, TokenId use) {
  FlowSpan name = flow_start(cx, use, REACH_PROJECT);
  FlowCall call = flow_call(name);
  FlowSpan pointer = flow_argument(&call, 0);
  if (call.arguments.len != 2 || !is_called(cx->source, use) || !flow_is_live(name.file, use) ||
      is_declaration(cx->file, use) || !is_integer_atomic(cx, use, pointer.span) ||
      !flow_origin(pointer, &(FlowTrace){FOLLOW_POINTER, gives_host_memory, .asks_callers = true})
           .file)
    return;
  Finding *finding = flow_report(name,
                                 "On gfx90a, %.*s can do nothing to managed or pinned memory, and "
                                 "this memory is such. Use a loop of atomicCAS, or device memory",
                                 STR_ARG(flow_text(name)));
  if (!finding) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Use a loop of atomicCAS"));
  claim(cx, use);
  fix_replace(cx->arena, fix, finding->range,
              token_is(cx->source, use, "atomicMin") ? STR("hipls_cas_min") : STR("hipls_cas_max"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("cas_min_max"), finding->range.start);
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(ATOMICS); i++)
    EACH_USE (use, cx->source, ATOMICS[i])
      if (options_target_gpu(cx->options, "gfx90a")) check_atomic(cx, use);
}

const Rule rule_managed_atomic = {.code = "managed-atomic", .check = check};
