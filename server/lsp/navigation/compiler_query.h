/*
 * A question about a place in a document. It goes to the best unit that the machine allows: the
 * original against the CUDA toolkit, else the port against ROCm, else the original with CUDA stubs.
 */
#pragma once

#include "compiler/diagnostics/diagnostics.h"
#include "compiler/units/async_steps.h"
#include "compiler/units/unit_files.h"
#include "lsp/requests/deferred_reply.h"

typedef struct Query Query;

/*
 * Writes the result. `answer` is NULL if the compiler gave none. It runs on the project's thread,
 * so it must not touch the client.
 */
typedef void QueryHandler(Query *query, const json_t *answer, JsonWriter *out);

typedef struct {
  const char *method; /* see worker/answers.h */
  uint32_t offset;
  Range word; /* what is asked about; may be empty */
  QueryHandler *handler;
  bool needs_toolkit; /* without CUDA's headers, the compiler is not asked */
} Question;

typedef enum { VIEW_CUDA, VIEW_HIP, VIEW_STUBS } View;

struct Query {
  Pending pending;
  Arena arena;
  Question question;
  Capabilities can;
  UnitFiles *sources;
  const PortedFile *ported_file;
  View view;
  bool is_cuda; /* so the user expects CUDA's names */

  /* Private. */
  AsyncSteps steps;
  Str path, result;
  SharedText *text;
  Quirks quirks;
  Map cuda_names, texts, open_uris;
};

/* Reads the document and the position. False, having failed or answered the call, if it is no
 * source. */
bool query_place(LspCall *call, Document **document, uint32_t *offset);

/* Keeps the call's request, and answers it with what the handler writes. */
void query_start(LspCall *call, Document *document, Question question);

/* The rest is for handlers. */

static inline Project *query_project(const Query *self) {
  return self->sources->unit_cache->project;
}
static inline Str query_word(const Query *self) {
  return str_range(self->ported_file->text, self->question.word);
}

/* `text` of the compiler's with CUDA's names for HIP's, if the user expects those. */
Str query_translate(Query *self, Str text);

/* Carries a place of an answer to the text that the user has. False for one that is made up. */
bool query_carry(Query *self, const json_t *value, SourcePlace *place);

/* An LSP Location. */
void query_put_location(Query *self, JsonWriter *out, SourcePlace place);
void query_put_range(Query *self, JsonWriter *out, const char *key, SourcePlace place);
