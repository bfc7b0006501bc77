#include "compiler/worker/parse.h"

#include "base/path.h"
#include "compiler/pool/answer_cache.h"
#include "compiler/worker/precompiled.h"
#include "compiler/worker/prefix.h"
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
static CXIndex create_index(Unit *self, bool walks_layers) {
#if CINDEX_VERSION_MINOR >= 64
  __typeof__(clang_createIndexWithOptions) *create;
  void *address = dlsym(dlopen(clang.path.ptr, RTLD_LAZY), "clang_createIndexWithOptions");
  memcpy((void *)&create, (const void *)&address, sizeof address);
  CXIndexOptions options = {.Size = sizeof options,
                            .ExcludeDeclarationsFromPCH = !walks_layers,
                            .StorePreamblesInMemory = 1};
  CXIndex index = create ? create(&options) : NULL;
  if (index) return index;
#endif
  Str folder = path_resolve(&self->arena, self->cache_folder, STR("precompiled"));
  if (self->cache_folder.len && folder_create(folder) == 0) setenv("TMPDIR", folder.ptr, true);
  return clang.createIndex(!walks_layers, 0);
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
  /* A walk through the layers loads all their declarations. An editor's hold nothing of the
   * project. */
  self->index = create_index(self, !self->is_kept && json_at(params, "question.assembly"));
}

void unit_update(Unit *self, const json_t *params) {
  if (!self->index) configure(self, params);
  const json_t *files = json_object_get(params, "files");
  if (files) unit_replace_files(self, files);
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
  unit_index_files(self);
  size_t ready = layers_prepare(self);
  return (ready && parse_on(self, ready)) || parse_on(self, 0);
}
