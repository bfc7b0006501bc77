/* What a rule sees while it checks a file, and how it reports. A rule includes just this. */
#pragma once

#include "base/strbuf.h"
#include "edits/rule.h"
#include "engine/analysis.h"
#include "syntax/evaluate.h"
#include "syntax/query.h"

/* A file that the analysed one includes, directly or not. */
typedef struct {
  const FileSummary *summary;
  size_t through;      /* the analysed file's own include that leads there */
  bool is_conditional; /* an #if stands on every way there */
} Included;

typedef VEC(Included) IncludedVec;

/* A use of one of CUDA's names that is not the project's own, nor kept for NVIDIA. */
typedef struct {
  TokenId token; /* of `cub::BlockReduce`, the last */
  const Mapping *row;
} CudaName;

typedef struct {
  const Declared *fact;
  bool is_here;        /* in the analysed file, so that Fact.token can be used */
  bool is_conditional; /* in its file, or on the way there */
} Visible;

typedef VEC(Visible) VisibleVec;

struct Context {
  Arena *arena;
  Str path;
  FileKind kind;
  const Source *source;
  const Options *options;
  ParsedFile parsed;
  const FileSummary *summary;
  const Index *index;           /* may be NULL */
  const FileSummary **resolved; /* for each of outline->includes: the project's file, or NULL */
  IncludedVec included;
  VEC(CudaName) names; /* the code's in order, then the directives' */
  const Placement *placement;
  HeaderStyle *header_style; /* or NULL */
  const Rule *rule;          /* the one that is running */
  FindingVec findings;       /* so far */

  /* Private. */
  struct SymbolInfo **symbol_infos;
  struct WarpUses *warp_uses; /* see waves/survey.h */
  Map lookup_visible, constants;
  bool *claimed, *compiler_says_own;
  uint32_t group_count;
  struct Exit *exit; /* see file_limits.h */
};

/* Reporting. Findings in code that is kept for NVIDIA, or silenced, are dropped afterwards. */

Finding *report(Context *cx, Severity severity, Range range, const char *format, ...)
    PRINTF_LIKE(4);
Finding *report_text(Context *cx, Severity severity, Range range, Str message);
void add_related(Context *cx, Finding *finding, Range range, Str message);

/* The first fix of a finding is the one for bulk use, unless the rule says otherwise. */
Fix *add_safe_fix(Context *cx, Finding *finding, Str title);
Fix *add_review_fix(Context *cx, Finding *finding, Str title, Str check);

static inline uint32_t new_group(Context *cx) { return ++cx->group_count; }

/* Edits borrow their text. */
void fix_replace(Arena *arena, Fix *fix, Range range, Str text);
void fix_insert(Arena *arena, Fix *fix, uint32_t offset, Str text);

/* In `pattern`, "$0" and so on stand for the `count` ranges of `kept`; see Edit. */
void fix_rewrite(Arena *arena, Fix *fix, Range range, Str pattern, const Range *kept, size_t count);

/* The same for one range that is kept whole: "(void *)($0)". */
void fix_wrap(Arena *arena, Fix *fix, Range range, Str pattern);

/* Also takes the blanks after `range`, or its lines if nothing else stands on them. */
void fix_delete(Arena *arena, Fix *fix, Str text, Range range);

void fix_delete_directive(Arena *arena, Fix *fix, const Source *source, const Directive *directive);

/* Takes an argument out of its list, with a comma. */
void fix_delete_argument(Arena *arena, Fix *fix, const Source *source, const SpanVec *arguments,
                         size_t index);

/* Whether `span` can be put under an #if: it is no part of a macro, and splits no other #if. */
bool can_keep_for_nvidia(const Source *source, Span span);

/* Puts `span` under an #ifndef of `macro`. */
void fix_keep_from(Arena *arena, Fix *fix, const Source *source, Span span, const char *macro);

static inline void fix_keep_for_nvidia(Arena *arena, Fix *fix, const Source *source, Span span) {
  fix_keep_from(arena, fix, source, span, "__HIP_PLATFORM_AMD__");
}

void fix_require(Arena *arena, Fix *fix, RequirementKind kind, Str name, uint32_t needed_at);

/* Says that a rule has dealt with a name or header name, so that later rules pass over it. */
static inline void claim(Context *cx, TokenId id) { cx->claimed[id] = true; }
static inline bool is_claimed(const Context *cx, TokenId id) { return cx->claimed[id]; }
void claim_span(Context *cx, Span span);

/* False if the user has switched the finding off or silenced it. It reads every comment. */
bool will_be_shown(Context *cx, const Finding *finding);

/* Whose name it is (ownership.c). */

/* Declared by the project, as far as that use can see; or a member, or a macro's parameter. */
bool is_own_name(Context *cx, TokenId name);

/* A use that means the toolkit's name, in code that is hipls's to port, and not yet claimed. */
bool is_toolkit_use(Context *cx, TokenId name);

/* Whether the name is being declared or #defined here. */
bool is_declaration(Context *cx, TokenId name);

/* The declaration that a name inside a function refers to, if a parameter or local; else 0. */
TokenId local_declaration_of(Context *cx, TokenId name);

/* What the project knows (facts.c). */

/* From this file first, then from those that it includes. */
VisibleVec lookup_declared(Context *cx, Str name);

/* The macro's definition, if all that are visible agree; else NULL. */
const Declared *macro_named(Context *cx, Str name);

/* Whether some visible definition of the macro leads to one of the space-separated `words`. */
bool macro_mentions(Context *cx, Str name, const char *words);

/* The value of an integer expression, through the project's macros and constants. */
Value constant_value(Context *cx, Span expression);

/* Whether this file or one that it includes says `using namespace …name`. */
bool uses_namespace(const Context *cx, Str name);

/* The namespace that a name stands for, through any alias: "cg" gives "cooperative_groups". */
Str namespace_named(Context *cx, TokenId name);

/* FunctionFlag, also as the project's macros spell them. */
unsigned function_flags(Context *cx, const Function *function);

/* The same for the function or device lambda around a token; 0 in host code and in macros. */
unsigned flags_around(Context *cx, TokenId id);

static inline bool in_device_code(Context *cx, TokenId id) {
  return (flags_around(cx, id) & (FUNCTION_KERNEL | FUNCTION_DEVICE)) != 0;
}

/* Whether the file uses the GPU, or will once a port has brought HIP's headers into it. */
bool is_gpu_code(const Context *cx);

/* Whether the target may be a ROCm before `version`. */
static inline bool targets_before(const Context *cx, Version version) {
  return cx->options->rocm.version < version;
}

/* The row of a header that is CUDA's and not the project's; else NULL. */
const Mapping *cuda_header(Context *cx, size_t include);

static inline const Directive *include_directive(const Context *cx, size_t include) {
  return &cx->source->directives.items[cx->summary->includes.items[include].directive];
}

/* The steps of analyze(). */
void context_find_included(Context *cx);
void context_find_names(Context *cx);
