/*
 * A client's side of the second tier. It has each open source parsed when it is due, the one being
 * edited first, and refines the document with the result. The parsed units are the server's.
 */
#pragma once

#include "compiler/check/check_unit.h"
#include "lsp/session/server.h"

/* A longer text would cost a port at each pause in typing, and the memory of several. */
enum { MOST_PARSED_BYTES = 4 << 20 };
struct Document;

/* Of one document. */
typedef struct {
  Preview *running;
  bool is_due;
  uint32_t revision; /* that all below was found in */
  CheckOutcome verdict;
  const char *summary; /* for people; NULL unless the compiler has checked it */
  RangeVec inactive;
  Arena arena;
} Parsing;

typedef struct {
  uv_timer_t timer;
  struct ParseProject *sites; /* one for each project */
  struct Document *focus;     /* the last to be opened or edited */
  uint64_t quiet_at;          /* when the other documents may have their turn */
} Semantics;

void semantics_open(Client *client);

/* Ends all parses, and lets go of the projects: call it before those are freed. */
void semantics_stop(Client *client);
void semantics_close(Client *client);

/* What has happened. */
void semantics_note_edit(struct Document *document);
void semantics_note_close(struct Document *document);
void semantics_invalidate(Client *client);
void semantics_check_disk(Client *client);
void semantics_rescan(Client *client);

Pool *semantics_pool(Client *client);

/* That of the document's project, told of the open texts. */
ProjectThread *semantics_project_thread(const struct Document *document);

/* For JobRequest.on_trouble. */
void semantics_tell_trouble(Client *client);

/* Whether the document has been parsed as it is now, or never will be. */
bool semantics_is_settled(const struct Document *document);

/*
 * For a handler that needs the document parsed as it is now. If it returns true, return: the
 * handler is called again, with `has_waited`.
 */
struct LspCall;
bool semantics_defers(struct LspCall *call, struct Document *document,
                      void (*handler)(struct LspCall *));
