/*
 * A file in the header style as an AMD build sees it. The guards that hipls writes, their NVIDIA
 * branches and the include of the header are blank to the parser, so that the rules meet what they
 * would in a plain port: half-ported code.
 */
#pragma once

#include "syntax/source.h"

#define AMD_MACRO "__HIP_PLATFORM_AMD__"
#define IF_AMD "#ifdef " AMD_MACRO
#define IF_NOT_AMD "#ifndef " AMD_MACRO
/* Of an #if whose condition differs: CHOICE_OPENING "(for AMD) : (for NVIDIA)". */
#define CHOICE_OPENING "defined(" AMD_MACRO ") ? "

typedef struct {
  const Source *source;  /* its text is the real one */
  RangeVec guards;       /* the outermost, in whole lines; in order */
  RangeVec amd_branches; /* of those, and of conditions; in order */
  uint32_t include_end;  /* of the first include of the header; UINT32_MAX if there is none */
} AmdView;

/* Borrows `text`. Never returns NULL. */
const AmdView *amd_view(Arena *arena, Str text);

/* The last of the ordered `ranges` that starts at or before `offset`; else NULL. */
const Range *range_before(const RangeVec *ranges, uint32_t offset);
