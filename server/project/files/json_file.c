#include "project/files/json_file.h"

#include "base/utf8.h"
#include "project/files/encoding.h"
#include "syntax/source.h"

static void blank_out(char *bytes, Range range) {
  for (uint32_t i = range.start; i < range.end; i++)
    if (!is_line_end(bytes[i])) bytes[i] = ' ';
}

/* jansson's own words do not say what to do about these. */
static const char *advice_for(const json_error_t *error) {
  Str text = str_from(error->text);
  if (json_error_code(error) == json_error_invalid_utf8) return "; save the file as UTF-8";
  if (str_contains(text, STR("invalid escape"))) return "; in a path, write / for each backslash";
  if (str_contains(text, STR("near '" NO_BREAK_SPACE)))
    return "; that is a no-break space, so write a plain one";
  if (str_contains(text, STR("near '\xE2\x80\x9C")) || str_contains(text, STR("near '''")))
    return "; put text in straight double quotes";
  return "";
}

json_t *json_parse_lenient(Arena *arena, Str text, Problem *problem) {
  const char *refusal = encoding_refusal(text);
  if (refusal) {
    problem->message = str_from(refusal);
    return NULL;
  }
  /* JSON's strings and these comments are C's too. Blanks keep every position as it was. */
  text = str_copy(arena, str_skip(text, utf8_bom_length(text)));
  char *bytes = (char *)text.ptr;
  const Source *source = source_parse(arena, text);
  VEC_EACH (const Range, comment, &source->comments) blank_out(bytes, *comment);
  for (TokenId id = 1; id < source->code_end; id++)
    if (token_kind(source, id) == TOK_COMMA && kind_closes(token_kind(source, id + 1)))
      blank_out(bytes, token_range(source, id));
  if (str_trim(text).len == 0) return json_object();

  for (size_t i = 0; i < text.len; i++) /* jansson counts lines by LF alone */
    if (bytes[i] == '\r' && bytes[i + 1] != '\n') bytes[i] = '\n';

  json_error_t error;
  json_t *value = json_loadb(bytes, text.len, JSON_REJECT_DUPLICATES, &error);
  if (!value) {
    problem->line = (uint32_t)(error.line > 0 ? error.line : 1);
    problem->column = (uint32_t)(error.column > 0 ? error.column : 1);
    problem->message = str_format(arena, "not valid JSON: %s%s", error.text, advice_for(&error));
  }
  return value;
}
