#include "port/write/journal.h"

#include "base/path.h"
#include "port/write/journal_format.h"
#include "project/project.h"

#include <inttypes.h>
#include <uv.h>

#define UNFINISHED "unfinished.tmp"

enum { LARGEST_RUN = INT32_MAX };

uint64_t journal_clock(void) {
  uv_timeval64_t now = {0};
  uv_gettimeofday(&now);
  return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_usec;
}

bool journal_exists(Arena *arena, Str root) {
  return link_info(path_resolve(arena, root, STR(JOURNAL_FOLDER))).type == FILE_FOLDER;
}

Str journal_root_above(Arena *arena, Str folder) {
  for (; !journal_exists(arena, folder); folder = path_folder(folder))
    if (folder.len <= path_folder(folder).len ||
        link_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING)
      return STR("");
  return folder;
}

Str journal_root_for(Arena *arena, Str folder) {
  Str root = project_find_root(arena, folder, folder);
  /* Outside a project, ports of a folder and of its parts are one history. */
  Str above = project_is_marked(arena, root) ? STR("") : journal_root_above(arena, root);
  return above.len ? above : root;
}

static int compare_numbers(const void *a, const void *b) {
  return compare_sizes(*(const unsigned *)a, *(const unsigned *)b);
}

static void list_runs(Arena *arena, Journal *self) {
  FolderEntryVec entries = {0};
  folder_list(arena, self->folder, &entries);
  self->numbers.len = 0;
  VEC_EACH (const FolderEntry, entry, &entries) {
    char *end;
    unsigned long number = strtoul(entry->name.ptr, &end, 10);
    if (strcmp(end, ".run") == 0 && number > 0 && number < INT32_MAX)
      VEC_PUSH(arena, &self->numbers, (unsigned)number);
  }
  VEC_SORT(&self->numbers, compare_numbers);
}

int journal_open(Arena *arena, Journal *self, Str root) {
  *self = (Journal){file_real_path(arena, root)};
  self->folder = path_resolve(arena, self->root.len ? self->root : root, STR(JOURNAL_FOLDER));
  FileType type = link_info(self->folder).type;
  if (type != FILE_MISSING && type != FILE_FOLDER) return UV_ENOTDIR;
  self->lock = folder_lock(self->root);
  if (self->lock < 0) return self->lock;
  list_runs(arena, self);
  return 0;
}

void journal_close(Arena *arena, Journal *self) {
  file_remove(path_resolve(arena, self->folder, STR(UNFINISHED)));
  list_runs(arena, self);
  if (self->numbers.len == 0) {
    file_remove(path_resolve(arena, self->folder, STR(".gitignore")));
    folder_remove(self->folder);
  }
  folder_unlock(self->lock);
}

Str journal_run_path(Arena *arena, const Journal *self, unsigned number) {
  return str_format(arena, "%s/%u.run", self->folder.ptr, number);
}

const char *journal_load(Arena *arena, const Journal *self, unsigned number, JournalRun *run) {
  Str bytes;
  int err = file_read_up_to(arena, journal_run_path(arena, self, number), LARGEST_RUN, &bytes);
  *run = (JournalRun){number};
  return err < 0 ? file_error_text(err) : journal_decode(arena, self->root, bytes, run);
}

static bool holds_originals(const JournalRun *run) {
  VEC_EACH (const Record, record, &run->records)
    if (record->was != FILE_MISSING) return true;
  return false;
}

int journal_save(Arena *arena, const Journal *self, const JournalRun *run) {
  Str path = journal_run_path(arena, self, run->number);
  if (run->records.len == 0) return file_remove(path);
  Str bytes = journal_encode(arena, self->root, run);
  int err = bytes.len > LARGEST_RUN ? UV_EFBIG : folder_create(self->folder);
  Str temporary = path_resolve(arena, self->folder, STR(UNFINISHED));
  Str ignore = path_resolve(arena, self->folder, STR(".gitignore"));
  file_remove(temporary);
  if (err == 0 && link_info(ignore).type == FILE_MISSING) {
    err = file_write_new(temporary, STR("*\n"), (NewFile){0666});
    if (err == 0) err = file_rename(temporary, ignore);
  }
  /* It holds the text of files that others may not be allowed to read. */
  if (err == 0)
    err = file_write_new(temporary, bytes, (NewFile){0600, .is_synced = holds_originals(run)});
  return err < 0 ? err : file_rename(temporary, path);
}

Str journal_staging_path(Arena *arena, const JournalRun *run, const Record *record,
                         bool is_backup) {
  return str_format(arena, "%.*s/.hipls-%016" PRIx64 "-%u.%s", STR_ARG(path_folder(record->path)),
                    fnv_hash(path_name(record->path)), run->number, is_backup ? "old" : "new");
}

void journal_clear_staging(Arena *arena, const Journal *self, const JournalRun *run) {
  VEC_EACH (const Record, record, &run->records) {
    Str staged = journal_staging_path(arena, run, record, false);
    Str backup = record->has_backup ? journal_staging_path(arena, run, record, true) : STR("");
    bool is_left = link_info(staged).type != FILE_MISSING ||
                   (backup.len && link_info(backup).type != FILE_MISSING);
    if (!is_left || !journal_may_write(arena, self, record->path)) continue;
    file_remove(staged);
    if (backup.len) file_remove(backup);
  }
}

bool journal_may_write(Arena *arena, const Journal *self, Str path) {
  Str folder = path_folder(path);
  if (!path_is_within(folder, self->root)) return false;
  for (Str rest = str_skip(path, self->root.len); rest.len;)
    if (str_eq_ignoring_case(str_cut(&rest, '/'), STR(".git"))) return false;
  /* What was deleted since is no link. */
  while (folder.len > self->root.len && link_info(folder).type == FILE_MISSING)
    folder = path_folder(folder);
  return str_eq(file_real_path(arena, folder), folder);
}
