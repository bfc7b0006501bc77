/* The PTX statements of one function or macro, which may pass on a carry or a register. */
#pragma once

#include "rules/ptx/statement.h"

typedef struct {
  InlinePtx *first, *end;
  PtxScope scope;
  bool shares_state; /* through locals at the top of `first->body` */
  bool keeps_carry_in_memory;
} StatementGroup;

typedef VEC(StatementGroup) StatementGroupVec;

/* Every PTX statement of the file, translated, in the order of the text and in the rule's arena. */
StatementGroupVec statement_groups_find(RuleContext *cx);

/* Whether the statement shares state with others of its group, so that their fixes go together. */
bool shares_with_group(const StatementGroup *group, const InlinePtx *ptx);

/* The locals that those statements share. */
StrVec group_declarations(Arena *arena, const StatementGroup *group);
