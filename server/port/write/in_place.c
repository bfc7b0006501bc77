#include "port/write/in_place.h"

#include "base/path.h"
#include "port/generated_headers.h"

Str real_target(Arena *arena, Str path) {
  if (link_info(path).type != FILE_MISSING) return file_real_path(arena, path);
  Str folder = path_folder(path).len < path.len ? real_target(arena, path_folder(path)) : STR("");
  return folder.len ? path_resolve(arena, folder, path_name(path)) : STR("");
}

void in_place_writes(Arena *arena, const ChangeVec *changes, bool with_backups,
                     FileWriteVec *writes) {
  Map taken = {0};
  VEC_EACH (const Change, change, changes) {
    Str path = real_target(arena, change->path);
    if (path.len == 0) path = change->path;
    if (!map_add(arena, &taken, path)) continue;
    Record record = {path,
                     .was = change->is_new ? FILE_MISSING : FILE_REGULAR,
                     .becomes = FILE_REGULAR,
                     .before = change_bytes_before(change),
                     .after = fingerprint_of(change->after),
                     .mode = change->is_new ? 0666 : file_info(path).mode};
    if (change->new_path.len)
      record.new_path = path_resolve(arena, path_folder(path), path_name(change->new_path));
    record.has_backup = with_backups && !change->is_new && !is_shared_header(path) &&
                        link_info(str_concat(arena, path, STR(BACKUP_SUFFIX))).type == FILE_MISSING;
    VEC_PUSH(arena, writes, (FileWrite){record, change->after});
  }
}
