#include "recorder/core/buffers.h"

#include <inttypes.h>

enum { MOST_BUFFERS = 512, MOST_DEPTH = 4 };

static uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

/* The bytes of data in the first `offset` bytes of padded rows. */
static uint64_t unpadded(const Buffer *self, uint64_t offset) {
  return offset / self->pitch * self->width + smaller(offset % self->pitch, self->width);
}

static void set_extent(Buffer *self, uint64_t end) {
  const Allocation *allocation = self->allocation;
  self->size = end - self->address;
  if (allocation->pitch <= allocation->width) return;
  self->width = allocation->width;
  self->pitch = allocation->pitch;
  self->column = (self->address - allocation->start) % self->pitch;
  self->size = unpadded(self, self->column + self->size) - unpadded(self, self->column);
}

/* Where the buffer's byte `offset` is. */
static uint64_t address_of(const Buffer *self, uint64_t offset) {
  if (!self->pitch) return self->address + offset;
  offset += unpadded(self, self->column);
  return self->address - self->column + offset / self->width * self->pitch + offset % self->width;
}

static uint64_t *read_raw(const BufferSet *reach, Arena *arena, const Buffer *buffer,
                          ByteSpan span) {
  uint64_t size = span.end - span.start, first = address_of(buffer, span.start);
  uint64_t extent = address_of(buffer, span.end - 1) + 1 - first;
  char *bytes = arena_alloc_raw(arena, extent + 8);
  if (allocation_is_on_host(buffer->allocation))
    memcpy(bytes, (const void *)first, extent); // NOLINT(performance-no-int-to-ptr)
  else if (!reach->gpu->read(bytes, first, extent))
    return NULL;
  for (uint64_t at = 0, run; buffer->pitch && at < size; at += run) {
    uint64_t column = (unpadded(buffer, buffer->column) + span.start + at) % buffer->width;
    run = smaller(buffer->width - column, size - at);
    memmove(bytes + at, bytes + (address_of(buffer, span.start + at) - first), run);
  }
  memset(bytes + size, 0, 8);
  return (uint64_t *)bytes;
}

uint64_t *buffer_read(const BufferSet *reach, Arena *arena, const Buffer *buffer, ByteSpan span,
                      bool *has_odd_address) {
  uint64_t *units = read_raw(reach, arena, buffer, span);
  if (!units || buffer->type != ELEMENT_UNTYPED) return units;
  const Allocations *all = reach->allocations;
  uint64_t lowest = all->sorted.items[0].start, highest = VEC_LAST(&all->sorted)->start;
  highest += VEC_LAST(&all->sorted)->size;
  for (uint64_t *unit = units; unit != units + (span.end - span.start) / 8; unit++) {
    bool is_odd = !looks_like_address(*unit);
    if (is_odd && (*unit < lowest || *unit >= highest || !allocations_find(all, *unit))) continue;
    if (is_odd && has_odd_address) *has_odd_address = true;
    *unit = ADDRESS_UNIT;
  }
  return units;
}

static Buffer *add_buffer(BufferSet *self, Str label, Allocation *allocation, uint64_t address) {
  if (self->buffers.len == MOST_BUFFERS) {
    self->is_partial = true;
    return NULL;
  }
  VEC_PUSH(self->arena, &self->buffers,
           (Buffer){label, allocation, address, .type = allocation->type});
  set_extent(VEC_LAST(&self->buffers), allocation->start + allocation->size);
  return VEC_LAST(&self->buffers);
}

void reach_pointer(BufferSet *self, Str label, uint64_t address, ParameterType type) {
  Allocation *allocation = allocations_find(self->allocations, address);
  if (!allocation || type.is_vendors_own) return;
  if (type.pointers == 1) allocation_note_type(allocation, type.element);
  Buffer *buffer = add_buffer(self, label, allocation, address);
  if (!buffer) return;
  if (type.pointers == 1 && type.element != ELEMENT_UNTYPED) buffer->type = type.element;
  if (type.pointers > 1) buffer->type = ELEMENT_UNTYPED;
  if (type.pointers == 2) buffer->pointed_type = type.element;
}

void reach_argument(BufferSet *self, size_t parameter, Str bytes, ParameterType type) {
  for (size_t at = 0; at + 8 <= bytes.len; at += 8) {
    uint64_t address;
    memcpy(&address, bytes.ptr + at, 8);
    if (!allocations_find(self->allocations, address)) {
      /* Such as the host's own memory. The end of an allocation leads nowhere. */
      self->is_partial |=
          type.pointers && address && !allocations_find(self->allocations, address - 1);
      continue;
    }
    reach_pointer(self,
                  bytes.len == 8 ? str_format(self->arena, "%zu", parameter)
                                 : str_format(self->arena, "%zu+%zu", parameter, at),
                  address, type);
  }
}

