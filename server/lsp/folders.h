/* The folders that a command about the workspace works on. */
#pragma once

#include "lsp/call.h"
#include "tree/tree.h"

/*
 * Those that the argument's `uri` picks, or all; none holds another. Empty, having failed the call,
 * if there are none. It also brings the projects up to date with the disk.
 */
StrVec folders_chosen(LspCall *call);

/* False, having failed the call, if faulty settings or a lost text stand in the way. */
bool folders_add_to_tree(LspCall *call, Arena *arena, Tree *tree, Str folder);
