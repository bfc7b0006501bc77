#include "project/project.h"

#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "engine/glance.h"
#include "engine/header_style/style.h"
#include "project/encoding.h"
#include "project/files.h"
#include "project/locator.h"
#include "project/lock.h"
#include "project/word_index.h"

#include <stdatomic.h>

typedef struct Entry Entry;

/* Where one include leads; valid while `generation` is the project's. */
typedef struct {
  _Atomic(Entry *) target;
  _Atomic uint32_t generation;
} Link;

/* What glance.h makes of a file. */
typedef struct {
  bool is_plain;
  VEC(Entry *) includes; /* of a plain one */
} Glance;

/* A file that some other includes, or that is open in an editor. */
struct Entry {
  Str path;
  Str buffer; /* borrowed; `.ptr` is NULL when the disk counts */
  _Atomic(const Outline *) outline;
  Arena arena; /* holds the outline and the links */
  Link *links;
  const Glance *glance;        /* under the lock; in Project.memos */
  uint64_t stamp, text_digest; /* of the file, and of what the outline was made of */
};

struct Project {
  Arena arena;
  Str root;
  const Settings *settings;
  uint64_t settings_stamp;
  uv_mutex_t lock; /* over the arena, the locator and the entries */
  Locator locator;
  Arena memos;   /* holds the glances and `ptx_notes`, which any change voids */
  Map ptx_notes; /* macro to Str* */
  uv_mutex_t words_lock;
  WordIndex words; /* of project_files(), once `searches` is past FEW_SEARCHES */
  size_t searches;
  Map entry_by_path;
  VEC(Entry *) entries;
  StrVec lent; /* the paths of the entries that have a buffer */
  uint32_t generation;
};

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

/* Needs the lock, or the project to itself. */
static Entry *entry_for(Project *self, Str path) {
  Entry *entry = map_get(&self->entry_by_path, path);
  if (entry) return entry;
  entry = ARENA_NEW(&self->arena, Entry);
  entry->path = str_copy(&self->arena, path);
  map_put(&self->arena, &self->entry_by_path, entry->path, entry);
  VEC_PUSH(&self->arena, &self->entries, entry);
  return entry;
}

