#include "fuzz.h"

#include "base/lines.h"
#include "base/path.h"
#include "project/files/files.h"

#include <stdio.h>

void fuzz_fail(const char *file, int line, const char *invariant) {
  (void)fprintf(stderr, "BROKEN: %s (%s:%d)\n", invariant, path_name(str_from(file)).ptr, line);
  abort();
}

void require_same(const char *invariant, Str a, Str b) {
  enum { SHOWN_BYTES = 200 };
  if (str_eq(a, b)) return;
  uint32_t at = 0;
  while (at < a.len && at < b.len && a.ptr[at] == b.ptr[at]) at++;
  Str texts[] = {a, b};
  for (size_t i = 0; i < COUNT_OF(texts); i++) {
    size_t end = at + SHOWN_BYTES < texts[i].len ? at + SHOWN_BYTES : texts[i].len;
    (void)fprintf(stderr, "--- from byte %u\n%.*s\n", line_start(a, at),
                  STR_ARG(str_slice(texts[i], line_start(a, at), end)));
  }
  fuzz_fail(__FILE__, __LINE__, invariant);
}

static bool lies_in(Range range, Str text) {
  return range.start <= range.end && range.end <= text.len;
}

static void require_sound_fix(const Fix *fix, Str text) {
  REQUIRE(fix->title.len > 0);
  REQUIRE(fix->kind == FIX_SAFE || !fix->bulk || fix->check.len > 0);
  REQUIRE(line_end(fix->check, 0) == fix->check.len);
  VEC_EACH (const Edit, edit, &fix->edits) {
    if (edit->path.len) continue;
    REQUIRE(lies_in(edit->range, text));
    VEC_EACH (const Range, kept, &edit->kept) REQUIRE(lies_in(*kept, text));
  }
}

void require_sound_finding(const Finding *finding, Str text) {
  REQUIRE(finding->rule && finding->message.len > 0);
  REQUIRE(lies_in(finding->range, text));
  VEC_EACH (const Related, related, &finding->related)
    REQUIRE(related->path.len || lies_in(related->range, text));
  size_t bulk_fixes = 0;
  VEC_EACH (Fix *const, fix, &finding->fixes) {
    require_sound_fix(*fix, text);
    bulk_fixes += (*fix)->bulk;
  }
  REQUIRE(bulk_fixes <= 1);
}

static void require_kept(const PositionMap *map, Range kept, Str text, Str ported) {
  if (kept.start == kept.end) return;
  uint32_t first = position_to_ported(map, kept.start),
           last = position_to_ported(map, kept.end - 1);
  REQUIRE(first <= last && last < ported.len);
  REQUIRE(str_eq(str_range(text, kept), str_slice(ported, first, last + 1)));
  REQUIRE(position_to_original(map, first) == kept.start);
  REQUIRE(position_to_original(map, last) == kept.end - 1);
}

Str apply_checked(Arena *arena, const Patch *patch, Str text) {
  for (size_t i = 0; i < patch->edits.len; i++) {
    const TextEdit *edit = &patch->edits.items[i];
    REQUIRE(lies_in(edit->range, text));
    REQUIRE(i == 0 || edit[-1].range.end < edit->range.start);
  }
  Str ported = patch_apply(arena, patch, text);
  PositionMap map = position_map(arena, patch);
  uint32_t done = 0;
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    require_kept(&map, (Range){done, edit->range.start}, text, ported);
    REQUIRE(position_to_ported(&map, edit->range.start) <= ported.len);
    done = edit->range.end;
  }
  require_kept(&map, (Range){done, (uint32_t)text.len}, text, ported);
  return ported;
}

static char folder[1024];

static void empty_folder(Arena *arena, Str path) {
  FolderEntryVec entries = {0};
  folder_list(arena, path, &entries);
  VEC_EACH (const FolderEntry, entry, &entries) {
    Str inner = path_resolve(arena, path, entry->name);
    if (entry->type == FILE_FOLDER) empty_folder(arena, inner);
    (entry->type == FILE_FOLDER ? folder_remove : file_remove)(inner);
  }
}

void fuzz_empty_folder(void) {
  Arena arena = {0};
  empty_folder(&arena, fuzz_folder());
  arena_release(&arena);
}

static void remove_folder(void) {
  fuzz_empty_folder();
  folder_remove(fuzz_folder());
}

Str fuzz_folder(void) {
  if (!folder[0]) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(folder, sizeof folder, "%s/hipls-fuzz-XXXXXX", parent ? parent : "/tmp");
    REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
  }
  return str_from(folder);
}

bool stays_in_folder(const json_t *value) {
  char *text = json_dumps(value, JSON_ENCODE_ANY);
  bool stays = !text || (!strchr(text, '/') && !strstr(text, ".."));
  free(text);
  return stays;
}

Str fuzz_write(Arena *arena, const char *name, Str text) {
  Str path = path_resolve(arena, fuzz_folder(), str_from(name));
  file_remove(path);
  REQUIRE(folder_create(path_folder(path)) == 0);
  REQUIRE(file_write_new(path, text, (NewFile){0600}) == 0);
  return path;
}
