#include "buildfiles/languages.h"

#include "buildfiles/cmake/cmake.h"
#include "buildfiles/make/make.h"
#include "buildfiles/python/python.h"

#include <assert.h>

static const struct {
  ReadFunction *read;
  CheckFunction *check;
} LANGUAGES[] = {
    [BUILD_CMAKE] = {cmake_read, cmake_check},
    [BUILD_MAKE] = {make_read, make_check},
    [BUILD_PYTHON] = {python_read, python_check},
};

Script *script_read(Arena *arena, BuildKind kind, Str text, Source **source, const void **syntax) {
  assert(kind != BUILD_NONE);
  if (text.len > SOURCE_MAX_BYTES) text.len = SOURCE_MAX_BYTES;
  *source = source_parse(arena, STR(""));
  (*source)->text = text;
  (*source)->comment_style = kind == BUILD_MAKE ? COMMENTS_MAKE : COMMENTS_HASH;
  Script *script = ARENA_NEW(arena, Script);
  *script = (Script){.arena = arena, .kind = kind, .text = text};
  *syntax = LANGUAGES[kind].read(script, *source);
  return script;
}

void script_check(Script *script, const void *syntax) {
  LANGUAGES[script->kind].check(script, syntax);
}
