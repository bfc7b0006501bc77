#include "cli/manual/manual.h"
#include "engine/registry.h"

/* As roff, with the words between backticks in bold. */
static const char *prose(Arena *arena, const char *text) {
  StrBuf out = {arena};
  if (*text == '.' || *text == '\'') strbuf_add(&out, STR("\\&"));
  for (bool is_code = false; *text; text++) {
    is_code ^= *text == '`';
    if (*text == '`')
      strbuf_add(&out, is_code ? STR("\\fB") : STR("\\fR"));
    else if (*text == '\\' || *text == '-')
      strbuf_add(&out, *text == '-' ? STR("\\-") : STR("\\e"));
    else
      strbuf_add_char(&out, *text);
  }
  return strbuf_str(&out).ptr;
}

static void add_item(StrBuf *out, const char *name, const char *value, const char *text) {
  strbuf_format(out, ".TP\n\\fB%s\\fR", prose(out->arena, name));
  if (value && *value) strbuf_format(out, " \\fI%s\\fR", prose(out->arena, value));
  strbuf_format(out, "\n%s\n", prose(out->arena, text));
}

static void add_command(StrBuf *out, const Command *command) {
  Arena *arena = out->arena;
  strbuf_format(out, ".SS \"hipls %s %s\"\n%s\n", command->name, prose(arena, command->operands),
                prose(arena, command->summary));
  if (command->reads_own_flags)
    strbuf_format(out, "\\fBhipls %s \\-\\-help\\fR lists them.\n", command->name);
  for (const Flag *flag = command->flags; flag && flag->name; flag++)
    add_item(out, flag->name, flag->value, flag->help);
}

static void add_fixed_sections(StrBuf *out) {
  strbuf_add(out, STR(".SH EXIT STATUS\n"));
  add_item(out, "0", NULL,
           "Success. `port` exits with 0 once it has written its result, even if findings remain.");
  add_item(out, "1", NULL,
           "`check` found what `--fail-on` names, or `--verify` found code that does not compile.");
  add_item(out, "2", NULL, "A usage error, or input that cannot be read.");
  strbuf_add(out, STR(".SH ENVIRONMENT\n"));
  add_item(out, "ROCM_PATH", NULL, "The ROCm to port for, where no flag or setting names one.");
  add_item(out, "CUDA_PATH", NULL, "The CUDA toolkit, where no flag or setting names one.");
  add_item(out, "HIPLS_LIBCLANG", NULL, "The libclang to load.");
  add_item(out, "NO_COLOR", NULL, "Turns colour off.");
  strbuf_add(out, STR(".SH FILES\n"));
  add_item(out, ".hipls.json", NULL,
           "The settings of the project in that folder. Flags override them.");
  add_item(out, "FILE.prehip", NULL, "The original of a file that was ported in place.");
  add_item(out, ".hipls-undo/", NULL, "What `hipls undo` needs, at the project's root.");
  add_item(out, "hipls_support.h, hipls_compat.h", NULL,
           "Headers that a port writes. Commit them with it.");
  strbuf_add(out, STR(".SH EXAMPLES\n"));
  add_item(out, "hipls report .", NULL, "See how much work a port of this folder will take.");
  add_item(out, "hipls port --write --arch gfx942 .", NULL,
           "Port its sources and build files in place.");
  add_item(out, "hipls undo", NULL, "Undo that port.");
  strbuf_add(out,
             STR(".SH SEE ALSO\nThe manual, in \\fIshare/doc/hipls\\fR of the installation.\n"));
}

Str man_page(Arena *arena) {
  StrBuf out = {arena};
  strbuf_add(
      &out,
      STR(".\\\" -*- coding: UTF-8 -*-\n.TH HIPLS 1 \"\" \"hipls " HIPLS_VERSION
          "\" \"User Commands\"\n.nh\n.ad l\n"
          ".SH NAME\nhipls \\- port CUDA to HIP, in an editor or from the command line\n"
          ".SH SYNOPSIS\n\\fBhipls\\fR [\\fICOMMAND\\fR] [\\fIFLAG\\fR]... [\\fIOPERAND\\fR]...\n"
          ".SH DESCRIPTION\n"
          "hipls ports CUDA sources and their build files to AMD's HIP, and names the line\n"
          "of whatever it cannot port. With no command it is a language server.\n"
          ".SH COMMANDS\n"));
  for (size_t i = 0; command_at(i); i++) add_command(&out, command_at(i));
  strbuf_add(&out, STR(".SH FLAGS FOR EVERY COMMAND\n"));
  for (size_t i = 0; common_flag_at(i); i++)
    add_item(&out, common_flag_at(i)->name, common_flag_at(i)->value, common_flag_at(i)->help);
  strbuf_add(&out, STR(".SH RULES\n\\fBhipls explain\\fR \\fICODE\\fR prints a rule's page.\n"));
  for (size_t i = 0; i < rule_count(); i++)
    add_item(&out, rule_at(i)->code, NULL, rule_page(rule_at(i))->summary);
  add_fixed_sections(&out);
  return strbuf_str(&out);
}
