/*
 * The files of the client's folders, and what stands in each. The index is built in the background
 * and follows the disk. Until some CUDA or HIP turns up it only looks for that, and says nothing.
 */
#pragma once

#include "lsp/documents/document.h"
#include "lsp/session/progress_bar.h"

typedef struct {
  Str path;
  Str folder; /* the workspace folder that holds it */
  uint64_t stamp;
  bool is_stale;
  Tally tally; /* on disk: an open document has its own */
  uint32_t diagnostics_hash;
} WorkspaceFile;

typedef VEC(WorkspaceFile) WorkspaceFileVec;

typedef struct {
  StrVec folders;
  bool is_active;         /* some CUDA or HIP has been seen */
  WorkspaceFileVec files; /* by path */

  /* Private. */
  Arena arena; /* of `files` */
  size_t first_stale, stale_count;
  bool has_started, has_files, was_indexed, is_listing, needs_listing;
  uv_timer_t timer;
  uint64_t listing_ms, last_activity, stale_since;
  ProgressBar *progress;
  size_t progress_total;
} Workspace;

void workspace_release(Workspace *self);

/* Anything but an absolute path is ignored. */
void workspace_add_folder(Client *client, Str path);
void workspace_start(Client *client);
void workspace_end_progress(Client *client);

/* NULL if the index does not have it. */
WorkspaceFile *workspace_file(const Client *client, Str path);

/* The file as it is on disk. Pair with document_free(). */
Document *workspace_load(Client *client, const WorkspaceFile *file);

/* A file of the workspace or an open document. */
typedef struct {
  Document *open;            /* or NULL */
  const WorkspaceFile *file; /* or NULL */
  Str name;                  /* the path, or the URI of a buffer that has none */
  Tally tally;
} Member;

typedef VEC(Member) MemberVec;

/* Those that have findings, by name. */
MemberVec workspace_members(Arena *arena, Client *client);

bool workspace_is_indexing(const Client *client);

/*
 * For a handler that needs the whole index. If it returns true, return: the handler is called again
 * when the index is complete.
 */
struct LspCall;
bool workspace_defers(struct LspCall *call, void (*handler)(struct LspCall *));

/* What has happened. */
void workspace_invalidate(Client *client); /* something that every file depends on has changed */
void workspace_look_again(Client *client); /* files may have come, gone or changed */
void workspace_note_save(Client *client, Str path);
void workspace_note_close(Client *client, Str path);
void workspace_note_document(Document *document); /* it has been analysed */
void workspace_note_activity(Client *client);

/* For the scheduler. The first returns false when no file is stale; then comes the second. */
bool workspace_index_one(Client *client);
void workspace_finish(Client *client);
