/* CUDA's names inside C++ strings of device code. Analysis.names has only the file's own tokens. */
#pragma once

#include "engine/analysis.h"

/* The name at `offset`, or NULL. It checks the file's strings anew. */
const NameUse *string_name_at(Arena *arena, const Analysis *analysis, uint32_t offset);
