/* Which names are CUB's, however a file or its headers have brought them in. */
#pragma once

#include "model/file_model.h"

/* Whether the token is the `X` of `using cub::X;`. */
bool brings_from_cub(const Source *source, TokenId name);

/* For Rule.add_to_summary. */
void cub_names_record(SummaryWriter *writer);

/* Whether the file or one that it includes has such a declaration. */
bool borrows_from_cub(FileModel *file);

/* Before and after a port. False in code that is kept for NVIDIA. */
bool is_cub_name(FileModel *file, TokenId name);
