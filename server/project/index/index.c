#include "project/index/index.h"

#include "edits/header_style/style.h"
#include "engine/analysis.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

Entry *index_entry(Project *self, Str path) {
  Entry *entry = map_get(&self->entry_by_path, path);
  if (entry) return entry;
  entry = ARENA_NEW(&self->arena, Entry);
  entry->path = str_copy(&self->arena, path);
  map_put(&self->arena, &self->entry_by_path, entry->path, entry);
  VEC_PUSH(&self->arena, &self->entries, entry);
  return entry;
}

int project_read_bytes(Arena *arena, Project *self, Str path, Str *bytes) {
  lock_briefly(&self->lock);
  const Entry *entry = map_get(&self->entry_by_path, path);
  uv_mutex_unlock(&self->lock);
  if (!entry || !entry->buffer.ptr) return file_read(arena, path, bytes);
  *bytes = str_copy(arena, entry->buffer);
  return 0;
}

int project_read(Arena *arena, Project *self, Str path, Str *text) {
  int err = project_read_bytes(arena, self, path, text);
  if (err == 0) *text = encoding_decode(arena, *text);
  return err;
}

StrVec project_files(Project *self) {
  lock_briefly(&self->lock);
  StrVec files = locator_files(&self->locator);
  uv_mutex_unlock(&self->lock);
  return files;
}

static uint64_t digest_of(Str text) { return (uint64_t)text.len << 32 | str_hash(text); }

/* Two threads may both read a file; the first to finish is kept. */
static const FileSummary *keep_summary(Project *self, Entry *entry, const ParsedFile *parsed,
                                       uint64_t stamp, const AmdView *view) {
  Arena kept = {0};
  FileSummary *summary = summarize(&kept, entry->path, parsed);
  summary->includes_compat_header = view && view->include_end != UINT32_MAX;
  summary->index_entry = entry;
  Link *links = ARENA_ARRAY(&kept, Link, summary->includes.len);
  uint64_t text_digest = digest_of(parsed->source->text);

  lock_briefly(&self->lock);
  if (atomic_load(&entry->summary)) {
    arena_release(&kept);
  } else {
    entry->arena = kept;
    entry->links = links;
    entry->stamp = stamp;
    entry->text_digest = text_digest;
    atomic_store(&entry->summary, summary);
  }
  uv_mutex_unlock(&self->lock);
  return atomic_load(&entry->summary);
}

static const FileSummary *summary_of(Project *self, Entry *entry) {
  const FileSummary *summary = atomic_load(&entry->summary);
  if (summary) return summary;

  Arena scratch = {0};
  uint64_t stamp = file_info(entry->path).stamp;
  Str text;
  if (project_read(&scratch, self, entry->path, &text) < 0 || encoding_refusal(text))
    text = STR("");
  const Options *options = &self->settings->options;
  const AmdView *view = options->header_style ? amd_view(&scratch, text) : NULL;
  ParsedFile parsed =
      parsed_file_make(&scratch, view ? view->source : source_parse(&scratch, text), options);
  summary = keep_summary(self, entry, &parsed, stamp, view);
  arena_release(&scratch);
  return summary;
}

Entry *index_locate(Project *self, Str from, Str name, bool is_quoted) {
  lock_briefly(&self->lock);
  Str path = locator_find(&self->locator, from, name, is_quoted);
  Entry *entry = path.len ? index_entry(self, path) : NULL;
  uv_mutex_unlock(&self->lock);
  return entry;
}

IncludeCheck index_check_include(void *project, Arena *arena, Str from,
                                 const SummaryInclude *include, bool seeks_missing) {
  Project *self = project;
  depend_on_name(self->log, include->written);
  lock_briefly(&self->lock);
  IncludeCheck check = locator_check(&self->locator, arena, from, include->written,
                                     include->is_quoted, seeks_missing);
  uv_mutex_unlock(&self->lock);
  return check;
}

Str project_include_spelling(Arena *arena, Project *self, Str from, Str name, bool is_quoted) {
  SummaryInclude include = {.written = name, .is_quoted = is_quoted};
  IncludeCheck check = index_check_include(self, arena, from, &include, false);
  return check.fault == INCLUDE_MISSPELT ? check.spelling : name;
}

const FileSummary *index_resolve(void *project, const FileSummary *from, size_t index) {
  Project *self = project;
  const SummaryInclude *include = &from->includes.items[index];
  Link unshared = {0};
  Link *link = from->index_entry ? &((Entry *)from->index_entry)->links[index] : &unshared;
  if (atomic_load(&link->generation) != self->generation) {
    atomic_store(&link->target,
                 index_locate(self, from->path, include->written, include->is_quoted));
    atomic_store(&link->generation, self->generation);
  }
  Entry *target = atomic_load(&link->target);
  if (target)
    depend_on_file(self->log, target->path);
  else
    depend_on_name(self->log, include->written);
  return target ? summary_of(self, target) : NULL;
}

StrVec project_included_files(Arena *arena, Project *self, Str path) {
  lock_briefly(&self->lock);
  Entry *first = index_entry(self, path);
  uv_mutex_unlock(&self->lock);
  VEC(const FileSummary *) queue = {0};
  VEC_PUSH(arena, &queue, summary_of(self, first));
  Map seen = {0};
  map_add(arena, &seen, path);
  StrVec paths = {0};
  for (size_t i = 0; i < queue.len; i++)
    for (size_t include = 0; include < queue.items[i]->includes.len; include++) {
      const FileSummary *next = index_resolve(self, queue.items[i], include);
      if (!next || next->is_toolkit_copy || !map_add(arena, &seen, next->path)) continue;
      VEC_PUSH(arena, &queue, next);
      VEC_PUSH(arena, &paths, str_copy(arena, next->path));
    }
  return paths;
}

Str project_resolve_include(Project *self, Str from, Str name, bool is_quoted) {
  Entry *entry = index_locate(self, from, name, is_quoted);
  return entry && !summary_of(self, entry)->is_toolkit_copy ? entry->path : STR("");
}

bool project_has_read(Project *self, Str path) {
  const Entry *entry = map_get(&self->entry_by_path, path);
  return entry && atomic_load(&entry->summary);
}

const FileSummary *index_share_summary(Project *self, Str path, const ParsedFile *parsed) {
  lock_briefly(&self->lock);
  Entry *entry = index_entry(self, path);
  uv_mutex_unlock(&self->lock);
  const FileSummary *summary = atomic_load(&entry->summary);
  /* With no stamp, the next refresh forgets it. */
  if (!summary) summary = keep_summary(self, entry, parsed, 0, NULL);
  return entry->text_digest == digest_of(parsed->source->text) ? summary : NULL;
}
