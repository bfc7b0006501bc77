#include "mappings/sheet.h"

#include "base/lines.h"
#include "base/map.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "mappings/tsv.h"

typedef enum {
  COLUMN_CUDA,
  COLUMN_KIND,
  COLUMN_HIP,
  COLUMN_FIT,
  COLUMN_NOTE,
  COLUMN_HEADER,
  COLUMN_MACRO,
  COLUMN_MACRO_UNTIL,
  COLUMN_ABSENT_UNTIL,
  COLUMN_FIRST_SEEN,
  COLUMN_LAST_SEEN,
  COLUMN_ABSENT_FROM,
  COLUMN_HIP_DEPRECATED,
  COLUMN_CUDA_DEPRECATED,
  COLUMN_CUDA_REMOVED,
  COLUMN_SOURCE,
  COLUMN_ROC,
  COLUMN_ROC_FIT,
  COLUMN_ROC_FIRST_SEEN,
  COLUMN_CUDA_SIGNATURE,
  COLUMN_HIP_SIGNATURE,
  COLUMN_ROC_SIGNATURE,
  COLUMN_MISMATCH,
  COLUMN_EXPECTED,
  COLUMN_COUNT,
} Column;

#define COLUMN_NAMES                                                                               \
  "cuda kind hip fit note header macro macro_until absent_until first_seen last_seen "             \
  "absent_from hip_deprecated cuda_deprecated cuda_removed source roc roc_fit roc_first_seen "     \
  "cuda_signature hip_signature roc_signature mismatch expected"
#define KIND_NAMES "function type enumerator macro variable namespace field header link"
#define FIT_NAMES "exact behaviour signature other-api unneeded"
#define SOURCE_NAMES "compiled headers published hipify curated announced"

typedef struct {
  Arena *arena;
  Str text;
  Lines lines; /* indexed at the first problem */
  Sheet sheet;
  size_t position[COLUMN_COUNT]; /* of each column in a record, or STR_NPOS */
  size_t width;
  Str library, hip_library, main_header;
  RocForm roc;
  Map notes, names;
  TsvRecord record;
} Reader;

static Str nth_word(Str words, size_t index) {
  for (; index > 0; index--) str_cut(&words, ' ');
  return str_cut(&words, ' ');
}

static size_t word_index(Str words, Str word) {
  for (size_t index = 0; words.len; index++)
    if (str_eq_ignoring_case(str_cut(&words, ' '), word)) return index;
  return STR_NPOS;
}

Str mapping_kind_name(MappingKind kind) { return nth_word(STR(KIND_NAMES), kind); }
Str mapping_fit_name(MappingFit fit) { return nth_word(STR(FIT_NAMES), fit); }

static uint32_t line_of(Reader *self, uint32_t offset) {
  if (!self->lines.starts.len) self->lines = lines_index(self->arena, self->text);
  return lines_find(&self->lines, offset);
}

PRINTF_LIKE(3) static void complain(Reader *self, Range range, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = utf8_repair(self->arena, str_vformat(self->arena, format, arguments));
  va_end(arguments);
  uint32_t line = line_of(self, range.start);
  uint32_t start = line ? self->lines.starts.items[line] : (uint32_t)utf8_bom_length(self->text);
  uint32_t column = range.start > start ? range.start - start : 0;
  VEC_PUSH(self->arena, &self->sheet.problems,
           (MappingProblem){line + 1, column + 1, range, message});
}

/* A cell past the end of the record is empty, and lies where the record ends. */
static TsvCell cell_at(const Reader *self, size_t position) {
  if (position < self->record.cells.len) return self->record.cells.items[position];
  uint32_t end = VEC_LAST(&self->record.cells)->range.end;
  return (TsvCell){STR(""), {end, end}};
}

static TsvCell cell_of(const Reader *self, Column column) {
  return cell_at(self, self->position[column]);
}

/* `#library`, `#header`, `#roc` and `#note` hold what many rows share. Any other `#` line is a
 * comment. */
static void read_comment(Reader *self) {
  Str name = cell_at(self, 0).text, first = cell_at(self, 1).text, second = cell_at(self, 2).text;
  if (str_is(name, "#library")) {
    self->library = first;
    self->hip_library = second;
  } else if (str_is(name, "#header")) {
    self->main_header = first;
  } else if (str_is(name, "#roc")) {
    self->roc = (RocForm){.library = first, .header = second};
  } else if (str_is(name, "#note")) {
    Str *note = ARENA_NEW(self->arena, Str);
    *note = second;
    map_put(self->arena, &self->notes, first, note);
  }
}

/* "First seen" is first_seen. */
static size_t column_named(Reader *self, Str heading) {
  Str joined = str_replace_all(self->arena, heading, STR(" "), STR("_"));
  return word_index(STR(COLUMN_NAMES), joined);
}

static void complain_of_headings(Reader *self, Range range) {
  complain(self, range,
           "the first row must name the columns, with tabs between them: at least cuda and hip");
}

