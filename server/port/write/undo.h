/* Takes back the last port in a journal, for the command line and for editors. */
#pragma once

#include "port/write/journal.h"
#include "project/settings/settings.h"

#define EDITED_SUFFIX ".edited"

typedef struct {
  bool forces;           /* restore edited files too, which get EDITED_SUFFIX, and deleted ones */
  bool is_trial;         /* change nothing */
  uint64_t time;         /* if set, no port of another time is touched */
  const Map *open_texts; /* a real path to an editor's Str*; may be NULL */
} UndoRequest;

/* An open file, which the editor restores. */
typedef struct {
  Str path, original;
} OpenOriginal;

typedef struct {
  bool has_found_port; /* else there was none, or just files that an earlier undo kept */
  uint64_t time;       /* of that port */
  size_t restored;     /* files, with the open ones */
  VEC(OpenOriginal) open_files;
  ProblemVec kept; /* what stays ported, and why. Its originals stay on record */
  ProblemVec notes;
  ProblemVec failures; /* the next undo tries the same port again */
  bool has_earlier_port;
} UndoResult;

/*
 * Restores each file of the last port that the user has not changed, moved or deleted. Files that
 * an earlier undo kept come first if they can be restored now, and are no obstacle otherwise.
 */
UndoResult undo_last_port(Arena *arena, Str root, const UndoRequest *request);

/* Those of `roots` that hold the latest port which can be undone. It changes nothing. */
StrVec undo_choose_roots(Arena *arena, const StrVec *roots, const UndoRequest *request);

/* An editor has saved this real path, so the original that it was given can be forgotten. */
void undo_note_saved(Arena *arena, Str root, Str path);
