#include "compiler/pool/pool.h"

#include "base/path.h"
#include "compiler/pool/answer_cache.h"
#include "compiler/pool/process.h"
#include "compiler/pool/request.h"
#include "project/files/files.h"

#include <assert.h>

enum {
  WATCH_MS = 100,
  STALL_MS = 5000, /* without any use of the CPU */
  FIRST_BACK_OFF_MS = 125,
  MOST_DOUBLINGS = 6,
  MOST_ATTEMPTS = 4,
  MOST_BATCH_ATTEMPTS = 2,
  FIRST_PATIENCE_S = 8,  /* with a parse that nobody wants any more */
  USUAL_UNIT_MIB = 256,  /* set aside for a parse that has yet to show its size */
  LEAST_LIMIT_MIB = 512, /* one unit may take this much, whatever the budget */
  MOST_REMEMBERED = 256, /* units whose worker is gone */
};

typedef struct Unit {
  Pool *pool;
  uint64_t key, used_at;
  Process *process; /* NULL once evicted */
  SentFiles sent;
  size_t memory;

  bool is_busy, is_cold;
  bool runs_alone;          /* it outgrew the budget beside others */
  PoolJob *job;             /* NULL if it was cancelled */
  uint64_t parsed_contents; /* of the diagnostics that are being made; else 0 */
  uint64_t cpu_at_start, cpu_seen, progress_at;
  unsigned failures, abandonments;
  uint64_t may_start_at;

  uint64_t answered_contents, failed_contents;
  json_t *answer;
  char failure[96];
  struct Unit *next;
} Unit;

struct PoolJob {
  JobRequest request;
  Unit *unit;
  uint64_t contents;
  unsigned attempts;
  uint64_t cache_key; /* 0 until the cache has been asked */
  PoolJob *next;
};

struct Pool {
  Arena arena;
  PoolOptions options;
  uv_timer_t timer;
  Unit *units;
  PoolJob *waiting; /* the oldest first */
  uint64_t uses;
  size_t budget;
  AnswerCache answers;
  Str unavailable;
  bool is_closed;
};

static size_t from_mib(size_t count) { return count << 20; }
static uint64_t now(const Pool *self) { return uv_now(self->timer.loop); }
static void on_timer(uv_timer_t *timer);

static void wake(Pool *self) {
  if (!self->is_closed) uv_timer_start(&self->timer, on_timer, 0, WATCH_MS);
}

Pool *pool_new(uv_loop_t *loop, const PoolOptions *options) {
  Pool *self = heap_alloc(sizeof *self);
  self->options = *options;
  self->options.rocm_path = str_copy(&self->arena, options->rocm_path);
  if (!options->workers) self->options.workers = uv_available_parallelism();
  uv_timer_init(loop, &self->timer);
  self->timer.data = self;
  return self;
}

static void stop_worker(Unit *unit) {
  if (unit->process) process_kill(unit->process);
  sent_files_release(&unit->sent);
  unit->process = NULL;
  unit->is_busy = false;
  unit->memory = 0;
}

static void unit_free(Unit *unit) {
  stop_worker(unit);
  json_decref(unit->answer);
  free(unit->job);
  free(unit);
}

static void on_closed(uv_handle_t *handle) {
  Pool *self = handle->data;
  for (Unit *unit = self->units, *next; unit; unit = next) {
    next = unit->next;
    unit_free(unit);
  }
  answer_cache_release(&self->answers);
  arena_release(&self->arena);
  free(self);
}

void pool_close(Pool *self) {
  self->is_closed = true;
  for (PoolJob *job = self->waiting, *next; job; job = next) {
    next = job->next;
    free(job);
  }
  self->waiting = NULL;
  for (Unit *unit = self->units; unit; unit = unit->next) stop_worker(unit);
  uv_close((uv_handle_t *)&self->timer, on_closed);
}

static Unit *unit_for(Pool *self, uint64_t key) {
  for (Unit *unit = self->units; unit; unit = unit->next)
    if (unit->key == key) return unit;
  Unit *unit = heap_alloc(sizeof *unit);
  *unit = (Unit){self, key, .next = self->units};
  return self->units = unit;
}

static void enqueue(Pool *self, PoolJob *job) {
  PoolJob **link = &self->waiting;
  while (*link) link = &(*link)->next;
  job->next = NULL;
  *link = job;
  wake(self);
}

