/* What a file learns from itself and from the project's files that it includes. */
#include "rules/conditionals/execution_space_macros.h"
#include "rules/context.h"

enum { DEEPEST_EXPANSION = 16 };

static const FileSummary *resolve(const Context *cx, const FileSummary *from, size_t include) {
  /* A mock or a copy of it somewhere in the tree is still HIP's runtime. */
  if (str_starts_with(from->includes.items[include].name, STR("hip/hip_runtime"))) return NULL;
  const FileSummary *summary =
      cx->index ? cx->index->resolve(cx->index->self, from, include) : NULL;
  return summary && !summary->is_toolkit_copy ? summary : NULL;
}

typedef struct {
  Context *cx;
  Map seen;
  IncludedVec postponed; /* conditional ones wait, as a plain way there may yet turn up */
} Search;

static void add_included(Search *search, Included file) {
  if (map_add(search->cx->arena, &search->seen, file.summary->path))
    VEC_PUSH(search->cx->arena, &search->cx->included, file);
}

static void offer(Search *search, Included file, bool postpones) {
  if (!file.summary) return;
  if (file.is_conditional && postpones)
    VEC_PUSH(search->cx->arena, &search->postponed, file);
  else
    add_included(search, file);
}

/* Adds `first` and all that it leads to. */
static void explore(Search *search, Included first, bool postpones) {
  Context *cx = search->cx;
  size_t next = cx->included.len;
  for (offer(search, first, postpones); next < cx->included.len; next++) {
    Included from = cx->included.items[next];
    for (size_t i = 0; i < from.summary->includes.len; i++) {
      bool is_conditional = from.is_conditional || from.summary->includes.items[i].is_conditional;
      offer(search, (Included){resolve(cx, from.summary, i), from.through, is_conditional},
            postpones);
    }
  }
}

void context_find_included(Context *cx) {
  const FileSummary *summary = cx->summary;
  Search search = {cx};
  map_add(cx->arena, &search.seen, summary->path);
  cx->resolved = ARENA_ARRAY(cx->arena, const FileSummary *, summary->includes.len);
  for (size_t i = 0; i < summary->includes.len; i++) {
    cx->resolved[i] = resolve(cx, summary, i);
    explore(&search, (Included){cx->resolved[i], i, summary->includes.items[i].is_conditional},
            true);
  }
  VEC_EACH (const Included, file, &search.postponed) explore(&search, *file, false);
}

const Mapping *cuda_header(Context *cx, size_t include) {
  if (cx->resolved[include]) return NULL;
  const Mapping *row = find_row(cx->arena, cx->options, cx->summary->includes.items[include].name);
  return row && row->kind == MAPPING_HEADER ? row : NULL;
}

static void add_facts(Context *cx, VisibleVec *seen, const Included *file, Str name,
                      uint32_t hash) {
  for (const Declared *fact = map_get_hashed(&file->summary->facts, name, hash); fact;
       fact = fact->next)
    VEC_PUSH(cx->arena, seen,
             (Visible){fact, file->summary == cx->summary,
                       fact->is_conditional || file->is_conditional});
}

VisibleVec lookup_declared(Context *cx, Str name) {
  void **slot = map_slot(cx->arena, &cx->lookup_visible, name);
  if (*slot) return *(VisibleVec *)*slot;
  VisibleVec *seen = *slot = ARENA_NEW(cx->arena, VisibleVec);
  uint32_t hash = str_hash(name);
  add_facts(cx, seen, &(Included){cx->summary}, name, hash);
  VEC_EACH (const Included, file, &cx->included) add_facts(cx, seen, file, name, hash);
  return *seen;
}

static bool is_macro(const Declared *fact) {
  return fact->kind == DECLARED_IN_SCOPE && fact->declares == DECLARES_MACRO;
}

const Declared *macro_named(Context *cx, Str name) {
  const Declared *found = NULL;
  VisibleVec facts = lookup_declared(cx, name);
  VEC_EACH (const Visible, seen, &facts) {
    if (!is_macro(seen->fact)) continue;
    if (found && !str_eq(found->value, seen->fact->value)) return NULL;
    found = seen->fact;
  }
  return found;
}

static Str cut_word(Str *text) {
  size_t start = 0;
  while (start < text->len && !is_word_char(text->ptr[start])) start++;
  size_t end = start;
  while (end < text->len && is_word_char(text->ptr[end])) end++;
  Str word = str_slice(*text, start, end);
  *text = str_skip(*text, end);
  return word;
}

static bool mentions(Context *cx, Str name, const char *words, Map *visited, int depth) {
  VisibleVec facts = lookup_declared(cx, name);
  if (facts.len == 0 || depth == DEEPEST_EXPANSION || !map_add(cx->arena, visited, name))
    return false;
  VEC_EACH (const Visible, seen, &facts) {
    if (!is_macro(seen->fact)) continue;
    Str body = seen->fact->value;
    for (Str word; (word = cut_word(&body)).len;)
      if (str_in(word, words) || mentions(cx, word, words, visited, depth + 1)) return true;
  }
  return false;
}

bool macro_mentions(Context *cx, Str name, const char *words) {
  Map visited = {0};
  return mentions(cx, name, words, &visited, 0);
}

typedef struct {
  Context *cx;
  int depth;
} Constants;

static Value constant_named(void *self, const Source *source, TokenId name);

static Value constant_in(Constants constants, const Source *source, Span expression) {
  if (++constants.depth > DEEPEST_EXPANSION) return (Value){0};
  return evaluate(source, expression, &(World){&constants, constant_named});
}

