#include "strings/literals.h"

#include "base/lines.h"
#include "base/strbuf.h"

#include <assert.h>

#define FIELD_NAME "FIELD__"

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }

typedef struct {
  StringText *result;
  StrBuf text;
} LiteralReader;

static void add_byte(LiteralReader *self, char c, Range origin) {
  strbuf_add_char(&self->text, c);
  VEC_PUSH(self->text.arena, &self->result->origins, origin);
}

static void add_field(LiteralReader *self, Range origin) {
  Arena *arena = self->text.arena;
  uint32_t start = (uint32_t)self->text.len;
  Str name = str_format(arena, FIELD_NAME "%zu", self->result->fields.len + 1);
  for (size_t i = 0; i < name.len; i++) add_byte(self, name.ptr[i], origin);
  VEC_PUSH(arena, &self->result->fields, (Range){start, (uint32_t)self->text.len});
}

/* Here and below, `rest` starts at the sign, and 0 means that it is malformed. */
static size_t braces_length(Str rest) {
  size_t depth = 0;
  char quote = 0;
  for (size_t i = 0; i < rest.len && rest.ptr[0] == '{'; i++) {
    char c = rest.ptr[i];
    if (quote || c == '"' || c == '\'') {
      quote = (char)(!quote ? c : c == quote ? 0 : quote);
      continue;
    }
    depth += c == '{';
    if (c == '}' && --depth == 0) return i + 1;
  }
  return 0;
}

static size_t percent_length(Str rest) {
  size_t at = 1;
  if (str_starts_with(rest, STR("%("))) at = str_find_char(rest, ')') + 1;
  while (at && at < rest.len && is_one_of(rest.ptr[at], "0123456789.*-+#lhzL")) at++;
  return at && at < rest.len && is_one_of(rest.ptr[at], "sdiufFeEgGxXorac") ? at + 1 : 0;
}

static size_t dollar_length(Str rest) {
  if (str_starts_with(rest, STR("${"))) return str_find_char(rest, '}') + 1;
  size_t at = 1;
  while (at < rest.len && is_word_char(rest.ptr[at])) at++;
  return at > 1 ? at : 0;
}

static bool is_field_sign(FieldSyntax fields, char c) {
  static const char *const SIGNS[] = {"", "{}", "%", "$", ""};
  return is_one_of(c, SIGNS[fields]);
}

/* This and read_escape() return how many bytes they have read. */
static uint32_t read_field(LiteralReader *self, FieldSyntax fields, Str rest, uint32_t at) {
  if (rest.len > 1 && rest.ptr[1] == rest.ptr[0]) {
    add_byte(self, rest.ptr[0], (Range){at, at + 2});
    return 2;
  }
  uint32_t length = (uint32_t)(fields == FIELDS_BRACES    ? braces_length(rest)
                               : fields == FIELDS_PERCENT ? percent_length(rest)
                                                          : dollar_length(rest));
  if (length) {
    add_field(self, (Range){at, at + length});
    return length;
  }
  self->result->is_read_only = true;
  add_byte(self, rest.ptr[0], (Range){at, at + 1});
  return 1;
}

static uint32_t read_escape(LiteralReader *self, Str rest, uint32_t at) {
  static const char LETTERS[] = "ntrfv\\\"'", MEANINGS[] = "\n\t\r\f\v\\\"'";
  if (str_starts_with(rest, STR("\\\r\n"))) return 3;
  if (rest.len > 1 && is_line_end(rest.ptr[1])) return 2;
  if (rest.len > 1 && is_one_of(rest.ptr[1], LETTERS)) {
    add_byte(self, MEANINGS[strchr(LETTERS, rest.ptr[1]) - LETTERS], (Range){at, at + 2});
    return 2;
  }
  /* A digit that an edit puts after a numeric escape would become part of it. */
  self->result->is_read_only = true;
  add_byte(self, '\\', (Range){at, at + 1});
  return 1;
}

static void read_literal(LiteralReader *self, const StringLiteral *literal) {
  self->result->may_be_template |= literal->fields == FIELDS_UNKNOWN || literal->is_filled_again;
  self->result->is_read_only |= literal->contents.end == literal->whole.end; /* never closed */
  FieldSyntax fields = literal->fields;
  for (uint32_t at = literal->contents.start; at < literal->contents.end;) {
    Str rest = str_slice(self->result->file, at, literal->contents.end);
    if (rest.ptr[0] == '\\' && !literal->is_raw) {
      at += read_escape(self, rest, at);
    } else if (is_field_sign(fields, rest.ptr[0])) {
      at += read_field(self, fields, rest, at);
      if (self->result->is_read_only) fields = FIELDS_NONE; /* each would search to the end */
    } else {
      add_byte(self, rest.ptr[0], (Range){at, at + 1});
      at++;
    }
  }
}

StringText string_text_read(Arena *arena, Str file, StringLiteralVec literals) {
  assert(literals.len);
  StringText result = {file, literals};
  LiteralReader reader = {&result, {arena}};
  VEC_EACH (const StringLiteral, literal, &literals) {
    if (literal->follows_value && literal != literals.items)
      add_field(&reader, (Range){literal[-1].contents.end, literal->contents.start});
    read_literal(&reader, literal);
  }
  result.text = strbuf_str(&reader.text);
  return result;
}

Range string_text_origin(const StringText *self, Range range) {
  assert(self->text.len && range.start <= range.end && range.end <= self->text.len);
  const Range *origins = self->origins.items;
  if (range.start < range.end)
    return (Range){origins[range.start].start, origins[range.end - 1].end};
  uint32_t at =
      range.start < self->text.len ? origins[range.start].start : origins[range.end - 1].end;
  return (Range){at, at};
}

