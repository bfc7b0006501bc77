/* Calls that do not fit their HIP equivalent as they stand, and that are known well enough to fix.
 */
#pragma once

#include "rules/rename_fix.h"

typedef struct {
  RuleContext *cx;
  const CudaName *name;
  Call call;
} CudaCall;

/* Reports the call and offers its fix, if it is one of those. */
bool repair_call(const CudaCall *self);

/* Reports the types that only such calls take, and that their fixes bring along. */
void repair_argument_types(RuleContext *cx);

/* An error on the callee's name that gives the row's note. */
Finding *report_misfit(const CudaCall *self);

/* Adds the edit that casts an argument, or changes the cast that it has. */
void fix_cast(RuleContext *cx, Fix *fix, Span argument, Str type);

/* `0`, `NULL` or `nullptr`, also in parentheses. */
bool is_null_pointer(const Source *source, Span expression);
