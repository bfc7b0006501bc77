#include "project/files/problem.h"

#include "base/strbuf.h"

Str problem_text(Arena *arena, const Problem *problem) {
  if (problem->path.len == 0) return str_copy(arena, problem->message);
  Str position =
      problem->line ? str_format(arena, ":%u:%u", problem->line, problem->column) : STR("");
  return str_format(arena, "%.*s%.*s: %.*s", STR_ARG(problem->path), STR_ARG(position),
                    STR_ARG(problem->message));
}
