#include "recording/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are little-endian");

static void add_fixed(StrBuf *out, uint64_t value, size_t bytes) {
  strbuf_add(out, (Str){(const char *)&value, bytes});
}

static void add_number(StrBuf *out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) strbuf_add_char(out, (char)(value | 0x80));
  strbuf_add_char(out, (char)value);
}

static void add_text(StrBuf *out, Str text) {
  add_number(out, text.len);
  strbuf_add(out, text);
}

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static void add_frame(RecordWriter *self, RecordFrameKind kind, StrBuf *payload) {
  add_number(&self->pending, kind);
  add_text(&self->pending, strbuf_str(payload));
  add_fixed(&self->pending, frame_checksum(kind, strbuf_str(payload)), 4);
}

Str record_header(Arena *arena) {
  StrBuf out = {arena};
  strbuf_add(&out, STR(RECORD_MAGIC));
  add_fixed(&out, RECORD_VERSION, 4);
  add_fixed(&out, RECORD_HEADER_BYTES, 8);
  return strbuf_str(&out);
}

int record_writer_open(RecordWriter *self, Arena *arena, const char *path) {
  *self = (RecordWriter){open(path, O_RDWR | O_CLOEXEC), .pending = {arena}};
  if (self->descriptor < 0) return -errno;
  errno = EINVAL; /* for a file that is too short */
  if (flock(self->descriptor, LOCK_EX | LOCK_NB) == 0 &&
      pread(self->descriptor, &self->length, 8, RECORD_LENGTH_AT) == 8)
    return 0;
  int err = -errno;
  close(self->descriptor);
  return err;
}

static int write_at(int descriptor, Str bytes, uint64_t offset) {
  while (bytes.len) {
    ssize_t written = pwrite(descriptor, bytes.ptr, bytes.len, (off_t)offset);
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) return -errno;
    bytes = str_skip(bytes, (size_t)written);
    offset += (size_t)written;
  }
  return 0;
}

int record_writer_flush(RecordWriter *self) {
  Str frames = {self->pending.ptr, self->pending.len};
  self->pending = (StrBuf){self->pending.arena};
  int err = write_at(self->descriptor, frames, self->length);
  if (err < 0) return err;
  self->length += frames.len; /* only now does a reader see the frames */
  return write_at(self->descriptor, (Str){(const char *)&self->length, 8}, RECORD_LENGTH_AT);
}

void write_vendor(RecordWriter *self, RecordedVendor vendor) {
  StrBuf out = {self->pending.arena};
  add_number(&out, vendor);
  add_frame(self, FRAME_VENDOR, &out);
}

void write_kernel(RecordWriter *self, const RecordedKernel *kernel) {
  StrBuf out = {self->pending.arena};
  add_text(&out, kernel->name);
  add_text(&out, kernel->signature);
  add_frame(self, FRAME_KERNEL, &out);
}

void write_state(RecordWriter *self, const BufferState *state) {
  StrBuf out = {self->pending.arena};
  add_number(&out, state->type);
  add_number(&out, state->size);
  add_number(&out, state->detail.merging);
  add_number(&out, state->detail.sample);
  size_t count = chunk_count(state->size, state->detail.merging);
  for (const Summary *chunk = state->chunks; chunk != state->chunks + count; chunk++) {
    add_fixed(&out, chunk->hash, 4);
    for (unsigned i = 0; i < sketch_count(state->type); i++) {
      add_fixed(&out, bits_of(chunk->sketches[i].projection), 8);
      add_fixed(&out, bits_of(chunk->sketches[i].squares) >> 32, 4);
      add_number(&out, (uint32_t)chunk->sketches[i].exact);
    }
  }
  strbuf_add(&out, state->samples);
  add_frame(self, FRAME_STATE, &out);
}

static void add_state_number(StrBuf *out, const BufferState *state) {
  add_number(out, state ? state->number : 0);
}

static void add_buffers(StrBuf *out, const RecordedBufferVec *buffers, size_t first) {
  add_number(out, buffers->len - first);
  for (size_t i = first; i < buffers->len; i++) {
    add_text(out, buffers->items[i].label);
    add_number(out, buffers->items[i].allocation);
    add_state_number(out, buffers->items[i].before);
  }
}

void write_call(RecordWriter *self, const RecordedCall *call) {
  StrBuf out = {self->pending.arena};
  add_number(&out, call->kind);
  add_number(&out, call->flags);
  add_number(&out, call->thread);
  add_number(&out, call->stream);
  add_number(&out, call->bytes);
  if (call->kind == RECORDED_LAUNCH) {
    add_number(&out, call->kernel->number);
    for (int axis = 0; axis < 3; axis++) add_number(&out, call->grid[axis]);
    for (int axis = 0; axis < 3; axis++) add_number(&out, call->block[axis]);
  }
  add_number(&out, call->numbers.len);
  VEC_EACH (const RecordedNumber, number, &call->numbers) {
    add_number(&out, number->parameter);
    add_number(&out, number->type);
    add_number(&out, number->bits);
  }
  add_buffers(&out, &call->buffers, 0);
  add_frame(self, FRAME_CALL, &out);
}

void write_result(RecordWriter *self, const RecordedCall *call, size_t known) {
  StrBuf out = {self->pending.arena};
  add_text(&out, call->error);
  add_buffers(&out, &call->buffers, known);
  VEC_EACH (const RecordedBuffer, buffer, &call->buffers) add_state_number(&out, buffer->after);
  add_frame(self, FRAME_RESULT, &out);
}

void write_exit(RecordWriter *self, uint64_t status, uint64_t signal) {
  StrBuf out = {self->pending.arena};
  add_number(&out, status);
  add_number(&out, signal);
  add_frame(self, FRAME_EXIT, &out);
}
