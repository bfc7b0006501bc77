// Each thread is a fibre. The kernel is built without optimisation and with coverage callbacks, so
// a lane stops at each basic block and before each access to memory that others can see.
//
// Of a wavefront's lanes, those that stand earliest in the program go next, together. Without
// optimisation the code lies in source order, so they diverge at a branch and meet again after it.
#include "simt.h"

#include <algorithm>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <vector>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simt {
namespace {

constexpr size_t STACK_BYTES = 128 << 10;
constexpr size_t MOST_THREADS = 1024, MOST_SHARED_BYTES = 64 << 10;
constexpr long MOST_STEPS_BETWEEN_BARRIERS = 50000;

enum class Stop { step, exchange, barrier, end };

struct Thread {
  dim3 index;
  int lane;
  char *stack;
  void *outermost_frame;
  jmp_buf registers;
  std::vector<uintptr_t> position; // return addresses, the outermost first
  Stop stop;
  uint64_t offer;
};

struct Frame {
  const Frame *caller;
  uintptr_t return_address;
};

Thread threads[MOST_THREADS];
Thread *running;
jmp_buf scheduler;
Offers offers;
void (*kernel)(void *);
void *kernel_closure;
alignas(16) char shared_memory[MOST_SHARED_BYTES];

// swapcontext() would make a system call on each switch.
__attribute__((noinline)) void yield(Stop stop) {
  Thread *self = running;
  self->stop = stop;
  self->position.clear();
  for (auto *frame = static_cast<const Frame *>(__builtin_frame_address(0));
       frame != self->outermost_frame; frame = frame->caller)
    self->position.push_back(frame->return_address);
  std::reverse(self->position.begin(), self->position.end());
  if (!_setjmp(self->registers)) _longjmp(scheduler, 1);
}

__attribute__((noinline)) void resume(Thread &thread) {
  running = &thread;
  threadIdx = thread.index;
  if (!_setjmp(scheduler)) _longjmp(thread.registers, 1);
  running = nullptr;
}

void live() {
  running->outermost_frame = __builtin_frame_address(0);
  for (;;) {
    yield(Stop::end);
    kernel(kernel_closure);
  }
}

__attribute__((noinline)) void create(Thread &thread) {
  ucontext_t context;
  getcontext(&context);
  thread.stack = static_cast<char *>(malloc(STACK_BYTES));
  context.uc_stack.ss_sp = thread.stack;
  context.uc_stack.ss_size = STACK_BYTES;
  makecontext(&context, live, 0);
  running = &thread;
  if (!_setjmp(scheduler)) setcontext(&context);
  running = nullptr;
}

std::vector<Thread *> earliest(Thread *first, Thread *end) {
  std::vector<Thread *> group;
  group.reserve(end - first);
  for (Thread *thread = first; thread != end; thread++) {
    if (thread->stop == Stop::end) continue;
    if (!group.empty() && thread->position != group[0]->position) {
      if (group[0]->position < thread->position) continue;
      group.clear();
    }
    group.push_back(thread);
  }
  return group;
}

void step(const std::vector<Thread *> &group) {
  if (group[0]->stop == Stop::exchange) {
    offers = {};
    for (const Thread *thread : group) {
      offers.active |= 1ULL << thread->lane;
      offers.values[thread->lane] = thread->offer;
    }
  }
  for (Thread *thread : group) resume(*thread);
}

// The wavefronts take turns, as they run side by side on a GPU. False when all have ended.
bool run_to_barrier(unsigned lanes, unsigned count) {
  for (long turn = 0; turn < MOST_STEPS_BETWEEN_BARRIERS; turn++) {
    bool moves = false, waits = false;
    for (unsigned first = 0; first < count; first += lanes) {
      auto group = earliest(threads + first, threads + std::min(first + lanes, count));
      if (group.empty()) continue;
      bool is_held = group[0]->stop == Stop::barrier && turn > 0;
      (is_held ? waits : moves) = true;
      if (!is_held) step(group);
    }
    if (!moves) return waits;
  }
  trap("a wavefront hangs");
}

void run_block(unsigned lanes, unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    Thread &thread = threads[i];
    if (!thread.stack) create(thread);
    thread.index = {i % blockDim.x, i / blockDim.x % blockDim.y, i / blockDim.x / blockDim.y};
    thread.lane = static_cast<int>(i % lanes);
    resume(thread);
  }
  while (run_to_barrier(lanes, count)) continue;
}

void before_access(const void *address) {
  if (!running) return;
  auto offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(running->stack);
  if (offset >= STACK_BYTES) yield(Stop::step);
}

} // namespace

void run(int lanes, const Shape &shape, void (*body)(void *), void *closure) {
  unsigned count = shape.block.x * shape.block.y * shape.block.z;
  if (count > MOST_THREADS || shape.shared_bytes > MOST_SHARED_BYTES)
    trap("the block is too large");
  kernel = body;
  kernel_closure = closure;
  gridDim = shape.grid;
  blockDim = shape.block;
  for (blockIdx.z = 0; blockIdx.z < gridDim.z; blockIdx.z++)
    for (blockIdx.y = 0; blockIdx.y < gridDim.y; blockIdx.y++)
      for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++) run_block(lanes, count);
}

const Offers &exchange(uint64_t value) {
  running->offer = value;
  yield(Stop::exchange);
  return offers;
}

int lane() { return running->lane; }

uint64_t ballot(bool yes) {
  const Offers &all = exchange(yes);
  uint64_t mask = 0;
  for (int i = 0; i < 64; i++) mask |= all.values[i] << i;
  return mask;
}

uint64_t read_lane(uint64_t value, int from) { return exchange(value).values[from]; }

uint64_t read_first_lane(uint64_t value) {
  const Offers &all = exchange(value);
  return all.values[__builtin_ctzll(all.active)];
}

void barrier() { yield(Stop::barrier); }
void *dynamic_shared() { return shared_memory; }

void trap(const char *reason) {
  fflush(stdout);
  fprintf(stderr, "trap: %s\n", reason);
  _Exit(3);
}

} // namespace simt

#define ON_ACCESS(bytes)                                                                           \
  void __sanitizer_cov_load##bytes(const void *address) { simt::before_access(address); }          \
  void __sanitizer_cov_store##bytes(const void *address) { simt::before_access(address); }

extern "C" {
void __sanitizer_cov_trace_pc() {
  if (simt::running) simt::yield(simt::Stop::step);
}
ON_ACCESS(1)
ON_ACCESS(2)
ON_ACCESS(4)
ON_ACCESS(8)
ON_ACCESS(16)
}
