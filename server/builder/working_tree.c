#include "builder/working_tree.h"

#include "base/lines.h"
#include "base/path.h"
#include "builder/tree_copy.h"
#include "port/planner.h"
#include "port/repair_loop.h"
#include "port/write/in_place.h"
#include "port/write/join_runs.h"

/* All that the ports have done to one file of a copy. */
typedef struct {
  Str original, current;
  Patch patch;
} TreePatch;

/* The projects and files of one port. */
typedef struct {
  Arena *arena;
  json_t *overrides;
  Map projects; /* by root */
  FileSet file_set;
} OpenFiles;

static Str moved(Arena *arena, Str path, Str from, Str to) {
  if (str_eq(from, to) || !path_is_within(path, from)) return path;
  return path_resolve(arena, to, path_relative(arena, from, path));
}

Str working_tree_path(const WorkingTree *self, Str original) {
  return moved(self->arena, original, self->original_root, self->root);
}

static void fail(WorkingTree *self, Str path, Str why) {
  if (self->failure.len == 0)
    self->failure = problem_text(self->arena, &(Problem){path, .message = why});
}

static void list_adoptable(WorkingTree *self, const FileSet *file_set) {
  VEC_EACH (const Str, path, &file_set->others)
    if (!is_portable(path_name(*path))) /* the rest are of libraries that stay unported */
      map_add(self->arena, &self->adoptable, working_tree_path(self, *path));
  VEC_EACH (const Omission, omission, &file_set->omissions) {
    if (omission->cause == OMITTED_EXCLUDED) continue;
    StrVec paths = {0};
    if (omission->is_folder)
      paths = walk_files(self->arena,
                         &(Walk){project_root(file_set->walked_project),
                                 &project_settings(file_set->walked_project)->excludes, is_portable,
                                 .ignores_nothing = true},
                         omission->path, NULL);
    else
      VEC_PUSH(self->arena, &paths, omission->path);
    VEC_EACH (const Str, path, &paths)
      if (!path_is_within(*path, self->request->folder))
        map_add(self->arena, &self->adoptable, working_tree_path(self, *path));
  }
}

/* The caller's port may have renamed it. */
static Str present_path(Arena *arena, Str path) {
  if (!str_ends_with(path, STR(".cu")) || link_info(path).type != FILE_MISSING) return path;
  return str_concat(arena, str_slice(path, 0, path.len - strlen("cu")), STR("hip"));
}

WorkingTree working_tree_open(Arena *arena, const BuildRequest *request, Str copy) {
  const FileSet *file_set = request->file_set;
  Str root = project_root(file_set->walked_project);
  WorkingTree self = {arena, request, copy.len ? copy : root, .original_root = root,
                      .time = request->port_time ? request->port_time : journal_clock()};
  self.folder = working_tree_path(&self, file_set->folders.items[0]);
  VEC_EACH (const FileSetItem, file, &file_set->files)
    if (!file->is_bystander)
      VEC_PUSH(arena, &self.files, working_tree_path(&self, present_path(arena, file->path)));
  list_adoptable(&self, file_set);
  if (copy.len == 0) return self;
  Str culprit = copy;
  int err = tree_remove(copy);
  if (err == 0) err = tree_copy(arena, root, copy, request->folder, &culprit);
  if (err < 0) fail(&self, culprit, str_from(file_error_text(err)));
  return self;
}

BuildPlace working_tree_original(const WorkingTree *self, BuildPlace place) {
  Arena *arena = self->arena;
  const TreePatch *ported = map_get(&self->patches, place.path);
  place.path = moved(arena, place.path, self->root, self->original_root);
  if (!ported || place.line == 0) return place;
  Lines now = lines_index(arena, ported->current), then = lines_index(arena, ported->original);
  if (place.line > now.starts.len) return place;
  Range line = lines_range(&now, place.line - 1);
  uint32_t offset = line.start + (place.column ? place.column - 1 : 0);
  PositionMap map = position_map(arena, &ported->patch);
  offset = position_to_original(&map, offset < line.end ? offset : line.end);
  place.line = lines_find(&then, offset) + 1;
  if (place.column) place.column = offset - then.starts.items[place.line - 1] + 1;
  return place;
}

bool working_tree_adopt(WorkingTree *self, Str path) {
  if (!map_get(&self->adoptable, path)) return false;
  map_put(self->arena, &self->adoptable, path, NULL);
  VEC_PUSH(self->arena, &self->files, path);
  return true;
}

static void remember_patch(WorkingTree *self, const Change *change) {
  Arena *arena = self->arena;
  Patch patch = {0};
  VEC_EACH (const TextEdit, edit, &change->patch.edits)
    VEC_PUSH(arena, &patch.edits, (TextEdit){edit->range, str_copy(arena, edit->text)});
  TreePatch **known = (TreePatch **)map_slot(arena, &self->patches, str_copy(arena, change->path));
  if (*known && str_eq((*known)->current, change->before)) {
    patch_append(arena, &(*known)->patch, (*known)->current, &patch);
  } else {
    *known = ARENA_NEW(arena, TreePatch);
    **known = (TreePatch){str_copy(arena, change->before), .patch = patch};
  }
  (*known)->current = str_copy(arena, change->after);
}

static bool write_changes(WorkingTree *self, Arena *scratch, const ChangeVec *changes) {
  const BuildRequest *request = self->request;
  if (changes->len == 0) return true;
  Transaction transaction = {request->in_copy ? self->root : journal_root_for(scratch, self->root),
                             .time = self->time, .jobs = request->jobs};
  in_place_writes(scratch, changes, request->with_backups, &transaction.writes);
  WriteResult result = transaction_commit(scratch, &transaction);
  VEC_EACH (const Problem, problem, &result.failures) fail(self, problem->path, problem->message);
  if (result.failures.len) return false;
  journal_join_runs(scratch, transaction.root, self->time);
  if (request->in_copy)
    VEC_EACH (const Change, change, changes) remember_patch(self, change);
  return true;
}

