#include "protocol/transport.h"

#include "protocol/library_memory.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/un.h>
#endif

enum { READ_BYTES = 64 << 10, MOST_PARTS = 8, PATIENCE_MS = 2000, PIPE_BYTES = 1 << 20 };

typedef struct {
  uv_stream_t *stream; /* NULL for a file, which the loop cannot poll */
  uv_file file;
  union {
    uv_pipe_t pipe;
    uv_tty_t tty;
    uv_tcp_t tcp;
  } handle;
} Endpoint;

struct Transport {
  uv_loop_t *loop;
  Endpoint input, output;
  uv_idle_t file_reader;
  uv_timer_t timer; /* reports a broken output; while closing, watches the backlog */
  FrameReader *reader;
  TransportEvents events;
  size_t earlier_backlog;
  int open_handles;
  bool is_reading, has_ended, is_broken, is_closing;
};

typedef struct {
  uv_write_t request;
  char bytes[];
} PendingWrite;

static void adopt(Transport *self, void *handle) {
  ((uv_handle_t *)handle)->data = self;
  self->open_handles++;
}

static Transport *transport_new(uv_loop_t *loop) {
  thread_pool_start();
  Transport *self = heap_alloc(sizeof *self);
  self->loop = loop;
  self->input.file = self->output.file = -1;
  uv_idle_init(loop, &self->file_reader);
  adopt(self, &self->file_reader);
  uv_timer_init(loop, &self->timer);
  adopt(self, &self->timer);
  return self;
}

static void on_handle_closed(uv_handle_t *handle) {
  Transport *self = handle->data;
  if (--self->open_handles) return;
  TransportEvents events = self->events;
  free(self);
  if (events.on_closed) events.on_closed(events.self);
}

static void close_endpoint(Transport *self, const Endpoint *end) {
  uv_fs_t request;
  if (end->stream && !uv_is_closing((uv_handle_t *)end->stream))
    uv_close((uv_handle_t *)end->stream, on_handle_closed);
  if (end->file < 0) return;
  uv_fs_close(self->loop, &request, end->file, NULL);
  uv_fs_req_cleanup(&request);
}

static void close_now(Transport *self) {
  if (uv_is_closing((uv_handle_t *)&self->timer)) return;
  uv_close((uv_handle_t *)&self->timer, on_handle_closed);
  uv_close((uv_handle_t *)&self->file_reader, on_handle_closed);
  close_endpoint(self, &self->input);
  close_endpoint(self, &self->output);
}

static void open_pipe(Transport *self, Endpoint *end) {
  uv_pipe_init(self->loop, &end->handle.pipe, 0);
  end->stream = (uv_stream_t *)&end->handle.pipe;
  adopt(self, end->stream);
}

static int open_endpoint(Transport *self, Endpoint *end, uv_file file) {
  uv_handle_type type = uv_guess_handle(file);
  if (type == UV_FILE) {
    end->file = file;
    return 0;
  }
  if (type == UV_TTY) {
    int err = uv_tty_init(self->loop, &end->handle.tty, file, end == &self->input);
    if (err == 0) adopt(self, end->stream = (uv_stream_t *)&end->handle.tty);
    return err;
  }
  if (type != UV_NAMED_PIPE && type != UV_TCP) return UV_EBADF;
  open_pipe(self, end);
  return uv_pipe_open(&end->handle.pipe, file);
}

static int finish_opening(Transport *self, int err, Transport **result) {
  if (err < 0) close_now(self);
  *result = err < 0 ? NULL : self;
  return err;
}

int transport_open(uv_loop_t *loop, uv_file input, uv_file output, Transport **result) {
#ifdef F_SETPIPE_SZ
  /* A file's diagnostics then leave in one write. Where this fails they take several. */
  (void)fcntl(output, F_SETPIPE_SZ, PIPE_BYTES);
#endif
  Transport *self = transport_new(loop);
  int err = open_endpoint(self, &self->input, input);
  if (err == 0) err = open_endpoint(self, &self->output, output);
  return finish_opening(self, err, result);
}

static void on_connected(uv_connect_t *request, int status) { *(int *)request->data = status; }

int transport_connect(uv_loop_t *loop, const char *name, Transport **result) {
#ifndef _WIN32
  /* libuv would cut it short, and reach another socket or none. */
  if (strlen(name) >= sizeof((struct sockaddr_un){0}).sun_path) return UV_ENAMETOOLONG;
#endif
  Transport *self = transport_new(loop);
  open_pipe(self, &self->input);
  self->output.stream = self->input.stream;
  int status = 1;
  uv_connect_t request = {.data = &status};
  uv_pipe_connect(&request, &self->input.handle.pipe, name, on_connected);
  while (status > 0) uv_run(loop, UV_RUN_ONCE);
  return finish_opening(self, status, result);
}

static int connect_address(uv_loop_t *loop, const struct sockaddr *address, Transport **result) {
  Transport *self = transport_new(loop);
  uv_tcp_t *socket = &self->input.handle.tcp;
  uv_tcp_init(loop, socket);
  adopt(self, socket);
  self->input.stream = self->output.stream = (uv_stream_t *)socket;
  uv_tcp_nodelay(socket, true); /* or a short answer waits for the last one's acknowledgement */
  int status = 1;
  uv_connect_t request = {.data = &status};
  int err = uv_tcp_connect(&request, socket, address, on_connected);
  while (err == 0 && status > 0) uv_run(loop, UV_RUN_ONCE);
  return finish_opening(self, err < 0 ? err : status, result);
}