static Value text_value(Constants constants, Str text) {
  uint64_t number;
  if (integer_value(text, &number)) return value_known((int64_t)number);
  if (text.len == 0 || text.len > 256) return (Value){0};
  const Source *source = source_parse(constants.cx->arena, text);
  return constant_in(constants, source, (Span){1, source->code_end});
}

static Value project_constant(Constants constants, Str name) {
  Context *cx = constants.cx;
  const Value *cached = map_get(&cx->constants, name);
  if (cached) return *cached;
  Value *value = ARENA_NEW(cx->arena, Value), agreed = {0};
  map_put(cx->arena, &cx->constants, name, value);

  Str defined;
  if (options_define(cx->options, name, &defined)) return *value = text_value(constants, defined);
  VisibleVec facts = lookup_declared(cx, name);
  VEC_EACH (const Visible, seen, &facts) {
    Value next = text_value(constants, seen->fact->value);
    if (!next.is_known || (agreed.is_known && next.number != agreed.number)) return *value;
    agreed = next;
  }
  return *value = agreed;
}

static Value local_constant(Constants constants, TokenId declaration) {
  const Source *source = constants.cx->source;
  if (token_kind(source, declaration + 1) != TOK_ASSIGN ||
      token_kind(source, source->tokens[declaration].parent) != TOK_LBRACE)
    return (Value){0};
  if (!str_contains(span_text(source, (Span){statement_start(source, declaration), declaration}),
                    STR("const")))
    return (Value){0};
  Span statement = statement_around(source, declaration);
  Span value = {declaration + 2, declaration + 2};
  while (value.end < statement.end - 1 && token_kind(source, value.end) != TOK_COMMA)
    value.end = token_skip(source, value.end);
  return constant_in(constants, source, value);
}

static Value constant_named(void *self, const Source *source, TokenId name) {
  const Constants *constants = self;
  if (source == constants->cx->source) {
    if (is_macro_parameter(source, source_directive_of(source, name), name)) return (Value){0};
    TokenId declaration = local_declaration_of(constants->cx, name);
    if (declaration) return local_constant(*constants, declaration);
  }
  return project_constant(*constants, token_text(source, name));
}

Value constant_value(Context *cx, Span expression) {
  const Source *source = cx->source;
  /* Most are one token, and need no evaluator. */
  TokenId only = expression.end == expression.first + 1 ? expression.first : 0;
  uint64_t number;
  if (token_is_identifier(source, only)) return constant_named(&(Constants){cx, 1}, source, only);
  if (token_kind(source, only) == TOK_NUMBER && integer_value(token_text(source, only), &number))
    return value_known((int64_t)number);
  return constant_in((Constants){cx}, source, expression);
}

bool is_gpu_code(const Context *cx) {
  if (cx->summary->uses_gpu || cx->kind == FILE_DEVICE_UNIT || cx->findings.len) return true;
  VEC_EACH (const CudaName, name, &cx->names)
    if (str_starts_with(name->row->cuda, STR("__"))) return true;
  return false;
}

bool uses_namespace(const Context *cx, Str name) {
  VEC_EACH (const Included, file, &cx->included)
    if (strvec_contains(&file->summary->used_namespaces, name)) return true;
  return strvec_contains(&cx->summary->used_namespaces, name);
}

Str namespace_named(Context *cx, TokenId name) {
  const Source *source = cx->source;
  Str text = token_text(source, name), meaning = text;
  VisibleVec facts = lookup_declared(cx, text);
  VEC_EACH (const Visible, seen, &facts)
    if (seen->fact->declares == DECLARES_ALIAS && seen->fact->value.len)
      meaning = seen->fact->value;
  TokenId local = facts.len ? 0 : local_declaration_of(cx, name);
  if (local && token_keyword(source, local - 1) == KW_NAMESPACE)
    meaning = span_text(source, (Span){local + 2, postfix_end(source, local + 2)});
  return str_starts_with(meaning, STR("::")) ? str_skip(meaning, 2) : meaning;
}

unsigned function_flags(Context *cx, const Function *function) {
  const Source *source = cx->source;
  unsigned flags = function->flags;
  if (flags & FUNCTION_KERNEL) return flags;
  if (flags & FUNCTION_DEVICE)
    return is_device_in_one_pass(source, function) ? flags | FUNCTION_HOST : flags;
  for (TokenId at = function->tokens.first; at < function->name; at = token_skip(source, at)) {
    if (!token_is_identifier(source, at)) continue;
    Str name = token_text(source, at);
    if (macro_mentions(cx, name, "__global__")) flags |= FUNCTION_KERNEL;
    if (macro_mentions(cx, name, "__device__")) flags |= FUNCTION_DEVICE;
    if (macro_mentions(cx, name, "__host__")) flags |= FUNCTION_HOST;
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

unsigned flags_around(Context *cx, TokenId id) {
  enum { DEEPEST_LAMBDA = 64 };
  const Source *source = cx->source;
  const Function *function = source_function_of(source, id);
  unsigned flags = function ? function_flags(cx, function) : 0;
  TokenId open = source->tokens[id].parent;
  for (int depth = 0;
       open && depth < DEEPEST_LAMBDA && !(flags & (FUNCTION_KERNEL | FUNCTION_DEVICE));
       depth++, open = source->tokens[open].parent)
    if (token_kind(source, open) == TOK_LBRACE) flags |= lambda_flags(source, open);
  return flags;
}
