#include "mappings/installed.h"

#include "mappings/releases.h"

#include <stdatomic.h>

/* From FIRST_DECLARED on, it is the place among the row's candidates of the one that was found. */
enum { UNREAD, NO_NEWS, ABSENT, FIRST_DECLARED };

struct InstalledRows {
  InstalledRocm rocm;
  /* For each packed row. Threads that read a library at once all store the same values. */
  _Atomic uint8_t *verdicts;
};

void mapping_table_trust_installed(MappingTable *self, InstalledRocm rocm) {
  InstalledRows *rows = ARENA_NEW(self->arena, InstalledRows);
  *rows =
      (InstalledRows){rocm, arena_alloc(self->arena, packed_row_count * sizeof *rows->verdicts)};
  self->installed = rows;
}

/* The space-separated names that would settle the row; empty if the tables have settled it. */
static Str candidates_of(const InstalledRows *self, const PackedRow *row) {
  Str hip = packed_text(row->hip);
  if (hip.len == 0) return packed_text(row->expected);
  bool is_announced =
      row->first_seen > ROCM_NEWEST_CONFIRMED ||
      (row->absent_from > ROCM_NEWEST_CONFIRMED && self->rocm.version > row->last_seen);
  return is_announced && row->kind != MAPPING_LINK ? hip : STR("");
}

static Str main_header_of(const PackedRow *row) {
  return packed_text(packed_libraries[row->library].main_header);
}

/* Libraries that share a folder are read together. */
static Str folder_of(const PackedRow *row) {
  Str header = main_header_of(row);
  return str_cut(&header, '/');
}

static Str last_word(Str name) { return str_skip(name, str_find_last_char(name, ':') + 1); }

static uint8_t judge(const InstalledRows *self, Arena *arena, const PackedRow *row,
                     const Map *words) {
  const InstalledRocm *rocm = &self->rocm;
  Str rest = candidates_of(self, row), header = packed_text(row->header);
  if (row->kind == MAPPING_HEADER)
    return rocm->has_header(arena, rocm->root, rest) ? FIRST_DECLARED : ABSENT;
  if (header.len && !rocm->has_header(arena, rocm->root, header)) return ABSENT;
  for (uint8_t verdict = FIRST_DECLARED; rest.len; verdict++)
    if (*(const bool *)map_get(words, last_word(str_cut(&rest, ' ')))) return verdict;
  return ABSENT;
}

static void read_folder(const InstalledRows *self, const PackedRow *first) {
  Arena arena = {0};
  Str folder = folder_of(first);
  VEC(const PackedRow *) rows = {0};
  Map words = {0};
  for (const PackedRow *row = packed_rows; row < packed_rows + packed_row_count; row++) {
    Str rest = candidates_of(self, row);
    if (rest.len == 0 || !str_eq(folder_of(row), folder)) continue;
    VEC_PUSH(&arena, &rows, row);
    while (rest.len)
      map_put(&arena, &words, last_word(str_cut(&rest, ' ')), ARENA_NEW(&arena, bool));
  }
  bool is_installed = self->rocm.find_words(&arena, self->rocm.root, main_header_of(first), &words);
  VEC_EACH (const PackedRow *const, row, &rows)
    atomic_store_explicit(&self->verdicts[*row - packed_rows],
                          is_installed ? judge(self, &arena, *row, &words) : NO_NEWS,
                          memory_order_relaxed);
  arena_release(&arena);
}

static void mark_declared(const PackedRow *packed, Str name, Version installed, Mapping *row) {
  if (row->hip.len == 0) {
    row->hip = name;
    row->header = main_header_of(packed);
    row->note = STR("Your ROCm declares it. It is newer than hipls's tables, so hipls has not "
                    "compared its declaration with CUDA's.");
  }
  if (row->first_seen > installed) row->first_seen = installed;
  if (row->absent_until >= installed) row->absent_until = 0;
  if (row->absent_from && row->absent_from <= installed) row->absent_from = 0;
  row->last_seen = row->absent_from ? installed : 0;
  row->source = STR(SOURCE_INSTALLED);
}

static void mark_absent(Version installed, Mapping *row) {
  Availability by_dates = mapping_availability(row, (RocmTarget){installed});
  if (by_dates != AVAILABLE && by_dates != AVAILABILITY_UNCONFIRMED) return;
  if (row->absent_from) {
    row->absent_from = installed;
  } else {
    row->absent_until = installed;
    if (row->first_seen <= installed) row->first_seen = 0;
  }
  row->source = STR(SOURCE_INSTALLED);
}

void installed_correct(const InstalledRows *self, const PackedRow *packed, Mapping *row) {
  Str candidates = candidates_of(self, packed);
  if (candidates.len == 0) return;
  const _Atomic uint8_t *slot = &self->verdicts[packed - packed_rows];
  if (atomic_load_explicit(slot, memory_order_relaxed) == UNREAD) read_folder(self, packed);
  unsigned verdict = atomic_load_explicit(slot, memory_order_relaxed);
  if (verdict == ABSENT) mark_absent(self->rocm.version, row);
  if (verdict < FIRST_DECLARED) return;
  for (; verdict > FIRST_DECLARED; verdict--) str_cut(&candidates, ' ');
  mark_declared(packed, str_cut(&candidates, ' '), self->rocm.version, row);
}