bool mentions_field(Str text) { return str_contains(text, STR(FIELD_NAME)); }

static Str opener_of(const StringText *self, const StringLiteral *literal) {
  return str_slice(self->file, literal->whole.start, literal->contents.start);
}

static Str closer_of(const StringText *self, const StringLiteral *literal) {
  return str_slice(self->file, literal->contents.end, literal->whole.end);
}

static int compare_literal_end(const void *literal, const void *offset) {
  return compare_sizes(((const StringLiteral *)literal)->contents.end, *(const uint32_t *)offset);
}

/* The first literal of a range of the file; NULL if the others are not written just like it. */
static const StringLiteral *literal_for(const StringText *self, Range range) {
  const StringLiteral *first =
      self->literals.items + VEC_COUNT_BELOW(&self->literals, &range.start, compare_literal_end);
  for (const StringLiteral *each = first; each->contents.end < range.end; each++) {
    const StringLiteral *next = each + 1;
    bool loses_comment = !next->follows_value &&
                         str_trim(str_slice(self->file, each->whole.end, next->whole.start)).len;
    if (loses_comment || next->fields != first->fields ||
        !str_eq(opener_of(self, next), opener_of(self, first)))
      return NULL;
  }
  return first;
}

static bool splits(Range field, uint32_t offset) {
  return field.start < offset && offset < field.end;
}

/* Whether each field that the edit touches comes through whole. */
static bool keeps_fields(const StringText *self, const Edit *edit) {
  VEC_EACH (const Range, field, &self->fields) {
    if (field->end <= edit->range.start || edit->range.end <= field->start) continue;
    bool is_kept = false;
    VEC_EACH (const Range, kept, &edit->kept) {
      if (splits(*field, kept->start) || splits(*field, kept->end)) return false;
      is_kept |= range_contains(*kept, *field);
    }
    if (!is_kept || !range_contains(edit->range, *field)) return false;
  }
  return !mentions_field(edit->text);
}

static bool holds_lines(const StringText *self, const StringLiteral *literal) {
  return literal->is_python ? closer_of(self, literal).len == 3 : literal->is_raw;
}

static void add_line_end(StrBuf *out, const StringText *self, const StringLiteral *literal,
                         bool is_last) {
  if (holds_lines(self, literal)) {
    strbuf_add_char(out, '\n');
    return;
  }
  strbuf_add(out, STR("\\n"));
  if (literal->can_break && !is_last)
    strbuf_format(out, "%.*s\n%.*s%.*s", STR_ARG(closer_of(self, literal)),
                  STR_ARG(line_indent(self->file, line_start(self->file, literal->whole.start))),
                  STR_ARG(opener_of(self, literal)));
}

static bool can_stand_raw(const StringText *self, const StringLiteral *literal, Str text) {
  return !str_contains(text, closer_of(self, literal)) &&
         (holds_lines(self, literal) || str_find_line_end(text) == STR_NPOS);
}

static bool encode(StrBuf *out, const StringText *self, const StringLiteral *literal,
                   const Edit *edit) {
  Str text = edit->text;
  char quote = self->file.ptr[literal->whole.end - 1];
  if (literal->is_raw && !can_stand_raw(self, literal, text)) return false;
  for (size_t i = 0; i < text.len; i++) {
    char c = text.ptr[i];
    if (c == '$' && edit->kept.len && i + 1 < text.len && is_digit(text.ptr[i + 1])) {
      strbuf_add_char(out, c);
      continue;
    }
    if (c == '\r' || c == '$' || (self->may_be_template && is_one_of(c, "{}%"))) return false;
    if (c == '\n') {
      add_line_end(out, self, literal, i + 1 == text.len && edit->range.start < edit->range.end);
      continue;
    }
    if (is_field_sign(literal->fields, c)) strbuf_add_char(out, c);
    if (!literal->is_raw && (c == '\\' || c == quote)) strbuf_add_char(out, '\\');
    strbuf_add_char(out, c);
  }
  return true;
}

/* Whether the bytes on either side of a seam could join into a closing quote, or escape one. */
static bool has_risky_seam(const StringText *self, const StringLiteral *literal, Range range,
                           Str text) {
  if (!literal->is_raw && !holds_lines(self, literal)) return false;
  char quote = self->file.ptr[literal->whole.end - 1];
  char before = (char)(range.start > literal->contents.start ? self->file.ptr[range.start - 1] : 0);
  char first = (char)(text.len ? text.ptr[0] : self->file.ptr[range.end]);
  char last = (char)(text.len ? text.ptr[text.len - 1] : before);
  char after = self->file.ptr[range.end];
  if (!literal->is_python) return (before == ')' && first == '"') || (last == ')' && after == '"');
  return (is_one_of(before, "\\\"'") && first == quote) ||
         (is_one_of(last, "\\\"'") && after == quote);
}

bool string_text_edit(Arena *arena, const StringText *self, const Edit *edit, Edit *result) {
  if (self->is_read_only || edit->path.len || !keeps_fields(self, edit)) return false;
  *result = (Edit){string_text_origin(self, edit->range)};
  const StringLiteral *literal = literal_for(self, result->range);
  StrBuf text = {arena};
  if (!literal || !encode(&text, self, literal, edit)) return false;
  result->text = strbuf_str(&text);
  VEC_EACH (const Range, kept, &edit->kept) {
    Range origin = string_text_origin(self, *kept);
    if (!range_contains(result->range, origin)) return false;
    VEC_PUSH(arena, &result->kept, origin);
  }
  return !has_risky_seam(self, literal, result->range, result->text);
}
