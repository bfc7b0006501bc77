/*
 * A client's side of the second tier. It has each open source parsed when it is due, the one being
 * edited first, and refines the document with the result. The parsed units are the server's.
 */
#pragma once

#include "lsp/server.h"
#include "semantic/preview.h"

/* The port of a longer text would hold up the first tier. */
enum { MOST_PARSED_BYTES = 4 << 20 };
struct Document;

/* Of one document. */
typedef struct {
  Preview *running;
  bool is_due;
  uint32_t revision; /* that all below was found in */
  Verdict verdict;
  const char *summary; /* for people; NULL unless the compiler has checked it */
  RangeVec inactive;
  Arena arena;
} Parsing;

typedef struct {
  uv_timer_t timer;
  Arena arena;
  VEC(Codebase *) codebases;
  struct Document *focus; /* the last to be opened or edited */
  uint64_t quiet_at;      /* when the other documents may have their turn */
  struct Pending *pending;
} Semantics;

void semantics_open(Client *client);

/* Ends all work, and answers what waits for it. */
void semantics_stop(Client *client);
void semantics_close(Client *client);

/* What has happened. */
void semantics_note_edit(struct Document *document);
void semantics_note_close(struct Document *document);
void semantics_invalidate(Client *client);
void semantics_check_disk(Client *client);
void semantics_forget_projects(Client *client); /* before they are freed */

Pool *semantics_pool(Client *client);
Codebase *semantics_codebase(const struct Document *document);

/* Made up for a buffer that has no file. */
Str semantics_path(Arena *arena, const struct Document *document);

/* For JobRequest.on_trouble. */
void semantics_tell_trouble(Client *client);

/* Whether the document has been parsed as it is now, or never will be. */
bool semantics_is_settled(const struct Document *document);

/* Has it parsed before all others. */
void semantics_hurry(struct Document *document);
