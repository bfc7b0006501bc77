/* The escapes of CMake's and Python's strings, and the quotes of the shell. Private. */
#pragma once

#include "buildfiles/script/command_words.h"

/* What `text`, a part of `word`, means to CMake or Python. References to variables stay. */
Str word_unescape(const Script *script, const Word *word, Str text);

/* The reverse: how to write `text` in the place of `word`. */
Str word_escape(const Script *script, const Word *word, Str text);

/* Whether the `\` at `at` escapes the next byte. Before a letter or digit it is a Windows path's.
 */
static inline bool is_escape_at(Str text, size_t at) {
  return text.ptr[at] == '\\' && at + 1 < text.len && !is_word_char(text.ptr[at + 1]);
}

static inline bool is_quote(char c) { return c == '"' || c == '\''; }

/* The offset of the shell's quote that closes the one at `open`; else the length of `text`. */
size_t shell_closing_quote(Str text, size_t open);

/* The argument that the shell makes of one word. It expands nothing. */
Str shell_unquote(Arena *arena, Str word);
