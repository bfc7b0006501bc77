#include "project/parallel.h"

#include "project/files/lock.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
  Arena kept;
  void *result;
  bool is_done;
} Slot;

typedef struct {
  const Batch *batch;
  Slot *slots;
  size_t count, done, collected;
  bool is_cancelled;
  atomic_size_t next;
  uv_mutex_t lock;
} Run;

static void work_until_done(void *argument) {
  Run *run = argument;
  const Batch *batch = run->batch;
  enum { MANY_FILES = 100 };
  Arena scratch = {0};
  if (run->count >= MANY_FILES) arena_expect_much(&scratch);
  for (size_t turn; (turn = atomic_fetch_add(&run->next, 1)) < run->count;) {
    size_t index = batch->order ? batch->order[turn] : turn;
    arena_reset(&scratch);
    Slot *slot = &run->slots[index];
    slot->result = batch->work(batch->self, &scratch, &slot->kept, index);

    lock_briefly(&run->lock);
    slot->is_done = true;
    for (; run->collected < run->count && run->slots[run->collected].is_done; run->collected++) {
      batch->collect(batch->self, run->collected, run->slots[run->collected].result);
      arena_release(&run->slots[run->collected].kept);
    }
    const Progress *progress = &batch->progress;
    if (progress->report && !progress->report(progress->self, ++run->done, run->count)) {
      run->is_cancelled = true;
      atomic_store(&run->next, run->count);
    }
    uv_mutex_unlock(&run->lock);
  }
  arena_release(&scratch);
}

bool batch_run(const Batch *batch, size_t count, unsigned jobs) {
  Run run = {batch, heap_alloc(count * sizeof(Slot)), count};
  if (uv_mutex_init(&run.lock) < 0) abort();
  if (jobs == 0) jobs = count > 1 ? uv_available_parallelism() : 1;
  uv_thread_t *threads = heap_alloc(jobs * sizeof *threads);
  size_t started = 0;
  while (started + 1 < jobs && started + 1 < count &&
         uv_thread_create(&threads[started], work_until_done, &run) == 0)
    started++;
  work_until_done(&run);
  for (size_t i = 0; i < started; i++) uv_thread_join(&threads[i]);
  free(threads);
  uv_mutex_destroy(&run.lock);
  for (size_t i = run.collected; i < count; i++) arena_release(&run.slots[i].kept);
  free(run.slots);
  return !run.is_cancelled;
}
