#include "compiler/worker/unit.h"

#include "base/path.h"
#include "project/files/files.h"

#include <dlfcn.h>

static StrVec read_arguments(Unit *self, const json_t *params, const char *key) {
  Arena *arena = &self->arena;
  StrVec words = {0};
  VEC_PUSH(arena, &words, str_format(arena, "-resource-dir=%s", clang.resources.ptr));
  if (self->is_hip || json_is_true(json_object_get(params, "isCuda")))
    VEC_PUSH(arena, &words,
             str_format(arena, "-isystem%s/include/cuda_wrappers", clang.resources.ptr));
  /* Clang 22 dropped this macro, on which the headers of HIP 6 rest. */
  int lanes = (int)json_integer_value(json_object_get(params, "lanes"));
  if (lanes && clang.major >= 22)
    VEC_PUSH(arena, &words, str_format(arena, "-D__AMDGCN_WAVEFRONT_SIZE=%d", lanes));
  const json_t *list = json_object_get(params, key);
  for (size_t i = 0; i < json_array_size(list); i++)
    VEC_PUSH(arena, &words, str_copy(arena, json_str(json_array_get(list, i))));
  return words;
}

/* Kept in memory, a preamble goes with the worker. Before release 17 it goes to the cache. */
static CXIndex create_index(const Unit *self) {
#if CINDEX_VERSION_MINOR >= 64
  __typeof__(clang_createIndexWithOptions) *create;
  void *address = dlsym(dlopen(clang.path.ptr, RTLD_LAZY), "clang_createIndexWithOptions");
  memcpy((void *)&create, (const void *)&address, sizeof address);
  CXIndexOptions options = {.Size = sizeof options, .StorePreamblesInMemory = 1};
  CXIndex index = create ? create(&options) : NULL;
  if (index) return index;
#endif
  if (self->opening.cache_folder.len && folder_create(self->opening.cache_folder) == 0)
    setenv("TMPDIR", self->opening.cache_folder.ptr, true);
  return clang.createIndex(0, 0);
}

static void configure(Unit *self, const json_t *params) {
  Arena *arena = &self->arena;
  self->path = str_copy(arena, json_str(json_object_get(params, "path")));
  self->opening.cache_folder = str_copy(arena, json_str(json_object_get(params, "cache")));
  self->is_hip = json_is_true(json_object_get(params, "isHip"));
  self->arguments = read_arguments(self, params, "arguments");
  self->opening.text = str_copy(arena, json_str(json_object_get(params, "opening")));
  self->opening.arguments = read_arguments(self, params, "openingArguments");
  self->options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
  if (json_is_true(json_object_get(params, "isKept")))
    self->options |= CXTranslationUnit_PrecompiledPreamble |
                     CXTranslationUnit_CreatePreambleOnFirstParse |
                     CXTranslationUnit_IncludeBriefCommentsInCodeCompletion;
  if (json_is_true(json_object_get(params, "skipsBodies")))
    self->options |=
        CXTranslationUnit_SkipFunctionBodies | CXTranslationUnit_LimitSkipFunctionBodiesToPreamble;
  self->index = create_index(self);
}

static char *heap_copy(Str text) {
  char *copy = heap_alloc(text.len + 1);
  memcpy(copy, text.ptr, text.len);
  return copy;
}

const struct CXUnsavedFile *unit_file(const Unit *self, Str path) {
  for (unsigned i = 0; i < self->file_count; i++)
    if (str_is(path, self->files[i].Filename)) return &self->files[i];
  return NULL;
}

/* A file that comes without its text is as it was. */
static void replace_files(Unit *self, const json_t *list) {
  unsigned count = (unsigned)json_array_size(list);
  struct CXUnsavedFile *files = heap_alloc((count + 1) * sizeof *files);
  for (unsigned i = 0; i < count; i++) {
    Str path = json_str(json_at(json_array_get(list, i), "path"));
    const json_t *sent = json_at(json_array_get(list, i), "text");
    const struct CXUnsavedFile *known = sent ? NULL : unit_file(self, path);
    Str text = known ? (Str){known->Contents, known->Length} : json_str(sent);
    files[i] = (struct CXUnsavedFile){heap_copy(path), heap_copy(text), text.len};
  }
  for (unsigned i = 0; i < self->file_count; i++) {
    free((void *)self->files[i].Filename);
    free((void *)self->files[i].Contents);
  }
  free(self->files);
  self->files = files;
  self->file_count = count;
  self->is_stale = true;
}

