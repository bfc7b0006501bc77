#include "rules/warps/flow/header_calls.h"

#include "base/strbuf.h"
#include "model/lookup.h"
#include "rules/warps/flow/call_graph.h"

/* Each is followed by a name. The first lists its callers, and the second holds its text. */
#define CALLERS_RECORD "wave-size<"
#define TEXT_RECORD "wave-size="

/* Of a header that has any list of callers. */
#define CALLS_RECORD "wave-size<?"

enum { LONGEST_HELPER = 400, LONGEST_WAIT = 120 };

typedef struct {
  StrBuf names;
  uint32_t last_node; /* one more than it */
} CallerList;

static bool is_short_loop(const Source *source, TokenId id, Span tokens) {
  return tokens.end - tokens.first <= LONGEST_WAIT &&
         (token_is(source, id, "while") ||
          (token_is(source, id, "for") && token_kind(source, id + 1) == TOK_LPAREN &&
           token_kind(source, id + 2) == TOK_SEMICOLON));
}

/* A macro may hide `__device__`, and a summary cannot look it up. */
static bool may_run_on_device(const Source *source, const Function *function) {
  if (function->flags & (FUNCTION_DEVICE | FUNCTION_KERNEL)) return true;
  for (TokenId at = function->tokens.first; at < function->name; at = token_skip(source, at))
    if (token_is_identifier(source, at) && token_kind(source, at + 1) == TOK_NAME &&
        token_text(source, at).len > 1 && is_all_capitals(token_text(source, at)))
      return true;
  return false;
}

static bool may_name_helper(const Source *source, TokenId id) {
  TokenKind after = token_kind(source, id + 1);
  Str name = token_text(source, id);
  return token_is_identifier(source, id) &&
         (after == TOK_LPAREN || after == TOK_LT || (name.len > 2 && is_all_capitals(name)));
}

static void note_calls(Arena *arena, Map *lists, const Source *source, uint32_t node, Span body) {
  TokenId name = node_name(source, node);
  for (TokenId at = body.first; name && at < body.end; at++) {
    if (token_kind(source, at) != TOK_NAME) continue;
    bool is_loop = token_keyword(source, at) == KW_CONTROL && is_short_loop(source, at, body);
    if (!is_loop && !may_name_helper(source, at)) continue;
    void **slot = map_slot(arena, lists, is_loop ? STR(SHORT_LOOP) : token_text(source, at));
    CallerList *list = *slot ? *slot : (*slot = ARENA_NEW(arena, CallerList));
    if (list->last_node == node + 1) continue;
    list->last_node = node + 1;
    list->names.arena = arena;
    strbuf_add(&list->names, token_text(source, name));
    strbuf_add_char(&list->names, ' ');
  }
}

void header_calls_record(SummaryWriter *writer) {
  const Source *source = writer->parsed->source;
  if (file_kind(writer->summary->path) < FILE_DEVICE_HEADER) return;
  Arena scratch = {0};
  Map lists = {0};
  for (uint32_t node = 0; node < source->functions.len; node++) {
    const Function *function = &source->functions.items[node];
    if (!function->body || !may_run_on_device(source, function) ||
        !is_compiled_use(writer->parsed, function->name))
      continue;
    note_calls(&scratch, &lists, source, node, (Span){function->body, function->tokens.end});
    if (function->tokens.end - function->tokens.first <= LONGEST_HELPER)
      summary_record(writer, DECLARED_BY_RULE,
                     str_concat(&scratch, STR(TEXT_RECORD), token_text(source, function->name)),
                     span_text(source, function->tokens), function->name);
  }
  for (uint32_t i = 0; i < source->directives.len; i++) {
    const Directive *macro = &source->directives.items[i];
    if (macro->kind == DIRECTIVE_DEFINE && macro->body.end > macro->body.first + 1 &&
        is_compiled_use(writer->parsed, macro->body.first))
      note_calls(&scratch, &lists, source, (uint32_t)source->functions.len + i, macro->body);
  }
  VEC_EACH (const MapEntry, entry, &lists)
    summary_record(writer, DECLARED_BY_RULE, str_concat(&scratch, STR(CALLERS_RECORD), entry->key),
                   strbuf_str(&((CallerList *)entry->value)->names), 0);
  if (lists.len) summary_record(writer, DECLARED_BY_RULE, STR(CALLS_RECORD), STR(""), 0);
  arena_release(&scratch);
}

