/* What the command line asked for. */
#pragma once

#include "base/vec.h"

#include <jansson.h>

typedef enum { EXIT_DONE = 0, EXIT_FOUND = 1, EXIT_BAD_USE = 2 } ExitStatus;

typedef enum {
  FLAG_SWITCH,         /* takes no value */
  FLAG_VALUE,          /* the last one counts */
  FLAG_OPTIONAL_VALUE, /* the same, but it is empty if a flag or nothing follows; not a common flag
                        */
} FlagKind;

/* One of a subcommand's own flags. A list of them ends with a NULL name. */
typedef struct {
  const char *name; /* "--format" */
  FlagKind kind;
  const char *value; /* for --help: "DIR", or the only choices, as "text|json" */
  const char *help;
} Flag;

typedef struct Invocation Invocation;

typedef struct {
  const char *name;
  const char *operands; /* for --help: "PATH…" */
  const char *summary;
  const Flag *flags;
  int (*run)(Invocation *invocation);
  bool reads_own_flags; /* every word is an operand to it */
} Command;

struct Invocation {
  Arena *arena;
  const Command *command;
  StrVec operands;
  size_t operands_after_dashes; /* how many of them follow `--` */
  StrVec build_arguments;       /* see build_take_arguments() */
  StrVec common_words;          /* the common flags, to be typed again */
  json_t *flags;                /* the subcommand's own, by name */
  json_t *overrides;            /* the common flags, in the keys of .hipls.json */
  unsigned jobs;
  bool wants_help;
};

/* Reads `arguments`, which follow the subcommand. On bad use, says why and returns false. */
bool invocation_parse(Invocation *self, char **arguments);
void invocation_free(Invocation *self);

/* As if a common flag for a setting, such as "--arch", had been given. */
void invocation_set(Invocation *self, Str flag, Str value);

/* `name` has its dashes: "--write". */
bool flag_given(const Invocation *self, const char *name);

/* `otherwise` when the flag was not given. */
Str flag_value(const Invocation *self, const char *name, const char *otherwise);

/* The flags that every subcommand takes; NULL past the last. */
const Flag *common_flag_at(size_t index);

/* These write to standard output. */
void print_command_help(const Command *command);
void print_common_flags(void);

/* Prints "hipls: message" on standard error. Returns EXIT_BAD_USE. */
int complain(const char *format, ...) PRINTF_LIKE(1);

/* To standard output and standard error. They add no line end. */
void print_out(Str text);
void print_err(Str text);
