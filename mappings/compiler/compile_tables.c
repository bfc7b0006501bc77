/* compile-tables OUTPUT.c TABLE.tsv...: checks the built-in tables and writes them as C. */
#include "base/lines.h"
#include "base/map.h"
#include "base/strbuf.h"
#include "mappings/packed.h"
#include "mappings/sheet.h"

#include <errno.h>
#include <stdio.h>

typedef struct {
  Arena *arena;
  StrBuf pool, rows, libraries; /* C source */
  uint32_t pool_size, library_count;
  Map offsets, files;
  StrVec names; /* of each row; empty for a fallback */
  StrVec field_names;
  NamePairVec behaviour_pairs;
  bool failed;
} Compiler;

static bool read_file(Arena *arena, const char *path, Str *text) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  StrBuf out = {arena};
  char block[1 << 16];
  while (!feof(file) && !ferror(file))
    strbuf_add(&out, (Str){block, fread(block, 1, sizeof block, file)});
  bool ok = !ferror(file);
  fclose(file);
  *text = strbuf_str(&out);
  return ok;
}

static bool write_file(const char *path, Str text) {
  FILE *file = fopen(path, "wb");
  if (!file) return false;
  bool ok = fwrite(text.ptr, 1, text.len, file) == text.len;
  return fclose(file) == 0 && ok;
}

static void add_byte(StrBuf *out, unsigned char byte) {
  if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?')
    strbuf_add_char(out, (char)byte);
  else
    strbuf_format(out, "\\%03o", byte);
}

static PackedText intern(Compiler *self, Str text) {
  void **slot = map_slot(self->arena, &self->offsets, text.len ? text : STR(""));
  if (*slot) return *(PackedText *)*slot;
  PackedText *offset = *slot = ARENA_NEW(self->arena, PackedText);
  *offset = self->pool_size << 8 | (uint32_t)(text.len < PACKED_LONG ? text.len : PACKED_LONG);
  self->pool_size += (uint32_t)text.len + 3;
  strbuf_add_char(&self->pool, '"');
  add_byte(&self->pool, text.len & 0xFF);
  add_byte(&self->pool, text.len >> 8 & 0xFF);
  for (size_t at = 0; at < text.len; at++) add_byte(&self->pool, (unsigned char)text.ptr[at]);
  strbuf_add(&self->pool, STR("\\0\"\n"));
  return *offset;
}

static void add_number(StrBuf *out, size_t number) {
  strbuf_add_number(out, number);
  strbuf_add_char(out, ',');
}

/* In the order of PackedRow's fields. */
static void add_row(Compiler *self, const SheetRow *row) {
  const Mapping *m = &row->mapping;
  const Str texts[] = {m->cuda,
                       m->hip,
                       m->roc,
                       m->header,
                       m->note,
                       m->macro,
                       m->source,
                       m->mismatch,
                       m->cuda_signature,
                       m->hip_signature,
                       row->roc.signature,
                       row->expected};
  const unsigned numbers[] = {m->macro_until,
                              m->absent_until,
                              m->first_seen,
                              m->last_seen,
                              m->absent_from,
                              m->hip_deprecated,
                              m->cuda_deprecated,
                              m->cuda_removed,
                              row->roc.first_seen,
                              m->kind,
                              m->fit,
                              row->roc.fit,
                              self->library_count,
                              m->verified,
                              row->is_fallback};
  strbuf_add_char(&self->rows, '{');
  for (size_t i = 0; i < COUNT_OF(texts); i++) add_number(&self->rows, intern(self, texts[i]));
  for (size_t i = 0; i < COUNT_OF(numbers); i++) add_number(&self->rows, numbers[i]);
  strbuf_add(&self->rows, STR("},\n"));
  VEC_PUSH(self->arena, &self->names, row->is_fallback ? STR("") : m->cuda);
  if (m->kind == MAPPING_FIELD) VEC_PUSH(self->arena, &self->field_names, m->cuda);
  if (m->fit == FIT_BEHAVIOUR)
    VEC_PUSH(self->arena, &self->behaviour_pairs, (NamePair){m->cuda, m->hip});
}

static void add_library(Compiler *self, const SheetRow *row) {
  const Str texts[] = {row->mapping.library, row->mapping.hip_library, row->roc.library,
                       row->roc.header, row->main_header};
  strbuf_add_char(&self->libraries, '{');
  for (size_t i = 0; i < COUNT_OF(texts); i++) add_number(&self->libraries, intern(self, texts[i]));
  strbuf_add(&self->libraries, STR("},\n"));
  self->library_count++;
}

/* What a built-in row owes beyond a project's own. NULL when it is sound. */
static const char *fault_of(Compiler *self, const SheetRow *row, const char *path) {
  const Mapping *m = &row->mapping;
  if (!m->library.len) return "no #library line comes before the row";
  if (!row->has_kind) return "the row has no kind";
  if (!m->note.len && (!m->hip.len || m->fit != FIT_EXACT)) return "the row needs a note";
  if ((m->note.len | m->cuda_signature.len | m->hip_signature.len | row->roc.signature.len) >> 16)
    return "a cell is too long";
  if (self->names.len >= PACKED_INDEX_MASK || self->pool_size >= PACKED_POOL_LIMIT / 2)
    return "there are too many rows";
  if (row->is_fallback) return NULL;
  void **earlier = map_slot(self->arena, &self->files, m->cuda);
  if (*earlier)
    return str_format(self->arena, "%.*s already has a row, in %s", STR_ARG(m->cuda),
                      (const char *)*earlier)
        .ptr;
  *earlier = (void *)path;
  return NULL;
}