void unit_update(Unit *self, const json_t *params) {
  if (!self->index) configure(self, params);
  const json_t *files = json_object_get(params, "files");
  if (files) replace_files(self, files);
}

static enum CXErrorCode parse_with(Unit *self, Str precompiled) {
  Arena scratch = {0};
  VEC(const char *) words = {0};
  if (precompiled.len) {
    VEC_PUSH(&scratch, &words, "-include-pch");
    VEC_PUSH(&scratch, &words, precompiled.ptr);
    /* Else Clang trusts the system's headers, and an upgrade of one goes unseen or is an error. */
    VEC_PUSH(&scratch, &words, "-Xclang");
    VEC_PUSH(&scratch, &words, "-fmodules-validate-system-headers");
  } else if (self->is_hip) {
    VEC_PUSH(&scratch, &words, "-include" HIP_WRAPPER_HEADER);
  }
  VEC_EACH (const Str, word, &self->arguments) VEC_PUSH(&scratch, &words, word->ptr);
  enum CXErrorCode code =
      clang.parseTranslationUnit2(self->index, self->path.ptr, words.items, (int)words.len,
                                  self->files, self->file_count, self->options, &self->parsed);
  arena_release(&scratch);
  return code;
}

bool unit_parse(Unit *self) {
  if (self->parsed && self->is_stale &&
      clang.reparseTranslationUnit(self->parsed, self->file_count, self->files, 0) != 0) {
    clang.disposeTranslationUnit(self->parsed);
    self->parsed = NULL;
  }
  self->is_stale = false;
  /* A precompiled header is refused once one of its unit has changed. */
  for (int attempt = 0; !self->parsed && attempt < 2; attempt++) {
    Str precompiled = precompiled_header(&self->arena, self->index, &self->opening, attempt > 0);
    if (precompiled.len == 0) break;
    parse_with(self, precompiled);
  }
  return self->parsed || parse_with(self, STR("")) == CXError_Success;
}

CXCursor unit_cursor_at(const Unit *self, Str path, unsigned offset) {
  CXFile file = clang.getFile(self->parsed, path.ptr);
  return clang.getCursor(self->parsed, clang.getLocationForOffset(self->parsed, file, offset));
}

void put_location(JsonWriter *out, CXSourceLocation location, size_t len) {
  CXFile file;
  unsigned offset, line, column;
  clang.getFileLocation(location, &file, &line, &column, &offset);
  if (!file) return;
  Arena scratch = {0};
  Str name = take_string(&scratch, clang.getFileName(file));
  put_string_verbatim(out, "file", path_resolve(&scratch, STR("/"), name));
  put_int(out, "start", offset);
  put_int(out, "end", (int64_t)(offset + len));
  put_int(out, "line", line);
  CXFile macro_file;
  unsigned macro_offset;
  clang.getSpellingLocation(location, &macro_file, NULL, NULL, &macro_offset);
  if (macro_file && (macro_file != file || macro_offset != offset)) {
    name = take_string(&scratch, clang.getFileName(macro_file));
    put_string_verbatim(out, "macroFile", path_resolve(&scratch, STR("/"), name));
    put_int(out, "macroOffset", macro_offset);
  }
  arena_release(&scratch);
}

void put_extent(JsonWriter *out, CXSourceRange extent) {
  unsigned start, end;
  clang.getFileLocation(clang.getRangeStart(extent), NULL, NULL, NULL, &start);
  clang.getFileLocation(clang.getRangeEnd(extent), NULL, NULL, NULL, &end);
  put_location(out, clang.getRangeStart(extent), end > start ? end - start : 0);
}
