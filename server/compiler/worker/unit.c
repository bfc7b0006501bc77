#include "compiler/worker/unit.h"

#include "base/digest.h"
#include "base/path.h"
#include "compiler/pool/dependencies.h"

#define LAYER_SUFFIX ".hipls-layer"

Str layer_source(Arena *arena, Str folder, uint64_t key) {
  return path_resolve(arena, folder.len ? folder : STR("/hipls-virtual"),
                      str_format(arena, "%016llx" LAYER_SUFFIX, (unsigned long long)key));
}

bool is_layer_source(Str path) { return str_ends_with(path, STR(LAYER_SUFFIX)); }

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

void unit_replace_files(Unit *self, const json_t *list) {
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

static Str bytes_of(const uint64_t *number) { return (Str){(const char *)number, sizeof *number}; }

/* Clang takes all paths that lead to one file on disk for the same file, and so does this. */
void unit_index_files(Unit *self) {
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

Words unit_opening_words(Arena *arena, const Unit *self, const PrecompiledLayer *layer) {
  Words words = {0};
  if (layer) {
    VEC_PUSH(arena, &words, "-include-pch");
    VEC_PUSH(arena, &words, layer->file.ptr);
  } else if (self->is_hip) {
    VEC_PUSH(arena, &words, "-include" HIP_WRAPPER_HEADER);
  }
  return words;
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
