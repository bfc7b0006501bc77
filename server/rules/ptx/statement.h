/* One statement of inline PTX in a file, and what AMD gets in its place. */
#pragma once

#include "rules/ptx/asm_statement.h"

typedef struct {
  AsmStatement statement;
  PtxProgram program; /* in a macro, as its first use makes it */
  StrVec parameters;  /* those of its macro that the text depends on */
  MacroUses uses;     /* of that macro, when the text or a constraint depends on them */
  bool is_readable;
  TokenId body; /* the outermost brace around it within its function or macro, or 0 */
  Translation translation;
} InlinePtx;

/*
 * Fills in `*ptx`, except for `translation`. False unless this is PTX that an AMD build compiles.
 */
bool inline_ptx_at(RuleContext *cx, TokenId keyword, bool in_gpu_file, InlinePtx *ptx);

/* Sets `translation`; see ptx_translate(). */
void inline_ptx_translate(RuleContext *cx, InlinePtx *ptx, PtxScope *scope, bool shares_state);
