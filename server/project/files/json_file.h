/* JSON as people write it by hand. */
#pragma once

#include "project/files/problem.h"

#include <jansson.h>

/*
 * Also takes a byte-order mark, comments and trailing commas. Returns a new reference; or NULL,
 * with the line, column and message of `problem` set.
 */
json_t *json_parse_lenient(Arena *arena, Str text, Problem *problem);