int project_read(Arena *arena, Project *self, Str path, Str *text) {
  lock_briefly(&self->lock);
  const Entry *entry = map_get(&self->entry_by_path, path);
  uv_mutex_unlock(&self->lock);
  if (!entry || !entry->buffer.ptr) return file_read(arena, path, text);
  *text = str_copy(arena, entry->buffer);
  return 0;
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

static Entry *locate(Project *self, Str from, Str name, bool is_quoted) {
  lock_briefly(&self->lock);
  Str path = locator_find(&self->locator, from, name, is_quoted);
  Entry *entry = path.len ? entry_for(self, path) : NULL;
  uv_mutex_unlock(&self->lock);
  return entry;
}

static const Outline *resolve(void *project, const Outline *from, size_t index) {
  Project *self = project;
  const OutlineInclude *include = &from->includes.items[index];
  Link unshared = {0};
  Link *link = from->index_entry ? &((Entry *)from->index_entry)->links[index] : &unshared;
  if (atomic_load(&link->generation) != self->generation) {
    atomic_store(&link->target, locate(self, from->path, include->name, include->is_quoted));
    atomic_store(&link->generation, self->generation);
  }
  Entry *target = atomic_load(&link->target);
  return target ? outline_of(self, target) : NULL;
}

void project_adopt_files(Project *self, const StrVec *paths) {
  lock_briefly(&self->lock);
  locator_adopt(&self->locator, paths);
  uv_mutex_unlock(&self->lock);
}

const Problem *project_flag_problem(const Project *self) {
  return self->locator.flag_problem.message.len ? &self->locator.flag_problem : NULL;
}

StrVec project_files(Project *self) {
  lock_briefly(&self->lock);
  StrVec files = locator_files(&self->locator);
  uv_mutex_unlock(&self->lock);
  return files;
}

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

static void index_words(Project *self, const StrVec *files) {
  Arena scratch = {0};
  for (uint32_t i = 0; i < files->len; i++) {
    arena_reset(&scratch);
    Str text;
    if (file_read(&scratch, files->items[i], &text) == 0) word_index_add(&self->words, i, text);
  }
  arena_release(&scratch);
  word_index_finish(&self->words);
}

/* In order. The index knows the disk alone, so each unsaved buffer may have it too. */
static StrVec files_that_may_have(Arena *arena, Project *self, Str word) {
  enum { FEW_SEARCHES = 3 }; /* which cost less than the index */
  StrVec files = project_files(self), some = {0};
  uv_mutex_lock(&self->words_lock);
  size_t earlier = self->searches++;
  if (earlier == FEW_SEARCHES) index_words(self, &files);
  uv_mutex_unlock(&self->words_lock);
  if (earlier < FEW_SEARCHES) return files;

  Map paths = {0};
  FileNumberVec numbers = word_index_find(arena, &self->words, word);
  VEC_EACH (const uint32_t, number, &numbers) map_add(arena, &paths, files.items[*number]);
  VEC_EACH (const Str, path, &self->lent) {
    size_t at = VEC_COUNT_BELOW(&files, path, compare_strs);
    if (at < files.len && str_eq(files.items[at], *path)) map_add(arena, &paths, *path);
  }
  VEC_EACH (const MapEntry, path, &paths) VEC_PUSH(arena, &some, path->key);
  VEC_SORT(&some, compare_strs);
  return some;
}

static void forget_words(Project *self) {
  arena_release(&self->words.arena);
  self->words = (WordIndex){0};
  self->searches = 0;
}

static StrVec files_with(void *project, Arena *arena, Str word, Str except_path) {
  Project *self = project;
  StrVec files = files_that_may_have(arena, self, word), texts = {0};
  Arena scratch = {0};
  VEC_EACH (const Str, path, &files) {
    arena_reset(&scratch);
    Str text;
    if (!str_eq(*path, except_path) && project_read(&scratch, self, *path, &text) == 0 &&
        has_word(text, word))
      VEC_PUSH(arena, &texts, str_copy(arena, text));
  }
  arena_release(&scratch);
  return texts;
}

static StrVec tree_sources(void *project) { return project_files(project); }

static bool tree_read(void *project, Arena *arena, Str path, Str *text) {
  return project_read(arena, project, path, text) == 0;
}

static Str tree_ptx_note(const BuildTree *tree, Arena *arena, Str macro) {
  Project *self = tree->self;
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

static HeaderStyle *header_style_of(Arena *arena, Project *self, Str text) {
  HeaderStyle *style = ARENA_NEW(arena, HeaderStyle);
  *style = (HeaderStyle){amd_view(arena, text), self->settings->compat_path, STR("")};
  project_read(arena, self, style->header_path, &style->header_text);
  return style;
}

Analysis *project_analyze_with(Arena *arena, Project *self, Str path, Str text,
                               RangeVec own_names) {
  if (is_build_file(path))
    return build_file_analyze(
        arena, path, text, &self->settings->options,
        &(BuildTree){self, self->root, tree_sources, tree_read, tree_ptx_note});
  Index index = {self, resolve, files_with};
  HeaderStyle *style =
      self->settings->options.header_style ? header_style_of(arena, self, text) : NULL;
  return analyze(
      arena, &(AnalysisInput){path, style ? style->view->source : source_parse(arena, text),
                              &self->settings->options, &index, own_names, .header_style = style});
}

Analysis *project_analyze(Arena *arena, Project *self, Str path, Str text) {
  return project_analyze_with(arena, self, path, text, (RangeVec){0});
}

static Glance glance_at(Arena *arena, Project *self, Str path, Str text) {
  MentionVec includes = {0};
  Glance glance = {glance_is_plain(arena, path, text, &self->settings->options, &includes)};
  for (size_t i = 0; glance.is_plain && i < includes.len; i++) {
    Entry *entry = locate(self, path, includes.items[i].name, includes.items[i].is_quoted);
    if (entry) VEC_PUSH(arena, &glance.includes, entry);
  }
  return glance;
}

static const Glance *glance_of(Project *self, Entry *entry) {
  lock_briefly(&self->lock);
  const Glance *known = entry->glance;
  uv_mutex_unlock(&self->lock);
  if (known) return known;

  Arena scratch = {0};
  Str text;
  Glance glance = project_read(&scratch, self, entry->path, &text) == 0
                      ? glance_at(&scratch, self, entry->path, text)
                      : (Glance){false};
  lock_briefly(&self->lock);
  Glance *kept = ARENA_NEW(&self->memos, Glance);
  kept->is_plain = glance.is_plain;
  VEC_EACH (Entry *const, include, &glance.includes)
    VEC_PUSH(&self->memos, &kept->includes, *include);
  entry->glance = kept;
  uv_mutex_unlock(&self->lock);
  arena_release(&scratch);
  return kept;
}

/* Whether neither the text nor any header that it leads to has anything of CUDA or HIP. */
static bool is_plain(Arena *arena, Project *self, Str path, Str text) {
  Glance all = glance_at(arena, self, path, text);
  Map seen = {0};
  for (size_t i = 0; all.is_plain && i < all.includes.len; i++) {
    if (!map_add(arena, &seen, all.includes.items[i]->path)) continue;
    const Glance *next = glance_of(self, all.includes.items[i]);
    all.is_plain = next->is_plain;
    VEC_EACH (Entry *const, include, &next->includes) VEC_PUSH(arena, &all.includes, *include);
  }
  return all.is_plain;
}

static void forget_memos(Project *self) {
  if (!self->memos.blocks) return;
  VEC_EACH (Entry *const, entry, &self->entries) (*entry)->glance = NULL;
  self->ptx_notes = (Map){0};
  arena_release(&self->memos);
}

Analysis *project_analyze_as_read(Arena *arena, Project *self, Str path, Str text,
                                  RangeVec own_names) {
  const Options *options = &self->settings->options;
  if (is_build_file(path)) return project_analyze(arena, self, path, text);
  if (is_plain(arena, self, path, text)) return analysis_of_nothing(arena, path, text, options);
  if (file_kind(path) < FILE_DEVICE_HEADER || options->header_style)
    return project_analyze_with(arena, self, path, text, own_names);
  lock_briefly(&self->lock);
  Entry *entry = entry_for(self, path);
  uv_mutex_unlock(&self->lock);
  Reading reading = reading_make(arena, source_parse(arena, text), options);
  const Outline *outline = atomic_load(&entry->outline);
  /* With no stamp, the next refresh forgets it. */
  if (!outline) outline = keep_outline(self, entry, &reading, 0, NULL);
  if (entry->text_digest != digest_of(text)) outline = NULL; /* it changed between two reads */
  Index index = {self, resolve, files_with};
  return analyze(arena, &(AnalysisInput){path, reading.source, options, &index, own_names,
                                         .reading = &reading, .outline = outline});
}

StrVec project_included_files(Arena *arena, Project *self, Str path) {
  lock_briefly(&self->lock);
  Entry *first = entry_for(self, path);
  uv_mutex_unlock(&self->lock);
  VEC(const Outline *) queue = {0};
  VEC_PUSH(arena, &queue, outline_of(self, first));
  Map seen = {0};
  map_add(arena, &seen, path);
  StrVec paths = {0};
  for (size_t i = 0; i < queue.len; i++)
    for (size_t include = 0; include < queue.items[i]->includes.len; include++) {
      const Outline *next = resolve(self, queue.items[i], include);
      if (!next || next->is_toolkit_copy || !map_add(arena, &seen, next->path)) continue;
      VEC_PUSH(arena, &queue, next);
      VEC_PUSH(arena, &paths, str_copy(arena, next->path));
    }
  return paths;
}

Str project_resolve_include(Project *self, Str from, Str name, bool is_quoted) {
  Entry *entry = locate(self, from, name, is_quoted);
  return entry && !outline_of(self, entry)->is_toolkit_copy ? entry->path : STR("");
}

static void forget_outline(Entry *entry) {
  atomic_store(&entry->outline, NULL);
  arena_release(&entry->arena);
}

bool project_has_read(Project *self, Str path) {
  const Entry *entry = map_get(&self->entry_by_path, path);
  return entry && atomic_load(&entry->outline);
}

void project_lend_buffer(Project *self, Str path, Str text) {
  Entry *entry = entry_for(self, path);
  if (!entry->buffer.ptr) VEC_PUSH(&self->arena, &self->lent, entry->path);
  entry->buffer = text.len ? text : STR("");
  forget_memos(self);
  forget_outline(entry);
}

void project_drop_buffer(Project *self, Str path) {
  Entry *entry = map_get(&self->entry_by_path, path);
  if (!entry) return;
  for (size_t i = 0; i < self->lent.len; i++)
    if (str_eq(self->lent.items[i], path)) self->lent.items[i] = self->lent.items[--self->lent.len];
  entry->buffer = (Str){0};
  forget_words(self);
  forget_memos(self);
  forget_outline(entry);
}

bool project_refresh(Project *self) {
  forget_memos(self);
  forget_words(self);
  bool any_changed = false;
  VEC_EACH (Entry *const, each, &self->entries) {
    Entry *entry = *each;
    if (entry->buffer.ptr || !atomic_load(&entry->outline) ||
        file_info(entry->path).stamp == entry->stamp)
      continue;
    forget_outline(entry);
    any_changed = true;
  }
  return any_changed;
}

void project_rescan(Project *self) {
  project_refresh(self);
  locator_forget(&self->locator);
  self->generation++;
}
