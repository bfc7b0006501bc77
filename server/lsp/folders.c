#include "lsp/folders.h"

#include "base/path.h"
#include "project/files.h"
#include "protocol/uri.h"

static bool is_within_any(Str path, const StrVec *folders) {
  VEC_EACH (const Str, folder, folders)
    if (path_is_within(path, *folder)) return true;
  return false;
}

StrVec folders_chosen(LspCall *call) {
  const StrVec *all = &call->client->workspace.folders;
  Str uri = json_str(json_at(call->params, "uri")), path = uri_to_path(call->arena, uri);
  bool names_folder = path.len && file_info(path).type == FILE_FOLDER;
  StrVec chosen = {0}, outermost = {0};
  VEC_EACH (const Str, folder, all)
    if (uri.len == 0 || (path.len && path_is_within(path, *folder)))
      VEC_PUSH(call->arena, &chosen, names_folder ? path : *folder);
  VEC_SORT(&chosen, compare_strs);
  VEC_EACH (const Str, folder, &chosen)
    if (!is_within_any(*folder, &outermost)) VEC_PUSH(call->arena, &outermost, *folder);

  if (all->len == 0) {
    call_fail(call, ERROR_REQUEST_FAILED, "no folder is open; open one first");
  } else if (chosen.len == 0) {
    call_fail(call, ERROR_REQUEST_FAILED, "%s is outside the workspace", uri.ptr);
  } else {
    configuration_check_disk(call->client);
    configuration_rescan(call->client);
  }
  return outermost;
}

static Str obstacle_to(Arena *arena, const Client *client, const TreeFile *file) {
  const Document *open = document_with_path(client, file->path);
  if (open && open->is_out_of_step)
    return str_format(arena, "%s: %s", file->path.ptr, document_obstacle(open));
  return configuration_obstacle(arena, file->project);
}

bool folders_add_to_tree(LspCall *call, Arena *arena, Tree *tree, Str folder) {
  Client *client = call->client;
  size_t first = tree->files.len;
  Str shown = client->workspace.folders.len > 1 ? path_name(folder) : STR("");
  tree_add_folder(arena, tree, configuration_project(client, folder, folder), folder, shown);
  for (size_t i = first; i < tree->files.len; i++) {
    TreeFile *file = &tree->files.items[i];
    Str owner = tree_nested_root(tree, file->path);
    if (owner.len) file->project = configuration_project(client, owner, owner);
    Str obstacle = obstacle_to(arena, client, file);
    if (obstacle.len == 0) continue;
    call_fail(call, ERROR_REQUEST_FAILED, "%s", obstacle.ptr);
    return false;
  }
  return true;
}
