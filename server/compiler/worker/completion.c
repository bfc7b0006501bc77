/* Completion, and the signatures of the call around a position. */
#include "base/lines.h"
#include "base/word_match.h"
#include "compiler/worker/answers.h"

enum { MOST_ITEMS = 200, MOST_SIGNATURES = 32 };

/* LSP's CompletionItemKind. */
static int item_kind(enum CXCursorKind kind) {
  switch (kind) {
  case CXCursor_CXXMethod:
  case CXCursor_Destructor: return 2;
  case CXCursor_FunctionDecl:
  case CXCursor_FunctionTemplate: return 3;
  case CXCursor_Constructor: return 4;
  case CXCursor_FieldDecl: return 5;
  case CXCursor_VarDecl:
  case CXCursor_ParmDecl: return 6;
  case CXCursor_Namespace:
  case CXCursor_NamespaceAlias: return 9;
  case CXCursor_EnumDecl: return 13;
  case CXCursor_NotImplemented: return 14;
  case CXCursor_MacroDefinition: return 1;
  case CXCursor_EnumConstantDecl: return 12;
  default: return 7;
  }
}

typedef struct {
  StrBuf label;
  Str result;
  StrVec parameters;
} Spelling;

static void spell(Arena *arena, CXCompletionString string, Spelling *self) {
  for (unsigned i = 0; i < clang.getNumCompletionChunks(string); i++) {
    enum CXCompletionChunkKind kind = clang.getCompletionChunkKind(string, i);
    if (kind == CXCompletionChunk_Optional) {
      spell(arena, clang.getCompletionChunkCompletionString(string, i), self);
      continue;
    }
    Str text = take_string(arena, clang.getCompletionChunkText(string, i));
    if (kind == CXCompletionChunk_CurrentParameter || kind == CXCompletionChunk_Placeholder)
      VEC_PUSH(arena, &self->parameters, text);
    if (kind == CXCompletionChunk_ResultType)
      self->result = text;
    else
      strbuf_add(&self->label, kind == CXCompletionChunk_VerticalSpace ? STR(" ") : text);
  }
}

static Spelling put_spelling(Arena *arena, JsonWriter *out, CXCompletionString string) {
  Spelling self = {{arena}};
  spell(arena, string, &self);
  put_string(out, "label",
             str_format(arena, "%.*s%s%s", STR_ARG(self.result), self.result.len ? " " : "",
                        strbuf_str(&self.label).ptr));
  put_string(out, "comment", take_string(arena, clang.getCompletionBriefComment(string)));
  return self;
}

static CXCodeCompleteResults *complete(Unit *unit, const json_t *question, unsigned options) {
  const struct CXUnsavedFile *file = unit_file(unit, unit->path);
  uint32_t offset = (uint32_t)json_integer_value(json_at(question, "offset"));
  if (!file || offset > file->Length) return NULL;
  Arena scratch = {0};
  Lines lines = lines_index(&scratch, (Str){file->Contents, file->Length});
  uint32_t line = lines_find(&lines, offset), column = offset - lines.starts.items[line];
  arena_release(&scratch);
  return clang.codeCompleteAt(unit->parsed, unit->path.ptr, line + 1, column + 1, unit->files,
                              unit->file_count, options | CXCodeComplete_IncludeBriefComments);
}

typedef struct {
  const CXCompletionResult *result;
  Str name;
  unsigned rank;
} Candidate;

static int compare_candidates(const void *left, const void *right) {
  const Candidate *a = left, *b = right;
  return a->rank != b->rank ? compare_sizes(a->rank, b->rank) : str_compare(a->name, b->name);
}

static Str typed_text(Arena *arena, CXCompletionString string) {
  for (unsigned i = 0; i < clang.getNumCompletionChunks(string); i++)
    if (clang.getCompletionChunkKind(string, i) == CXCompletionChunk_TypedText)
      return take_string(arena, clang.getCompletionChunkText(string, i));
  return STR("");
}

void answer_completion(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  CXCodeCompleteResults *results = complete(unit, question, CXCodeComplete_IncludeMacros);
  Str prefix = json_str(json_at(question, "prefix"));
  VEC(Candidate) candidates = {0};
  for (unsigned i = 0; results && i < results->NumResults; i++) {
    CXCompletionString string = results->Results[i].CompletionString;
    Str name = typed_text(arena, string);
    WordMatch match = word_match(prefix, name);
    if (match == MATCH_NONE || clang.getCompletionAvailability(string) > CXAvailability_Deprecated)
      continue;
    unsigned rank = word_match_rank(match) + clang.getCompletionPriority(string);
    VEC_PUSH(arena, &candidates, (Candidate){&results->Results[i], name, rank});
  }
  VEC_SORT(&candidates, compare_candidates);

  put_bool(out, "isIncomplete", candidates.len > MOST_ITEMS);
  begin_array(out, "items");
  for (size_t i = 0; i < candidates.len && i < MOST_ITEMS; i++) {
    const Candidate *candidate = &candidates.items[i];
    if (i && str_eq(candidate->name, candidate[-1].name)) continue; /* an overload */
    begin_object(out, NULL);
    put_string(out, "name", candidate->name);
    put_int(out, "kind", item_kind(candidate->result->CursorKind));
    put_int(out, "rank", candidate->rank);
    put_spelling(arena, out, candidate->result->CompletionString);
    end_object(out);
  }
  end_array(out);
  if (results) clang.disposeCodeCompleteResults(results);
}

void answer_signatures(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  CXCodeCompleteResults *results = complete(unit, question, CXCodeComplete_SkipPreamble);
  begin_array(out, "signatures");
  for (unsigned i = 0, count = 0; results && i < results->NumResults; i++) {
    if (results->Results[i].CursorKind != CXCursor_OverloadCandidate || ++count > MOST_SIGNATURES)
      continue;
    begin_object(out, NULL);
    Spelling spelling = put_spelling(arena, out, results->Results[i].CompletionString);
    begin_array(out, "parameters");
    VEC_EACH (const Str, parameter, &spelling.parameters) put_string(out, NULL, *parameter);
    end_array(out);
    end_object(out);
  }
  end_array(out);
  if (results) clang.disposeCodeCompleteResults(results);
}
