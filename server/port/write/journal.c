#include "port/write/journal.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"

#include <inttypes.h>
#include <uv.h>

#define FORMAT_NAME "hipls-undo"
#define FORMAT_LINE FORMAT_NAME " 1"
#define UNFINISHED "unfinished.tmp"

/* FNV-1a. str_hash() will not do: it is short, and may change between releases and machines. */
Fingerprint fingerprint_of(Str text) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (size_t i = 0; i < text.len; i++) hash = (hash ^ (unsigned char)text.ptr[i]) * 0x100000001B3U;
  return (Fingerprint){text.len, hash};
}

static unsigned last_run(Arena *arena, Str folder) {
  FolderEntryVec entries = {0};
  folder_list(arena, folder, &entries);
  unsigned long last = 0;
  VEC_EACH (const FolderEntry, entry, &entries) {
    char *end;
    unsigned long number = strtoul(entry->name.ptr, &end, 10);
    if (strcmp(end, ".run") == 0 && number > last && number < INT32_MAX) last = number;
  }
  return (unsigned)last;
}

int journal_open(Arena *arena, Journal *self, Str root) {
  *self = (Journal){file_real_path(arena, root)};
  self->folder = path_resolve(arena, self->root.len ? self->root : root, STR(JOURNAL_FOLDER));
  FileType type = link_info(self->folder).type;
  if (type != FILE_MISSING && type != FILE_FOLDER) return UV_ENOTDIR;
  self->lock = folder_lock(self->root);
  if (self->lock < 0) return self->lock;
  self->number = last_run(arena, self->folder);
  return 0;
}

void journal_close(Arena *arena, Journal *self) {
  file_remove(path_resolve(arena, self->folder, STR(UNFINISHED)));
  if (last_run(arena, self->folder) == 0) {
    file_remove(path_resolve(arena, self->folder, STR(".gitignore")));
    folder_remove(self->folder);
  }
  folder_unlock(self->lock);
}

Str journal_path(Arena *arena, const Journal *self) {
  return str_format(arena, "%s/%u.run", self->folder.ptr, self->number);
}

Str journal_staging_path(Arena *arena, const Journal *self, const Record *record, bool is_backup) {
  Str name =
      str_format(arena, ".hipls-%016" PRIx64 "-%u.%s", fingerprint_of(path_name(record->path)).hash,
                 self->number, is_backup ? "old" : "new");
  return path_resolve(arena, path_folder(record->path), name);
}

void journal_clear_staging(Arena *arena, const Journal *self) {
  VEC_EACH (const Record, record, &self->records) {
    if (!journal_may_write(arena, self, record->path)) continue;
    file_remove(journal_staging_path(arena, self, record, false));
    if (record->has_backup) file_remove(journal_staging_path(arena, self, record, true));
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

static Str encode(Arena *arena, const Journal *self) {
  StrBuf out = {arena};
  strbuf_add(&out, STR(FORMAT_LINE "\n"));
  VEC_EACH (const Record, record, &self->records) {
    Str path = path_relative(arena, self->root, record->path);
    Str new_path =
        record->new_path.len ? path_relative(arena, self->root, record->new_path) : STR("");
    strbuf_format(&out, "file %d %d %o %" PRIu64 " %" PRIx64 " %zu %zu %zu\n", record->is_new,
                  record->has_backup, (unsigned)record->mode, record->after.size,
                  record->after.hash, path.len, new_path.len, record->before.len);
    Str parts[] = {path, new_path, record->before};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
      strbuf_add(&out, parts[i]);
      strbuf_add_char(&out, '\n');
    }
  }
  strbuf_format(&out, "end %" PRIx64 "\n", fingerprint_of(strbuf_str(&out)).hash);
  return strbuf_str(&out);
}

int journal_save(Arena *arena, const Journal *self) {
  int err = folder_create(self->folder);
  Str temporary = path_resolve(arena, self->folder, STR(UNFINISHED));
  Str ignore = path_resolve(arena, self->folder, STR(".gitignore"));
  file_remove(temporary);
  if (err == 0 && link_info(ignore).type == FILE_MISSING) {
    err = file_write_new(temporary, STR("*\n"), (NewFile){0666});
    if (err == 0) err = file_rename(temporary, ignore);
  }
  /* It holds the text of files that others may not be allowed to read. */
  if (err == 0)
    err = file_write_new(temporary, encode(arena, self), (NewFile){0600, .is_synced = true});
  return err < 0 ? err : file_rename(temporary, journal_path(arena, self));
}

typedef struct {
  Str rest;
  bool is_broken;
} Reader;

/* Reads a number and the one character after it. A NUL ends the text. */
static uint64_t take_number(Reader *self, int base) {
  char *end;
  uint64_t number = strtoull(self->rest.ptr, &end, base);
  size_t length = (size_t)(end - self->rest.ptr);
  self->is_broken |= length == 0 || length >= self->rest.len;
  self->rest = str_skip(self->rest, length + 1);
  return number;
}

static Str take_bytes(Reader *self, uint64_t count) {
  self->is_broken |= count >= self->rest.len;
  if (self->is_broken) return STR("");
  Str bytes = str_slice(self->rest, 0, count);
  self->rest = str_skip(self->rest, count + 1);
  return bytes;
}

static Record take_record(Arena *arena, Reader *self, Str root) {
  Record record = {0};
  record.is_new = take_number(self, 10);
  record.has_backup = take_number(self, 10);
  record.mode = (int)(take_number(self, 8) & 0777);
  record.after.size = take_number(self, 10);
  record.after.hash = take_number(self, 16);
  uint64_t lengths[3];
  for (size_t i = 0; i < COUNT_OF(lengths); i++) lengths[i] = take_number(self, 10);
  record.path = path_resolve(arena, root, take_bytes(self, lengths[0]));
  Str new_path = take_bytes(self, lengths[1]);
  if (new_path.len) record.new_path = path_resolve(arena, root, new_path);
  record.before = take_bytes(self, lengths[2]);
  return record;
}

const char *journal_load(Arena *arena, Journal *self) {
  const char *damaged = "the record of the run is damaged";
  Str text;
  int err = file_read_up_to(arena, journal_path(arena, self), INT32_MAX, &text);
  if (err < 0) return file_error_text(err);
  Reader reader = {text};
  Str format = str_cut(&reader.rest, '\n');
  if (!str_is(format, FORMAT_LINE))
    return str_starts_with(format, STR(FORMAT_NAME " "))
               ? "a later release of hipls wrote this; use that one to undo it"
               : damaged;
  Journal loaded = *self;
  loaded.records.len = 0;
  while (!reader.is_broken && str_starts_with(reader.rest, STR("file "))) {
    str_cut(&reader.rest, ' ');
    Record record = take_record(arena, &reader, self->root);
    VEC_PUSH(arena, &loaded.records, record);
  }
  uint64_t checksum = fingerprint_of(str_slice(text, 0, text.len - reader.rest.len)).hash;
  if (!str_is(str_cut(&reader.rest, ' '), "end") || take_number(&reader, 16) != checksum ||
      reader.is_broken)
    return damaged;
  *self = loaded;
  return NULL;
}
