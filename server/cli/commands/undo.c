#include "port/write/undo.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "cli/inputs.h"
#include "cli/out_folders.h"
#include "port/write/out_manifest.h"

/* `hipls port --write sub`, outside any project, leaves its record in sub. */
static StrVec roots_below(Arena *arena, Str top, const StrVec *known) {
  enum { MOST_FOLDERS = 5000 };
  StrVec queue = {0}, roots = {0};
  VEC_PUSH(arena, &queue, top);
  for (size_t i = 0; i < queue.len && i < MOST_FOLDERS; i++) {
    Str folder = queue.items[i];
    if (journal_exists(arena, folder) && !strvec_contains(known, file_real_path(arena, folder)))
      VEC_PUSH(arena, &roots, folder);
    FolderEntryVec entries = {0};
    folder_list(arena, folder, &entries);
    VEC_EACH (const FolderEntry, entry, &entries)
      if (entry->type == FILE_FOLDER && entry->name.ptr[0] != '.')
        VEC_PUSH(arena, &queue, path_resolve(arena, folder, entry->name));
  }
  return roots;
}

/* The journals of a folder's history. Empty, after saying why, when it is not clear which is meant.
 */
static StrVec find_roots(Arena *arena, Str folder) {
  Str above = journal_root_above(arena, folder);
  if (above.len && file_info(path_resolve(arena, above, STR(OUT_MANIFEST))).type == FILE_REGULAR) {
    StrVec only = {0};
    VEC_PUSH(arena, &only, above);
    return only;
  }
  StrVec roots = out_folders_of(arena, project_find_root(arena, folder, folder));
  StrVec below = above.len ? (StrVec){0} : roots_below(arena, folder, &roots);
  if (below.len > 1) {
    VEC_EACH (const Str, other, &below)
      complain("several trees were ported; name one, as in `hipls undo %s`",
               shown_path(arena, *other).ptr);
    return (StrVec){0};
  }
  if (above.len || below.len) VEC_PUSH(arena, &roots, above.len ? above : below.items[0]);
  if (roots.len == 0) complain("there is nothing to undo in %.*s", STR_ARG(folder));
  return roots;
}

static int tell_result(Arena *arena, Str root, const UndoResult *result, bool has_other_port) {
  tell_problems(arena, &result->notes);
  tell_problems(arena, &result->kept);
  if (tell_problems(arena, &result->failures))
    return complain("restored %s in %.*s; run `hipls undo` again for the rest",
                    str_count(arena, result->restored, "file", "files").ptr, STR_ARG(root));
  if (result->has_found_port)
    complain("restored %s in %.*s%s", str_count(arena, result->restored, "file", "files").ptr,
             STR_ARG(root),
             result->has_earlier_port || has_other_port
                 ? "; another `hipls undo` takes back the port before"
                 : "");
  else
    complain("there is nothing %sto undo in %.*s", result->kept.len ? "else " : "", STR_ARG(root));
  if (result->kept.len)
    complain("`hipls undo --force` restores the files above too, and keeps each that you edited as "
             "FILE" EDITED_SUFFIX);
  return result->kept.len == 0 ? EXIT_DONE : EXIT_BAD_USE;
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  if (invocation->operands.len > 1) return complain("undo takes one folder at most");
  Str operand = invocation->operands.len ? invocation->operands.items[0] : STR(".");
  Str path = path_resolve(arena, current_folder(arena), operand);
  FileType type = file_info(path).type;
  /* A .cu file may be gone by a rename; a folder that is not there is a slip. */
  if (type == FILE_MISSING && !str_is(path_extension(path), "cu"))
    return complain("%s: no such file or directory", operand.ptr);
  StrVec roots = find_roots(arena, type == FILE_FOLDER ? path : path_folder(path));
  if (roots.len == 0) return EXIT_BAD_USE;

  UndoRequest request = {.forces = flag_given(invocation, "--force")};
  StrVec latest = undo_choose_roots(arena, &roots, &request);
  Str root = latest.len ? latest.items[0] : *VEC_LAST(&roots);
  UndoResult result = undo_last_port(arena, root, &request);
  StrVec others = roots.len > 1 ? undo_choose_roots(arena, &roots, &(UndoRequest){0}) : (StrVec){0};
  return tell_result(arena, root, &result, others.len > 0);
}

static const Flag FLAGS[] = {
    {"--force", FLAG_SWITCH, NULL,
     "also restore files that you deleted, or edited (yours become FILE" EDITED_SUFFIX ")"},
    {0},
};

const Command command_undo = {"undo", "[FOLDER]", "Undo the last port that was saved to disk.",
                              FLAGS, run};
