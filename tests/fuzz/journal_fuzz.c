/*
 * Reads any bytes as the record of a run, with a right checksum after them unless they have one.
 * What loads must load the same once saved, and undoing it must leave a file alone that has
 * changed.
 */
#include "fuzz.h"

#include "base/path.h"
#include "port/write/in_place.h"
#include "port/write/journal.h"
#include "project/files/files.h"

#include <inttypes.h>

#define EDITED "a person's own work\n"

static void require_round_trip(Arena *arena, const Journal *journal) {
  Journal again = {journal->root, journal->folder, journal->number};
  REQUIRE(journal_save(arena, journal) == 0);
  REQUIRE(!journal_load(arena, &again) && again.records.len == journal->records.len);
  for (size_t i = 0; i < again.records.len; i++) {
    const Record *a = &journal->records.items[i], *b = &again.records.items[i];
    REQUIRE(str_eq(a->path, b->path) && str_eq(a->new_path, b->new_path));
    REQUIRE(str_eq(a->before, b->before) && a->mode == b->mode);
    REQUIRE(a->is_new == b->is_new && a->has_backup == b->has_backup);
    REQUIRE(a->after.size == b->after.size && a->after.hash == b->after.hash);
  }
}

static bool is_below(Str path, Str root) { return path_is_within(path_folder(path), root); }

/* Refusing other paths has its own test, which needs no fuzzer let loose on the disk. */
static bool is_confined(const Journal *journal) {
  VEC_EACH (const Record, record, &journal->records)
    if (!is_below(record->path, journal->root) || str_is(record->before, EDITED) ||
        (record->new_path.len && !is_below(record->new_path, journal->root)))
      return false;
  return true;
}

static void try_undo(Arena *arena) {
  fuzz_write(arena, "a.cu", STR("hipFree(p);\n"));
  fuzz_write(arena, "a.cu" BACKUP_SUFFIX, STR("cudaFree(p);\n"));
  fuzz_write(arena, "b.hip", STR("hipFree(p);\n"));
  Str edited = fuzz_write(arena, "c.cu", STR(EDITED)), text;
  undo_last_run(arena, fuzz_folder());
  REQUIRE(file_read(arena, edited, &text) == 0 && str_is(text, EDITED));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str text = {(const char *)data, size};
  if (!str_contains(text, STR("\nend ")))
    text = str_concat(&arena, text,
                      str_format(&arena, "end %" PRIx64 "\n", fingerprint_of(text).hash));
  fuzz_write(&arena, JOURNAL_FOLDER "/1.run", text);
  Journal journal;
  REQUIRE(journal_open(&arena, &journal, fuzz_folder()) == 0);
  bool can_be_undone = !journal_load(&arena, &journal) && is_confined(&journal);
  if (can_be_undone) require_round_trip(&arena, &journal);
  journal_close(&arena, &journal);
  if (can_be_undone) try_undo(&arena);
  fuzz_empty_folder();
  arena_release(&arena);
  return 0;
}
