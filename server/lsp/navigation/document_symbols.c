/* The outline of a file. It comes from the syntax tier: at once, and for every #if branch. */
#include "lsp/navigation/handlers.h"
#include "syntax/query.h"

enum { DEEPEST = 64 };

/* LSP's SymbolKind, from the part that every client knows. */
enum {
  SYMBOL_NAMESPACE = 3,
  SYMBOL_CLASS = 5,
  SYMBOL_METHOD = 6,
  SYMBOL_FIELD = 8,
  SYMBOL_ENUM = 10,
  SYMBOL_FUNCTION = 12,
  SYMBOL_VARIABLE = 13,
  SYMBOL_CONSTANT = 14,
};

typedef struct {
  Range name, whole;
  int kind;
  Str detail;
} Entry;

typedef VEC(Entry) EntryVec;

static int compare_entries(const void *a, const void *b) {
  return compare_sizes(((const Entry *)a)->name.start, ((const Entry *)b)->name.start);
}

static bool is_in_record(const Source *source, uint32_t scope) {
  return source->scopes.items[scope].kind == SCOPE_RECORD;
}

static bool names_enum(const Source *source, TokenId name) {
  return token_keyword(source, name - 1) == KW_ENUM ||
         (name > 1 && token_keyword(source, name - 2) == KW_ENUM);
}

static Entry entry_of(const Source *source, const Declaration *declaration) {
  Range name = token_range(source, declaration->name),
        whole = span_range(source, declaration->statement);
  switch (declaration->kind) {
  case DECLARES_NAMESPACE: return (Entry){name, whole, SYMBOL_NAMESPACE};
  case DECLARES_TYPE:
    return (Entry){name, whole, names_enum(source, declaration->name) ? SYMBOL_ENUM : SYMBOL_CLASS};
  case DECLARES_ALIAS: return (Entry){name, name, SYMBOL_CLASS};
  case DECLARES_VARIABLE:
    return (Entry){name, name,
                   is_in_record(source, declaration->scope) ? SYMBOL_FIELD : SYMBOL_VARIABLE};
  default: return (Entry){name, name, SYMBOL_CONSTANT};
  }
}

static EntryVec list_entries(Arena *arena, const Source *source) {
  EntryVec entries = {0};
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (declaration->kind != DECLARES_FUNCTION)
      VEC_PUSH(arena, &entries, entry_of(source, declaration));
  VEC_EACH (const Function, function, &source->functions) {
    bool is_operator = token_keyword(source, function->name) == KW_OPERATOR;
    Span name = {qualified_start(source, function->name),
                 is_operator ? function->parameters : function->name + 1};
    VEC_PUSH(arena, &entries,
             (Entry){span_range(source, name), span_range(source, function->tokens),
                     is_in_record(source, function->scope) ? SYMBOL_METHOD : SYMBOL_FUNCTION,
                     function->flags & FUNCTION_KERNEL   ? STR("__global__")
                     : function->flags & FUNCTION_DEVICE ? STR("__device__")
                                                         : STR("")});
  }
  VEC_EACH (Entry, entry, &entries)
    if (!range_contains(entry->whole, entry->name)) entry->whole = entry->name;
  VEC_SORT(&entries, compare_entries);
  return entries;
}

typedef struct {
  JsonWriter *out;
  Document *document;
  const Entry *next, *end;
} Outliner;

static void put_entries(Outliner *self, const Entry *parent, int depth) {
  JsonWriter *out = self->out;
  Text *text = self->document->text;
  bool nests = self->document->client->can.symbol_hierarchy;
  while (self->next != self->end && (!parent || range_contains(parent->whole, self->next->whole))) {
    const Entry *entry = self->next++;
    begin_object(out, NULL);
    put_string(out, "name", str_range(text_bytes(text), entry->name));
    put_int(out, "kind", entry->kind);
    if (nests) {
      if (entry->detail.len) put_string(out, "detail", entry->detail);
      put_range(out, "range", text, entry->whole);
      put_range(out, "selectionRange", text, entry->name);
      begin_array(out, "children");
      if (depth < DEEPEST) put_entries(self, entry, depth + 1);
      end_array(out);
      end_object(out);
      continue;
    }
    if (parent) put_string(out, "containerName", str_range(text_bytes(text), parent->name));
    begin_object(out, "location");
    put_string(out, "uri", self->document->uri);
    put_range(out, "range", text, entry->whole);
    end_object(out);
    end_object(out);
    if (depth < DEEPEST) put_entries(self, entry, depth + 1);
  }
}

void on_document_symbol(LspCall *call) {
  Document *document = call_document(call);
  if (!document || document->language != LANGUAGE_SOURCE || !call->client->is_standalone) return;
  EntryVec entries = list_entries(call->arena, document_analysis(document)->source);
  begin_array(&call->result, NULL);
  if (entries.len)
    put_entries(&(Outliner){&call->result, document, entries.items, entries.items + entries.len},
                NULL, 0);
  end_array(&call->result);
}
