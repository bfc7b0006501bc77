#include "compare/pairing.h"

#include "base/map.h"
#include "compare/states.h"

enum { MOST_LOOKED_AHEAD = 128 };

bool is_own_launch(const RecordedCall *call) {
  return call_runs_kernels(call) && !(call->flags & RECORDED_IN_LIBRARY);
}

static bool is_own_transfer(const RecordedCall *call) {
  return !call_runs_kernels(call) && !(call->flags & RECORDED_IN_LIBRARY);
}

const RecordedBuffer *buffer_labelled(const RecordedCall *call, Str label) {
  const RecordedBuffer *found = NULL;
  VEC_EACH (const RecordedBuffer, buffer, &call->buffers) {
    if (!str_eq(buffer->label, label)) continue;
    if (found) return NULL;
    found = buffer;
  }
  return found;
}

/* Calls that wait for a partner, in their order. */
typedef struct {
  VEC(size_t) calls;
  size_t next;
  const void *twin; /* of a stream: the other run's stream that it last paired with */
} CallQueue;

typedef struct {
  Arena *arena;
  const RunRecord *runs[2];
  CallPairs pairs;
  bool has_threads;   /* that launch */
  bool is_concurrent; /* it has several threads or streams */
} Pairer;

static const RecordedCall *call_of(const Pairer *self, int run, size_t index) {
  return &self->runs[run]->calls.items[index];
}

static void pair(Pairer *self, size_t first, size_t second) {
  self->pairs.partner[0][first] = second;
  self->pairs.partner[1][second] = first;
}

typedef struct {
  uint64_t parts[3];
} QueueKey;

static CallQueue *queue_for(Arena *arena, Map *queues, QueueKey parts) {
  Str key = {(const char *)&parts, sizeof parts};
  CallQueue *queue = map_get(queues, key);
  if (!queue) map_put(arena, queues, str_copy(arena, key), queue = ARENA_NEW(arena, CallQueue));
  return queue;
}

static bool is_same_launch(const RecordedCall *a, const RecordedCall *b) {
  return a->kind == b->kind && (!a->kernel || str_eq(a->kernel->name, b->kernel->name));
}

/* How many of their inputs differ. */
static size_t input_distance(const RecordedCall *a, const RecordedCall *b) {
  Tolerances tolerances = default_tolerances();
  size_t distance = 0;
  for (size_t i = 0; i < a->numbers.len && i < b->numbers.len; i++)
    distance += a->numbers.items[i].bits != b->numbers.items[i].bits;
  VEC_EACH (const RecordedBuffer, buffer, &a->buffers) {
    const RecordedBuffer *other = buffer_labelled(b, buffer->label);
    if (!other || !other->before || !buffer->before) continue;
    const BufferState *states[] = {buffer->before, other->before};
    distance += states[0]->size != states[1]->size;
    distance += compare_states(NULL, states, tolerances.of[states[0]->type]).differs;
  }
  return distance;
}

static void skip_paired(const Pairer *self, CallQueue *queue) {
  while (queue->next < queue->calls.len &&
         self->pairs.partner[1][queue->calls.items[queue->next]] != NO_CALL)
    queue->next++;
}

/* A launch of the second run. */
typedef struct {
  CallQueue *stream; /* NULL for none */
  size_t index, distance;
} Candidate;

/* Of the launches that are `depth` places behind the next of a stream, the likeliest to be `call`.
 */
static Candidate likeliest_launch(const Pairer *self, const Map *streams, const RecordedCall *call,
                                  const CallQueue *own_stream, size_t depth) {
  Candidate best = {NULL, NO_CALL, SIZE_MAX};
  VEC_EACH (const MapEntry, entry, streams) {
    CallQueue *stream = entry->value;
    if (stream->next + depth >= stream->calls.len) continue;
    size_t index = stream->calls.items[stream->next + depth];
    const RecordedCall *other = call_of(self, 1, index);
    if (self->pairs.partner[1][index] != NO_CALL || !is_same_launch(call, other)) continue;
    size_t distance = streams->len > 1 || self->has_threads ? 2 * input_distance(call, other) : 0;
    distance += stream->twin != own_stream && (stream->twin || own_stream->twin);
    if (distance < best.distance || (distance == best.distance && index < best.index))
      best = (Candidate){stream, index, distance};
  }
  return best;
}

