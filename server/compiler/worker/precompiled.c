#include "compiler/worker/precompiled.h"

#include "base/digest.h"
#include "base/path.h"
#include "compiler/pool/cache_file.h"
#include "compiler/pool/dependencies.h"
#include "compiler/units/precompilable.h"
#include "compiler/worker/answers.h"
#include "compiler/worker/prefix.h"
#include "project/files/files.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <uv.h>

enum {
  MOST_MIB = 1024,
  LARGE_LAYER_BYTES = 1 << 20,
  VARIANTS = 8, /* of one text, for units whose folders or headers differ */
  SEEN_SLOTS = 1 << 17,
  LOCK_POLL_MS = 20,
  LOCK_PATIENCE_MS = 120000,
};

/* What the cache holds about a layer. */
enum {
  PART_FILE,         /* the precompiled header; empty if there can be none */
  PART_DEPENDENCIES, /* with the states that unit_state() gives */
  PART_NAMES,        /* the first part of each name that was sought in the include folders */
  PART_FOLDERS,      /* the include folders that have one of those */
  PART_ANSWER,
  PART_COUNT
};

typedef struct {
  Str parts[PART_COUNT];
} Record;

/*
 * Units share a layer although their include folders differ, if the same folders have something
 * that it sought. An empty folder at the head of each list shows the trace what that was.
 */
static const char *const FOLDER_FLAGS[] = {"-iquote", "-I", "-idirafter"};

static Str folder_of_flag(Str word) {
  for (size_t i = 0; i < COUNT_OF(FOLDER_FLAGS); i++)
    if (str_starts_with(word, str_from(FOLDER_FLAGS[i])))
      return str_skip(word, strlen(FOLDER_FLAGS[i]));
  return STR("");
}

static Str empty_folder(Arena *arena, const Unit *unit, const char *flag) {
  return str_format(arena, "%s/empty/%s", unit->cache_folder.ptr, flag + 1);
}

static Str folders_having(Arena *arena, Unit *unit, Str names) {
  StrBuf out = {arena};
  VEC_EACH (const Str, word, &unit->layer_arguments) {
    Str folder = folder_of_flag(*word);
    bool has_one = false;
    for (Str rest = names; folder.len && rest.len && !has_one;) {
      Str name = str_cut(&rest, '\0');
      Str path = str_format(arena, "%.*s/%.*s", STR_ARG(folder), STR_ARG(name));
      has_one = unit_state(unit, path) != STATE_MISSING;
      if (!has_one) file_trace_add(&unit->trace, path, STATE_MISSING);
    }
    if (has_one) strbuf_format(&out, "%s\n", word->ptr);
  }
  return strbuf_str(&out);
}

static uint64_t key_of_flags(const Unit *unit) {
  uint64_t key = digest_number(unit->toolchain, file_info(clang.path).stamp);
  VEC_EACH (const Str, word, &unit->layer_arguments)
    if (!folder_of_flag(*word).len) key = digest_text(key, *word);
  return key;
}

static uint64_t key_after(uint64_t key, const PrecompiledLayer *layer) {
  return digest_text(digest_text(digest_number(key, layer->reads_project), layer->folder),
                     layer->text);
}

static bool fits(Arena *arena, Unit *unit, const Record *record) {
  Str list = record->parts[PART_DEPENDENCIES];
  for (Dependency each; dependency_next(&list, &each);)
    if (unit_state(unit, each.path) != each.state) return false;
  return str_eq(folders_having(arena, unit, record->parts[PART_NAMES]),
                record->parts[PART_FOLDERS]);
}

/* If no variant fits, `*path` is the one to write: a free one, else the least recently used. */
static bool find(Arena *arena, Unit *unit, uint64_t key, Record *record, Str *path) {
  int64_t oldest = INT64_MAX;
  for (int variant = 0; variant < VARIANTS; variant++) {
    Str each = str_format(arena, "%s/precompiled/%016llx-%d", unit->cache_folder.ptr,
                          (unsigned long long)key, variant);
    bool is_there = cache_file_read(arena, each, record->parts, PART_COUNT);
    if (is_there && fits(arena, unit, record)) {
      file_touch(each);
      return true;
    }
    int64_t used_at = is_there ? file_info(each).modified : 0;
    if (used_at < oldest) {
      oldest = used_at;
      *path = each;
    }
  }
  return false;
}

typedef struct {
  Arena *arena;
  Unit *unit;
  const PrecompiledLayer *layer;
  CXTranslationUnit parsed;
  FileTrace trace;
  StrBuf dependencies;
  bool is_sound;
} Build;

