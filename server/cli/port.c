#include "base/path.h"
#include "cli/inputs.h"
#include "engine/rule.h"
#include "engine/support.h"
#include "project/batch.h"
#include "project/files.h"
#include "report/listing.h"
#include "tree/diff.h"

#include <uv.h>

#define BACKUP_SUFFIX ".prehip"

typedef enum { TO_STANDARD_OUTPUT, TO_DIFF, TO_PLACE, TO_FOLDER } Destination;

typedef struct {
  const Input *input;
  Str original, ported;
} Rewrite;

typedef struct {
  Invocation *invocation;
  Inputs inputs;
  Destination destination;
  Str out_folder, cwd;
  bool with_review;
  VEC(Rewrite) rewrites; /* they wait, as every file must be analysed against the originals */
  StrVec supports;
  size_t changed, fixed, left;
  bool has_error;
} Port;

typedef struct {
  Str error, output, messages;
  Rewrite rewrite;
  StrVec supports;
  size_t fixed, left;
} Ported;

static Str support_path(Arena *arena, const Port *self) {
  return path_resolve(arena, self->inputs.base, STR(SUPPORT_HEADER));
}

static Str out_path(Arena *arena, const Port *self, Str path) {
  return path_resolve(arena, self->out_folder, path_relative(arena, self->inputs.base, path));
}

static Str diff_name(Arena *arena, const Port *self, Str path) {
  if (path.len == 0) return STR("stdin");
  return path_relative(
      arena, path_is_within(self->inputs.base, self->cwd) ? self->cwd : self->inputs.base, path);
}

/* An unchanged file keeps its time, so that builds stay incremental. */
static int write_if_changed(Arena *arena, Str path, Str text, int mode) {
  Str present;
  if (file_read(arena, path, &present) == 0 && str_eq(present, text)) return 0;
  int err = file_replace(path, text, mode);
  if (err == UV_ENOENT && (err = folder_create(path_folder(path))) == 0)
    err = file_replace(path, text, mode);
  return err;
}

/* What is left for a person, and the review fixes. Files on disk get their ported positions. */
static Str describe(Arena *arena, const Port *self, const Input *input, const Analysis *analysis,
                    const Patch *patch, Str ported, Ported *result) {
  FindingVec listed = {0}, remaining = patch_remaining(arena, patch, analysis);
  VEC_EACH (Finding *const, finding, &remaining) {
    const Fix *fix = finding_bulk_fix(*finding);
    if ((*finding)->severity == SEVERITY_ERROR || (*finding)->severity == SEVERITY_WARNING || fix)
      VEC_PUSH(arena, &listed, *finding);
  }
  result->left = listed.len;
  VEC_EACH (const Choice, choice, &patch->applied) {
    if (choice->fix->kind != FIX_REVIEW) continue;
    Finding *note = ARENA_NEW(arena, Finding);
    *note = (Finding){choice->finding->range, choice->finding->rule, SEVERITY_HINT,
                      str_concat(arena, STR("Fixed, for review: "), choice->fix->check)};
    VEC_PUSH(arena, &listed, note);
  }
  if (listed.len == 0) return STR("");

  bool is_on_disk = self->destination >= TO_PLACE;
  Str name = self->destination == TO_FOLDER
                 ? path_relative(arena, self->cwd, out_path(arena, self, input->path))
                 : input->shown;
  Lines lines = lines_index(arena, is_on_disk ? ported : analysis->source->text);
  PositionMap map = position_map(arena, patch);
  StrBuf out = {arena};
  VEC_EACH (Finding *const, finding, &listed) {
    uint32_t offset = (*finding)->range.start;
    list_as_text(&out, name,
                 place_of(&lines, is_on_disk ? position_to_ported(&map, offset) : offset),
                 *finding);
  }
  return strbuf_str(&out);
}

static void *port_file(void *argument, Arena *scratch, Arena *kept, size_t index) {
  const Port *self = argument;
  const Input *input = &self->inputs.files.items[index];
  Ported *result = ARENA_NEW(kept, Ported);
  Str text;
  const char *unreadable = input_read(scratch, input, &text);
  if (unreadable) {
    result->error = str_format(kept, "%s: %s", input->shown.ptr, unreadable);
    return result;
  }
  const Analysis *analysis = project_analyze(scratch, input->project, input->path, text);
  PortRequest request = {self->with_review, self->with_review};
  if (self->inputs.is_tree)
    request.support_header =
        path_relative(scratch, path_folder(input->path), support_path(scratch, self));
  Patch patch = patch_port(scratch, analysis, &request);
  Str ported = patch_apply(scratch, &patch, text);
  result->fixed = patch.applied.len;
  result->messages =
      str_copy(kept, describe(scratch, self, input, analysis, &patch, ported, result));
  VEC_EACH (const Str, name, &patch.supports)
    VEC_PUSH(kept, &result->supports, str_copy(kept, *name));

  if (self->destination == TO_STANDARD_OUTPUT) {
    result->output = str_copy(kept, ported);
  } else if (self->destination == TO_DIFF) {
    StrBuf diff = {scratch};
    diff_write(&diff, diff_name(scratch, self, input->path), text, &patch);
    result->output = str_copy(kept, strbuf_str(&diff));
  } else if (self->destination == TO_FOLDER) {
    Str path = out_path(scratch, self, input->path);
    int err = write_if_changed(scratch, path, ported, file_info(input->path).mode);
    if (err < 0) result->error = str_format(kept, "%s: %s", path.ptr, file_error_text(err));
  } else if (patch.edits.len) {
    result->rewrite = (Rewrite){input, str_copy(kept, text), str_copy(kept, ported)};
  }
  return result;
}

