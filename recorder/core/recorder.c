#include "recorder/core/recorder.h"

#include "recorder/core/libraries.h"
#include "recorder/core/snapshots.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* The call between its beginning and its end. */
typedef struct {
  bool is_open;
  RecordedCall recorded;
  BufferSet reach;
  Snapshot *before; /* NULL for a transfer */
  StateDetail detail;
} OpenCall;

/* Hooks get no argument of their own, so the recorder is a single object behind a lock. */
static struct {
  pthread_mutex_t lock;
  bool has_started, is_off;
  Arena arena, scratch;
  Str path, full;
  const GpuRuntime *gpu;
  RecordWriter writer; /* open once its length is not 0 */
  StateStore states;
  Allocations allocations;
  Map known_code, streams, launch_counts;
  uint64_t thread_count, kernel_count;
  VEC(const void *) captured; /* streams */
  OpenCall call;
} self = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local bool has_lock;
static _Thread_local uint64_t thread_number;

void recorder_warn(const char *format, ...) {
  Arena scratch = {0};
  va_list arguments;
  va_start(arguments, format);
  (void)fprintf(stderr, "hipls record: %s\n", str_vformat(&scratch, format, arguments).ptr);
  va_end(arguments);
  arena_release(&scratch);
}

/* The child of a fork cannot use a GPU that its parent has used. */
static void leave_parents_record(void) {
  pthread_mutex_init(&self.lock, NULL);
  if (self.writer.length == 0) return;
  close(self.writer.descriptor);
  self.is_off = true;
}

static void start(void) {
  self.has_started = true;
  self.path = str_copy(&self.arena, str_from(getenv(RECORD_FILE_VARIABLE)));
  self.full = str_copy(&self.arena, str_from(getenv(RECORD_FULL_VARIABLE)));
  self.is_off = self.path.len == 0;
  self.states = (StateStore){&self.arena, &self.writer};
  pthread_atfork(NULL, NULL, leave_parents_record);
}

bool recorder_enter(const GpuRuntime *gpu) {
  if (has_lock) return false;
  pthread_mutex_lock(&self.lock);
  if (!self.has_started) start();
  if (self.is_off) {
    pthread_mutex_unlock(&self.lock);
    return false;
  }
  self.gpu = gpu;
  return has_lock = true;
}

void recorder_leave(void) {
  arena_reset(&self.scratch);
  has_lock = false;
  pthread_mutex_unlock(&self.lock);
}

Arena *recorder_arena(void) { return &self.arena; }
Arena *recorder_scratch(void) { return &self.scratch; }
Allocations *recorder_allocations(void) { return &self.allocations; }

void recorder_capture_began(const void *stream) { VEC_PUSH(&self.arena, &self.captured, stream); }

void recorder_capture_ended(const void *stream) {
  VEC_EACH (const void *, captured, &self.captured)
    if (*captured == stream) {
      *captured = self.captured.items[--self.captured.len];
      return;
    }
}

static void stop_on_error(int err) {
  if (err == 0) return;
  recorder_warn("cannot write %s: %s; the rest of the run is not recorded", self.path.ptr,
                strerror(-err));
  self.is_off = true;
}

