/* A rule: its check, its wording and its page of the manual. registry.c lists them all. */
#pragma once

#include "base/str.h"

typedef struct RuleContext RuleContext;
typedef struct SummaryWriter SummaryWriter;

typedef struct Rule {
  const char *code;        /* "cuda-api" */
  const char *summary;     /* one line */
  const char *explanation; /* Markdown */

  /*
   * An example. The tests see that the rule reports `before`, that its port with all fixes has the
   * lines of `after` in order, and that the port compiles. A manual `after` is compiled as it is.
   */
  const char *before, *after;
  bool after_is_manual;
  const char *example_language; /* of a build file: "cmake", "make" or "python" */

  /* NULL for a rule whose findings come from outside the engine. */
  void (*check)(RuleContext *cx);

  /* Optional: records what the files that include this one need to know. */
  void (*record_facts)(SummaryWriter *writer);
} Rule;
