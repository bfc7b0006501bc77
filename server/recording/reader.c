#include "recording/reader.h"

#include <inttypes.h>

/* After a read fails, every later one gives 0. */
typedef struct {
  Str rest;
  bool has_failed;
} Cursor;

typedef struct {
  Arena *arena;
  RunRecord *record;
  VEC(const RecordedKernel *) kernels;
  VEC(const BufferState *) states;
} Reader;

static bool require(Cursor *in, bool holds) {
  if (!holds) *in = (Cursor){.has_failed = true};
  return !in->has_failed;
}

static Str take_bytes(Cursor *in, uint64_t count) {
  if (!require(in, count <= in->rest.len)) return STR("");
  Str bytes = str_slice(in->rest, 0, count);
  in->rest = str_skip(in->rest, count);
  return bytes;
}

static uint64_t take_fixed(Cursor *in, size_t count) {
  uint64_t value = 0;
  Str bytes = take_bytes(in, count);
  memcpy(&value, bytes.ptr, bytes.len);
  return value;
}

static uint64_t take_number(Cursor *in) {
  uint64_t value = 0;
  for (unsigned shift = 0; require(in, shift < 64); shift += 7) {
    uint64_t byte = take_fixed(in, 1);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) break;
  }
  return in->has_failed ? 0 : value;
}

static uint64_t take_up_to(Cursor *in, uint64_t most) {
  uint64_t value = take_number(in);
  return require(in, value <= most) ? value : 0;
}

/* Names are printed, so they hold no control character. */
static Str take_name(Cursor *in) {
  Str name = take_bytes(in, take_up_to(in, 1 << 24));
  for (size_t i = 0; i < name.len; i++) require(in, (unsigned char)name.ptr[i] >= ' ');
  return name;
}

static void read_kernel(Reader *self, Cursor *in) {
  RecordedKernel *kernel = ARENA_NEW(self->arena, RecordedKernel);
  kernel->number = self->kernels.len + 1;
  kernel->name = take_name(in);
  kernel->signature = take_name(in);
  VEC_PUSH(self->arena, &self->kernels, kernel);
}

static void read_state(Reader *self, Cursor *in) {
  BufferState *state = ARENA_NEW(self->arena, BufferState);
  state->number = self->states.len + 1;
  state->type = (ElementType)take_up_to(in, ELEMENT_TYPE_COUNT - 1);
  state->size = take_up_to(in, LARGEST_BUFFER);
  state->detail.merging = (unsigned)take_up_to(in, COARSEST_MERGING);
  state->detail.sample = take_up_to(in, LARGEST_BUFFER);
  if (!require(in, state->size > 0 && state->detail.sample % 8 == 0)) return;

  size_t count = chunk_count(state->size, state->detail.merging);
  Summary *chunks = ARENA_ARRAY(self->arena, Summary, count);
  for (Summary *chunk = chunks; chunk != chunks + count; chunk++) {
    chunk->hash = take_fixed(in, 4);
    for (unsigned i = 0; i < sketch_count(state->type); i++) {
      chunk->sketches[i].projection = double_from_bits(take_fixed(in, 8));
      chunk->sketches[i].squares = double_from_bits(take_fixed(in, 4) << 32);
      chunk->sketches[i].exact = take_up_to(in, UINT32_MAX);
    }
  }
  state->chunks = chunks;
  ByteSpan spans[MOST_CHUNKS + 1];
  uint64_t sampled = 0;
  for (size_t i = sampled_spans(state->size, state->detail, spans); i-- > 0;)
    sampled += spans[i].end - spans[i].start;
  state->samples = take_bytes(in, sampled);
  VEC_PUSH(self->arena, &self->states, state);
}

static const BufferState *take_state(const Reader *self, Cursor *in) {
  uint64_t number = take_up_to(in, self->states.len);
  return number ? self->states.items[number - 1] : NULL;
}

static void read_buffers(Reader *self, Cursor *in, RecordedCall *call) {
  for (uint64_t left = take_number(in); left > 0 && !in->has_failed; left--) {
    RecordedBuffer buffer = {take_name(in)};
    buffer.allocation = take_number(in);
    buffer.before = take_state(self, in);
    VEC_PUSH(self->arena, &call->buffers, buffer);
  }
}

static bool is_in_call(const RunRecord *record) {
  return record->calls.len && !VEC_LAST(&record->calls)->has_returned;
}

