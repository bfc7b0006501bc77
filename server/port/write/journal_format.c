#include "port/write/journal_format.h"

#include "base/path.h"
#include "base/strbuf.h"

#include <assert.h>
#include <inttypes.h>

#define FORMAT_NAME "hipls-undo "

static const char TYPE_LETTERS[] = {
    [FILE_MISSING] = '-', [FILE_REGULAR] = 'f', [FILE_FOLDER] = 'd', [FILE_LINK] = 'l'};

static void put_bytes(StrBuf *out, Str bytes) {
  strbuf_add(out, bytes);
  strbuf_add_char(out, '\n');
}

static Str below(Str root, Str path) {
  assert(path.len == 0 || path_is_within(path, root));
  return str_skip(path, root.len + (root.len > 1));
}

static void put_record(StrBuf *out, Str root, const Record *record) {
  Str path = below(root, record->path), new_path = below(root, record->new_path);
  strbuf_format(out, "file %c%c %d %d %o %" PRIu64 " %" PRIx64 " %zu %zu %zu\n",
                TYPE_LETTERS[record->was], TYPE_LETTERS[record->becomes], (int)record->state,
                record->has_backup, (unsigned)record->mode, record->after.size, record->after.hash,
                path.len, new_path.len, record->before.len);
  put_bytes(out, path);
  put_bytes(out, new_path);
  put_bytes(out, record->before);
  if (record_is_by_editor(record))
    strbuf_format(out, "saved %" PRIu64 " %" PRIx64 "\n", record->saved.size, record->saved.hash);
  VEC_EACH (const TextEdit, edit, &record->edits.edits) {
    strbuf_format(out, "edit %u %u %zu\n", edit->range.start, edit->range.end, edit->text.len);
    put_bytes(out, edit->text);
  }
}

Str journal_encode(Arena *arena, Str root, const JournalRun *run) {
  StrBuf out = {arena};
  strbuf_format(&out, FORMAT_NAME "2\nport %" PRIu64 " %u\n", run->time, run->created_folders);
  VEC_EACH (const Record, record, &run->records) put_record(&out, root, record);
  strbuf_format(&out, "end %" PRIx64 "\n", fingerprint_of(strbuf_str(&out)).hash);
  return strbuf_str(&out);
}

typedef struct {
  Arena *arena;
  Str root, rest;
  bool is_first_format, is_broken;
} JournalReader;

static bool take_word(JournalReader *self, const char *word) {
  bool is_there = !self->is_broken && str_starts_with(self->rest, str_from(word));
  if (is_there) self->rest = str_skip(self->rest, strlen(word));
  return is_there;
}

/* Reads a number and the one character after it. */
static uint64_t take_number(JournalReader *self, int base) {
  char *end;
  uint64_t number = strtoull(self->rest.ptr, &end, base);
  size_t length = (size_t)(end - self->rest.ptr);
  self->is_broken |= length == 0 || length >= self->rest.len;
  self->rest = str_skip(self->rest, length + 1);
  return number;
}

static Str take_bytes(JournalReader *self, uint64_t count) {
  self->is_broken |= count >= self->rest.len;
  if (self->is_broken) return STR("");
  Str bytes = str_slice(self->rest, 0, count);
  self->rest = str_skip(self->rest, count + 1);
  return bytes;
}

static Fingerprint take_fingerprint(JournalReader *self) {
  uint64_t size = take_number(self, 10);
  return (Fingerprint){size, take_number(self, 16)};
}

static FileType type_at(JournalReader *self, Str letters, size_t index) {
  const char *letter = index < letters.len && letters.ptr[index]
                           ? memchr(TYPE_LETTERS, letters.ptr[index], sizeof TYPE_LETTERS)
                           : NULL;
  self->is_broken |= !letter;
  return letter ? (FileType)(letter - TYPE_LETTERS) : FILE_MISSING;
}

static void take_types(JournalReader *self, Record *record) {
  if (self->is_first_format) {
    record->was = take_number(self, 10) ? FILE_MISSING : FILE_REGULAR;
    record->becomes = FILE_REGULAR;
    return;
  }
  Str letters = take_bytes(self, 2);
  record->was = type_at(self, letters, 0);
  record->becomes = type_at(self, letters, 1);
  uint64_t state = take_number(self, 10);
  self->is_broken |= state > RECORD_UNSAVED || record->was == FILE_FOLDER;
  record->state = self->is_broken ? RECORD_PORTED : (RecordState)state;
}

static void take_edits(JournalReader *self, Record *record) {
  if (take_word(self, "saved ")) record->saved = take_fingerprint(self);
  for (uint64_t done = 0; take_word(self, "edit ");) {
    uint64_t start = take_number(self, 10), end = take_number(self, 10);
    self->is_broken |= start < done || end < start || end > UINT32_MAX;
    Str text = take_bytes(self, take_number(self, 10));
    VEC_PUSH(self->arena, &record->edits.edits, (TextEdit){{(uint32_t)start, (uint32_t)end}, text});
    done = end;
  }
}

static Record take_record(JournalReader *self) {
  Record record = {0};
  take_types(self, &record);
  record.has_backup = take_number(self, 10);
  record.mode = (int)(take_number(self, 8) & 0777);
  record.after = take_fingerprint(self);
  uint64_t lengths[3];
  for (size_t i = 0; i < COUNT_OF(lengths); i++) lengths[i] = take_number(self, 10);
  record.path = path_resolve(self->arena, self->root, take_bytes(self, lengths[0]));
  Str new_path = take_bytes(self, lengths[1]);
  if (new_path.len) record.new_path = path_resolve(self->arena, self->root, new_path);
  record.before = take_bytes(self, lengths[2]);
  take_edits(self, &record);
  return record;
}

const char *journal_decode(Arena *arena, Str root, Str bytes, JournalRun *run) {
  const char *damaged = "the record of the port is damaged";
  JournalReader self = {arena, root, bytes};
  if (!take_word(&self, FORMAT_NAME)) return damaged;
  self.is_first_format = take_word(&self, "1\n");
  if (!self.is_first_format && !take_word(&self, "2\n"))
    return "a later release of hipls wrote this record; use that release to undo the port";
  *run = (JournalRun){run->number};
  if (take_word(&self, "port ")) {
    run->time = take_number(&self, 10);
    run->created_folders = (unsigned)take_number(&self, 10);
  }
  while (take_word(&self, "file ")) {
    Record record = take_record(&self);
    VEC_PUSH(arena, &run->records, record);
  }
  Str covered = str_slice(bytes, 0, bytes.len - self.rest.len);
  bool is_whole = take_word(&self, "end ") &&
                  fingerprint_matches((Fingerprint){covered.len, take_number(&self, 16)}, covered);
  return is_whole && !self.is_broken ? NULL : damaged;
}
