#include "project/index.h"

#include "engine/header_style/style.h"
#include "project/encoding.h"
#include "project/files.h"

Entry *index_entry(Project *self, Str path) {
  Entry *entry = map_get(&self->entry_by_path, path);
  if (entry) return entry;
  entry = ARENA_NEW(&self->arena, Entry);
  entry->path = str_copy(&self->arena, path);
  map_put(&self->arena, &self->entry_by_path, entry->path, entry);
  VEC_PUSH(&self->arena, &self->entries, entry);
  return entry;
}

static uint64_t digest_of(Str text) { return (uint64_t)text.len << 32 | str_hash(text); }

/* Two threads may both read a file; the first to finish is kept. */
static const Outline *keep_outline(Project *self, Entry *entry, const Reading *reading,
                                   uint64_t stamp, const AmdView *view) {
  Arena kept = {0};
  Outline *outline = outline_make(&kept, entry->path, reading);
  outline->includes_compat_header = view && view->include_end != UINT32_MAX;
  outline->index_entry = entry;
  Link *links = ARENA_ARRAY(&kept, Link, outline->includes.len);
  uint64_t text_digest = digest_of(reading->source->text);

  lock_briefly(&self->lock);
  if (atomic_load(&entry->outline)) {
    arena_release(&kept);
  } else {
    entry->arena = kept;
    entry->links = links;
    entry->stamp = stamp;
    entry->text_digest = text_digest;
    atomic_store(&entry->outline, outline);
  }
  uv_mutex_unlock(&self->lock);
  return atomic_load(&entry->outline);
}

static const Outline *outline_of(Project *self, Entry *entry) {
  const Outline *outline = atomic_load(&entry->outline);
  if (outline) return outline;

  Arena scratch = {0};
  uint64_t stamp = file_info(entry->path).stamp;
  Str text;
  if (project_read(&scratch, self, entry->path, &text) < 0 || encoding_refusal(text))
    text = STR("");
  const Options *options = &self->settings->options;
  const AmdView *view = options->header_style ? amd_view(&scratch, text) : NULL;
  Reading reading =
      reading_make(&scratch, view ? view->source : source_parse(&scratch, text), options);
  outline = keep_outline(self, entry, &reading, stamp, view);
  arena_release(&scratch);
  return outline;
}

Entry *index_locate(Project *self, Str from, Str name, bool is_quoted) {
  lock_briefly(&self->lock);
  Str path = locator_find(&self->locator, from, name, is_quoted);
  Entry *entry = path.len ? index_entry(self, path) : NULL;
  uv_mutex_unlock(&self->lock);
  return entry;
}

const Outline *index_resolve(void *project, const Outline *from, size_t index) {
  Project *self = project;
  const OutlineInclude *include = &from->includes.items[index];
  Link unshared = {0};
  Link *link = from->index_entry ? &((Entry *)from->index_entry)->links[index] : &unshared;
  if (atomic_load(&link->generation) != self->generation) {
    atomic_store(&link->target,
                 index_locate(self, from->path, include->written, include->is_quoted));
    atomic_store(&link->generation, self->generation);
  }
  Entry *target = atomic_load(&link->target);
  return target ? outline_of(self, target) : NULL;
}

StrVec project_included_files(Arena *arena, Project *self, Str path) {
  lock_briefly(&self->lock);
  Entry *first = index_entry(self, path);
  uv_mutex_unlock(&self->lock);
  VEC(const Outline *) queue = {0};
  VEC_PUSH(arena, &queue, outline_of(self, first));
  Map seen = {0};
  map_add(arena, &seen, path);
  StrVec paths = {0};
  for (size_t i = 0; i < queue.len; i++)
    for (size_t include = 0; include < queue.items[i]->includes.len; include++) {
      const Outline *next = index_resolve(self, queue.items[i], include);
      if (!next || next->is_toolkit_copy || !map_add(arena, &seen, next->path)) continue;
      VEC_PUSH(arena, &queue, next);
      VEC_PUSH(arena, &paths, str_copy(arena, next->path));
    }
  return paths;
}

Str project_resolve_include(Project *self, Str from, Str name, bool is_quoted) {
  Entry *entry = index_locate(self, from, name, is_quoted);
  return entry && !outline_of(self, entry)->is_toolkit_copy ? entry->path : STR("");
}

bool project_has_read(Project *self, Str path) {
  const Entry *entry = map_get(&self->entry_by_path, path);
  return entry && atomic_load(&entry->outline);
}

const Outline *index_share_outline(Project *self, Str path, const Reading *reading) {
  lock_briefly(&self->lock);
  Entry *entry = index_entry(self, path);
  uv_mutex_unlock(&self->lock);
  const Outline *outline = atomic_load(&entry->outline);
  /* With no stamp, the next refresh forgets it. */
  if (!outline) outline = keep_outline(self, entry, reading, 0, NULL);
  return entry->text_digest == digest_of(reading->source->text) ? outline : NULL;
}
