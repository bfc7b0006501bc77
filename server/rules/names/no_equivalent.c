#include "mappings/lists/stand_ins.h"
#include "rules/rename_fix.h"

static bool lacks_equivalent(const Mapping *row) {
  if (row->fit == FIT_UNNEEDED) return row->kind != MAPPING_MACRO;
  return row->hip.len == 0 || row->fit == FIT_OTHER_API;
}

/* Under `#ifdef cudaFoo`, a use of cudaFoo is never compiled for AMD. */
static bool is_tested_for(const RuleContext *cx, TokenId name) {
  const Source *source = cx->source;
  uint32_t branch = source_branch_at(source, source->tokens[name].start);
  if (!branch) return false;
  const Directive *test = &source->directives.items[source->branches.items[branch].directive];
  return token_is(source, test->keyword, "ifdef") &&
         source->tokens[test->operands.first].symbol == source->tokens[name].symbol;
}

static void check_stand_in(RuleContext *cx, const StandInsRow *row) {
  EACH_USE (use, cx->source, row->name) {
    const Directive *directive = source_directive_of(cx->source, use);
    if ((directive && !span_has(directive->body, use)) || !is_toolkit_use(cx, use) ||
        is_declaration(cx->file, use) || is_tested_for(cx, use) ||
        mapping_is_exempt(cx->options->mappings, row->name))
      continue;
    claim(cx, use);
    Range range = token_range(cx->source, use);
    Finding *finding =
        report(cx, SEVERITY_ERROR, range, "%s has no HIP equivalent. Use %s%s", row->name.ptr,
               row->replacement.ptr, row->support ? ", which the fix adds" : " instead");
    finding->subject = row->name;
    Str title = str_concat(cx->arena, STR("Use "), row->replacement);
    Fix *fix = row->check ? add_review_fix(cx, finding, title, str_from(row->check))
                          : add_safe_fix(cx, finding, title);
    fix_replace(cx->arena, fix, range, row->replacement);
    if (row->support)
      fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(row->support), range.start);
    else if (str_starts_with(row->replacement, STR("__")))
      fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), range.start);
  }
}

static void check(RuleContext *cx) {
  for (size_t i = 0; i < COUNT_OF(STAND_INS); i++) check_stand_in(cx, &STAND_INS[i]);
  TokenId reported = 0;
  VEC_EACH (const CudaName, name, &cx->file->names) {
    const Mapping *row = name->row;
    if (is_claimed(cx, name->token) || !lacks_equivalent(row)) continue;
    claim(cx, name->token);
    bool continues_reported = reported && qualifier_of(cx->source, name->token) == reported;
    reported = name->token;
    if (continues_reported || is_in_condition(cx, name->token) || is_tested_for(cx, name->token) ||
        is_declaration(cx->file, name->token))
      continue;

    Str nearest = row->hip.len ? str_format(cx->arena, " The nearest is %.*s, in %.*s.",
                                            STR_ARG(row->hip), STR_ARG(row->hip_library))
                               : STR("");
    Finding *finding =
        report_name(cx, name, SEVERITY_ERROR,
                    str_format(cx->arena, "%.*s has no HIP equivalent.%.*s %.*s",
                               STR_ARG(row->cuda), STR_ARG(nearest), STR_ARG(row->note)));
    if (!rename_changes(cx, name)) continue;
    Fix *fix = add_review_fix(cx, finding, rename_title(cx, row),
                              STR("this belongs to a different API: compare the arguments"));
    fix_rename(cx, fix, name);
    fix->bulk = false;
  }
}

const Rule rule_no_equivalent = {
    .code = "no-equivalent",
    .check = check,
    .trigger_stems = "cccl libcudacxx",
};
