/* Completion: the compiler's names, and those of the tables where no header has them. */
#include "base/word_match.h"
#include "compiler/units/cuda_stubs.h"
#include "edits/hipls_comments.h"
#include "lsp/navigation/compiler_query.h"
#include "lsp/navigation/handlers.h"

enum { MOST_ROWS = 200, ROW_PRIORITY = 50 };
enum {
  KIND_TEXT = 1,
  KIND_FUNCTION = 3,
  KIND_VARIABLE = 6,
  KIND_CLASS = 7,
  KIND_MODULE = 9,
  KIND_VALUE = 12
};

typedef struct {
  Str name, detail, comment;
  int kind;
  unsigned rank;
} Item;

typedef VEC(Item) ItemVec;

static int kind_of(const Mapping *row) {
  switch (row->kind) {
  case MAPPING_FUNCTION: return KIND_FUNCTION;
  case MAPPING_TYPE: return KIND_CLASS;
  case MAPPING_ENUMERATOR: return KIND_VALUE;
  case MAPPING_MACRO: return KIND_TEXT;
  case MAPPING_VARIABLE: return KIND_VARIABLE;
  case MAPPING_NAMESPACE: return KIND_MODULE;
  default: return 0;
  }
}

static int compare_items(const void *left, const void *right) {
  const Item *a = left, *b = right;
  return a->rank != b->rank ? compare_sizes(a->rank, b->rank) : str_compare(a->name, b->name);
}

static ItemVec table_items(Query *query, Str prefix) {
  const Options *options = &project_settings(query_project(query))->options;
  MappingVec rows = mapping_all(&query->arena, options->mappings, options->rocm);
  ItemVec items = {0};
  VEC_EACH (const Mapping, row, &rows) {
    Str name = query->is_cuda ? row->cuda : row->hip;
    WordMatch match = word_match(prefix, name);
    if (match == MATCH_NONE || !kind_of(row) || str_find_char(name, ':') != STR_NPOS) continue;
    Str comment = !query->is_cuda ? STR("")
                  : row->hip.len  ? str_concat(&query->arena, STR("In HIP: "), row->hip)
                                  : STR("HIP has no equivalent.");
    VEC_PUSH(&query->arena, &items,
             (Item){name, query->is_cuda ? row->cuda_signature : row->hip_signature, comment,
                    kind_of(row), word_match_rank(match) + ROW_PRIORITY});
  }
  VEC_SORT(&items, compare_items);
  return items;
}

static bool names_member(Str text, Range word) {
  Str before = str_trim(str_slice(text, word.start > 64 ? word.start - 64 : 0, word.start));
  return str_ends_with(before, STR(".")) || str_ends_with(before, STR("->")) ||
         str_ends_with(before, STR("::"));
}

/* A stub, or a name of HIP's in a file that is not HIP yet. */
static bool is_foreign(Query *query, const Item *item, bool is_member) {
  Mapping row;
  if (str_starts_with(item->name, STR(CUDA_STUB_PREFIX)) ||
      str_contains(item->detail, STR(CUDA_STUB_PREFIX)))
    return true;
  if (query->view == VIEW_STUBS)
    return !is_member && mapping_find(NULL, item->name, &row) && row_renames(&row);
  return query->view == VIEW_HIP && query->is_cuda && looks_like_hip(item->name);
}

static void put_item(Query *query, JsonWriter *out, const Item *item) {
  begin_object(out, NULL);
  put_string(out, "label", item->name);
  put_int(out, "kind", item->kind);
  if (item->detail.len) put_string(out, "detail", item->detail);
  if (item->comment.len) put_string(out, "documentation", item->comment);
  put_string(out, "sortText",
             str_format(&query->arena, "%03u%.*s", item->rank, STR_ARG(item->name)));
  end_object(out);
}

static void put_items(Query *query, const json_t *answer, JsonWriter *out) {
  Str prefix = query_word(query);
  bool is_member = names_member(query->ported_file->text, query->question.word);
  bool needs_tables =
      !is_member && query->sources->uses_gpu &&
      (!answer || query->view == VIEW_STUBS || (query->view == VIEW_HIP && query->is_cuda));
  ItemVec rows = needs_tables && prefix.len ? table_items(query, prefix) : (ItemVec){0};
  Map listed = {0};
  begin_object(out, NULL);
  put_bool(out, "isIncomplete",
           json_is_true(json_at(answer, "isIncomplete")) || rows.len > MOST_ROWS ||
               (!prefix.len && !is_member));
  begin_array(out, "items");
  const json_t *items = json_at(answer, "items");
  for (size_t i = 0; i < json_array_size(items); i++) {
    const json_t *each = json_array_get(items, i);
    Item item = {json_str(json_at(each, "name")),
                 query_translate(query, json_str(json_at(each, "label"))),
                 json_str(json_at(each, "comment")), (int)json_integer_value(json_at(each, "kind")),
                 (unsigned)json_integer_value(json_at(each, "rank"))};
    if (!is_foreign(query, &item, is_member) && map_add(&query->arena, &listed, item.name))
      put_item(query, out, &item);
  }
  for (size_t i = 0; i < rows.len && i < MOST_ROWS; i++)
    if (map_add(&query->arena, &listed, rows.items[i].name)) put_item(query, out, &rows.items[i]);
  end_array(out);
  end_object(out);
}

static bool is_in_prose(const Source *source, uint32_t offset) {
  TokenKind kind = token_kind(source, source_token_at(source, offset));
  return comment_at(source, offset) || (kind >= TOK_NUMBER && kind <= TOK_HEADER_NAME);
}

void on_completion(LspCall *call) {
  enum { TRIGGERED_BY_CHARACTER = 2 };
  Document *document;
  uint32_t offset;
  if (!query_place(call, &document, &offset)) return;
  const Source *source = document_analysis(document)->source;
  Range word = {offset, offset};
  while (word.start && is_word_char(source->text.ptr[word.start - 1])) word.start--;
  bool was_triggered =
      json_integer_value(json_at(call->params, "context.triggerKind")) == TRIGGERED_BY_CHARACTER;
  if ((offset && is_in_prose(source, offset - 1)) ||
      (was_triggered && !names_member(source->text, word)))
    return;
  query_start(call, document, (Question){"completion", word.start, word, put_items});
}
