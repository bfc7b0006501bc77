#include "protocol/text.h"

#include "base/utf8.h"
#include "base/vec.h"

#include <assert.h>
#include <stdatomic.h>

enum { MILESTONE_BYTES = 256, NEAR_LINES = 8 };

/* The start of a character, and the code units of the whole text before it. */
typedef struct {
  uint32_t offset, units;
} Milestone;

struct SharedText {
  atomic_uint holders;
  size_t len;
  char bytes[];
};

/* Both indexes grow on demand, and an edit only cuts them back to where it starts. */
struct Text {
  Encoding encoding;
  SharedText *storage;
  char *bytes; /* in `storage`; a NUL follows them */
  size_t len, cap;
  Arena arena;
  VEC(uint32_t) line_starts;
  bool has_all_lines;
  uint32_t ascii_start, ascii_end; /* a stretch that is known to hold nothing else */
  uint32_t recent_line;
  VEC(Milestone) milestones; /* the nth is the first at or after n * MILESTONE_BYTES */
};

SharedText *shared_text_retain(SharedText *self) {
  atomic_fetch_add(&self->holders, 1);
  return self;
}

SharedText *text_share(Text *self) { return shared_text_retain(self->storage); }

Str shared_text_bytes(const SharedText *self) { return (Str){self->bytes, self->len}; }

void shared_text_release(SharedText *self) {
  if (self && atomic_fetch_sub(&self->holders, 1) == 1) free(self);
}

static void move_to_new_storage(Text *self, size_t cap) {
  SharedText *storage = heap_resize(NULL, sizeof *storage + cap);
  atomic_init(&storage->holders, 1);
  memcpy(storage->bytes, self->storage ? self->bytes : "", self->len + 1);
  shared_text_release(self->storage);
  self->storage = storage;
  self->bytes = storage->bytes;
  self->cap = cap;
}

Text *text_new(Str bytes, Encoding encoding) {
  Text *self = heap_alloc(sizeof *self);
  self->encoding = encoding;
  move_to_new_storage(self, bytes.len + 1);
  VEC_PUSH(&self->arena, &self->line_starts, 0);
  VEC_PUSH(&self->arena, &self->milestones, (Milestone){0, 0});
  text_replace(self, (Range){0, 0}, bytes);
  return self;
}

void text_free(Text *self) {
  arena_release(&self->arena);
  shared_text_release(self->storage);
  free(self);
}

Str text_bytes(const Text *self) { return (Str){self->bytes, self->len}; }

void text_replace(Text *self, Range range, Str bytes) {
  assert(range.start <= range.end && range.end <= self->len);
  size_t len = self->len - (range.end - range.start) + bytes.len;
  if (len >= self->cap)
    move_to_new_storage(self, len + len / 8 + 64);
  else if (atomic_load(&self->storage->holders) > 1)
    move_to_new_storage(self, self->cap);
  memmove(self->bytes + range.start + bytes.len, self->bytes + range.end,
          self->len - range.end + 1);
  if (bytes.len) memcpy(self->bytes + range.start, bytes.ptr, bytes.len);
  self->storage->len = self->len = len;

  /* The edit may join what comes just before it: a CR, or the first bytes of a character. */
  while (self->line_starts.len > 1 && *VEC_LAST(&self->line_starts) >= range.start)
    self->line_starts.len--;
  while (self->milestones.len > 1 && VEC_LAST(&self->milestones)->offset + 4 > range.start)
    self->milestones.len--;
  self->has_all_lines = false;
  self->recent_line = self->ascii_start = self->ascii_end = 0;
}

static void index_next_line(Text *self) {
  size_t at = *VEC_LAST(&self->line_starts);
  while ((at += strcspn(self->bytes + at, "\r\n")) < self->len && self->bytes[at] == '\0') at++;
  self->has_all_lines = at == self->len;
  if (self->has_all_lines) return;
  at += self->bytes[at] == '\r' && self->bytes[at + 1] == '\n' ? 2 : 1;
  VEC_PUSH(&self->arena, &self->line_starts, (uint32_t)at);
}