static int compare_ages(const void *a, const void *b) {
  return compare_sizes((*(Allocation *const *)a)->number, (*(Allocation *const *)b)->number);
}

void reach_everything(BufferSet *self) {
  VEC(Allocation *) by_age = {0};
  VEC_EACH (Allocation, allocation, &self->allocations->sorted)
    if (!allocation->is_in_library) VEC_PUSH(self->arena, &by_age, allocation);
  VEC_SORT(&by_age, compare_ages);
  for (size_t i = 0; i < by_age.len; i++) {
    Allocation *allocation = by_age.items[i];
    Buffer *added = add_buffer(self, STR(""), allocation, allocation->start);
    if (!added) continue;
    size_t ordinal = 0;
    VEC_EACH (const Buffer, other, &self->buffers)
      ordinal += other->size == added->size && !other->allocation->name.len;
    added->label = allocation->name.len
                       ? str_concat(self->arena, STR("@"), allocation->name)
                       : str_format(self->arena, "#%" PRIu64 ".%zu", added->size, ordinal);
  }
}

void reach_rows(BufferSet *self, uint64_t address, uint64_t width, uint64_t height,
                uint64_t pitch) {
  Allocation *allocation = allocations_find(self->allocations, address);
  if (!allocation || width == 0 || height == 0 || (height > 1 && pitch < width)) return;
  uint64_t room = allocation->start + allocation->size - address;
  if (width > room || (height > 1 && (room - width) / pitch < height - 1)) return;
  Buffer rows = {STR(""), allocation, address, width * height, .type = allocation->type};
  if (height > 1 && pitch > width) {
    rows.width = width;
    rows.pitch = pitch;
  } else {
    set_extent(&rows, address + width * height);
  }
  if (rows.size) VEC_PUSH(self->arena, &self->buffers, rows);
}

static bool is_covered(const BufferSet *self, const Allocation *allocation, uint64_t address) {
  VEC_EACH (const Buffer, buffer, &self->buffers)
    if (buffer->allocation == allocation && buffer->address <= address) return true;
  return false;
}

static void follow_pointers(BufferSet *self, Buffer holder) {
  uint64_t searched = smaller(holder.size, POINTER_SEARCH_BYTES) / 8;
  if (holder.type != ELEMENT_UNTYPED || searched == 0) return;
  const uint64_t *units = read_raw(self, self->arena, &holder, (ByteSpan){0, searched * 8});
  for (size_t i = 0; units && i < searched; i++) {
    const Allocation *target = allocations_find(self->allocations, units[i]);
    if (!target || is_covered(self, target, units[i])) continue;
    if (holder.depth == MOST_DEPTH || self->buffers.len == MOST_BUFFERS) {
      self->is_partial = true;
      return;
    }
    reach_pointer(self, str_format(self->arena, "%.*s>%zu", STR_ARG(holder.label), i * 8), units[i],
                  (ParameterType){holder.pointed_type, 1});
    VEC_LAST(&self->buffers)->depth = holder.depth + 1;
  }
}

void reach_follow(BufferSet *self) {
  for (size_t i = 0; i < self->buffers.len; i++) follow_pointers(self, self->buffers.items[i]);

  BufferVec parts = {0};
  VEC_EACH (const Buffer, buffer, &self->buffers) {
    Buffer part = *buffer, preceding = *buffer;
    uint64_t end = part.allocation->start + part.allocation->size;
    preceding.is_preceding = part.address > part.allocation->start;
    VEC_EACH (const Buffer, other, &self->buffers) {
      if (other->allocation != part.allocation) continue;
      if (other->address > part.address) end = smaller(end, other->address);
      if (other->address < part.address || (other->address == part.address && other < buffer))
        preceding.is_preceding = false;
    }
    set_extent(&part, end);
    if (part.size) VEC_PUSH(self->arena, &parts, part);
    if (!preceding.is_preceding) continue;
    preceding.label = str_concat(self->arena, part.label, STR("<"));
    preceding.address = part.allocation->start;
    set_extent(&preceding, part.address);
    VEC_PUSH(self->arena, &parts, preceding);
  }
  self->buffers = parts;
}
