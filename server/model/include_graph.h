/* Follows a file's includes through the project. */
#pragma once

#include "model/file_model.h"

/* Fills `file->resolved` and `file->included`. Call it once, before any other query. */
void find_included_files(FileModel *file);

/* The row of one of `summary->includes`, if the header is CUDA's and not the project's; else NULL.
 */
const Mapping *cuda_header(FileModel *file, size_t include);
