/* Decides, for one use of a name, between the project and the toolkit. `name` is a name's token. */
#pragma once

#include "model/file_model.h"

/* Declared by the project, as far as that use can see; or a member, or a macro's parameter. */
bool is_own_name(FileModel *file, TokenId name);

/* Not the project's, not pasted with ##, and not in code that is kept for NVIDIA or generated. */
bool is_toolkit_name(FileModel *file, TokenId name);

/* Whether the name is being declared or #defined here. */
bool is_declaration(FileModel *file, TokenId name);

/* The declaration that a name inside a function refers to, if a parameter or local; else 0. */
TokenId local_declaration_of(FileModel *file, TokenId name);

/* The namespace that a name refers to, through any alias: "cg" gives "cooperative_groups". */
Str namespace_named(FileModel *file, TokenId name);
