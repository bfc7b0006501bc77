/*
 * Notes which files of the workspace are stale, and decides when to look at the disk again. Until
 * some CUDA or HIP turns up, the workspace is not active: it is not polled, and nothing is shown.
 */
#pragma once

#include "lsp/requests/request.h"

/* `look_at_disk` is called with a timer whose `data` is the client. */
void workspace_open(Client *client, uv_timer_cb look_at_disk);
void workspace_close(Client *client);

/* Nothing is listed before this. */
void workspace_start(Client *client);

/* Whether the name ends in .cu, .cuh or .hip. */
bool is_gpu_file(Str path);

/* Whether it is reason enough for workspace_activate(). Its `tally` must be up to date. */
bool document_shows_gpu(const Document *document);

/* Some CUDA or HIP has been seen. Only the first call counts. */
void workspace_activate(Client *client);

/* `file` is one of the workspace's own, and is to be analysed again. */
void workspace_mark_stale(Client *client, WorkspaceFile *file);

/* Plans the next look at the disk, unless one is planned or the editor is not in use. */
void workspace_poll_later(Client *client);

/*
 * For a handler that needs the whole index. If it returns true, return: the handler is called again
 * when the index is complete.
 */
bool workspace_defers(LspCall *call, Handler *handler);

/* What has happened. */
void workspace_invalidate(Client *client); /* something that every file depends on has changed */
void workspace_look_again(Client *client); /* files may have come, gone or changed */
void workspace_note_change(Client *client, Str path);
void workspace_note_close(Client *client, Str path);
void workspace_note_activity(Client *client);
