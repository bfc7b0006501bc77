#include "builder/run_program.h"

#include "base/map.h"
#include "base/strbuf.h"
#include "project/files/files.h"

#include <signal.h>
#include <uv.h>

enum { TICK_MS = 100, TICKS_BEFORE_KILL = 30, TAIL_BYTES = 4096, LARGEST_LOG = 1 << 30 };

typedef struct {
  const ProgramRun *run;
  uv_process_t process;
  uv_timer_t ticker;
  uv_file log;
  size_t done, total;
  unsigned ticks_since_cancel;
  bool has_exited;
  ProgramResult result;
} Runner;

static char **c_strings(Arena *arena, const StrVec *texts) {
  char **strings = ARENA_ARRAY(arena, char *, texts->len + 1);
  for (size_t i = 0; i < texts->len; i++) strings[i] = (char *)str_copy(arena, texts->items[i]).ptr;
  return strings;
}

static char **environment_with(Arena *arena, const StrVec *variables) {
  StrVec all = {0};
  Map names = {0};
  VEC_EACH (const Str, variable, variables) {
    map_add(arena, &names, str_slice(*variable, 0, str_find_char(*variable, '=')));
    VEC_PUSH(arena, &all, *variable);
  }
  uv_env_item_t *items;
  int count;
  if (uv_os_environ(&items, &count) == 0) {
    for (int i = 0; i < count; i++)
      if (!map_get(&names, str_from(items[i].name)))
        VEC_PUSH(arena, &all, str_format(arena, "%s=%s", items[i].name, items[i].value));
    uv_os_free_environ(items, count);
  }
  return c_strings(arena, &all);
}

/* Takes the last "[3/10]" that begins a line. */
static void read_count(Runner *self) {
  char tail[TAIL_BYTES + 1];
  uint64_t size = file_info(self->run->log).size;
  uv_buf_t buffer = uv_buf_init(tail, TAIL_BYTES);
  uv_fs_t request;
  int length = uv_fs_read(NULL, &request, self->log, &buffer, 1,
                          size > TAIL_BYTES ? (int64_t)(size - TAIL_BYTES) : 0, NULL);
  uv_fs_req_cleanup(&request);
  tail[length > 0 ? length : 0] = '\0';
  for (char *at = tail; (at = strstr(at, "\n["));) {
    size_t done = strtoul(at + 2, &at, 10), total = *at == '/' ? strtoul(at + 1, &at, 10) : 0;
    if (*at != ']' || done > total) continue;
    self->done = done;
    self->total = total;
  }
}

static void finish(Runner *self) {
  uv_close((uv_handle_t *)&self->ticker, NULL);
  uv_close((uv_handle_t *)&self->process, NULL);
}

/* The group gets time to end by itself, as Ninja must stop compilers that are in other groups. */
static void on_tick(uv_timer_t *ticker) {
  Runner *self = ticker->data;
  int group = -self->process.pid;
  const Progress *progress = &self->run->progress;
  if (!self->result.was_cancelled) {
    read_count(self);
    if (!progress->report || progress->report(progress->self, self->done, self->total)) return;
    self->result.was_cancelled = true;
    uv_kill(group, SIGTERM);
    return;
  }
  bool is_late = ++self->ticks_since_cancel >= TICKS_BEFORE_KILL;
  if (is_late) uv_kill(group, SIGKILL);
  if (self->has_exited && (is_late || uv_kill(group, 0) < 0)) finish(self);
}

static void on_exited(uv_process_t *process, int64_t status, int signal) {
  Runner *self = process->data;
  self->has_exited = true;
  self->result.has_succeeded = status == 0 && signal == 0 && !self->result.was_cancelled;
  if (!self->result.was_cancelled) finish(self);
}

static int run_to_end(Arena *arena, Runner *self) {
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return err;
  char **words = c_strings(arena, &self->run->words);
  uv_stdio_container_t streams[] = {
      {UV_IGNORE}, {UV_INHERIT_FD, .data.fd = self->log}, {UV_INHERIT_FD, .data.fd = self->log}};
  uv_process_options_t options = {.exit_cb = on_exited,
                                  .file = words[0],
                                  .args = words,
                                  .env = environment_with(arena, self->run->variables),
                                  .cwd = str_copy(arena, self->run->folder).ptr,
                                  .flags = UV_PROCESS_DETACHED, /* a group that one signal stops */
                                  .stdio_count = COUNT_OF(streams),
                                  .stdio = streams};
  uv_timer_init(&loop, &self->ticker);
  err = uv_spawn(&loop, &self->process, &options);
  self->ticker.data = self->process.data = self;
  if (err < 0)
    finish(self);
  else
    uv_timer_start(&self->ticker, on_tick, TICK_MS, TICK_MS);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return err;
}

ProgramResult program_run(Arena *arena, const ProgramRun *run) {
  StrBuf heading = {arena};
  strbuf_add_char(&heading, '$');
  VEC_EACH (const Str, word, &run->words)
    strbuf_format(&heading, " %s", shell_word(arena, *word).ptr);
  strbuf_add_char(&heading, '\n');
  file_remove(run->log);
  int err = file_write_new(run->log, strbuf_str(&heading), (NewFile){0666});
  if (err < 0) return (ProgramResult){err};

  uv_fs_t request;
  Runner self = {run};
  self.log = uv_fs_open(NULL, &request, run->log.ptr, UV_FS_O_RDWR | UV_FS_O_APPEND, 0, NULL);
  uv_fs_req_cleanup(&request);
  if (self.log < 0) return (ProgramResult){self.log};
  self.result.error = run_to_end(arena, &self);
  uv_fs_close(NULL, &request, self.log, NULL);
  uv_fs_req_cleanup(&request);
  Str text;
  if (file_read_up_to(arena, run->log, LARGEST_LOG, &text) == 0)
    self.result.output = str_skip(text, heading.len);
  return self.result;
}

Str shell_word(Arena *arena, Str word) {
  bool is_plain = word.len > 0;
  for (size_t i = 0; i < word.len; i++)
    is_plain &= is_word_char(word.ptr[i]) || (word.ptr[i] && strchr("-+./:=@%,", word.ptr[i]));
  if (is_plain) return str_copy(arena, word);
  Str inside = str_replace_all(arena, word, STR("'"), STR("'\\''"));
  return str_format(arena, "'%.*s'", STR_ARG(inside));
}
