/* The signatures of the call around the cursor: the compiler's, or the tables'. */
#include "compiler/units/cuda_stubs.h"
#include "lsp/navigation/compiler_query.h"
#include "lsp/navigation/handlers.h"
#include "syntax/query.h"

enum { LONGEST_CALL = 2000 /* tokens */ };

typedef struct {
  TokenId open;      /* 0 outside any call */
  TokenId separator; /* the parenthesis or comma before the present argument */
  size_t argument;
} CallSite;

/* By counting back, since the call may well lack its closing parenthesis. */
static CallSite call_around(const Source *source, uint32_t offset) {
  TokenId at = 0;
  for (; offset && !at; offset--) at = source_token_at(source, offset - 1);
  CallSite parses = {0};
  for (int seen = 0; at && seen < LONGEST_CALL; seen++, at = token_skip_back(source, at)) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_LBRACE) break;
    if (kind == TOK_LBRACKET) parses = (CallSite){0};
    if (kind != TOK_COMMA && kind != TOK_LPAREN) continue;
    if (!parses.separator) parses.separator = at;
    parses.argument += kind == TOK_COMMA;
    if (kind == TOK_COMMA) continue;
    TokenKind before = token_kind(source, at - 1);
    if (token_is_identifier(source, at - 1) || before == TOK_GT || before == TOK_SHR)
      return (CallSite){at, parses.separator, parses.argument};
    parses = (CallSite){0};
  }
  return (CallSite){0};
}

static void put_signature(JsonWriter *out, Str label, const StrVec *parameters, Str comment) {
  begin_object(out, NULL);
  put_string(out, "label", label);
  if (comment.len) put_string(out, "documentation", comment);
  begin_array(out, "parameters");
  VEC_EACH (const Str, parameter, parameters) {
    begin_object(out, NULL);
    put_string(out, "label", *parameter);
    end_object(out);
  }
  end_array(out);
  end_object(out);
}

static Str table_signature(Query *query, Str name) {
  const MappingTable *table = project_settings(query_project(query))->options.mappings;
  Mapping row;
  if (query->is_cuda && mapping_find(table, name, &row))
    return row.cuda_signature.len || row.fit != FIT_EXACT
               ? row.cuda_signature
               : query_translate(query, row.hip_signature);
  MappingVec rows = mapping_find_by_hip(&query->arena, table, name);
  return rows.len ? rows.items[0].hip_signature : STR("");
}

static bool put_from_table(Query *query, JsonWriter *out, Str name) {
  Str label = table_signature(query, name);
  const Source *source = source_parse(&query->arena, label);
  TokenId open = token_partner(source, source->code_end - (source->code_end > 1));
  if (label.len == 0 || !open) return false;
  SpanVec spans = split_at_commas(&query->arena, source, span_inside(source, open));
  StrVec parameters = {0};
  VEC_EACH (const Span, span, &spans)
    VEC_PUSH(&query->arena, &parameters, span_text(source, *span));
  put_signature(out, label, &parameters, STR(""));
  return true;
}

static bool put_from_compiler(Query *query, JsonWriter *out, const json_t *signature) {
  Str label = query_translate(query, json_str(json_at(signature, "label")));
  if (str_contains(label, STR(CUDA_STUB_PREFIX))) return false;
  const json_t *list = json_at(signature, "parameters");
  StrVec parameters = {0};
  for (size_t i = 0; i < json_array_size(list); i++)
    VEC_PUSH(&query->arena, &parameters, query_translate(query, json_str(json_array_get(list, i))));
  put_signature(out, label, &parameters, json_str(json_at(signature, "comment")));
  return true;
}

/* `word` runs from the callee's parenthesis to the cursor. */
static void put_signatures(Query *query, const json_t *answer, JsonWriter *out) {
  const Source *source = ported_file_source(query->ported_file);
  CallSite parses = call_around(source, query->question.word.end);
  JsonWriter list = {{&query->arena}};
  bool has_any = false;
  begin_array(&list, NULL);
  const json_t *signatures = json_at(answer, "signatures");
  for (size_t i = 0; i < json_array_size(signatures); i++)
    has_any |= put_from_compiler(query, &list, json_array_get(signatures, i));
  if (!has_any && !is_member_access(source, parses.open - 1))
    has_any = put_from_table(query, &list, token_text(source, parses.open - 1));
  end_array(&list);
  if (!has_any) return;
  begin_object(out, NULL);
  put_raw(out, "signatures", json_written(&list));
  put_int(out, "activeSignature", 0);
  put_int(out, "activeParameter", (int64_t)parses.argument);
  end_object(out);
}

void on_signature_help(LspCall *call) {
  Document *document;
  uint32_t offset;
  if (!query_place(call, &document, &offset)) return;
  const Analysis *analysis = document_analysis(document);
  const Source *source = analysis->source;
  CallSite parses = call_around(source, offset);
  if (!parses.open) return;
  const NameUse *callee = analysis_name_at(analysis, source->tokens[parses.open - 1].start);
  /* Without CUDA's headers, the compiler knows a function of CUDA's only by its HIP equivalent. */
  bool needs_toolkit = callee && callee->row->cuda_signature.len;
  query_start(call, document,
              (Question){"signatures",
                         source->tokens[parses.separator].end,
                         {source->tokens[parses.open].start, offset},
                         put_signatures,
                         needs_toolkit});
}
