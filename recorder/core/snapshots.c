#include "recorder/core/snapshots.h"

enum {
  HOST_STEP_BYTES = 8 << 20,
  SMALLEST_JOB_BYTES = 32 << 10,
  JOBS_PER_BUFFER = 1024,
  LARGEST_REUSED_BYTES = 256 << 20
};

typedef struct {
  VEC(GpuJob) jobs;
  VEC(Summary *) sums; /* where the result of each job belongs */
} JobList;

static uint64_t step_end(uint64_t start, uint64_t step, uint64_t end) {
  return end - start < step ? end : start + step;
}

static uint64_t job_bytes(uint64_t size) {
  return (size / JOBS_PER_BUFFER / SMALLEST_JOB_BYTES + 1) * SMALLEST_JOB_BYTES;
}

static bool device_reaches(const GpuRuntime *gpu, const Allocation *allocation) {
  return gpu->run_jobs && !allocation_is_on_host(allocation) &&
         allocation->context == gpu->context();
}

/* `units` are the bytes of `span`. */
static void add_units(Snapshot *self, const Buffer *buffer, ByteSpan span, const uint64_t *units) {
  size_t count = chunk_count(span.end, 0);
  for (size_t i = 0; i < count; i++) {
    ByteSpan chunk = chunk_span(span.end, 0, i);
    Summary sum = {0};
    for (uint64_t at = chunk.start > span.start ? chunk.start : span.start; at < chunk.end; at += 8)
      summary_add_unit(&sum, buffer->type, at / 8, units[(at - span.start) / 8]);
    summary_add(&self->chunks[i], &sum);
  }
}

static bool summarize_on_host(Snapshot *self, const BufferSet *reach, const Buffer *buffer) {
  Arena scratch = {0};
  bool is_read = true;
  for (ByteSpan span = {0}; is_read && span.end < buffer->size; arena_reset(&scratch)) {
    span = (ByteSpan){span.end, step_end(span.end, HOST_STEP_BYTES, buffer->size)};
    const uint64_t *units = buffer_read(reach, &scratch, buffer, span, NULL);
    if ((is_read = units != NULL)) add_units(self, buffer, span, units);
  }
  arena_release(&scratch);
  return is_read;
}

static bool suits_device(const BufferSet *reach, const Buffer *buffer) {
  if (!device_reaches(reach->gpu, buffer->allocation) || buffer->pitch || buffer->address % 4)
    return false;
  if (buffer->type != ELEMENT_UNTYPED) return true;
  bool has_odd_address = false; /* which only the host can recognise */
  return buffer->size > POINTER_SEARCH_BYTES &&
         buffer_read(reach, reach->arena, buffer, (ByteSpan){0, POINTER_SEARCH_BYTES},
                     &has_odd_address) &&
         !has_odd_address;
}

static void add_jobs(Arena *arena, JobList *list, const Buffer *buffer, Snapshot *snapshot) {
  uint64_t step = job_bytes(buffer->size);
  size_t count = chunk_count(buffer->size, 0);
  for (size_t i = 0; i < count; i++) {
    ByteSpan chunk = chunk_span(buffer->size, 0, i);
    for (uint64_t at = chunk.start; at < chunk.end; at += step) {
      VEC_PUSH(arena, &list->jobs,
               (GpuJob){buffer->address, at, step_end(at, step, chunk.end), buffer->type});
      VEC_PUSH(arena, &list->sums, &snapshot->chunks[i]);
    }
  }
}

static uint64_t digest_of(const Snapshot *self, const Buffer *buffer) {
  uint64_t digest = digest_number(digest_number(0, buffer->size), buffer->type);
  for (size_t i = chunk_count(buffer->size, 0); i-- > 0;)
    digest = digest_number(digest_number(digest, self->chunks[i].hash), self->chunks[i].unwritten);
  return digest | 1;
}

Snapshot *snapshots_take(const BufferSet *reach) {
  const BufferVec *buffers = &reach->buffers;
  Snapshot *snapshots = ARENA_ARRAY(reach->arena, Snapshot, buffers->len);
  bool *has_jobs = ARENA_ARRAY(reach->arena, bool, buffers->len);
  JobList list = {0};
  for (size_t i = 0; i < buffers->len; i++)
    if ((has_jobs[i] = suits_device(reach, &buffers->items[i])))
      add_jobs(reach->arena, &list, &buffers->items[i], &snapshots[i]);
  bool have_run = list.jobs.len && reach->gpu->run_jobs(list.jobs.items, list.jobs.len);
  for (size_t i = 0; have_run && i < list.jobs.len; i++)
    summary_add(list.sums.items[i], &list.jobs.items[i].summary);
  for (size_t i = 0; i < buffers->len; i++)
    if ((has_jobs[i] && have_run) || summarize_on_host(&snapshots[i], reach, &buffers->items[i]))
      snapshots[i].digest = digest_of(&snapshots[i], &buffers->items[i]);
  return snapshots;
}