/* Takes it from its worker, or from those that wait. */
static void dequeue(Pool *self, PoolJob *job) {
  if (job->unit->job == job) job->unit->job = NULL;
  PoolJob **link = &self->waiting;
  while (*link && *link != job) link = &(*link)->next;
  if (*link) *link = job->next;
}

PoolJob *pool_submit(Pool *self, const JobRequest *request) {
  assert(!self->is_closed && request->input && request->on_done);
  PoolJob *job = heap_alloc(sizeof *job);
  *job = (PoolJob){*request, unit_for(self, input_key(request->input)),
                   input_contents(request->input)};
  job->unit->used_at = ++self->uses;
  self->budget = from_mib(request->memory_budget);
  enqueue(self, job);
  return job;
}

void pool_cancel(PoolJob *job) {
  dequeue(job->unit->pool, job);
  free(job);
}

void pool_prioritise(PoolJob *job, Priority priority) {
  job->request.priority = priority;
  wake(job->unit->pool);
}

static void finish(Pool *self, PoolJob *job, JobResult result) {
  JobRequest request = job->request;
  dequeue(self, job);
  free(job);
  request.on_done(request.self, &result);
}

/* The same input will fail again, so it is not tried again. */
static void give_up(Unit *unit, const char *format, unsigned limit) {
  stop_worker(unit);
  if (!unit->job) return;
  unit->failed_contents = digest_number(unit->job->contents, unit->job->request.time_limit);
  snprintf(unit->failure, sizeof unit->failure, format, limit);
  finish(unit->pool, unit->job, (JobResult){JOB_FAILED, .why = str_from(unit->failure)});
}

static void restart(Unit *unit) {
  Pool *pool = unit->pool;
  PoolJob *job = unit->job;
  stop_worker(unit);
  unsigned doublings = unit->failures < MOST_DOUBLINGS ? unit->failures++ : MOST_DOUBLINGS;
  unit->may_start_at = now(pool) + ((uint64_t)FIRST_BACK_OFF_MS << doublings);
  if (job && job->request.on_trouble) job->request.on_trouble(job->request.self);
  unsigned most = pool->options.keeps_units ? MOST_ATTEMPTS : MOST_BATCH_ATTEMPTS;
  if (job && ++job->attempts == most) {
    give_up(unit, "Clang crashed or hung on it %u times", most);
  } else if (job) {
    dequeue(pool, job);
    enqueue(pool, job);
  }
}

static void on_death(void *context, bool is_out_of_memory) {
  Unit *unit = context;
  wake(unit->pool);
  if (!is_out_of_memory || !unit->job) {
    restart(unit);
    return;
  }
  /* The failure is not remembered, as memory may be free by the next request. */
  stop_worker(unit);
  finish(unit->pool, unit->job,
         (JobResult){JOB_FAILED, NULL, STR("Clang ran out of memory"), .is_out_of_memory = true});
}

static Str why_unusable(Arena *arena, const json_t *answer) {
  Str release = json_str(json_object_get(answer, "hipls"));
  if (!str_is(release, HIPLS_VERSION))
    return str_format(arena, "hipls-clang is release %.*s, but hipls is release " HIPLS_VERSION,
                      STR_ARG(release));
  const json_t *failure = json_object_get(answer, "unavailable");
  return failure ? str_copy(arena, json_str(failure)) : STR("");
}

static void on_answer(void *context, const json_t *answer) {
  Unit *unit = context;
  Pool *pool = unit->pool;
  wake(pool);
  unit->is_busy = unit->is_cold = false;
  unit->failures = 0;
  unit->memory = process_memory(unit->process);
  pool->unavailable = why_unusable(&pool->arena, answer);
  if (pool->unavailable.len || !pool->options.keeps_units) stop_worker(unit);

  if (pool->unavailable.len) {
    if (unit->job)
      finish(unit->pool, unit->job, (JobResult){JOB_UNAVAILABLE, .why = pool->unavailable});
  } else if (json_object_get(answer, "refused")) {
    stop_worker(unit);
    if (unit->job)
      finish(unit->pool, unit->job,
             (JobResult){JOB_REFUSED, answer,
                         STR("this libclang does not know the GPU, or one of the flags")});
  } else {
    if (unit->parsed_contents && pool->options.keeps_units) {
      json_decref(unit->answer);
      unit->answer = json_incref((json_t *)answer);
      unit->answered_contents = unit->parsed_contents;
    }
    if (unit->job) finish(unit->pool, unit->job, (JobResult){JOB_DONE, answer});
  }
}

