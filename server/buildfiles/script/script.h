/* What the three kinds of build file have in common while they are checked. Private. */
#pragma once

#include "base/lines.h"
#include "buildfiles/script/build_tree.h"
#include "edits/patch.h"
#include "rules/context.h"

/* The variable that picks the HIP build where a file serves both vendors. */
#define VENDOR_SWITCH "USE_HIP"

extern const Rule rule_build_language, rule_build_compiler, rule_build_arch, rule_build_arch_macro,
    rule_build_flag, rule_build_standard, rule_build_library, rule_build_path,
    rule_build_host_flags, rule_legacy_hip;

typedef enum { VENDOR_ANY, VENDOR_AMD, VENDOR_NVIDIA } Vendor;

typedef enum {
  ROLE_PLAIN,
  ROLE_OPENS, /* a block, or the first branch of a conditional */
  ROLE_NEXT_BRANCH,
  ROLE_CLOSES,
} Role;

typedef VEC(Fix *) FixVec;

typedef struct {
  StrVec lines;
  FixVec fixes; /* that need them */
} AddedLines;

/* A CMake command, a logical line of a Makefile, or a list in Python. */
typedef struct {
  Range range; /* without its line end */
  Role role;
  Range condition; /* of a branch; empty otherwise */

  bool is_bare_element; /* in Python: the parentheses of an append(), which become a list */

  Vendor vendor;    /* whose build alone reaches it */
  size_t block_end; /* the index of the first statement after its innermost block */

  /* What the port does here. */
  FixVec fixes;
  AddedLines before, after;
} Statement;

typedef struct {
  RuleContext *cx;
  Arena *arena;
  BuildKind kind;
  Str text;
  const BuildTree *tree; /* may be NULL */
  VEC(Statement) statements;
  Statement *current;
  bool has_module;        /* hipls.cmake serves this file */
  bool leaves_flags;      /* of the current statement, to that module */
  bool *claimed;          /* for each byte: dealt with, or mere prose */
  uint32_t deleted_until; /* where the last deleted word ends */
  Map packages;           /* CMake: package name to the Statement before which it is found */
  Map notes_on_macros;    /* macro name to the Str* that BuildTree.ptx_note gave */
} Script;

/* Fills the comments and unbroken ranges of `source`, and `script->statements`. Returns the syntax.
 */
typedef const void *ReadFunction(Script *script, Source *source);

/* Reports on what was read. */
typedef void CheckFunction(Script *script, const void *syntax);

static inline Str script_text(const Script *self, Range range) {
  return str_range(self->text, range);
}

/* Whether the NVIDIA build must go on working after this statement is ported. */
bool script_keeps_both(const Script *self, const Statement *statement);

/* Marks the bytes of `range` as dealt with, so that no later check reports them. */
void script_claim(Script *self, Range range);

/* A finding in the current statement. It claims `range`. */
Finding *script_report(Script *self, const Rule *rule, Severity severity, Range range,
                       const char *format, ...) PRINTF_LIKE(5);

/* A fix of the current statement: safe, unless there is something to `check`. */
Fix *script_fix(Script *self, Finding *finding, Str title, Str check);

/* Reports that the text at `range` is spelt `hip`, and gives the safe fix. */
Fix *script_rename(Script *self, const Rule *rule, Range range, Str hip);

/* Lines that `fix` needs beside a statement. Each is written once, however many fixes ask. */
void script_add_before(Script *self, Fix *fix, Statement *statement, Str line);
void script_add_after(Script *self, Fix *fix, Statement *statement, Str line);

/* The next name of letters, digits and underscores in `*rest`, which moves past it; else empty. */
Range script_next_name(const Script *self, Range *rest);

/* Whether one of the parts of a name, between underscores, is among the lower-case `words`. */
bool name_has_part(Str name, const char *words);

/* Sets `vendor` and `block_end` of each statement (vendor_branches.c). */
void script_find_vendors(Script *self);

typedef struct {
  Vendor vendor;    /* the build in which the condition can hold */
  bool is_decisive; /* where it fails, the build is the other vendor's */
} VendorCondition;

/* VENDOR_ANY for an empty range, and for a condition that it cannot read. */
VendorCondition vendor_condition(const Script *self, Range condition);

/* Turns the lines that fixes need, and the guards for both vendors, into edits (write_edits.c). */
void script_write_edits(Script *self);
