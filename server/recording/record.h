/* The record of one run of a program. docs/dev/stored-formats.md has its bytes. */
#pragma once

#include "base/digest.h"
#include "recording/buffer_state.h"

#define RECORD_MAGIC "hipls-record"
enum { RECORD_VERSION = 1, RECORD_LENGTH_AT = 16, RECORD_HEADER_BYTES = 24 };

/* How `hipls record` instructs the recorder: an absolute path, and the value of --full. */
#define RECORD_FILE_VARIABLE "HIPLS_RECORD_FILE"
#define RECORD_FULL_VARIABLE "HIPLS_RECORD_FULL"
/* The folder of a CUDA toolkit in which to look for CUPTI first. */
#define RECORD_TOOLKIT_VARIABLE "HIPLS_RECORD_TOOLKIT"

typedef enum {
  FRAME_VENDOR = 1,
  FRAME_KERNEL,
  FRAME_STATE,
  FRAME_CALL,
  FRAME_RESULT,
  FRAME_EXIT,
} RecordFrameKind;

static inline uint32_t frame_checksum(unsigned kind, Str payload) {
  return (uint32_t)digest_text(kind, payload);
}

typedef enum { RECORDED_NOWHERE, RECORDED_ON_NVIDIA, RECORDED_ON_AMD } RecordedVendor;

typedef struct {
  uint64_t number; /* in its record, from 1 */
  Str name;        /* with its namespaces, and without template arguments */
  Str signature;   /* demangled, if it could be */
} RecordedKernel;

typedef enum {
  RECORDED_LAUNCH,
  RECORDED_GRAPH,
  RECORDED_COPY_TO_DEVICE,
  RECORDED_COPY_TO_HOST,
  RECORDED_COPY_ON_DEVICE,
  RECORDED_FILL,
  RECORDED_KIND_COUNT
} RecordedCallKind;

typedef enum {
  RECORDED_IN_LIBRARY = 1, /* one of the vendor's libraries made it; it has no buffers */
  RECORDED_IN_CAPTURE = 2, /* made while a stream was being captured; it has no buffers */
  RECORDED_IN_PART = 4,    /* it may reach buffers that it does not list */
  RECORDED_ALL_FLAGS = 7
} RecordedCallFlag;

/* An argument that is a number. */
typedef struct {
  uint64_t parameter; /* from 0 */
  ElementType type;
  uint64_t bits;
} RecordedNumber;

/*
 * A label says how a call reaches a buffer, and so is the same in every run:
 *   "2"     parameter 2, from 0, points to it      "2+16"  a pointer at byte 16 of that parameter
 *   "@sum"  the device variable `sum`              "2>8"   a pointer at byte 8 of the buffer "2"
 *   "2<"    what precedes "2" in its allocation    "#64.1" the first allocation of 64 bytes
 * The buffer of a copy or a fill has an empty label.
 */
typedef struct {
  Str label;
  uint64_t allocation;               /* a number that is not used twice in a run */
  const BufferState *before, *after; /* either may be NULL */
} RecordedBuffer;

typedef VEC(RecordedBuffer) RecordedBufferVec;

typedef struct {
  RecordedCallKind kind;
  unsigned flags;
  uint64_t thread, stream;
  const RecordedKernel *kernel; /* of a launch; else NULL */
  uint64_t grid[3], block[3];
  uint64_t bytes; /* a launch's dynamic shared memory, or the size of a copy or a fill */
  VEC(RecordedNumber) numbers;
  RecordedBufferVec buffers;
  bool has_returned; /* only the last call may not have */
  Str error;         /* the vendor's name for it; empty for success */
} RecordedCall;

typedef struct {
  RecordedVendor vendor;
  VEC(RecordedCall) calls;
  bool has_exited; /* false if `hipls record` itself was killed */
  uint64_t status, signal;
} RunRecord;

static inline bool call_runs_kernels(const RecordedCall *call) {
  return call->kind == RECORDED_LAUNCH || call->kind == RECORDED_GRAPH;
}
