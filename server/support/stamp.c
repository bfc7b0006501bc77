#include "support/stamp.h"

#include "base/strbuf.h"
#include "syntax/source.h"

#define STAMP_LEAD "// " SUPPORT_MARK ": version "

Str support_stamp_text(Arena *arena, SupportStamp stamp) {
  return str_format(arena, STAMP_LEAD "%u, hash %08x", stamp.version, stamp.hash);
}

/* Zeroed unless the comment is a stamp and nothing more. */
static SupportStamp read_stamp(Arena *arena, Str comment) {
  if (!str_starts_with(comment, STR(STAMP_LEAD))) return (SupportStamp){0};
  Str text = str_copy(arena, str_trim(comment));
  SupportStamp stamp = {(unsigned)strtoul(text.ptr + strlen(STAMP_LEAD), NULL, 10),
                        (uint32_t)strtoul(text.ptr + str_find_last_char(text, ' '), NULL, 16)};
  return str_eq(text, support_stamp_text(arena, stamp)) ? stamp : (SupportStamp){0};
}

/* FNV-1a. str_hash() is free to change between releases. */
static const uint32_t EMPTY_HASH = 2166136261U;

static void add_text(uint32_t *hash, Str text, const char *ignored) {
  for (size_t i = 0; i < text.len; i++)
    if (!text.ptr[i] || !strchr(ignored, text.ptr[i]))
      *hash = (*hash ^ (unsigned char)text.ptr[i]) * 16777619U;
}

static void add_token(uint32_t *hash, const Source *source, TokenId id) {
  add_text(hash, token_text(source, id), "\"\r\n");
  if (token_kind(source, id) == TOK_NAME) add_text(hash, STR(" "), "");
}

static void add_directive(uint32_t *hash, const Source *source, const Directive *directive) {
  add_text(hash, directive->parameters ? STR("#(") : STR("#"), "");
  if (directive->kind == DIRECTIVE_MESSAGE)
    add_text(hash, str_range(source->text, directive->range), " \t\r\n\\\"");
  else
    for (TokenId id = directive->keyword; id < directive->operands.end; id++)
      add_token(hash, source, id);
  add_text(hash, STR("\n"), "");
}

static uint32_t hash_code(const Source *source) {
  uint32_t hash = EMPTY_HASH, includes = 0;
  TokenId next = 1;
  VEC_EACH (const Directive, directive, &source->directives) {
    while (next < directive->next_code) add_token(&hash, source, next++);
    if (directive->kind == DIRECTIVE_INCLUDE) {
      uint32_t include = EMPTY_HASH;
      add_directive(&include, source, directive);
      includes += include;
    } else {
      add_directive(&hash, source, directive);
    }
  }
  while (next < source->code_end) add_token(&hash, source, next++);
  return hash + includes;
}

static bool closes_namespace(Str text, Range comment) {
  return str_starts_with(str_range(text, comment), STR("// namespace")) &&
         str_ends_with(str_trim(str_slice(text, 0, comment.start)), STR("}"));
}

uint32_t support_hash(Arena *arena, Str text, SupportStamp *stamp) {
  const Source *source = source_parse(arena, text);
  uint32_t hash = hash_code(source);
  SupportStamp found = {0};
  VEC_EACH (const Range, range, &source->comments) {
    Str comment = str_range(text, *range);
    if (!found.version && (found = read_stamp(arena, comment)).version) continue;
    if (!closes_namespace(text, *range)) add_text(&hash, comment, " \t\r\n/*\\");
  }
  if (stamp) *stamp = found;
  return hash;
}
