/* What each CUDA name is called in HIP, and in which releases. Any thread may call these. */
#pragma once

#include "base/map.h"
#include "base/version.h"

typedef enum {
  MAPPING_FUNCTION,
  MAPPING_TYPE,
  MAPPING_ENUMERATOR,
  MAPPING_MACRO,
  MAPPING_VARIABLE,
  MAPPING_NAMESPACE, /* "cub", "thrust::cuda"; members are rows too: "cub::BlockReduce" */
  MAPPING_FIELD,     /* "cudaDeviceProp.l2CacheSize" */
  MAPPING_HEADER,    /* as written between the brackets: "cub/cub.cuh" */
  MAPPING_LINK,      /* as given to the linker: "-lcublas" */
} MappingKind;

typedef enum {
  FIT_EXACT,     /* a rename is the whole port */
  FIT_BEHAVIOUR, /* compiles once renamed, but may act differently: see the note */
  FIT_SIGNATURE, /* parameters or fields differ, so a rename alone can be wrong: see the note */
  FIT_OTHER_API, /* the nearest thing in another API: never a safe fix */
  FIT_UNNEEDED,  /* no equivalent, and none is needed: drop the header, link name or attribute */
} MappingFit;

/* One row. Its text is static, or borrowed from the MappingTable that it came from. */
typedef struct {
  Str cuda;
  Str hip; /* empty when there is no equivalent; equal to `cuda` when the name stays */
  Str roc; /* the roc* or MIOpen name, or empty */
  MappingKind kind;
  MappingFit fit;
  Str library, hip_library; /* for people: "cuBLAS", "hipBLAS" */
  Str header;               /* the HIP header that a user includes for it, or empty */
  Str cuda_signature, hip_signature;
  Str note; /* whole sentences; never empty when `hip` is, or when the fit is not exact */

  /* A macro to define before HIP's headers, in releases before `macro_until` (0: in all). */
  Str macro;
  Version macro_until;

  Version absent_until, first_seen; /* ROCm: the last release known to lack it, the first with it */
  Version last_seen, absent_from;   /* `absent_from` is set only for a name that ROCm removed */
  Version hip_deprecated;
  Version cuda_deprecated, cuda_removed;
  bool verified; /* against real ROCm headers */
  Str source;   /* how the row is known: compiled, headers, published, hipify, curated, announced or
                   installed */
  Str mismatch; /* how declarations differ; read it with mapping_next_mismatch() */
} Mapping;

/* The source of a row that the headers of the user's own ROCm have decided. */
#define SOURCE_INSTALLED "installed"

/* Whether `absent_from` rests on AMD's announcement alone. */
bool mapping_removal_is_announced(const Mapping *row);

/* The ROCm that a port is for. */
typedef struct {
  Version version;
  bool and_later; /* the port must also suit every later release */
} RocmTarget;

typedef enum {
  AVAILABLE,
  AVAILABILITY_UNCONFIRMED, /* between a release that lacks it and one that has it */
  AVAILABLE_LATER,          /* the target is too old */
  AVAILABLE_EARLIER,        /* removed in the target, or in a release that it must also suit */
  AVAILABLE_NEVER,          /* there is no equivalent */
} Availability;

Availability mapping_availability(const Mapping *row, RocmTarget target);

typedef enum {
  MISMATCH_COUNT,    /* the equivalent takes no call with `count` arguments */
  MISMATCH_TYPE,     /* in such a call, the argument at `place` has another type */
  MISMATCH_CONST,    /* or the same type, with `const` elsewhere */
  MISMATCH_ORDER,    /* such a call has its arguments in another order */
  MISMATCH_RESULT,   /* the equivalent returns another type */
  MISMATCH_OVERLOAD, /* it lacks a form for some types of argument */
  MISMATCH_FIELDS,   /* some fields are missing or renamed; each has a row */
  MISMATCH_LAYOUT,   /* only the first `count` fields lie in the same order */
  MISMATCH_TAG,      /* the equivalent is a typedef, so `struct` or `enum` may not precede it */
} MismatchKind;

typedef struct {
  MismatchKind kind;
  unsigned place, count; /* `place` counts from 1 */
  unsigned major;        /* the one major ROCm in which it holds, or 0 */
} Mismatch;

