/* Runs a program with the recorder loaded into it. recorder/ does the recording. */
#include "base/path.h"
#include "cli/inputs.h"
#include "compare/comparison.h"
#include "project/files/files.h"
#include "project/toolchain/cuda_toolkit.h"
#include "recording/writer.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>
#include <uv.h>

#define RECORDER_NAME "libhipls-recorder.so"

/* In a build folder it lies beside the program. Empty if it is missing. */
static Str find_recorder(Arena *arena) {
  char program[4096];
  size_t size = sizeof program;
  if (uv_exepath(program, &size) < 0) return STR("");
  const Str places[] = {STR(RECORDER_NAME), STR(HIPLS_RECORDER_FOLDER "/" RECORDER_NAME)};
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    Str path = path_resolve(arena, path_folder((Str){program, size}), places[i]);
    if (file_info(path).type == FILE_REGULAR) return path;
  }
  return STR("");
}

static bool set_environment(Invocation *invocation, Str record) {
  Arena *arena = invocation->arena;
  Str recorder = find_recorder(arena), preloaded = str_from(getenv("LD_PRELOAD"));
  if (recorder.len == 0) {
    complain("cannot find " RECORDER_NAME ", which is installed with hipls");
    return false;
  }
  if (strpbrk(recorder.ptr, " :")) {
    complain("the loader cannot preload %s, as that path has a space or a colon", recorder.ptr);
    return false;
  }
  const Settings *settings = settings_here(invocation);
  if (!settings) return false;
  Str toolkit = str_copy(arena, cuda_toolkit_find(arena, settings));
  setenv("LD_PRELOAD", str_format(arena, "%s %.*s", recorder.ptr, STR_ARG(preloaded)).ptr, 1);
  setenv("CUDA_INJECTION64_PATH", recorder.ptr, 1);
  setenv(RECORD_FILE_VARIABLE, record.ptr, 1);
  setenv(RECORD_FULL_VARIABLE, flag_value(invocation, "--full", "").ptr, 1);
  if (toolkit.len) setenv(RECORD_TOOLKIT_VARIABLE, toolkit.ptr, 1);
  return true;
}

typedef struct {
  uv_process_t process;
  uv_signal_t watchers[3];
  int status, signal;
} Child;

/* The terminal sends its interrupt to the program too. */
static void pass_on(uv_signal_t *watcher, int signal) {
  if (signal != SIGINT || tcgetpgrp(STDIN_FILENO) != getpgrp())
    uv_process_kill(&((Child *)watcher->data)->process, signal);
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal) {
  Child *self = process->data;
  self->status = (int)status;
  self->signal = signal;
  uv_stop(process->loop);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, NULL);
}

/* Returns 0, or a negative libuv code if it could not be started. */
static int run_child(Child *self, char **arguments) {
  static const int SIGNALS[COUNT_OF(self->watchers)] = {SIGINT, SIGTERM, SIGHUP};
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return err;
  uv_stdio_container_t streams[3];
  for (int i = 0; i < 3; i++) {
    streams[i] = (uv_stdio_container_t){UV_INHERIT_FD, {.fd = i}};
    uv_signal_init(&loop, &self->watchers[i]);
    self->watchers[i].data = self;
    uv_signal_start(&self->watchers[i], pass_on, SIGNALS[i]);
  }
  err = uv_spawn(&loop, &self->process,
                 &(uv_process_options_t){on_child_exit, arguments[0], arguments, .stdio_count = 3,
                                         .stdio = streams});
  self->process.data = self;
  if (err == 0) uv_run(&loop, UV_RUN_DEFAULT);
  uv_walk(&loop, close_handle, NULL);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return err;
}

static int append_exit(Arena *arena, Str path, const Child *child) {
  RecordWriter writer;
  int err = record_writer_open(&writer, arena, path.ptr);
  if (err < 0) return err == -EWOULDBLOCK ? 0 : err; /* a process that it started lives on */
  write_exit(&writer, (uint64_t)child->status, (uint64_t)child->signal);
  err = record_writer_flush(&writer);
  close(writer.descriptor);
  return err;
}