static void parse_layer(Build *self, const PrecompiledLayer *parent) {
  Arena *arena = self->arena;
  Unit *unit = self->unit;
  const PrecompiledLayer *layer = self->layer;
  Words words = unit_opening_words(arena, unit, parent);
  /* A template that is instantiated early would not see what the project declares later. */
  if (!layer->reads_project) VEC_PUSH(arena, &words, "-fpch-instantiate-templates");
  for (size_t i = 0; i < COUNT_OF(FOLDER_FLAGS); i++) {
    Str folder = empty_folder(arena, unit, FOLDER_FLAGS[i]);
    if (folder_create(folder) < 0) return;
    VEC_PUSH(arena, &words, str_concat(arena, str_from(FOLDER_FLAGS[i]), folder).ptr);
  }
  VEC_EACH (const Str, word, &unit->layer_arguments) VEC_PUSH(arena, &words, word->ptr);

  VEC(struct CXUnsavedFile) files = {0};
  for (unsigned i = 0; i < unit->file_count; i++) VEC_PUSH(arena, &files, unit->files[i]);
  VEC_PUSH(arena, &files,
           (struct CXUnsavedFile){layer->source.ptr, layer->text.ptr, layer->text.len});
  unsigned options = CXTranslationUnit_ForSerialization | CXTranslationUnit_Incomplete;
  /* An editor looks macros up; otherwise the record only tells which branches were skipped. */
  if (unit->is_kept || layer->reads_project || str_contains(layer->text, STR("endif")))
    options |= CXTranslationUnit_DetailedPreprocessingRecord;
  file_trace_set(&self->trace);
  clang.parseTranslationUnit2(unit->index, layer->source.ptr, words.items, (int)words.len,
                              files.items, (unsigned)files.len, options, &self->parsed);
  file_trace_set(NULL);
}

static bool has_errors(CXTranslationUnit parsed) {
  bool found = false;
  for (unsigned i = 0; i < clang.getNumDiagnostics(parsed) && !found; i++) {
    CXDiagnostic diagnostic = clang.getDiagnostic(parsed, i);
    found = clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
    clang.disposeDiagnostic(diagnostic);
  }
  return found;
}

static void check_header(CXFile file, CXSourceLocation *stack, unsigned depth, void *build) {
  (void)stack;
  Build *self = build;
  if (depth == 0) return;
  Str path = take_string(self->arena, clang.getFileName(file));
  bool is_in_memory = unit_holds(self->unit, path);
  if (is_in_memory) {
    dependency_add(&self->dependencies, (Dependency){path, unit_state(self->unit, path)});
    /* An editor changes these under a unit that it keeps. */
    self->is_sound &= !self->unit->is_kept;
  }
  if (!is_in_memory && (is_toolchain_header(path) || path_is_within(path, clang.resources))) return;
  size_t size = 0;
  const char *text = clang.getFileContents(self->parsed, file, &size);
  self->is_sound &= can_precompile((Str){text, size}, self->unit->is_hip, is_in_memory);
}

/* Sorts what the parse looked at into dependencies and the names that it sought. */
static Str read_trace(Build *self) {
  Arena *arena = self->arena;
  Str empty = str_concat(arena, self->unit->cache_folder, STR("/empty/"));
  Map seen = {0};
  StrBuf names = {arena};
  VEC_EACH (const MapEntry, entry, &self->trace.states) {
    Str path = entry->key;
    if (str_starts_with(path, empty)) {
      Str rest = str_skip(path, empty.len);
      str_cut(&rest, '/');
      Str name = str_cut(&rest, '/');
      if (!name.len || !map_add(arena, &seen, name)) continue;
      strbuf_add(&names, name);
      strbuf_add_char(&names, '\0');
    } else if (!unit_holds(self->unit, path) && !is_layer_source(path) &&
               !path_is_within(path, self->unit->cache_folder)) {
      dependency_add(&self->dependencies, (Dependency){path, *(const uint64_t *)entry->value});
    }
  }
  return strbuf_str(&names);
}

static Str answer_of(Build *self) {
  Unit view = *self->unit;
  view.parsed = self->parsed;
  view.path = self->layer->source;
  JsonWriter out = {{self->arena}};
  begin_object(&out, NULL);
  answer_diagnostics(self->arena, &view, NULL, &out);
  if (self->layer->reads_project || str_contains(self->layer->text, STR("endif")))
    put_meaning(self->arena, &view, false, &out);
  end_object(&out);
  return json_written(&out);
}

/* Each header gets a name of its own, as another worker may be about to open the one before it. */
static bool save(Build *self, Str path, Record *record) {
  Str file = str_format(self->arena, "%s.%llx.ast", path.ptr, (unsigned long long)uv_hrtime());
  if (clang.saveTranslationUnit(self->parsed, file.ptr, clang.defaultSaveOptions(self->parsed)))
    return false;
  dependency_add(&self->dependencies, (Dependency){file, dependency_state(file)});
  record->parts[PART_FILE] = file;
  record->parts[PART_ANSWER] = answer_of(self);
  return true;
}

