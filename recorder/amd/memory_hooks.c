/* Allocations, copies and fills. */
#include "recorder/amd/modules.h"

static void add(MemoryKind kind, const void *start, size_t size) {
  recorder_allocated((Allocation){kind, (uintptr_t)start, size});
}

static void add_rows(const void *start, size_t pitch, size_t width, size_t height) {
  recorder_allocated((Allocation){MEMORY_DEVICE, (uintptr_t)start, pitch * height, width, pitch});
}

/* The device may know registered memory by another address than the host does. */
static void add_alias(const char *on_device, const void *on_host) {
  const Allocation *host = allocations_find(recorder_allocations(), (uintptr_t)on_host);
  if (host && on_device != on_host)
    add(MEMORY_MAPPED, on_device - ((uintptr_t)on_host - host->start), host->size);
}

static void release(const void *start) {
  allocations_remove(recorder_allocations(), (uintptr_t)start);
}

#define ALLOCATOR(name, kind)                                                                      \
  HOOK(name, (void **start, size_t size), (start, size), NOTHING, add(kind, *start, size))
#define ALLOCATOR_WITH(name, kind, Last)                                                           \
  HOOK(name, (void **start, size_t size, Last last), (start, size, last), NOTHING,                 \
       add(kind, *start, size))
#define RELEASER(name) HOOK(name, (void *start), (start), NOTHING, release(start))

ALLOCATOR(hipMalloc, MEMORY_DEVICE)
ALLOCATOR(hipMallocHost, MEMORY_PINNED)
ALLOCATOR(hipMemAllocHost, MEMORY_PINNED)
ALLOCATOR_WITH(hipExtMallocWithFlags, MEMORY_DEVICE, unsigned)
ALLOCATOR_WITH(hipMallocAsync, MEMORY_DEVICE, hipStream_t)
ALLOCATOR_WITH(hipMallocManaged, MEMORY_MANAGED, unsigned)
ALLOCATOR_WITH(hipHostMalloc, MEMORY_PINNED, unsigned)
ALLOCATOR_WITH(hipHostAlloc, MEMORY_PINNED, unsigned)
HOOK(hipMallocFromPoolAsync, (void **start, size_t size, hipMemPool_t pool, hipStream_t stream),
     (start, size, pool, stream), NOTHING, add(MEMORY_DEVICE, *start, size))
HOOK(hipMallocPitch, (void **start, size_t *pitch, size_t width, size_t height),
     (start, pitch, width, height), NOTHING, add_rows(*start, *pitch, width, height))
HOOK(hipMemAllocPitch, (void **start, size_t *pitch, size_t width, size_t height, unsigned element),
     (start, pitch, width, height, element), NOTHING, add_rows(*start, *pitch, width, height))
HOOK(hipMalloc3D, (hipPitchedPtr * rows, hipExtent extent), (rows, extent), NOTHING,
     add_rows(rows->ptr, rows->pitch, extent.width, extent.height *extent.depth))
HOOK(hipHostRegister, (void *start, size_t size, unsigned flags), (start, size, flags), NOTHING,
     add(MEMORY_REGISTERED, start, size))
HOOK(hipHostGetDevicePointer, (void **on_device, void *on_host, unsigned flags),
     (on_device, on_host, flags), NOTHING, add_alias(*on_device, on_host))
HOOK(hipMemSetAccess, (void *start, size_t size, const hipMemAccessDesc *rights, size_t count),
     (start, size, rights, count), NOTHING, add(MEMORY_MAPPED, start, size))

RELEASER(hipFree)
RELEASER(hipFreeHost)
RELEASER(hipHostFree)
RELEASER(hipHostUnregister)
HOOK(hipFreeAsync, (void *start, hipStream_t stream), (start, stream), NOTHING, release(start))
HOOK(hipMemUnmap, (void *start, size_t size), (start, size), NOTHING,
     allocations_unmap(recorder_arena(), recorder_allocations(), (uintptr_t)start, size))

static void copy_rows(const void *to, size_t to_pitch, const void *from, size_t from_pitch,
                      size_t width, size_t height, hipStream_t stream) {
  find_managed_variables();
  recorder_begin_transfer(
      &(Transfer){(uintptr_t)to, (uintptr_t)from, width, height, to_pitch, from_pitch, stream});
}

static void copy(const void *to, const void *from, size_t bytes, hipStream_t stream) {
  copy_rows(to, 0, from, 0, bytes, 1, stream);
}

static void fill(const void *to, size_t pitch, size_t width, size_t height, hipStream_t stream) {
  find_managed_variables();
  recorder_begin_transfer(&(Transfer){(uintptr_t)to, 0, width, height, pitch, 0, stream, true});
}

static const void *in_variable(const void *symbol, size_t offset) {
  uint64_t start = registered_variable(symbol);
  return (const void *)(start ? start + offset : 0); // NOLINT(performance-no-int-to-ptr)
}

/* NULL for an array. */
static const void *in_rows(const void *start, size_t pitch, size_t row, size_t column) {
  return start ? (const char *)start + row * pitch + column : NULL;
}