/* Threads that share a queue of tasks may take them in any order. */
static Candidate partner_for(const Pairer *self, const Map *streams, const RecordedCall *call,
                             const CallQueue *own_stream) {
  Candidate next = likeliest_launch(self, streams, call, own_stream, 0);
  for (size_t depth = 1; self->has_threads && next.distance > 1 && depth < MOST_LOOKED_AHEAD;
       depth++) {
    Candidate later = likeliest_launch(self, streams, call, own_stream, depth);
    if (later.distance <= 1) return later;
  }
  return next;
}

/* Threads that only copy do not count: many programs load their data in another thread. */
static bool launches_from_threads(const RunRecord *run) {
  uint64_t thread = 0;
  VEC_EACH (const RecordedCall, call, &run->calls) {
    if (!is_own_launch(call)) continue;
    if (thread && call->thread != thread) return true;
    thread = call->thread;
  }
  return false;
}

static void pair_launches(Pairer *self) {
  Map streams[2] = {0};
  for (size_t i = 0; i < self->runs[1]->calls.len; i++) {
    const RecordedCall *call = call_of(self, 1, i);
    if (!is_own_launch(call)) continue;
    CallQueue *stream =
        queue_for(self->arena, &streams[1], (QueueKey){{call->thread, call->stream}});
    VEC_PUSH(self->arena, &stream->calls, i);
  }
  self->is_concurrent = streams[1].len > 1;
  for (size_t i = 0; i < self->runs[0]->calls.len; i++) {
    const RecordedCall *call = call_of(self, 0, i);
    if (!is_own_launch(call)) continue;
    CallQueue *own = queue_for(self->arena, &streams[0], (QueueKey){{call->thread, call->stream}});
    Candidate other = partner_for(self, &streams[1], call, own);
    if (!other.stream) return;
    own->twin = other.stream;
    other.stream->twin = own;
    pair(self, i, other.index);
    skip_paired(self, other.stream);
  }
}

/* What is known of the place of each transfer in its run. */
typedef struct {
  size_t
      user; /* the launch that wrote what goes to the host, or next uses what goes to the device */
  size_t gap; /* how many of the program's own launches come before it */
} TransferPlace;

/* A launch is named by its index in the first run. */
static void find_users(const Pairer *self, int run, bool looks_back, TransferPlace *places) {
  Map users = {0};
  size_t count = self->runs[run]->calls.len;
  for (size_t step = 0; step < count; step++) {
    size_t i = looks_back ? step : count - 1 - step;
    const RecordedCall *call = call_of(self, run, i);
    VEC_EACH (const RecordedBuffer, buffer, &call->buffers) {
      Str key = {(const char *)&buffer->allocation, sizeof buffer->allocation};
      const size_t *user = map_get(&users, key);
      if (is_own_launch(call))
        map_put(self->arena, &users, key, &self->pairs.partner[run][i]);
      else if ((call->kind == RECORDED_COPY_TO_HOST) == looks_back)
        places[i].user = !user      ? NO_CALL
                         : run == 0 ? (size_t)(user - self->pairs.partner[0])
                                    : *user;
    }
  }
}

static TransferPlace *find_places(const Pairer *self, int run) {
  size_t count = self->runs[run]->calls.len;
  TransferPlace *places = ARENA_ARRAY(self->arena, TransferPlace, count);
  for (size_t i = 0, gap = 0; i < count; i++) {
    places[i] = (TransferPlace){NO_CALL, gap};
    gap += is_own_launch(call_of(self, run, i));
  }
  find_users(self, run, true, places);
  find_users(self, run, false, places);
  return places;
}

/* From the surest way to pair transfers to the least sure. */
typedef enum { BY_USER_AND_SIZE, BY_GAP_AND_SIZE, BY_SIZE, BY_USER, PASS_COUNT } TransferPass;

