#include "project/toolchain/surveyed_builds.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

static void note_stamp(SurveyedBuilds *self, Str path) {
  if (map_get(&self->stamps, path)) return;
  uint64_t *stamp = ARENA_NEW(&self->arena, uint64_t);
  *stamp = file_info(path).stamp;
  map_put(&self->arena, &self->stamps, str_copy(&self->arena, path), stamp);
}

static bool disk_read(void *builds, Arena *arena, Str path, Str *text) {
  SurveyedBuilds *self = builds;
  if (!path_is_within(path, self->root)) return false;
  note_stamp(self, path);
  return file_read_text(arena, path, text) == 0;
}

static bool disk_exists(void *builds, Str path) {
  SurveyedBuilds *self = builds;
  if (!path_is_within(path, self->root)) return false;
  if (str_in(path_name(path), "CMakeLists.txt Makefile")) note_stamp(self, path);
  return file_info(path).type != FILE_MISSING;
}

static SurveyEntryVec disk_list(void *builds, Arena *arena, Str folder) {
  const SurveyedBuilds *self = builds;
  FolderEntryVec found = {0};
  if (path_is_within(folder, self->root)) folder_list(arena, folder, &found);
  SurveyEntryVec entries = {0};
  VEC_EACH (const FolderEntry, entry, &found)
    VEC_PUSH(arena, &entries, (SurveyEntry){entry->name, entry->type == FILE_FOLDER});
  return entries;
}

static const BuildSurvey *survey_of(SurveyedBuilds *self, Str folder) {
  BuildSurvey *survey = map_get(&self->by_folder, folder);
  if (survey) return survey;
  folder = str_copy(&self->arena, folder);
  survey = ARENA_NEW(&self->arena, BuildSurvey);
  *survey =
      build_survey(&self->arena, &(SurveyDisk){self, disk_read, disk_exists, disk_list}, folder);
  map_put(&self->arena, &self->by_folder, folder, survey);
  return survey;
}

/* More for each folder that the two share. A GPU's flags suit a host file less, and the reverse. */
static size_t nearness(Str path, Str other, const BuildUnit *unit) {
  bool is_for_gpu = file_kind(path) == FILE_DEVICE_UNIT || file_kind(path) == FILE_DEVICE_HEADER;
  size_t score = unit->is_gpu == is_for_gpu ? 4 : 1;
  for (size_t i = 0; i < path.len && i < other.len && path.ptr[i] == other.ptr[i]; i++)
    if (path.ptr[i] == '/') score += 2;
  return score;
}

SurveyedFile surveyed_builds_find(SurveyedBuilds *self, Str path) {
  SurveyedFile found = {0};
  size_t best = 0;
  if (!path_is_within(path, self->root)) return found;
  for (size_t end = self->root.len; end < path.len; end++) {
    if (path.ptr[end] != '/') continue;
    const BuildSurvey *survey = survey_of(self, str_slice(path, 0, end));
    const BuildUnit *own = map_get(&survey->units, path);
    if (own) return (SurveyedFile){own, true, &survey->generated, str_slice(path, 0, end)};
    VEC_EACH (const MapEntry, other, &survey->units) {
      size_t score = nearness(path, other->key, other->value);
      if (score <= best) continue;
      best = score;
      found = (SurveyedFile){other->value, false, &survey->generated};
    }
  }
  return found;
}

bool surveyed_builds_have_changed(const SurveyedBuilds *self) {
  VEC_EACH (const MapEntry, file, &self->stamps)
    if (file_info(file->key).stamp != *(const uint64_t *)file->value) return true;
  return false;
}

void surveyed_builds_forget(SurveyedBuilds *self) {
  arena_release(&self->arena);
  *self = (SurveyedBuilds){self->root};
}
