#include "rules/includes/hiprand_in_c.h"

#include "edits/hipls_comments.h"
#include "rules/context.h"

/* A header that asks which language it is in serves C too. */
static bool is_read_as_c(const RuleContext *cx) {
  if (str_ends_with(cx->path, STR(".h"))) return source_first_use(cx->source, STR("__cplusplus"));
  return str_ends_with(cx->path, STR(".c"));
}

static void check(RuleContext *cx) {
  if (!is_read_as_c(cx) || source_first_use(cx->source, STR("__half"))) return;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    if (cx->file->resolved[i] ||
        !str_in(cx->file->summary->includes.items[i].name, "curand.h hiprand/hiprand.h"))
      continue;
    const Directive *directive = include_directive(cx->file, i);
    Finding *finding =
        report(cx, SEVERITY_ERROR, token_range(cx->source, directive->operands.first),
               "hipRAND's header uses __half, which HIP declares only for C++. Define __half "
               "before this include");
    fix_insert(cx->arena, add_safe_fix(cx, finding, STR("Define __half for C")),
               comment_line_for(cx->source, directive->range.start), STR(HALF_FOR_C));
    return;
  }
}

const Rule rule_hiprand_in_c = {
    .code = "hiprand-in-c",
    .check = check,
};
