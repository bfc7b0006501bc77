/*
 * hipls-compile-list OUTPUT.h NAME.tsv
 *
 * Writes a list as a C header, so that it costs nothing at run time and its columns are checked by
 * the compiler. From header_guards.tsv come the type HeaderGuardsRow and the array HEADER_GUARDS.
 *
 * Lines that begin with # are comments. The first other line names the columns, each as NAME:TYPE.
 * A `str` is a Str, a `text` is a C string or NULL if the cell is empty, and a `number` is a
 * size_t or 0 if the cell is empty. Empty cells at the end of a row may be left out.
 */
#include "base/path.h"
#include "base/strbuf.h"
#include "mappings/tsv.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum { COLUMN_STR, COLUMN_TEXT, COLUMN_NUMBER, COLUMN_TYPE_COUNT } ColumnType;

static const struct {
  const char *name, *c_type;
} TYPES[] = {{"str", "Str "}, {"text", "const char *"}, {"number", "size_t "}};

typedef struct {
  const char *path;
  TsvReader reader;
  TsvRecord record;
  VEC(ColumnType) columns;
  StrBuf out;
} List;

static _Noreturn void fail(const char *path, const char *problem, Str cell) {
  fprintf(stderr, "%s: %s%.*s\n", path, problem, STR_ARG(cell));
  exit(EXIT_FAILURE);
}

static Str read_text(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) fail(path, "cannot be read", STR(""));
  StrBuf text = {arena};
  char block[BUFSIZ];
  while (!feof(file) && !ferror(file))
    strbuf_add(&text, (Str){block, fread(block, 1, sizeof block, file)});
  if (ferror(file) || fclose(file) != 0) fail(path, "cannot be read", STR(""));
  return strbuf_str(&text);
}

static bool next_row(List *self) {
  while (tsv_next(&self->reader, &self->record)) {
    Str first = self->record.cells.items[0].text;
    if (str_starts_with(first, STR("#"))) continue;
    if (self->record.unclosed_quote) fail(self->path, "a quote is not closed in the row ", first);
    return true;
  }
  return false;
}

static void write_columns(List *self) {
  if (!next_row(self)) fail(self->path, "no line names the columns", STR(""));
  VEC_EACH (const TsvCell, cell, &self->record.cells) {
    Str type_name = cell->text, name = str_cut(&type_name, ':');
    ColumnType type = COLUMN_STR;
    while (type < COLUMN_TYPE_COUNT && !str_is(type_name, TYPES[type].name)) type++;
    if (type == COLUMN_TYPE_COUNT)
      fail(self->path, "a column is NAME:str, NAME:text or NAME:number, not ", cell->text);
    VEC_PUSH(self->out.arena, &self->columns, type);
    strbuf_format(&self->out, "  %s%.*s;\n", TYPES[type].c_type, STR_ARG(name));
  }
}

static void write_literal(StrBuf *out, Str text) {
  strbuf_add_char(out, '"');
  for (size_t at = 0; at < text.len; at++) {
    char c = text.ptr[at];
    if (c == '"' || c == '\\' || c == '?') strbuf_add_char(out, '\\');
    strbuf_add_char(out, c);
  }
  strbuf_add_char(out, '"');
}

static void write_cell(List *self, ColumnType type, Str text) {
  if (type == COLUMN_STR) {
    strbuf_add(&self->out, STR("STR_INIT("));
    write_literal(&self->out, text);
    strbuf_add_char(&self->out, ')');
  } else if (text.len == 0) {
    strbuf_add_char(&self->out, '0');
  } else if (type == COLUMN_TEXT) {
    write_literal(&self->out, text);
  } else {
    for (size_t at = 0; at < text.len; at++)
      if (!is_digit(text.ptr[at])) fail(self->path, "a number is expected, not ", text);
    strbuf_add(&self->out, text);
  }
}

static void write_row(List *self) {
  const TsvCell *cells = self->record.cells.items;
  size_t count = self->record.cells.len;
  if (count > self->columns.len) fail(self->path, "too many cells in the row ", cells[0].text);
  strbuf_add(&self->out, STR("    {"));
  for (size_t i = 0; i < self->columns.len; i++) {
    if (i) strbuf_add(&self->out, STR(", "));
    write_cell(self, self->columns.items[i], i < count ? cells[i].text : STR(""));
  }
  strbuf_add(&self->out, STR("},\n"));
}

static Str header_of(Arena *arena, const char *path) {
  Str name = path_name(str_from(path));
  name = str_cut(&name, '.');
  StrBuf type = {arena}, array = {arena};
  for (size_t at = 0; at < name.len; at++) {
    char c = name.ptr[at];
    strbuf_add_char(&array, to_upper(c));
    if (at == 0 || name.ptr[at - 1] == '_') c = to_upper(c);
    if (c != '_') strbuf_add_char(&type, c);
  }

  List self = {path, tsv_open(arena, read_text(arena, path)), .out = {arena}};
  strbuf_format(&self.out, "/* Generated from mappings/lists/%.*s.tsv. */\n", STR_ARG(name));
  strbuf_add(&self.out, STR("#pragma once\n\n#include \"base/str.h\"\n\ntypedef struct {\n"));
  write_columns(&self);
  const char *row = strbuf_str(&type).ptr;
  strbuf_format(&self.out, "} %sRow;\n\nstatic const %sRow %s[] = {\n", row, row,
                strbuf_str(&array).ptr);
  while (next_row(&self)) write_row(&self);
  strbuf_add(&self.out, STR("};\n"));
  return strbuf_str(&self.out);
}

int main(int count, char **arguments) {
  if (count != 3) fail("hipls-compile-list", "takes OUTPUT.h and NAME.tsv", STR(""));
  Arena arena = {0};
  Str header = header_of(&arena, arguments[2]);
  FILE *file = fopen(arguments[1], "wb");
  if (!file || fwrite(header.ptr, 1, header.len, file) != header.len || fclose(file) != 0)
    fail(arguments[1], "cannot be written", STR(""));
  arena_release(&arena);
  return EXIT_SUCCESS;
}
