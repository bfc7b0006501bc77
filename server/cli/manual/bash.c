#include "cli/manual/manual.h"

static void add_offer(StrBuf *out, Offer offer) {
  if (offer.kind == OFFER_WORDS)
    strbuf_format(out, "_hipls_offer -W '%s'", offer.words.ptr);
  else if (offer.kind == OFFER_NOTHING)
    strbuf_add(out, STR(":"));
  else
    strbuf_format(out, "_hipls_offer %s; compopt -o filenames 2>/dev/null",
                  offer.kind == OFFER_FILES ? "-f" : "-d");
  strbuf_add(out, STR(" ;;\n"));
}

/* The cases match "COMMAND PREVIOUS-WORD CURRENT-WORD". */
static void add_command(StrBuf *out, const Command *command) {
  FlagVec flags = flags_of(out->arena, command);
  StrBuf names = {out->arena};
  VEC_EACH (const Flag *const, flag, &flags) {
    strbuf_format(&names, "%s%s", names.len ? " " : "", (*flag)->name);
    if ((*flag)->kind == FLAG_SWITCH) continue;
    strbuf_format(out, "    '%s %s '*) ", command->name, (*flag)->name);
    add_offer(out, offer_for(out->arena, (*flag)->value));
  }
  strbuf_format(out, "    '%s '*' -'*) ", command->name);
  add_offer(out, (Offer){OFFER_WORDS, strbuf_str(&names)});
  strbuf_format(out, "    '%s '*) ", command->name);
  add_offer(out, offer_for(out->arena, command->operands));
}

Str bash_completions(Arena *arena) {
  StrBuf out = {arena};
  strbuf_add(
      &out, STR("# Completions of hipls for bash.\n\n"
                "_hipls_offer() { mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$current\"); }\n\n"
                "_hipls() {\n"
                "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
                "  COMPREPLY=()\n"
                "  # Bash splits --flag=value into three words.\n"
                "  [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
                "  [[ $current != = ]] || current=\n"
                "  if ((COMP_CWORD == 1)); then\n"
                "    _hipls_offer -W '"));
  for (size_t i = 0; command_at(i); i++) strbuf_format(&out, "%s ", command_at(i)->name);
  strbuf_add(&out, STR("--help --version'\n"
                       "    return\n"
                       "  fi\n"
                       "  case \"${COMP_WORDS[1]} $previous $current\" in\n"));
  for (size_t i = 0; command_at(i); i++) add_command(&out, command_at(i));
  strbuf_add(&out, STR("  esac\n  return 0\n}\n\ncomplete -F _hipls hipls\n"));
  return strbuf_str(&out);
}
