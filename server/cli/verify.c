#include "cli/verify.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "cli/terminal.h"
#include "compiler/diagnostics/check_unit.h"
#include "project/files/files.h"
#include "project/toolchain/rocm.h"
#include "report/listing.h"

#include <stdio.h>

typedef struct Verifier Verifier;

typedef struct {
  Verifier *verifier;
  TreeFile *file;
  Str path; /* made up for standard input */
  FindingVec findings;
  Lines lines;
  bool is_covered; /* a header that some unit has included */
} Subject;

struct Verifier {
  Arena *arena;
  uv_loop_t *loop;
  Pool *pool;
  const json_t *overrides;
  bool with_review;
  Map workshops, subject_by_path, listed;
  VEC(Subject) subjects;
  VEC(Subject *) queue;
  size_t started, finished, most_at_once;
  ProgressLine line;
  Progress progress;
  Verification result;
};

static ProjectThread *project_thread_of(Verifier *self, const Project *project) {
  void **slot = map_slot(self->arena, &self->workshops, project_root(project));
  if (!*slot)
    *slot =
        project_thread_new(self->loop, project_root(project), self->overrides, self->with_review);
  return *slot;
}

/* Many units may meet the same fault in a header. */
static void keep_finding(Verifier *self, Subject *subject, const PortedFile *ported_file,
                         const Finding *finding) {
  Arena *arena = self->arena;
  Str key = str_format(arena, "%s:%u:%.*s", subject->path.ptr, finding->range.start,
                       STR_ARG(finding->message));
  if (!map_add(arena, &self->listed, key)) return;
  Finding *copy = ARENA_NEW(arena, Finding);
  *copy = (Finding){finding->range, finding->rule, finding->severity,
                    str_copy(arena, finding->message)};
  VEC_PUSH(arena, &subject->findings, copy);
  if (!subject->lines.text.ptr)
    subject->lines = lines_index(arena, str_copy(arena, ported_file->text));
}

/* A fault in a header stands on its own line if the header is being checked too. */
static void keep_findings(Verifier *self, Subject *subject, const PreviewResult *result) {
  VEC_EACH (const PreviewFinding, each, &result->findings) {
    Subject *origin = map_get(&self->subject_by_path, each->origin->path);
    if (origin && each->there)
      keep_finding(self, origin, each->origin, each->there);
    else if (!origin && each->here)
      keep_finding(self, subject, result->ported_file, each->here);
  }
}

static void keep_own_names(Verifier *self, const PreviewResult *result) {
  VEC_EACH (const PortedFile *const, ported_file, &result->ported_files) {
    Subject *subject = map_get(&self->subject_by_path, (*ported_file)->path);
    if (!subject) continue;
    subject->is_covered = true;
    VEC_EACH (const Range, name, &(*ported_file)->own_names)
      VEC_PUSH(self->arena, &subject->file->own_names, *name);
  }
}

static void start_more(Verifier *self);

static void on_previewed(void *context, Preview *preview) {
  Subject *subject = context;
  Verifier *self = subject->verifier;
  const PreviewResult *result = preview_result(preview);
  self->result.units += result->verdict != VERDICT_NOT_PARSED;
  self->result.parsed += result->verdict == VERDICT_NO_ERRORS;
  if (result->verdict == VERDICT_UNAVAILABLE && !self->result.unavailable.len)
    self->result.unavailable = str_copy(self->arena, result->why);
  if (result->is_out_of_memory)
    self->result.unavailable =
        STR("Clang ran out of memory. Free some memory, or run fewer jobs at once with --jobs.");
  keep_findings(self, subject, result);
  keep_own_names(self, result);
  preview_free(preview);
  self->finished++;
  if (self->progress.report)
    self->progress.report(self->progress.self, self->finished, self->queue.len);
  start_more(self);
}

static void start(Verifier *self, Subject *subject) {
  Arena scratch = {0};
  TreeFile *file = subject->file;
  Str text;
  if (tree_read(file->path.len ? &scratch : self->arena, file, &text)) {
    self->finished++; /* the command itself says why */
  } else {
    if (file->path.len == 0) file->text = text;
    preview_start(self->pool, project_thread_of(self, file->project),
                  &(PreviewRequest){subject->path, text, .is_thorough = true,
                                    .on_done = on_previewed, .self = subject});
  }
  arena_release(&scratch);
}

