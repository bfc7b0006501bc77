/* The PTX statements of one function or macro, which may hand on a carry or a register. */
#pragma once

#include "rules/ptx/statement.h"

typedef struct {
  InlinePtx *first, *end;
  PtxScope scope;
  bool shares_state; /* through locals at the top of `first->body` */
  bool keeps_carry_in_memory;
} StatementGroup;

typedef VEC(StatementGroup) RunVec;

/* Every PTX statement of the file, translated. */
RunVec runs_find(RuleContext *cx);

/* Whether the statement's fix is one with those of the others that share state. */
bool run_binds(const StatementGroup *run, const InlinePtx *ptx);

/* The locals that those statements share. */
StrVec run_declarations(Arena *arena, const StatementGroup *run);
