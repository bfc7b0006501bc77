#include "port/write/editor_text.h"

#include "base/strbuf.h"
#include "base/utf8.h"
#include "project/files/encoding.h"

#include <assert.h>

static Str with_lf(Arena *arena, Str text) {
  return str_replace_all(arena, text, STR("\r\n"), STR("\n"));
}

Str editor_plain_text(Arena *arena, Str bytes) {
  Str text = encoding_decode(arena, bytes);
  return with_lf(arena, str_skip(text, utf8_bom_length(text)));
}

Str editor_text_like(Arena *arena, Str text, Str model) {
  text = encoding_decode(arena, text);
  text = str_skip(text, utf8_bom_length(text));
  model = encoding_decode(arena, model);
  if (!str_contains(model, STR("\r\n")))
    text = with_lf(arena, text);
  else if (!str_contains(text, STR("\r\n")))
    text = str_replace_all(arena, text, STR("\n"), STR("\r\n"));
  return str_concat(arena, str_slice(model, 0, utf8_bom_length(model)), text);
}

static bool is_utf8(Str bytes) {
  Arena arena = {0};
  bool is_whole = utf8_repair(&arena, bytes).len == bytes.len;
  arena_release(&arena);
  return is_whole;
}

static bool has_mixed_line_ends(Str text) {
  if (str_find_char(text, '\r') == STR_NPOS) return false;
  for (size_t at = 0; at < text.len; at++)
    if ((text.ptr[at] == '\r') != (at + 1 < text.len && text.ptr[at + 1] == '\n')) return true;
  return text.ptr[0] == '\n';
}

bool text_is_raw(Str bytes) {
  return !is_utf8(bytes) || has_mixed_line_ends(bytes) || str_find_char(bytes, '\0') != STR_NPOS;
}

static size_t span_of(Str text, bool is_ascii) {
  size_t length = 0;
  while (length < text.len && ((unsigned char)text.ptr[length] < 0x80) == is_ascii) length++;
  return length;
}

/* Moves `rest` past `expected`. If `by_ascii`, other characters may be in any encoding. */
static bool skip(Str *rest, Str expected, bool by_ascii) {
  Str ahead = *rest;
  while (expected.len) {
    size_t foreign = by_ascii ? span_of(expected, false) : 0;
    expected = str_skip(expected, foreign);
    Str run = str_slice(expected, 0, by_ascii ? span_of(expected, true) : expected.len);
    expected = str_skip(expected, run.len);
    if (foreign) {
      /* In GBK and Shift JIS, a character's second byte can look like ASCII. */
      enum { MOST_BYTES_EACH = 2 };
      size_t reach = foreign * MOST_BYTES_EACH + run.len;
      size_t at = run.len
                      ? str_find(str_slice(ahead, 0, reach < ahead.len ? reach : ahead.len), run)
                      : span_of(ahead, false);
      if (at == STR_NPOS) return false;
      ahead = str_skip(ahead, at);
    }
    if (!str_starts_with(ahead, run)) return false;
    ahead = str_skip(ahead, run.len);
  }
  *rest = ahead;
  return true;
}

/* Editors add a line end after the last line, in the buffer or when they save. */
static Str with_last_line_end(Arena *arena, Str text) {
  return str_ends_with(text, STR("\n")) ? text : str_concat(arena, text, STR("\n"));
}

static bool is_same_text(Arena *arena, Str rest, Str expected, bool by_ascii) {
  rest = with_last_line_end(arena, rest);
  return skip(&rest, with_last_line_end(arena, expected), by_ascii) && rest.len == 0;
}

bool editor_text_is_saved(Arena *arena, Str buffer, Str bytes) {
  Str saved = editor_plain_text(arena, bytes);
  return is_same_text(arena, saved, editor_plain_text(arena, buffer), !is_utf8(saved));
}

static Patch plain_edits(Arena *arena, Str text, const Patch *patch) {
  Patch plain = {0};
  uint32_t at = (uint32_t)utf8_bom_length(text), offset = 0;
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    uint32_t ends[] = {edit->range.start, edit->range.end};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
      for (; at < ends[i]; at++) offset += !str_starts_with(str_skip(text, at), STR("\r\n"));
      ends[i] = offset;
    }
    VEC_PUSH(arena, &plain.edits,
             (TextEdit){{ends[0], ends[1]}, str_copy(arena, with_lf(arena, edit->text))});
  }
  return plain;
}

Record editor_record(Arena *arena, Str path, Str text, const Patch *patch) {
  assert(patch->edits.len > 0);
  DiskEntry file = disk_entry_read(arena, path);
  Str bytes = file.bytes.ptr ? file.bytes : STR("");
  Record record = {str_copy(arena, path),
                   .was = FILE_REGULAR,
                   .becomes = FILE_REGULAR,
                   .mode = file.bytes.ptr ? file.info.mode : 0666,
                   .edits = plain_edits(arena, text, patch),
                   .saved = file.fingerprint};
  Str plain = editor_plain_text(arena, text), saved = editor_plain_text(arena, bytes);
  uint32_t edited_until = record.edits.edits.len ? VEC_LAST(&record.edits.edits)->range.end : 0;
  bool is_saved = is_same_text(arena, saved, plain, false) && saved.len >= edited_until;
  record.before = is_saved ? bytes : editor_text_like(arena, text, file.bytes.ptr ? bytes : text);
  return record;
}

bool editor_find_edits(Arena *arena, const Record *record, Str present, Str *original,
                       bool *is_applied) {
  const TextEdit *edits = record->edits.edits.items;
  size_t count = record->edits.edits.len;
  Str before = editor_plain_text(arena, record->before), text = editor_plain_text(arena, present);
  if (count == 0 || edits[count - 1].range.end > before.len) return false;
  bool by_ascii = !is_utf8(text);
  Patch reversal = {0};
  Str rest = text;
  if (!skip(&rest, str_slice(before, 0, edits[0].range.start), by_ascii)) return false;
  for (size_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count, is_found = false;
    Str gap =
        str_slice(before, edits[i].range.end, is_last ? before.len : edits[i + 1].range.start);
    Str choices[] = {edits[i].text, str_range(before, edits[i].range)};
    for (size_t choice = 0; choice < COUNT_OF(choices) && !is_found; choice++) {
      Str ahead = rest;
      if (!skip(&ahead, choices[choice], by_ascii)) continue;
      Range range = {(uint32_t)(text.len - rest.len), (uint32_t)(text.len - ahead.len)};
      is_found = is_last ? is_same_text(arena, ahead, gap, by_ascii) : skip(&ahead, gap, by_ascii);
      if (!is_found) continue;
      if (choice == 0) VEC_PUSH(arena, &reversal.edits, (TextEdit){range, choices[1]});
      if (is_applied) is_applied[i] = choice == 0;
      rest = ahead;
    }
    if (!is_found) return false;
  }
  /* hipls cannot write an encoding that only the editor knows, so it keeps the file's own bytes. */
  *original = reversal.edits.len == 0 ? present
              : by_ascii ? editor_text_like(arena, patch_apply(arena, &reversal, text), present)
                         : record->before;
  return true;
}