#define SIDE_2D(p, side)                                                                           \
  in_rows((p)->side##MemoryType == hipMemoryTypeArray  ? NULL                                      \
          : (p)->side##MemoryType == hipMemoryTypeHost ? (p)->side##Host                           \
                                                       : (p)->side##Device,                        \
          (p)->side##Pitch, (p)->side##Y, (p)->side##XInBytes),                                    \
      (p)->side##Pitch

static void copy_2d(const hip_Memcpy2D *p, hipStream_t stream) {
  if (p) copy_rows(SIDE_2D(p, dst), SIDE_2D(p, src), p->WidthInBytes, p->Height, stream);
}

static const void *in_slices(hipPitchedPtr rows, hipPos at) {
  return in_rows(rows.ptr, rows.pitch, at.z * rows.ysize + at.y, at.x);
}

static void copy_3d(const hipMemcpy3DParms *p, hipStream_t stream) {
  if (!p) return;
  hipExtent size = p->extent;
  bool has_whole_slices = size.height == p->dstPtr.ysize && size.height == p->srcPtr.ysize;
  copy_rows(in_slices(p->dstPtr, p->dstPos), p->dstPtr.pitch, in_slices(p->srcPtr, p->srcPos),
            p->srcPtr.pitch, size.width, size.height * (has_whole_slices ? size.depth : 1), stream);
}

static void fill_3d(hipPitchedPtr to, hipExtent size, hipStream_t stream) {
  fill(to.ptr, to.pitch, size.width, size.height * (size.height == to.ysize ? size.depth : 1),
       stream);
}

/* Defines a function and its asynchronous form, which takes a stream after the same parameters. */
#define LIST(...) __VA_ARGS__
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TRANSFER(DEFINE, name, parameters, arguments, action, operands)                            \
  DEFINE(name, parameters, arguments, action(LIST operands, NULL), NOTHING)                        \
  DEFINE(name##Async, (LIST parameters, hipStream_t stream), (LIST arguments, stream),             \
         action(LIST operands, stream), NOTHING)
// NOLINTEND(bugprone-macro-parentheses)

TRANSFER(HOOK_BOTH, hipMemcpy, (void *to, const void *from, size_t bytes, hipMemcpyKind kind),
         (to, from, bytes, kind), copy, (to, from, bytes))
HOOK(hipMemcpyWithStream,
     (void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream),
     (to, from, bytes, kind, stream), copy(to, from, bytes, stream), NOTHING)
TRANSFER(HOOK, hipMemcpyHtoD, (void *to, const void *from, size_t bytes), (to, from, bytes), copy,
         (to, from, bytes))
TRANSFER(HOOK, hipMemcpyDtoH, (void *to, void *from, size_t bytes), (to, from, bytes), copy,
         (to, from, bytes))
TRANSFER(HOOK, hipMemcpyDtoD, (void *to, void *from, size_t bytes), (to, from, bytes), copy,
         (to, from, bytes))
TRANSFER(HOOK, hipMemcpyPeer, (void *to, int to_gpu, const void *from, int from_gpu, size_t bytes),
         (to, to_gpu, from, from_gpu, bytes), copy, (to, from, bytes))
TRANSFER(HOOK_BOTH, hipMemcpyToSymbol,
         (const void *symbol, const void *from, size_t bytes, size_t offset, hipMemcpyKind kind),
         (symbol, from, bytes, offset, kind), copy, (in_variable(symbol, offset), from, bytes))
TRANSFER(HOOK_BOTH, hipMemcpyFromSymbol,
         (void *to, const void *symbol, size_t bytes, size_t offset, hipMemcpyKind kind),
         (to, symbol, bytes, offset, kind), copy, (to, in_variable(symbol, offset), bytes))
TRANSFER(HOOK_BOTH, hipMemcpy2D,
         (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
          size_t height, hipMemcpyKind kind),
         (to, to_pitch, from, from_pitch, width, height, kind), copy_rows,
         (to, to_pitch, from, from_pitch, width, height))
TRANSFER(HOOK, hipMemcpyParam2D, (const hip_Memcpy2D *p), (p), copy_2d, (p))
TRANSFER(HOOK_BOTH, hipMemcpy3D, (const hipMemcpy3DParms *p), (p), copy_3d, (p))

TRANSFER(HOOK_BOTH, hipMemset, (void *to, int value, size_t bytes), (to, value, bytes), fill,
         (to, 0, bytes, 1))
TRANSFER(HOOK, hipMemsetD8, (void *to, unsigned char value, size_t count), (to, value, count), fill,
         (to, 0, count, 1))
TRANSFER(HOOK, hipMemsetD16, (void *to, unsigned short value, size_t count), (to, value, count),
         fill, (to, 0, count * 2, 1))
TRANSFER(HOOK, hipMemsetD32, (void *to, int value, size_t count), (to, value, count), fill,
         (to, 0, count * 4, 1))
TRANSFER(HOOK_BOTH, hipMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
         (to, pitch, value, width, height), fill, (to, pitch, width, height))
TRANSFER(HOOK_BOTH, hipMemset3D, (hipPitchedPtr to, int value, hipExtent size), (to, value, size),
         fill_3d, (to, size))
