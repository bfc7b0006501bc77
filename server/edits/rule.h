/* A rule: its code and its check. engine/registry.c lists them all. */
#pragma once

#include "base/str.h"

typedef struct RuleContext RuleContext;
typedef struct SummaryWriter SummaryWriter;

typedef struct Rule {
  const char *code; /* "cuda-api"; its page is the file CODE.md, see rules/pages.h */

  /* NULL for a rule whose findings come from outside the engine. */
  void (*check)(RuleContext *cx);

  /* Optional: records what the files that include this one need to know. */
  void (*add_to_summary)(SummaryWriter *writer);
} Rule;
