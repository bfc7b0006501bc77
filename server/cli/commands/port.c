#include "base/path.h"
#include "cli/inputs.h"
#include "cli/terminal.h"
#include "cli/verify.h"
#include "port/diff.h"
#include "port/write/in_place.h"
#include "port/write/out_folder.h"
#include "project/files/files.h"
#include "report/colour.h"
#include "report/leftovers.h"

typedef enum { TO_STANDARD_OUTPUT, TO_FILE, TO_DIFF, TO_PLACE, TO_FOLDER } Destination;

typedef struct {
  Invocation *invocation;
  Inputs inputs;
  Destination destination;
  bool renames;
  Str root;
  Str diff_folder; /* names in a diff start here */
  Mirror mirror;
  bool output_in_colour, messages_in_colour;
  ProgressLine progress;
  StrBuf output; /* for -o */
  ProblemVec failures;
} Port;

typedef struct {
  Str output, messages;
  Problem failure;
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
  diff_write_renamed(&diff, name, new_name, change->before, &change->patch);
  return self->output_in_colour ? diff_in_colour(arena, strbuf_str(&diff)) : strbuf_str(&diff);
}

/* Does all that needs no order. The result is in `kept`. */
static Ported *deliver(const Port *self, Arena *scratch, Arena *kept, const Change *change) {
  Ported *result = ARENA_NEW(kept, Ported);
  if (self->destination <= TO_FILE) {
    result->output = str_copy(kept, change->after);
  } else if (self->destination == TO_DIFF) {
    result->output = str_copy(kept, diff_of(scratch, self, change));
  } else if (self->destination == TO_FOLDER) {
    const char *failure =
        mirror_write(scratch, &self->mirror, final_path(change), change->path, change->after);
    if (failure)
      result->failure = (Problem){mirror_path(kept, &self->mirror, final_path(change)),
                                  .message = str_from(failure)};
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
                              path_relative(arena, self->mirror.from, path));
  else if (self->destination == TO_PLACE && ported->change.new_path.len)
    style.name = path_resolve(arena, path_folder(style.name), path_name(path));
  style.in_ported_text = self->destination != TO_STANDARD_OUTPUT && self->destination != TO_DIFF;
  return style;
}

static void *inspect(void *port, Arena *scratch, Arena *kept, const FileResult *ported) {
  const Port *self = port;
  if (ported->unreadable) return NULL;
  Ported *result = deliver(self, scratch, kept, &ported->change);
  if (ported->analysis && ported->analysis->findings.len)
    result->messages =
        str_copy(kept, leftovers_text(scratch, ported, leftover_style(scratch, self, ported)));
  return result;
}

static void collect(void *port, const TreeFile *file, void *ported) {
  Port *self = port;
  Arena *arena = self->invocation->arena;
  const Ported *result = ported;
  (void)file;
  if (result->failure.message.len)
    VEC_PUSH(arena, &self->failures,
             (Problem){str_copy(arena, result->failure.path), .message = result->failure.message});
  if (result->output.len || result->messages.len) progress_line_clear(&self->progress);
  if (flag_given(self->invocation, "-o"))
    strbuf_add(&self->output, result->output);
  else
    print_out(result->output);
  print_err(result->messages);
}

/* False if the tree is as it was, though it should not be. */
static bool write_in_place(Port *self, const Plan *plan) {
  Arena *arena = self->invocation->arena;
  /* Outside a project, runs on a folder and on its parts are one history. */
  Str root = project_is_marked(arena, self->root) ? self->root : undo_root_above(arena, self->root);
  Outcome outcome = changes_write(arena, root.len ? root : self->root, &plan->changes,
                                  !flag_given(self->invocation, "--no-backup"));
  self->failures = outcome.problems;
  return outcome.files > 0 || outcome.problems.len == 0;
}

static void tell_summary(const Port *self, const Plan *plan, size_t left_out) {
  Arena *arena = self->invocation->arena;
  size_t files = 0;
  VEC_EACH (const TreeFile, file, &self->inputs.tree.files) files += !file->is_bystander;
  complain("%s in %zu of %s; %s left%s", str_count(arena, plan->fixes, "fix", "fixes").ptr,
           plan->changed,
           str_count(arena, files > plan->changed ? files : plan->changed, "file", "files").ptr,
           str_count(arena, plan->left, "finding", "findings").ptr,
           self->destination == TO_PLACE && plan->changes.len ? "; `hipls undo` takes it back"
                                                              : "");
  if (left_out)
    complain("%s of other kinds not copied; --all-files copies them",
             str_count(arena, left_out, "file", "files").ptr);
}

