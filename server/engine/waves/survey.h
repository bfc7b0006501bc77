/* Finds the places where a file depends on the number of lanes, and judges each family of units. */
#pragma once

#include "engine/waves/exports.h"
#include "engine/waves/functions.h"
#include "engine/waves/units.h"

typedef enum {
  /* What changes with the wavefront. */
  SITE_CALL,
  SITE_WARP_SIZE,
  SITE_HOST_FIELD, /* prop.warpSize */
  SITE_HOST_QUERY, /* the attribute */
  SITE_LIBRARY,    /* CUB with its default width */
  /* What does not. */
  SITE_ARITHMETIC, /* & 31, WARP_SIZE, shared[32], a launch of 32 threads */
  SITE_MASK,       /* a set of lanes in 32 bits */
} SiteKind;

typedef enum {
  MASK_NONE,
  MASK_NARROW,  /* 32 bits, which HIP refuses */
  MASK_WIDENED, /* 0xffffffffull: 64 bits, 32 lanes */
  MASK_WIDE,
} MaskKind;

/* One edit, and the support piece that it needs, if any. No text: nothing has to change. */
typedef struct {
  Range range;
  Str text;
  const char *piece;
} Change;

typedef struct {
  SiteKind kind;
  Span span;
  uint32_t unit;
  Str message; /* of all but SITE_CALL and SITE_WARP_SIZE; empty for one that only needs its edit */
  Change keep; /* to keep 32 lanes; of all but SITE_CALL */
  Change follow; /* to follow the wavefront; likewise */
  bool cannot_follow;
  bool is_wrong_if_wide; /* even in code that knows of 64 lanes */

  /* Of SITE_CALL. */
  const WarpFunction *function;
  Call call;
  MaskKind mask;
  bool hides_mask; /* neither its width nor its value is in sight */
  bool has_width;
  bool stands_alone; /* its width is at most 32, so it means the same in any company */
} Site;

typedef enum {
  VERDICT_LEAVE, /* HIP that follows the wavefront */
  VERDICT_KEEP,  /* CUDA: it means warps of 32 */
  VERDICT_DOUBT, /* seems to mean warps of 32, but is HIP, or has a warp size from elsewhere */
  VERDICT_MIXED, /* written for 64 lanes, with parts that are not */
} Verdict;

typedef struct {
  unsigned traits;
  bool cannot_follow;
  bool has_32; /* somewhere, whatever it counts */
  Verdict verdict;
  Str unported; /* the path of a header whose warp functions it uses, and which a port will change
                 */
} Family;

typedef struct Survey {
  Context *cx;
  Units units;
  ExportVec exports;
  bool is_hip;
  VEC(Site) sites;   /* by position, once the survey is done */
  Family *families;  /* by the head of each */
  uint8_t *origins;  /* of each token that declares a local: see flow.h */
  uint16_t *by_name; /* of each symbol, once asked for: see flow.c */
} Survey;

/* Made once for each analysis. Claims the names of its sites. */
Survey *survey_of(Context *cx);

static inline Family *site_family(Survey *self, const Site *site) {
  return &self->families[units_head(&self->units, site->unit)];
}

/* Whether the site needs a word or an edit where wavefronts have 64 lanes. */
bool site_is_in_question(Survey *self, const Site *site);

/* Whether a use of warpSize stands where the language wants a constant. */
bool needs_constant(const Source *source, TokenId id);

bool statement_has_before(const Source *source, TokenId id, const char *word);

/* For the steps of the survey. The result is valid until the next site is added. */
Site *survey_add(Survey *self, SiteKind kind, Span span);

/* By its name a shuffle or a ballot, but declared in no header that hipls found. */
bool is_unseen_wrapper(Context *cx, Str name);

void survey_calls(Survey *self);
void survey_library(Survey *self);
void survey_arithmetic(Survey *self);
void survey_host(Survey *self);
