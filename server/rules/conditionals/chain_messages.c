#include "rules/conditionals/chain_messages.h"

/* Branches above the reported one depend on other macros, so they are not mentioned. */
const char *describe_branches(const Chain *self, uint32_t branches) {
  size_t here = 0;
  for (TokenId macro = first_guard_macro(self);
       !span_has(self->branches[here].directive->operands, macro);)
    here++;
  branches = branches >> here << here;
  if (branches == 0) return here + 1 == self->count ? "skips this block" : "skips every branch";
  if (branches >> here & 1) return "takes this branch";
  const Directive *directive = first_of(self, branches)->directive;
  if (directive->kind == DIRECTIVE_ELSE) return "takes the #else";
  Str condition = span_text(self->cx->source, directive->operands);
  return str_format(self->cx->arena, "takes `#elif %.*s`", STR_ARG(condition)).ptr;
}

Str describe_model(const Chain *self, Model model) {
  if (!self->compares || !(self->kinds & (GUARD_ARCH | GUARD_VERSION))) return STR("nvcc");
  if (self->kinds & GUARD_ARCH) return str_format(self->cx->arena, "an sm_%d GPU", model.arch / 10);
  return str_format(self->cx->arena, "CUDA %d.%d", model.version / 1000, model.version % 1000 / 10);
}

extern const Rule rule_arch_guard, rule_version_guard, rule_compiler_guard;

Finding *report_chain(const Chain *self, Severity severity, Str ending) {
  RuleContext *cx = self->cx;
  TokenId macro = first_guard_macro(self);
  Str name = token_text(cx->source, macro);
  cx->rule = self->kinds & GUARD_ARCH      ? &rule_arch_guard
             : self->kinds & GUARD_VERSION ? &rule_version_guard
                                           : &rule_compiler_guard;
  const char *cause =
      guard_macro(cx, name) ? "is undefined in HIP" : "is based on one of CUDA's macros";
  return report(cx, severity,
                span_range(cx->source, source_directive_of(cx->source, macro)->operands),
                "%.*s %s, so AMD %s%.*s", STR_ARG(name), cause,
                describe_branches(self, unported_branches(self)), STR_ARG(ending));
}