static int port_all(Port *self) {
  Invocation *invocation = self->invocation;
  Arena *arena = invocation->arena;
  const Tree *tree = &self->inputs.tree;
  Plan plan = plan_port(
      arena, tree,
      &(PlanRequest){.with_review = str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                     .renames = self->renames,
                     .stands_alone = !self->inputs.is_tree,
                     .is_streamed = self->destination != TO_PLACE,
                     .jobs = invocation->jobs,
                     .progress = progress_line_start(&self->progress),
                     .watcher = {self, inspect, collect},
                     .prints_text = self->destination <= TO_FILE || tree->base.len == 0,
                     .stays_in_base = self->destination == TO_FOLDER});
  progress_line_clear(&self->progress);

  bool is_written = true;
  size_t left_out = 0;
  if (self->destination == TO_PLACE) {
    is_written = write_in_place(self, &plan);
  } else {
    VEC_EACH (const Change, header, &plan.changes)
      if (path_is_within(header->path, tree->base) || !change_is_empty(header))
        collect(self, NULL, deliver(self, arena, arena, header));
  }
  if (self->destination == TO_FOLDER)
    left_out = mirror_copy_rest(arena, &self->mirror, tree, &self->failures);
  if (flag_given(invocation, "-o") && (self->inputs.is_tree || plan.skipped.len == 0))
    is_written = write_output(arena, flag_value(invocation, "-o", ""), strbuf_str(&self->output));

  if (self->destination == TO_DIFF && plan.changed && tree->base.len &&
      !str_eq(self->diff_folder, self->inputs.cwd))
    complain("the patch applies in %.*s", STR_ARG(self->diff_folder));
  tell_problems(arena, &plan.notes);
  if (plan.fixes || plan.left) inputs_tell_assumptions(&self->inputs);
  inputs_tell_omissions(arena, &self->inputs);
  tell_problems(arena, &plan.skipped);
  tell_problems(arena, &self->failures);
  if (self->destination >= TO_PLACE && is_written) tell_summary(self, &plan, left_out);
  bool is_whole = is_written && !plan.skipped.len && !self->failures.len && !self->inputs.has_gaps;
  return is_whole ? EXIT_DONE : EXIT_BAD_USE;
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
  if (self->destination <= TO_FILE && self->inputs.is_tree)
    return "a port of several files needs --diff, --write or --out DIR";
  if (map_get(&self->inputs.tree.listed, STR("")) &&
      (writes || copies || self->renames || self->inputs.is_tree))
    return "standard input is ported by itself, to standard output";
  if (self->renames && self->destination <= TO_FILE)
    return "--rename needs --diff, --write or --out DIR";
  if (self->renames && has_header_style(&self->inputs))
    return "--rename does not go with the header style: nvcc takes no .hip files";
  if (flag_given(invocation, "--all-files") && !copies) return "--all-files needs --out DIR";
  return NULL;
}

/* `git apply` takes the names in git's own form from the top of the checkout. */
static Str diff_folder(Arena *arena, const Port *self) {
  Str top = self->renames || has_header_style(&self->inputs) ? self->root : self->inputs.tree.base;
  for (Str folder = top; self->renames && folder.len > 1; folder = path_folder(folder))
    if (link_info(path_resolve(arena, folder, STR(".git"))).type != FILE_MISSING) return folder;
  return path_is_within(top, self->inputs.cwd) ? self->inputs.cwd : top;
}

/* False, after saying why, when no work should be done. */
static bool prepare(Port *self) {
  Arena *arena = self->invocation->arena;
  Tree *tree = &self->inputs.tree;
  Str out = flag_value(self->invocation, "--out", "");
  if (!inputs_gather(&self->inputs, self->invocation)) return false;
  const char *misuse = misuse_of(self);
  if (misuse) {
    complain("%s", misuse);
    return false;
  }
  if (self->destination <= TO_DIFF && inputs_hold_output(&self->inputs)) return false;

  self->root = inputs_root(arena, &self->inputs);
  self->diff_folder = diff_folder(arena, self);
  if (self->renames && self->destination != TO_FOLDER &&
      !strvec_contains(&tree->folders, self->root))
    VEC_EACH (Project *const, project, &self->inputs.projects)
      if (str_eq(project_root(*project), self->root)) tree_add_bystanders(arena, tree, *project);
  if (self->destination != TO_FOLDER) return true;
  self->mirror = (Mirror){tree->base, path_resolve(arena, self->inputs.cwd, out),
                          flag_given(self->invocation, "--all-files")};
  const char *failure = mirror_prepare(arena, &self->mirror, tree, self->root);
  if (failure) complain("--out %s: %s", out.ptr, failure);
  return !failure;
}

static int run(Invocation *invocation) {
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
               .output = {invocation->arena}};
  int status = EXIT_BAD_USE;
  if (prepare(&self)) {
    Verification verification =
        verify_tree(invocation, &self.inputs.tree, self.destination != TO_PLACE);
    status = verify_conclude(&verification, port_all(&self));
  }
  inputs_free(&self.inputs);
  return status;
}

static const Flag FLAGS[] = {
    {"-o", FLAG_VALUE, "FILE", "write the text or the patch there; it may be the input"},
    {"--diff", FLAG_SWITCH, NULL, "print a patch instead of the text"},
    {"--write", FLAG_SWITCH, NULL, "port in place, and keep each original as FILE" BACKUP_SUFFIX},
    {"--no-backup", FLAG_SWITCH, NULL,
     "with --write: no " BACKUP_SUFFIX " files; undo still works"},
    {"--out", FLAG_VALUE, "DIR", "write the ported sources and build files there"},
    {"--all-files", FLAG_SWITCH, NULL, "with --out: copy the tree's other files too"},
    {"--rename", FLAG_SWITCH, NULL, "rename .cu to .hip, in includes and build files too"},
    {"--fixes", FLAG_VALUE, "safe|all", "`all` adds the fixes that need review (default: safe)"},
    VERIFY_FLAG,
    VENDORED_FLAG,
    COLOR_FLAG,
    {0},
};

const Command command_port = {"port", "PATH...",
                              "Port files or folders to HIP; `-` is standard input.", FLAGS, run};