static bool is_wanted(const Unit *unit) {
  for (const PoolJob *job = unit->pool->waiting; job; job = job->next)
    if (job->unit == unit) return true;
  return false;
}

static void watch(Unit *unit) {
  Pool *pool = unit->pool;
  uint64_t cpu = process_cpu_time(unit->process);
  if (cpu != unit->cpu_seen || cpu == 0) unit->progress_at = now(pool);
  unit->cpu_seen = cpu;
  unit->memory = process_memory(unit->process);
  uint64_t seconds = cpu > unit->cpu_at_start ? (cpu - unit->cpu_at_start) / 1000000000U : 0;
  size_t limit =
      pool->budget > from_mib(LEAST_LIMIT_MIB) ? pool->budget : from_mib(LEAST_LIMIT_MIB);

  if (unit->memory > limit) {
    give_up(unit, "parsing it takes over %u MiB. Raise the setting \"memoryBudget\"",
            (unsigned)(limit >> 20));
  } else if (unit->job && seconds >= unit->job->request.time_limit) {
    give_up(unit, "parsing it takes over %u s. Raise the setting \"timeLimit\"",
            unit->job->request.time_limit);
  } else if (!unit->job && seconds >= (uint64_t)FIRST_PATIENCE_S << unit->abandonments) {
    /* The edit that followed may have fixed it. If it is just slow, the next try gets longer. */
    unit->abandonments += unit->abandonments < MOST_DOUBLINGS;
    stop_worker(unit);
  } else if (now(pool) - unit->progress_at > STALL_MS) {
    restart(unit);
  }
}

static size_t memory_in_use(const Pool *self) {
  size_t total = 0, usual = from_mib(USUAL_UNIT_MIB);
  for (const Unit *unit = self->units; unit; unit = unit->next)
    total += unit->is_busy && unit->is_cold && unit->memory < usual ? usual : unit->memory;
  return total;
}

/* Evicts the least recently used. False if `extra` more bytes still do not fit. */
static bool make_room(Pool *self, size_t extra) {
  while (memory_in_use(self) + extra > self->budget) {
    Unit *oldest = NULL;
    for (Unit *unit = self->units; unit; unit = unit->next)
      if (unit->process && !unit->is_busy && (!oldest || unit->used_at < oldest->used_at))
        oldest = unit;
    if (!oldest) return false;
    stop_worker(oldest);
  }
  return true;
}

/* A batch has no idle worker to evict. When its parses outgrow the budget, the newest must wait. */
static void postpone_excess(Pool *self) {
  for (;;) {
    size_t total = 0, busy = 0;
    Unit *newest = NULL;
    for (Unit *unit = self->units; unit; unit = unit->next) {
      if (!unit->is_busy) continue;
      total += unit->memory;
      busy++;
      if (!newest || unit->used_at > newest->used_at) newest = unit;
    }
    if (total <= self->budget || busy < 2) return;
    stop_worker(newest);
    newest->runs_alone = true;
    PoolJob *job = newest->job;
    if (!job) continue;
    dequeue(self, job);
    enqueue(self, job);
  }
}

static void forget_old_units(Pool *self) {
  size_t remembered = 0;
  for (Unit **link = &self->units, *unit; (unit = *link);) {
    bool has_failed = unit->failed_contents && !self->options.keeps_units;
    if (unit->process || has_failed || ++remembered <= MOST_REMEMBERED || unit->job ||
        is_wanted(unit)) {
      link = &unit->next;
    } else {
      *link = unit->next;
      unit_free(unit);
    }
  }
}

static bool asks_for_diagnostics(const PoolJob *job) {
  return strcmp(job->request.method, "diagnostics") == 0;
}

/* False if the answer is not there. An editor's unit needs its worker for the next request. */
static bool finish_from_disk(Pool *self, PoolJob *job) {
  if (self->options.keeps_units || job->cache_key) return false;
  Arena scratch = {0};
  const JobRequest *request = &job->request;
  uint64_t key = digest_text(toolchain_digest(process_program(&scratch)), self->options.rocm_path);
  job->cache_key =
      digest_number(key, request_digest(request->input, request->method, request->question)) | 1;
  json_t *answer = answer_cache_find(&self->answers, answer_cache_path(&scratch, job->cache_key));
  arena_release(&scratch);
  if (!answer) return false;
  finish(self, job, (JobResult){JOB_DONE, answer});
  json_decref(answer);
  return true;
}

