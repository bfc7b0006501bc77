#include "project/index/tree_search.h"

#include "buildfiles/toolchain/cxx_standard.h"
#include "engine/prefilter.h"
#include "project/index/index.h"

/* What the prefilter makes of a file. */
struct Prefilter {
  bool is_plain;
  VEC(Entry *) includes; /* of a plain one */
};

static bool has_word(Str text, Str word) {
  for (size_t from = 0, at; (at = str_find(str_skip(text, from), word)) != STR_NPOS;
       from += at + 1) {
    size_t start = from + at, end = start + word.len;
    if ((start == 0 || !is_word_char(text.ptr[start - 1])) &&
        (end == text.len || !is_word_char(text.ptr[end])))
      return true;
  }
  return false;
}

/* In order. The index knows the disk alone, so each unsaved buffer may have it too. */
static StrVec files_that_may_have(Arena *arena, Project *self, Str word) {
  StrVec files = project_files(self), some = {0};
  uv_mutex_lock(&self->words_lock);
  word_index_update(&self->words, &files);
  uv_mutex_unlock(&self->words_lock);

  Map paths = {0};
  StrVec on_disk = word_index_find(arena, &self->words, &files, word);
  VEC_EACH (const Str, path, &on_disk) map_add(arena, &paths, *path);
  VEC_EACH (const Str, path, &self->lent) {
    size_t at = VEC_COUNT_BELOW(&files, path, compare_strs);
    if (at < files.len && str_eq(files.items[at], *path)) map_add(arena, &paths, *path);
  }
  VEC_EACH (const MapEntry, path, &paths) VEC_PUSH(arena, &some, path->key);
  VEC_SORT(&some, compare_strs);
  return some;
}

StrVec search_files_with(void *project, Arena *arena, Str word, Str except_path) {
  Project *self = project;
  StrVec files = files_that_may_have(arena, self, word), texts = {0};
  depend_on_word(self->log, word);
  Arena scratch = {0};
  VEC_EACH (const Str, path, &files) {
    arena_reset(&scratch);
    Str text;
    if (!str_eq(*path, except_path) && project_read(&scratch, self, *path, &text) == 0 &&
        has_word(text, word)) {
      depend_on_file(self->log, *path);
      VEC_PUSH(arena, &texts, str_copy(arena, text));
    }
  }
  arena_release(&scratch);
  return texts;
}

SourceVec search_sources_with(void *project, Arena *arena, Map *known, Str word, Str except_path) {
  Project *self = project;
  StrVec files = files_that_may_have(arena, self, word);
  depend_on_word(self->log, word);
  SourceVec sources = {0};
  Arena scratch = {0};
  VEC_EACH (const Str, path, &files) {
    if (str_eq(*path, except_path)) continue;
    Source *source = map_get(known, *path);
    if (!source) {
      arena_reset(&scratch);
      Str text;
      if (project_read(&scratch, self, *path, &text) < 0 || !has_word(text, word)) continue;
      depend_on_file(self->log, *path);
      source = source_parse(arena, str_copy(arena, text));
      map_put(arena, known, *path, source);
    }
    if (source_first_use(source, word)) VEC_PUSH(arena, &sources, source);
  }
  arena_release(&scratch);
  return sources;
}

void searches_forget_words(Project *self) {
  arena_release(&self->words.arena);
  self->words = (WordIndex){0};
}

void searches_recheck_words(Project *self) { self->words.is_current = false; }

StrVec search_source_paths(void *project) {
  Project *self = project;
  depend_on_list(self->log);
  return project_files(self);
}

static bool tree_read(void *project, Arena *arena, Str path, Str *text) {
  Project *self = project;
  depend_on_file(self->log, path);
  return project_read(arena, self, path, text) == 0;
}

static Str tree_ptx_note(const BuildTree *tree, Arena *arena, Str macro) {
  Project *self = tree->self;
  depend_on_every_text(self->log);
  lock_briefly(&self->lock);
  const Str *known = map_get(&self->ptx_notes, macro);
  uv_mutex_unlock(&self->lock);
  if (known) return str_copy(arena, *known);

  Str note = ptx_enabled_by(arena, tree, macro);
  lock_briefly(&self->lock);
  Str *kept = ARENA_NEW(&self->memos, Str);
  *kept = str_copy(&self->memos, note);
  map_put(&self->memos, &self->ptx_notes, str_copy(&self->memos, macro), kept);
  uv_mutex_unlock(&self->lock);
  return note;
}

static bool tree_needs_rocprim(const BuildTree *tree) {
  Project *self = tree->self;
  depend_on_every_text(self->log);
  lock_briefly(&self->lock);
  const bool *known = self->needs_rocprim;
  uv_mutex_unlock(&self->lock);
  if (known) return *known;

  bool is_needed = tree_includes_rocprim(tree);
  lock_briefly(&self->lock);
  self->needs_rocprim = ARENA_NEW(&self->memos, bool);
  *self->needs_rocprim = is_needed;
  uv_mutex_unlock(&self->lock);
  return is_needed;
}

BuildTree search_build_tree(Project *self) {
  return (BuildTree){self,      self->root,    search_source_paths,
                     tree_read, tree_ptx_note, tree_needs_rocprim};
}

static Prefilter run_prefilter(Arena *arena, Project *self, Str path, Str text) {
  MentionVec includes = {0};
  Prefilter result = {prefilter_is_plain(arena, path, text, &self->settings->options, &includes)};
  for (size_t i = 0; result.is_plain && i < includes.len; i++) {
    Str name = includes.items[i].name;
    Entry *entry = index_locate(self, path, name, includes.items[i].is_quoted);
    /* An include that only Windows can follow needs a fix in any file. */
    result.is_plain =
        str_find_char(name, '\\') == STR_NPOS && (!entry || is_spelt_as(entry->path, name));
    if (entry) VEC_PUSH(arena, &result.includes, entry);
  }
  return result;
}

static const Prefilter *prefilter_of(Project *self, Entry *entry) {
  lock_briefly(&self->lock);
  const Prefilter *known = entry->prefilter;
  uv_mutex_unlock(&self->lock);
  if (known) return known;

  Arena scratch = {0};
  Str text;
  Prefilter result = project_read(&scratch, self, entry->path, &text) == 0
                         ? run_prefilter(&scratch, self, entry->path, text)
                         : (Prefilter){false};
  lock_briefly(&self->lock);
  Prefilter *kept = ARENA_NEW(&self->memos, Prefilter);
  kept->is_plain = result.is_plain;
  VEC_EACH (Entry *const, include, &result.includes)
    VEC_PUSH(&self->memos, &kept->includes, *include);
  entry->prefilter = kept;
  uv_mutex_unlock(&self->lock);
  arena_release(&scratch);
  return kept;
}

bool search_is_plain(Arena *arena, Project *self, Str path, Str text) {
  Prefilter all = run_prefilter(arena, self, path, text);
  Map seen = {0};
  for (size_t i = 0; all.is_plain && i < all.includes.len; i++) {
    if (!map_add(arena, &seen, all.includes.items[i]->path)) continue;
    const Prefilter *next = prefilter_of(self, all.includes.items[i]);
    all.is_plain = next->is_plain;
    VEC_EACH (Entry *const, include, &next->includes) VEC_PUSH(arena, &all.includes, *include);
  }
  return all.is_plain;
}

void searches_forget_memos(Project *self) {
  if (!self->memos.blocks) return;
  VEC_EACH (Entry *const, entry, &self->entries) (*entry)->prefilter = NULL;
  self->ptx_notes = (Map){0};
  self->needs_rocprim = NULL;
  arena_release(&self->memos);
}
