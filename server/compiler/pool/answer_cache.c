#include "compiler/pool/answer_cache.h"

#include "base/digest.h"
#include "base/path.h"
#include "compiler/pool/cache_file.h"
#include "compiler/pool/cache_folder.h"
#include "compiler/pool/dependencies.h"
#include "project/files/files.h"
#include "protocol/json_read.h"

enum { PART_DEPENDENCIES, PART_ANSWER, PART_COUNT };
enum { MOST_MIB = 512, STORES_PER_PRUNING = 32 };

void answer_cache_release(AnswerCache *self) {
  arena_release(&self->arena);
  *self = (AnswerCache){0};
}

uint64_t toolchain_digest(Str worker_program) {
  const char *variables[] = {"HIPLS_LIBCLANG",     "LD_LIBRARY_PATH", "CPATH",   "C_INCLUDE_PATH",
                             "CPLUS_INCLUDE_PATH", "ROCM_PATH",       "HIP_PATH"};
  uint64_t digest = digest_text(file_info(worker_program).stamp, STR(HIPLS_VERSION));
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    digest = digest_text(digest, str_from(getenv(variables[i])));
  return digest;
}

Str answer_cache_path(Arena *arena, uint64_t key) {
  Str folder = cache_folder(arena);
  return folder.len ? str_format(arena, "%s/answers/%016llx", folder.ptr, (unsigned long long)key)
                    : folder;
}

static uint64_t state_of(AnswerCache *self, Str path) {
  uint64_t *state = map_get(&self->states, path);
  if (!state) {
    state = ARENA_NEW(&self->arena, uint64_t);
    *state = dependency_state(path);
    map_put(&self->arena, &self->states, str_copy(&self->arena, path), state);
  }
  return *state;
}

static bool is_current(AnswerCache *self, Str dependencies) {
  for (Dependency each; dependency_next(&dependencies, &each);)
    if (state_of(self, each.path) != each.state) return false;
  return true;
}

json_t *answer_cache_find(AnswerCache *self, Str path) {
  Arena scratch = {0};
  Str parts[PART_COUNT];
  json_t *answer = NULL;
  if (cache_file_read(&scratch, path, parts, PART_COUNT) &&
      is_current(self, parts[PART_DEPENDENCIES])) {
    json_error_t error;
    answer = json_parse_message(parts[PART_ANSWER], &error);
    file_touch(path);
  }
  arena_release(&scratch);
  return answer;
}

void answer_cache_store(Str path, Str dependencies, Str answer) {
  cache_file_write(path, (Str[]){[PART_DEPENDENCIES] = dependencies, [PART_ANSWER] = answer},
                   PART_COUNT);
  if (digest_text(0, path) % STORES_PER_PRUNING == 0)
    cache_prune(path_folder(path), (uint64_t)MOST_MIB << 20);
}
