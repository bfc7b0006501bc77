/*
 * Keeps the work on closed files off the loop thread. It has projects of its own, which read the
 * disk and never an unsaved text. Only its tasks may touch them, one task at a time.
 */
#pragma once

#include "lsp/documents/document.h"

typedef struct IndexTask IndexTask;

/* The running task's. */
typedef struct IndexThread {
  /* Has the client's capabilities and settings, but no connection, handles or open documents. */
  Client stand_in;
  Arena arena;
  Map dependencies; /* Dependencies*, by the path of the file that was analysed */

  /* Private. */
  uv_work_t work;
  bool drops_projects;
  IndexTask *running, *waiting; /* only the loop thread changes these */
} IndexThread;

/* The first member of whatever is to be done. */
struct IndexTask {
  void (*work)(IndexTask *self, IndexThread *thread); /* on another thread */
  void (*on_done)(IndexTask *self, Client *client);   /* then on the loop thread, in any phase */
  IndexTask *next;
};

/* Tasks are taken in order, and hold the client. `task` must last until its `on_done`. */
void index_thread_queue(Client *client, IndexTask *task);

/* No task may be left. Takes NULL. */
void index_thread_free(IndexThread *self);
