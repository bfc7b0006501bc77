#include "protocol/library_memory.h"

#include "base/arena.h"
#include "base/out_of_memory.h"

#include <jansson.h>
#include <stdlib.h>
#include <uv.h>

/* libuv's own default and limit for $UV_THREADPOOL_SIZE. */
enum { USUAL_POOL_THREADS = 4, MOST_POOL_THREADS = 1024 };

static void *allocate(size_t size) { return heap_resize(NULL, size); }

static void *allocate_zeroed(size_t count, size_t size) {
  if (size && count > SIZE_MAX / size) out_of_memory();
  return heap_alloc(count * size);
}

__attribute__((constructor)) void library_allocators_install(void) {
  json_set_alloc_funcs(allocate, free);
  (void)uv_replace_allocator(allocate, heap_resize, allocate_zeroed, free);
}

static void do_nothing(void *unused) { (void)unused; }
static void do_no_work(uv_work_t *unused) { (void)unused; }

/* The stacks that these threads give back are what the pool's threads then take. */
static void require_room_for_threads(void) {
  const char *setting = getenv("UV_THREADPOOL_SIZE");
  unsigned long count = setting ? strtoul(setting, NULL, 10) : USUAL_POOL_THREADS;
  count = count < 1 ? 1 : count > MOST_POOL_THREADS ? MOST_POOL_THREADS : count;
  uv_thread_t threads[MOST_POOL_THREADS];
  for (size_t i = 0; i < count; i++)
    if (uv_thread_create(&threads[i], do_nothing, NULL) < 0) out_of_memory();
  for (size_t i = 0; i < count; i++) uv_thread_join(&threads[i]);
}

static void start_threads(void) {
  uv_loop_t loop;
  if (uv_loop_init(&loop) < 0) return;
  require_room_for_threads();
  uv_work_t work;
  uv_queue_work(&loop, &work, do_no_work, NULL);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
}

void thread_pool_start(void) {
  static uv_once_t once = UV_ONCE_INIT;
  uv_once(&once, start_threads);
}
