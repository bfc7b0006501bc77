#include "base/path.h"
#include "cli/build.h"
#include "cli/inputs.h"
#include "cli/out_folders.h"
#include "cli/terminal.h"
#include "cli/verify.h"
#include "port/build_scripts.h"
#include "port/diff.h"
#include "port/planner.h"
#include "port/write/in_place.h"
#include "port/write/out_folder.h"
#include "project/files/files.h"
#include "report/colour.h"
#include "report/leftovers.h"
#include "report/listing.h"
#include "report/report.h"

#include <signal.h>

typedef enum { TO_STANDARD_OUTPUT, TO_FILE, TO_DIFF, TO_PLACE, TO_FOLDER } Destination;

typedef struct {
  Invocation *invocation;
  Inputs inputs;
  Destination destination;
  bool renames;
  Str root;
  Str diff_folder; /* names in a diff start here */
  OutFolder out;
  bool output_in_colour, messages_in_colour;
  ProgressLine progress;
  StrBuf output;                           /* for -o */
  size_t unwritten_files, unwritten_fixes; /* where --out keeps the user's file */
  RepairResult compiled;
  bool builds;
  bool is_written;
  uint64_t time; /* of the port in the journal */
} Port;

typedef struct {
  Str output, messages;
  Str out_path; /* with --out: the source's path, as renamed, to which `output` belongs */
  int mode;
  size_t fixes;
} Ported;

static Str final_path(const Change *change) {
  return change->new_path.len ? change->new_path : change->path;
}

static Str diff_of(Arena *arena, const Port *self, const Change *change) {
  if (change_is_empty(change)) return STR("");
  Str name = STR("stdin"), new_name = name;
  if (change->path.len) {
    name = path_relative(arena, self->diff_folder, change->path);
    new_name = path_relative(arena, self->diff_folder, final_path(change));
  }
  StrBuf diff = {arena};
  if (self->renames) diff_write_git_header(&diff, name, new_name, change->is_new);
  Patch whole = {0}; /* no line of a UTF-16 file stays as it is */
  VEC_PUSH(arena, &whole.edits, (TextEdit){{0, (uint32_t)change->utf16.len}, change->after});
  diff_write_file(&diff, name, new_name, change_bytes_before(change),
                  change->utf16.len ? &whole : &change->patch);
  return self->output_in_colour ? diff_in_colour(arena, strbuf_str(&diff)) : strbuf_str(&diff);
}

/* Does all that needs no order. The result is in `kept`. */
static Ported *route_change(const Port *self, Arena *scratch, Arena *kept, const Change *change) {
  Ported *result = ARENA_NEW(kept, Ported);
  if (self->destination <= TO_FILE) {
    result->output = str_copy(kept, change->after);
  } else if (self->destination == TO_DIFF) {
    result->output = str_copy(kept, diff_of(scratch, self, change));
  } else if (self->destination == TO_FOLDER) {
    FileInfo source = file_info(change->path);
    *result =
        (Ported){str_copy(kept, change->after), .out_path = str_copy(kept, final_path(change)),
                 .mode = source.type == FILE_REGULAR ? source.mode : 0666, .fixes = change->fixes};
  }
  return result;
}

/* Files on disk get their ported names and positions. */
static LeftoverStyle leftover_style(Arena *arena, const Port *self, const FileResult *ported) {
  LeftoverStyle style = {ported->file->shown, .in_colour = self->messages_in_colour};
  Str path = final_path(&ported->change);
  if (self->destination == TO_FILE)
    style.name = flag_value(self->invocation, "-o", "");
  else if (self->destination == TO_FOLDER)
    style.name = path_resolve(arena, flag_value(self->invocation, "--out", ""),
                              path_relative(arena, self->inputs.file_set.base, path));
  else if (self->destination == TO_PLACE && ported->change.new_path.len)
    style.name = path_resolve(arena, path_folder(style.name), path_name(path));
  style.in_ported_text = self->destination != TO_STANDARD_OUTPUT && self->destination != TO_DIFF;
  return style;
}

