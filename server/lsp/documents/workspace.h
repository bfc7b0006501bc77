/* The files of the client's folders, and the counts of findings that the index has for each. */
#pragma once

#include "lsp/documents/document.h"

void workspace_release(Workspace *self);

/* Anything but an absolute path is ignored. */
void workspace_add_folder(Client *client, Str path);

/* In a list that is sorted by path. NULL if it is not there. */
WorkspaceFile *workspace_files_find(const WorkspaceFileVec *files, Str path);

/* NULL if the index does not have it. */
WorkspaceFile *workspace_file(const Client *client, Str path);

/* Copies what an analysis gave: the tally, and what is known of the diagnostics. */
void workspace_file_take_results(WorkspaceFile *self, const WorkspaceFile *other);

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

/* True until the folders have been listed and every file's results are in. */
bool workspace_is_indexing(const Client *client);
