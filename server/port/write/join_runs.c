#include "port/write/join_runs.h"

#include "port/write/restore.h"

/* Moves into `later` each record of `earlier` that it can stand for. */
static void move_records(Arena *arena, JournalRun *earlier, JournalRun *later,
                         RecordVec *replaced) {
  Map by_path = {0};
  VEC_EACH (Record, record, &later->records) map_put(arena, &by_path, record->path, record);
  RecordVec joined = {0}, apart = {0};
  VEC_EACH (Record, first, &earlier->records) {
    const Record *second = map_get(&by_path, record_final_path(first));
    if (second && !fingerprint_matches(first->after, second->before)) {
      VEC_PUSH(arena, &apart, *first);
      continue;
    }
    if (second) {
      first->after = second->after;
      VEC_PUSH(arena, replaced, *second);
      map_put(arena, &by_path, second->path, NULL);
    }
    VEC_PUSH(arena, &joined, *first);
  }
  VEC_EACH (const Record, record, &later->records)
    if (map_get(&by_path, record->path)) VEC_PUSH(arena, &joined, *record);
  later->records = joined;
  earlier->records = apart;
}

void journal_join_runs(Arena *arena, Str root, uint64_t time) {
  Journal journal;
  if (journal_open(arena, &journal, root) < 0) return;
  size_t count = journal.numbers.len;
  JournalRun earlier, later;
  if (count >= 2 && !journal_load(arena, &journal, journal.numbers.items[count - 2], &earlier) &&
      !journal_load(arena, &journal, journal.numbers.items[count - 1], &later) &&
      earlier.time == time && later.time == time) {
    RecordVec replaced = {0};
    move_records(arena, &earlier, &later, &replaced);
    if (journal_save(arena, &journal, &later) == 0) {
      journal_save(arena, &journal, &earlier);
      /* Such a backup holds a half-way state. */
      VEC_EACH (const Record, record, &replaced) restore_remove_backup(arena, record);
    }
  }
  journal_close(arena, &journal);
}
