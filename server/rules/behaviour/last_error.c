#include "rules/context.h"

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

/* The first runtime call after the launch hides its error from a later check in the same block. */
static void check_launch(RuleContext *cx, const Launch *launch, TokenId next_launch) {
  enum { FURTHEST = 256 };
  const Source *source = cx->source;
  TokenId block = source->tokens[launch->opener.first].parent, next_call = 0;
  if (!launch->arguments || token_kind(source, block) != TOK_LBRACE) return;
  TokenId first = token_skip(source, launch->arguments), end = token_partner(source, block);
  for (TokenId id = first; id < end && id < next_launch && id < first + FURTHEST; id++) {
    if (!token_is_identifier(source, id)) continue;
    bool is_check = str_contains(token_text(source, id), STR("Last")) && is_called(source, id);
    if (!is_runtime_call(cx, id)) {
      if (is_check) return; /* the project's own macro */
      continue;
    }
    if (!reads_last_error(token_text(source, id))) {
      if (!next_call) next_call = id;
      continue;
    }
    if (!next_call || is_own_name(cx->file, next_call)) return;
    Finding *finding = report(cx, SEVERITY_WARNING, token_range(source, id),
                              "Before ROCm 7, this returns only the status of the latest call, so "
                              "%.*s hides a failed launch. Check the error right after the launch",
                              STR_ARG(token_text(source, next_call)));
    add_related(cx, finding, span_range(source, launch->kernel),
                STR("The kernel is launched here"));
    return;
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; targets_before(cx->file, VERSION(7, 0)) && i < source->launches.len; i++)
    check_launch(cx, &source->launches.items[i],
                 i + 1 < source->launches.len ? source->launches.items[i + 1].opener.first
                                              : source->token_count);
}

const Rule rule_last_error = {
    .code = "last-error",
    .check = check,
};
