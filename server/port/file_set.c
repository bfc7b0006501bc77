#include "port/file_set.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "buildfiles/python/modules.h"
#include "port/included_files.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

bool is_portable(Str name) {
  return is_source_path(name) || (is_build_file(name) && !is_python_module(name));
}

static void widen_base(FileSet *self, Str folder) {
  if (self->base.len == 0) self->base = folder;
  while (!path_is_within(folder, self->base) && path_folder(self->base).len < self->base.len)
    self->base = path_folder(self->base);
}

static void add(Arena *arena, FileSet *self, FileSetItem file) {
  if (map_add(arena, &self->listed, file.path)) VEC_PUSH(arena, &self->files, file);
}

void file_set_add_file(Arena *arena, FileSet *self, Project *project, Str path, Str shown) {
  if (path.len) widen_base(self, path_folder(path));
  add(arena, self, (FileSetItem){path.len ? path : STR(""), shown, project});
}

static void append(Arena *arena, StrVec *list, const StrVec *more) {
  VEC_EACH (const Str, item, more) VEC_PUSH(arena, list, *item);
}

/* Moves those that compile GPU code from `others` to `files`, which stays sorted. */
static void python_modules_adopt(Arena *arena, Project *project, StrVec *files, StrVec *others) {
  Arena scratch = {0};
  size_t kept = 0;
  VEC_EACH (const Str, path, others) {
    Str text;
    arena_reset(&scratch);
    if (is_python_module(*path) && project_read(&scratch, project, *path, &text) == 0 &&
        python_compiles_kernels(text))
      VEC_PUSH(arena, files, *path);
    else
      others->items[kept++] = *path;
  }
  arena_release(&scratch);
  if (kept < others->len) VEC_SORT(files, compare_strs);
  others->len = kept;
}

void file_set_add_folder(Arena *arena, FileSet *self, Project *project, Str folder, Str shown) {
  widen_base(self, folder);
  VEC_PUSH(arena, &self->folders, folder);
  if (!self->walked_project) self->walked_project = project;
  WalkExtras extras = {0};
  Walk walk = {project_root(project), &project_settings(project)->excludes, is_portable,
               .extras = &extras};
  StrVec files = walk_files(arena, &walk, folder, &self->problems);
  if (str_eq(folder, project_root(project))) {
    StrVec all = {0};
    append(arena, &all, &files);
    append(arena, &all, &extras.others);
    project_adopt_files(project, &all);
  }
  included_files_adopt(arena, project, &files, &extras.others);
  python_modules_adopt(arena, project, &files, &extras.others);
  append(arena, &self->others, &extras.others);
  append(arena, &self->links, &extras.links);
  VEC_EACH (const Omission, omission, &extras.omissions)
    VEC_PUSH(arena, &self->omissions, *omission);
  VEC_EACH (const Str, root, &extras.configured) map_add(arena, &self->nested_roots, *root);

  VendorFinder vendors = {arena, folder, self->with_vendored, &self->vendored};
  vendors_survey(&vendors, &files, &extras.checkouts);
  VEC_EACH (const Str, path, &files) {
    const Vendored *vendored = vendors_claim(&vendors, *path);
    Str relative = str_skip(*path, folder.len + (folder.len > 1));
    if (vendored && !vendored->is_ported)
      VEC_PUSH(arena, &self->others, *path);
    else
      add(arena, self,
          (FileSetItem){*path, path_resolve(arena, shown, relative), project, vendored});
  }
}

Str file_set_nested_root(const FileSet *self, Str path) {
  for (Str folder; self->nested_roots.len && (folder = path_folder(path)).len < path.len;
       path = folder)
    if (map_get(&self->nested_roots, folder)) return folder;
  return STR("");
}

void file_set_add_bystanders(Arena *arena, FileSet *self, Project *project) {
  FileSet whole = {0};
  file_set_add_folder(arena, &whole, project, str_copy(arena, project_root(project)), STR(""));
  self->whole = memcpy(ARENA_NEW(arena, FileSet), &whole, sizeof whole);
  VEC_EACH (FileSetItem, file, &whole.files) {
    file->is_bystander = true;
    add(arena, self, *file);
  }
}

const size_t *file_set_work_order(Arena *arena, const FileSet *self) {
  enum { STRETCH = 256 }; /* results wait for their turn to be printed, so look no further ahead */
  size_t *order = ARENA_ARRAY(arena, size_t, self->files.len), count = 0;
  for (size_t first = 0; first < self->files.len; first += STRETCH) {
    size_t end = first + STRETCH < self->files.len ? first + STRETCH : self->files.len,
           others[STRETCH], other_count = 0;
    for (size_t i = first; i < end; i++)
      if (file_kind(self->files.items[i].path) >= FILE_DEVICE_HEADER)
        order[count++] = i;
      else
        others[other_count++] = i;
    for (size_t i = 0; i < other_count; i++) order[count++] = others[i];
  }
  return order;
}

const char *file_set_read_encoded(Arena *arena, const FileSetItem *file, Str *text, Str *utf16) {
  Str bytes = file->text;
  int err = bytes.ptr        ? 0
            : file->path.len ? project_read_bytes(arena, file->project, file->path, &bytes)
                             : file_read_stream(arena, 0, &bytes);
  if (err < 0) return file_error_text(err);
  *text = encoding_decode(arena, bytes);
  *utf16 = text->ptr == bytes.ptr ? STR("") : bytes;
  return encoding_refusal(*text);
}

const char *file_set_read(Arena *arena, const FileSetItem *file, Str *text) {
  return file_set_read_encoded(arena, file, text, &(Str){0});
}

const Analysis *file_set_analyze(Arena *arena, const FileSetItem *file, Str text) {
  const Analysis *analysis = (file->text.ptr ? project_analyze_with : project_analyze_as_read)(
      arena, file->project, file->path, text, file->own_names);
  return analysis_with(arena, analysis, &file->compiler_findings);
}