bool working_tree_edit(WorkingTree *self, Str path, Str before, Range range, Str text) {
  Arena scratch = {0};
  Change change = {path, .before = before};
  patch_add_edit(&scratch, &change.patch, range, text);
  change.after = patch_apply(&scratch, &change.patch, before);
  bool is_written = write_changes(self, &scratch, &(ChangeVec){&change, 1});
  arena_release(&scratch);
  return is_written;
}

/* NULL unless it is UTF-8; a unit with such a path then borrows the flags of another. */
static json_t *raw_text(Str text) { return json_stringn(text.len ? text.ptr : "", text.len); }

static void write_database(WorkingTree *self, const PortRound *round) {
  json_t *entries = json_array();
  VEC_EACH (const CompileStep *const, unit, round->units) {
    json_t *words = json_array();
    VEC_EACH (const Str, word, &(*unit)->words) json_array_append_new(words, raw_text(*word));
    json_array_append_new(entries,
                          json_pack("{s:o, s:o, s:o}", "directory", raw_text((*unit)->folder),
                                    "file", raw_text((*unit)->source), "arguments", words));
  }
  if (json_dump_file(entries, round->database.ptr, JSON_INDENT(1)) != 0)
    fail(self, round->database, STR("it could not be written"));
  json_decref(entries);
}

static json_t *overrides_for(const WorkingTree *self, const PortRound *round) {
  json_t *overrides = json_deep_copy(self->request->overrides), *folder;
  if (!overrides) overrides = json_object();
  if (round->units) json_object_set_new(overrides, "buildPath", raw_text(round->database));
  size_t index;
  json_array_foreach(json_object_get(overrides, "includePaths"), index, folder) {
    Str path = working_tree_path(self, str_from(json_string_value(folder)));
    json_string_set_nocheck(folder, str_copy(self->arena, path).ptr);
  }
  return overrides;
}

static Project *project_at(OpenFiles *files, Str root) {
  void **slot = map_slot(files->arena, &files->projects, root);
  if (!*slot) *slot = project_new(root, files->overrides);
  return *slot;
}

/* What the build itself has written into the tree is not ported. */
static void open_files(const WorkingTree *self, OpenFiles *files) {
  Arena *arena = files->arena;
  FileSet *file_set = &files->file_set;
  file_set->with_vendored = self->request->file_set->with_vendored;
  file_set_add_folder(arena, file_set, project_at(files, self->root), self->folder, STR(""));
  Map own = {0};
  VEC_EACH (const Str, path, &self->files) {
    if (file_info(*path).type != FILE_REGULAR) continue;
    map_add(arena, &own, *path);
    file_set_add_file(arena, file_set, project_at(files, self->root), *path, *path);
  }
  VEC_EACH (FileSetItem, file, &file_set->files) {
    Str owner = file_set_nested_root(file_set, file->path);
    if (owner.len) file->project = project_at(files, owner);
    file->is_bystander |= !map_get(&own, file->path);
  }
}

/* The loop parses every unit that is no bystander, and repairs no file that is one. */
static void choose_units(const WorkingTree *self, OpenFiles *files, const PortRound *round) {
  FileSet *file_set = &files->file_set;
  Map chosen = {0};
  VEC_EACH (const CompileStep *const, unit, round->units) {
    Str source = (*unit)->source;
    map_add(files->arena, &chosen, source);
    /* A generated unit is parsed for the sake of the headers that it includes. */
    if (file_info(source).type == FILE_REGULAR && !map_get(&file_set->listed, source)) {
      VEC_PUSH(files->arena, &file_set->files,
               (FileSetItem){source, source, project_at(files, self->root)});
    }
  }
  VEC_EACH (FileSetItem, file, &file_set->files)
    file->is_bystander |= file_kind(file->path) <= FILE_HOST_UNIT &&
                          !map_get(&chosen, file->path) &&
                          !map_get(round->included, path_name(file->path));
}

static void compile(WorkingTree *self, OpenFiles *files, const PortRound *round) {
  const BuildRequest *request = self->request;
  size_t own_count = files->file_set.files.len;
  if (round->units) choose_units(self, files, round);
  self->was_cancelled |=
      repair_loop_run(files->arena, &files->file_set,
                      &(RepairRequest){files->overrides, request->flags, request->with_review,
                                       request->jobs, request->progress})
          .was_cancelled;
  files->file_set.files.len = own_count;
}

ChangeVec working_tree_port(WorkingTree *self, const PortRound *round) {
  if (round->units) write_database(self, round);
  Arena scratch = {0};
  OpenFiles files = {&scratch, overrides_for(self, round)};
  open_files(self, &files);
  if (round->compiles) compile(self, &files, round);
  ChangeVec made = {0};
  if (!self->was_cancelled) {
    Plan plan = plan_port(&scratch, &files.file_set,
                          &(PlanRequest){self->request->with_review, .jobs = self->request->jobs});
    if (write_changes(self, &scratch, &plan.changes))
      VEC_EACH (const Change, change, &plan.changes)
        VEC_PUSH(self->arena, &made,
                 (Change){str_copy(self->arena, change->path), .fixes = change->fixes});
  }
  VEC_EACH (const MapEntry, project, &files.projects) project_free(project->value);
  json_decref(files.overrides);
  arena_release(&scratch);
  return made;
}
