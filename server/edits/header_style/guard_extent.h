/* Where an #ifdef can go around an edit, and whether one is needed. */
#pragma once

#include "edits/header_style/style.h"

/* The whole lines around `range` that can be written twice, once for each vendor. */
Range guard_extent_around(const AmdView *view, Range range);

/* Of the conditionals that edits bring. */
typedef struct {
  size_t depth;
  bool adds_branch; /* to an #if that was there */
} Nesting;

/* `before`, after the conditional directives of `text`. */
Nesting nesting_after(Nesting before, Str text);

/* Whether `ported` has guards of its own, under which NVIDIA still gets `original`. */
bool keeps_code_for_nvidia(Arena *arena, Str original, Str ported);

/*
 * `ported` is what a plain port makes of an #if or #elif. Returns the directive, from its keyword
 * to the end of its condition, for both vendors; empty if `ported` serves both already.
 */
Str condition_for_both(Arena *arena, const Source *source, const Directive *directive, Str ported);