static void read_call(Reader *self, Cursor *in) {
  require(in, self->record->vendor != RECORDED_NOWHERE && !is_in_call(self->record));
  RecordedCall call = {(RecordedCallKind)take_up_to(in, RECORDED_KIND_COUNT - 1)};
  call.flags = (unsigned)take_up_to(in, RECORDED_ALL_FLAGS);
  call.thread = take_number(in);
  call.stream = take_number(in);
  call.bytes = take_number(in);
  if (call.kind == RECORDED_LAUNCH) {
    uint64_t number = take_up_to(in, self->kernels.len);
    if (!require(in, number > 0)) return;
    call.kernel = self->kernels.items[number - 1];
    for (int axis = 0; axis < 3; axis++) call.grid[axis] = take_up_to(in, UINT32_MAX);
    for (int axis = 0; axis < 3; axis++) call.block[axis] = take_up_to(in, UINT32_MAX);
  }
  for (uint64_t left = take_number(in); left > 0 && !in->has_failed; left--) {
    RecordedNumber number = {take_up_to(in, UINT32_MAX)};
    number.type = (ElementType)take_up_to(in, ELEMENT_TYPE_COUNT - 1);
    number.bits = take_up_to(in, element_mask(element_width(number.type)));
    VEC_PUSH(self->arena, &call.numbers, number);
  }
  read_buffers(self, in, &call);
  VEC_PUSH(self->arena, &self->record->calls, call);
}

static void read_result(Reader *self, Cursor *in) {
  if (!require(in, is_in_call(self->record))) return;
  RecordedCall *call = VEC_LAST(&self->record->calls);
  call->has_returned = true;
  call->error = take_name(in);
  read_buffers(self, in, call);
  VEC_EACH (RecordedBuffer, buffer, &call->buffers) {
    const BufferState *before = buffer->before, *after = buffer->after = take_state(self, in);
    require(in, !before || !after || (before->size == after->size && before->type == after->type));
  }
}

static bool read_frame(Reader *self, Cursor *frames) {
  RunRecord *record = self->record;
  unsigned kind = (unsigned)take_up_to(frames, FRAME_EXIT);
  Cursor in = {take_bytes(frames, take_number(frames))};
  if (!require(frames, take_fixed(frames, 4) == frame_checksum(kind, in.rest))) return false;
  require(&in, !record->has_exited);
  switch (kind) {
  case FRAME_VENDOR:
    require(&in, record->vendor == RECORDED_NOWHERE);
    record->vendor = (RecordedVendor)take_up_to(&in, RECORDED_ON_AMD);
    break;
  case FRAME_KERNEL: read_kernel(self, &in); break;
  case FRAME_STATE: read_state(self, &in); break;
  case FRAME_CALL: read_call(self, &in); break;
  case FRAME_RESULT: read_result(self, &in); break;
  case FRAME_EXIT:
    record->has_exited = true;
    record->status = take_up_to(&in, 255);
    record->signal = take_up_to(&in, 127);
    break;
  default: return false;
  }
  return require(&in, in.rest.len == 0);
}

Str record_parse(Arena *arena, Str bytes, RunRecord *record) {
  *record = (RunRecord){0};
  if (bytes.len == 0) return STR("is empty, so it is not a record that `hipls record` wrote");
  if (!str_starts_with(bytes, STR(RECORD_MAGIC)) && !str_starts_with(STR(RECORD_MAGIC), bytes))
    return STR("is not a record that `hipls record` wrote");
  Cursor header = {str_skip(bytes, strlen(RECORD_MAGIC))};
  uint64_t version = take_fixed(&header, 4), length = take_fixed(&header, 8);
  if (version > RECORD_VERSION)
    return str_format(arena,
                      "was written by a newer hipls: it has format %" PRIu64
                      ", and this release reads formats up to %d",
                      version, RECORD_VERSION);
  if (header.has_failed) return STR("is cut short: it ends within its header");
  if (version == 0 || length < RECORD_HEADER_BYTES) return STR("is damaged in its header");
  if (length > bytes.len)
    return str_format(arena, "is cut short: it has %zu of its %" PRIu64 " bytes", bytes.len,
                      length);

  /* Bytes after `length` are from a write that the process did not live to finish. */
  Cursor frames = {str_slice(bytes, RECORD_HEADER_BYTES, length)};
  Reader reader = {arena, record};
  while (frames.rest.len) {
    uint64_t start = length - frames.rest.len;
    if (!read_frame(&reader, &frames))
      return str_format(arena, "is damaged in the entry that starts at byte %" PRIu64, start);
  }
  return STR("");
}
