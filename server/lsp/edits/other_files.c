#include "lsp/edits/other_files.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

static bool read_before(Arena *arena, const Client *client, Change *change) {
  const Document *open = document_with_path(client, change->path);
  if (open) {
    change->before = str_copy(arena, text_bytes(open->text));
    return !document_obstacle(open);
  }
  Str bytes = STR("");
  int err = file_read(arena, change->path, &bytes);
  change->before = encoding_decode(arena, bytes);
  if (encoding_is_utf16(bytes)) change->utf16 = bytes;
  change->is_new = err == UV_ENOENT;
  return err == 0 || change->is_new;
}

ChangeVec changes_elsewhere(Arena *arena, const Client *client, const Patch *patch) {
  ChangeVec changes = {0};
  Map seen = {0};
  VEC_EACH (const Edit, first, &patch->elsewhere) {
    Change change = {str_copy(arena, first->path)};
    if (!map_add(arena, &seen, first->path) || !read_before(arena, client, &change)) continue;
    uint32_t done = 0;
    VEC_EACH (const Edit, edit, &patch->elsewhere) {
      if (!str_eq(edit->path, change.path) || edit->range.start < done ||
          edit->range.end > change.before.len)
        continue;
      Str ending = line_ending_at(change.before, edit->range.start);
      VEC_PUSH(arena, &change.patch.edits,
               (TextEdit){edit->range, str_replace_all(arena, edit->text, STR("\n"), ending)});
      done = edit->range.end;
    }
    change.after = patch_apply(arena, &change.patch, change.before);
    VEC_PUSH(arena, &changes, change);
  }
  return changes;
}
