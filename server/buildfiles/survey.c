#include "buildfiles/survey.h"

#include "base/path.h"
#include "buildfiles/survey/cmake/walk.h"
#include "buildfiles/survey/make/walk.h"

enum { MOST_WORK = 48 << 20 };

typedef void WalkFunction(Reading *reading, Str path);

static void copy_units(Arena *arena, Map *to, const Map *from) {
  VEC_EACH (const MapEntry, entry, from) {
    const BuildUnit *unit = entry->value, *known = map_get(to, entry->key);
    if (known && (known->is_gpu || !unit->is_gpu)) continue;
    BuildUnit *copy = ARENA_NEW(arena, BuildUnit);
    *copy = (BuildUnit){str_copy(arena, unit->folder), .is_gpu = unit->is_gpu};
    VEC_EACH (const Str, word, &unit->words) VEC_PUSH(arena, &copy->words, str_copy(arena, *word));
    map_put(arena, to, str_copy(arena, entry->key), copy);
  }
}

static void survey_file(Arena *arena, const SurveyDisk *disk, WalkFunction *walk, Str path,
                        BuildSurvey *survey) {
  Arena scratch = {0};
  size_t work_left = MOST_WORK;
  Reading first = {&scratch, disk, .work_left = &work_left}, best;
  walk(&first, path);
  best = first;
  for (size_t i = 0; i < first.untried.len && best.gpu_units == 0; i++) {
    Reading other = {&scratch,
                     disk,
                     first.untried.items[i],
                     .work_left = &work_left,
                     .scripts = first.scripts,
                     .listings = first.listings};
    walk(&other, path);
    first.scripts = other.scripts;
    first.listings = other.listings;
    if (other.gpu_units) best = other;
  }
  copy_units(arena, &survey->units, &best.survey.units);
  VEC_EACH (const MapEntry, file, &best.survey.generated) {
    Str *text = ARENA_NEW(arena, Str);
    *text = str_copy(arena, *(const Str *)file->value);
    map_put(arena, &survey->generated, str_copy(arena, file->key), text);
  }
  arena_release(&scratch);
}

BuildSurvey build_survey(Arena *arena, const SurveyDisk *disk, Str folder) {
  BuildSurvey survey = {0};
  for (Str names = STR("CMakeLists.txt GNUmakefile makefile Makefile"); names.len;) {
    Str name = str_cut(&names, ' '), path = path_resolve(arena, folder, name);
    if (disk->exists(disk->self, path))
      survey_file(arena, disk, name.ptr[0] == 'C' ? cmake_walk : make_walk, path, &survey);
  }
  return survey;
}
