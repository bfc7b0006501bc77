#include "base/map.h"
#include "mappings/mappings.h"

typedef struct {
  Str name;
  size_t distance;
} Candidate;

static int compare_candidates(const void *a, const void *b) {
  const Candidate *first = a, *second = b;
  int order = compare_sizes(first->distance, second->distance);
  return order ? order : str_compare(first->name, second->name);
}

static bool contains_ignoring_case(Str text, Str part) {
  for (size_t at = 0; at + part.len <= text.len; at++)
    if (str_eq_ignoring_case(str_slice(text, at, at + part.len), part)) return true;
  return false;
}

/* A few slips of the keyboard, or else a part of the name. SIZE_MAX when it is neither. */
static size_t distance_between(Str typed, Str name) {
  size_t most_slips = typed.len < 12 ? typed.len / 4 : 3;
  size_t gap = typed.len > name.len ? typed.len - name.len : name.len - typed.len;
  size_t slips = gap <= most_slips ? str_distance(typed, name) : SIZE_MAX;
  if (slips <= most_slips) return slips;
  return typed.len >= 4 && contains_ignoring_case(name, typed) ? most_slips + gap : SIZE_MAX;
}

StrVec mapping_near_misses(Arena *arena, const MappingTable *table, Str name, size_t most) {
  Arena scratch = {0};
  VEC(Candidate) candidates = {0};
  Map seen = {0};
  MappingVec rows = mapping_all(&scratch, table, (RocmTarget){UINT16_MAX});
  VEC_EACH (const Mapping, row, &rows) {
    const Str spellings[] = {row->cuda, row->hip, row->roc};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
      if (!spellings[i].len || str_eq(spellings[i], name)) continue;
      size_t distance = distance_between(name, spellings[i]);
      if (distance != SIZE_MAX && map_add(&scratch, &seen, spellings[i]))
        VEC_PUSH(&scratch, &candidates, (Candidate){spellings[i], distance});
    }
  }
  VEC_SORT(&candidates, compare_candidates);
  StrVec names = {0};
  for (size_t i = 0; i < candidates.len && i < most; i++)
    VEC_PUSH(arena, &names, candidates.items[i].name);
  arena_release(&scratch);
  return names;
}