/* False if the job needs a worker. */
static bool finish_from_memory(Pool *self, PoolJob *job) {
  Unit *unit = job->unit;
  if (self->unavailable.len)
    finish(self, job, (JobResult){JOB_UNAVAILABLE, .why = self->unavailable});
  else if (digest_number(job->contents, job->request.time_limit) == unit->failed_contents)
    finish(self, job, (JobResult){JOB_FAILED, .why = str_from(unit->failure)});
  else if (asks_for_diagnostics(job) && job->contents == unit->answered_contents)
    finish(self, job, (JobResult){JOB_DONE, unit->answer});
  else
    return finish_from_disk(self, job);
  return true;
}

static PoolJob *next_job(const Pool *self) {
  PoolJob *best = NULL;
  for (PoolJob *job = self->waiting; job; job = job->next)
    if (!job->unit->is_busy && job->unit->may_start_at <= now(self) &&
        (!best || job->request.priority > best->request.priority))
      best = job;
  return best;
}

static bool has_room_for(Pool *self, const PoolJob *job) {
  unsigned busy = 0;
  bool is_exclusive = job->unit->runs_alone;
  for (const Unit *unit = self->units; unit; unit = unit->next) {
    busy += unit->is_busy;
    is_exclusive |= unit->is_busy && unit->runs_alone;
  }
  if (busy >= (is_exclusive ? 1 : self->options.workers + job->request.priority)) return false;
  return job->unit->process || make_room(self, from_mib(USUAL_UNIT_MIB)) || busy == 0;
}

static void start(Pool *self, PoolJob *job) {
  Unit *unit = job->unit;
  assert(!unit->is_busy && !unit->job);
  Arena scratch = {0};
  int err = 0;
  if (!unit->process) {
    unit->is_cold = true;
    if (unit->failures && job->request.on_trouble) job->request.on_trouble(job->request.self);
    err = process_start(self->timer.loop, self->options.rocm_path,
                        (ProcessEvents){unit, on_answer, on_death}, &unit->process);
  }
  if (err < 0) {
    Str program = process_program(&scratch);
    Str why =
        err == UV_ENOENT
            ? str_format(&scratch, "%s is missing (hipls was built without libclang's headers)",
                         program.ptr)
            : str_format(&scratch, "%s cannot be started: %s", program.ptr, uv_strerror(err));
    finish(self, job, (JobResult){JOB_UNAVAILABLE, .why = why});
  } else {
    dequeue(self, job);
    unit->job = job;
    unit->is_busy = true;
    unit->parsed_contents = asks_for_diagnostics(job) ? job->contents : 0;
    unit->cpu_at_start = unit->cpu_seen = process_cpu_time(unit->process);
    unit->progress_at = now(self);
    /* In a batch, a second attempt does without precompiled headers, which may be to blame. */
    RequestOptions options = {
        self->options.keeps_units, job->attempts && !self->options.keeps_units,
        job->cache_key ? answer_cache_path(&scratch, job->cache_key) : STR("")};
    process_ask(
        unit->process, job->request.method,
        request_write(&scratch, job->request.input, job->request.question, &options, &unit->sent));
  }
  arena_release(&scratch);
}

static void on_timer(uv_timer_t *timer) {
  Pool *self = timer->data;
  for (Unit *unit = self->units; unit; unit = unit->next)
    if (unit->is_busy) watch(unit);
  if (!self->options.keeps_units) postpone_excess(self);
  /* A job's callback may change the queue. */
  for (PoolJob *job = self->waiting; job;)
    job = finish_from_memory(self, job) ? self->waiting : job->next;
  for (PoolJob *job; (job = next_job(self)) && has_room_for(self, job);) start(self, job);
  make_room(self, 0);
  forget_old_units(self);

  bool has_work = self->waiting != NULL;
  for (const Unit *unit = self->units; unit; unit = unit->next) has_work |= unit->is_busy;
  if (has_work) return;
  uv_timer_stop(timer);
  self->unavailable = STR(""); /* it may have been installed by the next time */
}
