/* The inside of a Project: a summary of each file that is included. Private to this folder. */
#pragma once

#include "model/file_summary.h"
#include "project/files/lock.h"
#include "project/index/dependencies.h"
#include "project/index/include_resolver.h"
#include "project/index/queries.h"
#include "project/index/word_index.h"

#include <stdatomic.h>

typedef struct Entry Entry;
typedef struct Prefilter Prefilter;

/* Where one include leads; valid while `generation` is the project's. */
typedef struct {
  _Atomic(Entry *) target;
  _Atomic uint32_t generation;
} Link;

/* A file that some other includes, or that is open in an editor. */
struct Entry {
  Str path;
  Str buffer; /* borrowed; `.ptr` is NULL when the disk counts */
  _Atomic(const FileSummary *) summary;
  Arena arena; /* holds the summary and the links */
  Link *links;
  const Prefilter *prefilter;  /* under the lock; in Project.memos */
  uint64_t stamp, text_digest; /* of the file, and of what the summary was made of */
};

struct Project {
  Arena arena;
  Str root;
  const Settings *settings;
  uint64_t settings_stamp;
  uv_mutex_t lock; /* over the arena, the locator and the entries */
  Locator locator;
  Arena memos;         /* holds the prefilter results and `ptx_notes`, which any change voids */
  Map ptx_notes;       /* macro to Str* */
  bool *needs_rocprim; /* in `memos`; NULL until a build file asks */
  uv_mutex_t words_lock;
  WordIndex words; /* of project_files(), from the first search on */
  Map entry_by_path;
  VEC(Entry *) entries;
  StrVec lent; /* the paths of the entries that have a buffer */
  uint32_t generation;
  DependencyLog *log; /* or NULL. Whatever gives an analysis a fact of another file notes it here */
};

/* Needs the lock, or the project to itself. */
Entry *index_entry(Project *self, Str path);

/* The file that an #include in `from` names; NULL if it is not the project's. */
Entry *index_locate(Project *self, Str from, Str name, bool is_quoted);

/* For Index.check_include. */
IncludeCheck index_check_include(void *project, Arena *arena, Str from,
                                 const SummaryInclude *include, bool seeks_missing);

/* For Index.resolve. */
const FileSummary *index_resolve(void *project, const FileSummary *from, size_t index);

/* The summary of `path`, made of `parsed` if there is none yet. NULL if it is of another text. */
const FileSummary *index_share_summary(Project *self, Str path, const ParsedFile *parsed);
