/* Finds things by position. */
#include "syntax/source.h"

/* How many of `count` items, `stride` bytes apart, have a key of at most `value`. */
static size_t count_at_most(const uint32_t *first_key, size_t stride, size_t count,
                            uint32_t value) {
  if (count == 0) return 0;
  /* In this form the loop has no branch to mispredict. */
  size_t low = 0, step = stride / sizeof *first_key;
  for (size_t half; (half = count / 2) > 0; count -= half)
    low += first_key[(low + half) * step] <= value ? half : 0;
  return low + (first_key[low * step] <= value);
}

#define COUNT_AT_MOST(vec, key, value)                                                             \
  ((vec).len ? count_at_most(&(vec).items[0].key, sizeof *(vec).items, (vec).len, value) : 0)

size_t source_directive_from(const Source *self, uint32_t offset) {
  if (offset == 0 || self->directives.len == 0) return 0;
  if (offset > self->text.len) return self->directives.len;
  const uint32_t *before = &self->directives_before[offset / DIRECTIVE_STRIDE];
  if (before[0] == before[1]) return before[0];
  return before[0] + count_at_most(&self->directives.items[before[0]].range.start,
                                   sizeof(Directive), before[1] - before[0], offset - 1);
}

static const Directive *directive_up_to(const Source *self, uint32_t offset) {
  size_t count = source_directive_from(self, offset + 1);
  return count ? &self->directives.items[count - 1] : NULL;
}

TokenId source_token_at(const Source *self, uint32_t offset) {
  const Directive *directive = directive_up_to(self, offset);
  Span run = directive && offset <= directive->range.end
                 ? (Span){directive->keyword - 1, directive->operands.end}
                 : (Span){1, self->code_end};
  size_t count =
      count_at_most(&self->tokens[run.first].start, sizeof(Token), run.end - run.first, offset);
  if (count == 0) return 0;
  TokenId id = run.first + (TokenId)count - 1;
  const Token *token = &self->tokens[id];
  return offset < token->end || (offset == token->end && token->kind == TOK_NAME) ? id : 0;
}

const Directive *source_directive_of(const Source *self, TokenId id) {
  return token_in_directive(self, id) ? directive_up_to(self, self->tokens[id].start) : NULL;
}

uint32_t source_branch_at(const Source *self, uint32_t offset) {
  const Directive *directive = directive_up_to(self, offset);
  if (!directive) return 0;
  bool opens_branch = directive->kind >= DIRECTIVE_IF && directive->kind != DIRECTIVE_ENDIF;
  return opens_branch && offset < directive->range.end
             ? self->branches.items[directive->branch].parent
             : directive->branch;
}

bool source_branch_within(const Source *self, uint32_t inner, uint32_t outer) {
  const Branch *branches = self->branches.items;
  return branches[outer].is_include_guard ||
         range_contains(branches[outer].range, branches[inner].range);
}

bool source_crosses_branches(const Source *self, Range range) {
  for (size_t i = source_directive_from(self, range.start);
       i < self->directives.len && self->directives.items[i].range.start < range.end; i++)
    if (self->directives.items[i].kind >= DIRECTIVE_IF) return true;
  return false;
}

const Function *source_function_of(const Source *self, TokenId id) {
  size_t count = COUNT_AT_MOST(self->functions, tokens.first, id);
  const Function *function = count ? &self->functions.items[count - 1] : NULL;
  return function && id < function->tokens.end ? function : NULL;
}

uint32_t source_scope_of(const Source *self, TokenId id) {
  uint32_t scope = (uint32_t)COUNT_AT_MOST(self->scopes, tokens.first, id) - 1;
  while (scope && !span_has(self->scopes.items[scope].tokens, id))
    scope = self->scopes.items[scope].parent;
  return scope;
}

Str directive_header(const Source *self, const Directive *directive) {
  if (token_kind(self, directive->operands.first) != TOK_HEADER_NAME) return STR("");
  Str quoted = token_text(self, directive->operands.first);
  return str_slice(quoted, 1, quoted.len - 1);
}

Span branch_code(const Source *self, uint32_t branch) {
  if (branch == 0) return (Span){1, self->code_end};
  const Branch *entry = &self->branches.items[branch];
  size_t closer = source_directive_from(self, entry->range.end);
  return (Span){self->directives.items[entry->directive].next_code,
                closer < self->directives.len ? self->directives.items[closer].next_code
                                              : self->code_end};
}

Span branch_directives(const Source *self, uint32_t branch) {
  if (branch == 0) return (Span){self->code_end + 1, self->token_count};
  const Branch *entry = &self->branches.items[branch];
  size_t closer = source_directive_from(self, entry->range.end);
  return (Span){self->directives.items[entry->directive].operands.end + 1,
                closer < self->directives.len ? self->directives.items[closer].keyword - 1
                                              : self->token_count};
}