int transport_connect_port(uv_loop_t *loop, uint16_t port, Transport **result) {
  struct sockaddr_in version_4;
  struct sockaddr_in6 version_6;
  uv_ip4_addr("127.0.0.1", port, &version_4);
  uv_ip6_addr("::1", port, &version_6);
  int err = connect_address(loop, (const struct sockaddr *)&version_4, result);
  if (err == 0) return 0;
  return connect_address(loop, (const struct sockaddr *)&version_6, result) == 0 ? 0 : err;
}

int transport_accept(uv_stream_t *listener, Transport **result) {
  Transport *self = transport_new(listener->loop);
  open_pipe(self, &self->input);
  self->output.stream = self->input.stream;
  return finish_opening(self, uv_accept(listener, self->input.stream), result);
}

static void end_input(Transport *self) {
  if (self->has_ended) return;
  transport_set_reading(self, false);
  self->has_ended = true;
  self->events.on_end(self->events.self);
}

static void take_input(Transport *self, ssize_t count) {
  if (count < 0) end_input(self);
  if (count <= 0) return;
  frame_reader_commit(self->reader, (size_t)count);
  self->events.on_input(self->events.self);
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  (void)suggested;
  Transport *self = handle->data;
  *buffer = uv_buf_init(frame_reader_space(self->reader, READ_BYTES), READ_BYTES);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
  (void)buffer;
  take_input(stream->data, count);
}

static void read_file(uv_idle_t *idle) {
  Transport *self = idle->data;
  uv_buf_t buffer;
  on_allocate((uv_handle_t *)idle, 0, &buffer);
  uv_fs_t request;
  int count = uv_fs_read(self->loop, &request, self->input.file, &buffer, 1, -1, NULL);
  uv_fs_req_cleanup(&request);
  take_input(self, count ? count : UV_EOF);
}

static void report_end(uv_timer_t *timer) { end_input(timer->data); }

static void break_off(Transport *self) {
  self->is_broken = true;
  if (!self->is_closing) uv_timer_start(&self->timer, report_end, 0, 0);
}

void transport_start(Transport *self, FrameReader *reader, TransportEvents events) {
  assert(!self->reader && reader);
  self->reader = reader;
  self->events = events;
  transport_set_reading(self, true);
}

void transport_set_reading(Transport *self, bool is_reading) {
  if (self->has_ended || self->is_reading == is_reading) return;
  self->is_reading = is_reading;
  uv_stream_t *stream = self->input.stream;
  if (!stream && is_reading)
    uv_idle_start(&self->file_reader, read_file);
  else if (!stream)
    uv_idle_stop(&self->file_reader);
  else if (!is_reading)
    uv_read_stop(stream);
  else if (uv_read_start(stream, on_allocate, on_read) < 0)
    break_off(self);
}

size_t transport_backlog(const Transport *self) {
  const uv_stream_t *stream = self->output.stream;
  return stream && !self->is_broken ? uv_stream_get_write_queue_size(stream) : 0;
}

static void on_written(uv_write_t *request, int status) {
  Transport *self = request->handle->data;
  free(request);
  if (status < 0) break_off(self);
  if (transport_backlog(self)) return;
  if (self->is_closing)
    close_now(self);
  else
    self->events.on_drained(self->events.self);
}

static void write_file(Transport *self, Str bytes) {
  while (bytes.len && !self->is_broken) {
    uv_buf_t buffer = uv_buf_init((char *)bytes.ptr, (unsigned)bytes.len);
    uv_fs_t request;
    int count = uv_fs_write(self->loop, &request, self->output.file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (count <= 0) break_off(self);
    bytes = str_skip(bytes, (size_t)count);
  }
}

static void queue_rest(Transport *self, const Str *parts, size_t count, size_t sent, size_t total) {
  PendingWrite *pending = heap_resize(NULL, sizeof *pending + total - sent);
  size_t len = 0;
  for (size_t i = 0; i < count; i++) {
    Str rest = str_skip(parts[i], sent);
    sent -= parts[i].len - rest.len;
    memcpy(pending->bytes + len, rest.ptr, rest.len);
    len += rest.len;
  }
  uv_buf_t buffer = uv_buf_init(pending->bytes, (unsigned)len);
  if (uv_write(&pending->request, self->output.stream, &buffer, 1, on_written) == 0) return;
  free(pending);
  break_off(self);
}

void transport_write(Transport *self, const Str *parts, size_t count) {
  if (self->is_broken || self->is_closing) return;
  if (!self->output.stream) {
    for (size_t i = 0; i < count; i++) write_file(self, parts[i]);
    return;
  }
  uv_buf_t buffers[MOST_PARTS] = {0};
  unsigned used = 0;
  size_t total = 0;
  for (size_t i = 0; i < count; i++) {
    if (i < MOST_PARTS) buffers[used++] = uv_buf_init((char *)parts[i].ptr, (unsigned)parts[i].len);
    total += parts[i].len;
  }
  int sent = uv_try_write(self->output.stream, buffers, used);
  if (sent == UV_EAGAIN) sent = 0;
  if (sent < 0)
    break_off(self);
  else if ((size_t)sent < total)
    queue_rest(self, parts, count, (size_t)sent, total);
}

static void close_unless_moving(uv_timer_t *timer) {
  Transport *self = timer->data;
  size_t backlog = transport_backlog(self);
  if (backlog == 0 || backlog == self->earlier_backlog) close_now(self);
  self->earlier_backlog = backlog;
}

void transport_close(Transport *self) {
  if (self->is_closing) return;
  transport_set_reading(self, false);
  self->has_ended = self->is_closing = true;
  uv_timer_start(&self->timer, close_unless_moving, 0, PATIENCE_MS);
}
