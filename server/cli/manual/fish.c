#include "cli/manual/manual.h"

static void add_offer(StrBuf *out, const char *placeholder) {
  Offer offer = offer_for(out->arena, placeholder);
  if (offer.kind == OFFER_WORDS) strbuf_format(out, " -f -a '%s'", offer.words.ptr);
  if (offer.kind == OFFER_FOLDERS) strbuf_add(out, STR(" -f -a '(__fish_complete_directories)'"));
  if (offer.kind == OFFER_FILES) strbuf_add(out, STR(" -F"));
  if (offer.kind == OFFER_NOTHING) strbuf_add(out, STR(" -f"));
}

static void add_command(StrBuf *out, const Command *command) {
  Arena *arena = out->arena;
  strbuf_format(out, "\ncomplete -c hipls -n __fish_use_subcommand -f -a %s -d '%s'\n",
                command->name, escaped(arena, command->summary, "'\\").ptr);
  Str head =
      str_format(arena, "complete -c hipls -n '__fish_seen_subcommand_from %s'", command->name);
  strbuf_add(out, head);
  add_offer(out, command->operands);
  FlagVec flags = flags_of(arena, command);
  VEC_EACH (const Flag *const, each, &flags) {
    const Flag *flag = *each;
    bool is_long = flag->name[1] == '-';
    strbuf_format(out, "\n%s -%c %s -d '%s'", head.ptr, is_long ? 'l' : 's',
                  flag->name + 1 + is_long, escaped(arena, flag->help, "'\\").ptr);
    if (flag->kind == FLAG_SWITCH) continue;
    strbuf_add(out, STR(" -r"));
    add_offer(out, flag->value);
  }
  strbuf_add_char(out, '\n');
}

Str fish_completions(Arena *arena) {
  StrBuf out = {arena};
  strbuf_add(&out, STR("# Completions of hipls for fish.\n"));
  for (size_t i = 0; command_at(i); i++) add_command(&out, command_at(i));
  return strbuf_str(&out);
}
