#include "cli/manual/manual.h"
#include "engine/registry.h"

Offer offer_for(Arena *arena, const char *placeholder) {
  Str name = str_from(placeholder);
  if (str_starts_with(name, STR("["))) name = str_skip(name, 1);
  if (str_contains(name, STR("|")))
    return (Offer){OFFER_WORDS, str_replace_all(arena, name, STR("|"), STR(" "))};
  size_t length = 0;
  while (length < name.len && is_word_char(name.ptr[length])) length++;
  name.len = length;
  if (str_ends_with(name, STR("DIR")) || str_is(name, "FOLDER")) return (Offer){OFFER_FOLDERS};
  if (str_in(name, "FILE PATH")) return (Offer){OFFER_FILES};
  if (str_is(name, "GFX"))
    return (Offer){OFFER_WORDS, STR("gfx906 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1101 "
                                    "gfx1102 gfx1151 gfx1200 gfx1201")};
  if (!str_in(name, "RULE CODE")) return (Offer){OFFER_NOTHING};
  StrBuf codes = {arena};
  for (size_t i = 0; i < rule_count(); i++)
    strbuf_format(&codes, "%s%s", i ? " " : "", rule_at(i)->code);
  return (Offer){OFFER_WORDS, strbuf_str(&codes)};
}

FlagVec flags_of(Arena *arena, const Command *command) {
  FlagVec flags = {0};
  for (const Flag *flag = command->flags; flag && flag->name; flag++) VEC_PUSH(arena, &flags, flag);
  for (size_t i = 0; common_flag_at(i) && !command->reads_own_flags; i++)
    VEC_PUSH(arena, &flags, common_flag_at(i));
  return flags;
}

Str escaped(Arena *arena, const char *text, const char *special) {
  StrBuf out = {arena};
  for (; *text; text++) {
    if (strchr(special, *text)) strbuf_add_char(&out, '\\');
    strbuf_add_char(&out, *text);
  }
  return strbuf_str(&out);
}
