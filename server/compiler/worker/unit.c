#include "compiler/worker/unit.h"

#include "base/digest.h"
#include "base/path.h"
#include "compiler/pool/answer_cache.h"
#include "compiler/pool/dependencies.h"
#include "compiler/worker/precompiled.h"
#include "project/files/files.h"

#include <dlfcn.h>

static StrVec read_arguments(Unit *self, const json_t *params) {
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
  /* Only an editor shows comments. */
  if (self->is_kept) {
    VEC_PUSH(arena, &words, STR("-fparse-all-comments"));
    VEC_PUSH(arena, &words, STR("-fretain-comments-from-system-headers"));
  }
  const json_t *list = json_object_get(params, "arguments");
  for (size_t i = 0; i < json_array_size(list); i++)
    VEC_PUSH(arena, &words, str_copy(arena, json_str(json_array_get(list, i))));
  return words;
}

/* A forced include is the four words -Xclang -include -Xclang FILE. */
static StrVec without_forced_includes(Arena *arena, const StrVec *words) {
  StrVec rest = {0};
  for (size_t i = 0; i < words->len; i++)
    if (i + 3 < words->len && str_is(words->items[i + 1], "-include"))
      i += 3;
    else
      VEC_PUSH(arena, &rest, words->items[i]);
  return rest;
}

/* Kept in memory, a preamble goes with the worker. Before release 17 it goes to the cache. */
static CXIndex create_index(Unit *self) {
#if CINDEX_VERSION_MINOR >= 64
  __typeof__(clang_createIndexWithOptions) *create;
  void *address = dlsym(dlopen(clang.path.ptr, RTLD_LAZY), "clang_createIndexWithOptions");
  memcpy((void *)&create, (const void *)&address, sizeof address);
  CXIndexOptions options = {.Size = sizeof options, .StorePreamblesInMemory = 1};
  CXIndex index = create ? create(&options) : NULL;
  if (index) return index;
#endif
  Str folder = path_resolve(&self->arena, self->cache_folder, STR("precompiled"));
  if (self->cache_folder.len && folder_create(folder) == 0) setenv("TMPDIR", folder.ptr, true);
  return clang.createIndex(0, 0);
}

static void configure(Unit *self, const json_t *params) {
  Arena *arena = &self->arena;
  self->path = str_copy(arena, json_str(json_object_get(params, "path")));
  self->cache_folder = str_copy(arena, json_str(json_object_get(params, "cache")));
  self->toolchain = toolchain_digest(STR("/proc/self/exe"));
  self->is_hip = json_is_true(json_object_get(params, "isHip"));
  self->is_kept = json_is_true(json_object_get(params, "isKept"));
  self->arguments = read_arguments(self, params);
  self->layer_arguments = without_forced_includes(arena, &self->arguments);
  self->trace = (FileTrace){arena};
  if (self->cache_folder.len) prefix_read(self, params);
  self->options = CXTranslationUnit_KeepGoing | CXTranslationUnit_DetailedPreprocessingRecord;
  if (self->is_kept)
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

static Str bytes_of(const uint64_t *number) { return (Str){(const char *)number, sizeof *number}; }

/* Clang takes all paths that lead to one file on disk for the same file, and so does this. */
static void index_files(Unit *self) {
  Arena *arena = &self->arena;
  self->digests = (Map){0};
  for (unsigned i = 0; i < self->file_count; i++) {
    Str path = str_copy(arena, str_from(self->files[i].Filename));
    uint64_t *digest = ARENA_NEW(arena, uint64_t), stamp = dependency_state(path);
    *digest =
        digest_text(digest_text(0, path), (Str){self->files[i].Contents, self->files[i].Length});
    map_put(arena, &self->digests, path, digest);
    if (stamp > STATE_SPECIAL)
      map_put(arena, &self->digests, str_copy(arena, bytes_of(&stamp)), digest);
  }
}

static const uint64_t *digest_at(const Unit *self, Str path, uint64_t *state) {
  const uint64_t *digest = map_get(&self->digests, path);
  if (digest) return digest;
  *state = dependency_state(path);
  return map_get(&self->digests, bytes_of(state));
}

bool unit_holds(const Unit *self, Str path) {
  uint64_t state;
  return digest_at(self, path, &state) != NULL;
}

uint64_t unit_state(const Unit *self, Str path) {
  uint64_t state = 0;
  const uint64_t *digest = digest_at(self, path, &state);
  return digest ? *digest : state;
}

Str unit_dependencies(Arena *arena, const Unit *self) {
  if (!file_trace_is_complete(&self->trace)) return STR("");
  StrBuf list = {arena};
  dependency_add(&list, (Dependency){clang.path, dependency_state(clang.path)});
  VEC_EACH (const Str, folder, &clang.searched) {
    Str entries = str_concat(arena, *folder, STR("/"));
    dependency_add(&list, (Dependency){entries, dependency_state(entries)});
  }
  VEC_EACH (const MapEntry, entry, &self->trace.states) {
    Dependency each = {entry->key, *(const uint64_t *)entry->value};
    if (map_get(&self->digests, each.path) || is_layer_source(each.path) ||
        path_is_within(each.path, self->cache_folder))
      continue;
    /* Another path to one of the request's files must go on leading there. */
    if (each.state > STATE_SPECIAL && unit_holds(self, each.path))
      each.state = dependency_state(each.path);
    dependency_add(&list, each);
  }
  return strbuf_str(&list);
}

Words unit_opening_words(Arena *arena, const Unit *self, const Layer *layer) {
  Words words = {0};
  if (layer) {
    VEC_PUSH(arena, &words, "-include-pch");
    VEC_PUSH(arena, &words, layer->file.ptr);
  } else if (self->is_hip) {
    VEC_PUSH(arena, &words, "-include" HIP_WRAPPER_HEADER);
  }
  return words;
}

static bool parse_on(Unit *self, size_t layers) {
  Arena scratch = {0};
  self->layers_in_use = layers;
  Words words = unit_opening_words(&scratch, self, layers ? &self->layers.items[layers - 1] : NULL);
  if (layers && self->is_kept) {
    /* Else a reparse trusts the system's headers, and an upgrade of one goes unseen or is an error.
     */
    VEC_PUSH(&scratch, &words, "-Xclang");
    VEC_PUSH(&scratch, &words, "-fmodules-validate-system-headers");
  }
  VEC_EACH (const Str, word, &self->arguments) VEC_PUSH(&scratch, &words, word->ptr);
  struct CXUnsavedFile *files = prefix_blanked_files(&scratch, self);
  file_trace_set(self->is_kept ? NULL : &self->trace);
  clang.parseTranslationUnit2(self->index, self->path.ptr, words.items, (int)words.len, files,
                              self->file_count, self->options, &self->parsed);
  file_trace_set(NULL);
  arena_release(&scratch);
  if (self->parsed && !prefix_was_reached(self)) {
    clang.disposeTranslationUnit(self->parsed);
    self->parsed = NULL;
  }
  return self->parsed != NULL;
}

bool unit_parse(Unit *self) {
  if (self->parsed && self->is_stale &&
      clang.reparseTranslationUnit(self->parsed, self->file_count, self->files, 0) != 0) {
    clang.disposeTranslationUnit(self->parsed);
    self->parsed = NULL;
  }
  self->is_stale = false;
  if (self->parsed) return true;
  index_files(self);
  size_t ready = layers_prepare(self);
  return (ready && parse_on(self, ready)) || parse_on(self, 0);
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
