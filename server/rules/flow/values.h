/* What an expression certainly is. Each function takes "none" too. */
#pragma once

#include "model/spelled_types.h"
#include "rules/flow/variables.h"

/*
 * The expression that gives the value: past casts, variables that are set once, arguments,
 * constants, macros and functions of one `return`. It is `expression` if nothing can be followed.
 */
FlowSpan flow_value(FlowSpan expression);

/* One step of that; none if there is no further one. */
FlowSpan flow_value_step(FlowSpan expression);

/* The integer that it is. It knows `sizeof` of the plain types, and the limits of the integers. */
Value flow_number(FlowSpan expression);

/* Whether both lead to one variable or one number. */
bool flow_equal(FlowSpan a, FlowSpan b);

/* Its type, also where a template parameter or a macro's parameter stands for it. */
Type flow_type(FlowSpan expression);

/* The size of a number or a vector type in bytes; else 0. */
unsigned type_size(Type type);

/* What each `return` of a body gives; of a macro, the body itself if it is an expression. */
FlowSpanVec flow_results(FlowSpan body);

/* The value that a visible constant or a macro without parameters stands for; else none. */
FlowSpan flow_constant(FlowSpan name);
