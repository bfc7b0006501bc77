#include "port/planner.h"

#include "base/path.h"
#include "buildfiles/python/modules.h"
#include "buildfiles/toolchain/cxx_standard.h"
#include "edits/header_style/style.h"
#include "port/cmake_modules.h"
#include "port/cuda_signs.h"
#include "port/generated_headers.h"
#include "port/python_modules.h"
#include "port/rename_files.h"

extern const Rule rule_project_switch;

typedef struct {
  Arena *arena;
  const FileSet *file_set;
  const PlanRequest *request;
  Renames renames;
  SharedHeaders headers;
  CMakeModules modules;
  Map told_switches, inlined_names;
  Plan plan;
} Planner;

/* What outlasts the analysis of one file. */
typedef struct {
  const char *unreadable;
  bool changes, includes_module, includes_rocprim;
  Change change;
  StrVec supports, entries, switches;
  ProblemVec notes;
  size_t fixes, reviews, left;
  void *watched;
} Result;

bool is_left_to_do(const Finding *finding) {
  return finding->severity == SEVERITY_ERROR || finding->severity == SEVERITY_WARNING ||
         finding_bulk_fix(finding);
}

static Change copy_change(Arena *arena, const Change *change) {
  Change copy = {change->path, change->new_path.len ? str_copy(arena, change->new_path) : STR(""),
                 change->is_new, str_copy(arena, change->before), str_copy(arena, change->after)};
  VEC_EACH (const TextEdit, edit, &change->patch.edits)
    VEC_PUSH(arena, &copy.patch.edits, (TextEdit){edit->range, str_copy(arena, edit->text)});
  copy.fixes = change->fixes;
  if (change->utf16.len) copy.utf16 = str_copy(arena, change->utf16);
  if (!change->needs_review) return copy;
  size_t count = copy.patch.edits.len;
  copy.needs_review =
      memcpy(ARENA_ARRAY(arena, bool, count), change->needs_review, count * sizeof(bool));
  copy.fixes_by_edit =
      memcpy(ARENA_ARRAY(arena, uint32_t, count), change->fixes_by_edit, count * sizeof(uint32_t));
  return copy;
}

static Change port_text(Arena *arena, const Planner *self, const FileSetItem *file, Str text,
                        const Analysis *analysis, bool with_review, ProblemVec *notes) {
  Change change = {file->path, .before = text};
  PortRequest request = {with_review, with_review};
  const HeaderNeeds *needs = headers_for(&self->headers, file->project);
  /* What a build makes of a template lies in another folder, so no relative path would hold. */
  bool is_template = str_is(path_extension(file->path), "in");
  if (!self->request->inlines_support && !is_template &&
      !map_get(&self->inlined_names, path_name(file->path)))
    request.support_header = path_relative(arena, path_folder(file->path), needs->support_path);
  if (!self->request->prints_text && needs->compat_path.len && !is_template)
    request.compat_header = path_relative(arena, path_folder(file->path), needs->compat_path);
  if (analysis) change.patch = patch_port(arena, analysis, &request);
  change.fixes = change.patch.applied.len;
  change.after = patch_apply(arena, &change.patch, text);
  if (self->request->renames) renames_apply(arena, &self->renames, file, &change, notes);
  return change;
}

static const bool *edits_beyond(Arena *arena, const Patch *all, const Patch *safe) {
  bool *is_beyond = ARENA_ARRAY(arena, bool, all->edits.len);
  for (size_t i = 0, j = 0; i < all->edits.len; i++) {
    const TextEdit *edit = &all->edits.items[i];
    while (j < safe->edits.len && safe->edits.items[j].range.start < edit->range.start) j++;
    const TextEdit *same = j < safe->edits.len ? &safe->edits.items[j] : NULL;
    is_beyond[i] = !same || same->range.start != edit->range.start ||
                   same->range.end != edit->range.end || !str_eq(same->text, edit->text);
  }
  return is_beyond;
}

