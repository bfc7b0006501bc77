/*
 * Records the calls that the vendors' hooks report. A hook brackets a call of the program with
 * recorder_enter() and recorder_leave(), and all else here is used only in between. So calls are
 * made one at a time, and each has finished on the device before the next begins.
 */
#pragma once

#include "recorder/core/allocations.h"
#include "recorder/core/gpu.h"
#include "recorder/core/signature.h"

#define EXPORTED __attribute__((visibility("default")))

typedef struct {
  RecordedKernel recorded;
  KernelSignature signature;
  bool is_in_library;
  uint64_t *launches; /* counts those of all kernels of this name */

  /* The hooks fill these in, unless the kernel is a library's. */
  bool has_layout;
  VEC(ByteSpan) parameters; /* their places in the block of arguments */
  VEC(uint64_t) variables;  /* the addresses of the device variables of its module */
} Kernel;

typedef struct {
  Kernel *kernel;
  unsigned grid[3], block[3];
  uint64_t shared_bytes;
  const void *stream;
  void **arguments; /* the address of each; or NULL, with the next */
  void **extra;     /* the list of that name which both vendors' launches of modules take */
} KernelLaunch;

/* A copy of `height` rows. */
typedef struct {
  uint64_t to, from; /* `from` is 0 for a fill, and either is 0 for a texture's array */
  uint64_t width, height, to_pitch, from_pitch;
  const void *stream;
  bool is_fill;
} Transfer;

/*
 * Takes the lock. False, with no lock, if nothing is being recorded or this thread has the lock: a
 * hook then just passes the call on.
 */
bool recorder_enter(const GpuRuntime *gpu);
void recorder_leave(void);

/* One lasts as long as the process, and the other until recorder_leave(). */
Arena *recorder_arena(void);
Arena *recorder_scratch(void);

Allocations *recorder_allocations(void);

/* After the allocation succeeded. Give its kind, start and size, and any rows or name. */
void recorder_allocated(Allocation allocation);

/* The same for a device variable. Returns `address`. */
uint64_t recorder_found_variable(const char *symbol, uint64_t address, uint64_t size);

/* While a stream is being captured into a graph, nothing may wait for the device. */
void recorder_capture_began(const void *stream);
void recorder_capture_ended(const void *stream); /* whether or not it succeeded */

/* A kernel that is being launched for the first time. It lasts as long as the process. */
Kernel *recorder_new_kernel(const char *symbol);

/* One of these comes before the call, and recorder_end_call() after it. */
void recorder_begin_launch(const KernelLaunch *launch);
void recorder_begin_graph(const void *stream);
void recorder_begin_transfer(const Transfer *transfer);

/* `error` names what the call returned, or is NULL for success. */
void recorder_end_call(const char *error);

/* Prints "hipls record: message" on standard error. */
void recorder_warn(const char *format, ...) PRINTF_LIKE(1);

/* For the tables of the hooks, whose keys are the runtime's handles. */
static inline Str handle_key(const void *const *handle) {
  return (Str){(const char *)handle, sizeof *handle};
}
