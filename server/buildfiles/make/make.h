/* Makefiles. Private. */
#pragma once

#include "buildfiles/toolchain/toolchain.h"

ReadFunction make_read;
CheckFunction make_check;

typedef enum { LINE_OTHER, LINE_ASSIGNMENT, LINE_RULE, LINE_RECIPE, LINE_CONDITION } LineKind;

/* There is one for each Statement. A `define` is one assignment. */
typedef struct {
  LineKind kind;
  Range name;  /* of the variable that it assigns */
  Range value; /* what holds flags or commands, without a comment; empty for a rule */
} MakeLine;

typedef VEC(MakeLine) MakeLineVec;

typedef enum {
  HOLDS_COMPILER = 1, /* nvcc or hipcc */
  HOLDS_TOOLKIT = 2,  /* the toolkit's folder */
  HOLDS_HEADERS = 4,  /* that of its headers */
  HOLDS_RDC = 8,      /* a flag for relocatable device code */
  HOLDS_NO_LINK = 16, /* -c and the like */
  HOLDS_OFAST = 32,
  HOLDS_FAST_MATH = 64,
  HOLDS_COMMAS = 128, /* as nvcc wants between host flags */
  HOLDS_SOURCE = 256,
  HOLDS_OBJECT = 512, /* or a library's file */
  HOLDS_INPUT = HOLDS_SOURCE | HOLDS_OBJECT,
  HOLDS_LINK_NAME = 1024, /* -lm */
} Content;

typedef struct {
  Script *script;
  const MakeLineVec *lines;
  const Statement *rule; /* the last one before the current statement; may be NULL */
  Map variables;         /* private to variable_uses.c */
  bool has_looked_for_rdc, uses_rdc;
} Makefile;

/* The offset after the $(…), ${…} or $x at `at`. */
uint32_t make_skip_reference(Str text, uint32_t at, uint32_t end);

/* NAME of a word that is just $(NAME) or ${NAME}; else empty. */
Str make_referenced_variable(Str word);

/* Without the `@`, or the variable such as $(Q) that may hold one, before a program's own. */
Str make_without_echo_switch(Str word);

/* Splits at blanks, as make and then the shell do. */
WordVec make_split(const Script *script, Range range);

/* Reads the assignments and the commands (variable_uses.c). */
void make_find_variable_uses(Makefile *self);
bool make_assigns(const Makefile *self, Str name);

/* Whether the variable's value ends up among nvcc's flags, and those of no other program. */
bool make_is_for_nvcc(const Makefile *self, Str name);

/* Content, through any variables. */
unsigned make_variable_content(Makefile *self, Str name);
unsigned make_word_content(Makefile *self, const Word *word);

/* Where the command that starts at `first` ends: at `;`, `&&`, `|` or the last word. */
size_t make_command_end(const Script *script, const WordVec *words, size_t first);

/* Paths into the toolkit, and the flags of host files (toolkit.c). */
void make_check_header_flag(Makefile *self, const WordVec *words, size_t index);
void make_check_toolkit(Makefile *self, const MakeLine *line);

/* True if it reported the whole line, which only names the toolkit's folder. */
bool make_check_toolkit_assignment(Makefile *self, const MakeLine *line);

/* Once the rest is checked: gives HIP's flags to host compiles, if nothing else did. */
void make_check_host_compiles(Makefile *self);

/* HOLDS_INPUT bits, through the prerequisites of the current rule too (compiler.c). */
unsigned make_input_content(Makefile *self, const Word *word);

/* These check a command in which the compiler links. The second comes before its flags are read. */
void make_check_input_order(Makefile *self, const WordVec *command);
void make_check_device_link(Makefile *self, const WordVec *command);

/* Checks the text of a $(shell) for questions about CUDA's release and the GPU. */
void make_check_toolkit_queries(Makefile *self, Range shell_command);

/* Once the rest is checked: has the fixes that bring in hipcc give it its GPUs and flags. */
void make_require_compiler_defaults(Makefile *self);