static void add_table(Compiler *self, const char *path) {
  Str text;
  if (!read_file(self->arena, path, &text)) {
    fprintf(stderr, "%s: error: %s\n", path, strerror(errno));
    self->failed = true;
    return;
  }
  Sheet sheet = sheet_read(self->arena, text);
  VEC_EACH (const MappingProblem, problem, &sheet.problems) {
    fprintf(stderr, "%s:%u:%u: error: %.*s\n", path, problem->line, problem->column,
            STR_ARG(problem->message));
    self->failed = true;
  }
  Lines lines = lines_index(self->arena, text);
  VEC_EACH (const SheetRow, row, &sheet.rows) {
    const char *fault = fault_of(self, row, path);
    if (fault) {
      fprintf(stderr, "%s:%u:1: error: %s\n", path, lines_find(&lines, row->offset) + 1, fault);
      self->failed = true;
    }
    add_row(self, row);
  }
  if (sheet.rows.len) add_library(self, &sheet.rows.items[0]);
}

static void add_slots(Compiler *self, StrBuf *out) {
  uint32_t mask = 1;
  while (mask < self->names.len * 2) mask = mask * 2 + 1;
  uint32_t *slots = ARENA_ARRAY(self->arena, uint32_t, (size_t)mask + 1);
  for (uint32_t index = 0; index < self->names.len; index++) {
    if (!self->names.items[index].len) continue;
    uint32_t hash = str_hash(self->names.items[index]), at = hash & mask;
    while (slots[at]) at = (at + 1) & mask;
    slots[at] = (hash & ~(uint32_t)PACKED_INDEX_MASK) | (index + 1);
  }
  strbuf_format(out, "const uint32_t packed_slot_mask = %u;\n", mask);
  strbuf_add(out, STR("const uint32_t packed_slots[] = {\n"));
  for (uint32_t at = 0; at <= mask; at++) {
    add_number(out, slots[at]);
    if (at % 16 == 15) strbuf_add_char(out, '\n');
  }
  strbuf_add(out, STR("};\n"));
}

static void add_behaviour_pairs(Compiler *self, StrBuf *out) {
  strbuf_add(out, STR("const PackedText packed_behaviour_pairs[] = {"));
  VEC_EACH (const NamePair, pair, &self->behaviour_pairs) {
    add_number(out, intern(self, pair->cuda));
    add_number(out, intern(self, pair->hip));
  }
  strbuf_format(out, "0};\nconst uint32_t packed_behaviour_pair_count = %zu;\n",
                self->behaviour_pairs.len);
}

static void add_prefixes(Compiler *self, StrBuf *out) {
  uint8_t bytes[PACKED_PREFIX_BITS / 8] = {0};
  VEC_EACH (const Str, name, &self->names)
    bytes[packed_prefix(*name) / 8] |= 1 << packed_prefix(*name) % 8;
  strbuf_add(out, STR("const uint8_t packed_prefixes[] = {"));
  for (size_t i = 0; i < sizeof bytes; i++) add_number(out, bytes[i]);
  strbuf_add(out, STR("};\n"));
}

static Str generate(Compiler *self) {
  StrBuf out = {self->arena}, fields = {self->arena};
  VEC_EACH (const Str, name, &self->field_names)
    strbuf_format(&fields, "{%u,%u},", intern(self, *name),
                  intern(self, str_skip(*name, str_find_last_char(*name, '.') + 1)));
  strbuf_format(&out,
                "#include \"mappings/packed.h\"\n"
                "const char packed_pool[] =\n%s;\n"
                "const PackedRow packed_rows[] = {\n%s};\n"
                "const PackedLibrary packed_libraries[] = {\n%s};\n"
                "const uint32_t packed_row_count = %zu;\n",
                strbuf_str(&self->pool).ptr, strbuf_str(&self->rows).ptr,
                strbuf_str(&self->libraries).ptr, self->names.len);
  strbuf_format(&out,
                "const PackedField packed_fields[] = {%s{0}};\n"
                "const uint32_t packed_field_count = %zu;\n",
                strbuf_str(&fields).ptr, self->field_names.len);
  add_behaviour_pairs(self, &out);
  add_prefixes(self, &out);
  add_slots(self, &out);
  return strbuf_str(&out);
}

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: compile-tables OUTPUT.c TABLE.tsv...\n", stderr);
    return 2;
  }
  Arena arena = {0};
  Compiler self = {&arena, {&arena}, {&arena}, {&arena}};
  for (int i = 2; i < argc; i++) add_table(&self, argv[i]);
  if (!self.failed && !write_file(argv[1], generate(&self))) {
    fprintf(stderr, "%s: error: %s\n", argv[1], strerror(errno));
    self.failed = true;
  }
  arena_release(&arena);
  return self.failed;
}
