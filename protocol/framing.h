/* Cuts a stream of bytes into the messages of LSP, and recovers after junk. */
#pragma once

#include "base/arena.h"

enum { FRAME_MAX_BYTES = 256 << 20 };

/* Start zeroed. */
typedef struct {
  char *bytes;
  size_t len, cap;
  size_t start;   /* of what has not been handed out */
  size_t checked; /* bytes of the body in which no header begins */
  size_t body_len;
  enum { BETWEEN_FRAMES, IN_HEADERS, AFTER_LENGTH, IN_BODY } state;
  bool has_other_charset;
  bool is_lost; /* an error was reported, and no body has come since */
} FrameReader;

typedef struct {
  Str bytes; /* valid until the next frame_reader_space() */
  bool is_junk;
  const char *error; /* set once for each stretch of junk */
} Frame;

/* Room for at least `size` more bytes. Say how many were stored with frame_reader_commit(). */
char *frame_reader_space(FrameReader *self, size_t size);
void frame_reader_commit(FrameReader *self, size_t size);

/* False when more bytes are needed. */
bool frame_reader_next(FrameReader *self, Frame *frame);

/* The last body was no JSON. Its length may have been wrong, so its end is read again. */
void frame_reader_reject(FrameReader *self, Str body);

void frame_reader_release(FrameReader *self);
