/* The data of a document. documents/document.h has the functions. */
#pragma once

#include "compiler/check/check_unit.h"
#include "lsp/client/compiler_findings.h"
#include "lsp/client/server_state.h"
#include "protocol/text.h"

/* The compiler's check of one document. */
typedef struct {
  Preview *running;
  bool is_due;
  uint32_t revision; /* that all below was found in */
  CheckOutcome verdict;
  const char *summary; /* for people; NULL unless the compiler has checked it */
  RangeVec inactive;
  Arena arena;
} Parsing;

typedef enum { LANGUAGE_NONE, LANGUAGE_SOURCE, LANGUAGE_BUILD } Language;

typedef struct Document {
  Client *client;
  Str uri;  /* as the client spelt it */
  Str path; /* empty for a buffer that has no file */
  Language language;
  Text *text;
  bool is_open;
  int64_t version;     /* the client's */
  uint32_t revision;   /* ours, to tell its texts apart; of a closed file, a hash */
  const char *refusal; /* why the text is not analysed, or NULL */
  bool is_out_of_step; /* an edit was lost, so no edit of ours can be trusted */
  bool is_raw;         /* closed, and text_is_raw() */
  Str workspace;       /* where set, the root of its project if nothing marks one */

  enum { SHOWN, NEEDS_RECHECK, NEEDS_PUBLISHING } state; /* of its diagnostics */
  uint32_t diagnostics_hash, shown_diagnostics;
  Tally tally; /* when they were last made */
  CompilerFindings compiler_findings;
  Parsing parsing;

  /* Private. */
  Arena names, analyses;
  const Analysis *plain, *merged;
  uint32_t last_used;
  bool is_host_code;
} Document;

typedef VEC(Document *) DocumentVec;
