#include "edits/header_style/compat_header.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "model/parsed_file.h"

#define BEGIN_MARK "/* hipls: begin 1 */"
#define END_MARK "/* hipls: end */"

static const char OPENING[] =
    "#if defined(__HIP__) && !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)\n"
    "#define __HIP_PLATFORM_AMD__ 1\n"
    "#endif\n"
    "#ifdef __HIP_PLATFORM_AMD__\n";

/* The lines between the marks. False when there are none. */
static bool find_block(Str text, Range *block) {
  size_t begin = str_find(text, STR(BEGIN_MARK)), end = str_find(text, STR(END_MARK));
  if (begin == STR_NPOS || end == STR_NPOS) return false;
  *block = (Range){next_line_start(text, (uint32_t)begin), line_start(text, (uint32_t)end)};
  return block->start <= block->end;
}

static Str take_word(Str *rest) {
  size_t start = 0;
  while (start < rest->len && !is_word_char(rest->ptr[start])) start++;
  size_t end = start;
  while (end < rest->len && (is_word_char(rest->ptr[end]) || rest->ptr[end] == ':')) end++;
  Str word = str_slice(*rest, start, end);
  *rest = str_skip(*rest, end);
  return word;
}

Str compat_entry(Arena *arena, const Mapping *row) {
  return str_concat(arena, str_concat(arena, row->cuda, STR(" ")), row->hip);
}

StrVec compat_entries(Arena *arena, Str text) {
  StrVec entries = {0};
  Range block;
  if (!find_block(text, &block)) return entries;
  for (uint32_t at = block.start; at < block.end; at = next_line_start(text, at)) {
    /* Word by word, as a formatter may have been at it. */
    Str line = str_slice(text, at, line_end(text, at));
    if (!str_is(take_word(&line), "define")) continue;
    Str name = take_word(&line), value = take_word(&line);
    if (!str_is(value, "1")) name = str_concat(arena, str_concat(arena, name, STR(" ")), value);
    VEC_PUSH(arena, &entries, name);
  }
  return entries;
}

static StrVec lines_for(Arena *arena, const StrVec *entries) {
  StrVec macros = {0}, names = {0}, lines = {0};
  Map seen = {0};
  for (size_t i = entries->len; i-- > 0;) {
    Str value = entries->items[i];
    if (map_add(arena, &seen, str_cut(&value, ' ')))
      VEC_PUSH(arena, value.len ? &names : &macros, entries->items[i]);
  }
  VEC_SORT(&macros, compare_strs);
  VEC_SORT(&names, compare_strs);
  VEC_EACH (const Str, macro, &macros) {
    VEC_PUSH(arena, &lines, str_concat(arena, STR("#undef "), *macro));
    VEC_PUSH(arena, &lines, str_format(arena, "#define %.*s 1", STR_ARG(*macro)));
  }
  /* As nvcc gives its runtime to the files that it compiles, and to no others. */
  VEC_PUSH(arena, &lines, STR("#ifdef __HIP__"));
  VEC_PUSH(arena, &lines, STR("#include <" RUNTIME_HEADER ">"));
  VEC_PUSH(arena, &lines, STR("#endif"));
  VEC_EACH (const Str, name, &names)
    VEC_PUSH(arena, &lines, str_concat(arena, STR("#define "), *name));
  return lines;
}

static Str joined(Arena *arena, const StrVec *lines) {
  StrBuf out = {arena};
  VEC_EACH (const Str, line, lines) strbuf_format(&out, "%.*s\n", STR_ARG(*line));
  return strbuf_str(&out);
}

Str compat_inline(Arena *arena, const StrVec *entries) {
  StrVec lines = lines_for(arena, entries);
  return str_format(arena, "%s%s#endif\n", OPENING, joined(arena, &lines).ptr);
}

static Patch append_whole(Arena *arena, Str text, const StrVec *lines) {
  Str whole = str_format(
      arena,
      "%s/*\n"
      " * HIP's names for the CUDA names that this project uses. On NVIDIA it does nothing.\n"
      " * `hipls port --write` keeps the lines between the two marks up to date.\n"
      " */\n"
      "#ifndef HIPLS_COMPAT_H\n#define HIPLS_COMPAT_H\n%s" BEGIN_MARK "\n%s" END_MARK
      "\n#endif\n#endif\n",
      text.len ? "\n" : "", OPENING, joined(arena, lines).ptr);
  uint32_t end = (uint32_t)text.len;
  Patch patch = {0};
  patch_add_edit(arena, &patch, (Range){end, end},
                 str_replace_all(arena, whole, STR("\n"), line_ending_at(text, 0)));
  return patch;
}

Patch compat_update(Arena *arena, Str text, const StrVec *entries) {
  StrVec lines = lines_for(arena, entries);
  Range block;
  if (!find_block(text, &block)) return append_whole(arena, text, &lines);

  /* Keeps each old line that is still wanted and in its place, so that the diff is small. */
  Map wanted = {0};
  VEC_EACH (Str, line, &lines) map_put(arena, &wanted, *line, line);
  Str ending = line_ending_at(text, block.start);
  Patch patch = {0};
  const Str *next = lines.items, *last = lines.items + lines.len;
  for (uint32_t at = block.start;; at = next_line_start(text, at)) {
    const Str *kept =
        at < block.end ? map_get(&wanted, str_slice(text, at, line_end(text, at))) : last;
    if (!kept || kept < next) {
      patch_add_edit(arena, &patch, (Range){at, next_line_start(text, at)}, STR(""));
      continue;
    }
    StrBuf added = {arena};
    for (; next < kept; next++) strbuf_add(&added, str_concat(arena, *next, ending));
    if (added.len) patch_add_edit(arena, &patch, (Range){at, at}, strbuf_str(&added));
    if (kept == last) return patch;
    next++;
  }
}
