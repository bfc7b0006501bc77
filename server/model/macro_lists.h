/* Lists in macros, such as `#define COUNTERS(X) X(launches) X(cudaMalloc)`. */
#pragma once

#include "model/parsed_file.h"

/*
 * Whether the name is an entry of a list of the project's own words: other entries are not CUDA's,
 * and each macro that the file passes for X only quotes, pastes or declares them.
 */
bool is_in_own_list(const ParsedFile *parsed, TokenId name);
