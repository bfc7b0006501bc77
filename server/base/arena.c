#include "base/arena.h"

#include "base/out_of_memory.h"

#include <assert.h>
#include <stdalign.h>
#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef WITH_ASAN
/* A poisoned gap after each allocation lets ASan see overruns inside a block. */
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { FIRST_BLOCK = 2048, LARGE_BLOCK = 4 << 20, LARGEST_STEP = 16 << 20 };

struct ArenaBlock {
  ArenaBlock *previous;
  size_t size;
  alignas(ARENA_ALIGNMENT) char bytes[];
};

static void *required(void *memory) {
  if (!memory) out_of_memory();
  return memory;
}

void *heap_alloc(size_t size) { return required(calloc(1, size ? size : 1)); }
void *heap_resize(void *memory, size_t size) { return required(realloc(memory, size ? size : 1)); }

static size_t footprint(size_t size) {
  return (size + RED_ZONE + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
}

static void use_block(Arena *self, ArenaBlock *block) {
  block->previous = self->blocks;
  *self = (Arena){block, block->bytes, block->bytes + block->size};
  ASAN_POISON_MEMORY_REGION(block->bytes, block->size);
}

/* Large pages spare a large block most of its page faults. */
static ArenaBlock *allocate_block(size_t size) {
#ifdef MADV_HUGEPAGE
  enum { LARGE_PAGE = 2 << 20 };
  if (size >= LARGE_BLOCK) {
    size_t whole = (sizeof(ArenaBlock) + size + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE;
    ArenaBlock *block = required(aligned_alloc(LARGE_PAGE, whole));
    (void)madvise(block, whole, MADV_HUGEPAGE);
    return block;
  }
#endif
  return heap_resize(NULL, sizeof(ArenaBlock) + size);
}

static void add_block(Arena *self, size_t needed) {
  size_t size = self->blocks ? self->blocks->size * 2 : FIRST_BLOCK;
  if (size > LARGEST_STEP) size = LARGEST_STEP;
  if (size < needed) size = needed;
  ArenaBlock *block = allocate_block(size);
  block->size = size;
  use_block(self, block);
}

void *arena_alloc_slowly(Arena *self, size_t size) {
  size_t needed = footprint(size);
  if (!self->blocks || needed > (size_t)(self->limit - self->next)) add_block(self, needed);
  char *memory = self->next;
  self->next += needed;
  ASAN_UNPOISON_MEMORY_REGION(memory, size);
  return memory;
}

void arena_expect_much(Arena *self) { add_block(self, LARGEST_STEP); }

void *arena_grow(Arena *self, void *memory, size_t old_size, size_t new_size) {
  assert(old_size <= new_size);
  char *bytes = memory;
  bool is_last = bytes && bytes + footprint(old_size) == self->next;
  if (is_last && footprint(new_size) <= (size_t)(self->limit - bytes)) {
    self->next = bytes + footprint(new_size);
    ASAN_UNPOISON_MEMORY_REGION(bytes, new_size);
    return bytes;
  }
  void *moved = arena_alloc_raw(self, new_size);
  return bytes ? memcpy(moved, bytes, old_size) : moved;
}

static void free_blocks_but(Arena *self, const ArenaBlock *kept) {
  for (ArenaBlock *block = self->blocks, *previous; block; block = previous) {
    previous = block->previous;
    if (block != kept) free(block);
  }
  *self = (Arena){0};
}

void arena_release(Arena *self) { free_blocks_but(self, NULL); }

void arena_reset(Arena *self) {
  ArenaBlock *largest = self->blocks;
  for (ArenaBlock *block = self->blocks; block; block = block->previous)
    if (block->size > largest->size) largest = block;
  free_blocks_but(self, largest);
  if (largest) use_block(self, largest);
}

Str str_concat(Arena *arena, Str a, Str b) {
  char *bytes = arena_alloc_raw(arena, a.len + b.len + 1);
  if (a.len) memcpy(bytes, a.ptr, a.len);
  if (b.len) memcpy(bytes + a.len, b.ptr, b.len);
  bytes[a.len + b.len] = '\0';
  return (Str){bytes, a.len + b.len};
}

Str str_copy(Arena *arena, Str text) {
  char *bytes = arena_alloc_raw(arena, text.len + 1);
  bytes[text.len] = '\0';
  return (Str){text.len ? memcpy(bytes, text.ptr, text.len) : bytes, text.len};
}

Str str_lower(Arena *arena, Str text) {
  char *bytes = arena_alloc_raw(arena, text.len + 1);
  for (size_t i = 0; i < text.len; i++) bytes[i] = to_lower(text.ptr[i]);
  bytes[text.len] = '\0';
  return (Str){bytes, text.len};
}
