#include "rules/flow/expressions.h"
#include "rules/flow/path.h"

static bool is_runtime_call(RuleContext *cx, TokenId id) {
  Str name = token_text(cx->source, id);
  const Mapping *row = parsed_file_row(&cx->file->parsed, id);
  bool is_hip = name.len > 3 && str_starts_with(name, STR("hip")) && is_upper(name.ptr[3]) &&
                !lookup_declared(cx->file, name).len;
  bool is_cuda = row && row->kind == MAPPING_FUNCTION && str_starts_with(name, STR("cuda"));
  return (is_hip || is_cuda) && is_called(cx->source, id) && !str_contains(name, STR("GetError"));
}

static bool reads_last_error(Str name) {
  return str_ends_with(name, STR("GetLastError")) || str_ends_with(name, STR("PeekAtLastError"));
}

static bool is_error_check(FlowSpan name, void *unused) {
  (void)unused;
  return reads_last_error(flow_text(name));
}

/* A helper or a macro that reads the error. Where its header is missing, its name has to tell. */
static bool checks_error(FlowSpan name) {
  if (!is_called(name.file->source, name.span.first)) return false;
  return flow_bodies(name).len ? flow_find(name, is_error_check, NULL).file != NULL
                               : str_contains(flow_text(name), STR("Last"));
}

/* A launch of the same shape would fail too. */
static bool has_other_shape(const Source *source, const Launch *a, const Launch *b) {
  return !str_eq(span_text(source, (Span){a->opener.end, a->closer.first}),
                 span_text(source, (Span){b->opener.end, b->closer.first}));
}

/* The first runtime call or launch after this one hides its error from a later check in the block.
 */
static void check_launch(RuleContext *cx, const Launch *launch) {
  enum { FURTHEST = 256 };
  const Source *source = cx->source;
  TokenId block = source->tokens[launch->opener.first].parent, next_call = 0;
  if (!launch->arguments || token_kind(source, block) != TOK_LBRACE) return;
  TokenId first = token_skip(source, launch->arguments), end = token_partner(source, block);
  FlowSpan start = flow_start(cx, launch->arguments, REACH_HEADERS);
  FlowPath path = flow_path_after(flow_span(start, (Span){launch->arguments, first}));
  for (TokenId id;
       flow_path_advance(&path) && (id = path.name.span.first) < end && id < first + FURTHEST;) {
    if (!token_is_identifier(source, id)) continue;
    const Launch *later = launch_of_kernel(source, id);
    if (later && (next_call || source->tokens[id].parent != block ||
                  !has_other_shape(source, launch, later)))
      return;
    if (!later && !is_runtime_call(cx, id)) {
      if (checks_error(path.name)) return;
      continue;
    }
    if (!reads_last_error(token_text(source, id))) {
      if (!later && !next_call && is_own_name(cx->file, id)) return;
      if (!next_call) next_call = id;
      continue;
    }
    Finding *finding =
        next_call ? flow_report(path.name,
                                "Before ROCm 7, this returns only the status of the latest call, "
                                "so %.*s hides a failed launch. Check the error right after the "
                                "launch",
                                STR_ARG(token_text(source, next_call)))
                  : NULL;
    if (finding)
      add_related(cx, finding, span_range(source, launch->kernel),
                  STR("The kernel is launched here"));
    return;
  }
}

static void check(RuleContext *cx) {
  static const Str CHECKS[] = {STR_INIT("cudaGetLastError"), STR_INIT("cudaPeekAtLastError"),
                               STR_INIT("hipGetLastError"), STR_INIT("hipPeekAtLastError")};
  bool has_check = false;
  for (size_t i = 0; i < COUNT_OF(CHECKS); i++)
    has_check |= source_first_use(cx->source, CHECKS[i]) != 0;
  if (!has_check || !targets_before(cx->file, VERSION(7, 0))) return;
  VEC_EACH (const Launch, launch, &cx->source->launches) check_launch(cx, launch);
}

const Rule rule_last_error = {
    .code = "last-error",
    .check = check,
};
