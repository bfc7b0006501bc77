/* A program sets one of CUDA's environment variables for itself, and ROCm reads another. */
#include "rules/flow/toolkit_uses.h"

#define SETTERS "setenv putenv _putenv _putenv_s SetEnvironmentVariableA"

static const FlowWatch WATCH = {"environment-name", SETTERS, REACH_HEADERS};

typedef struct {
  const char *cuda;
  const char *hip; /* if it takes the same values; else NULL */
  const char *advice;
} EnvironmentName;

/* ROCm reads CUDA_VISIBLE_DEVICES too, and the others that are left out change no result. */
static const EnvironmentName NAMES[] = {
    {"CUDA_LAUNCH_BLOCKING", "HIP_LAUNCH_BLOCKING", "Set HIP_LAUNCH_BLOCKING"},
    {"CUDA_DEVICE_MAX_CONNECTIONS", NULL, "The nearest is GPU_MAX_HW_QUEUES"},
    {"CUDA_MODULE_LOADING", NULL, "For eager loading, set HIP_ENABLE_DEFERRED_LOADING to 0"},
    {"CUDA_DEVICE_ORDER", NULL, "Choose a device by its PCI bus id, with hipDeviceGetByPCIBusId"},
};

/* Another use in the project may read it back. */
static bool is_only_mention(RuleContext *cx, Str name, Range range) {
  Str text = cx->source->text;
  const Index *index = cx->file->index;
  return !str_contains(str_slice(text, 0, range.start), name) &&
         !str_contains(str_skip(text, range.end), name) &&
         !(index && index->files_with(index->self, cx->arena, name, cx->path).len);
}

static void offer_rename(RuleContext *cx, Finding *finding, const EnvironmentName *row,
                         TokenId literal) {
  Range range = string_contents(cx->source, literal);
  range.end = range.start + (uint32_t)strlen(row->cuda);
  Str title = str_format(cx->arena, "Set %s", row->hip);
  Fix *fix = is_only_mention(cx, str_from(row->cuda), range)
                 ? add_safe_fix(cx, finding, title)
                 : add_review_fix(cx, finding, title,
                                  STR("the project has this variable's CUDA name elsewhere too"));
  fix_replace(cx->arena, fix, range, str_from(row->hip));
}

static Finding *check_setter(FlowSpan name) {
  FlowCall call = flow_call(name);
  FlowSpan argument = flow_argument(&call, 0), value = flow_value(argument);
  TokenId literal = value.file ? sole_token(value.file->source, value.span, TOK_STRING) : 0;
  if (!literal) return NULL;
  Str text = str_range(value.file->source->text, string_contents(value.file->source, literal));
  Str variable = str_cut(&text, '=');
  for (const EnvironmentName *row = NAMES; row < NAMES + COUNT_OF(NAMES); row++) {
    if (!str_is(variable, row->cuda)) continue;
    RuleContext *cx = name.file->flow->cx;
    if (row->hip && str_contains(cx->source->text, str_from(row->hip))) return NULL;
    Finding *finding = flow_report(argument, "ROCm does not read %s. %s", row->cuda, row->advice);
    if (finding && row->hip && flow_can_edit(value)) offer_rename(cx, finding, row, literal);
    return finding;
  }
  return NULL;
}

static void check(RuleContext *cx) { flow_watch_check(cx, &WATCH, check_setter); }
static void record(SummaryWriter *writer) { flow_watch_record(writer, &WATCH); }

const Rule rule_environment_name = {
    .code = "environment-name",
    .check = check,
    .trigger_words = SETTERS,
    .add_to_summary = record,
};
