/* Which variable a name means, and where that gets its values. */
#pragma once

#include "rules/flow/routines.h"

/* The token that declares the parameter or local, also as `Type name(…)`; else 0. */
TokenId flow_declaration(FlowFile *file, TokenId name);

/* Whether two names in one function are the same variable, or the same member of one. */
bool flow_same_variable(FlowFile *file, TokenId a, TokenId b);

/*
 * What the call that led here gives for the name: the argument of a parameter or a template
 * parameter, or the caller's own variable that a macro names. Else none.
 */
FlowSpan flow_bound_argument(FlowSpan name);

/* The nearest live use of the same variable before `name` in its function; else none. */
FlowSpan flow_previous_use(FlowSpan name);

typedef enum {
  SET_TO_VALUE,  /* `code` is the value */
  SET_BY_UPDATE, /* as by `+=`; `code` is the operand, or none */
  SET_BY_CALL, /* `code` is the name of a function with no body in reach, which gets its address */
  SET_BY_CALLER, /* `code` is the parameter's name */
} FlowSetting;

typedef struct {
  FlowSetting kind;
  FlowSpan code;
} FlowAssignment;

typedef VEC(FlowAssignment) FlowAssignmentVec;

/* What this one use of a variable sets it to, also inside the helpers and macros that get it. */
FlowAssignmentVec flow_assignments_at(FlowSpan use);

/*
 * The same for all the uses of the variable in the function around `name`. With `anywhere`, a
 * member or a global that is not set there is looked for by its name, within the question's reach.
 */
FlowAssignmentVec flow_assignments(FlowSpan name, bool anywhere);
