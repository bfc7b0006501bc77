/*
 * The nodes are a file's functions and macros, and one more for all code outside them. What
 * is true of a node spreads to those that use it, and nodes that must agree on the width of a warp
 * form a group.
 */
#pragma once

#include "model/parsed_file.h"

typedef enum {
  TRAIT_SENSITIVE = 1,     /* unported, it works on as many lanes as the wavefront has */
  TRAIT_NARROW = 2,        /* has CUDA's 32-bit masks, or calls what keeps 32 lanes */
  TRAIT_WIDE = 4,          /* was written with 64 lanes in mind */
  TRAIT_FOLLOWS = 8,       /* uses another file's HIP code, which follows the wavefront */
  TRAIT_FOREIGN = 16,      /* uses another file's CUDA code, which a port keeps at 32 lanes */
  TRAIT_ASSUMES = 32,      /* its arithmetic takes a warp for 32 lanes */
  TRAIT_UNPORTED = 64,     /* has a call with a 32-bit mask that would span the wavefront */
  TRAIT_UNSEEN_CALL = 128, /* calls a shuffle or ballot from a header that hipls did not find */
  TRAIT_UNSEEN_SIZE = 256, /* takes the warp size from such a header */
} Trait;

typedef struct {
  Arena *arena;
  const ParsedFile *parsed;
  uint32_t count;
  uint16_t *traits;      /* of each node; NULL until the first is marked */
  uint16_t *name_traits; /* of each symbol: what its users have been told */
  uint32_t *name_nodes;  /* of each symbol: one more than a marked node of that name, or 0 */
  uint32_t *towards_head;
} CallGraph;

/* Borrows `parsed`. No node is marked, and each is a group of its own. */
CallGraph call_graph_make(Arena *arena, const ParsedFile *parsed);

/* The node that contains the token; less than CallGraph.count. */
uint32_t node_of(const Source *source, TokenId id);

/* Empty, and 0, for the node outside all others. */
Span node_tokens(const Source *source, uint32_t node);
TokenId node_name(const Source *source, uint32_t node);

/* Also marks and joins what uses the node, unless that is a kernel. */
void call_graph_mark(CallGraph *self, uint32_t node, unsigned traits);

/* The same for the users of a constant, or of something in another file. */
void call_graph_mark_users(CallGraph *self, Str name, unsigned traits);

/* Merges the groups of two nodes. */
void call_graph_join(CallGraph *self, uint32_t a, uint32_t b);

/* The node that represents the node's group. */
uint32_t call_graph_head(CallGraph *self, uint32_t node);

/* In code or in a macro's body, where an AMD build may compile it. */
bool is_compiled_use(const ParsedFile *parsed, TokenId id);