static void *inspect(void *port, Arena *scratch, Arena *kept, const FileResult *ported) {
  const Port *self = port;
  if (ported->unreadable) return NULL;
  Ported *result = route_change(self, scratch, kept, &ported->change);
  if (ported->analysis && ported->analysis->findings.len)
    result->messages =
        str_copy(kept, leftovers_text(scratch, ported, leftover_style(scratch, self, ported)));
  return result;
}

static void collect(void *port, const FileSetItem *file, void *ported) {
  Port *self = port;
  const Ported *result = ported;
  (void)file;
  if (result->out_path.len == 0 && result->output.len) progress_line_clear(&self->progress);
  if (result->messages.len) progress_line_clear(&self->progress);
  if (result->out_path.len) {
    bool is_placed = out_folder_add(&self->out, result->out_path, result->output, result->mode);
    self->unwritten_files += !is_placed && result->fixes;
    self->unwritten_fixes += is_placed ? 0 : result->fixes;
  } else if (flag_given(self->invocation, "-o")) {
    strbuf_add(&self->output, result->output);
  } else {
    print_out(result->output);
  }
  print_err(result->messages);
}

static WriteResult write_in_place(const Port *self, const Plan *plan) {
  Arena *arena = self->invocation->arena;
  Transaction transaction = {journal_root_for(arena, self->root), .time = self->time,
                             .jobs = self->invocation->jobs};
  in_place_writes(arena, &plan->changes, !flag_given(self->invocation, "--no-backup"),
                  &transaction.writes);
  return transaction_commit(arena, &transaction);
}

static WriteResult write_out_folder(Port *self) {
  Arena *arena = self->invocation->arena;
  WriteResult result = out_folder_write(&self->out, self->invocation->jobs);
  if (result.failures.len) return result;
  out_folders_remember(arena, self->root, self->out.to);
  out_folders_remember(arena, project_find_root(arena, self->inputs.cwd, self->inputs.cwd),
                       self->out.to);
  return result;
}

/* Ctrl-C waits for the few moments in which the tree is half ported. */
static WriteResult write_file_set(Port *self, const Plan *plan) {
  sigset_t held, earlier;
  sigemptyset(&held);
  sigaddset(&held, SIGINT);
  sigaddset(&held, SIGTERM);
  sigaddset(&held, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &held, &earlier);
  WriteResult result =
      self->destination == TO_PLACE ? write_in_place(self, plan) : write_out_folder(self);
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  return result;
}

/* "2 findings left", and never "0 findings left" while a file is not ported or does not compile. */
static Str leftover_words(Arena *arena, size_t findings, size_t unported_count,
                          const RepairResult *compiled) {
  Str left = str_format(arena, "%s left", str_count(arena, findings, "finding", "findings").ptr);
  size_t failing = compiled->units - compiled->compiled - compiled->unchecked;
  if (unported_count == 0 && findings == 0 && failing)
    return str_count(arena, failing, "translation unit has errors",
                     "translation units have errors");
  if (unported_count == 0) return left;
  Str files = str_format(arena, "%s not ported",
                         str_count(arena, unported_count, "file is", "files are").ptr);
  return findings ? str_format(arena, "%s, and %s", left.ptr, files.ptr) : files;
}

static void tell_summary(const Port *self, const Plan *plan, size_t unported_count) {
  Arena *arena = self->invocation->arena;
  const OutFolder *out = &self->out;
  size_t files = 0, changed = plan->changed - self->unwritten_files;
  VEC_EACH (const FileSetItem, file, &self->inputs.file_set.files) files += !file->is_bystander;
  if (out->left_out)
    complain("%s of other kinds not copied; --all-files copies them",
             str_count(arena, out->left_out, "file", "files").ptr);
  bool has_written = self->destination == TO_PLACE ? plan->changes.len > 0 : out->writes.len > 0;
  complain(
      "%s in %zu of %s; %s%s",
      str_count(arena, plan->fixes - self->unwritten_fixes, "fix", "fixes").ptr, changed,
      str_count(arena, files > changed ? files : changed, "file", "files").ptr,
      leftover_words(arena, plan->left, unported_count + out->conflicts.len, &self->compiled).ptr,
      has_written ? "; `hipls undo` takes it back" : "");
}