static void collect(void *argument, size_t index, void *ported) {
  Port *self = argument;
  Arena *arena = self->invocation->arena;
  const Ported *result = ported;
  (void)index;
  if (result->error.len) complain("%s", result->error.ptr);
  self->has_error |= result->error.len > 0;
  print_out(result->output);
  print_err(result->messages);
  self->changed += result->fixed > 0;
  self->fixed += result->fixed;
  self->left += result->left;
  VEC_EACH (const Str, name, &result->supports)
    if (!strvec_contains(&self->supports, *name))
      VEC_PUSH(arena, &self->supports, str_copy(arena, *name));
  if (result->rewrite.input)
    VEC_PUSH(arena, &self->rewrites,
             (Rewrite){result->rewrite.input, str_copy(arena, result->rewrite.original),
                       str_copy(arena, result->rewrite.ported)});
}

static void note_failure(Port *self, Str path, int err) {
  if (err < 0) complain("%s: %s", path.ptr, file_error_text(err));
  self->has_error |= err < 0;
}

static void write_support_header(Port *self) {
  Arena *arena = self->invocation->arena;
  Str path = support_path(arena, self), existing = STR("");
  int err = file_read(arena, path, &existing);
  Str text = support_header_text(arena, existing, &self->supports);
  if (err < 0 && err != UV_ENOENT) {
    note_failure(self, path, err);
  } else if (self->destination == TO_DIFF) {
    uint32_t end = (uint32_t)existing.len;
    Patch patch = {0};
    if (text.len > end) VEC_PUSH(arena, &patch.edits, (TextEdit){{end, end}, str_skip(text, end)});
    StrBuf diff = {arena};
    diff_write(&diff, diff_name(arena, self, path), existing, &patch);
    print_out(strbuf_str(&diff));
  } else {
    if (self->destination == TO_FOLDER) path = out_path(arena, self, path);
    note_failure(self, path, write_if_changed(arena, path, text, 0644));
  }
}

static void write_in_place(Port *self, const Rewrite *rewrite) {
  Arena *arena = self->invocation->arena;
  Str path = file_real_path(arena, rewrite->input->path);
  int err = 0;
  if (!flag_given(self->invocation, "--no-backup"))
    err = file_create(str_concat(arena, path, STR(BACKUP_SUFFIX)), rewrite->original,
                      file_info(path).mode);
  if (err == 0 || err == UV_EEXIST) err = file_replace(path, rewrite->ported, 0644);
  note_failure(self, rewrite->input->shown, err);
}

/* False, after saying why, on bad use. */
static bool choose_destination(Port *self) {
  Invocation *invocation = self->invocation;
  bool diffs = flag_given(invocation, "--diff"), writes = flag_given(invocation, "--write");
  bool copies = flag_given(invocation, "--out");
  self->destination = diffs ? TO_DIFF : writes ? TO_PLACE : copies ? TO_FOLDER : TO_STANDARD_OUTPUT;
  self->out_folder =
      path_resolve(invocation->arena, self->cwd, flag_value(invocation, "--out", ""));
  const char *misuse = NULL;
  if (diffs + writes + copies > 1)
    misuse = "choose one of --diff, --write and --out";
  else if (self->destination == TO_STANDARD_OUTPUT && self->inputs.is_tree)
    misuse = "a port of several files needs --diff, --write or --out DIR";
  else if (strvec_contains(&invocation->operands, STR("-")) &&
           (writes || copies || self->inputs.is_tree))
    misuse = "standard input is ported by itself, to standard output";
  else if (copies && str_eq(self->out_folder, self->inputs.base))
    misuse = "--out names the folder of the sources; use --write to port in place";
  if (misuse) complain("%s", misuse);
  return !misuse;
}

static void port_all(Port *self) {
  batch_run(&(Batch){self, port_file, collect}, self->inputs.files.len, self->invocation->jobs);
  if (self->inputs.is_tree && self->supports.len) write_support_header(self);
  VEC_EACH (const Rewrite, rewrite, &self->rewrites) write_in_place(self, rewrite);
  if (self->fixed || self->left) inputs_tell_assumptions(&self->inputs);
  if (self->destination >= TO_PLACE)
    complain("%zu fixes in %zu of %zu files; %zu findings left", self->fixed, self->changed,
             self->inputs.files.len, self->left);
}

static int run(Invocation *invocation) {
  Port self = {invocation, .cwd = current_folder(invocation->arena),
               .with_review = str_is(flag_value(invocation, "--fixes", "safe"), "all")};
  bool is_ready =
      inputs_gather(&self.inputs, invocation, is_source_path) && choose_destination(&self);
  if (is_ready) port_all(&self);
  inputs_free(&self.inputs);
  return is_ready && !self.has_error && !self.inputs.has_gaps ? EXIT_DONE : EXIT_BAD_USE;
}

static const Flag FLAGS[] = {
    {"--diff", FLAG_SWITCH, NULL, "print a patch instead of the text"},
    {"--write", FLAG_SWITCH, NULL, "port in place, and keep each original as FILE" BACKUP_SUFFIX},
    {"--no-backup", FLAG_SWITCH, NULL, "with --write: keep no originals"},
    {"--out", FLAG_VALUE, "DIR", "write the ported tree there"},
    {"--fixes", FLAG_VALUE, "safe|all", "`all` adds the fixes that need review (default: safe)"},
    {0},
};

const Command command_port = {"port", "PATH...",
                              "Port files or folders to HIP; `-` is standard input.", FLAGS, run};