/* A spreadsheet may have a title above its headings. */
static bool is_title(const Reader *self) {
  size_t filled = 0;
  VEC_EACH (const TsvCell, cell, &self->record.cells) filled += cell->text.len > 0;
  return filled == 1;
}

static bool read_headings(Reader *self) {
  for (size_t column = 0; column < COLUMN_COUNT; column++) self->position[column] = STR_NPOS;
  size_t earlier_problems = self->sheet.problems.len;
  VEC_EACH (const TsvCell, cell, &self->record.cells) {
    size_t position = (size_t)(cell - self->record.cells.items);
    if (!cell->text.len) continue;
    self->width = position + 1;
    size_t column = column_named(self, cell->text);
    if (column == STR_NPOS)
      complain(self, cell->range, "unknown column \"%.*s\"; the columns are: " COLUMN_NAMES,
               STR_ARG(cell->text));
    else if (self->position[column] != STR_NPOS)
      complain(self, cell->range, "the column \"%.*s\" appears twice", STR_ARG(cell->text));
    else
      self->position[column] = position;
  }
  if (self->position[COLUMN_CUDA] != STR_NPOS && self->position[COLUMN_HIP] != STR_NPOS)
    return true;
  self->sheet.problems.len = earlier_problems;
  complain_of_headings(self, cell_at(self, 0).range);
  return false;
}

static size_t read_choice(Reader *self, Column column, const char *choices) {
  TsvCell cell = cell_of(self, column);
  size_t index = cell.text.len ? word_index(str_from(choices), cell.text) : 0;
  if (index != STR_NPOS) return index;
  complain(self, cell.range, "unknown %.*s \"%.*s\"; use one of: %s",
           STR_ARG(nth_word(STR(COLUMN_NAMES), column)), STR_ARG(cell.text), choices);
  return 0;
}

static Version read_version(Reader *self, Column column) {
  TsvCell cell = cell_of(self, column);
  /* Where the comma is the decimal sign, a spreadsheet saves 6.4 as 6,4. */
  Version version = cell.text.len
                        ? version_parse(str_replace_all(self->arena, cell.text, STR(","), STR(".")))
                        : 0;
  if (cell.text.len && !version)
    complain(self, cell.range, "\"%.*s\" is not a release such as 6.4", STR_ARG(cell.text));
  return version;
}

bool mapping_is_name(Str text) {
  for (size_t at = 0; at < text.len; at++)
    if (!is_word_char(text.ptr[at]) && str_find_char(STR(":./+-"), text.ptr[at]) == STR_NPOS)
      return false;
  return true;
}

/* Names are pasted into source, so they must hold nothing else. */
static Str check_name(Reader *self, TsvCell cell) {
  if (!mapping_is_name(cell.text))
    complain(self, cell.range, "\"%.*s\" is not a name, a header or a link flag",
             STR_ARG(cell.text));
  return cell.text;
}

static Str read_name(Reader *self, Column column) {
  return check_name(self, cell_of(self, column));
}

static Str read_text(Reader *self, Column column) {
  return utf8_repair(self->arena, cell_of(self, column).text);
}

static Str read_note(Reader *self) {
  TsvCell cell = cell_of(self, COLUMN_NOTE);
  if (!str_starts_with(cell.text, STR("@")) || str_find_char(cell.text, ' ') != STR_NPOS)
    return read_text(self, COLUMN_NOTE);
  const Str *note = map_get(&self->notes, str_skip(cell.text, 1));
  if (note) return utf8_repair(self->arena, *note);
  complain(self, cell.range, "no #note line above defines %.*s", STR_ARG(cell.text));
  return STR("");
}

static Str read_mismatch(Reader *self) {
  TsvCell cell = cell_of(self, COLUMN_MISMATCH);
  for (Str rest = cell.text; rest.len;) {
    Str word = str_cut(&rest, ' ');
    if (word.len && !mismatch_parse(word, &(Mismatch){0}))
      complain(self, cell.range, "\"%.*s\" is not a mismatch such as count:3 or type:2/4",
               STR_ARG(word));
  }
  return cell.text;
}

static void read_releases(Reader *self, Mapping *row) {
  row->macro_until = read_version(self, COLUMN_MACRO_UNTIL);
  row->absent_until = read_version(self, COLUMN_ABSENT_UNTIL);
  row->first_seen = read_version(self, COLUMN_FIRST_SEEN);
  row->last_seen = read_version(self, COLUMN_LAST_SEEN);
  row->absent_from = read_version(self, COLUMN_ABSENT_FROM);
  row->hip_deprecated = read_version(self, COLUMN_HIP_DEPRECATED);
  row->cuda_deprecated = read_version(self, COLUMN_CUDA_DEPRECATED);
  row->cuda_removed = read_version(self, COLUMN_CUDA_REMOVED);
  if (row->first_seen && row->absent_until >= row->first_seen)
    complain(self, cell_of(self, COLUMN_FIRST_SEEN).range, "first_seen must follow absent_until");
  if (row->last_seen && row->last_seen < row->first_seen)
    complain(self, cell_of(self, COLUMN_LAST_SEEN).range, "last_seen precedes first_seen");
  if (row->absent_from &&
      (row->absent_from <= row->last_seen || row->absent_from <= row->first_seen))
    complain(self, cell_of(self, COLUMN_ABSENT_FROM).range,
             "absent_from must follow first_seen and last_seen");
}

