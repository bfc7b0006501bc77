/*
 * Follows the renaming of .cu files to .hip. A name may hold any character, so its start cannot be
 * read from the text alone: "my kernel.cu" is one name, and "a.cu b.cu" two. Each possible start
 * within the word is tried against the files, the longest name first.
 */
#include "base/path.h"
#include "buildfiles/buildfiles.h"
#include "buildfiles/cmake/cmake.h"
#include "buildfiles/languages.h"
#include "buildfiles/make/make.h"
#include "buildfiles/python/python.h"
#include "buildfiles/script/quoting.h"
#include "edits/hipls_comments.h"

enum { LONGEST_NAME = 512 };

typedef struct {
  const Script *script;
  Str folder;
  const Renaming *renaming;
} Renamer;

typedef enum { NAME_UNKNOWN, NAME_STAYS, NAME_CHANGES } NameFate;

/* CMake's arguments, the words of a Makefile or Python's strings, in order and without quotes. */
static WordVec words_of(const Script *script, const void *syntax) {
  Arena *arena = script->arena;
  WordVec words = {0};
  if (script->kind == BUILD_CMAKE) {
    VEC_EACH (const CMakeCommand, command, (const CMakeCommandVec *)syntax)
      VEC_EACH (const Argument, argument, &command->arguments)
        VEC_PUSH(arena, &words,
                 (Word){argument->inner, .literal = argument_literal(script, argument)});
  } else if (script->kind == BUILD_PYTHON) {
    VEC_EACH (const PyToken, token, (const PyTokenVec *)syntax)
      if (token->kind == PY_STRING)
        VEC_PUSH(arena, &words, (Word){token->inner, .literal = python_literal(script, token)});
  } else {
    VEC_EACH (const Statement, statement, &script->statements) {
      WordVec line = make_split(script, statement->range);
      VEC_EACH (const Word, word, &line) VEC_PUSH(arena, &words, *word);
    }
  }
  return words;
}

static bool is_name_char(char c) {
  return is_word_char(c) || c == '-' || c == '.' || c == '/' || c == '+' ||
         (unsigned char)c >= 0x80;
}

/* Also in what is made from such a file, as with x.cu.o; but x.cu.in is another file. */
static bool ends_name(Str rest) {
  if (rest.len == 0 || (!is_word_char(rest.ptr[0]) && rest.ptr[0] != '.'))
    return !str_starts_with(rest, STR("*"));
  size_t end = 1;
  while (end < rest.len && is_word_char(rest.ptr[end])) end++;
  return str_in(str_slice(rest, 0, end), ".o .obj .d .lo");
}

/* The text of the word up to `end`, as it names a file. */
static Str decoded_name(const Script *script, const Word *word, uint32_t end) {
  Arena *arena = script->arena;
  uint32_t start = end - word->range.start > LONGEST_NAME ? end - LONGEST_NAME : word->range.start;
  Str text = str_slice(script->text, start, end);
  if (script->kind == BUILD_MAKE) {
    text = str_replace_all(arena, text, STR("$$"), STR("$"));
    return word->is_quoted ? text : shell_unquote(arena, text);
  }
  text = word_unescape(script, word, text);
  if (script->kind == BUILD_PYTHON) return text;
  text = str_replace_all(arena, text, STR("$<COMMA>"), STR(","));
  text = str_replace_all(arena, text, STR("$<ANGLE-R>"), STR(">"));
  text = str_replace_all(arena, text, STR("${CMAKE_CURRENT_SOURCE_DIR}/"), STR("\n"));
  text = str_replace_all(arena, text, STR("${CMAKE_CURRENT_LIST_DIR}/"), STR("\n"));
  return str_skip(text, str_find_last_char(text, '\n') + 1);
}

/* After a variable or a wildcard, the text is only the end of a name. */
static bool follows_pattern(Str text, size_t start) {
  return start && str_find_char(STR("})]*?%"), text.ptr[start - 1]) != STR_NPOS;
}

/* `text` ends with ".cu". */
static NameFate fate_by_files(const Renamer *self, Str text) {
  const Renaming *renaming = self->renaming;
  bool is_renamed_elsewhere = false;
  for (size_t start = 0; start + strlen(".cu") < text.len; start++) {
    if ((start && is_name_char(text.ptr[start - 1])) || follows_pattern(text, start)) continue;
    Str name = str_skip(text, start), path = path_resolve(self->script->arena, self->folder, name);
    bool stays = renaming->stays(renaming->self, path);
    if (renaming->exists && renaming->exists(renaming->self, path) &&
        (!is_renamed_elsewhere || str_find_char(name, '/') != STR_NPOS))
      return stays ? NAME_STAYS : NAME_CHANGES;
    is_renamed_elsewhere |= !stays;
  }
  return is_renamed_elsewhere ? NAME_CHANGES : NAME_UNKNOWN;
}

static bool is_pattern(Str text) {
  size_t dot = text.len - strlen(".cu"), start = dot;
  while (start && is_name_char(text.ptr[start - 1])) start--;
  return start == dot || follows_pattern(text, start);
}

static bool changes(const Renamer *self, const Word *word, uint32_t dot) {
  const Script *script = self->script;
  Str name = decoded_name(script, word, dot + 3);
  Str rest = str_slice(script->text, dot + 3, word->range.end);
  if (!str_ends_with(name, STR(".cu"))) return false;
  NameFate fate = self->renaming ? fate_by_files(self, name) : NAME_UNKNOWN;
  if (fate != NAME_UNKNOWN) return fate == NAME_CHANGES;
  /* The middle of a Python string may be prose, or the expression of an f-string. */
  if (script->kind == BUILD_PYTHON && rest.len && !is_quote(rest.ptr[0]) && rest.ptr[0] != '$')
    return str_ends_with(name, STR("*.cu"));
  return !self->renaming || is_pattern(name);
}

Patch build_file_rename_sources(Arena *arena, Str path, Str text, const Renaming *renaming) {
  Patch patch = {0};
  if (!str_contains(text, STR(".cu")) || str_is(path_name(path), CMAKE_MODULE_FILE)) return patch;
  Source *source;
  const void *syntax;
  const Script *script = script_read(arena, build_file_kind(path), text, &source, &syntax);
  Renamer self = {script, path_folder(path), renaming};
  WordVec words = words_of(script, syntax);
  VEC_EACH (const Word, word, &words)
    for (Range rest = word->range;;) {
      size_t at = str_find(str_range(text, rest), STR(".cu"));
      if (at == STR_NPOS) break;
      uint32_t dot = rest.start + (uint32_t)at;
      rest.start = dot + 3;
      if (ends_name(str_range(text, rest)) && !comment_at(source, dot) && changes(&self, word, dot))
        VEC_PUSH(arena, &patch.edits, (TextEdit){{dot + 1, dot + 3}, STR("hip")});
    }
  return patch;
}