static int compare_edit_end(const void *edit, const void *offset) {
  return compare_sizes(((const TextEdit *)edit)->range.end, *(const uint32_t *)offset);
}

static const uint32_t *fixes_by_edit(Arena *arena, const Patch *patch) {
  uint32_t *counts = ARENA_ARRAY(arena, uint32_t, patch->edits.len);
  VEC_EACH (const Choice, choice, &patch->applied) {
    if (choice->fix->edits.len == 0) continue;
    size_t at =
        VEC_COUNT_BELOW(&patch->edits, &choice->fix->edits.items[0].range.end, compare_edit_end);
    if (at < patch->edits.len) counts[at]++;
  }
  return counts;
}

static void count(Arena *scratch, const FileResult *ported, Result *result) {
  const Patch *patch = &ported->change.patch;
  result->fixes = patch->applied.len;
  VEC_EACH (const Choice, choice, &patch->applied)
    result->reviews += choice->fix->kind == FIX_REVIEW;
  FindingVec remaining = patch_remaining(scratch, patch, ported->analysis);
  VEC_EACH (Finding *const, finding, &remaining) result->left += is_left_to_do(*finding);
}

static void copy_notes(Arena *arena, ProblemVec *to, const ProblemVec *from) {
  VEC_EACH (const Problem, note, from)
    VEC_PUSH(arena, to,
             (Problem){note->path, note->line, note->column, str_copy(arena, note->message)});
}

static void copy_texts(Arena *arena, StrVec *to, const StrVec *from) {
  VEC_EACH (const Str, text, from) VEC_PUSH(arena, to, str_copy(arena, *text));
}

/* The port rests on the project's own switches, though the hint about each is no work to do. */
static StrVec switches_in(Arena *arena, const Analysis *analysis) {
  StrVec switches = {0};
  VEC_EACH (Finding *const, finding, &analysis->findings)
    if ((*finding)->rule == &rule_project_switch)
      VEC_PUSH(arena, &switches, str_copy(arena, (*finding)->subject));
  return switches;
}

static void tell_switches(Planner *self, const FileSetItem *file, const StrVec *switches) {
  VEC_EACH (const Str, name, switches)
    if (map_add(self->arena, &self->told_switches, str_copy(self->arena, *name)))
      VEC_PUSH(
          self->arena, &self->plan.notes,
          (Problem){file->path.len ? file->path : file->shown,
                    .message = str_format(
                        self->arena,
                        "the AMD build must define %s, because the code for builds without it is "
                        "not ported; to port that code too, add %s=0 to \"defines\" in .hipls.json",
                        name->ptr, name->ptr)});
}

