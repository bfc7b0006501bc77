/* Finds the places where a file depends on the number of lanes, and decides for each call group. */
#pragma once

#include "rules/warps/analysis/cross_file.h"
#include "rules/warps/analysis/warp_model.h"
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/frames.h"
#include "rules/warps/flow/warp_functions.h"

typedef enum {
  /* What changes with the wavefront. */
  WARP_USE_CALL,
  WARP_USE_WARP_SIZE,
  WARP_USE_HOST_FIELD, /* prop.warpSize */
  WARP_USE_HOST_QUERY, /* the attribute */
  WARP_USE_LIBRARY,    /* CUB with its default width */
  /* What does not. */
  WARP_USE_ARITHMETIC, /* & 31, WARP_SIZE, shared[32], a launch of 32 threads */
  WARP_USE_MASK,       /* a set of lanes in 32 bits */
} WarpUseKind;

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
} LaneEdit;

typedef struct {
  WarpUseKind kind;
  Span span;
  uint32_t node;
  /* Unused for WARP_USE_CALL and WARP_USE_WARP_SIZE; empty for a use that only needs its edit. */
  Str message;
  LaneEdit keep;   /* to keep 32 lanes; of all but WARP_USE_CALL */
  LaneEdit follow; /* to follow the wavefront; likewise */
  bool cannot_follow;
  bool is_wrong_if_wide; /* even in code that knows of 64 lanes */

  /* Of WARP_USE_CALL. */
  const WarpFunction *function;
  Call call;
  MaskKind mask;
  bool hides_mask; /* neither its width nor its value is visible */
  bool has_width;
  bool has_narrow_width; /* its width is at most 32, so the code around it does not matter */
} WarpUse;

typedef enum {
  LANES_LEAVE,  /* HIP that follows the wavefront */
  LANES_KEEP,   /* CUDA: it means warps of 32 */
  LANES_UNSURE, /* seems to mean warps of 32, but is HIP, or has a warp size from elsewhere */
  LANES_MIXED,  /* written for 64 lanes, with parts that are not */
} LaneDecision;

typedef struct {
  unsigned traits;
  bool cannot_follow;
  bool has_32; /* somewhere, whatever it counts */
  LaneDecision decision;
  Str unported; /* the path of a header, not yet ported, whose warp functions it calls */
} CallGroup;

typedef struct WarpUses {
  RuleContext *cx;
  CallGraph graph;
  ExportVec exports;
  Divergence divergence;
  const Rule *last_asker; /* of `divergence` */
  bool is_hip;            /* see means_wavefronts() */
  bool mentions_hip;      /* which CUDA code does too, once a fix has been applied */
  VEC(WarpUse) uses;      /* by position, once all are found */
  CallGroup *call_groups; /* by the head of each */
  uint8_t *origins;       /* of each token that declares a local: see value_origin.h */
  uint8_t *by_name;       /* of each symbol, once asked for: see value_origin.c */
  uint8_t *lane_counts;   /* likewise: see counts_lanes() */
} WarpUses;

/* Computed once for each analysis, in its arena; never NULL. Claims the names of its uses. */
WarpUses *warp_uses_of(RuleContext *cx);

/* Shared by the rules, each of which gets its own share of work. Never NULL. */
Divergence *divergence_of(RuleContext *cx);

static inline CallGroup *warp_use_group(WarpUses *self, const WarpUse *warp_use) {
  return &self->call_groups[call_graph_head(&self->graph, warp_use->node)];
}

/* Whether the use needs a finding or an edit where wavefronts have 64 lanes. */
bool warp_use_needs_attention(WarpUses *self, const WarpUse *warp_use);

/* Whether a use of warpSize is where the language requires a constant. */
bool needs_constant(const Source *source, TokenId id);

/* Whether `word` comes before `id` in its statement, other than straight after `if`. */
bool statement_has_before(const Source *source, TokenId id, const char *word);

/* For the steps of warp_uses_of(). The result is valid until the next use is added. */
WarpUse *warp_uses_add(WarpUses *self, WarpUseKind kind, Span span);

/* By its name a shuffle or a ballot, but declared in no header that hipls found. */
bool is_unseen_wrapper(RuleContext *cx, Str name);

/* The steps of warp_uses_of(). Each adds the uses of its kind. */
void find_warp_calls(WarpUses *self);
void find_cub_uses(WarpUses *self);
void find_lane_arithmetic(WarpUses *self);
void find_host_uses(WarpUses *self);
