/*
 * Has the compiler parse each open source when it is due, the one being edited first, and adds its
 * findings to the document's. The worker processes are shared by all clients.
 */
#pragma once

#include "lsp/requests/request.h"

/* A longer text would cost a port at each pause in typing, and the memory of several. */
enum { MOST_PARSED_BYTES = 4 << 20 };

/* `on_new_commands` is called when a project's compile commands have changed. */
void parse_scheduler_open(Client *client, void (*on_new_commands)(Client *));

/* Ends all parses, and lets go of the projects: call it before those are freed. */
void parse_scheduler_stop(Client *client);
void parse_scheduler_close(Client *client);

/* What has happened. */
void parse_scheduler_note_edit(Document *document);
void parse_scheduler_note_close(Document *document);
void parse_scheduler_invalidate(Client *client);
void parse_scheduler_check_disk(Client *client);
void parse_scheduler_rescan(Client *client);

/* The server owns it, and starts it on first use. Never NULL. */
Pool *parse_scheduler_pool(Client *client);

/* That of the document's project, told of the open texts. */
ProjectThread *parse_scheduler_project_thread(const Document *document);

/* For JobRequest.on_trouble. */
void parse_scheduler_tell_trouble(Client *client);

/* Whether the document has been parsed as it is now, or never will be. */
bool parse_scheduler_is_settled(const Document *document);

/*
 * For a handler that needs the document parsed as it is now. If it returns true, return: the
 * handler is called again, with `has_waited`.
 */
bool parse_scheduler_defers(LspCall *call, Document *document, Handler *handler);