static uint32_t line_of(Text *self, uint32_t offset) {
  while (!self->has_all_lines && *VEC_LAST(&self->line_starts) <= offset) index_next_line(self);
  const uint32_t *starts = self->line_starts.items;
  size_t low = 0, high = self->line_starts.len;
  /* Most callers go down the text. */
  if (starts[self->recent_line] <= offset) {
    low = self->recent_line;
    for (size_t last = low + NEAR_LINES; low < last; low++)
      if (low + 1 == high || offset < starts[low + 1]) return self->recent_line = (uint32_t)low;
  }
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(starts[middle] <= offset ? &low : &high) = middle;
  }
  return self->recent_line = (uint32_t)low;
}

static Milestone step(const Text *self, Milestone at) {
  size_t len = (unsigned char)self->bytes[at.offset] < 0x80
                   ? 1
                   : utf8_decode(str_skip(text_bytes(self), at.offset), NULL);
  bool is_pair = len == 4 && self->encoding == ENCODING_UTF16;
  return (Milestone){at.offset + (len ? (uint32_t)len : 1), at.units + 1 + is_pair};
}

static Milestone walk(const Text *self, Milestone at, uint32_t offset) {
  for (uint64_t word; at.offset + 8 <= offset; at.offset += 8, at.units += 8) {
    memcpy(&word, self->bytes + at.offset, 8);
    if (word & 0x8080808080808080U) break;
  }
  while (at.offset < offset) at = step(self, at);
  return at;
}

static uint32_t units_before(Text *self, uint32_t offset) {
  size_t index = offset / MILESTONE_BYTES;
  while (self->milestones.len <= index) {
    uint32_t goal = (uint32_t)self->milestones.len * MILESTONE_BYTES;
    Milestone next = walk(self, *VEC_LAST(&self->milestones), goal);
    VEC_PUSH(&self->arena, &self->milestones, next);
  }
  return walk(self, self->milestones.items[index], offset).units;
}

/* Looks a little further than it must, for the calls that follow. */
static bool is_ascii(Text *self, uint32_t start, uint32_t end) {
  if (start >= self->ascii_start && end <= self->ascii_end) return true;
  if (end - start > MILESTONE_BYTES) return false;
  size_t at = start;
  for (uint64_t words[4]; at < start + 4 * MILESTONE_BYTES && at + sizeof words <= self->len;
       at += sizeof words) {
    memcpy(words, self->bytes + at, sizeof words);
    if ((words[0] | words[1] | words[2] | words[3]) & 0x8080808080808080U) break;
  }
  self->ascii_start = start;
  self->ascii_end = (uint32_t)at;
  return end <= at;
}

Position text_position(Text *self, uint32_t offset) {
  if (offset > self->len) offset = (uint32_t)self->len;
  if (offset > 0 && self->bytes[offset] == '\n' && self->bytes[offset - 1] == '\r') offset--;
  uint32_t line = line_of(self, offset), start = self->line_starts.items[line];
  if (self->encoding == ENCODING_UTF8 || is_ascii(self, start, offset))
    return (Position){line, offset - start};
  if (offset - start <= MILESTONE_BYTES)
    return (Position){line, walk(self, (Milestone){start, 0}, offset).units};
  return (Position){line, units_before(self, offset) - units_before(self, start)};
}

bool text_offset(Text *self, Position position, uint32_t *offset) {
  size_t line = position.line;
  while (!self->has_all_lines && self->line_starts.len <= line + 1) index_next_line(self);
  uint32_t end = *offset = (uint32_t)self->len;
  if (line >= self->line_starts.len) return line == self->line_starts.len;

  Milestone at = {self->line_starts.items[line], 0};
  if (line + 1 < self->line_starts.len) end = self->line_starts.items[line + 1];
  while (end > at.offset && is_line_end(self->bytes[end - 1])) end--;
  if (self->encoding == ENCODING_UTF8) {
    *offset = position.character < end - at.offset ? at.offset + position.character : end;
    return true;
  }
  while (at.offset < end && at.units < position.character) at = step(self, at);
  *offset = at.offset;
  return at.units <= position.character;
}
