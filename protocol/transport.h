/* Bytes to and from one peer, over pipes, sockets, terminals or files. Writing never blocks. */
#pragma once

#include "protocol/framing.h"

#include <uv.h>

typedef struct Transport Transport;

/* None of these is called from inside a transport_ function. */
typedef struct {
  void *self;
  void (*on_input)(void *self);   /* the reader has more bytes */
  void (*on_end)(void *self);     /* it will get no more */
  void (*on_drained)(void *self); /* the backlog is gone */
  void (*on_closed)(void *self);  /* the transport has been freed */
} TransportEvents;

/*
 * Each returns 0 or a negative libuv code. The first takes over both descriptors, which must differ
 * (dup() a socket); the second runs the loop until it has reached the socket or named pipe.
 */
int transport_open(uv_loop_t *loop, uv_file input, uv_file output, Transport **result);
int transport_connect(uv_loop_t *loop, const char *name, Transport **result);

/* Likewise for a TCP port of 127.0.0.1, or else of ::1. It reaches no other machine. */
int transport_connect_port(uv_loop_t *loop, uint16_t port, Transport **result);

/* Takes the connection that waits at `listener`. */
int transport_accept(uv_stream_t *listener, Transport **result);

/* Starts to fill `reader`, which must last until on_closed. */
void transport_start(Transport *self, FrameReader *reader, TransportEvents events);
void transport_set_reading(Transport *self, bool is_reading);

/* Copies what the peer does not take at once. */
void transport_write(Transport *self, const Str *parts, size_t count);
size_t transport_backlog(const Transport *self);

/* Stops reading, and closes once the backlog is written or the peer has stopped taking it. */
void transport_close(Transport *self);
