#include "port/write/fingerprint.h"

#include <uv.h>

#define FNV_BASIS 0xCBF29CE484222325U
#define FNV_PRIME 0x100000001B3U

static uint64_t fnv_continue(uint64_t hash, Str bytes) {
  for (size_t i = 0; i < bytes.len; i++) hash = (hash ^ (unsigned char)bytes.ptr[i]) * FNV_PRIME;
  return hash;
}

uint64_t fnv_hash(Str bytes) { return fnv_continue(FNV_BASIS, bytes); }

/* Eight bytes a step, as `--out` hashes every file that it writes. str_hash() is too short. */
Fingerprint fingerprint_of(Str bytes) {
  uint64_t hash = FNV_BASIS, word;
  size_t at = 0;
  for (; at + sizeof word <= bytes.len; at += sizeof word) {
    memcpy(&word, bytes.ptr + at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 32;
  }
  return (Fingerprint){bytes.len, fnv_continue(hash, str_skip(bytes, at))};
}

bool fingerprint_matches(Fingerprint self, Str bytes) {
  return self.size == bytes.len &&
         (self.hash == fingerprint_of(bytes).hash || self.hash == fnv_hash(bytes));
}

DiskEntry disk_entry_read(Arena *arena, Str path) {
  DiskEntry self = {link_info(path)};
  if (self.info.type == FILE_LINK) self.error = link_read(arena, path, &self.bytes);
  if (self.info.type == FILE_REGULAR) self.error = file_read(arena, path, &self.bytes);
  if (self.bytes.ptr) self.fingerprint = fingerprint_of(self.bytes);
  if (self.error == UV_E2BIG) {
    self.fingerprint = (Fingerprint){self.info.size, (uint64_t)self.info.modified};
    self.error = 0;
  }
  return self;
}

bool disk_entry_matches(const DiskEntry *self, FileType type, Fingerprint fingerprint) {
  if (self->info.type != type || self->error < 0) return false;
  return type == FILE_MISSING || type == FILE_FOLDER ||
         fingerprint_eq(self->fingerprint, fingerprint) ||
         (self->bytes.ptr && fingerprint_matches(fingerprint, self->bytes));
}
