/* File URIs. Each editor escapes them in its own way, so compare paths, never URIs. */
#pragma once

#include "base/arena.h"

/* The absolute, resolved path; empty for what is no local file, such as an unnamed buffer. */
Str uri_to_path(Arena *arena, Str uri);

/* `path` must be absolute. Every byte but letters, digits and / - . _ ~ is escaped. */
Str uri_from_path(Arena *arena, Str path);

/* The same URI with its escaped UTF-8 spelt out, as in an IRI. */
Str uri_unescape_non_ascii(Arena *arena, Str uri);
