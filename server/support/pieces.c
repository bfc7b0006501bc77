#include "support/pieces.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "support/versions.h"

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

Str support_guarded_by(Str macro) {
  if (!str_starts_with(macro, STR(SUPPORT_GUARD_PREFIX))) return STR("");
  Str name = str_skip(macro, strlen(SUPPORT_GUARD_PREFIX));
  for (const Support *piece = SUPPORT_PIECES; piece->name; piece++)
    if (str_eq_ignoring_case(name, str_from(piece->name))) return str_from(piece->name);
  return STR("");
}

/* `stamp_line` may be empty. */
static Str body_with(Arena *arena, Str name, Str stamp_line) {
  Str text = piece_text(name);
  while (cut_dependency(&text).len) continue;
  return str_format(arena, "#define %s\n%.*s%.*s\n", support_guard(arena, name).ptr,
                    STR_ARG(stamp_line), STR_ARG(str_trim(text)));
}

SupportStamp support_stamp(Arena *arena, Str name) {
  SupportStamp stamp = {1, support_hash(arena, body_with(arena, name, STR("")), NULL)};
  for (const SupportVersion *row = SUPPORT_VERSIONS; row->name; row++)
    if (str_is(name, row->name)) stamp.version = row->version;
  return stamp;
}

SupportState support_state(Arena *arena, Str name, Str body) {
  SupportStamp stamp, current = support_stamp(arena, name);
  uint32_t hash = support_hash(arena, body, &stamp);
  if (stamp.version > current.version) return SUPPORT_CURRENT;
  if (hash == current.hash)
    return stamp.version == current.version && stamp.hash == hash ? SUPPORT_CURRENT
                                                                  : SUPPORT_UNSTAMPED;
  if (stamp.version && stamp.hash == hash) return SUPPORT_OUTDATED;
  for (const SupportVersion *row = SUPPORT_VERSIONS; row->name; row++)
    if (row->hash == hash && str_is(name, row->name)) return SUPPORT_OUTDATED;
  return SUPPORT_EDITED;
}

Str support_body(Arena *arena, Str name) {
  Str stamp = support_stamp_text(arena, support_stamp(arena, name));
  return body_with(arena, name, str_concat(arena, stamp, STR("\n")));
}

Str support_text(Arena *arena, Str name) {
  return str_format(arena, "#ifndef %s\n%s#endif\n", support_guard(arena, name).ptr,
                    support_body(arena, name).ptr);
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
  strbuf_add(
      &out,
      existing.len
          ? existing
          : STR("// What this project uses of CUDA that HIP lacks, written by hipls.\n"
                "// A later port adds to this file, and updates each piece that is not edited.\n"));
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