static void tell_build_scripts(const Port *self, const UnportedVec *unported) {
  Arena *arena = self->invocation->arena;
  BuildScriptVec scripts = build_scripts_check(arena, &self->inputs.file_set, unported);
  StrBuf out = {arena};
  VEC_EACH (const BuildScript, script, &scripts) {
    Lines lines = lines_index(arena, script->text);
    VEC_EACH (Finding *const, finding, &script->findings)
      (self->messages_in_colour ? list_in_colour : list_as_text)(
          &out, shown_path(arena, script->path), place_of(&lines, (*finding)->range.start),
          *finding);
  }
  print_err(strbuf_str(&out));
}

/* Says what became of the port, after the findings. Returns the exit status. */
static int conclude(const Port *self, const Plan *plan, const WriteResult *written) {
  Arena *arena = self->invocation->arena;
  UnportedVec unported = unported_files(arena, &self->inputs.file_set, self->invocation->jobs);
  tell_build_scripts(self, &unported);
  tell_problems(arena, &plan->notes);
  if (plan->fixes || plan->left) inputs_tell_assumptions(&self->inputs);
  inputs_tell_newer_rocm(arena, &self->inputs);
  inputs_tell_omissions(arena, &self->inputs, &unported);
  bool has_gaps = tell_problems(arena, &plan->skipped) || self->inputs.has_gaps;
  if (tell_problems(arena, &written->failures))
    return complain("no file was changed, because some of the port could not be written");
  tell_problems(arena, &written->notes);
  tell_problems(arena, &self->out.notes);
  has_gaps |= tell_problems(arena, &self->out.conflicts);
  if (self->destination >= TO_PLACE)
    tell_summary(self, plan, unported.len + plan->unreadable + self->inputs.file_set.problems.len);
  return has_gaps ? EXIT_BAD_USE : EXIT_DONE;
}

static int port_all(Port *self) {
  Invocation *invocation = self->invocation;
  Arena *arena = invocation->arena;
  const FileSet *file_set = &self->inputs.file_set;
  Plan plan = plan_port(
      arena, file_set,
      &(PlanRequest){.with_review = str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                     .renames = self->renames,
                     .inlines_support = !self->inputs.has_many_files,
                     .is_streamed = self->destination != TO_PLACE,
                     .jobs = invocation->jobs,
                     .progress = progress_line_start(&self->progress),
                     .watcher = {self, inspect, collect},
                     .prints_text = self->destination <= TO_FILE || file_set->base.len == 0,
                     .stays_in_base = self->destination == TO_FOLDER});
  progress_line_clear(&self->progress);

  VEC_EACH (const Change, header, &plan.changes)
    if (self->destination != TO_PLACE &&
        (path_is_within(header->path, file_set->base) || !change_is_empty(header)))
      collect(self, NULL, route_change(self, arena, arena, header));
  WriteResult written =
      self->destination >= TO_PLACE ? write_file_set(self, &plan) : (WriteResult){0};
  self->is_written = self->destination >= TO_PLACE && written.failures.len == 0;
  bool has_output = true;
  if (flag_given(invocation, "-o") && (self->inputs.has_many_files || plan.skipped.len == 0))
    has_output = write_output(arena, flag_value(invocation, "-o", ""), strbuf_str(&self->output));
  if (self->destination == TO_DIFF && plan.changed && file_set->base.len &&
      !str_eq(self->diff_folder, self->inputs.cwd))
    complain("the patch applies in %.*s", STR_ARG(self->diff_folder));
  int status = conclude(self, &plan, &written);
  if (self->is_written && !self->builds)
    build_tell_next_command(invocation, &self->inputs,
                            self->destination == TO_FOLDER ? self->out.to : file_set->base);
  return has_output ? status : EXIT_BAD_USE;
}

static bool has_header_style(const Inputs *inputs) {
  VEC_EACH (Project *const, project, &inputs->projects)
    if (project_settings(*project)->options.header_style) return true;
  return false;
}

