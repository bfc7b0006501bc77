#include "compiler/pool/process.h"

#include "base/out_of_memory.h"
#include "base/path.h"
#include "project/files/files.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct Process {
  uv_process_t handle;
  Connection *connection;
  ProcessEvents events;
  int open_parts;
  bool is_killed, has_exited;
};

Str process_program(Arena *arena) {
  Str named = str_from(getenv("HIPLS_CLANG"));
  if (named.len) return path_resolve(arena, current_folder(arena), named);
  char buffer[4096];
  size_t size = sizeof buffer;
  if (uv_exepath(buffer, &size) < 0) size = 0;
  return path_resolve(arena, size ? path_folder((Str){buffer, size}) : STR("/usr/bin"),
                      STR("hipls-clang"));
}

static void release_part(void *process) {
  Process *self = process;
  if (--self->open_parts == 0) free(self);
}

static void on_handle_closed(uv_handle_t *handle) { release_part(handle->data); }

static void report_death(Process *self, bool is_out_of_memory) {
  if (!self->is_killed) self->events.on_death(self->events.self, is_out_of_memory);
}

/* A worker's output ends when it exits, and only its status says why. */
static void on_end(void *process) { (void)process; }

static void on_exited(uv_process_t *handle, int64_t status, int signal_number) {
  Process *self = handle->data;
  (void)signal_number;
  self->has_exited = true;
  uv_close((uv_handle_t *)handle, on_handle_closed);
  report_death(self, status == OUT_OF_MEMORY_STATUS);
}

/* A worker speaks only when it is asked. */
static void on_junk(void *process, Str bytes) {
  (void)bytes;
  report_death(process, false);
}

static void on_message(void *process, Str method, const json_t *params, Request *request) {
  (void)params, (void)request;
  on_junk(process, method);
}

static void on_drained(void *process) { (void)process; }

static int spawn(Process *self, uv_loop_t *loop, Str rocm_path, uv_file input, uv_file output) {
  Arena scratch = {0};
  char *arguments[] = {(char *)process_program(&scratch).ptr, "--worker",
                       (char *)str_copy(&scratch, rocm_path).ptr, NULL};
  uv_stdio_container_t streams[] = {
      {UV_INHERIT_FD, .data.fd = input},
      {UV_INHERIT_FD, .data.fd = output},
      {getenv("HIPLS_CLANG_LOG") ? UV_INHERIT_FD : UV_IGNORE, .data.fd = STDERR_FILENO}};
  uv_process_options_t options = {
      on_exited,       arguments[0], arguments, .cwd = "/", .stdio_count = COUNT_OF(streams),
      .stdio = streams};
  self->handle.data = self;
  int err = uv_spawn(loop, &self->handle, &options);
  if (err < 0) uv_close((uv_handle_t *)&self->handle, on_handle_closed);
  arena_release(&scratch);
  return err;
}

int process_start(uv_loop_t *loop, Str rocm_path, ProcessEvents events, Process **result) {
  /* A fork for nothing would cost the next keystroke a page fault on every page that it writes. */
  Arena scratch = {0};
  bool is_missing = file_info(process_program(&scratch)).type == FILE_MISSING;
  arena_release(&scratch);
  if (is_missing) return UV_ENOENT;

  signal(SIGPIPE, SIG_IGN); /* a worker may die while it is being written to */
  uv_file requests[2], answers[2];
  int err = uv_pipe(requests, 0, 0);
  if (err < 0) return err;
  err = uv_pipe(answers, 0, 0);
  if (err < 0) {
    close(requests[0]);
    close(requests[1]);
    return err;
  }
  Process *self = heap_alloc(sizeof *self);
  *self = (Process){.events = events, .open_parts = 1};
  err = spawn(self, loop, rocm_path, requests[0], answers[1]);
  close(requests[0]);
  close(answers[1]);
  if (err < 0) {
    close(requests[1]);
    close(answers[0]);
    return err;
  }
  Transport *transport;
  err = transport_open(loop, answers[0], requests[1], &transport);
  if (err < 0) {
    process_kill(self);
    return err;
  }
  self->open_parts++;
  self->connection = connection_new(
      transport, (ConnectionEvents){self, on_message, on_junk, on_drained, on_end, release_part});
  *result = self;
  return 0;
}

void process_kill(Process *self) {
  self->is_killed = true;
  if (!self->has_exited) uv_process_kill(&self->handle, SIGKILL);
  if (self->connection) connection_close(self->connection);
}

static void on_response(void *process, const json_t *result) {
  Process *self = process;
  if (!self->is_killed) self->events.on_answer(self->events.self, result);
}

void process_ask(Process *self, const char *method, Str params) {
  connection_request(self->connection, method, params, on_response, self);
}

size_t process_memory(const Process *self) {
  char path[48], line[128] = "";
  snprintf(path, sizeof path, "/proc/%d/statm", self->handle.pid);
  FILE *file = fopen(path, "re");
  if (!file) return 0;
  const char *resident = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
  fclose(file);
  return resident ? strtoul(resident, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

uint64_t process_cpu_time(const Process *self) {
  clockid_t clock;
  struct timespec time;
  if (clock_getcpuclockid(self->handle.pid, &clock) != 0 || clock_gettime(clock, &time) != 0)
    return 0;
  return (uint64_t)time.tv_sec * 1000000000U + (uint64_t)time.tv_nsec;
}
