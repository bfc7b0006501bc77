#include "rules/context.h"

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  Map reported = {0};
  for (size_t i = 1; i < source->branches.len; i++) {
    TokenId name = cx->file->parsed.vendor_branches[i].project_switch;
    Str macro = token_text(source, name);
    if (!name || !map_add(cx->arena, &reported, macro) || lookup_declared(cx->file, macro).len)
      continue;
    Finding *finding =
        report(cx, SEVERITY_HINT, token_range(source, name),
               "hipls assumes that the AMD build defines %.*s, and does not port the other branch. "
               "Define it in that build, and add it to the `defines` setting",
               STR_ARG(macro));
    finding->subject = macro;
  }
}

const Rule rule_project_switch = {
    .code = "project-switch",
    .check = check,
    .trigger_stems = "amd hip rccl roc",
};
