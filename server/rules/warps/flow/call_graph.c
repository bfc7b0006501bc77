#include "rules/warps/flow/call_graph.h"

#include "syntax/query.h"

CallGraph call_graph_make(Arena *arena, const ParsedFile *parsed) {
  const Source *source = parsed->source;
  return (CallGraph){arena, parsed, (uint32_t)(source->functions.len + source->directives.len + 1)};
}

uint32_t node_of(const Source *source, TokenId id) {
  const Directive *directive = source_directive_of(source, id);
  if (directive)
    return (uint32_t)source->functions.len + (uint32_t)(directive - source->directives.items);
  const Function *function = source_function_of(source, id);
  if (function) return (uint32_t)(function - source->functions.items);
  return (uint32_t)(source->functions.len + source->directives.len);
}

static const Directive *node_macro(const Source *source, uint32_t node) {
  size_t index = node - source->functions.len;
  return index < source->directives.len ? &source->directives.items[index] : NULL;
}

Span node_tokens(const Source *source, uint32_t node) {
  if (node < source->functions.len) return source->functions.items[node].tokens;
  const Directive *macro = node_macro(source, node);
  return macro ? macro->body : (Span){0};
}

TokenId node_name(const Source *source, uint32_t node) {
  const Directive *macro = node < source->functions.len ? NULL : node_macro(source, node);
  TokenId name = node < source->functions.len ? source->functions.items[node].name
                 : macro                      ? macro->operands.first
                                              : 0;
  return token_is_identifier(source, name) ? name : 0;
}

bool is_compiled_use(const ParsedFile *parsed, TokenId id) {
  const Directive *directive = source_directive_of(parsed->source, id);
  if (directive && (directive->kind != DIRECTIVE_DEFINE || id < directive->body.first))
    return false;
  return !parsed_file_is_off_limits(parsed, parsed->source->tokens[id].start);
}

static void allocate(CallGraph *self) {
  if (self->traits) return;
  size_t symbols = self->parsed->source->symbols.len;
  self->traits = ARENA_ARRAY(self->arena, uint16_t, self->count);
  self->name_traits = ARENA_ARRAY(self->arena, uint16_t, symbols);
  self->name_nodes = ARENA_ARRAY(self->arena, uint32_t, symbols);
  self->towards_head = ARENA_ARRAY(self->arena, uint32_t, self->count);
  for (uint32_t node = 0; node < self->count; node++) self->towards_head[node] = node;
}

uint32_t call_graph_head(CallGraph *self, uint32_t node) {
  allocate(self);
  uint32_t *next = self->towards_head;
  while (next[node] != node) node = next[node] = next[next[node]];
  return node;
}

void call_graph_join(CallGraph *self, uint32_t a, uint32_t b) {
  a = call_graph_head(self, a);
  b = call_graph_head(self, b);
  self->towards_head[a > b ? a : b] = a > b ? b : a;
}

typedef VEC(uint32_t) UnitVec;

/* `used` is the node that bears the name, or CallGraph.count. */
static void tell_users(CallGraph *self, TokenId name, uint32_t used, unsigned traits,
                       UnitVec *told) {
  const Source *source = self->parsed->source;
  uint32_t symbol = source->tokens[name].symbol;
  bool joins = used < self->count, is_first = joins && !self->name_nodes[symbol];
  if (is_first) self->name_nodes[symbol] = used + 1;
  if (joins) call_graph_join(self, used, self->name_nodes[symbol] - 1);
  if (!is_first && !(traits & ~self->name_traits[symbol])) return;
  self->name_traits[symbol] |= (uint16_t)traits;

  for (TokenId use = source->symbols.items[symbol].first_use; use; use = source->tokens[use].link) {
    uint32_t user = node_of(source, use);
    if (user + 1 == self->count || use == node_name(source, user) ||
        !is_compiled_use(self->parsed, use) ||
        (is_member_access(source, use) && !call_open(source, use)))
      continue;
    if (joins) call_graph_join(self, used, user);
    if (!(traits & ~self->traits[user])) continue;
    self->traits[user] |= (uint16_t)traits;
    VEC_PUSH(self->arena, told, user);
  }
}

static void spread(CallGraph *self, UnitVec *told, unsigned traits) {
  const Source *source = self->parsed->source;
  while (told->len) {
    uint32_t node = told->items[--told->len];
    TokenId name = node_name(source, node);
    bool is_kernel =
        node < source->functions.len && (source->functions.items[node].flags & FUNCTION_KERNEL);
    if (name && !is_kernel) tell_users(self, name, node, traits, told);
  }
}

void call_graph_mark(CallGraph *self, uint32_t node, unsigned traits) {
  allocate(self);
  if (!(traits & ~self->traits[node])) return;
  self->traits[node] |= (uint16_t)traits;
  UnitVec told = {0};
  VEC_PUSH(self->arena, &told, node);
  spread(self, &told, traits);
}

void call_graph_mark_users(CallGraph *self, Str name, unsigned traits) {
  TokenId first = source_first_use(self->parsed->source, name);
  if (!first) return;
  allocate(self);
  UnitVec told = {0};
  tell_users(self, first, self->count, traits, &told);
  spread(self, &told, traits);
}
