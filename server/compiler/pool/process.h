/* One running hipls-clang. Use it on the loop thread. */
#pragma once

#include "protocol/connection.h"

typedef struct Process Process;

typedef struct {
  void *self;
  void (*on_answer)(void *self, const json_t *result);
  /* Not called after process_kill(), which it must call. */
  void (*on_death)(void *self, bool is_out_of_memory);
} ProcessEvents;

/* $HIPLS_CLANG, else the program beside this one. It need not exist. */
Str process_program(Arena *arena);

/* `rocm_path` is where to look for libclang first. Returns 0 or a negative libuv code. */
int process_start(uv_loop_t *loop, Str rocm_path, ProcessEvents events, Process **result);

/* No event follows. The process frees itself, as the loop runs on. */
void process_kill(Process *self);

void process_ask(Process *self, const char *method, Str params);

/* Resident bytes, and nanoseconds of CPU so far; 0 when the system does not tell. */
size_t process_memory(const Process *self);
uint64_t process_cpu_time(const Process *self);
