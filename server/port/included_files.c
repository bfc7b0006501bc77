#include "port/included_files.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "engine/prefilter.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

typedef struct {
  Arena *arena;
  Project *project;
  Map by_name; /* a file's name in lower case, to the StrVec* of the paths that are not yet adopted
                */
  Map adopted;
  StrVec *files;
} Finder;

/* Kernels in these languages look like CUDA, and are included only to be made strings. */
static bool is_shader_language(Str ending) {
  return str_in(ending, "cl clh ocl glsl hlsl hlsli metal comp frag vert geom slang wgsl ptx ll");
}

/* This only spares a read. */
static bool is_commonly_no_source(Str path) {
  Str ending = path_extension(path);
  return str_in(ending, "txt md rst html css js ts json xml yml yaml toml csv log ipynb tex svg "
                        "py sh bat am ac m4 m java rs go cs sln vcxproj vcproj filters props") ||
         str_in(ending, "png jpg jpeg gif bmp ppm pgm raw bin pdf doc docx zip gz npy o obj a so "
                        "lib dll prehip orig") ||
         str_in(ending, "yuv nv12 mp4 avi mov mkv h264 wav mp3 tif tiff tga dds exr ico ttf mtx") ||
         str_in(path_name(path), "LICENSE COPYING NOTICE README");
}

static bool may_hold_cuda(Project *project, Str path) {
  enum { LARGEST = 1 << 22 };
  Arena scratch = {0};
  MentionVec includes = {0};
  Str text;
  bool may =
      file_read_up_to(&scratch, path, LARGEST, &text) == 0 &&
      !encoding_refusal(text = encoding_decode(&scratch, text)) &&
      (!prefilter_is_plain(&scratch, path, text, &project_settings(project)->options, &includes) ||
       includes.len > 0);
  arena_release(&scratch);
  return may;
}

static bool any_may_hold_cuda(Project *project, const StrVec *paths) {
  VEC_EACH (const Str, path, paths)
    if (may_hold_cuda(project, *path)) return true;
  return false;
}

static Str lower_name(Arena *arena, Str path) {
  Str name = path_name(path);
  StrBuf lower = {arena};
  for (size_t i = 0; i < name.len; i++) strbuf_add_char(&lower, to_lower(name.ptr[i]));
  return strbuf_str(&lower);
}

/* Whatever the include path is, the file's path ends in what follows the last "./" of `header`. */
static void adopt_named(Finder *self, Arena *scratch, Str header) {
  header = with_forward_slashes(scratch, header);
  StrVec *paths = header.len ? map_get(&self->by_name, lower_name(scratch, header)) : NULL;
  if (!paths) return;
  for (size_t dot; (dot = str_find(header, STR("./"))) != STR_NPOS;)
    header = str_skip(header, dot + 2);
  for (size_t i = paths->len; i-- > 0;) {
    Str path = paths->items[i];
    if (path.len <= header.len ||
        !str_eq_ignoring_case(str_skip(path, path.len - header.len), header) ||
        path.ptr[path.len - header.len - 1] != '/')
      continue;
    paths->items[i] = paths->items[--paths->len];
    if (!may_hold_cuda(self->project, path)) continue;
    map_add(self->arena, &self->adopted, path);
    VEC_PUSH(self->arena, self->files, path);
  }
}

/* The header that a directive includes, unless it is like the standard library's; else empty. */
static Str header_on(Str line) {
  line = str_trim(str_skip(line, strlen("#")));
  if (!str_starts_with(line, STR("include"))) return STR("");
  line = str_trim(str_skip(line, strlen("include")));
  Str rest = str_skip(line, 1);
  if (str_starts_with(line, STR("\""))) return str_cut(&rest, '"');
  Str header = str_starts_with(line, STR("<")) ? str_cut(&rest, '>') : STR("");
  return path_extension(header).len || path_folder(header).len ? header : STR("");
}

Str next_included_name(Str *rest) {
  for (size_t hash; (hash = str_find_char(*rest, '#')) != STR_NPOS;) {
    size_t before = hash;
    while (before && is_blank(rest->ptr[before - 1])) before--;
    bool is_commented = before > 1 && str_ends_with(str_slice(*rest, 0, before), STR("//"));
    Str line = str_skip(*rest, hash);
    size_t end = str_find_line_end(line);
    if (end == STR_NPOS) end = line.len;
    *rest = str_skip(line, end);
    Str header = is_commented ? STR("") : header_on(str_slice(line, 0, end));
    if (header.len) return header;
  }
  return STR("");
}

void included_files_adopt(Arena *arena, Project *project, StrVec *files, StrVec *others) {
  StrVec candidates = {0};
  VEC_EACH (const Str, path, others)
    if (!is_shader_language(path_extension(*path)) && !is_commonly_no_source(*path))
      VEC_PUSH(arena, &candidates, *path);
  /* Most trees have none, which the shorter of the two lists shows sooner. */
  if (candidates.len <= files->len && !any_may_hold_cuda(project, &candidates)) return;

  Finder self = {arena, project, .files = files};
  VEC_EACH (const Str, path, &candidates) {
    void **slot = map_slot(arena, &self.by_name, lower_name(arena, *path));
    if (!*slot) *slot = ARENA_NEW(arena, StrVec);
    VEC_PUSH(arena, (StrVec *)*slot, *path);
  }
  Arena scratch = {0};
  for (size_t i = 0; i < files->len; i++) {
    arena_reset(&scratch);
    Str text;
    if (project_read(&scratch, project, files->items[i], &text) < 0) continue;
    for (Str name; (name = next_included_name(&text)).len;) adopt_named(&self, &scratch, name);
  }
  arena_release(&scratch);

  size_t kept = 0;
  VEC_EACH (const Str, path, others)
    if (!map_get(&self.adopted, *path)) others->items[kept++] = *path;
  others->len = kept;
  VEC_SORT(files, compare_strs);
}
