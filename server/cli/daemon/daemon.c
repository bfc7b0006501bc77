/* One server for several editors, which outlives each of them. */
#include "base/path.h"
#include "cli/arguments.h"
#include "cli/daemon/socket.h"
#include "lsp/session/server.h"
#include "project/files/files.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

enum { BACKLOG = 64 };

typedef struct {
  Server server;
  uv_pipe_t listener;
  uv_timer_t idle;
  uv_signal_t signals[2];
  uint64_t idle_ms;
} Daemon;

/* Closing the listener removes the socket. */
static void stop(Daemon *self) {
  if (uv_is_closing((uv_handle_t *)&self->listener)) return;
  uv_close((uv_handle_t *)&self->listener, NULL);
  uv_close((uv_handle_t *)&self->idle, NULL);
  for (size_t i = 0; i < COUNT_OF(self->signals); i++)
    uv_close((uv_handle_t *)&self->signals[i], NULL);
  server_close(&self->server);
}

static void on_idle(uv_timer_t *timer) { stop(timer->data); }

static void on_signal(uv_signal_t *handle, int number) {
  (void)number;
  stop(handle->data);
}

static void on_last_client_gone(Server *server) {
  Daemon *self = server->owner;
  if (!uv_is_closing((uv_handle_t *)&self->idle))
    uv_timer_start(&self->idle, on_idle, self->idle_ms, 0);
}

static void on_connection(uv_stream_t *listener, int status) {
  Daemon *self = listener->data;
  Transport *transport;
  if (status < 0 || transport_accept(listener, &transport) < 0) return;
  uv_timer_stop(&self->idle);
  server_add_client(&self->server, transport, NULL);
}

static int listen_until_idle(Str path, uint64_t idle_ms) {
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return err;
  Daemon self = {{&loop, on_last_client_gone, &self}, .idle_ms = idle_ms};
  uv_pipe_init(&loop, &self.listener, 0);
  uv_timer_init(&loop, &self.idle);
  self.listener.data = self.idle.data = &self;
  for (size_t i = 0; i < COUNT_OF(self.signals); i++) {
    uv_signal_init(&loop, &self.signals[i]);
    self.signals[i].data = &self;
    uv_signal_start(&self.signals[i], on_signal, i ? SIGINT : SIGTERM);
  }
  err = uv_pipe_bind(&self.listener, path.ptr);
  if (err == 0) err = uv_listen((uv_stream_t *)&self.listener, BACKLOG, on_connection);
  if (err == 0) {
    complain("listening on %s", path.ptr);
    on_last_client_gone(&self.server);
  } else {
    stop(&self);
  }
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return err;
}

static int stop_running_daemon(Str path) {
  DaemonLine line = daemon_call(path, NULL);
  if (line.socket < 0) return complain("no daemon answers on %s", path.ptr);
  (void)kill(line.process_id, SIGTERM);
  for (char byte; read(line.socket, &byte, 1) > 0;) continue;
  close(line.socket);
  return EXIT_DONE;
}

static int run(Invocation *invocation) {
  char *end;
  long seconds = strtol(flag_value(invocation, "--idle", "900").ptr, &end, 10);
  if (*end || seconds < 1 || seconds > INT32_MAX)
    return complain("--idle takes a number of seconds");
  if (invocation->operands.len || json_object_size(invocation->overrides))
    return complain("the daemon takes no files or settings; give those to `hipls --shared`");
  Str path = daemon_socket_path(invocation->arena);
  if (path.len == 0) return EXIT_BAD_USE;
  (void)signal(SIGPIPE, SIG_IGN);
  if (flag_given(invocation, "--stop")) return stop_running_daemon(path);

  /* The lock dies with its holder, so whoever gets it knows that any socket there is stale. */
  int lock = open(str_concat(invocation->arena, path, STR(".lock")).ptr,
                  O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock < 0) return complain("cannot write beside %s", path.ptr);
  if (flock(lock, LOCK_EX | LOCK_NB) < 0) {
    close(lock);
    return complain("a daemon is running already, on %s", path.ptr);
  }
  file_remove(path);
  int err = uv_chdir(str_copy(invocation->arena, path_folder(path)).ptr);
  if (err == 0) err = listen_until_idle(path, (uint64_t)seconds * 1000);
  close(lock);
  return err < 0 ? complain("cannot listen on %s: %s", path.ptr, uv_strerror(err)) : EXIT_DONE;
}

static const Flag FLAGS[] = {
    {"--idle", FLAG_VALUE, "SECONDS", "exit after this many seconds with no editor (default: 900)"},
    {"--stop", FLAG_SWITCH, NULL, "stop the running daemon"},
    {0},
};

const Command command_daemon = {
    "daemon", "", "Run one server for several editors, which join it with `hipls --shared`.", FLAGS,
    run};
