#include "rules/conditionals/branch_contents.h"

static int compare_starts(const void *a, const void *b) {
  return compare_sizes((*(Finding *const *)a)->range.start, (*(Finding *const *)b)->range.start);
}

/* HIP may have a function of that name itself. */
static bool may_be_absent(const RuleContext *cx, TokenId name) {
  return token_is_identifier(cx->source, name) && !parsed_file_row(&cx->file->parsed, name) &&
         !str_starts_with(token_text(cx->source, name), STR("atomic"));
}

/* The functions that an earlier port has left to NVIDIA, and that have no version for AMD. */
static void note_nvidia_functions(Obstacles *self) {
  RuleContext *cx = self->cx;
  VEC_EACH (const Function, function, &cx->source->functions) {
    Str name = token_text(cx->source, function->name);
    if (vendor_branch_of(&cx->file->parsed, function->name)->is_for_nvidia &&
        may_be_absent(cx, function->name) && lookup_declared(cx->file, name).len == 0)
      map_add(cx->arena, &self->absent_names, name);
  }
}

Obstacles obstacles_find(RuleContext *cx) {
  Obstacles self = {cx, .is_skipped = ARENA_ARRAY(cx->arena, bool, cx->source->branches.len)};
  if (cx->file->parsed.has_vendor_branches) note_nvidia_functions(&self);
  VEC_EACH (Finding *const, finding, &cx->findings) {
    const VendorBranch *vendor_branch =
        vendor_branch_at(&cx->file->parsed, (*finding)->range.start);
    if ((*finding)->severity <= SEVERITY_WARNING && !vendor_branch->is_for_nvidia &&
        !vendor_branch->is_disabled)
      VEC_PUSH(cx->arena, &self.findings, *finding);
  }
  VEC_SORT(&self.findings, compare_starts);
  return self;
}