/* Takes from `rest`, which starts as Mapping.mismatch, the next that holds in `target`. */
bool mapping_next_mismatch(Str *rest, RocmTarget target, Mismatch *mismatch);

/* The first of a kind. `mismatch` may be NULL. */
bool mapping_has_mismatch(const Mapping *row, RocmTarget target, MismatchKind kind,
                          Mismatch *mismatch);

/* A project's view of the rows: its own additions, exemptions and choice of libraries. */
typedef struct MappingTable MappingTable;

/*
 * In all look-ups a NULL `table` means the built-in rows alone. A miss is cheap, as the engine asks
 * about every distinct identifier of a file.
 */
bool mapping_find(const MappingTable *table, Str cuda_name, Mapping *row);

/* The same, but where the usual equivalent is not in `target` and another spelling is, gives that
 * one. */
bool mapping_find_for(const MappingTable *table, Str cuda_name, RocmTarget target, Mapping *row);

typedef VEC(Mapping) MappingVec;

/* The way back: the rows that lead to `hip_name`, the most usual first. */
MappingVec mapping_find_by_hip(Arena *arena, const MappingTable *table, Str hip_name);

/* Every name's row, as mapping_find_for() gives it: the project's own first, then by library. */
MappingVec mapping_all(Arena *arena, const MappingTable *table, RocmTarget target);

/* Those of them that name a library to link. It is far quicker. */
MappingVec mapping_all_links(Arena *arena, const MappingTable *table, RocmTarget target);

/* False of nearly all names that have no row, at a fraction of the cost of a search. */
bool mapping_may_have(const MappingTable *table, Str cuda_name);

bool mapping_table_has_rows(const MappingTable *table);

/* The names of the rows of fields, such as "cudaResourceDesc.flags", whose last part is wanted. */
StrVec mapping_fields(Arena *arena, const MappingTable *table,
                      bool (*wants)(const void *self, Str member), const void *self);

typedef struct {
  Str cuda, hip;
} NamePair;

typedef VEC(NamePair) NamePairVec;

/* The names of the rows with FIT_BEHAVIOUR, also of those that a project hides or overrides. */
NamePairVec mapping_behaviour_pairs(Arena *arena, const MappingTable *table);

/* The CUDA and HIP names that `name` may be a slip for, the nearest first. */
StrVec mapping_near_misses(Arena *arena, const MappingTable *table, Str name, size_t most);

/* Whether `text` has only the characters of a name, a header or a link flag. */
bool mapping_is_name(Str text);

/* The words that the TSVs use: "function", "other-api". */
Str mapping_kind_name(MappingKind kind);
Str mapping_fit_name(MappingFit fit);

/*
 * Building a table. It lives in `arena`, and copies what it is given. Finish it on one thread;
 * after that any thread may read it.
 */
MappingTable *mapping_table_new(Arena *arena);

typedef struct {
  uint32_t line, column; /* from 1; the column counts bytes */
  Range range;           /* of the faulty cell */
  Str message;
} MappingProblem;

typedef VEC(MappingProblem) MappingProblemVec;

/* Adds the sound rows of a TSV, over earlier and built-in rows, and reports the others. */
MappingProblemVec mapping_table_add_tsv(MappingTable *self, Str text);

/* Hides a name from every look-up. A final `*` stands for any ending. */
void mapping_table_exempt(MappingTable *self, Str name);
bool mapping_is_exempt(const MappingTable *table, Str name);

/* Makes `hip` the roc* name in the libraries that have them, such as rocBLAS. */
void mapping_table_prefer_roc(MappingTable *self);

/* The headers of the ROCm that a port is for. Any thread may make the calls. */
typedef struct {
  Str root;
  Version version;
  bool (*has_header)(Arena *arena, Str root, Str header);
  /*
   * `words` maps words to bool*, which it sets for those that occur, outside comments, in the
   * folder of `main_header`. False when that header is not installed.
   */
  bool (*find_words)(Arena *arena, Str root, Str main_header, const Map *words);
} InstalledRocm;

/*
 * Lets those headers decide the built-in rows that have no equivalent, or only an announced one.
 * They are read when a look-up first meets such a row.
 */
void mapping_table_trust_installed(MappingTable *self, InstalledRocm rocm);
