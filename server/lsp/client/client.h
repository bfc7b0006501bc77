/* One editor: its capabilities, settings and buffers. Nothing here is shared with another. */
#pragma once

#include "lsp/client/document_state.h"
#include "lsp/client/scheduler_state.h"
#include "lsp/client/server_state.h"
#include "lsp/client/settings_state.h"
#include "lsp/client/workspace_state.h"
#include "protocol/capabilities.h"
#include "protocol/connection.h"
#include "protocol/json_writer.h"

typedef enum { PHASE_STARTING, PHASE_RUNNING, PHASE_SHUT_DOWN, PHASE_CLOSING } Phase;

/* Habits that no capability tells. They are known by the client's name. */
typedef struct {
  bool stacks_hover_on_diagnostics; /* in one pop-up */
  bool reads_uris_as_text;          /* does not decode escaped UTF-8 */
  bool holds_crlf_as_lf;            /* and would keep a CR of ours in the buffer */
  bool lists_source_actions;        /* among the quick fixes, so one "port this file" is enough */
} Quirks;

/* The kernel that the last comparison of two runs named. `path` is empty if there is none. */
typedef struct {
  Arena arena;
  Str path, name, signature, message;
} ComparedKernel;

struct Client {
  Server *server;
  Client *next;
  Connection *connection;
  Phase phase;
  bool is_initialized; /* it has sent `initialized` */
  Capabilities can;
  Quirks quirks;
  bool wants_status;
  bool leaves_closed_files; /* for the server to write */
  bool is_standalone;       /* as advertised; else clangd or the like runs beside hipls */

  Arena arena; /* for what lasts as long as the client */
  Configuration configuration;
  DocumentVec documents; /* the open ones */
  uint32_t clock;        /* ticks whenever a text changes or an analysis is used */
  Workspace workspace;
  Scheduler scheduler;
  ParseScheduler parse_scheduler;
  Map told;
  uint32_t status_hash;
  struct Pending *pending;
  struct ProgressBar *progress_bars;
  struct PendingEdit *pending_edits; /* edits that the client has yet to confirm */
  bool is_building;                  /* another thread may write the workspace's files */
  struct UnsavedPort *unsaved_port;  /* the latest; see port_history.h for these three */
  Map awaited_saves;
  bool has_journal;
  ComparedKernel compared;

  Arena scratch; /* of the message being handled */
  uv_timer_t process_watch;
  int process_id;
  int holds;
  void (*on_last_release)(Client *self); /* frees it */
};

/* Work that outlasts a callback holds the client, and must then look at `phase`. */
void client_hold(Client *self);
void client_release(Client *self);

/* Makes a handle whose `data` is the client hold it, until client_close_handle(). */
void client_adopt_handle(Client *self, void *handle);
void client_close_handle(void *handle);

typedef enum { MESSAGE_ERROR = 1, MESSAGE_WARNING, MESSAGE_INFO } MessageType;

/* Does nothing before `initialize` or after `shutdown`. */
void client_log(Client *self, MessageType type, Str message);

/* Shows a message, unless this client has seen the same. */
void client_tell_once(Client *self, MessageType type, Str message);

/* The URI of a closed file, as a client with those habits reads it. */
Str quirks_uri(Arena *arena, Quirks quirks, Str path);

static inline bool client_pulls_diagnostics(const Client *self) {
  return self->can.pulled_diagnostics && !self->can.pushed_diagnostics;
}

static inline bool client_confirms_edits(const Client *client) {
  return client->can.document_changes && client->can.change_annotations;
}

static inline bool client_creates_files(const Client *client) {
  return client->can.document_changes && client->can.creates_and_deletes_files;
}