static size_t first_from(const FindingVec *findings, uint32_t offset) {
  size_t low = 0, high = findings->len;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (findings->items[middle]->range.start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static FindingVec findings_in(const Obstacles *self, Range range) {
  size_t first = first_from(&self->findings, range.start);
  size_t count = first_from(&self->findings, range.end) - first;
  return (FindingVec){count ? self->findings.items + first : NULL, count};
}

/* FOO_WGMMA_AVAILABLE switches on code elsewhere that no rule can port. */
static bool names_nvidia_feature(Str macro) {
  while (macro.len)
    if (str_in(str_cut(&macro, '_'), "WGMMA GMMA TMA BULK MBARRIER CLUSTER PDL PTX")) return true;
  return false;
}

static bool has_unfixable_error(const Obstacles *self, uint32_t branch) {
  FindingVec findings = findings_in(self, self->cx->source->branches.items[branch].range);
  VEC_EACH (Finding *const, finding, &findings)
    if ((*finding)->severity == SEVERITY_ERROR && !finding_bulk_fix(*finding)) return true;
  return false;
}

static bool switches_on_error(const Obstacles *self, Str macro) {
  enum { MOST_DEFINITIONS = 64 }; /* each would look through all the others */
  const Source *source = self->cx->source;
  if (lookup_declared(self->cx->file, macro).len > MOST_DEFINITIONS) return false;
  EACH_USE (use, source, macro) {
    const Directive *test = source_directive_of(source, use);
    if (test && (test->kind == DIRECTIVE_IF || test->kind == DIRECTIVE_ELIF) &&
        !token_is(source, test->keyword, "ifndef") && has_unfixable_error(self, test->branch))
      return true;
  }
  return false;
}

static Str directive_obstacle(const Obstacles *self, uint32_t branch) {
  const Source *source = self->cx->source;
  const Branch *entry = &source->branches.items[branch];
  for (size_t i = entry->directive + 1;
       i < source->directives.len && source->directives.items[i].range.start < entry->range.end;
       i++) {
    const Directive *directive = &source->directives.items[i];
    if (directive->branch != branch) { /* on to the end of the inner branch */
      size_t end =
          source_directive_from(source, source->branches.items[directive->branch].range.end);
      if (end > i) i = end - 1;
      continue;
    }
    if (token_is(source, directive->keyword, "error")) return STR("has an #error");
    Str macro = token_text(source, directive->operands.first);
    if (directive->kind == DIRECTIVE_DEFINE && !directive->parameters &&
        !str_in(span_text(source, directive->body), "0 false") &&
        (names_nvidia_feature(macro) || switches_on_error(self, macro)))
      return str_format(self->cx->arena, "switches on %.*s, which needs NVIDIA's hardware",
                        STR_ARG(macro));
  }
  return STR("");
}

static bool is_compiled(const Obstacles *self, TokenId id) {
  const Source *source = self->cx->source;
  uint32_t branch = source_branch_at(source, source->tokens[id].start);
  if (self->cx->file->parsed.vendor_branches[branch].is_for_nvidia) return false;
  while (branch && !self->is_skipped[branch]) branch = source->branches.items[branch].parent;
  return branch == 0;
}

Str branch_obstacle(const Obstacles *self, uint32_t branch) {
  const Source *source = self->cx->source;
  if (has_unfixable_error(self, branch)) return STR("uses something that HIP lacks");
  Span code = branch_code(source, branch);
  for (TokenId id = code.first; self->absent_names.len && id < code.end; id++)
    if (token_kind(source, id) == TOK_NAME &&
        map_get(&self->absent_names, token_text(source, id)) && is_compiled(self, id))
      return str_format(self->cx->arena, "uses %.*s, which cannot be ported",
                        STR_ARG(token_text(source, id)));
  return directive_obstacle(self, branch);
}

static bool is_only_declaration(RuleContext *cx, TokenId name) {
  VisibleVec declarations = lookup_declared(cx->file, token_text(cx->source, name));
  return declarations.len == 1 && declarations.items[0].is_here &&
         declarations.items[0].declared->token == name;
}

static void note_absent_functions(Obstacles *self, uint32_t branch) {
  const Source *source = self->cx->source;
  Span code = branch_code(source, branch);
  for (TokenId at = code.first; at < code.end; at++) {
    const Function *function = source_function_of(source, at);
    if (!function) continue;
    Str name = token_text(source, function->name);
    if (span_has(code, function->name) && may_be_absent(self->cx, function->name) &&
        is_only_declaration(self->cx, function->name))
      map_add(self->cx->arena, &self->absent_names, name);
    at = function->tokens.end - 1;
  }
}

void obstacles_skip_branch(Obstacles *self, uint32_t branch) {
  self->is_skipped[branch] = true;
  note_absent_functions(self, branch);
  FindingVec findings = findings_in(self, self->cx->source->branches.items[branch].range);
  VEC_EACH (Finding *const, each, &findings) {
    Finding *finding = *each;
    if (finding->severity == SEVERITY_HINT) continue;
    finding->severity = SEVERITY_HINT;
    finding->message =
        str_concat(self->cx->arena, STR("AMD does not compile this branch. "), finding->message);
  }
}

static bool is_stub_statement(const Source *source, Span statement) {
  Str first = token_text(source, statement.first);
  if (token_keyword(source, statement.first) == KW_RETURN) {
    for (TokenId id = statement.first + 1; id < statement.end; id++)
      if (token_is_identifier(source, id) && !is_called(source, id)) return false;
    return true;
  }
  if (str_in(first, "; assert static_assert printf __trap abort")) return true;
  if (match_sequence(source, statement.first, "( void")) return true;
  if (str_is(first, "(")) return false;
  return is_all_capitals(first) &&
         (statement.end - statement.first <= 2 || str_contains(first, STR("UNUSED")) ||
          str_contains(first, STR("ASSERT")));
}

static bool has_only_directives(const Source *source, uint32_t branch, const char *keywords) {
  const Branch *entry = &source->branches.items[branch];
  for (size_t i = entry->directive + 1;
       i < source->directives.len && source->directives.items[i].range.start < entry->range.end;
       i++)
    if (!str_in(token_text(source, source->directives.items[i].keyword), keywords)) return false;
  return true;
}

bool branch_is_stub(const Source *source, uint32_t branch) {
  Span code = branch_code(source, branch);
  for (TokenId at = code.first; at < code.end;) {
    Span statement = {at, at};
    while (statement.end < code.end && token_kind(source, statement.end) != TOK_SEMICOLON)
      statement.end = token_skip(source, statement.end);
    at = ++statement.end;
    if (!is_stub_statement(source, statement)) return false;
  }
  return has_only_directives(source, branch, "pragma warning error");
}

bool branch_is_inert(const Source *source, uint32_t branch) {
  return span_is_empty(branch_code(source, branch)) &&
         has_only_directives(source, branch, "pragma warning if ifdef ifndef elif else endif");
}