static void tell_unused_names(Arena *arena, Str full, const RunRecord *record) {
  Map whole = {0};
  VEC_EACH (const RecordedCall, call, &record->calls)
    if (call->kernel) {
      map_add(arena, &whole, call->kernel->name);
      map_add(arena, &whole,
              str_skip(call->kernel->name, str_find_last_char(call->kernel->name, ':') + 1));
    }
  while (full.len) {
    Str name = str_cut(&full, ',');
    size_t colon = str_find_last_char(name, ':');
    if (colon != STR_NPOS && colon + 1 < name.len && is_digit(name.ptr[colon + 1]))
      name.len = colon;
    if (!map_get(&whole, name) && !str_in(name, "graph copy"))
      complain("--full names %.*s, but no kernel of that name was launched", STR_ARG(name));
  }
}

/* Says what the record holds. False if it is of no use. */
static bool tell_contents(Invocation *invocation, Str shown) {
  Arena *arena = invocation->arena;
  RunRecord record;
  Str failure = record_load(arena, shown, &record);
  if (failure.len == 0 && record.calls.len == 0)
    failure =
        STR("nothing was recorded, as the program made no launch and no copy that hipls could "
            "see; it must load libcuda.so or libamdhip64.so, and keep its environment");
  if (failure.len) {
    complain("%s", failure.ptr);
    return false;
  }
  size_t launches = 0;
  VEC_EACH (const RecordedCall, call, &record.calls) launches += call_runs_kernels(call);
  tell_unused_names(arena, flag_value(invocation, "--full", ""), &record);
  complain("recorded %s and %s in %s%s", str_count(arena, launches, "launch", "launches").ptr,
           str_count(arena, record.calls.len - launches, "copy or memset", "copies or memsets").ptr,
           shown.ptr,
           VEC_LAST(&record.calls)->has_returned ? "" : "; the last call did not return");
  return true;
}

/* A slip such as `-o ./program` must not cost the user a file. */
static bool may_replace(Arena *arena, Str path) {
  Str start;
  return file_info(path).type == FILE_MISSING ||
         (file_read_start(arena, path, strlen(RECORD_MAGIC), &start) == 0 &&
          str_starts_with(STR(RECORD_MAGIC), start));
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  Str shown = flag_value(invocation, "-o", "");
  if (shown.len == 0 || invocation->operands.len == 0)
    return complain("record needs a file and a program, as in `hipls record -o run.rec -- ./app`");
  Str path = path_resolve(arena, current_folder(arena), shown);
  if (!may_replace(arena, path))
    return complain("%s exists and is not a record, so hipls will not replace it", shown.ptr);
  if (!set_environment(invocation, path)) return EXIT_BAD_USE;
  int err = file_replace(path, record_header(arena), 0666);
  if (err < 0) return complain("cannot write %s: %s", shown.ptr, file_error_text(err));

  char **arguments = ARENA_ARRAY(arena, char *, invocation->operands.len + 1);
  for (size_t i = 0; i < invocation->operands.len; i++)
    arguments[i] = (char *)invocation->operands.items[i].ptr;
  Child child = {0};
  if ((err = run_child(&child, arguments)) < 0) {
    file_remove(path);
    return complain("cannot run %s: %s", arguments[0], file_error_text(err));
  }
  if ((err = append_exit(arena, path, &child)) < 0)
    return complain("cannot write %s: %s", shown.ptr, file_error_text(err));
  int status = child.signal ? 128 + child.signal : child.status;
  return tell_contents(invocation, shown) || status ? status : EXIT_BAD_USE;
}

static const Flag FLAGS[] = {
    {"-o", FLAG_VALUE, "FILE", "the record to write"},
    {"--full", FLAG_VALUE, "KERNEL[:N],...",
     "keep whole buffers for these kernels, or for their launch N"},
    {0},
};

const Command command_record = {"record", "-- PROGRAM [ARGUMENT]...",
                                "Run a CUDA or HIP program, and record what its kernels compute.",
                                FLAGS, run};
