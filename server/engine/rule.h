/* A rule: its check, its wording and its page of the manual. registry.c lists them all. */
#pragma once

#include "base/str.h"

typedef struct Context Context;
typedef struct FactWriter FactWriter;

typedef struct Rule {
  const char *code;           /* "cuda-api" */
  const char *summary;        /* one line */
  const char *explanation;    /* Markdown */
  const char *before, *after; /* an example; the tests port one into the other and compile it */

  /* NULL for a rule whose findings come from outside the engine. */
  void (*check)(Context *cx);

  /* Optional: records what the files that include this one need to know. */
  void (*record_facts)(FactWriter *writer);
} Rule;
