#include "builder/source_kernels.h"

#include "base/lines.h"
#include "base/path.h"
#include "builder/device_code.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "syntax/source.h"

static Str outermost_guard(const Source *source, uint32_t offset) {
  Str guard = STR("");
  for (uint32_t at = source_branch_at(source, offset); at; at = source->branches.items[at].parent) {
    const Branch *branch = &source->branches.items[at];
    if (!branch->is_include_guard)
      guard = str_range(source->text, source->directives.items[branch->directive].range);
  }
  return guard;
}

static void read_body(const Source *source, const Function *function, SourceKernel *kernel) {
  Span body = span_inside(source, function->body);
  uint32_t branch = source_branch_at(source, token_range(source, function->body).start);
  for (TokenId id = body.first; id < body.end; id++) {
    TokenKind kind = token_kind(source, id), before = token_kind(source, id - 1);
    bool starts_statement = before == TOK_SEMICOLON || before == TOK_LBRACE || before == TOK_RPAREN;
    kernel->has_work |=
        kind == TOK_LBRACKET || kind == TOK_ARROW || (kind == TOK_STAR && starts_statement) ||
        (kind == TOK_LPAREN && (token_is_identifier(source, id - 1) || before == TOK_GT));
    kernel->has_traps |= str_in(token_text(source, id), "__builtin_trap __trap abort") &&
                         source->tokens[id].parent == function->body && starts_statement &&
                         before != TOK_RPAREN &&
                         source_branch_at(source, token_range(source, id).start) == branch;
  }
}

static void add_kernel(KernelIndex *self, SourceKernelVec *kernels, const SourceKernel *kernel) {
  void **named = map_slot(self->arena, &self->by_name, kernel->name);
  if (!*named) *named = ARENA_NEW(self->arena, SourceKernelVec);
  VEC_PUSH(self->arena, (SourceKernelVec *)*named, kernel);
  VEC_PUSH(self->arena, kernels, kernel);
}

static void add_name(KernelIndex *self, Map *names, Str name) {
  if (!map_get(names, name)) map_add(self->arena, names, str_copy(self->arena, name));
}

static void read_source(KernelIndex *self, Arena *scratch, Str path, Str text,
                        SourceKernelVec *kernels) {
  const Source *source = source_parse(scratch, text);
  VEC_EACH (const Directive, directive, &source->directives)
    if (directive->kind == DIRECTIVE_DEFINE && !span_is_empty(directive->operands))
      add_name(self, &self->macros, token_text(source, directive->operands.first));
    else if (directive->kind == DIRECTIVE_INCLUDE)
      add_name(self, &self->included, path_name(directive_header(source, directive)));
  Lines lines = lines_index(scratch, text);
  TokenId sign = source->launches.len ? source->launches.items[0].kernel.first : 0;
  EACH_USE (use, source, STR("__global__"))
    if (!token_in_directive(source, use) || !token_is(source, use - 1, "define"))
      sign = sign ? sign : use;
  if (sign && self->first_sign.path.len == 0)
    self->first_sign = (BuildPlace){path, lines_find(&lines, token_range(source, sign).start) + 1};
  VEC_EACH (const Function, function, &source->functions) {
    if (!(function->flags & FUNCTION_KERNEL) || !function->body ||
        token_in_directive(source, function->name))
      continue;
    uint32_t offset = token_range(source, function->name).start, line = lines_find(&lines, offset);
    SourceKernel *kernel = ARENA_NEW(self->arena, SourceKernel);
    *kernel = (SourceKernel){str_copy(self->arena, token_text(source, function->name)),
                             {path, line + 1, offset - lines.starts.items[line] + 1},
                             function->flags & FUNCTION_TEMPLATE,
                             .guard = str_copy(self->arena, outermost_guard(source, offset))};
    read_body(source, function, kernel);
    add_kernel(self, kernels, kernel);
  }
}

const SourceKernelVec *kernel_index_add(KernelIndex *self, Str path) {
  SourceKernelVec *kernels = map_get(&self->by_path, path);
  if (kernels) return kernels;
  kernels = ARENA_NEW(self->arena, SourceKernelVec);
  map_put(self->arena, &self->by_path, path, kernels);
  Arena scratch = {0};
  Str text;
  if (file_read_text(&scratch, path, &text) == 0) read_source(self, &scratch, path, text, kernels);
  arena_release(&scratch);
  return kernels;
}

const SourceKernel *kernel_index_find(const KernelIndex *self, Str symbol) {
  const SourceKernelVec *named = map_get(&self->by_name, kernel_source_name(symbol));
  return named ? named->items[0] : NULL;
}