static int open_record_of_own(void) {
  self.path = str_format(&self.arena, "%s.%d", self.path.ptr, (int)getpid());
  recorder_warn("another process has used the GPU too, so this one is recorded in %s",
                self.path.ptr);
  Str header = record_header(&self.scratch);
  int descriptor = open(self.path.ptr, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return -errno;
  int err = write(descriptor, header.ptr, header.len) < 0 ? -errno : 0;
  close(descriptor);
  return err < 0 ? err : record_writer_open(&self.writer, &self.scratch, self.path.ptr);
}

/* The record goes to the first process that launches or copies. */
static bool claim_record(void) {
  if (self.writer.length || self.is_off) return !self.is_off;
  int err = record_writer_open(&self.writer, &self.scratch, self.path.ptr);
  bool is_used = err == 0 && self.writer.length > RECORD_HEADER_BYTES;
  if (is_used) close(self.writer.descriptor);
  if (is_used || err == -EWOULDBLOCK) err = open_record_of_own();
  stop_on_error(err);
  if (err == 0) write_vendor(&self.writer, self.gpu->vendor);
  return err == 0;
}

void recorder_allocated(Allocation allocation) {
  if (allocation.start == 0 || allocation.size == 0) return;
  if (allocation.kind == MEMORY_DEVICE && self.captured.len)
    return; /* it may be a graph's, to come */
  allocation.context = self.gpu->context ? self.gpu->context() : NULL;
  allocation.is_in_library = called_from_library(&self.arena, &self.known_code);
  allocations_add(&self.arena, &self.allocations, allocation);
  bool is_new = allocation.kind == MEMORY_DEVICE || allocation.kind == MEMORY_MANAGED ||
                allocation.kind == MEMORY_PINNED;
  if (is_new && !allocation.is_in_library && !self.captured.len && !self.gpu->synchronize())
    mark_as_unwritten(&self.scratch, self.gpu, &allocation);
}

uint64_t recorder_found_variable(const char *symbol, uint64_t address, uint64_t size) {
  recorder_allocated(
      (Allocation){MEMORY_VARIABLE, address, size, .name = variable_name(&self.scratch, symbol)});
  return address;
}

/* A number that is 0 when `key` is new. */
static uint64_t *counter_for(Map *counters, Str key) {
  uint64_t *counter = map_get(counters, key);
  if (!counter)
    map_put(&self.arena, counters, str_copy(&self.arena, key),
            counter = ARENA_NEW(&self.arena, uint64_t));
  return counter;
}

Kernel *recorder_new_kernel(const char *symbol) {
  Kernel *kernel = ARENA_NEW(&self.arena, Kernel);
  kernel->signature = signature_of(&self.arena, symbol && *symbol ? symbol : "unnamed");
  kernel->recorded = (RecordedKernel){0, kernel->signature.name, kernel->signature.text};
  kernel->launches = counter_for(&self.launch_counts, kernel->signature.name);
  kernel->is_in_library = is_library_kernel(kernel->signature.name) ||
                          called_from_library(&self.arena, &self.known_code);
  return kernel;
}

/* Whether --full names this launch, as NAME or NAME:NUMBER. */
static bool is_wanted_whole(Str name, uint64_t launch) {
  Str numbered = str_format(&self.scratch, "%.*s:%llu", STR_ARG(name), (unsigned long long)launch);
  size_t namespaces = name.len - unqualified(name).len;
  for (Str rest = self.full; rest.len;) {
    Str wanted = str_cut(&rest, ',');
    if (str_eq(wanted, name) || str_eq(wanted, str_skip(name, namespaces)) ||
        str_eq(wanted, numbered) || str_eq(wanted, str_skip(numbered, namespaces)))
      return true;
  }
  return false;
}

/* Less is kept as the record grows, so that a long run gives a small file. */
static StateDetail detail_for(Str name, uint64_t launch) {
  if (is_wanted_whole(name, launch)) return (StateDetail){0, LARGEST_BUFFER};
  uint64_t megabytes = self.writer.length >> 20;
  if (megabytes < 2) return (StateDetail){0, 8192};
  if (megabytes < 5 || launch <= 2) return (StateDetail){0, 256};
  if (megabytes < 8) return (StateDetail){0, 32};
  return (StateDetail){megabytes < 16 ? 1 : COARSEST_MERGING, 0};
}

static const BufferState *store(const Buffer *buffer, const Snapshot *snapshot) {
  enum { ALWAYS_WHOLE_BYTES = 64, MUCH_PENDING_BYTES = 2 << 20 };
  StateDetail detail = self.call.detail;
  if (detail.sample != LARGEST_BUFFER && self.writer.pending.len > MUCH_PENDING_BYTES)
    detail.sample = detail.sample ? 32 : 0;
  if (buffer->size <= ALWAYS_WHOLE_BYTES) detail = (StateDetail){0, ALWAYS_WHOLE_BYTES};
  return state_store_put(&self.states, &self.call.reach, buffer, snapshot, detail);
}

static RecordedCall *open_call(RecordedCallKind kind, const void *stream, bool is_in_library) {
  if (!thread_number) thread_number = ++self.thread_count;
  uint64_t *stream_number = counter_for(&self.streams, handle_key(&stream));
  if (!*stream_number) *stream_number = self.streams.len;
  unsigned flags =
      (is_in_library ? RECORDED_IN_LIBRARY : 0) | (self.captured.len ? RECORDED_IN_CAPTURE : 0);
  self.call = (OpenCall){true,
                         {kind, flags, thread_number, *stream_number},
                         {&self.scratch, self.gpu, &self.allocations}};
  return &self.call.recorded;
}

/* Writes the call before it is made, as the process may not survive it. */
static void announce_call(void) {
  OpenCall *call = &self.call;
  RecordedCall *recorded = &call->recorded;
  BufferVec *buffers = &call->reach.buffers;
  if (recorded->flags & (RECORDED_IN_LIBRARY | RECORDED_IN_CAPTURE)) buffers->len = 0;
  if (buffers->len && call_runs_kernels(recorded)) {
    if (self.gpu->synchronize()) buffers->len = 0;
    if (recorded->kind == RECORDED_LAUNCH) reach_follow(&call->reach);
    call->before = snapshots_take(&call->reach);
  }
  if (call->reach.is_partial) recorded->flags |= RECORDED_IN_PART;
  for (size_t i = 0; i < buffers->len; i++) {
    const Buffer *buffer = &buffers->items[i];
    if (!buffer->is_preceding)
      VEC_PUSH(&self.scratch, &recorded->buffers,
               (RecordedBuffer){buffer->label, buffer->allocation->number,
                                call->before ? store(buffer, &call->before[i]) : NULL});
  }
  write_call(&self.writer, recorded);
  stop_on_error(record_writer_flush(&self.writer));
}

/* The block of arguments in the `extra` of a launch; empty if there is none. */
static Str packed_arguments(void **extra) {
  enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2 }; /* the same for both vendors */
  Str block = {0};
  for (; extra && ((uintptr_t)*extra == BUFFER_POINTER || (uintptr_t)*extra == BUFFER_SIZE);
       extra += 2)
    if ((uintptr_t)*extra == BUFFER_POINTER)
      block.ptr = extra[1];
    else if (extra[1])
      block.len = *(const size_t *)extra[1];
  return block.ptr ? block : STR("");
}

