/* Lists the uses of CUDA's names in a file. */
#pragma once

#include "model/file_model.h"

/* Fills `file->names`. Call it once, after find_included_files(). */
void find_cuda_names(FileModel *file);