static void start_more(Verifier *self) {
  while (self->started < self->queue.len && self->started - self->finished < self->most_at_once)
    start(self, self->queue.items[self->started++]);
}

static bool is_unit(const Subject *subject) { return file_kind(subject->path) <= FILE_HOST_UNIT; }

static void list_subjects(Verifier *self, Tree *tree) {
  VEC_EACH (TreeFile, file, &tree->files)
    if (!file->is_bystander && !is_build_file(file->path))
      VEC_PUSH(self->arena, &self->subjects,
               (Subject){self, file,
                         file->path.len ? str_copy(self->arena, file->path)
                                        : path_resolve(self->arena, current_folder(self->arena),
                                                       STR("<stdin>.cu"))});
  VEC_EACH (Subject, subject, &self->subjects)
    map_put(self->arena, &self->subject_by_path, subject->path, subject);
}

/* The units, and then the headers that were named by themselves and that no unit has included. */
static void run_all(Verifier *self, const Tree *tree) {
  for (int round = 0; round < 2; round++) {
    VEC_EACH (Subject, subject, &self->subjects)
      if (round == 0 ? is_unit(subject)
                     : !is_unit(subject) && !subject->is_covered &&
                           !path_is_within_any(subject->path, &tree->folders))
        VEC_PUSH(self->arena, &self->queue, subject);
    start_more(self);
    uv_run(self->loop, UV_RUN_DEFAULT);
  }
}

static int compare_findings(const void *left, const void *right) {
  const Finding *a = *(Finding *const *)left, *b = *(Finding *const *)right;
  return a->range.start != b->range.start ? compare_sizes(a->range.start, b->range.start)
                                          : str_compare(a->message, b->message);
}

static void deliver(Verifier *self, bool lists_by_itself, bool in_colour) {
  StrBuf listing = {self->arena};
  VEC_EACH (Subject, subject, &self->subjects) {
    VEC_SORT(&subject->findings, compare_findings);
    if (!lists_by_itself) subject->file->compiler_findings = subject->findings;
    VEC_EACH (Finding *const, finding, &subject->findings)
      if (lists_by_itself)
        (in_colour ? list_in_colour
                   : list_as_text)(&listing, subject->file->shown,
                                   place_of(&subject->lines, (*finding)->range.start), *finding);
  }
  self->result.listing = strbuf_str(&listing);
}

Verification verify_tree(Invocation *invocation, Tree *tree, bool lists_by_itself) {
  if (!flag_given(invocation, "--verify")) return (Verification){0};
  uv_loop_t loop;
  int err = uv_loop_init(&loop);
  if (err < 0) return (Verification){true, .unavailable = str_from(uv_strerror(err))};
  Str rocm = rocm_trusted(
      invocation->arena, invocation->overrides,
      tree->files.len ? project_settings(tree->files.items[0].project)->rocm_path : STR(""));
  unsigned jobs = invocation->jobs ? invocation->jobs : uv_available_parallelism();
  Verifier self = {invocation->arena,
                   &loop,
                   pool_new(&loop, &(PoolOptions){rocm, jobs}),
                   invocation->overrides,
                   str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                   .most_at_once = jobs + 1,
                   .line = {"Verifying"},
                   .result = {true}};
  self.progress = progress_line_start(&self.line);
  list_subjects(&self, tree);
  run_all(&self, tree);
  progress_line_clear(&self.line);
  deliver(&self, lists_by_itself, wants_colour(invocation, STANDARD_ERROR));

  VEC_EACH (const MapEntry, entry, &self.workshops) project_thread_release(entry->value);
  pool_close(self.pool);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  return self.result;
}

int verify_conclude(const Verification *self, int status) {
  if (!self->was_asked_for) return status;
  (void)fflush(stdout);
  print_err(self->listing);
  if (self->unavailable.len) return complain("cannot verify. %.*s", STR_ARG(self->unavailable));
  (void)fprintf(stderr, "%zu of %zu translation units parse as HIP\n", self->parsed, self->units);
  return status == EXIT_DONE && self->parsed < self->units ? EXIT_FOUND : status;
}
