#include "syntax/passes.h"

Source *source_parse(Arena *arena, Str text) {
  Source *source = ARENA_NEW(arena, Source);
  source->text = str_slice(text, 0, text.len < SOURCE_MAX_BYTES ? text.len : SOURCE_MAX_BYTES);
  pass_lex(arena, source);
  pass_uses(arena, source);
  pass_directives(arena, source);
  pass_links(arena, source);
  pass_launches(arena, source);
  pass_declarations(arena, source);
  return source;
}