static void check_place(Reader *self, const SheetRow *row, Range range) {
  Str name = row->mapping.cuda;
  const uint32_t *earlier = map_get(&self->names, name);
  if (row->is_fallback) {
    if (!earlier || !str_eq(VEC_LAST(&self->sheet.rows)->mapping.cuda, name))
      complain(self, range, "a fallback must follow the row of %.*s", STR_ARG(name));
  } else if (earlier) {
    complain(self, range, "%.*s already has a row, on line %u", STR_ARG(name),
             line_of(self, *earlier) + 1);
  }
}

static void read_row(Reader *self) {
  size_t earlier_problems = self->sheet.problems.len;
  TsvCell name = cell_of(self, COLUMN_CUDA);
  SheetRow row = {.roc = self->roc, .offset = name.range.start};
  row.is_fallback = str_starts_with(name.text, STR("|"));
  name.text = str_skip(name.text, row.is_fallback);
  if (!name.text.len) complain(self, name.range, "the row has no CUDA name");

  Mapping *mapping = &row.mapping;
  mapping->cuda = check_name(self, name);
  mapping->kind = (MappingKind)read_choice(self, COLUMN_KIND, KIND_NAMES);
  row.has_kind = cell_of(self, COLUMN_KIND).text.len > 0;
  mapping->hip = read_name(self, COLUMN_HIP);
  mapping->fit = (MappingFit)read_choice(self, COLUMN_FIT, FIT_NAMES);
  mapping->note = read_note(self);
  mapping->header = read_name(self, COLUMN_HEADER);
  mapping->macro = read_name(self, COLUMN_MACRO);
  read_releases(self, mapping);
  mapping->verified =
      cell_of(self, COLUMN_SOURCE).text.len && read_choice(self, COLUMN_SOURCE, SOURCE_NAMES) == 0;
  mapping->source = cell_of(self, COLUMN_SOURCE).text;
  mapping->roc = read_name(self, COLUMN_ROC);
  row.roc.fit = (MappingFit)read_choice(self, COLUMN_ROC_FIT, FIT_NAMES);
  row.roc.first_seen = read_version(self, COLUMN_ROC_FIRST_SEEN);
  row.roc.signature = read_text(self, COLUMN_ROC_SIGNATURE);
  mapping->cuda_signature = read_text(self, COLUMN_CUDA_SIGNATURE);
  mapping->hip_signature = read_text(self, COLUMN_HIP_SIGNATURE);
  mapping->mismatch = read_mismatch(self);
  row.expected = read_text(self, COLUMN_EXPECTED);
  row.main_header = self->main_header;
  mapping->library = self->library;
  mapping->hip_library = self->hip_library;

  for (size_t position = self->width; position < self->record.cells.len; position++) {
    TsvCell extra = cell_at(self, position);
    if (extra.text.len) complain(self, extra.range, "this cell is under no column");
  }
  if (self->sheet.problems.len == earlier_problems) check_place(self, &row, name.range);
  if (self->sheet.problems.len > earlier_problems) return;

  VEC_PUSH(self->arena, &self->sheet.rows, row);
  if (row.is_fallback) return;
  uint32_t *offset = ARENA_NEW(self->arena, uint32_t);
  *offset = row.offset;
  map_put(self->arena, &self->names, mapping->cuda, offset);
}

Sheet sheet_read(Arena *arena, Str text) {
  Reader self = {.arena = arena, .text = text};
  size_t nul = str_find_char(text, '\0');
  if (nul != STR_NPOS) {
    complain(&self, (Range){(uint32_t)nul, (uint32_t)nul + 1},
             "the file holds NUL bytes, as UTF-16 does; save it as tab-separated UTF-8");
    return self.sheet;
  }
  Range title = {0};
  TsvReader tsv = tsv_open(arena, text);
  while (tsv_next(&tsv, &self.record)) {
    if (str_starts_with(cell_at(&self, 0).text, STR("#")))
      read_comment(&self);
    else if (self.record.unclosed_quote)
      complain(&self, VEC_LAST(&self.record.cells)->range, "this quote is never closed");
    else if (self.width)
      read_row(&self);
    else if (is_title(&self))
      title = title.end ? title : (Range){cell_at(&self, 0).range.start, tsv.offset};
    else if (!read_headings(&self))
      return self.sheet;
  }
  if (!self.width && title.end) complain_of_headings(&self, title);
  return self.sheet;
}
