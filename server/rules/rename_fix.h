/* What the rules about CUDA's names share. */
#pragma once

#include "rules/context.h"

/* A finding on the name, which is also its subject. */
Finding *report_name(RuleContext *cx, const CudaName *name, Severity severity, Str message);

/* Adds the edit that writes the HIP name, and what that name requires. */
void fix_rename(RuleContext *cx, Fix *fix, const CudaName *name);

/* "Replace with hipMalloc". */
Str rename_title(RuleContext *cx, const Mapping *row);

/* Whether fix_rename() changes anything: `cub::Sum` keeps its last part. */
bool rename_changes(const RuleContext *cx, const CudaName *name);

/* In an #if or #ifdef, where a name that HIP lacks is no error. */
bool is_in_condition(const RuleContext *cx, TokenId name);

/* Why the target lacks the row's HIP name, in a sentence; empty when it has it. */
Str why_unavailable(RuleContext *cx, const Mapping *row);

/* False for one of hipls's own, and for one that may be all that marks a branch as AMD's. */
bool can_drop_include(const RuleContext *cx, size_t include);
