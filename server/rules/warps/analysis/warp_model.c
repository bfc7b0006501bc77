#include "rules/warps/analysis/warp_model.h"

#include "base/path.h"
#include "edits/hipls_comments.h"

/* Its value is "cuda" or "hip". A file whose own text shows neither has none. */
#define DIALECT_RECORD "wave-size dialect"

bool summary_mentions_hip(const FileSummary *summary, const ParsedFile *parsed) {
  if (str_is(path_extension(summary->path), "hip")) return true;
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (is_hip_header(include->name)) return true;
  for (size_t i = 0; i < parsed->source->branches.len; i++)
    if (parsed->vendor_branches[i].is_for_amd) return true;
  VEC_EACH (const Symbol, symbol, &parsed->source->symbols)
    if (symbol->first_use && looks_like_hip(symbol->name)) return true;
  return false;
}

static bool is_cuda_include(const SummaryInclude *include) {
  return include->ported.len && !str_eq(include->ported, include->name);
}

/* A name that a port still has to replace. */
static bool has_cuda_name(const SummaryWriter *writer) {
  const ParsedFile *parsed = writer->parsed;
  VEC_EACH (const uint32_t, index, &parsed->mapped) {
    const Symbol *symbol = &parsed->source->symbols.items[*index];
    if (!row_renames(parsed->rows[*index]) || map_get(&writer->summary->declarations, symbol->name))
      continue;
    for (TokenId use = symbol->first_use; use; use = parsed->source->tokens[use].link)
      if (is_compiled_use(parsed, use)) return true;
  }
  return false;
}

static bool says_its_dialect(Str path) { return str_in(path_extension(path), "cu cuh hip"); }

void warp_model_record(SummaryWriter *writer) {
  const FileSummary *summary = writer->summary;
  if (says_its_dialect(summary->path)) return;
  bool is_cuda = has_cuda_name(writer);
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    is_cuda |= is_cuda_include(include) && !include->is_conditional;
  if (is_cuda || summary_mentions_hip(summary, writer->parsed))
    summary_record(writer, DECLARED_BY_RULE, STR(DIALECT_RECORD),
                   is_cuda ? STR("cuda") : STR("hip"), 0);
}

/* Whether the nearest folder around `path` that has device sources below it has one of CUDA's. */
static bool is_among_cuda_sources(const FileModel *file, Str path) {
  if (!file->index || !file->index->source_paths) return false;
  StrVec paths = file->index->source_paths(file->index->self);
  for (Str folder = path_folder(path); folder.len > 1; folder = path_folder(folder)) {
    Str prefix = str_slice(path, 0, folder.len + 1);
    bool has_hip = false;
    size_t first = VEC_COUNT_BELOW(&paths, &prefix, compare_strs), at = first;
    for (; at < paths.len && str_starts_with(paths.items[at], prefix); at++) {
      Str extension = path_extension(paths.items[at]);
      if (str_in(extension, "cu cuh")) return true;
      has_hip |= str_is(extension, "hip");
    }
    if (has_hip || at - first == paths.len) break;
  }
  return false;
}

/* A port may have renamed the sources, or the project may keep its kernels in .cpp files. */
static bool project_keeps_warps(FileModel *file) {
  static const Str SIGNS[] = {STR_INIT("HIPLS_WARP_SIZE"), STR_INIT("hipls_shfl_sync"),
                              STR_INIT("hipls_ballot")};
  for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
    if (source_first_use(file->source, SIGNS[i]) ||
        (file->index &&
         file->index->files_with(file->index->self, file->arena, SIGNS[i], file->path).len))
      return true;
  return false;
}

static bool includes_only_hip(const FileModel *file) {
  bool includes_hip = false;
  VEC_EACH (const Included, included, &file->included)
    VEC_EACH (const SummaryInclude, include, &included->summary->includes) {
      if (is_cuda_include(include)) return false;
      includes_hip |= is_hip_header(include->name);
    }
  return includes_hip;
}

bool means_wavefronts(FileModel *file, const FileSummary *summary) {
  if (says_its_dialect(summary->path)) return str_is(path_extension(summary->path), "hip");
  const Declared *dialect = map_get(&summary->declarations, STR(DIALECT_RECORD));
  bool looks_hip = dialect                    ? str_is(dialect->value, "hip")
                   : summary == file->summary ? includes_only_hip(file)
                                              : means_wavefronts(file, file->summary);
  return looks_hip && !is_among_cuda_sources(file, summary->path) && !project_keeps_warps(file);
}

void mark_wavefront_comments(CallGraph *graph) {
  const Source *source = graph->parsed->source;
  MarkVec marks = marks_find(graph->arena, source, STR(WAVEFRONT_MARK));
  VEC_EACH (const Mark, mark, &marks) {
    uint32_t at = mark->comment.end;
    while (at < source->text.len) {
      const Range *comment = comment_at(source, at);
      if (!comment && !is_space(source->text.ptr[at]) && source->text.ptr[at] != '#') break;
      at = comment ? comment->end : at + 1;
    }
    TokenId next = source_token_at(source, at);
    if (next) call_graph_mark(graph, node_of(source, next), TRAIT_WIDE);
  }
}