/* A layer that cannot be precompiled gets a record too, so that it is not tried again. */
static bool build(Arena *arena, Unit *unit, const PrecompiledLayer *layer,
                  const PrecompiledLayer *parent, Str path, Record *record) {
  Build self = {arena, unit, layer, NULL, {arena}, {arena}};
  *record = (Record){0};
  parse_layer(&self, parent);
  if (!self.parsed) return false;
  self.is_sound = !has_errors(self.parsed);
  clang.getInclusions(self.parsed, check_header, &self);
  record->parts[PART_NAMES] = read_trace(&self);
  record->parts[PART_FOLDERS] = folders_having(arena, unit, record->parts[PART_NAMES]);
  bool is_done =
      file_trace_is_complete(&self.trace) && (!self.is_sound || save(&self, path, record));
  clang.disposeTranslationUnit(self.parsed);
  if (!is_done) return false;

  record->parts[PART_DEPENDENCIES] = strbuf_str(&self.dependencies);
  Record old;
  if (cache_file_read(arena, path, old.parts, PART_COUNT) &&
      str_starts_with(old.parts[PART_FILE], path))
    file_remove(old.parts[PART_FILE]);
  cache_file_write(path, record->parts, PART_COUNT);
  if (file_info(record->parts[PART_FILE]).size > LARGE_LAYER_BYTES || str_hash(path) % 32 == 0)
    cache_prune(path_folder(path), (uint64_t)MOST_MIB << 20);
  return true;
}

/*
 * Keeps workers from building one layer twice; nothing else rests on it. Returns a descriptor to
 * close, or -1. It polls, since the pool takes a worker that uses no CPU at all for a hung one.
 */
static int lock(Arena *arena, const Unit *unit, uint64_t key) {
  Str path = str_concat(arena, unit->cache_folder, STR("/lock"));
  int file = open(path.ptr, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key >> 34), .l_len = 1};
  for (int waited = 0; file >= 0 && fcntl(file, F_SETLK, &byte) != 0; waited += LOCK_POLL_MS) {
    if ((errno != EAGAIN && errno != EACCES) || waited > LOCK_PATIENCE_MS) break;
    uv_sleep(LOCK_POLL_MS);
  }
  return file;
}

static bool find_or_build(Arena *arena, Unit *unit, const PrecompiledLayer *layer,
                          const PrecompiledLayer *parent, uint64_t key, Record *record) {
  Str path = STR("");
  if (find(arena, unit, key, record, &path)) return true;
  if (folder_create(path_folder(path)) < 0) return false;
  int file = lock(arena, unit, key);
  bool is_there =
      find(arena, unit, key, record, &path) || build(arena, unit, layer, parent, path, record);
  if (file >= 0) close(file);
  return is_there;
}

static bool prepare(Unit *unit, PrecompiledLayer *layer, const PrecompiledLayer *parent) {
  Arena *arena = &unit->arena;
  uint64_t base = digest_number(key_of_flags(unit), parent ? file_info(parent->file).stamp : 0);
  uint64_t key = key_after(base, layer);
  layer->source = layer_source(arena, layer->folder, key);
  Record record;
  if (!find_or_build(arena, unit, layer, parent, key, &record) || !record.parts[PART_FILE].len)
    return false;
  Str list = record.parts[PART_DEPENDENCIES];
  for (Dependency each; dependency_next(&list, &each);) {
    /* A file that includes itself in the end would be read without its first directives. */
    if (prefix_takes_from(unit, each.state)) return false;
    file_trace_add(&unit->trace, each.path, each.state);
  }
  layer->file = str_copy(arena, record.parts[PART_FILE]);
  layer->answer = record.parts[PART_ANSWER];
  return true;
}

/*
 * Most layers serve one unit only, and saving those would be a loss. So a table notes each layer
 * that a unit begins with. Returns how many of this unit's were in it already.
 */
static size_t count_seen_before(Unit *unit) {
  if (folder_create(unit->cache_folder) < 0) return 0;
  Str path = str_concat(&unit->arena, unit->cache_folder, STR("/seen"));
  int table = open(path.ptr, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (table < 0) return 0;
  size_t count = 0;
  uint64_t key = key_of_flags(unit);
  for (size_t i = 0; i < unit->layers.len; i++) {
    key = key_after(key, &unit->layers.items[i]);
    off_t slot = (off_t)(key % SEEN_SLOTS * sizeof key);
    uint64_t known = 0;
    if (pread(table, &known, sizeof known, slot) > 0 && known == key)
      count = i + 1;
    else if (pwrite(table, &key, sizeof key, slot) < 0)
      break;
  }
  close(table);
  return count;
}

size_t layers_prepare(Unit *unit) {
  if (unit->layers.len == 0) return 0;
  size_t wanted = unit->is_kept ? unit->layers.len : count_seen_before(unit), ready = 0;
  if (wanted == 0 && unit->is_hip) wanted = 1; /* every HIP unit begins with the wrapper header */
  for (PrecompiledLayer *layers = unit->layers.items; ready < wanted; ready++)
    if (!prepare(unit, &layers[ready], ready ? &layers[ready - 1] : NULL)) break;
  return ready;
}
