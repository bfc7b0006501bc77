#include "base/path.h"
#include "base/strbuf.h"
#include "cli/inputs.h"
#include "port/write/in_place.h"
#include "project/files/files.h"

/* `hipls port --write sub`, outside any project, leaves its record in sub. */
static StrVec roots_below(Arena *arena, Str top) {
  enum { MOST_FOLDERS = 5000 };
  StrVec queue = {0}, roots = {0};
  VEC_PUSH(arena, &queue, top);
  for (size_t i = 0; i < queue.len && i < MOST_FOLDERS; i++) {
    Str folder = queue.items[i];
    if (can_undo(arena, folder)) VEC_PUSH(arena, &roots, folder);
    FolderEntryVec entries = {0};
    folder_list(arena, folder, &entries);
    VEC_EACH (const FolderEntry, entry, &entries)
      if (entry->type == FILE_FOLDER && entry->name.ptr[0] != '.')
        VEC_PUSH(arena, &queue, path_resolve(arena, folder, entry->name));
  }
  return roots;
}

/* Empty, after saying why, when it is not clear which run is meant. */
static Str find_root(Arena *arena, Str path) {
  Str folder = file_info(path).type == FILE_FOLDER ? path : path_folder(path);
  Str root = undo_root_above(arena, folder);
  if (root.len) return root;
  StrVec roots = roots_below(arena, folder);
  if (roots.len == 1) return roots.items[0];
  if (roots.len == 0) complain("there is nothing to undo in %.*s", STR_ARG(folder));
  VEC_EACH (const Str, other, &roots)
    complain("several trees were ported; name one, as in `hipls undo %s`",
             shown_path(arena, *other).ptr);
  return STR("");
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  if (invocation->operands.len > 1) return complain("undo takes one folder at most");
  Str operand = invocation->operands.len ? invocation->operands.items[0] : STR(".");
  Str path = path_resolve(arena, current_folder(arena), operand);
  /* A .cu file may be gone by a rename; a folder that is not there is a slip. */
  if (file_info(path).type == FILE_MISSING && !str_is(path_extension(path), "cu"))
    return complain("%s: no such file or directory", operand.ptr);
  Str root = find_root(arena, path);
  if (root.len == 0) return EXIT_BAD_USE;

  Outcome outcome = undo_last_run(arena, root);
  bool has_failed = tell_problems(arena, &outcome.problems);
  complain("restored %s in %.*s%s", str_count(arena, outcome.files, "file", "files").ptr,
           STR_ARG(root),
           has_failed              ? "; run `hipls undo` again for the rest"
           : can_undo(arena, root) ? "; another `hipls undo` takes back the run before"
                                   : "");
  return has_failed ? EXIT_BAD_USE : EXIT_DONE;
}

const Command command_undo = {"undo", "[FOLDER]", "Take back the last `hipls port --write`.", NULL,
                              run};
