#include "cli/arguments.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/files.h"

#include <stdio.h>

typedef enum { AS_TEXT, AS_PATH, AS_LIST, AS_PATH_LIST, AS_COMMA_LIST } Conversion;

/* The flags that every subcommand takes, and the settings that they override. */
static const struct {
  Flag flag;
  const char *key;
  Conversion conversion;
} COMMON[] = {
    {{"-I", FLAG_VALUE, "DIR", "also look for the project's headers in this folder"},
     "includePaths",
     AS_PATH_LIST},
    {{"-D", FLAG_VALUE, "NAME[=VALUE]", "a macro that the build defines"}, "defines", AS_LIST},
    {{"-p", FLAG_VALUE, "BUILD_DIR", "the folder of compile_commands.json"}, "buildPath", AS_PATH},
    {{"--rocm-path", FLAG_VALUE, "DIR",
      "the ROCm installation to port for: a folder with include/hip"},
     "rocmPath",
     AS_PATH},
    {{"--rocm-version", FLAG_VALUE, "V", "the ROCm release to port for, such as 6.4"},
     "rocmVersion",
     AS_TEXT},
    {{"--cuda-path", FLAG_VALUE, "DIR", "the CUDA toolkit"}, "cudaPath", AS_PATH},
    {{"--arch", FLAG_VALUE, "GFX",
      "a GPU, such as gfx942 or mi300x; may be repeated (default: gfx90a, gfx1100)"},
     "arch",
     AS_COMMA_LIST},
    {{"--libraries", FLAG_VALUE, "hip|roc",
      "port to hipBLAS and the like (default), or rocBLAS and the like"},
     "libraries",
     AS_TEXT},
    {{"--style", FLAG_VALUE, "rewrite|header",
      "write HIP's names (default), or keep CUDA's and generate a header"},
     "style",
     AS_TEXT},
    {{"--only", FLAG_VALUE, "RULE", "run only this rule; may be repeated"}, "only", AS_COMMA_LIST},
    {{"--skip", FLAG_VALUE, "RULE", "skip this rule; may be repeated"}, "skip", AS_COMMA_LIST},
    {{"--exclude", FLAG_VALUE, "PATTERN", "skip a path or a .gitignore pattern; may be repeated"},
     "exclude",
     AS_LIST},
    {{"--jobs", FLAG_VALUE, "N", "how many files to work on at once (default: one for each core)"}},
    {{"--help", FLAG_SWITCH, NULL, "show this text"}},
};

int complain(const char *format, ...) {
  Arena scratch = {0};
  va_list arguments;
  va_start(arguments, format);
  (void)fprintf(stderr, "hipls: %s\n", str_vformat(&scratch, format, arguments).ptr);
  va_end(arguments);
  arena_release(&scratch);
  return EXIT_BAD_USE;
}

/* main() reports a failed write, once. */
void print_out(Str text) {
  if (text.len) (void)fwrite(text.ptr, 1, text.len, stdout);
}

void print_err(Str text) {
  if (text.len) (void)fwrite(text.ptr, 1, text.len, stderr);
}

static void print_flag(const Flag *flag) {
  int width = printf("  %s %s", flag->name, flag->value ? flag->value : "");
  printf("%*s%s\n", width < 30 ? 30 - width : 2, "", flag->help);
}

const Flag *common_flag_at(size_t index) {
  return index < COUNT_OF(COMMON) ? &COMMON[index].flag : NULL;
}

void print_common_flags(void) {
  puts("Flags for every command:");
  for (size_t i = 0; i < COUNT_OF(COMMON); i++) print_flag(&COMMON[i].flag);
}

void print_command_help(const Command *command) {
  printf("Usage: hipls %s [FLAG]...%s%s\n\n%s\n\n", command->name, command->operands[0] ? " " : "",
         command->operands, command->summary);
  for (const Flag *flag = command->flags; flag && flag->name; flag++) {
    print_flag(flag);
    if (!flag[1].name) puts("");
  }
  print_common_flags();
}

/* Paths need not be UTF-8, and these values never become JSON text. */
static json_t *raw_string(Str text) { return json_stringn_nocheck(text.ptr, text.len); }

static void override(Invocation *self, const char *key, Conversion conversion, Str value) {
  if (conversion == AS_PATH || conversion == AS_PATH_LIST)
    value = path_resolve(self->arena, current_folder(self->arena), value);
  if (conversion == AS_TEXT || conversion == AS_PATH) {
    json_object_set_new(self->overrides, key, raw_string(value));
    return;
  }
  if (!json_object_get(self->overrides, key))
    json_object_set_new(self->overrides, key, json_array());
  do
    json_array_append_new(json_object_get(self->overrides, key),
                          raw_string(str_cut(&value, conversion == AS_COMMA_LIST ? ',' : '\0')));
  while (value.len);
}

void invocation_set(Invocation *self, Str flag, Str value) {
  for (size_t i = 0; i < COUNT_OF(COMMON); i++)
    if (str_is(flag, COMMON[i].flag.name))
      override(self, COMMON[i].key, COMMON[i].conversion, value);
}

