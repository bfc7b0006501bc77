#include "support/pieces.h"

#include "base/lines.h"
#include "base/strbuf.h"

#include <assert.h>

static const Support *support_find(Str name) {
  for (const Support *piece = SUPPORT_PIECES; piece->name; piece++)
    if (str_is(name, piece->name)) return piece;
  return NULL;
}

Str support_guard(Arena *arena, Str name) {
  StrBuf guard = {arena};
  strbuf_add(&guard, STR(SUPPORT_GUARD_PREFIX));
  for (size_t i = 0; i < name.len; i++) strbuf_add_char(&guard, to_upper(name.ptr[i]));
  return strbuf_str(&guard);
}

static Str piece_text(Str name) {
  const Support *piece = support_find(name);
  assert(piece && "a rule asked for a piece that support/ lacks");
  return str_from(piece ? piece->text : NULL);
}

/* Takes a leading `#include "folder/name.hip"` off `text`; empty when there is none. */
static Str cut_dependency(Str *text) {
  Str lead = STR("#include \"");
  if (!str_starts_with(*text, lead)) return STR("");
  Str line = str_skip(str_cut(text, '\n'), lead.len);
  str_cut(&line, '/');
  return str_cut(&line, '.');
}

void support_collect(Arena *arena, StrVec *names, Str name) {
  if (strvec_contains(names, name)) return;
  Str text = piece_text(name);
  for (Str used; (used = cut_dependency(&text)).len;) support_collect(arena, names, used);
  VEC_PUSH(arena, names, name);
}

Str support_text(Arena *arena, Str name) {
  Str text = piece_text(name), guard = support_guard(arena, name);
  while (cut_dependency(&text).len) continue;
  return str_format(arena, "#ifndef %s\n#define %s\n%.*s\n#endif\n", guard.ptr, guard.ptr,
                    STR_ARG(str_trim(text)));
}

static bool has_piece(Arena *arena, Str header, Str name) {
  Str definition = str_concat(arena, STR("#define "), support_guard(arena, name));
  for (size_t at; (at = str_find(header, definition)) != STR_NPOS;) {
    header = str_skip(header, at + definition.len);
    if (header.len == 0 || !is_word_char(header.ptr[0])) return true;
  }
  return false;
}

Str support_header_text(Arena *arena, Str existing, const StrVec *names) {
  StrBuf out = {arena};
  strbuf_add(&out, existing.len
                       ? existing
                       : STR("// What this project uses of CUDA that HIP lacks, written by hipls.\n"
                             "// A later port adds to this file, and keeps what is here.\n"));
  StrVec ordered = {0}, sorted = {0};
  VEC_EACH (const Str, name, names) VEC_PUSH(arena, &sorted, *name);
  VEC_SORT(&sorted, compare_strs);
  VEC_EACH (const Str, name, &sorted) support_collect(arena, &ordered, *name);
  VEC_EACH (const Str, name, &ordered) {
    if (has_piece(arena, existing, *name)) continue;
    Str piece = str_concat(arena, STR("\n"), support_text(arena, *name));
    strbuf_add(&out, str_replace_all(arena, piece, STR("\n"), line_ending_at(existing, 0)));
  }
  return strbuf_str(&out);
}
