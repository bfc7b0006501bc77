#include "cli/build.h"

#include "base/path.h"
#include "builder/build_system.h"
#include "builder/run_program.h"
#include "cli/excludes.h"
#include "cli/terminal.h"
#include "project/files/files.h"
#include "report/listing.h"

#include <signal.h>
#include <stdio.h>

static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t caught_signal;

typedef struct {
  ProgressLine line;
  Progress shown;
} BuildTerminal;

void build_take_arguments(Invocation *invocation) {
  if (!flag_given(invocation, BUILD_FLAG_NAME)) return;
  StrVec *operands = &invocation->operands;
  for (size_t i = operands->len - invocation->operands_after_dashes; i < operands->len; i++)
    VEC_PUSH(invocation->arena, &invocation->build_arguments, operands->items[i]);
  operands->len -= invocation->operands_after_dashes;
  if (operands->len == 0) VEC_PUSH(invocation->arena, operands, STR("."));
}

BuildRequest build_request_from(const Invocation *invocation, const Inputs *inputs) {
  return (BuildRequest){
      &inputs->file_set,
      path_resolve(invocation->arena, inputs->cwd, flag_value(invocation, BUILD_FLAG_NAME, "")),
      invocation->build_arguments, .flags = invocation->overrides, .jobs = invocation->jobs};
}

bool build_is_possible(Arena *arena, const BuildRequest *request) {
  Str obstacle = build_obstacle(arena, request);
  if (obstacle.len) complain("%s", obstacle.ptr);
  return obstacle.len == 0;
}

static void on_signal(int number) { caught_signal = number; }

static bool on_progress(void *terminal, size_t done, size_t total) {
  const BuildTerminal *self = terminal;
  if (total && self->shown.report) self->shown.report(self->shown.self, done, total);
  return !caught_signal;
}

static void on_step(void *terminal, Str sentence) {
  BuildTerminal *self = terminal;
  progress_line_clear(&self->line);
  self->line.verb = str_starts_with(sentence, STR("Building")) ? "Building" : "Compiling";
  (void)fprintf(stderr, "%.*s\n", STR_ARG(sentence));
}

BuildResult build_in_terminal(Invocation *invocation, const Inputs *inputs, BuildRequest request) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  struct sigaction earlier[COUNT_OF(STOPPING_SIGNALS)];
  for (size_t i = 0; i < COUNT_OF(STOPPING_SIGNALS); i++) {
    sigaction(STOPPING_SIGNALS[i], NULL, &earlier[i]);
    if (earlier[i].sa_handler != SIG_IGN) sigaction(STOPPING_SIGNALS[i], &action, NULL); /* nohup */
  }
  BuildTerminal terminal = {{"Building"}};
  terminal.shown = progress_line_start(&terminal.line);
  json_t *overrides = overrides_for_root(invocation, project_root(inputs->file_set.walked_project));
  request.overrides = overrides;
  request.progress = (Progress){&terminal, on_progress};
  request.on_step = on_step;
  BuildResult result = build_run(invocation->arena, &request);
  json_decref(overrides);
  progress_line_clear(&terminal.line);
  for (size_t i = 0; i < COUNT_OF(STOPPING_SIGNALS); i++)
    sigaction(STOPPING_SIGNALS[i], &earlier[i], NULL);
  if (!caught_signal) return result;
  complain("the build was stopped%s", request.in_copy ? "" : "; `hipls undo` takes the port back");
  (void)raise(caught_signal);
  return result;
}

static uint32_t offset_of(Arena *arena, Str text, BuildPlace place) {
  Lines lines = lines_index(arena, text);
  if (place.line == 0 || place.line > lines.starts.len) return 0;
  Range line = lines_range(&lines, place.line - 1);
  return place.column && place.column - 1 < line.end - line.start ? line.start + place.column - 1
                                                                  : line.start;
}

void build_attach_findings(Arena *arena, const BuildResult *result, FileSet *file_set) {
  VEC_EACH (const BuildFinding, found, &result->findings) {
    Str path = found->place.path, text = STR("");
    file_set_add_file(arena, file_set, file_set->walked_project, path, shown_path(arena, path));
    VEC_EACH (FileSetItem, file, &file_set->files) {
      if (!str_eq(file->path, path) || file_set_read(arena, file, &text)) continue;
      Finding *finding = ARENA_NEW(arena, Finding);
      uint32_t offset = offset_of(arena, text, found->place);
      *finding =
          (Finding){{offset, line_end(text, offset)}, found->rule, found->severity, found->message};
      VEC_PUSH(arena, &file->compiler_findings, finding);
    }
  }
}

static void list_findings(const Invocation *invocation, const BuildResult *result, int listing) {
  Arena *arena = invocation->arena;
  StrBuf out = {arena};
  VEC_EACH (const BuildFinding, found, &result->findings) {
    if (result->outcome == BUILD_BLOCKED && found->severity != SEVERITY_ERROR) continue;
    BuildPlace place = found->place;
    (wants_colour(invocation, listing) ? list_in_colour : list_as_text)(
        &out, shown_path(arena, place.path),
        (Place){place.line ? place.line : 1, place.column ? place.column : 1},
        &(Finding){.rule = found->rule, found->severity, found->message});
  }
  (listing == STANDARD_OUTPUT ? print_out : print_err)(strbuf_str(&out));
  (void)fflush(stdout);
}

int build_conclude(const Invocation *invocation, const BuildResult *result, int listing) {
  Arena *arena = invocation->arena;
  (void)fflush(stdout);
  tell_problems(arena, &result->repairs);
  if (listing) list_findings(invocation, result, listing);
  ProblemVec products = {0};
  VEC_EACH (const BuildProduct, product, &result->products)
    VEC_PUSH(arena, &products,
             (Problem){product->path, .message = build_product_text(arena, product)});
  if (result->outcome == BUILD_SUCCEEDED) tell_problems(arena, &products);
  print_err(build_result_text(arena, result));
  if (result->outcome == BUILD_BLOCKED)
    print_err(
        str_format(arena, " Its output is in %.*s.", STR_ARG(shown_path(arena, result->log))));
  print_err(STR("\n"));
  return result->outcome == BUILD_SUCCEEDED ? EXIT_DONE
         : result->outcome == BUILD_BLOCKED ? EXIT_FOUND
                                            : EXIT_BAD_USE;
}

void build_tell_next_command(const Invocation *invocation, const Inputs *inputs, Str folder) {
  Arena *arena = invocation->arena;
  if (build_system_top_file(arena, &inputs->file_set, &(StrVec){0}).len == 0) return;
  StrBuf line = {arena};
  strbuf_add(&line, STR("To build it and check its kernels, run: hipls port --write"));
  VEC_EACH (const Str, word, &invocation->common_words)
    strbuf_format(&line, " %s", shell_word(arena, *word).ptr);
  if (flag_given(invocation, "--vendored")) strbuf_add(&line, STR(" --vendored"));
  if (flag_given(invocation, "--no-backup")) strbuf_add(&line, STR(" --no-backup"));
  /* A folder that is there may hold CUDA's build. */
  Str build = path_resolve(arena, folder, STR("build"));
  if (link_info(build).type != FILE_MISSING) build = path_resolve(arena, folder, STR("build-hip"));
  Str shown = str_eq(folder, inputs->cwd) ? STR(".") : shown_path(arena, folder);
  if (str_starts_with(shown, STR("-"))) shown = folder;
  strbuf_format(&line, " " BUILD_FLAG_NAME " %s %s\n",
                shell_word(arena, shown_path(arena, build)).ptr, shell_word(arena, shown).ptr);
  print_err(strbuf_str(&line));
}