static void read_arguments(const KernelLaunch *launch) {
  const Kernel *kernel = launch->kernel;
  Str packed = packed_arguments(launch->extra);
  bool has_types = kernel->signature.parameters.len == kernel->parameters.len;
  for (size_t i = 0; i < kernel->parameters.len; i++) {
    ByteSpan place = kernel->parameters.items[i];
    if (!launch->arguments && place.end > packed.len) break;
    Str bytes = launch->arguments ? (Str){launch->arguments[i], place.end - place.start}
                                  : str_slice(packed, place.start, place.end);
    ParameterType type = has_types ? kernel->signature.parameters.items[i] : (ParameterType){0};
    if (type.pointers || type.element == ELEMENT_UNTYPED) {
      reach_argument(&self.call.reach, i, bytes, type);
    } else if (bytes.len == element_width(type.element)) {
      RecordedNumber number = {i, type.element};
      memcpy(&number.bits, bytes.ptr, bytes.len);
      if (allocations_find(&self.allocations, number.bits)) /* as in a CUdeviceptr */
        reach_argument(&self.call.reach, i, bytes, (ParameterType){0});
      else
        VEC_PUSH(&self.scratch, &self.call.recorded.numbers, number);
    }
  }
}

void recorder_begin_launch(const KernelLaunch *launch) {
  if (!claim_record()) return;
  Kernel *kernel = launch->kernel;
  if (!kernel->recorded.number) {
    kernel->recorded.number = ++self.kernel_count;
    write_kernel(&self.writer, &kernel->recorded);
  }
  RecordedCall *call = open_call(RECORDED_LAUNCH, launch->stream, kernel->is_in_library);
  call->kernel = &kernel->recorded;
  call->bytes = launch->shared_bytes;
  for (int axis = 0; axis < 3; axis++) {
    call->grid[axis] = launch->grid[axis];
    call->block[axis] = launch->block[axis];
  }
  self.call.detail = detail_for(kernel->recorded.name, ++*kernel->launches);
  self.call.reach.is_partial = !kernel->has_layout && !kernel->is_in_library;
  read_arguments(launch);
  VEC_EACH (const uint64_t, address, &kernel->variables) {
    const Allocation *variable = allocations_find(&self.allocations, *address);
    if (variable && variable->kind == MEMORY_VARIABLE)
      reach_pointer(&self.call.reach, str_concat(&self.scratch, STR("@"), variable->name), *address,
                    (ParameterType){0});
  }
  announce_call();
}