static void *port_file(void *planner, Arena *scratch, Arena *kept, size_t index) {
  const Planner *self = planner;
  const PlanRequest *request = self->request;
  const FileSetItem *file = &self->file_set->files.items[index];
  Result *result = ARENA_NEW(kept, Result);
  if (!request->inlines_support && headers_own(&self->headers, file)) return result;
  Str text = {0}, utf16 = {0};
  FileResult ported = {file, file_set_read_encoded(scratch, file, &text, &utf16)};
  if (!ported.unreadable && file->path.len && !is_portable(path_name(file->path)) &&
      is_other_language(file->path, text) &&
      !(is_python_module(file->path) && python_compiles_kernels(text)))
    ported.unreadable = "not ported: it is not C, C++, CUDA or a build file that hipls knows, so a "
                        "port would break it";
  if (ported.unreadable && file->is_bystander) return result;
  result->unreadable = ported.unreadable;
  if (!ported.unreadable) {
    if (!file->is_bystander)
      ported.analysis = cmake_modules_analyze(&self->modules, scratch, file, text);
    ProblemVec notes = {0};
    Change *change = &ported.change;
    *change = port_text(scratch, self, file, text, ported.analysis, request->with_review, &notes);
    if (!file->is_bystander || !change_is_empty(change)) change->utf16 = utf16;
    copy_notes(kept, &result->notes, &notes);
    if (ported.analysis) count(scratch, &ported, result);
    if (ported.analysis) result->switches = switches_in(kept, ported.analysis);
    if (result->reviews && !request->is_streamed) {
      Change safe = port_text(scratch, self, file, text, ported.analysis, false, &notes);
      change->needs_review = edits_beyond(scratch, &change->patch, &safe.patch);
      change->fixes_by_edit = fixes_by_edit(scratch, &change->patch);
    }
    copy_texts(kept, &result->supports, &change->patch.supports);
    copy_texts(kept, &result->entries, &change->patch.header_entries);
    if (ported.analysis && ported.analysis->header_style)
      copy_texts(kept, &result->entries, &ported.analysis->header_style->settled);
    if (change->patch.elsewhere.len)
      VEC_PUSH(kept, &result->notes,
               (Problem){file->path,
                         .message = STR("it uses CUDA names that are missing from " COMPAT_HEADER
                                        "; --write or --diff adds them")});
    result->includes_rocprim = self->modules.by_path.len && ported.analysis &&
                               source_includes_rocprim(ported.analysis->source);
    result->includes_module =
        is_build_file(file->path) && str_contains(change->after, STR("/" CMAKE_MODULE_FILE "\")"));
    result->changes = !change_is_empty(change);
    if (result->changes && !request->is_streamed) result->change = copy_change(kept, change);
  }
  if (request->watcher.inspect)
    result->watched = request->watcher.inspect(request->watcher.self, scratch, kept, &ported);
  return result;
}

static void collect(void *planner, size_t index, void *ported) {
  Planner *self = planner;
  Arena *arena = self->arena;
  Plan *plan = &self->plan;
  const Result *result = ported;
  const FileSetItem *file = &self->file_set->files.items[index];
  if (result->unreadable)
    VEC_PUSH(arena, &plan->skipped,
             (Problem){file->path.len ? file->path : file->shown,
                       .message = str_from(result->unreadable)});
  if (result->changes && !self->request->is_streamed)
    VEC_PUSH(arena, &plan->changes, copy_change(arena, &result->change));
  copy_notes(arena, &plan->notes, &result->notes);
  if (result->includes_rocprim) cmake_modules_note_rocprim(&self->modules, file);
  if (result->includes_module) cmake_modules_note_include(&self->modules, file);
  tell_switches(self, file, &result->switches);
  headers_note(&self->headers, file->project, &result->supports, &result->entries, result->changes);
  plan->unreadable += result->unreadable != NULL;
  plan->changed += result->changes;
  plan->fixes += result->fixes;
  plan->reviews += result->reviews;
  plan->left += result->left;
  const Watcher *watcher = &self->request->watcher;
  if (watcher->collect && (result->watched || !watcher->inspect))
    watcher->collect(watcher->self, file, result->watched);
}

Plan plan_port(Arena *arena, const FileSet *file_set, const PlanRequest *request) {
  Planner self = {arena, file_set, request, .headers = headers_start(arena, file_set, request)};
  if (!request->inlines_support && !request->prints_text)
    self.modules = cmake_modules_plan(arena, file_set);
  self.inlined_names = python_inlined_names(arena, file_set);
  if (request->renames) self.renames = renames_choose(arena, file_set, &self.plan.skipped);
  if (request->renames) renames_note_unread(arena, &self.renames, file_set, &self.plan.notes);
  self.plan.was_cancelled = !batch_run(
      &(Batch){&self, port_file, collect, request->progress, file_set_work_order(arena, file_set)},
      file_set->files.len, request->jobs);
  if (!request->prints_text) headers_finish(&self.headers, &self.plan);
  cmake_modules_finish(&self.modules, &self.headers, &self.told_switches, &self.plan);
  return self.plan;
}
