/* A rule: its code and its check. engine/registry.c lists them all. */
#pragma once

#include "base/str.h"

typedef struct RuleContext RuleContext;
typedef struct SummaryWriter SummaryWriter;

typedef struct Rule {
  const char *code; /* "cuda-api"; its page is the file CODE.md, see rules/pages.h */

  /* NULL for a rule whose findings come from outside the engine. */
  void (*check)(RuleContext *cx);

  /*
   * Optional, and separated by spaces. The prefilter skips a host file that shows no sign of a GPU,
   * so a rule that starts from a word which is in no mapping table, and has no leading `__`, names
   * it here. A word must match whole. A stem is in lower case, and matches in any case at the start
   * of a word, after `lib` or after an underscore: "roc" matches USE_ROCM and librocblas.
   */
  const char *trigger_words, *trigger_stems;

  /* Optional: records what the files that include this one need to know. */
  void (*add_to_summary)(SummaryWriter *writer);
} Rule;
