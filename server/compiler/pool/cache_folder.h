#pragma once

#include "base/arena.h"

/* The user's folder for what hipls can make again; empty if there is no home. For any thread. */
Str cache_folder(Arena *arena);
