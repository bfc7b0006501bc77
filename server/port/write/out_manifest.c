#include "port/write/out_manifest.h"

#include "base/strbuf.h"

#include <inttypes.h>

#define FORMAT_LINE "hipls-written 1"

/* No path holds two slashes in a row. */
#define LINE_END_IN_PATH "//n"

Map out_manifest_parse(Arena *arena, Str text) {
  Map manifest = {0};
  if (!str_is(str_trim(str_cut(&text, '\n')), FORMAT_LINE)) return manifest;
  while (text.len) {
    Str line = str_cut(&text, '\n');
    line.len -= str_ends_with(line, STR("\r")); /* from a checkout on Windows */
    Fingerprint *fingerprint = ARENA_NEW(arena, Fingerprint);
    fingerprint->hash = strtoull(str_copy(arena, str_cut(&line, ' ')).ptr, NULL, 16);
    fingerprint->size = strtoull(str_copy(arena, str_cut(&line, ' ')).ptr, NULL, 10);
    if (line.len)
      map_put(arena, &manifest, str_replace_all(arena, line, STR(LINE_END_IN_PATH), STR("\n")),
              fingerprint);
  }
  return manifest;
}

Str out_manifest_text(Arena *arena, const Map *manifest) {
  VEC(MapEntry) entries = {0};
  VEC_EACH (const MapEntry, entry, manifest)
    if (entry->value) VEC_PUSH(arena, &entries, *entry);
  VEC_SORT(&entries, compare_strs); /* by the key, which comes first */
  StrBuf out = {arena};
  strbuf_add(&out, STR(FORMAT_LINE "\n"));
  VEC_EACH (const MapEntry, entry, &entries) {
    const Fingerprint *fingerprint = entry->value;
    strbuf_format(&out, "%016" PRIx64 " %" PRIu64 " ", fingerprint->hash, fingerprint->size);
    strbuf_add(&out, str_replace_all(arena, entry->key, STR("\n"), STR(LINE_END_IN_PATH)));
    strbuf_add_char(&out, '\n');
  }
  return strbuf_str(&out);
}
