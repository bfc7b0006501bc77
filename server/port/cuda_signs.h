/* What a file's name and text tell about it, when hipls has no parser for its kind. */
#pragma once

#include "base/arena.h"

/* Prose, data, images, archives, compiled files and backups, by their names. */
bool is_prose_or_data(Str path);

/* In any usual language. `line` has no blanks before it. */
bool is_comment_line(Str line);

/* Whether a decoded text of any language holds CUDA, or builds with nvcc, outside its comments. */
bool text_holds_cuda(Str text);

/* Whether a port as C++ would spoil this file, which is neither a source nor a build file by name.
 */
bool is_other_language(Str path, Str text);
