#include "base/path.h"
#include "cli/build.h"
#include "cli/inputs.h"
#include "cli/terminal.h"
#include "cli/verify.h"
#include "port/build_scripts.h"
#include "report/report.h"
#include "report/sarif.h"

typedef enum { AS_TEXT, AS_JSON, AS_SARIF } Format;

typedef struct {
  Arena *arena;
  Inputs inputs;
  Format format;
  Severity fails_at;
  Str root;
  bool in_colour;
  ProgressLine progress;
  ProblemVec skipped;
  bool has_listed, has_failure;
} Check;

typedef struct {
  const char *unreadable;
  Str listing;
  bool fails;
} Checked;

/* `analysis` is NULL for findings that have no fixes. */
static void list_findings(const Check *self, Arena *scratch, Arena *kept, const FileSetItem *file,
                          Str text, const FindingVec *findings, const Analysis *analysis,
                          Checked *result) {
  Lines lines = lines_index(scratch, text);
  SarifFile sarif = {self->root, file->path, &lines, analysis};
  StrBuf out = {scratch};
  VEC_EACH (Finding *const, each, findings) {
    const Finding *finding = *each;
    if (finding->severity == SEVERITY_OFF) continue;
    result->fails |= finding->severity <= self->fails_at;
    if (self->format == AS_TEXT) {
      (self->in_colour ? list_in_colour : list_as_text)(
          &out, file->shown, place_of(&lines, finding->range.start), finding);
      continue;
    }
    strbuf_add(&out, STR(",\n  "));
    list_json(&out, self->format == AS_JSON ? finding_json(scratch, file->shown, &lines, finding)
                                            : sarif_result(scratch, &sarif, finding));
  }
  result->listing = str_copy(kept, strbuf_str(&out));
}

static void *check_file(void *argument, Arena *scratch, Arena *kept, size_t index) {
  const Check *self = argument;
  const FileSetItem *file = &self->inputs.file_set.files.items[index];
  Checked *result = ARENA_NEW(kept, Checked);
  Str text;
  result->unreadable = file_set_read(scratch, file, &text);
  if (result->unreadable) return result;
  const Analysis *analysis = file_set_analyze(scratch, file, text);
  if (analysis->findings.len)
    list_findings(self, scratch, kept, file, text, &analysis->findings, analysis, result);
  return result;
}

static void print_listing(Check *self, Str listing) {
  if (listing.len == 0) return;
  progress_line_clear(&self->progress);
  bool is_first_element = self->format != AS_TEXT && !self->has_listed;
  print_out(str_skip(listing, is_first_element)); /* the first needs no comma */
  self->has_listed = true;
}

static void print_file(void *argument, size_t index, void *checked) {
  Check *self = argument;
  const Checked *result = checked;
  const FileSetItem *file = &self->inputs.file_set.files.items[index];
  if (result->unreadable)
    VEC_PUSH(self->arena, &self->skipped,
             (Problem){file->path, .message = str_from(result->unreadable)});
  self->has_failure |= result->fails;
  print_listing(self, result->listing);
}

/* Like all that is not ported, they leave the exit status alone. */
static void print_build_scripts(Check *self, const UnportedVec *unported) {
  Arena *arena = self->arena;
  BuildScriptVec scripts = build_scripts_check(arena, &self->inputs.file_set, unported);
  VEC_EACH (const BuildScript, script, &scripts) {
    Checked result = {0};
    list_findings(self, arena, arena, &(FileSetItem){script->path, shown_path(arena, script->path)},
                  script->text, &script->findings, NULL, &result);
    print_listing(self, result.listing);
  }
}

static Str json_closing(Arena *arena, const UnportedVec *unported) {
  JsonWriter list = {{arena}};
  begin_array(&list, NULL);
  VEC_EACH (const Unported, file, unported)
    put_unported(&list, shown_path(arena, file->path), file);
  end_array(&list);
  return str_format(arena, "\n], \"unported\": %.*s}\n", STR_ARG(json_written(&list)));
}

