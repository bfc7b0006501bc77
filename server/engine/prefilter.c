#include "engine/prefilter.h"

#include "base/utf8.h"
#include "engine/registry.h"
#include "syntax/words.h"

#include <assert.h>

enum { LETTER_CODES = 32 };

/* The same for both cases of a letter. Other bytes share the codes, which only costs a second look.
 */
static unsigned letter_code(char c) { return (unsigned char)c % LETTER_CODES; }

typedef struct {
  Arena *arena;
  Str text;
  const Options *options;
  MentionVec *includes;

  /* The rules' triggers, each kind with a bit set that turns most words away. */
  StrVec words, stems;
  uint64_t word_sketches;
  uint32_t second_letters[LETTER_CODES]; /* of the stems, by their first */
} Prefilter;

static void note_start(Prefilter *self, const char *start) {
  self->second_letters[letter_code(start[0])] |= 1U << letter_code(start[1]);
}

static bool may_start_stem(const Prefilter *self, const char *start) {
  return self->second_letters[letter_code(start[0])] >> letter_code(start[1]) & 1;
}

/* `words` may be NULL. */
static void add_list(Arena *arena, StrVec *list, const char *words) {
  while (words && *words) {
    Str word = {words, strcspn(words, " ")};
    VEC_PUSH(arena, list, word);
    words += word.len + (words[word.len] == ' ');
  }
}

static void read_triggers(Prefilter *self) {
  for (size_t i = 0, count = rule_count(); i < count; i++) {
    const Rule *rule = rule_at(i);
    add_list(self->arena, &self->words, rule->trigger_words);
    add_list(self->arena, &self->stems, rule->trigger_stems);
  }
  VEC_EACH (const Str, word, &self->words)
    self->word_sketches |= word_sketch(word->ptr[0], word->len);
  VEC_EACH (const Str, stem, &self->stems) {
    assert(stem->len >= 2 && is_lower(stem->ptr[0]));
    note_start(self, stem->ptr);
  }
  note_start(self, "lib");
}

/* In any case; `prefix` is in lower case. */
static bool begins_with(Str text, Str prefix) {
  size_t at = 0;
  while (at < prefix.len && at < text.len && to_lower(text.ptr[at]) == prefix.ptr[at]) at++;
  return at == prefix.len;
}

/* English words such as `current` and `custom` begin with the stem "cu". `cuMemAlloc` is none. */
static bool is_ordinary_word(Str part, Str stem) {
  static const Str STARTS[] = {STR_INIT("cur"),  STR_INIT("cum"),   STR_INIT("cust"),
                               STR_INIT("cube"), STR_INIT("cubic"), STR_INIT("cuto")};
  if (part.len > stem.len && is_lower(part.ptr[stem.len - 1]) && is_upper(part.ptr[stem.len]))
    return false;
  for (size_t i = 0; i < COUNT_OF(STARTS); i++)
    if (STARTS[i].len > stem.len && begins_with(part, STARTS[i])) return true;
  return false;
}

/* `part` is a word, or what follows an underscore in it. */
static NEVER_INLINE bool has_trigger_stem(const Prefilter *self, Str part) {
  if (begins_with(part, STR("lib"))) part = str_skip(part, strlen("lib"));
  if (part.len < 2 || !may_start_stem(self, part.ptr)) return false;
  VEC_EACH (const Str, stem, &self->stems)
    if (begins_with(part, *stem) && !is_ordinary_word(part, *stem)) return true;
  return false;
}

static bool is_trigger_word(const Prefilter *self, Str word) {
  return (self->word_sketches & word_sketch(word.ptr[0], word.len)) &&
         strvec_contains(&self->words, word);
}

