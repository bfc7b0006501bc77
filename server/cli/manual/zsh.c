#include "cli/manual/manual.h"

static const char *action_for(Arena *arena, const char *placeholder) {
  Offer offer = offer_for(arena, placeholder);
  if (offer.kind == OFFER_WORDS) return str_format(arena, "(%s)", offer.words.ptr).ptr;
  return offer.kind == OFFER_FILES ? "_files" : offer.kind == OFFER_FOLDERS ? "_files -/" : " ";
}

/* For between single quotes. */
static const char *description(Arena *arena, const char *text, const char *special) {
  return str_replace_all(arena, escaped(arena, text, special), STR("'"), STR("'\\''")).ptr;
}

static void add_command(StrBuf *out, const Command *command) {
  Arena *arena = out->arena;
  strbuf_format(out, "  %s)\n    _arguments -S", command->name);
  FlagVec flags = flags_of(arena, command);
  VEC_EACH (const Flag *const, each, &flags) {
    const Flag *flag = *each;
    const char *joint = flag->kind == FLAG_SWITCH ? "" : flag->name[1] == '-' ? "=" : "+";
    strbuf_format(out, " \\\n      '*%s%s[%s]", flag->name, joint,
                  description(arena, flag->help, "[]\\"));
    if (flag->kind != FLAG_SWITCH) strbuf_format(out, ":value:%s", action_for(arena, flag->value));
    strbuf_add_char(out, '\'');
  }
  if (command->operands[0])
    strbuf_format(out, " \\\n      '*:operand:%s'", action_for(arena, command->operands));
  strbuf_add(out, STR("\n    ;;\n"));
}

Str zsh_completions(Arena *arena) {
  StrBuf out = {arena};
  strbuf_add(&out, STR("#compdef hipls\n\nlocal -a subcommands=(\n"));
  for (size_t i = 0; command_at(i); i++)
    strbuf_format(&out, "  '%s:%s'\n", command_at(i)->name,
                  description(arena, command_at(i)->summary, "\\"));
  strbuf_add(&out, STR(")\n\n"
                       "if ((CURRENT == 2)); then\n"
                       "  _describe command subcommands\n"
                       "  return\n"
                       "fi\n"
                       "shift words\n"
                       "((CURRENT--))\n"
                       "case $words[1] in\n"));
  for (size_t i = 0; command_at(i); i++) add_command(&out, command_at(i));
  strbuf_add(&out, STR("esac\n"));
  return strbuf_str(&out);
}
