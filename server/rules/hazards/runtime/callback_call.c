/* A stream's host callback that calls the runtime: CUDA returns an error, and ROCm can deadlock. */
#include "rules/flow/expressions.h"
#include "rules/flow/toolkit_uses.h"

static const FlowWatch WATCH = {"callback-call",
                                "cudaLaunchHostFunc cuLaunchHostFunc hipLaunchHostFunc "
                                "cudaStreamAddCallback cuStreamAddCallback hipStreamAddCallback",
                                REACH_PROJECT};

static bool waits_for_gpu(Str name) {
  static const Str STARTS[] = {STR_INIT("hipFree"),       STR_INIT("hipHostFree"),
                               STR_INIT("hipMalloc"),     STR_INIT("hipMemcpy"),
                               STR_INIT("hipMemset"),     STR_INIT("hipLaunch"),
                               STR_INIT("hipHostMalloc"), STR_INIT("hipHostUnregister")};
  for (size_t i = 0; i < COUNT_OF(STARTS); i++)
    if (str_starts_with(name, STARTS[i])) return true;
  return looks_like_hip(name) &&
         (str_ends_with(name, STR("Synchronize")) || str_contains(name, STR("Destroy")));
}

static bool calls_runtime(FlowSpan name, void *unused);

static bool destructor_calls_runtime(FlowSpan keyword) {
  const Source *source = keyword.file->source;
  TokenId first = keyword.span.end;
  if (token_kind(source, first) == TOK_LBRACKET) first = token_skip(source, first);
  Type type = flow_type(flow_span(keyword, (Span){first, statement_around(source, first).end - 1}));
  FlowRoutineVec routines =
      type.pointers == 1 ? flow_special_members(keyword.file, type.name) : (FlowRoutineVec){0};
  VEC_EACH (const FlowRoutine *const, routine, &routines)
    if (is_destructor(*routine) &&
        flow_find(flow_enter(*routine, keyword), calls_runtime, NULL).file)
      return true;
  return false;
}

static bool calls_runtime(FlowSpan name, void *unused) {
  (void)unused;
  const Source *source = name.file->source;
  if (str_is(flow_text(name), "delete")) return destructor_calls_runtime(name);
  return launch_of_kernel(source, name.span.first) ||
         (is_called(source, name.span.first) && waits_for_gpu(flow_toolkit_name(name)));
}

static FlowSpan body_of_callback(FlowSpan argument) {
  FlowSpan value = flow_value(argument);
  if (!value.file) return value;
  const Source *source = value.file->source;
  Span span = value.span;
  span.first += str_in(token_text(source, span.first), "& +");
  TokenId last = span_last(span), less = template_start(source, last);
  if (token_kind(source, last) == TOK_RBRACE && token_partner(source, last))
    return flow_span(value, span_inside(source, token_partner(source, last)));
  TokenId name = named_variable(source, less ? (Span){span.first, less} : span);
  FlowRoutineVec routines =
      name ? flow_routines_named(value.file, token_text(source, name)) : (FlowRoutineVec){0};
  return routines.len == 1 ? (FlowSpan){routines.items[0]->file, routines.items[0]->body}
                           : (FlowSpan){0};
}

static Finding *check_callback(FlowSpan name) {
  FlowCall call = flow_call(name);
  FlowSpan callback = flow_argument(&call, 1);
  FlowSpan found = flow_find(body_of_callback(callback), calls_runtime, NULL);
  if (!found.file) return NULL;
  bool is_here = flow_root(found).file == name.file->flow->file;
  return flow_report(is_here ? found : name,
                     "A stream's host callback reaches %.*s. CUDA forbids a call of the runtime "
                     "there and returns an error, but ROCm can deadlock. Hand the work to a thread "
                     "of your own",
                     STR_ARG(flow_text(found)));
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_callback); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_callback_call = {.code = "callback-call", .check = check, .add_to_summary = record};
