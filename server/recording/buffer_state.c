#include "recording/buffer_state.h"

#include <assert.h>

/* 0, 1 KiB, 1.5 KiB, 2 KiB, 3 KiB, 4 KiB and so on. */
static uint64_t boundary(size_t index) {
  return index ? (2ULL + (index - 1) % 2) << (9 + (index - 1) / 2) : 0;
}

size_t chunk_count(uint64_t size, unsigned merging) {
  assert(size <= LARGEST_BUFFER && merging <= COARSEST_MERGING);
  size_t count = 0;
  while (boundary(count << merging) < size) count++;
  return count;
}

ByteSpan chunk_span(uint64_t size, unsigned merging, size_t index) {
  uint64_t end = boundary((index + 1) << merging);
  return (ByteSpan){boundary(index << merging), end < size ? end : size};
}

static size_t add_span(ByteSpan *spans, size_t count, ByteSpan span) {
  if (count && spans[count - 1].end >= span.start)
    spans[count - 1].end = span.end;
  else
    spans[count++] = span;
  return count;
}

size_t sampled_spans(uint64_t size, StateDetail detail, ByteSpan spans[MOST_CHUNKS + 1]) {
  size_t count = 0, chunks = detail.sample ? chunk_count(size, detail.merging) : 0;
  for (size_t i = 0; i < chunks; i++) {
    ByteSpan chunk = chunk_span(size, detail.merging, i);
    if (chunk.end - chunk.start > 2 * detail.sample) {
      count = add_span(spans, count, (ByteSpan){chunk.start, chunk.start + detail.sample});
      chunk.start = (chunk.end - detail.sample) / 8 * 8;
    }
    count = add_span(spans, count, chunk);
  }
  return count;
}

Summary state_chunk(const BufferState *self, unsigned merging, size_t index) {
  assert(merging >= self->detail.merging);
  unsigned shift = merging - self->detail.merging;
  size_t count = chunk_count(self->size, self->detail.merging);
  Summary sum = {0};
  for (size_t i = index << shift; i < (index + 1) << shift && i < count; i++)
    summary_add(&sum, &self->chunks[i]);
  return sum;
}

Str state_sample_at(const BufferState *self, uint64_t offset) {
  ByteSpan spans[MOST_CHUNKS + 1];
  size_t count = sampled_spans(self->size, self->detail, spans), at = 0;
  for (const ByteSpan *span = spans; span != spans + count && span->start <= offset; span++) {
    size_t end = at + (span->end - span->start);
    if (offset < span->end) return str_slice(self->samples, at + (offset - span->start), end);
    at = end;
  }
  return STR("");
}

const char *element_type_name(ElementType type) {
  static const char *const NAMES[ELEMENT_TYPE_COUNT] = {
      "untyped", "int8_t",   "uint8_t", "int16_t",  "uint16_t", "int32_t", "uint32_t",
      "int64_t", "uint64_t", "half",    "bfloat16", "float",    "double"};
  return NAMES[type];
}
