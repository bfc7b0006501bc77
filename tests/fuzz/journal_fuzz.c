/*
 * Reads any bytes as the record of a run, with a right checksum after them unless they have one.
 * What loads must load the same once saved, and undoing it must leave a file alone that has
 * changed.
 */
#include "fuzz.h"

#include "base/path.h"
#include "port/write/undo.h"
#include "project/files/files.h"

#include <inttypes.h>

#define EDITED "a person's own work\n"

static void require_round_trip(Arena *arena, const Journal *journal, const JournalRun *run) {
  JournalRun again;
  REQUIRE(journal_save(arena, journal, run) == 0);
  REQUIRE(!journal_load(arena, journal, run->number, &again));
  REQUIRE(again.records.len == run->records.len && again.time == run->time);
  for (size_t i = 0; i < again.records.len; i++) {
    const Record *a = &run->records.items[i], *b = &again.records.items[i];
    REQUIRE(str_eq(a->path, b->path) && str_eq(a->new_path, b->new_path));
    REQUIRE(str_eq(a->before, b->before) && a->mode == b->mode && a->state == b->state);
    REQUIRE(a->was == b->was && a->becomes == b->becomes && a->has_backup == b->has_backup);
    REQUIRE(fingerprint_eq(a->after, b->after) && a->edits.edits.len == b->edits.edits.len);
  }
}

static bool is_below(Str path, Str root) { return path_is_within(path_folder(path), root); }

/* Refusing other paths has its own test, which needs no fuzzer let loose on the disk. */
static bool is_confined(const Journal *journal, const JournalRun *run) {
  if (run->records.len == 0 || run->created_folders) return false;
  VEC_EACH (const Record, record, &run->records)
    if (!is_below(record->path, journal->root) || record->was == FILE_LINK ||
        fingerprint_matches(record->after, STR(EDITED)) || str_is(record->before, EDITED) ||
        (record->new_path.len && !is_below(record->new_path, journal->root)))
      return false;
  return true;
}

static void try_undo(Arena *arena) {
  fuzz_write(arena, "a.cu", STR("hipFree(p);\n"));
  fuzz_write(arena, "a.cu" BACKUP_SUFFIX, STR("cudaFree(p);\n"));
  fuzz_write(arena, "b.hip", STR("hipFree(p);\n"));
  Str edited = fuzz_write(arena, "c.cu", STR(EDITED)), text;
  Map open_texts = {0};
  map_put(arena, &open_texts, path_resolve(arena, fuzz_folder(), STR("a.cu")),
          &STR("hipFree(p);\r\n"));
  undo_last_port(arena, fuzz_folder(), &(UndoRequest){.is_trial = true, .open_texts = &open_texts});
  undo_last_port(arena, fuzz_folder(), &(UndoRequest){0});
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
  JournalRun run;
  bool can_be_undone = !journal_load(&arena, &journal, 1, &run) && is_confined(&journal, &run);
  if (can_be_undone) require_round_trip(&arena, &journal, &run);
  journal_close(&arena, &journal);
  if (can_be_undone) try_undo(&arena);
  fuzz_empty_folder();
  arena_release(&arena);
  return 0;
}
