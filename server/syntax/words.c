#include "syntax/words.h"

#include "base/utf8.h"
#include "syntax/blocks.h"
#include "syntax/byte_roles.h"
#include "syntax/scan.h"

typedef struct {
  Bytes text;
  bool (*test)(void *, Range);
  void *argument;
  const char *done, *literal_end; /* all before `done` has been looked at */
} Search;

static bool is_word_byte(char c) { return role_of(c)->groups & BYTE_WORD; }

/* As in 1'000. */
static bool separates_digits(const Search *self, const char *quote) {
  enum { LONGEST = 64 };
  const char *start = quote;
  while (start > self->text.begin && quote - start < LONGEST &&
         (is_word_byte(start[-1]) || start[-1] == '\''))
    start--;
  return *quote == '\'' && is_digit(*start);
}

static bool try_at(Search *self, const char *start) {
  Bytes text = self->text;
  if (start < self->done) return false;
  const char *end = start + 1;
  bool is_code = start >= self->literal_end;
  if (is_word_byte(*start)) {
    if (start > self->done && is_word_byte(start[-1])) return false; /* the rest of a number */
    while (end < text.end && is_word_byte(*end)) end++;
  } else if (*start == '/') {
    if (!is_code || end == text.end || (*end != '/' && *end != '*')) return false;
    end = (*end == '/' ? scan_line_comment : scan_block_comment)(text, end + 1);
  } else if (*start == '"' || *start == '\'') {
    if (!is_code || separates_digits(self, start)) return false;
    self->literal_end = scan_quoted(text, end, *start);
    return start > text.begin && start[-1] == 'R';
  } else if (*start == '#' || is_line_end(*start)) {
    return false;
  }
  self->done = end;
  return self->test(self->argument,
                    (Range){(uint32_t)(start - text.begin), (uint32_t)(end - text.begin)});
}

static inline bool is_wanted(char first) {
  const ByteRole *role = role_of(first);
  return role->kind == TOK_NAME || role->joins == BYTE_ANY;
}

static bool search_blocks(Search *self, const char *at, const Blocks *blocks) {
  for (size_t i = 0; i < blocks->count; i++, at += BLOCK_BYTES)
    for (uint64_t starts = at + BLOCK_BYTES > self->done ? blocks->starts[i] : 0; starts;
         starts &= starts - 1) {
      const char *start = at + __builtin_ctzll(starts);
      if (is_wanted(*start) && try_at(self, start)) return true;
    }
  return false;
}

bool words_any(Str text, bool (*test)(void *self, Range word), void *self) {
  enum { STRETCH = 8 * BLOCK_BYTES }; /* short, as a file with such a word has one early */
  const char *at = text.ptr + utf8_bom_length(text), *end = text.ptr + text.len;
  Search search = {{text.ptr, end}, test, self, at, at};
  ScanWidth width = scan_width();
  Arena scratch = {0};
  bool is_found = false;
  while (!is_found && end - at >= BLOCK_BYTES) {
    arena_reset(&scratch);
    Blocks blocks =
        blocks_scan(&scratch, (Str){at, end - at < STRETCH ? (size_t)(end - at) : STRETCH}, width);
    is_found = search_blocks(&search, at, &blocks);
    at += blocks.count * BLOCK_BYTES;
    if (at < search.done) at = search.done;
  }
  arena_release(&scratch);
  for (; !is_found && at < end; at++) is_found = is_wanted(*at) && try_at(&search, at);
  return is_found;
}

/* Whole blocks that end in a space, with spaces for the bytes that only the lexer takes as words.
 */
static Str with_plain_words(Arena *arena, Str text) {
  size_t length = (text.len / BLOCK_BYTES + 1) * BLOCK_BYTES;
  unsigned char *copy = arena_alloc_raw(arena, length);
  const unsigned char *bytes = (const unsigned char *)text.ptr;
  for (size_t at = 0; at < text.len; at++)
    copy[at] = bytes[at] == '$' || bytes[at] >= 0x80 ? ' ' : bytes[at];
  memset(copy + text.len, ' ', length - text.len);
  return (Str){(const char *)copy, length};
}

RangeVec words_all(Arena *arena, Str text) {
  Blocks blocks = blocks_scan(arena, with_plain_words(arena, text), scan_width());
  Range *words = arena_alloc_raw(arena, blocks.start_count * sizeof *words);
  size_t started = 0, ended = 0;
  for (size_t i = 0; i < blocks.count; i++) {
    uint32_t base = (uint32_t)(i * BLOCK_BYTES);
    uint64_t continues = blocks.continues[i];
    uint64_t is_continued = continues >> 1 | blocks.continues[i + 1] << (BLOCK_BYTES - 1);
    for (uint64_t firsts = is_continued & ~continues; firsts; firsts &= firsts - 1)
      words[started++].start = base + (uint32_t)__builtin_ctzll(firsts);
    for (uint64_t lasts = continues & ~is_continued; lasts; lasts &= lasts - 1)
      words[ended++].end = base + (uint32_t)__builtin_ctzll(lasts) + 1;
  }
  return (RangeVec){words, ended, ended};
}
