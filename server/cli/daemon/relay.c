#include "cli/daemon/relay.h"

#include "cli/daemon/socket.h"
#include "project/files/files.h"
#include "protocol/framing.h"
#include "protocol/json_read.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

enum { CHUNK_BYTES = 64 << 10, SHORT_MESSAGE = 256 };
enum { RETRY_MS = 10, RETRIES = 1000, RETRIES_PER_START = 100, PROCESS_CHECK_MS = 1000 };

typedef struct {
  int socket, editor_process;
  atomic_bool saw_shutdown;
} Relay;

/* Or the daemon would hold the editor's descriptors for good. libuv stops at the first gap. */
static void keep_descriptors_from_children(void) {
  Arena scratch = {0};
  FolderEntryVec entries = {0};
  folder_list(&scratch, STR("/dev/fd"), &entries);
  VEC_EACH (const FolderEntry, entry, &entries)
    (void)fcntl((int)strtol(entry->name.ptr, NULL, 10), F_SETFD, FD_CLOEXEC);
  arena_release(&scratch);
}

static void start_daemon(void) {
  char program[4096], command[] = "daemon";
  size_t size = sizeof program;
  uv_loop_t loop;
  if (uv_exepath(program, &size) < 0 || uv_loop_init(&loop) < 0) return;
  keep_descriptors_from_children();
  char *arguments[] = {program, command, NULL};
  uv_process_t process;
  uv_spawn(
      &loop, &process,
      &(uv_process_options_t){.file = program, .args = arguments, .flags = UV_PROCESS_DETACHED});
  uv_close((uv_handle_t *)&process, NULL);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  /* libuv reaps no process whose handle is closed. */
  (void)signal(SIGCHLD, SIG_IGN);
  while (waitpid(-1, NULL, WNOHANG) > 0) continue;
}

/* A start comes to nothing while another daemon is on its way out, so it is repeated. */
static int join(Str path, const json_t *flags) {
  for (int attempt = 0; attempt < RETRIES; attempt++) {
    DaemonLine line = daemon_call(path, flags);
    if (line.socket >= 0 || line.is_stuck) return line.socket;
    if (attempt % RETRIES_PER_START == 0) start_daemon();
    uv_sleep(RETRY_MS);
  }
  return -1;
}

/* Waits for bytes. Returns 0 at the end, and once `process` has gone. */
static size_t read_some(int descriptor, char *bytes, int process) {
  for (;;) {
    if (poll(&(struct pollfd){descriptor, POLLIN}, 1, process ? PROCESS_CHECK_MS : -1) == 0) {
      if (uv_kill(process, 0) == UV_ESRCH) return 0;
      continue;
    }
    ssize_t count = read(descriptor, bytes, CHUNK_BYTES);
    if (count >= 0 || (errno != EINTR && errno != EAGAIN)) return count < 0 ? 0 : (size_t)count;
  }
}

static bool is_shutdown(Frame frame) {
  if (frame.is_junk || frame.bytes.len > SHORT_MESSAGE) return false;
  json_t *message = json_loadb(frame.bytes.ptr, frame.bytes.len, 0, NULL);
  bool matches = str_is(json_str(json_object_get(message, "method")), "shutdown");
  json_decref(message);
  return matches;
}

static void forward_editor(void *relay) {
  Relay *self = relay;
  FrameReader reader = {0};
  for (bool is_open = true; is_open;) {
    char *bytes = frame_reader_space(&reader, CHUNK_BYTES);
    size_t count = read_some(STDIN_FILENO, bytes, self->editor_process);
    frame_reader_commit(&reader, count);
    for (Frame frame; frame_reader_next(&reader, &frame);)
      if (is_shutdown(frame)) atomic_store(&self->saw_shutdown, true);
    is_open = count && write_fully(self->socket, (Str){bytes, count});
  }
  frame_reader_release(&reader);
  shutdown(self->socket, SHUT_WR);
}

void relay_to_daemon(Invocation *invocation, int editor_process) {
  Str path = daemon_socket_path(invocation->arena);
  Relay self = {path.len ? join(path, invocation->overrides) : -1, editor_process};
  uv_thread_t thread;
  if (self.socket < 0 || uv_thread_create(&thread, forward_editor, &self) < 0) {
    complain("no daemon could be reached, so this editor gets a server of its own");
    return;
  }
  char *bytes = arena_alloc_raw(invocation->arena, CHUNK_BYTES);
  for (size_t count; (count = read_some(self.socket, bytes, 0));)
    if (!write_fully(STDOUT_FILENO, (Str){bytes, count})) break;
  /* The other thread may wait for the editor for ever, and it uses this frame. */
  _exit(atomic_load(&self.saw_shutdown) ? EXIT_DONE : EXIT_FOUND);
}