void recorder_begin_graph(const void *stream) {
  if (!claim_record()) return;
  open_call(RECORDED_GRAPH, stream, called_from_library(&self.arena, &self.known_code));
  self.call.detail = detail_for(STR("graph"), ++*counter_for(&self.launch_counts, STR("")));
  reach_everything(&self.call.reach);
  announce_call();
}

static bool is_on_device(uint64_t address) {
  const Allocation *allocation = allocations_find(&self.allocations, address);
  return allocation && !allocation_is_on_host(allocation);
}

void recorder_begin_transfer(const Transfer *transfer) {
  bool to_device = is_on_device(transfer->to), from_device = is_on_device(transfer->from);
  bool has_array = !transfer->to || (!transfer->from && !transfer->is_fill);
  uint64_t bytes = transfer->width * transfer->height;
  if ((!to_device && !from_device) || has_array || bytes == 0 || !claim_record()) return;
  RecordedCall *call =
      open_call(transfer->is_fill ? RECORDED_FILL
                : !to_device      ? RECORDED_COPY_TO_HOST
                : from_device     ? RECORDED_COPY_ON_DEVICE
                                  : RECORDED_COPY_TO_DEVICE,
                transfer->stream, called_from_library(&self.arena, &self.known_code));
  BufferSet *reach = &self.call.reach;
  reach_rows(reach, to_device ? transfer->to : transfer->from, transfer->width, transfer->height,
             to_device ? transfer->to_pitch : transfer->from_pitch);
  call->bytes = reach->buffers.len ? reach->buffers.items[0].size : bytes;
  /* What goes to the device is sampled when a kernel gets it, and its type is known. */
  self.call.detail = to_device ? (StateDetail){COARSEST_MERGING, 0} : detail_for(STR("copy"), 3);
  announce_call();
}

static void add_results(OpenCall *call) {
  const Snapshot *after = snapshots_take(&call->reach);
  size_t listed = 0;
  for (size_t i = 0; i < call->reach.buffers.len; i++) {
    const Buffer *buffer = &call->reach.buffers.items[i];
    if (!buffer->is_preceding) {
      call->recorded.buffers.items[listed++].after = store(buffer, &after[i]);
    } else if (after[i].digest != call->before[i].digest) { /* which few kernels cause */
      const BufferState *before =
          state_store_put(&self.states, &call->reach, buffer, &call->before[i], (StateDetail){0});
      VEC_PUSH(&self.scratch, &call->recorded.buffers,
               (RecordedBuffer){buffer->label, buffer->allocation->number, before,
                                store(buffer, &after[i])});
    }
  }
}

void recorder_end_call(const char *error) {
  OpenCall *call = &self.call;
  bool is_recorded = call->is_open && !self.is_off;
  call->is_open = false;
  if (!is_recorded) return;
  if (!error && !self.captured.len) error = self.gpu->synchronize();
  size_t known = call->recorded.buffers.len;
  call->recorded.error = str_from(error);
  if (!error && call->reach.buffers.len) add_results(call);
  write_result(&self.writer, &call->recorded, known);
  stop_on_error(record_writer_flush(&self.writer));
}
