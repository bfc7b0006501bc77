/* Asks CMake for its evaluated targets, through its file API. */
#pragma once

#include "builder/build_model.h"

/* Call it before CMake configures `binary_folder`. Returns 0 or a negative libuv code. */
int cmake_reply_ask(Arena *arena, Str binary_folder);

/*
 * Fills `model` with the targets of `configuration`, or of the first one if it is empty. If
 * `wanted` is not empty, only those targets and what they depend on are wanted. False if CMake has
 * left no reply.
 */
bool cmake_reply_read(Arena *arena, Str binary_folder, Str configuration, const StrVec *wanted,
                      BuildModel *model);