static bool set_jobs(Invocation *self, Str value) {
  char *end;
  unsigned long count = strtoul(value.ptr, &end, 10);
  if (*end || count < 1 || count > 1024) {
    complain("--jobs takes a number from 1 to 1024, not \"%s\"", value.ptr);
    return false;
  }
  self->jobs = (unsigned)count;
  return true;
}

static size_t own_flag_count(const Command *command) {
  size_t count = 0;
  while (command->flags && command->flags[count].name) count++;
  return count;
}

/* The subcommand's flags come first, then the common ones. */
static const Flag *flag_at(const Command *command, size_t index) {
  size_t own = own_flag_count(command);
  if (index < own) return &command->flags[index];
  return index - own < COUNT_OF(COMMON) ? &COMMON[index - own].flag : NULL;
}

static bool reject_flag(const Command *command, Str name) {
  const char *nearest = "--help";
  const Flag *flag;
  for (size_t i = 0; (flag = flag_at(command, i)); i++)
    if (str_distance(name, str_from(flag->name)) < str_distance(name, str_from(nearest)))
      nearest = flag->name;
  if (str_distance(name, str_from(nearest)) <= name.len / 3)
    complain("%s has no flag %.*s; did you mean %s?", command->name, STR_ARG(name), nearest);
  else
    complain("%s has no flag %.*s; see `hipls %s --help`", command->name, STR_ARG(name),
             command->name);
  return false;
}

static bool is_valid_choice(Arena *arena, const Flag *flag, Str value) {
  if (!flag->value || !strchr(flag->value, '|') ||
      str_in(value, str_replace_all(arena, str_from(flag->value), STR("|"), STR(" ")).ptr))
    return true;
  complain("%s takes %s, not \"%s\"", flag->name, flag->value, value.ptr);
  return false;
}

/* Takes `--flag value`, `--flag=value`, `-I value` and `-Ivalue`. Moves `*at` past any value. */
static bool read_flag(Invocation *self, char ***at) {
  Str word = str_from(**at);
  bool is_long = word.ptr[1] == '-';
  size_t end = is_long ? str_find_char(word, '=') : 2;
  bool has_value = end < word.len;
  Str name = has_value ? str_slice(word, 0, end) : word;
  if (str_is(word, "-h")) name = STR("--help");
  if (str_is(name, "-j")) name = STR("--jobs");

  size_t index = 0;
  const Flag *flag;
  while ((flag = flag_at(self->command, index)) && !str_is(name, flag->name)) index++;
  if (!flag) return reject_flag(self->command, is_long ? name : word);
  const char *next = (*at)[1];
  bool is_switch = flag->kind == FLAG_SWITCH ||
                   (flag->kind == FLAG_OPTIONAL_VALUE && !has_value && (!next || next[0] == '-'));
  if (is_switch ? has_value : !has_value && !next) {
    complain(has_value ? "%s takes no value" : "%s needs a value", flag->name);
    return false;
  }
  Str value = is_switch ? STR("") : has_value ? str_skip(word, end + is_long) : str_from(*++*at);
  if (!is_valid_choice(self->arena, flag, value)) return false;

  size_t own = own_flag_count(self->command);
  if (index < own && flag->kind == FLAG_VALUE && value.len == 0) {
    complain("%s needs a value, and got an empty one", flag->name); /* as from an unset variable */
    return false;
  }
  if (index >= own && flag->kind == FLAG_VALUE) {
    VEC_PUSH(self->arena, &self->common_words, str_from(flag->name));
    VEC_PUSH(self->arena, &self->common_words, value);
  }
  if (index < own)
    json_object_set_new(self->flags, flag->name, raw_string(value));
  else if (COMMON[index - own].key)
    override(self, COMMON[index - own].key, COMMON[index - own].conversion, value);
  else if (flag->kind == FLAG_VALUE)
    return set_jobs(self, value);
  else
    self->wants_help = true;
  return true;
}

bool invocation_parse(Invocation *self, char **arguments) {
  self->flags = json_object();
  self->overrides = json_object();
  bool takes_flags = !self->command->reads_own_flags;
  for (char **at = arguments; *at; at++) {
    Str word = str_from(*at);
    self->operands_after_dashes += !takes_flags;
    if (takes_flags && str_is(word, "--"))
      takes_flags = false;
    else if (!takes_flags || word.len < 2 || word.ptr[0] != '-')
      VEC_PUSH(self->arena, &self->operands, word);
    else if (!read_flag(self, &at))
      return false;
  }
  return true;
}

void invocation_free(Invocation *self) {
  json_decref(self->flags);
  json_decref(self->overrides);
}

bool flag_given(const Invocation *self, const char *name) {
  return json_object_get(self->flags, name) != NULL;
}

Str flag_value(const Invocation *self, const char *name, const char *otherwise) {
  const char *value = json_string_value(json_object_get(self->flags, name));
  return str_from(value ? value : otherwise);
}
