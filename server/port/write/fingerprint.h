/* Enough to know a file's contents again. It is stored, so it never changes. */
#pragma once

#include "project/files/files.h"

typedef struct {
  uint64_t size, hash;
} Fingerprint;

Fingerprint fingerprint_of(Str bytes);

/* 64-bit FNV-1a, the hash of the journal's first format. */
uint64_t fnv_hash(Str bytes);

/* With either hash. */
bool fingerprint_matches(Fingerprint self, Str bytes);

static inline bool fingerprint_eq(Fingerprint a, Fingerprint b) {
  return a.size == b.size && a.hash == b.hash;
}

/* What is at a path. A link is not followed. */
typedef struct {
  FileInfo info;
  Str bytes;               /* of a file, or a link's target; `.ptr` is NULL if they were not read */
  Fingerprint fingerprint; /* a file over 64 MiB is not read, and has its time for a hash */
  int error;               /* of reading: 0 or a negative libuv code */
} DiskEntry;

/* Never fails: see `info.type` and `error`. The bytes live in `arena`. */
DiskEntry disk_entry_read(Arena *arena, Str path);

bool disk_entry_matches(const DiskEntry *self, FileType type, Fingerprint fingerprint);
