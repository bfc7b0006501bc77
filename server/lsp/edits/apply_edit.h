/*
 * The edits of one command, on their way to the client. Once it has applied them, the server does
 * its own part on another thread, and answers the command with a summary.
 */
#pragma once

#include "lsp/edits/workspace_edit.h"
#include "lsp/requests/request.h"

typedef struct PendingEdit PendingEdit;

/* What follows the client's consent. Any of these may be NULL. */
typedef struct {
  /* On the loop. False if there is nothing to write. */
  bool (*prepare)(PendingEdit *self);

  /* On another thread. */
  void (*write)(PendingEdit *self);

  /* On the loop, just before the answer. */
  void (*conclude)(PendingEdit *self);
} EditSteps;

struct PendingEdit {
  Arena arena;
  Arena adopted; /* released with it */
  EditSet edits;
  void *command;     /* the command's own state, in `arena` */
  bool has_own_work; /* the steps run even if the client has nothing to edit */
  Str label;         /* of the edit, in `arena` like all below */

  /* The answer. */
  bool is_applied;
  size_t fixed, left;
  Str message;
  StrVec kept, unsaved; /* URIs; left out if empty */

  /* Private. */
  const EditSteps *steps;
  Request *request;
  uv_work_t writing;
  bool is_writing;
  struct PendingEdit *next;
};

/* False, having failed the call, if the client takes no edits, or `writes` while others are
 * written. */
bool pending_edit_is_possible(LspCall *call, bool writes);

/* NULL unless it is possible. Else end with one of the next two. `steps` may be NULL. */
PendingEdit *pending_edit_new(LspCall *call, const EditSteps *steps, Str label);
void pending_edit_send(PendingEdit *self, LspCall *call);
void pending_edit_free(PendingEdit *self);

/* Sends `edits`. `on_answer` may be NULL. */
void request_apply_edit(EditSet *edits, Str label, void (*on_answer)(void *, const json_t *),
                        void *context);

/* Frees those that the client never answered. */
void pending_edits_free(Client *client);
