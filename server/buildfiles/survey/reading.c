#include "buildfiles/survey/reading.h"

#include "base/path.h"
#include "buildfiles/script/quoting.h"

#include <fnmatch.h>

/* What a step and each use of the disk cost, in bytes. */
enum { STEP = 64, PROBE = 512, READ = 1024, LISTING = 2048, DEEPEST = 48 };

bool reading_spend(Reading *self, size_t work) {
  *self->work_left -= work + STEP < *self->work_left ? work + STEP : *self->work_left;
  return *self->work_left > 0;
}

bool reading_enter(Reading *self) {
  if (self->depth == DEEPEST || !reading_spend(self, 0)) return false;
  self->depth++;
  return true;
}

const ParsedScript *reading_parse(Reading *self, ReadFunction *read, Str text) {
  ParsedScript *parsed = ARENA_NEW(self->arena, ParsedScript);
  if (!reading_spend(self, text.len * 4 + sizeof(Source))) text = STR("");
  parsed->script = (Script){.arena = self->arena, .text = text};
  parsed->syntax = read(&parsed->script, ARENA_NEW(self->arena, Source));
  return parsed;
}

const ParsedScript *reading_load(Reading *self, ReadFunction *read, Str path) {
  const ParsedScript *parsed = map_get(&self->scripts, path);
  Str text;
  if (parsed || !reading_spend(self, READ) ||
      !self->disk->read(self->disk->self, self->arena, path, &text))
    return parsed;
  parsed = reading_parse(self, read, text);
  map_put(self->arena, &self->scripts, path, (void *)parsed);
  return parsed;
}

bool reading_exists(Reading *self, Str path) {
  return reading_spend(self, PROBE) && self->disk->exists(self->disk->self, path);
}

static const SurveyEntryVec *listing_of(Reading *self, Str folder) {
  SurveyEntryVec *entries = map_get(&self->listings, folder);
  if (entries) return entries;
  entries = ARENA_NEW(self->arena, SurveyEntryVec);
  if (reading_spend(self, LISTING))
    *entries = self->disk->list(self->disk->self, self->arena, folder);
  VEC_SORT(entries, compare_strs); /* by the name, which comes first */
  map_put(self->arena, &self->listings, folder, entries);
  return entries;
}

static bool has_wildcard(Str text) {
  return str_contains(text, STR("*")) || str_contains(text, STR("?")) ||
         str_contains(text, STR("["));
}

static void glob_below(Reading *self, Str folder, Str pattern, bool recurses, StrVec *paths) {
  if (!reading_enter(self)) return;
  Arena *arena = self->arena;
  Str rest = pattern, part = str_copy(arena, str_cut(&rest, '/'));
  const SurveyEntryVec *entries = listing_of(self, folder);
  VEC_EACH (const SurveyEntry, entry, entries) {
    if (!reading_spend(self, folder.len)) break;
    bool matches = fnmatch(part.ptr, str_copy(arena, entry->name).ptr, FNM_PERIOD) == 0;
    bool descends = recurses && rest.len == 0 && entry->is_folder && entry->name.ptr[0] != '.';
    if (!matches && !descends) continue;
    Str path = path_resolve(arena, folder, entry->name);
    if (descends || rest.len)
      glob_below(self, path, descends ? pattern : rest, recurses, paths);
    else
      VEC_PUSH(arena, paths, path);
  }
  reading_leave(self);
}

void reading_glob(Reading *self, Str pattern, bool recurses, StrVec *paths) {
  if (!recurses && !has_wildcard(pattern)) {
    if (reading_exists(self, pattern)) VEC_PUSH(self->arena, paths, pattern);
    return;
  }
  Str folder = path_folder(pattern);
  while (has_wildcard(folder)) folder = path_folder(folder);
  /* A variable that is empty here would have the whole disk searched. */
  if (folder.len > 1) glob_below(self, folder, str_skip(pattern, folder.len + 1), recurses, paths);
}

void reading_note_option(Reading *self, Str name, Str value) {
  enum { MOST_OPTIONS = 64 };
  VEC_EACH (const BuildOption, option, &self->untried)
    if (str_eq(option->name, name) && str_eq(option->value, value)) return;
  if (self->untried.len < MOST_OPTIONS)
    VEC_PUSH(self->arena, &self->untried, (BuildOption){name, value});
}

void reading_add_unit(Reading *self, Str path, BuildUnit unit) {
  const BuildUnit *known = map_get(&self->survey.units, path);
  if (known && (known->is_gpu || !unit.is_gpu)) return;
  BuildUnit *kept = ARENA_NEW(self->arena, BuildUnit);
  *kept = (BuildUnit){unit.folder, .is_gpu = unit.is_gpu};
  VEC_EACH (const Str, word, &unit.words) {
    if (!reading_spend(self, word->len)) return;
    /* The folder was in a variable of the user's environment. */
    if (str_in(*word, "-I -isystem") &&
        (word == VEC_LAST(&unit.words) || str_starts_with(word[1], STR("-"))))
      continue;
    /* A string is as good as any other, and a flag's value must keep its place. */
    bool is_harmless = str_contains(*word, STR("=\"")) || !str_starts_with(*word, STR("-"));
    if (!str_contains(*word, STR(UNKNOWN_TEXT)))
      VEC_PUSH(self->arena, &kept->words, *word);
    else if (is_harmless)
      VEC_PUSH(self->arena, &kept->words,
               str_replace_all(self->arena, *word, STR(UNKNOWN_TEXT), STR("0")));
  }
  map_put(self->arena, &self->survey.units, path, kept);
  self->gpu_units += unit.is_gpu;
}

StrVec split_at(Arena *arena, Str text, const char *separators) {
  StrVec items = {0};
  for (size_t at = 0, start = 0; at <= text.len; at++) {
    if (at < text.len && (!text.ptr[at] || !strchr(separators, text.ptr[at]))) continue;
    if (at > start) VEC_PUSH(arena, &items, str_slice(text, start, at));
    start = at + 1;
  }
  return items;
}

Str join_with(Arena *arena, const Str *items, size_t count, Str separator) {
  StrBuf out = {arena};
  for (size_t i = 0; i < count && out.len < SOURCE_MAX_BYTES; i++) {
    if (i) strbuf_add(&out, separator);
    strbuf_add(&out, items[i]);
  }
  return strbuf_str(&out);
}

StrVec split_command(Arena *arena, Str text) {
  StrVec words = {0};
  for (size_t at = 0; at < text.len; at++) {
    size_t start = at;
    while (at < text.len && !is_space(text.ptr[at]))
      at = is_quote(text.ptr[at]) ? shell_closing_quote(text, at) + 1
                                  : at + 1 + is_escape_at(text, at);
    if (at > text.len) at = text.len;
    if (at > start) VEC_PUSH(arena, &words, shell_unquote(arena, str_slice(text, start, at)));
  }
  return words;
}
