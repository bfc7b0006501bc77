#include "model/execution_space.h"

#include "model/lookup.h"

bool is_only_qualifiers(const Source *source, Span span) {
  for (TokenId id = span.first; id < span.end; id++)
    if (!str_in(token_text(source, id), "__host__ __device__ static inline __inline __inline__ "
                                        "__forceinline __forceinline__ __noinline__"))
      return false;
  return true;
}

bool tests_arch(const Source *source, uint32_t branch) {
  const Branch *branches = source->branches.items;
  for (uint32_t each = branches[branch].first_branch, count = 0; each && count < MOST_ARCH_BRANCHES;
       each = branches[each].next_branch, count++) {
    Span test = source->directives.items[branches[each].directive].operands;
    if (str_contains(span_text(source, test), STR("__CUDA_ARCH__"))) return true;
  }
  return false;
}

/* `__device__` is under an #if on __CUDA_ARCH__, so that the host pass sees a host function. */
static bool is_device_in_one_pass(const Source *source, const Function *function) {
  Span head = {function->tokens.first, function->name + 1};
  if (!source_crosses_branches(source, span_range(source, head))) return false;
  TokenId keyword = find_keyword(source, head, KW_DEVICE);
  if (!keyword) return false;
  uint32_t branch = source_branch_at(source, source->tokens[keyword].start);
  return tests_arch(source, branch) && is_only_qualifiers(source, branch_code(source, branch));
}

unsigned function_flags(FileModel *file, const Function *function) {
  const Source *source = file->source;
  unsigned flags = function->flags;
  if (flags & FUNCTION_KERNEL) return flags;
  if (flags & FUNCTION_DEVICE)
    return is_device_in_one_pass(source, function) ? flags | FUNCTION_HOST : flags;
  for (TokenId at = function->tokens.first; at < function->name; at = token_skip(source, at)) {
    if (!token_is_identifier(source, at)) continue;
    Str name = token_text(source, at);
    if (macro_mentions(file, name, "__global__")) flags |= FUNCTION_KERNEL;
    if (macro_mentions(file, name, "__device__")) flags |= FUNCTION_DEVICE;
    if (macro_mentions(file, name, "__host__")) flags |= FUNCTION_HOST;
  }
  return flags;
}

/* The flags of the lambda whose body `open` opens: `[=] __device__ (int i) {`. */
static unsigned lambda_flags(const Source *source, TokenId open) {
  TokenId at = open - 1;
  if (token_is(source, at, "mutable")) at--;
  if (token_kind(source, at) == TOK_RPAREN) at = token_skip_back(source, at);
  unsigned flags = 0;
  for (Keyword keyword;
       keyword = token_keyword(source, at), keyword == KW_DEVICE || keyword == KW_HOST; at--)
    flags |= keyword == KW_DEVICE ? FUNCTION_DEVICE : FUNCTION_HOST;
  return flags;
}

unsigned flags_around(FileModel *file, TokenId id) {
  enum { DEEPEST_LAMBDA = 64 };
  const Source *source = file->source;
  const Function *function = source_function_of(source, id);
  unsigned flags = function ? function_flags(file, function) : 0;
  TokenId open = source->tokens[id].parent;
  for (int depth = 0;
       open && depth < DEEPEST_LAMBDA && !(flags & (FUNCTION_KERNEL | FUNCTION_DEVICE));
       depth++, open = source->tokens[open].parent)
    if (token_kind(source, open) == TOK_LBRACE) flags |= lambda_flags(source, open);
  return flags;
}
