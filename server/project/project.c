/* A project's life, and the changes that it is told of. */
#include "project/project.h"

#include "base/path.h"
#include "project/files/files.h"
#include "project/index/index.h"
#include "project/index/tree_search.h"

static uint64_t settings_stamp(const Project *self) {
  Arena scratch = {0};
  uint64_t stamp = file_info(path_resolve(&scratch, self->root, STR(SETTINGS_FILE))).stamp;
  VEC_EACH (const Str, path, &self->settings->mapping_files)
    stamp = stamp * 31 + file_info(*path).stamp;
  stamp += file_info(self->settings->compat_path).type;
  arena_release(&scratch);
  return stamp;
}

Project *project_new(Str root, const json_t *overrides) {
  Project *self = heap_alloc(sizeof *self);
  self->root = str_copy(&self->arena, root);
  self->settings = settings_load(&self->arena, self->root, overrides);
  self->settings_stamp = settings_stamp(self);
  self->locator = (Locator){self->root, self->settings};
  self->generation = 1;
  if (uv_mutex_init(&self->lock) < 0 || uv_mutex_init(&self->words_lock) < 0) abort();
  return self;
}

void project_free(Project *self) {
  if (!self) return;
  VEC_EACH (Entry *const, entry, &self->entries) arena_release(&(*entry)->arena);
  locator_forget(&self->locator);
  arena_release(&self->memos);
  arena_release(&self->words.arena);
  uv_mutex_destroy(&self->words_lock);
  uv_mutex_destroy(&self->lock);
  arena_release(&self->arena);
  free(self);
}

Str project_root(const Project *self) { return self->root; }

const Settings *project_settings(const Project *self) { return self->settings; }

bool project_settings_changed(const Project *self) {
  return settings_stamp(self) != self->settings_stamp;
}

void project_adopt_files(Project *self, const StrVec *paths) {
  lock_briefly(&self->lock);
  locator_adopt(&self->locator, paths);
  build_outputs_adopt(&self->locator.arena, &self->locator.build_outputs, paths);
  uv_mutex_unlock(&self->lock);
}

void project_log_dependencies(Project *self, DependencyLog *log) { self->log = log; }

const Problem *project_flag_problem(const Project *self) {
  return self->locator.flag_problem.message.len ? &self->locator.flag_problem : NULL;
}

static void forget_summary(Entry *entry) {
  atomic_store(&entry->summary, NULL);
  arena_release(&entry->arena);
}

void project_lend_buffer(Project *self, Str path, Str text) {
  Entry *entry = index_entry(self, path);
  if (!entry->buffer.ptr) VEC_PUSH(&self->arena, &self->lent, entry->path);
  entry->buffer = text.len ? text : STR("");
  searches_forget_memos(self);
  forget_summary(entry);
}

void project_drop_buffer(Project *self, Str path) {
  Entry *entry = map_get(&self->entry_by_path, path);
  if (!entry) return;
  for (size_t i = 0; i < self->lent.len; i++)
    if (str_eq(self->lent.items[i], path)) self->lent.items[i] = self->lent.items[--self->lent.len];
  entry->buffer = (Str){0};
  searches_recheck_words(self);
  searches_forget_memos(self);
  forget_summary(entry);
}

StrVec project_refresh_paths(Arena *arena, Project *self) {
  searches_forget_memos(self);
  searches_recheck_words(self);
  StrVec changed = {0};
  VEC_EACH (Entry *const, each, &self->entries) {
    Entry *entry = *each;
    if (entry->buffer.ptr || !atomic_load(&entry->summary) ||
        file_info(entry->path).stamp == entry->stamp)
      continue;
    forget_summary(entry);
    VEC_PUSH(arena, &changed, entry->path);
  }
  return changed;
}

bool project_refresh(Project *self) {
  Arena scratch = {0};
  bool any_changed = project_refresh_paths(&scratch, self).len > 0;
  arena_release(&scratch);
  return any_changed;
}

void project_rescan(Project *self) {
  project_refresh(self);
  searches_forget_words(self);
  locator_forget(&self->locator);
  self->generation++;
}