static QueueKey transfer_key(const RecordedCall *call, TransferPlace place, TransferPass pass) {
  return (QueueKey){{call->kind, pass == BY_USER ? place.gap : call->bytes,
                     pass == BY_SIZE           ? 0
                     : pass == BY_GAP_AND_SIZE ? place.gap
                                               : place.user}};
}

static bool moves_same_bytes(const RecordedCall *a, const RecordedCall *b) {
  return a->buffers.len && b->buffers.len && a->buffers.items->after && b->buffers.items->after &&
         states_are_equal(a->buffers.items->after, b->buffers.items->after);
}

static void pair_from_queue(Pairer *self, size_t index, CallQueue *queue, bool may_reorder) {

  const size_t *partners = self->pairs.partner[1], *waiting = queue->calls.items;
  skip_paired(self, queue);
  if (queue->next == queue->calls.len) return;
  size_t chosen = waiting[queue->next];
  for (size_t i = queue->next;
       may_reorder && i < queue->calls.len && i < queue->next + MOST_LOOKED_AHEAD; i++)
    if (partners[waiting[i]] == NO_CALL &&
        moves_same_bytes(call_of(self, 0, index), call_of(self, 1, waiting[i]))) {
      chosen = waiting[i];
      break;
    }
  pair(self, index, chosen);
}

static void pair_transfers(Pairer *self, TransferPlace *const places[2], TransferPass pass) {
  Map queues = {0};
  for (int run = 1; run >= 0; run--)
    for (size_t i = 0; i < self->runs[run]->calls.len; i++) {
      const RecordedCall *call = call_of(self, run, i);
      bool is_needed = self->pairs.is_needed[run][i];
      if (!is_own_transfer(call) || self->pairs.partner[run][i] != NO_CALL ||
          (pass >= BY_SIZE && !is_needed))
        continue;
      CallQueue *queue = queue_for(self->arena, &queues, transfer_key(call, places[run][i], pass));
      if (run == 1)
        VEC_PUSH(self->arena, &queue->calls, i);
      else
        pair_from_queue(self, i, queue, self->is_concurrent || !is_needed);
    }
}

/* Libraries of headers, such as Thrust, make different copies around their kernels. */
static void find_needed(Pairer *self, TransferPlace *const places[2]) {
  size_t most_gaps = self->runs[0]->calls.len + self->runs[1]->calls.len + 1;
  bool *has_library = ARENA_ARRAY(self->arena, bool, most_gaps);
  for (int run = 0; run < 2; run++)
    for (size_t i = 0; i < self->runs[run]->calls.len; i++) {
      const RecordedCall *call = call_of(self, run, i);
      has_library[places[run][i].gap] |= (call->flags & RECORDED_IN_LIBRARY) != 0;
      self->is_concurrent |= call->thread != call_of(self, run, 0)->thread;
    }
  for (int run = 0; run < 2; run++)
    for (size_t i = 0; i < self->runs[run]->calls.len; i++)
      self->pairs.is_needed[run][i] =
          is_own_launch(call_of(self, run, i)) ||
          (is_own_transfer(call_of(self, run, i)) && !has_library[places[run][i].gap]);
}

CallPairs pair_calls(Arena *arena, const RunRecord *first, const RunRecord *second) {
  Pairer self = {arena,
                 {first, second},
                 .has_threads = launches_from_threads(first) || launches_from_threads(second)};
  for (int run = 0; run < 2; run++) {
    size_t count = self.runs[run]->calls.len;
    self.pairs.is_needed[run] = ARENA_ARRAY(arena, bool, count);
    self.pairs.partner[run] = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count; i++) self.pairs.partner[run][i] = NO_CALL;
  }
  pair_launches(&self);
  TransferPlace *const places[] = {find_places(&self, 0), find_places(&self, 1)};
  find_needed(&self, places);
  for (TransferPass pass = 0; pass < PASS_COUNT; pass++)
    if (pass != BY_SIZE || self.is_concurrent) pair_transfers(&self, places, pass);
  return self.pairs;
}