static bool read_samples(const BufferSet *reach, const Buffer *buffer, BufferState *state) {
  ByteSpan spans[MOST_CHUNKS + 1];
  size_t count = sampled_spans(state->size, state->detail, spans);
  StrBuf samples = {reach->arena};
  for (const ByteSpan *span = spans; span != spans + count; span++) {
    const uint64_t *units = buffer_read(reach, reach->arena, buffer, *span, NULL);
    if (!units) return false;
    state->samples = (Str){(const char *)units, span->end - span->start};
    if (count == 1) return true; /* a whole buffer may be too large to copy again */
    strbuf_add(&samples, state->samples);
  }
  state->samples = strbuf_str(&samples);
  return true;
}

const BufferState *state_store_put(StateStore *self, const BufferSet *reach, const Buffer *buffer,
                                   const Snapshot *snapshot, StateDetail detail) {
  if (!snapshot->digest) return NULL;
  Str key = {(const char *)&snapshot->digest, sizeof snapshot->digest};
  BufferState *known = map_get(&self->by_digest, key);
  if (known && known->detail.merging <= detail.merging &&
      (known->detail.sample >= detail.sample || known->detail.sample >= buffer->size))
    return known;

  Summary merged[MOST_CHUNKS] = {0};
  for (size_t i = chunk_count(buffer->size, 0); i-- > 0;)
    summary_add(&merged[i >> detail.merging], &snapshot->chunks[i]);
  BufferState state = {self->count + 1, buffer->type, buffer->size, detail, merged};
  if (!read_samples(reach, buffer, &state)) return NULL;
  write_state(self->writer, &state);
  known = ARENA_NEW(self->arena, BufferState);
  *known = (BufferState){++self->count, .detail = detail};
  map_put(self->arena, &self->by_digest, str_copy(self->arena, key), known);
  return known;
}

static bool mark_words(uint32_t *words, uint64_t size) {
  bool has_changed = false;
  for (uint32_t *word = words; word != words + size / 4; word++)
    if (*word != marked_word(*word)) {
      *word = marked_word(*word);
      has_changed = true;
    }
  return has_changed;
}

static bool mark_on_device(Arena *scratch, const GpuRuntime *gpu, const Allocation *allocation,
                           uint64_t size) {
  VEC(GpuJob) jobs = {0};
  uint64_t step = job_bytes(size);
  for (uint64_t at = 0; at < size; at += step)
    VEC_PUSH(scratch, &jobs, (GpuJob){allocation->start, at, step_end(at, step, size), .marks = 1});
  return gpu->run_jobs(jobs.items, jobs.len);
}

void mark_as_unwritten(Arena *scratch, const GpuRuntime *gpu, const Allocation *allocation) {
  uint64_t size = allocation->size, start = allocation->start;
  if (size % 4) { /* the last bytes are no whole word */
    uint32_t word = 0;
    size -= size % 4;
    if (gpu->read(&word, start + size, allocation->size - size) && mark_words(&word, 4))
      gpu->write(start + size, &word, allocation->size - size);
  }
  if (size == 0) return;
  /* The device may lack the room for managed memory. So may the host, but a large piece is new. */
  if (allocation->kind == MEMORY_MANAGED || allocation_is_on_host(allocation)) {
    if (size <= LARGEST_REUSED_BYTES)
      mark_words((uint32_t *)start, size); // NOLINT(performance-no-int-to-ptr)
    return;
  }
  if (device_reaches(gpu, allocation) && mark_on_device(scratch, gpu, allocation, size)) return;
  uint32_t *words = arena_alloc_raw(scratch, step_end(0, HOST_STEP_BYTES, size));
  for (uint64_t at = 0; at < size; at += HOST_STEP_BYTES) {
    uint64_t bytes = step_end(at, HOST_STEP_BYTES, size) - at;
    if (gpu->read(words, start + at, bytes) && mark_words(words, bytes))
      gpu->write(start + at, words, bytes);
  }
}
