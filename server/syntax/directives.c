/* The tree of #if branches, and the parts of each #define. */
#include "syntax/passes.h"

static void split_define(const Source *source, Directive *directive) {
  TokenId name = directive->operands.first, end = directive->operands.end;
  directive->body = (Span){name + (name < end), end};
  if (name >= end || token_kind(source, name + 1) != TOK_LPAREN ||
      source->tokens[name].end != source->tokens[name + 1].start)
    return;
  directive->parameters = name + 1;
  TokenId at = name + 2;
  while (at < end && token_kind(source, at) != TOK_RPAREN) at++;
  directive->body.first = at + (at < end);
}

/* The X of `#ifndef X` or `#if !defined(X)`, or 0. */
static TokenId negated_name(const Source *source, const Directive *directive) {
  TokenId at = directive->operands.first;
  uint32_t length = directive->operands.end - at;
  if (token_is(source, directive->keyword, "ifndef")) return length ? at : 0;
  if ((length != 3 && length != 5) || token_kind(source, at) != TOK_NOT ||
      !token_is(source, at + 1, "defined"))
    return 0;
  return at + (length == 3 ? 2 : 3);
}

/* A guard defines the name that it tests, and holds all of the file's code. */
static bool is_include_guard(const Source *source, uint32_t index) {
  const Branch *branch = &source->branches.items[index];
  const Directive *opener = &source->directives.items[branch->directive];
  if (branch->parent || branch->next_branch || branch->first_branch != index) return false;
  TokenId name = negated_name(source, opener);
  if (!name || opener->next_code != 1) return false;
  size_t closer = source_directive_from(source, branch->range.end);
  bool has_code = source->code_end > 1;
  if (has_code ? source->tokens[source->code_end - 1].start > branch->range.end
               : closer + 1 < source->directives.len || closer <= branch->directive + 2)
    return false;
  for (size_t i = branch->directive + 1; i < closer; i++) {
    const Directive *directive = &source->directives.items[i];
    if (directive->kind == DIRECTIVE_DEFINE && directive->branch == index &&
        source->tokens[directive->operands.first].symbol == source->tokens[name].symbol)
      return true;
  }
  return false;
}

static void index_directives(Arena *arena, Source *source) {
  size_t strides = source->text.len / DIRECTIVE_STRIDE + 2, stride = 0;
  uint32_t *before = source->directives_before = arena_alloc_raw(arena, strides * sizeof *before);
  for (uint32_t i = 0; i < source->directives.len; i++)
    while (stride * DIRECTIVE_STRIDE <= source->directives.items[i].range.start)
      before[stride++] = i;
  while (stride < strides) before[stride++] = (uint32_t)source->directives.len;
}

void pass_directives(Arena *arena, Source *source) {
  index_directives(arena, source);
  uint32_t size = (uint32_t)source->text.len, current = 0;
  VEC_PUSH(arena, &source->branches, (Branch){.range = {0, size}});
  for (uint32_t i = 0; i < source->directives.len; i++) {
    Directive *directive = &source->directives.items[i];
    if (directive->kind >= DIRECTIVE_ELIF && current == 0) directive->kind = DIRECTIVE_OTHER;

    uint32_t next = (uint32_t)source->branches.len;
    Branch branch = {i, current, next, 0, {directive->range.end, size}};
    if (directive->kind >= DIRECTIVE_ELIF) {
      Branch *ended = &source->branches.items[current];
      ended->range.end = directive->range.start;
      if (directive->kind != DIRECTIVE_ENDIF) ended->next_branch = next;
      branch.first_branch = ended->first_branch;
      current = branch.parent = ended->parent;
    }
    if (directive->kind >= DIRECTIVE_IF && directive->kind != DIRECTIVE_ENDIF) {
      VEC_PUSH(arena, &source->branches, branch);
      current = next;
    }
    if (directive->kind == DIRECTIVE_DEFINE) split_define(source, directive);
    directive->branch = current;
  }
  for (uint32_t i = 1; i < source->branches.len; i++)
    source->branches.items[i].is_include_guard = is_include_guard(source, i);
}
