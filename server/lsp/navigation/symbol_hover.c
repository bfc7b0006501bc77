/* On a name of the project's or a header's: its declaration, type and comment. */
#include "compiler/units/cuda_stubs.h"
#include "lsp/navigation/compiler_query.h"
#include "lsp/navigation/handlers.h"
#include "protocol/markup.h"
#include "syntax/query.h"

enum { LONGEST_DECLARATION = 1500 };

/* The head of a function or a whole macro, as the user wrote it; else empty. */
static Str written_declaration(const Query *query, SourcePlace place) {
  const SourceFile *file = unit_files_find(query->sources, place.file);
  const Source *source = file ? ported_file_source(file->ported_file) : NULL;
  TokenId name = source ? source_token_at(source, place.range.start) : 0;
  if (!name) return STR("");
  const Directive *macro = source_directive_of(source, name);
  if (macro) return macro->operands.first == name ? str_range(source->text, macro->range) : STR("");
  const Function *function = source_function_of(source, name);
  if (!function || function->name != name) return STR("");
  return span_text(source,
                   (Span){function->tokens.first, token_skip(source, function->parameters)});
}

static Str without_comment_marks(Str line) {
  line = str_trim(line);
  if (str_ends_with(line, STR("*/"))) line.len -= 2;
  size_t at = 0;
  while (at < line.len && (line.ptr[at] == '/' || line.ptr[at] == '*')) at++;
  while (at && at < line.len && (line.ptr[at] == '!' || line.ptr[at] == '<')) at++;
  line = str_trim(str_skip(line, at));
  return str_starts_with(line, STR("@brief")) || str_starts_with(line, STR("\\brief"))
             ? str_trim(str_skip(line, strlen("@brief")))
             : line;
}

static void add_comment(Markup *text, Str comment) {
  for (bool is_first = true; comment.len;) {
    Str line = without_comment_marks(str_cut(&comment, '\n'));
    is_first |= line.len == 0 || line.ptr[0] == '@' || line.ptr[0] == '\\';
    if (line.len == 0) continue;
    if (is_first)
      markup_paragraph(text);
    else
      markup_text(text, STR(" "));
    markup_prose(text, line);
    is_first = false;
  }
}

static void add_fact(Markup *text, const char *label, Str code) {
  markup_paragraph(text);
  markup_text(text, str_from(label));
  markup_code(text, code);
}

/* The type behind `auto`, or behind a typedef unless that is a toolkit's own affair. */
static Str hidden_type(Query *query, const json_t *answer, Str declaration) {
  Str type = query_translate(query, json_str(json_at(answer, "type")));
  if (str_contains(declaration, STR("auto")) && !str_contains(type, STR("auto")))
    return str_contains(type, STR(CUDA_STUB_PREFIX)) ? STR("") : type;
  Str canonical = json_str(json_at(answer, "canonicalType"));
  bool is_plain = !str_contains(canonical, STR("hip")) && !str_contains(canonical, STR("HIP")) &&
                  !str_contains(canonical, STR("type-parameter")) &&
                  !str_contains(canonical, STR("(unnamed"));
  return is_plain && !str_eq(canonical, type) && query->view != VIEW_STUBS ? canonical : STR("");
}

static void describe(Query *query, const json_t *answer, JsonWriter *out) {
  SourcePlace place;
  if (!query_carry(query, json_at(answer, "declaration"), &place)) return;
  Str declaration = written_declaration(query, place);
  if (declaration.len == 0) declaration = query_translate(query, json_str(json_at(answer, "text")));
  if (declaration.len == 0 || str_contains(declaration, STR(CUDA_STUB_PREFIX))) return;
  if (declaration.len > LONGEST_DECLARATION)
    declaration =
        str_concat(&query->arena, str_slice(declaration, 0, LONGEST_DECLARATION), STR(" ..."));

  Markup text = {{&query->arena}, query->can.hover_markdown};
  markup_code_block(&text, "cpp", declaration);
  Str type = hidden_type(query, answer, declaration), value = json_str(json_at(answer, "value"));
  if (type.len) add_fact(&text, "Type: ", type);
  if (value.len) add_fact(&text, "Value: ", value);
  add_comment(&text, query_translate(query, json_str(json_at(answer, "comment"))));
  begin_object(out, NULL);
  put_markup(out, "contents", &text);
  query_put_range(query, out, "range",
                  (SourcePlace){query->ported_file->path, query->question.word});
  end_object(out);
}

void hover_symbol(LspCall *call) {
  Document *document;
  uint32_t offset;
  if (!query_place(call, &document, &offset)) return;
  const Source *source = document_analysis(document)->source;
  TokenId token = source_token_at(source, offset);
  if (!token || !token_is_identifier(source, token)) return;
  Range word = token_range(source, token);
  query_start(call, document, (Question){"symbol", word.start, word, describe});
}
