#include "mappings/lists/device_intrinsics.h"
#include "rules/device_library/replacement_call.h"

static bool lacks_only_overloads(RuleContext *cx, Str name) {
  const Mapping *row = find_row(cx->arena, cx->options, name);
  return row && mapping_availability(row, cx->options->rocm) == AVAILABLE;
}

static void check_intrinsic(RuleContext *cx, const DeviceIntrinsicsRow *row) {
  const Source *source = cx->source;
  EACH_USE (use, source, row->name) {
    const Directive *directive = source_directive_of(source, use);
    /* A name such as `umin` is often a variable. */
    bool may_be_variable = !call_open(source, use) && row->name.ptr[0] != '_';
    if ((directive && !span_has(directive->body, use)) || is_member_access(source, use) ||
        may_be_variable || !is_toolkit_use(cx, use) || is_declaration(cx->file, use) ||
        mapping_is_exempt(cx->options->mappings, row->name) || is_in_target(cx, row->name))
      continue;
    replace_call(cx, use, (ReplacementCall){row->replacement, row->support, row->check},
                 lacks_only_overloads(cx, row->name) ? "takes fewer types in HIP"
                                                     : "does not exist in HIP");
  }
}

/* The headers of the __pipeline functions, unless the file wants the C++ classes in them too. */
static void drop_pipeline_headers(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Directive *directive = include_directive(cx->file, i);
    Str name = cx->file->summary->includes.items[i].name;
    if (cx->file->resolved[i] || !str_in(name, "cuda_pipeline.h cuda_pipeline_primitives.h") ||
        source_first_use(source, STR("experimental")))
      continue;
    claim(cx, directive->operands.first);
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, directive->operands.first),
                              "HIP has no %.*s. Remove the #include, as hipls replaces the "
                              "__pipeline functions with plain copies",
                              STR_ARG(name));
    fix_delete_directive(cx->arena, add_safe_fix(cx, finding, STR("Remove this #include")), source,
                         directive);
  }
}

static void check(RuleContext *cx) {
  if (cx->file->kind == FILE_HOST_UNIT && !is_gpu_code(cx)) return;
  for (size_t i = 0; i < COUNT_OF(DEVICE_INTRINSICS); i++)
    check_intrinsic(cx, &DEVICE_INTRINSICS[i]);
  drop_pipeline_headers(cx);
}

const Rule rule_device_intrinsic = {
    .code = "device-intrinsic",
    .check = check,
    .trigger_words = "syncthreads_and syncthreads_or syncthreads_count",
};