static bool is_any_compilers(Str word) {
  return str_in(word, "__FILE__ __LINE__ __func__ __FUNCTION__ __PRETTY_FUNCTION__ __VA_ARGS__ "
                      "__cplusplus __attribute__ __declspec __inline __restrict __restrict__") ||
         str_in(word, "__GNUC__ __GNUC_MINOR__ __clang__ __APPLE__ __linux__ __unix__ __ANDROID__ "
                      "__MINGW32__ __CYGWIN__ __x86_64__ __i386__ __aarch64__ __arm__");
}

/* But for those of CUDA's headers, which the guard rules know. */
static bool is_include_guard(Str word) {
  while (str_ends_with(word, STR("_"))) word.len--;
  return str_in(str_skip(word, str_find_last_char(word, '_') + 1), "h H hpp HPP") &&
         !str_starts_with(word, STR("__DRIVER_")) && !str_starts_with(word, STR("__VECTOR_"));
}

static bool has_row(const Prefilter *self, Str name) {
  Mapping row;
  return mapping_may_have(NULL, name) && mapping_find_for(NULL, name, self->options->rocm, &row);
}

static Str skip_blanks(Str text) {
  while (text.len && is_blank(text.ptr[0])) text = str_skip(text, 1);
  return text;
}

/* `rest` follows the word `include`. */
static bool include_tells(Prefilter *self, Str rest) {
  enum { LONGEST = 4096 };
  rest = skip_blanks(rest);
  if (rest.len == 0 || (rest.ptr[0] != '"' && rest.ptr[0] != '<'))
    return rest.len && (rest.ptr[0] == '/' || rest.ptr[0] == '\\');
  Mention include = {str_slice(rest, 1, rest.len < LONGEST ? rest.len : LONGEST),
                     rest.ptr[0] == '"'};
  include.name.len = str_find_char(include.name, include.is_quoted ? '"' : '>');
  if (include.name.len == STR_NPOS || has_row(self, plain_header_name(include.name))) return true;
  VEC_PUSH(self->arena, self->includes, include);
  return false;
}

static bool word_tells(Prefilter *self, Str word, Str rest) {
  if (str_starts_with(word, STR("__")) && !is_include_guard(word)) return !is_any_compilers(word);
  if (is_trigger_word(self, word) || has_row(self, word)) return true;
  if (str_in(word, "include include_next import")) return include_tells(self, rest);
  for (size_t at = 0; at + 1 < word.len; at++)
    if ((at == 0 || word.ptr[at - 1] == '_') && may_start_stem(self, word.ptr + at) &&
        has_trigger_stem(self, str_skip(word, at)))
      return true;
  return false;
}

static bool tells(void *prefilter, Range range) {
  Prefilter *self = prefilter;
  Str word = str_range(self->text, range), rest = str_skip(self->text, range.end);
  if (word.ptr[0] == '/') return str_contains(word, STR("hipls-"));
  /* A splice may join two parts of a name, or of a launch's chevrons. */
  if (word.ptr[0] == '\\')
    return range.start && !is_blank(word.ptr[-1]) && rest.len && (unsigned char)rest.ptr[0] <= ' ';
  if (word.ptr[0] != '<') return word_tells(self, word, rest);
  size_t chevrons = 1;
  for (size_t at = 0; at < rest.len && chevrons < 3; at++) {
    if (rest.ptr[at] != '<' && (unsigned char)rest.ptr[at] > ' ')
      return rest.ptr[at] == '/' || rest.ptr[at] == '\\' || rest.ptr[at] == '#';
    chevrons += rest.ptr[at] == '<';
  }
  return chevrons == 3;
}

bool prefilter_is_plain(Arena *arena, Str path, Str text, const Options *options,
                        MentionVec *includes) {
  FileKind kind = file_kind(path);
  if (kind == FILE_DEVICE_UNIT || kind == FILE_DEVICE_HEADER || options->header_style ||
      mapping_table_has_rows(options->mappings))
    return false;
  text = utf8_plain_spaces(arena, text);
  Prefilter self = {arena, text, options, includes};
  read_triggers(&self);
  return !words_any(text, tells, &self);
}
