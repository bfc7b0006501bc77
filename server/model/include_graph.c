#include "model/include_graph.h"

static const FileSummary *resolve(const FileModel *file, const FileSummary *from, size_t include) {
  /* A mock or a copy of it somewhere in the tree is still HIP's runtime. */
  if (str_starts_with(from->includes.items[include].name, STR("hip/hip_runtime"))) return NULL;
  const FileSummary *summary =
      file->index ? file->index->resolve(file->index->self, from, include) : NULL;
  return summary && !summary->is_toolkit_copy ? summary : NULL;
}

typedef struct {
  FileModel *file;
  Map seen;
  IncludedVec postponed; /* conditional ones wait, as a plain way there may yet turn up */
} Search;

static void add_included(Search *search, Included included) {
  if (map_add(search->file->arena, &search->seen, included.summary->path))
    VEC_PUSH(search->file->arena, &search->file->included, included);
}

static void offer(Search *search, Included included, bool postpones) {
  if (!included.summary) return;
  if (included.is_conditional && postpones)
    VEC_PUSH(search->file->arena, &search->postponed, included);
  else
    add_included(search, included);
}

/* Adds `first` and all that it leads to. */
static void explore(Search *search, Included first, bool postpones) {
  FileModel *file = search->file;
  size_t next = file->included.len;
  for (offer(search, first, postpones); next < file->included.len; next++) {
    Included from = file->included.items[next];
    for (size_t i = 0; i < from.summary->includes.len; i++) {
      bool is_conditional = from.is_conditional || from.summary->includes.items[i].is_conditional;
      offer(search, (Included){resolve(file, from.summary, i), from.through, is_conditional},
            postpones);
    }
  }
}

void find_included_files(FileModel *file) {
  const FileSummary *summary = file->summary;
  assert(!file->resolved);
  Search search = {file};
  map_add(file->arena, &search.seen, summary->path);
  file->resolved = ARENA_ARRAY(file->arena, const FileSummary *, summary->includes.len);
  for (size_t i = 0; i < summary->includes.len; i++) {
    file->resolved[i] = resolve(file, summary, i);
    explore(&search, (Included){file->resolved[i], i, summary->includes.items[i].is_conditional},
            true);
  }
  VEC_EACH (const Included, included, &search.postponed) explore(&search, *included, false);
}

const Mapping *cuda_header(FileModel *file, size_t include) {
  assert(include < file->summary->includes.len);
  if (file->resolved[include]) return NULL;
  const Mapping *row =
      find_row(file->arena, file->options, file->summary->includes.items[include].name);
  return row && row->kind == MAPPING_HEADER ? row : NULL;
}
