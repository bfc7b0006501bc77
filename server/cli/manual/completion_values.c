#include "cli/manual/manual.h"
#include "engine/registry.h"
#include "mappings/gpus.h"

static Str common_gpus(Arena *arena) {
  StrBuf names = {arena};
  for (size_t i = 0; gpu_at(i); i++)
    if (gpu_at(i)->traits & GPU_COMMON)
      strbuf_format(&names, "%s %s ", gpu_at(i)->name, gpu_at(i)->products);
  strbuf_add(&names, STR("native"));
  return strbuf_str(&names);
}

Offer offer_for(Arena *arena, const char *placeholder) {
  Str name = str_from(placeholder);
  if (str_starts_with(name, STR("-- "))) name = str_skip(name, 3);
  if (str_starts_with(name, STR("["))) name = str_skip(name, 1);
  if (str_contains(name, STR("|")))
    return (Offer){OFFER_WORDS, str_replace_all(arena, name, STR("|"), STR(" "))};
  size_t length = 0;
  while (length < name.len && is_word_char(name.ptr[length])) length++;
  name.len = length;
  if (str_ends_with(name, STR("DIR")) || str_is(name, "FOLDER")) return (Offer){OFFER_FOLDERS};
  if (str_in(name, "FILE PATH ORIGINAL RECORD PROGRAM")) return (Offer){OFFER_FILES};
  if (str_is(name, "GFX")) return (Offer){OFFER_WORDS, common_gpus(arena)};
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
