/* What other files may know of a file, and how the engine reaches the project's index. */
#pragma once

#include "base/map.h"
#include "model/parsed_file.h"
#include "syntax/declared_type.h"

typedef struct {
  Str name;           /* with forward slashes; see also plain_header_name() */
  Str written;        /* as written in the directive */
  Str ported;         /* the HIP header that replaces it, or that it is; else empty */
  uint32_t directive; /* an index into Source.directives */
  bool is_quoted;
  bool is_conditional;
} SummaryInclude;

typedef enum {
  DECLARED_IN_SCOPE, /* outside any function */
  DECLARED_BY_USING, /* a name of CUDA's that a `using` or a macro may have made a member */
  DECLARED_BY_RULE,  /* whatever a rule records; its name starts with the rule's code */
} DeclaredKind;

typedef struct Declared {
  DeclaredKind kind;
  DeclarationKind declares;
  Str scope;      /* the namespace or class; empty at file scope */
  Str value;      /* the body of a macro, the initialiser of a constant, what an alias names */
  Str parameters; /* of a function or macro, with their parentheses */
  Type type;      /* of a variable, of what a function returns, or that an alias names */
  uint8_t least_arguments, most_arguments;
  uint8_t function_flags; /* FunctionFlag */
  bool is_member;
  bool is_conditional;
  bool is_redeclaration;       /* of CUDA's own: `typedef struct CUstream_st *cudaStream_t` */
  TokenId token;               /* the name, in its own file */
  const struct Declared *next; /* of the same name */
} Declared;

/* Code that is kept for NVIDIA leaves no trace here. */
typedef struct FileSummary {
  Str path;
  VEC(SummaryInclude) includes;
  Map declarations;            /* name to const Declared* */
  StrVec used_namespaces;      /* the last part of each `using namespace` */
  StrVec needed_macros;        /* see Mapping.macro */
  bool uses_gpu;               /* has device syntax, or a name or header of CUDA */
  bool is_toolkit_copy;        /* one of NVIDIA's headers, kept in the project */
  bool includes_compat_header; /* of the header style; the index sets it */
  void *index_entry;           /* for the index's own use */
} FileSummary;

/* What Rule.add_to_summary gets. */
typedef struct SummaryWriter {
  Arena *arena;
  const ParsedFile *parsed;
  FileSummary *summary;
} SummaryWriter;

typedef void SummaryHook(SummaryWriter *writer);

/* Copies what it needs of `parsed`, and calls `record_more` last. Never returns NULL. */
FileSummary *summary_make(Arena *arena, Str path, const ParsedFile *parsed,
                          SummaryHook *record_more);

/* Copies `name` and `value`. Returns the record, never NULL, for the caller to fill in further. */
Declared *summary_record(SummaryWriter *writer, DeclaredKind kind, Str name, Str value,
                         TokenId token);

/* The macro that must come before HIP's headers for `row` in the target; else empty. */
Str row_needed_macro(const Mapping *row, const Options *options);

typedef enum {
  INCLUDE_SOUND,     /* or it may well name a library's header, or a generated one */
  INCLUDE_MISSPELT,  /* only Windows finds the file, which `spelling` names rightly */
  INCLUDE_AMBIGUOUS, /* it differs only in case from both `spelling` and `rival` */
  INCLUDE_MISSING,
} IncludeFault;

typedef struct {
  IncludeFault fault;
  Str spelling, rival;
} IncludeCheck;

/* `written` with a slash for each run of backslashes. Borrows `written` if it has none. */
Str with_forward_slashes(Arena *arena, Str written);

/* Whether `path` ends in `written`, letter for letter, apart from any leading "./" and "../". */
bool is_spelt_as(Str path, Str written);

typedef VEC(const Source *) SourceVec;

/* The project index, as the engine sees it. What it returns lasts as long as the analysis runs. */
typedef struct {
  void *self;

  /* The project's file that one of the includes of `from` names; NULL for any other header. */
  const FileSummary *(*resolve)(void *self, const FileSummary *from, size_t include);

  /* The text of each other file of the project in which `word` occurs. Slow: for rare cases. */
  StrVec (*files_with)(void *self, Arena *arena, Str word, Str except_path);

  /* Optional. Looks for INCLUDE_MISSING, which is slow, only if `seeks_missing`. */
  IncludeCheck (*check_include)(void *self, Arena *arena, Str from, const SummaryInclude *include,
                                bool seeks_missing);

  /* Optional. The text of one of the project's files; empty if it cannot be read. */
  Str (*text_of)(void *self, Arena *arena, Str path);

  /* Optional. The absolute path of each source file of the project, in order. */
  StrVec (*source_paths)(void *self);

  /* Optional. Like `files_with`, but parsed. `known`, in `arena`, keeps each for the next call. */
  SourceVec (*sources_with)(void *self, Arena *arena, Map *known, Str word, Str except_path);
} Index;