/* NULL if the flags go together. */
static const char *misuse_of(const Port *self) {
  const Invocation *invocation = self->invocation;
  bool diffs = flag_given(invocation, "--diff"), writes = flag_given(invocation, "--write");
  bool copies = flag_given(invocation, "--out");
  if (diffs + writes + copies > 1) return "choose one of --diff, --write and --out";
  if (flag_given(invocation, "-o") && (writes || copies))
    return "-o names one file, and does not go with --write or --out";
  if (self->destination <= TO_FILE && self->inputs.has_many_files)
    return "a port of several files needs --diff, --write or --out DIR";
  if (map_get(&self->inputs.file_set.listed, STR("")) &&
      (writes || copies || self->renames || self->inputs.has_many_files))
    return "standard input is ported by itself, to standard output";
  if (self->renames && self->destination <= TO_FILE)
    return "--rename needs --diff, --write or --out DIR";
  if (self->renames && has_header_style(&self->inputs))
    return "--rename does not go with the header style, because nvcc cannot compile .hip files";
  if (flag_given(invocation, "--verify") && flag_given(invocation, "--no-verify"))
    return "choose one of --verify and --no-verify";
  if (self->builds && !writes)
    return "--build needs --write; `hipls check --build DIR` builds a copy instead";
  if (flag_given(invocation, "--force") && !copies) return "--force needs --out DIR";
  if (flag_given(invocation, "--all-files") && !copies) return "--all-files needs --out DIR";
  return NULL;
}

/* `git apply` takes the names in git's own form from the top of the checkout. */
static Str diff_folder(Arena *arena, const Port *self) {
  Str top =
      self->renames || has_header_style(&self->inputs) ? self->root : self->inputs.file_set.base;
  for (Str folder = top; self->renames && folder.len > 1; folder = path_folder(folder))
    if (link_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING) return folder;
  return path_is_within(top, self->inputs.cwd) ? self->inputs.cwd : top;
}

/* False, after saying why, when no work should be done. */
static bool prepare(Port *self) {
  Arena *arena = self->invocation->arena;
  FileSet *file_set = &self->inputs.file_set;
  Str out = flag_value(self->invocation, "--out", "");
  if (!inputs_gather(&self->inputs, self->invocation)) return false;
  const char *misuse = misuse_of(self);
  if (misuse) {
    complain("%s", misuse);
    return false;
  }
  BuildRequest build = build_request_from(self->invocation, &self->inputs);
  if (self->builds && !build_is_possible(arena, &build)) return false;
  if (self->destination <= TO_DIFF && inputs_hold_output(&self->inputs)) return false;

  self->root = inputs_root(arena, &self->inputs);
  self->diff_folder = diff_folder(arena, self);
  if (self->renames && self->destination != TO_FOLDER &&
      !strvec_contains(&file_set->folders, self->root))
    VEC_EACH (Project *const, project, &self->inputs.projects)
      if (str_eq(project_root(*project), self->root))
        file_set_add_bystanders(arena, file_set, *project);
  if (self->destination != TO_FOLDER) return true;
  self->out = (OutFolder){arena, file_set, path_resolve(arena, self->inputs.cwd, out),
                          flag_given(self->invocation, "--all-files"),
                          flag_given(self->invocation, "--force")};
  const char *failure = out_folder_open(&self->out, self->root);
  if (failure) complain("--out %s: %s", out.ptr, failure);
  return !failure;
}

static int check_and_port(Port *self) {
  Invocation *invocation = self->invocation;
  bool is_filter = map_get(&self->inputs.file_set.listed, STR("")) != NULL;
  if (flag_given(invocation, "--verify") ||
      (!is_filter && !flag_given(invocation, "--no-verify"))) {
    self->compiled = verify_file_set(invocation, &self->inputs.file_set);
    return verify_conclude(invocation, &self->compiled, port_all(self));
  }
  int status = port_all(self);
  if (self->destination >= TO_PLACE)
    print_err(
        STR("Nothing was compiled. Without --no-verify, hipls checks the port with Clang.\n"));
  return status;
}

