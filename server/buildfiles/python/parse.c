/* Reads Python's tokens, and its logical lines with their blocks. */
#include "base/utf8.h"
#include "buildfiles/python/python.h"

typedef struct {
  Script *script;
  Source *source;
  Str text;
  uint32_t at;
  PyTokenVec *tokens;
  uint32_t bracket;
  VEC(size_t) indents; /* of the open conditionals */
} Reader;

static void read_string(Reader *self, PyToken *token) {
  Str text = self->text, quote = str_slice(text, self->at, self->at + 1);
  if (self->at + 2 < text.len && text.ptr[self->at + 1] == quote.ptr[0] &&
      text.ptr[self->at + 2] == quote.ptr[0])
    quote.len = 3;
  uint32_t at = self->at + (uint32_t)quote.len;
  token->kind = PY_STRING;
  token->inner.start = at;
  while (at < text.len && !str_starts_with(str_skip(text, at), quote) &&
         (quote.len == 3 || !is_line_end(text.ptr[at])))
    at += text.ptr[at] == '\\' && at + 1 < text.len ? 2 : 1;
  token->inner.end = at;
  self->at = str_starts_with(str_skip(text, at), quote) ? at + (uint32_t)quote.len : at;
  if (str_contains(str_range(text, token->inner), STR("\n")))
    VEC_PUSH(self->script->arena, &self->source->unbroken, (Range){token->range.start, self->at});
}

static bool at_quote(const Reader *self) {
  return self->at < self->text.len &&
         (self->text.ptr[self->at] == '"' || self->text.ptr[self->at] == '\'');
}

static void read_token(Reader *self) {
  PyToken token = {PY_NAME, {self->at}, .bracket = self->bracket};
  char c = self->text.ptr[self->at];
  while (self->at < self->text.len && is_word_char(self->text.ptr[self->at])) self->at++;
  if (at_quote(self) && self->at - token.range.start <= 2 &&
      !str_in(str_slice(self->text, token.range.start, self->at), "if in or")) {
    read_string(self, &token);
  } else if (self->at == token.range.start) {
    token.kind = PY_SIGN;
    self->at++;
    if (c == '(' || c == '[' || c == '{') self->bracket = (uint32_t)self->tokens->len + 1;
    if ((c == ')' || c == ']' || c == '}') && self->bracket) {
      PyToken *opener = &self->tokens->items[self->bracket - 1];
      opener->partner = (uint32_t)self->tokens->len;
      token.bracket = self->bracket = opener->bracket;
    }
  }
  token.range.end = self->at;
  token.depth = token.bracket ? self->tokens->items[token.bracket - 1].depth + 1 : 0;
  VEC_PUSH(self->script->arena, self->tokens, token);
}

/* Makes a Statement of the tokens from `first`, after those that close the blocks before it. */
static void end_line(Reader *self, size_t first) {
  if (first == self->tokens->len) return;
  Arena *arena = self->script->arena;
  const PyToken *head = &self->tokens->items[first], *last = VEC_LAST(self->tokens);
  size_t indent = line_indent(self->text, head->range.start).len;
  Str word = str_range(self->text, head->range);
  bool continues = str_in(word, "elif else");
  while (self->indents.len && (*VEC_LAST(&self->indents) > indent ||
                               (*VEC_LAST(&self->indents) == indent && !continues))) {
    self->indents.len--;
    VEC_PUSH(arena, &self->script->statements,
             (Statement){{head->range.start, head->range.start}, ROLE_CLOSES});
  }
  Statement statement = {{head->range.start, last->range.end}};
  if (str_is(word, "if")) {
    statement.role = ROLE_OPENS;
    VEC_PUSH(arena, &self->indents, indent);
  } else if (continues && self->indents.len && *VEC_LAST(&self->indents) == indent) {
    statement.role = ROLE_NEXT_BRANCH;
  }
  if (str_in(word, "if elif")) statement.condition = (Range){head->range.end, last->range.end};
  for (size_t i = first; i < self->tokens->len; i++)
    self->tokens->items[i].statement = (uint32_t)self->script->statements.len;
  VEC_PUSH(arena, &self->script->statements, statement);
}

const void *python_read(Script *script, Source *source) {
  Str text = script->text;
  Reader reader = {script, source, text, (uint32_t)utf8_bom_length(text),
                   ARENA_NEW(script->arena, PyTokenVec)};
  size_t first = 0;
  while (reader.at < text.len) {
    char c = text.ptr[reader.at];
    if (c == '#') {
      VEC_PUSH(script->arena, &source->comments, (Range){reader.at, line_end(text, reader.at)});
      reader.at = VEC_LAST(&source->comments)->end;
    } else if (c == '\\') {
      reader.at = next_line_start(text, reader.at);
    } else if (is_line_end(c) && !reader.bracket) {
      end_line(&reader, first);
      first = reader.tokens->len;
      reader.at++;
    } else if (is_line_end(c) || is_blank(c)) {
      reader.at++;
    } else {
      read_token(&reader);
    }
  }
  end_line(&reader, first);
  return reader.tokens;
}
