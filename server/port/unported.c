#include "port/unported.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "buildfiles/toolchain/pretended_toolkit.h"
#include "port/cuda_signs.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "project/parallel.h"

enum { MOST_ENTRIES = 20000, MOST_BYTES = 1 << 18, MOST_NOTES_OF_A_GROUP = 10 };

static const struct {
  const char *name, *reason;
} CAUSES[] = {
    [UNPORTED_UNKNOWN_KIND] = {"unknown-kind",
                               "hipls does not know this kind of file, so port it by hand"},
    [UNPORTED_IGNORED] = {"ignored", "git ignores it; add it to git, or port this file by itself"},
    [UNPORTED_HIDDEN] = {"hidden", "it is hidden; port this file by itself"},
    [UNPORTED_LINKED] =
        {"linked",
         "a symbolic link leads to it outside the ported folder; port it in its own folder"},
    [UNPORTED_VENDORED] = {"vendored", "it is part of a copy of one of NVIDIA's libraries"},
    [UNPORTED_EXCLUDED] = {"excluded", "it is excluded"},
};

const char *unported_cause_name(UnportedCause cause) { return CAUSES[cause].name; }
const char *unported_reason(UnportedCause cause) { return CAUSES[cause].reason; }

typedef struct {
  Arena *arena;
  const FileSet *file_set;
  UnportedVec files;
} UnreadLister;

static bool may_be_code(Str name) { return is_portable(name) || !is_prose_or_data(name); }

static void add_file(UnreadLister *self, Str path, UnportedCause cause, Str group) {
  if (may_be_code(path_name(path)) && !str_is(path_name(path), CMAKE_MODULE_FILE) &&
      !map_get(&self->file_set->listed, path))
    VEC_PUSH(self->arena, &self->files, (Unported){path, cause, group});
}

static void add_folder(UnreadLister *self, const Project *project, Str folder,
                       UnportedCause cause) {
  Arena *arena = self->arena;
  if (folder_is_build_output(arena, folder)) return;
  Walk walk = {project_root(project),
               cause == UNPORTED_EXCLUDED ? &(StrVec){0} : &project_settings(project)->excludes,
               may_be_code, MOST_ENTRIES, .ignores_nothing = true};
  StrVec paths = walk_files(arena, &walk, folder, NULL);
  VEC_EACH (const Str, path, &paths) add_file(self, *path, cause, folder);
}

static void add_links(UnreadLister *self) {
  const FileSet *file_set = self->file_set;
  StrVec walked = {0};
  if (file_set->links.len)
    VEC_EACH (const Str, folder, &file_set->folders)
      VEC_PUSH(self->arena, &walked, file_real_path(self->arena, *folder));
  VEC_EACH (const Str, link, &file_set->links) {
    Str target = file_real_path(self->arena, *link);
    /* A link to a folder above the tree leads to no part of the project. */
    if (target.len == 0 || path_is_within_any(target, &walked) ||
        (walked.len && path_is_within(walked.items[0], target)))
      continue;
    FileType type = file_info(target).type;
    if (type == FILE_FOLDER) add_folder(self, file_set->walked_project, *link, UNPORTED_LINKED);
    if (type == FILE_REGULAR) add_file(self, *link, UNPORTED_LINKED, STR(""));
  }
}

static Str unported_library_of(const FileSet *file_set, Str path) {
  VEC_EACH (Vendored *const, library, &file_set->vendored)
    if (!(*library)->is_ported && path_is_within(path, (*library)->folder))
      return (*library)->folder;
  return STR("");
}

UnportedVec unread_files(Arena *arena, const FileSet *file_set, bool with_excluded) {
  static const UnportedCause CAUSE_OF[] = {[OMITTED_EXCLUDED] = UNPORTED_EXCLUDED,
                                           [OMITTED_IGNORED] = UNPORTED_IGNORED,
                                           [OMITTED_HIDDEN] = UNPORTED_HIDDEN};
  UnreadLister self = {arena, file_set};
  VEC_EACH (const Str, path, &file_set->others) {
    Str library = unported_library_of(file_set, *path);
    add_file(&self, *path, library.len ? UNPORTED_VENDORED : UNPORTED_UNKNOWN_KIND, library);
  }
  VEC_EACH (const Omission, omission, &file_set->omissions) {
    UnportedCause cause = CAUSE_OF[omission->cause];
    if (cause == UNPORTED_EXCLUDED && !with_excluded) continue;
    if (omission->is_folder)
      add_folder(&self, file_set->walked_project, omission->path, cause);
    else
      add_file(&self, omission->path, cause, STR(""));
  }
  add_links(&self);
  VEC_EACH (Unported, file, &self.files)
    if (file->cause == UNPORTED_HIDDEN && !is_portable(path_name(file->path)))
      file->cause = UNPORTED_UNKNOWN_KIND;
  VEC_SORT(&self.files, compare_strs); /* by the path, which comes first */
  return self.files;
}

Str unread_file_text(Arena *arena, Str path) {
  enum { GLIMPSE = 4096 }; /* enough to tell a binary file, and all of most scripts */
  Str text;
  int err = file_read_start(arena, path, GLIMPSE, &text);
  if (err == 0 && text.len == GLIMPSE && (encoding_is_utf16(text) || !encoding_refusal(text)))
    err = file_read_start(arena, path, MOST_BYTES, &text);
  if (err < 0) return STR("");
  text = encoding_decode(arena, text);
  return encoding_refusal(text) ? STR("") : text;
}

typedef struct {
  Arena *arena;
  UnportedVec unread, found;
} CudaFinder;

static void *look_for_cuda(void *finder, Arena *scratch, Arena *kept, size_t index) {
  const CudaFinder *self = finder;
  bool *holds_cuda = ARENA_NEW(kept, bool);
  *holds_cuda = text_holds_cuda(unread_file_text(scratch, self->unread.items[index].path));
  return holds_cuda;
}

static void note_cuda(void *finder, size_t index, void *holds_cuda) {
  CudaFinder *self = finder;
  if (*(bool *)holds_cuda) VEC_PUSH(self->arena, &self->found, self->unread.items[index]);
}

UnportedVec unported_files(Arena *arena, const FileSet *file_set, unsigned jobs) {
  CudaFinder self = {arena, unread_files(arena, file_set, false)};
  batch_run(&(Batch){&self, look_for_cuda, note_cuda}, self.unread.len, jobs);
  return self.found;
}

ProblemVec unported_notes(Arena *arena, const UnportedVec *files) {
  ProblemVec notes = {0};
  for (size_t first = 0, end = 0; first < files->len; first = end) {
    const Unported *file = &files->items[first];
    for (end++;
         end < files->len && file->group.len && str_eq(files->items[end].group, file->group);)
      end++;
    size_t shown = end - first > MOST_NOTES_OF_A_GROUP + 1 ? first + MOST_NOTES_OF_A_GROUP : end;
    for (size_t i = first; i < shown; i++)
      VEC_PUSH(arena, &notes,
               (Problem){files->items[i].path,
                         .message = str_format(arena, "uses CUDA, but is not ported: %s",
                                               unported_reason(files->items[i].cause))});
    if (shown < end)
      VEC_PUSH(arena, &notes,
               (Problem){file->group,
                         .message = str_format(
                             arena, "%zu more such files; the HTML or JSON report lists them all",
                             end - shown)});
  }
  return notes;
}