/* The check has only guessed the build's flags, and the build will show which errors are real. */
static void drop_compile_errors(FileSet *file_set) {
  VEC_EACH (FileSetItem, file, &file_set->files) {
    FindingVec *findings = &file->compiler_findings;
    size_t kept = 0;
    VEC_EACH (Finding *const, finding, findings)
      if ((*finding)->severity != SEVERITY_ERROR || (*finding)->fixes.len)
        findings->items[kept++] = *finding;
    findings->len = kept;
  }
}

static int port_and_build(Port *self) {
  Invocation *invocation = self->invocation;
  BuildRequest request = build_request_from(invocation, &self->inputs);
  request.is_ported = true;
  request.port_time = self->time = journal_clock();
  request.with_review = str_is(flag_value(invocation, "--fixes", "safe"), "all");
  request.with_backups = !flag_given(invocation, "--no-backup");
  request.checks_failures_only = flag_given(invocation, "--no-verify");
  if (!request.checks_failures_only) verify_file_set(invocation, &self->inputs.file_set);
  drop_compile_errors(&self->inputs.file_set);
  int status = port_all(self);
  if (!self->is_written) return status;
  BuildResult result = build_in_terminal(invocation, &self->inputs, request);
  int built = build_conclude(invocation, &result, STANDARD_ERROR);
  return built == EXIT_DONE ? status : built;
}

static int run(Invocation *invocation) {
  build_take_arguments(invocation);
  bool names_file = flag_given(invocation, "-o");
  Port self = {invocation,
               .destination = flag_given(invocation, "--diff")    ? TO_DIFF
                              : flag_given(invocation, "--write") ? TO_PLACE
                              : flag_given(invocation, "--out")   ? TO_FOLDER
                              : names_file                        ? TO_FILE
                                                                  : TO_STANDARD_OUTPUT,
               .renames = flag_given(invocation, "--rename"),
               .output_in_colour = !names_file && wants_colour(invocation, STANDARD_OUTPUT),
               .messages_in_colour = wants_colour(invocation, STANDARD_ERROR),
               .progress = {"Porting"},
               .output = {invocation->arena},
               .builds = flag_given(invocation, BUILD_FLAG_NAME)};
  int status = EXIT_BAD_USE;
  if (prepare(&self)) status = self.builds ? port_and_build(&self) : check_and_port(&self);
  inputs_free(&self.inputs);
  return status;
}

static const Flag FLAGS[] = {
    {"-o", FLAG_VALUE, "FILE",
     "write the ported text or the patch to this file, which may be the input"},
    {"--diff", FLAG_SWITCH, NULL, "print a patch instead of the ported text"},
    {"--write", FLAG_SWITCH, NULL, "port in place, and keep each original as FILE" BACKUP_SUFFIX},
    {"--no-backup", FLAG_SWITCH, NULL,
     "with --write: no " BACKUP_SUFFIX " files; undo still works"},
    {BUILD_FLAG_NAME, FLAG_VALUE, "DIR",
     "with --write: also build in DIR, and check the kernels; words after -- go to CMake or make"},
    {"--out", FLAG_VALUE, "DIR", "write the ported sources and build files to this folder"},
    {"--all-files", FLAG_SWITCH, NULL, "with --out: also copy the project's other files"},
    {"--force", FLAG_SWITCH, NULL, "with --out: overwrite files that you wrote or edited there"},
    {"--rename", FLAG_SWITCH, NULL, "rename .cu to .hip, in includes and build files too"},
    {"--fixes", FLAG_VALUE, "safe|all", "`all` adds the fixes that need review (default: safe)"},
    {"--no-verify", FLAG_SWITCH, NULL,
     "port the text alone, without checking or repairing it with Clang"},
    {"--verify", FLAG_SWITCH, NULL, "fail unless Clang is there and finds no error in the port"},
    VENDORED_FLAG,
    COLOR_FLAG,
    {0},
};

const Command command_port = {"port", "PATH...",
                              "Port files or folders to HIP; `-` is standard input.", FLAGS, run};