static HeaderCallerVec callers_in(FileModel *file, const IncludedVec *headers, Str name) {
  HeaderCallerVec callers = {0};
  if (!headers->len) return callers;
  Str key = str_concat(file->arena, STR(CALLERS_RECORD), name);
  uint32_t hash = str_hash(key);
  VEC_EACH (const Included, included, headers) {
    const Map *declarations = &included->summary->declarations;
    const Declared *list = map_get_hashed(declarations, key, hash);
    for (Str rest = list ? list->value : STR(""); rest.len;) {
      Str caller = str_cut(&rest, ' ');
      const Declared *declared = map_get(declarations, caller);
      VEC_PUSH(file->arena, &callers,
               (HeaderCaller){caller, included->summary,
                              declared && (declared->function_flags & FUNCTION_KERNEL)});
    }
  }
  return callers;
}

HeaderCallerVec header_callers_of(FileModel *file, Str name) {
  return callers_in(file, &file->included, name);
}

StrVec header_definitions_of(FileModel *file, Str name) {
  StrVec texts = {0};
  VisibleVec declarations = lookup_declared(file, name);
  bool is_function = false;
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    if (seen->is_here) continue;
    is_function |= declared->declares != DECLARES_MACRO;
    if (declared->declares == DECLARES_MACRO)
      VEC_PUSH(file->arena, &texts,
               str_format(file->arena, "#define %.*s%.*s %.*s", STR_ARG(name),
                          STR_ARG(declared->parameters), STR_ARG(declared->value)));
  }
  if (!is_function) return texts;
  VisibleVec records = lookup_declared(file, str_concat(file->arena, STR(TEXT_RECORD), name));
  VEC_EACH (const Visible, seen, &records)
    if (!seen->is_here) VEC_PUSH(file->arena, &texts, seen->declared->value);
  return texts;
}

static void add_users(FileModel *file, Map *names, Str name, bool is_loop) {
  const Source *source = file->source;
  EACH_USE (use, source, name) {
    uint32_t node = node_of(source, use);
    TokenId user = node_name(source, node);
    if (!user || user == use || !is_compiled_use(&file->parsed, use)) continue;
    if (node < source->functions.len && (source->functions.items[node].flags & FUNCTION_KERNEL))
      continue;
    if (!is_loop || is_short_loop(source, use, node_tokens(source, node)))
      map_add(file->arena, names, token_text(source, user));
  }
}

Map names_that_reach(FileModel *file, const char *seeds) {
  Map names = {0};
  for (Str rest = str_from(seeds); rest.len;) map_add(file->arena, &names, str_cut(&rest, ' '));
  IncludedVec headers = {0};
  VEC_EACH (const Included, included, &file->included)
    if (map_get(&included->summary->declarations, STR(CALLS_RECORD)))
      VEC_PUSH(file->arena, &headers, *included);
  for (size_t i = 0; i < names.len; i++) {
    Str name = names.items[i].key;
    bool is_loop = str_is(name, SHORT_LOOP);
    add_users(file, &names, name, is_loop);
    if (is_loop) add_users(file, &names, STR("for"), true);
    HeaderCallerVec callers = callers_in(file, &headers, name);
    VEC_EACH (const HeaderCaller, caller, &callers)
      if (!caller->is_kernel) map_add(file->arena, &names, caller->name);
  }
  return names;
}
