/* Reads CMake's commands. Broken input gives fewer of them. */
#include "base/utf8.h"
#include "buildfiles/cmake/cmake.h"

typedef struct {
  Script *script;
  Source *source;
  Str text;
  uint32_t at;
} Reader;

static char peek(const Reader *self, size_t ahead) {
  return (char)(self->at + ahead < self->text.len ? self->text.ptr[self->at + ahead] : '\0');
}

static bool at_end(const Reader *self) { return self->at >= self->text.len; }

/* The length of `[==[` here; 0 if there is none. */
static uint32_t bracket_length(const Reader *self) {
  uint32_t length = 1;
  while (peek(self, 0) == '[' && peek(self, length) == '=') length++;
  return peek(self, 0) == '[' && peek(self, length) == '[' ? length + 1 : 0;
}

/* Returns where the contents end. */
static uint32_t skip_bracket(Reader *self, uint32_t length) {
  for (self->at += length; !at_end(self); self->at++) {
    uint32_t next = 1;
    while (peek(self, 0) == ']' && peek(self, next) == '=') next++;
    if (peek(self, 0) == ']' && next == length - 1 && peek(self, next) == ']') {
      self->at += length;
      return self->at - length;
    }
  }
  return self->at;
}

static uint32_t skip_quoted(Reader *self) {
  for (self->at++; !at_end(self); self->at++) {
    if (peek(self, 0) == '"') return self->at++;
    if (peek(self, 0) == '\\' && self->at + 1 < self->text.len) self->at++;
  }
  return self->at;
}

static void note_if_unbroken(Reader *self, Range range) {
  Str text = str_range(self->text, range);
  if (str_find_char(text, '\n') != STR_NPOS)
    VEC_PUSH(self->script->arena, &self->source->unbroken, range);
}

static void skip_comment(Reader *self) {
  uint32_t start = self->at++, length = bracket_length(self);
  if (length)
    skip_bracket(self, length);
  else
    self->at = line_end(self->text, self->at);
  VEC_PUSH(self->script->arena, &self->source->comments, (Range){start, self->at});
}

static Argument read_argument(Reader *self) {
  uint32_t start = self->at, length = bracket_length(self);
  Range inner = {start, start};
  if (length) {
    inner = (Range){start + length, skip_bracket(self, length)};
  } else if (peek(self, 0) == '"') {
    inner = (Range){start + 1, skip_quoted(self)};
  } else {
    /* A quick pass over the usual bytes. */
    uint32_t at = start;
    while (at < self->text.len && self->text.ptr[at] > ')' && self->text.ptr[at] != '\\') at++;
    self->at = at;
    for (char c; !at_end(self) && !is_space(c = peek(self, 0)) && c != '(' && c != ')' && c != '#';)
      if (c == '"')
        skip_quoted(self);
      else
        self->at += c == '\\' && self->at + 1 < self->text.len ? 2 : 1;
    inner.end = self->at;
  }
  note_if_unbroken(self, (Range){start, self->at});
  return (Argument){{start, self->at}, inner};
}

static bool read_arguments(Reader *self, CMakeCommand *command) {
  for (size_t depth = 0; !at_end(self);) {
    char c = peek(self, 0);
    if (c == '#') {
      skip_comment(self);
    } else if (c == '(' || c == ')' || is_space(c)) {
      self->at++;
      depth += c == '(';
      if (c == ')' && --depth == 0) return true;
    } else {
      Argument argument = read_argument(self);
      VEC_PUSH(self->script->arena, &command->arguments, argument);
    }
  }
  return false;
}

static Role role_of(Str name) {
  if (str_in(name, "if foreach while function macro")) return ROLE_OPENS;
  if (str_in(name, "elseif else")) return ROLE_NEXT_BRANCH;
  return str_in(name, "endif endforeach endwhile endfunction endmacro") ? ROLE_CLOSES : ROLE_PLAIN;
}

static size_t first_value_of(const Reader *self, const CMakeCommand *command) {
  if (str_is(command->name, "set") || str_is(command->name, "foreach")) return 1;
  Str action =
      command->arguments.len ? str_range(self->text, command->arguments.items[0].inner) : STR("");
  bool has_action = (str_in(command->name, "list string") && str_in(action, "APPEND PREPEND")) ||
                    (str_is(command->name, "file") && str_in(action, "GLOB GLOB_RECURSE"));
  return has_action ? 2 : 0;
}

static void read_command(Reader *self, CMakeCommandVec *commands) {
  Arena *arena = self->script->arena;
  uint32_t start = self->at;
  while (is_word_char(peek(self, 0))) self->at++;
  CMakeCommand command = {{start, self->at},
                          str_lower(arena, str_slice(self->text, start, self->at))};
  while (is_blank(peek(self, 0))) self->at++;
  uint32_t opener = self->at;
  if (peek(self, 0) != '(' || !read_arguments(self, &command)) return;
  command.first_value = first_value_of(self, &command);
  Str text = str_slice(self->text, start, self->at);
  command.names_toolkit = str_contains_ignoring_case(text, "cuda") ||
                          str_contains_ignoring_case(text, "nvcc") ||
                          str_contains_ignoring_case(text, "hip");
  Statement statement = {{start, self->at}, role_of(command.name)};
  if (str_in(command.name, "if elseif while"))
    statement.condition = (Range){opener + 1, self->at - 1};
  VEC_PUSH(arena, commands, command);
  VEC_PUSH(arena, &self->script->statements, statement);
}

const void *cmake_read(Script *script, Source *source) {
  Reader reader = {script, source, script->text, (uint32_t)utf8_bom_length(script->text)};
  CMakeCommandVec *commands = ARENA_NEW(script->arena, CMakeCommandVec);
  /* CMake takes one command on a line. */
  for (bool has_command = false; !at_end(&reader);)
    if (peek(&reader, 0) == '#') {
      skip_comment(&reader);
    } else if (is_word_char(peek(&reader, 0)) && !has_command) {
      read_command(&reader, commands);
      has_command = true;
    } else {
      has_command &= !is_line_end(reader.text.ptr[reader.at++]);
    }
  return commands;
}
