#include "protocol/markup.h"

void markup_paragraph(Markup *self) {
  if (self->out.len && !str_ends_with(strbuf_str(&self->out), STR("\n\n")))
    strbuf_add(&self->out, STR("\n\n"));
}

/* Escapes no more than it must, as some editors show the backslashes. */
static bool needs_escape(Str before, Str rest) {
  char c = rest.ptr[0];
  if (str_find_char(STR("\\`*[]<>&|~"), c) != STR_NPOS) return true;
  if (c == '_') {
    size_t left = before.len, right = 0;
    while (left > 0 && before.len - left < 8 && before.ptr[left - 1] == '_') left--;
    while (right < rest.len && right < 8 && rest.ptr[right] == '_') right++;
    return left == 0 || right == rest.len || !is_word_char(before.ptr[left - 1]) ||
           !is_word_char(rest.ptr[right]) || before.ptr[left - 1] == '_' || rest.ptr[right] == '_';
  }
  if (str_find_char(STR("#+-=.)"), c) == STR_NPOS) return false;
  while (before.len && (is_digit(before.ptr[before.len - 1]) || before.ptr[before.len - 1] == ' '))
    before.len--;
  return before.len == 0 || before.ptr[before.len - 1] == '\n';
}

static void add_on_one_line(Markup *self, Str text, bool escapes) {
  for (size_t at = 0; at < text.len; at++) {
    if (escapes && needs_escape(strbuf_str(&self->out), str_skip(text, at)))
      strbuf_add_char(&self->out, '\\');
    strbuf_add(&self->out, is_line_end(text.ptr[at]) ? STR(" ") : str_slice(text, at, at + 1));
  }
}

void markup_text(Markup *self, Str text) { add_on_one_line(self, text, self->is_markdown); }

void markup_prose(Markup *self, Str text) {
  for (size_t open; (open = str_find_char(text, '`')) != STR_NPOS;) {
    size_t len = str_find_char(str_skip(text, open + 1), '`');
    if (len == STR_NPOS || len == 0) break;
    markup_text(self, str_slice(text, 0, open));
    markup_code(self, str_slice(text, open + 1, open + 1 + len));
    text = str_skip(text, open + len + 2);
  }
  markup_text(self, text);
}

/* More backticks than `code` has in a row. */
static void add_fence(Markup *self, Str code, size_t length) {
  for (size_t at = 0, run = 0; at < code.len; at++) {
    run = code.ptr[at] == '`' ? run + 1 : 0;
    if (run >= length) length = run + 1;
  }
  while (self->is_markdown && length--) strbuf_add_char(&self->out, '`');
}

void markup_code(Markup *self, Str code) {
  Str padding = self->is_markdown && str_find_char(code, '`') != STR_NPOS ? STR(" ") : STR("");
  if (self->is_markdown && str_ends_with(strbuf_str(&self->out), STR("`")))
    strbuf_add_char(&self->out, ' ');
  add_fence(self, code, 1);
  strbuf_add(&self->out, padding);
  add_on_one_line(self, code, false);
  strbuf_add(&self->out, padding);
  add_fence(self, code, 1);
}

void markup_code_block(Markup *self, const char *language, Str code) {
  markup_paragraph(self);
  add_fence(self, code, 3);
  if (self->is_markdown) strbuf_format(&self->out, "%s\n", language);
  strbuf_add(&self->out, code);
  if (self->is_markdown) strbuf_add_char(&self->out, '\n');
  add_fence(self, code, 3);
  markup_paragraph(self);
}

void markup_markdown(Markup *self, Str markdown) {
  if (self->is_markdown) strbuf_add(&self->out, markdown);
  while (!self->is_markdown && markdown.len) {
    Str line = str_cut(&markdown, '\n');
    if (str_starts_with(line, STR("```"))) continue;
    markup_prose(self, line);
    strbuf_add_char(&self->out, '\n');
  }
}

void put_markup(JsonWriter *out, const char *key, Markup *markup) {
  begin_object(out, key);
  put_string(out, "kind", markup->is_markdown ? STR("markdown") : STR("plaintext"));
  put_string(out, "value", str_trim(strbuf_str(&markup->out)));
  end_object(out);
}