static int check_all(Check *self, unsigned jobs) {
  Arena *arena = self->arena;
  self->root = inputs_root(arena, &self->inputs);
  if (!project_is_marked(arena, self->root) && path_is_within(self->root, self->inputs.cwd))
    self->root = self->inputs.cwd;
  if (self->format == AS_JSON) print_out(STR("{\"version\": 1, \"findings\": ["));
  if (self->format == AS_SARIF) print_out(sarif_opening(arena, self->root));
  batch_run(&(Batch){self, check_file, print_file, progress_line_start(&self->progress),
                     file_set_work_order(arena, &self->inputs.file_set)},
            self->inputs.file_set.files.len, jobs);
  progress_line_clear(&self->progress);
  UnportedVec unported = unported_files(arena, &self->inputs.file_set, jobs);
  print_build_scripts(self, &unported);
  if (self->format == AS_JSON) print_out(json_closing(arena, &unported));
  if (self->format == AS_SARIF)
    print_out(sarif_closing(arena, self->root, &self->skipped, &unported));
  if (self->has_listed) inputs_tell_assumptions(&self->inputs);
  inputs_tell_newer_rocm(arena, &self->inputs);
  inputs_tell_omissions(arena, &self->inputs, &unported);
  if (tell_problems(arena, &self->skipped) || self->inputs.has_gaps) return EXIT_BAD_USE;
  return self->has_failure ? EXIT_FOUND : EXIT_DONE;
}

static int verify_and_check(Check *self, Invocation *invocation) {
  if (!flag_given(invocation, "--verify")) return check_all(self, invocation->jobs);
  RepairResult compiled = verify_file_set(invocation, &self->inputs.file_set);
  return verify_conclude(invocation, &compiled, check_all(self, invocation->jobs));
}

/* As text, the build's findings come last, where a person looks for them. */
static int build_and_check(Check *self, Invocation *invocation) {
  BuildRequest request = build_request_from(invocation, &self->inputs);
  request.in_copy = true;
  if (!build_is_possible(self->arena, &request)) return EXIT_BAD_USE;
  BuildResult result = build_in_terminal(invocation, &self->inputs, request);
  if (self->format != AS_TEXT) build_attach_findings(self->arena, &result, &self->inputs.file_set);
  VEC_EACH (const BuildFinding, finding, &result.findings)
    self->has_failure |= finding->severity <= self->fails_at;
  int status = verify_and_check(self, invocation);
  int built = build_conclude(invocation, &result, self->format == AS_TEXT ? STANDARD_OUTPUT : 0);
  return built > status ? built : status;
}

static int run(Invocation *invocation) {
  build_take_arguments(invocation);
  Str fail_on = flag_value(invocation, "--fail-on", "warning");
  Str format = flag_value(invocation, "--format", "text");
  Check self = {invocation->arena,
                .format = str_is(format, "json")    ? AS_JSON
                          : str_is(format, "sarif") ? AS_SARIF
                                                    : AS_TEXT,
                .fails_at = str_is(fail_on, "error") ? SEVERITY_ERROR
                            : str_is(fail_on, "any") ? SEVERITY_HINT
                                                     : SEVERITY_WARNING,
                .in_colour = wants_colour(invocation, STANDARD_OUTPUT), .progress = {"Checking"}};
  int status = EXIT_BAD_USE;
  if (inputs_gather(&self.inputs, invocation))
    status = (flag_given(invocation, BUILD_FLAG_NAME) ? build_and_check
                                                      : verify_and_check)(&self, invocation);
  inputs_free(&self.inputs);
  return status;
}

static const Flag FLAGS[] = {
    {"--format", FLAG_VALUE, "text|json|sarif", "how to print the findings (default: text)"},
    {"--fail-on", FLAG_VALUE, "error|warning|any",
     "the findings that make the exit status 1 (default: warning)"},
    {"--verify", FLAG_SWITCH, NULL, "also check the port with Clang, and list its errors"},
    {BUILD_FLAG_NAME, FLAG_VALUE, "DIR",
     "also port and build a copy in DIR, and check the kernels; words after -- go to CMake or "
     "make"},
    VENDORED_FLAG,
    COLOR_FLAG,
    {0},
};

const Command command_check = {"check", "PATH...", "List what needs porting, and what will break.",
                               FLAGS, run};
