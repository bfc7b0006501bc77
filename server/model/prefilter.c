#include "model/prefilter.h"

#include "base/utf8.h"
#include "syntax/words.h"

typedef struct {
  Arena *arena;
  Str text;
  const Options *options;
  MentionVec *includes;
} Prefilter;

/* In any case. */
static bool begins_with(Str text, const char *prefix) {
  size_t at = 0;
  while (prefix[at] && at < text.len && to_lower(text.ptr[at]) == prefix[at]) at++;
  return !prefix[at];
}

/* A word, or what follows an underscore in it, that begins like NVIDIA's or AMD's names. */
static bool begins_like_a_vendors(Str part) {
  if (begins_with(part, "lib")) part = str_skip(part, 3);
  switch (part.len ? to_lower(part.ptr[0]) : 0) {
  case 'a': return begins_with(part, "amd") || begins_with(part, "amgx");
  case 'c':
    if (!begins_with(part, "cu")) return begins_with(part, "cooperative");
    return begins_with(part, "curand") ||
           (part.len > 2 && part.ptr[1] == 'u' && is_upper(part.ptr[2])) ||
           !(begins_with(part, "cur") || begins_with(part, "cum") || begins_with(part, "cust") ||
             begins_with(part, "cube") || begins_with(part, "cubic") || begins_with(part, "cuto"));
  case 'h': return begins_with(part, "hip") || begins_with(part, "hcc");
  case 'n': return begins_with(part, "nv") || begins_with(part, "npp") || begins_with(part, "nccl");
  case 'o': return begins_with(part, "optix");
  case 'r': return begins_with(part, "roc") || begins_with(part, "rccl");
  default: return false;
  }
}

/* A header may use cooperative groups, and count on whoever includes it for the rest. */
static bool names_groups(Str word) {
  return str_in(word, "thread_group thread_block thread_block_tile grid_group coalesced_group") ||
         str_in(word, "this_thread_block this_grid coalesced_threads tiled_partition "
                      "binary_partition labeled_partition cg") ||
         str_starts_with(word, STR("syncthreads"));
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
  if (str_in(word, "asm unroll") || names_groups(word) || has_row(self, word)) return true;
  if (str_in(word, "include include_next import")) return include_tells(self, rest);
  for (size_t at = 0; at + 1 < word.len; at++)
    if ((at == 0 || word.ptr[at - 1] == '_') && begins_like_a_vendors(str_skip(word, at)))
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
  return !words_any(text, tells, &(Prefilter){arena, text, options, includes});
}
