/*
 * A question about a place in a document. It goes to the best unit that the machine allows: the
 * original against the CUDA toolkit, else the port against ROCm, else the original with stand-ins.
 */
#pragma once

#include "lsp/semantic/pending.h"
#include "semantic/diagnostics.h"
#include "semantic/sources.h"

typedef struct Query Query;

/*
 * Writes the result. `answer` is NULL if the compiler gave none. The document may have changed or
 * gone, and the settings too: so of a draft, use the texts, the source and the map alone.
 */
typedef void QueryHandler(Query *query, const json_t *answer, JsonWriter *out);

typedef enum { VIEW_CUDA, VIEW_HIP, VIEW_STAND_INS } View;

struct Query {
  Pending pending;
  Arena arena;
  Sources *sources;
  const Draft *draft;
  Str uri, root;
  View view;
  bool is_cuda; /* so the user expects CUDA's names */
  Range word;   /* what is asked about, in the document; may be empty */
  bool flag;    /* the handler's own */

  /* Private. */
  Map cuda_names, texts;
  PoolJob *job;
  QueryHandler *handler;
};

/* Reads the document and the position. False, having failed or answered the call, if it is no
 * source. */
bool query_place(LspCall *call, Document **document, uint32_t *offset);

/* Keeps the call's request. Follow it with query_ask() or query_finish(). */
Query *query_new(LspCall *call, Document *document, Range word, QueryHandler *handler);

/* Asks about `offset` of the document; see worker/answers.h. */
void query_ask(Query *self, const char *method, uint32_t offset, Str prefix);
void query_finish(Query *self, const json_t *answer);

/* `text` of the compiler's with CUDA's names for HIP's, if the user expects those. */
Str query_translate(Query *self, Str text);

/* Carries a place of an answer to the text that the user has. False for one that is made up. */
bool query_carry(Query *self, const json_t *value, SourcePlace *place);

/* An LSP Location. */
void query_put_location(Query *self, JsonWriter *out, SourcePlace place);
void query_put_range(Query *self, JsonWriter *out, const char *key, SourcePlace place);

/* The project as it is now. */
Project *query_project(const Query *self);
