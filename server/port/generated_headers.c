#include "port/generated_headers.h"

#include "base/path.h"
#include "buildfiles/toolchain/pretended_toolkit.h"
#include "edits/header_style/compat_header.h"
#include "engine/choose_fixes.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "support/pieces.h"

#include <uv.h>

bool is_shared_header(Str path) {
  return str_in(path_name(path), SUPPORT_HEADER " " COMPAT_HEADER " " CMAKE_MODULE_FILE);
}

HeaderNeeds *headers_for(const SharedHeaders *self, const Project *project) {
  return map_get(&self->by_root, project_root(project));
}

static HeaderNeeds place_headers(const SharedHeaders *self, Project *project) {
  const Settings *settings = project_settings(project);
  bool is_header_style = settings->options.header_style;
  Str base = self->file_set->base, folder = settings->header_folder;
  bool is_chosen = is_header_style || !str_eq(folder, project_root(project));
  if (!is_chosen || (self->request->stays_in_base && !path_is_within(folder, base) &&
                     file_info(settings->compat_path).type == FILE_MISSING))
    folder = base;
  return (HeaderNeeds){project, NULL, path_resolve(self->arena, folder, STR(SUPPORT_HEADER)),
                       is_header_style ? path_resolve(self->arena, folder, STR(COMPAT_HEADER))
                                       : STR("")};
}

static void add_project(SharedHeaders *self, Project *project) {
  HeaderNeeds *needs = ARENA_NEW(self->arena, HeaderNeeds);
  *needs = place_headers(self, project);
  map_put(self->arena, &self->by_root, project_root(project), needs);
  void **owner = map_slot(self->arena, &self->by_header, needs->support_path);
  if (!*owner) *owner = needs;
  needs->support_owner = *owner;
  if (needs->compat_path.len) map_put(self->arena, &self->by_header, needs->compat_path, needs);
}

SharedHeaders headers_start(Arena *arena, const FileSet *file_set, const PlanRequest *request) {
  SharedHeaders self = {arena, file_set, request};
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (!headers_for(&self, file->project)) add_project(&self, file->project);
  return self;
}

bool headers_own(const SharedHeaders *self, const FileSetItem *file) {
  return map_get(&self->by_header, file->path) != NULL;
}

static void add_new(Arena *arena, Map *noted, StrVec *list, const StrVec *more) {
  VEC_EACH (const Str, text, more) {
    if (map_get(noted, *text)) continue;
    VEC_PUSH(arena, list, str_copy(arena, *text));
    map_add(arena, noted, *VEC_LAST(list));
  }
}

void headers_note(SharedHeaders *self, const Project *project, const StrVec *supports,
                  const StrVec *entries, bool has_changes) {
  HeaderNeeds *needs = headers_for(self, project);
  add_new(self->arena, &needs->support_owner->noted, &needs->support_owner->supports, supports);
  add_new(self->arena, &needs->noted, &needs->entries, entries);
  needs->has_changes |= has_changes;
}

/* False, with the reason in the plan, if it cannot be read. */
static bool open_header(Arena *arena, Project *project, Str path, Change *change, Plan *plan) {
  *change = (Change){path, .before = STR("")};
  Str bytes = STR("");
  int err = project_read_bytes(arena, project, path, &bytes);
  change->before = encoding_decode(arena, bytes);
  if (change->before.ptr != bytes.ptr) change->utf16 = bytes;
  change->is_new = err == UV_ENOENT;
  if (err < 0 && !change->is_new)
    VEC_PUSH(arena, &plan->skipped, (Problem){path, .message = str_from(file_error_text(err))});
  return err == 0 || change->is_new;
}

static void close_header(const SharedHeaders *self, Change *change, Plan *plan) {
  change->after = patch_apply(self->arena, &change->patch, change->before);
  if (!change_is_empty(change) || (self->request->is_streamed && !change->is_new))
    VEC_PUSH(self->arena, &plan->changes, *change);
}

extern const Rule rule_outdated_support, rule_edited_support;

/* Updates the outdated pieces. Whatever else the user has put into the header is not ported. */
static void update_pieces(Arena *arena, Project *project, Change *change, Plan *plan) {
  Analysis analysis = *project_analyze(arena, project, change->path, change->before);
  FindingVec updates = {0};
  VEC_EACH (Finding *const, finding, &analysis.findings) {
    if ((*finding)->rule == &rule_outdated_support) VEC_PUSH(arena, &updates, *finding);
    plan->left += (*finding)->rule == &rule_edited_support;
  }
  analysis.findings = updates;
  change->patch = patch_port(arena, &analysis, &(PortRequest){0});
  change->fixes = change->patch.applied.len;
  plan->fixes += change->fixes;
  plan->changed += change->fixes > 0;
}

static void add_support_header(const SharedHeaders *self, const HeaderNeeds *needs, Plan *plan) {
  Change change;
  if (!open_header(self->arena, needs->project, needs->support_path, &change, plan)) return;
  if (!change.is_new) update_pieces(self->arena, needs->project, &change, plan);
  Str updated = patch_apply(self->arena, &change.patch, change.before);
  Str text =
      needs->supports.len ? support_header_text(self->arena, updated, &needs->supports) : STR("");
  uint32_t end = (uint32_t)change.before.len;
  if (text.len > updated.len)
    patch_add_edit(self->arena, &change.patch, (Range){end, end}, str_skip(text, updated.len));
  close_header(self, &change, plan);
}

/* Only a port that has seen every use of a name may take it out of the header. */
static bool has_seen_all(const SharedHeaders *self, const Project *project, const Plan *plan) {
  const Settings *settings = project_settings(project);
  if (plan->skipped.len || plan->was_cancelled || self->file_set->problems.len ||
      settings->excludes.len || settings->options.only_rules.len ||
      settings->options.skipped_rules.len)
    return false;
  VEC_EACH (Vendored *const, vendored, &self->file_set->vendored)
    if (!(*vendored)->is_ported) return false;
  VEC_EACH (const Str, folder, &self->file_set->folders)
    if (path_is_within(project_root(project), *folder)) return true;
  return false;
}

static void add_compat_header(const SharedHeaders *self, const HeaderNeeds *needs, Plan *plan) {
  Change change;
  if (!open_header(self->arena, needs->project, needs->compat_path, &change, plan)) return;
  if (change.is_new && !needs->has_changes && needs->entries.len == 0) return;
  StrVec entries = {0};
  if (!has_seen_all(self, needs->project, plan))
    entries = compat_entries(self->arena, change.before);
  VEC_EACH (const Str, entry, &needs->entries) VEC_PUSH(self->arena, &entries, *entry);
  change.patch = compat_update(self->arena, change.before, &entries);
  close_header(self, &change, plan);
}

void headers_finish(SharedHeaders *self, Plan *plan) {
  VEC_EACH (const MapEntry, project, &self->by_root) {
    const HeaderNeeds *needs = project->value;
    if (!self->request->inlines_support && needs->support_owner == needs)
      add_support_header(self, needs, plan);
    if (needs->compat_path.len) add_compat_header(self, needs, plan);
  }
}
