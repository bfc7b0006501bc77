/*
 * hipls-clang holds one translation unit for hipls, and answers JSON-RPC requests about it on
 * standard input and output. The protocol is private: both programs come from one build.
 */
#include "base/out_of_memory.h"
#include "compiler/pool/answer_cache.h"
#include "compiler/worker/answers.h"
#include "compiler/worker/parse.h"
#include "compiler/worker/prefix.h"
#include "protocol/framing.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { READ_BYTES = 256 << 10 };

static const struct {
  const char *method;
  Answer *answer;
  bool parses_by_itself;
} METHODS[] = {
    {"diagnostics", answer_diagnostics},
    {"declarations", answer_declarations},
    {"symbol", answer_symbol},
    {"references", answer_references},
    {"completion", answer_completion, true},
    {"signatures", answer_signatures, true},
};

typedef struct {
  FILE *output;
  Str failure; /* why there is no libclang */
  Unit unit;
} Worker;

static void put_result(Arena *arena, Worker *self, Str method, const json_t *params,
                       JsonWriter *out) {
  put_string(out, "hipls", STR(HIPLS_VERSION));
  if (self->failure.len) {
    put_string(out, "unavailable", self->failure);
    return;
  }
  put_string(out, "libclang", clang.path);
  put_string(out, "version", clang.version);
  put_int(out, "major", clang.major);
  for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
    if (!str_is(method, METHODS[i].method)) continue;
    unit_update(&self->unit, params);
    if ((METHODS[i].parses_by_itself && self->unit.parsed) || unit_parse(&self->unit))
      METHODS[i].answer(arena, &self->unit, json_object_get(params, "question"), out);
    else
      put_bool(out, "refused", true);
  }
}

static Str result_of(Arena *arena, Worker *self, Str method, const json_t *params) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_result(arena, self, method, params, &out);
  end_object(&out);
  if (!self->unit.parsed) return json_written(&out);
  Str result = prefix_complete_answer(arena, &self->unit, json_written(&out));
  Str file = json_str(json_object_get(params, "answerFile"));
  Str dependencies = file.len ? unit_dependencies(arena, &self->unit) : STR("");
  if (dependencies.len) answer_cache_store(file, dependencies, result);
  return result;
}

static void serve(Worker *self, Str body) {
  json_error_t error;
  json_t *message = json_parse_message(body, &error);
  Arena arena = {0};
  JsonWriter out = {{&arena}};
  begin_object(&out, NULL);
  put_string(&out, "jsonrpc", STR("2.0"));
  put_value(&out, "id", json_object_get(message, "id"));
  put_raw(&out, "result",
          result_of(&arena, self, json_str(json_object_get(message, "method")),
                    json_object_get(message, "params")));
  end_object(&out);
  fprintf(self->output, "Content-Length: %zu\r\n\r\n", out.text.len);
  fwrite(out.text.ptr, 1, out.text.len, self->output);
  fflush(self->output);
  arena_release(&arena);
  json_decref(message);
}

/* libclang aborts when malloc() fails. It is that kind of crash if no large block can be had. */
static void on_crash(int signal_number) {
  enum { LARGE_BLOCK = 512 << 20 };
  if (mmap(NULL, LARGE_BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
      MAP_FAILED)
    out_of_memory();
  (void)raise(signal_number);
}

/* A crash is the pool's to handle, and a source that includes /dev/stdin must not eat requests. */
static void isolate(void) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", true);
  struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
  sigaction(SIGABRT, &action, NULL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
  int nothing = open("/dev/null", O_RDWR);
  if (nothing < 0) return;
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  close(nothing);
}

int main(int argc, char **argv) {
  if (argc != 3 || strcmp(argv[1], "--worker") != 0) {
    puts("hipls-clang " HIPLS_VERSION
         ": the compiler's side of hipls, which starts it. See `hipls doctor`.");
    return argc == 2 && strcmp(argv[1], "--version") == 0 ? 0 : 2;
  }
  int input = dup(STDIN_FILENO), output = dup(STDOUT_FILENO);
  if (input < 0 || output < 0) return 1;
  Worker self = {fdopen(output, "w")};
  if (!self.output) return 1;
  isolate();
  self.failure = libclang_load(&self.unit.arena, str_from(argv[2]));

  FrameReader reader = {0};
  for (ssize_t count;
       (count = read(input, frame_reader_space(&reader, READ_BYTES), READ_BYTES)) > 0;) {
    frame_reader_commit(&reader, (size_t)count);
    for (Frame frame; frame_reader_next(&reader, &frame);)
      if (!frame.is_junk) serve(&self, frame.bytes);
  }
  _exit(0); /* taking a translation unit apart would only cost time */
}
