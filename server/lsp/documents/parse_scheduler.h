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
  struct ParseProject *projects; /* one for each project */
  struct Document *focus;        /* the last to be opened or edited */
  uint64_t quiet_at;             /* when the other documents may have their turn */
} ParseScheduler;

void parse_scheduler_open(Client *client);

/* Ends all parses, and lets go of the projects: call it before those are freed. */
void parse_scheduler_stop(Client *client);
void parse_scheduler_close(Client *client);

/* What has happened. */
void parse_scheduler_note_edit(struct Document *document);
void parse_scheduler_note_close(struct Document *document);
void parse_scheduler_invalidate(Client *client);
void parse_scheduler_check_disk(Client *client);
void parse_scheduler_rescan(Client *client);

Pool *parse_scheduler_pool(Client *client);

/* That of the document's project, told of the open texts. */
ProjectThread *parse_scheduler_project_thread(const struct Document *document);

/* For JobRequest.on_trouble. */
void parse_scheduler_tell_trouble(Client *client);

/* Whether the document has been parsed as it is now, or never will be. */
bool parse_scheduler_is_settled(const struct Document *document);

/*
 * For a handler that needs the document parsed as it is now. If it returns true, return: the
 * handler is called again, with `has_waited`.
 */
struct LspCall;
bool parse_scheduler_defers(struct LspCall *call, struct Document *document,
                            void (*handler)(struct LspCall *));
