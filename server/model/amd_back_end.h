/* Code that a CUDA project already has for AMD. What CUDA would mean by it is beside the point. */
#pragma once

#include "model/file_model.h"

/*
 * Whether the file has nothing of CUDA's, and lies in a folder with no CUDA source that is named
 * for AMD or holds one of AMD's libraries. False in a project that has no CUDA source at all.
 * find_cuda_names() must have run.
 */
bool is_in_amd_back_end(FileModel *file);
