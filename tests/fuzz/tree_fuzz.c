/* Reads any bytes as git's index, as the manifest of `--out`, and as a file of an unknown kind. */
#include "fuzz.h"

#include "port/cuda_signs.h"
#include "port/write/out_manifest.h"
#include "project/files/encoding.h"
#include "project/files/git_index.h"

static void require_sound_index(Arena *arena, Str bytes, size_t hash_size) {
  StrVec paths = {0};
  Str shared = git_index_parse(arena, bytes, hash_size, &paths);
  REQUIRE(shared.len <= 2 * hash_size && str_find_char(shared, '/') == STR_NPOS);
  VEC_EACH (const Str, path, &paths) REQUIRE(path->len && str_find_char(*path, '\0') == STR_NPOS);
}

static void require_stable_manifest(Arena *arena, Str bytes) {
  Map manifest = out_manifest_parse(arena, bytes);
  Map again = out_manifest_parse(arena, out_manifest_text(arena, &manifest));
  VEC_EACH (const MapEntry, entry, &manifest) {
    const Fingerprint *twice = map_get(&again, entry->key);
    bool is_a_path = !str_contains(entry->key, STR("//")) && !str_contains(entry->key, STR("/\n"));
    REQUIRE(!is_a_path || (twice && fingerprint_eq(*twice, *(const Fingerprint *)entry->value)) ||
            str_ends_with(entry->key, STR("\r")));
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str bytes = {(const char *)data, size};
  require_sound_index(&arena, bytes, 20);
  require_sound_index(&arena, bytes, 32);
  require_stable_manifest(&arena, bytes);
  Str text = encoding_decode(&arena, bytes);
  REQUIRE(text.ptr == bytes.ptr || encoding_is_utf16(bytes));
  text_holds_cuda(text);
  is_other_language(STR("kernels.x"), text);
  arena_release(&arena);
  return 0;
}
