/* Leads from a call into the project's function or macro, and from a function to its calls. */
#pragma once

#include "rules/flow/flow.h"

typedef VEC(const FlowRoutine *) FlowRoutineVec;

/* The live definitions of that name within the question's reach, whatever their scope. */
FlowRoutineVec flow_routines_named(FlowFile *file, Str name);

/* The constructors and the destructor of a class that are defined within the question's reach. */
FlowRoutineVec flow_special_members(FlowFile *file, Str class_name);

/* The function or function-like macro that holds the token; else NULL. */
const FlowRoutine *flow_routine_around(FlowFile *file, TokenId id);

static inline bool is_destructor(const FlowRoutine *routine) {
  return is_preceded_by(routine->file->source, routine->name, TOK_TILDE);
}

/* A call or a launch. `hipLaunchKernelGGL(kernel, …)` counts as a call of the kernel. */
typedef struct {
  FlowSpan whole; /* from the name to the closing parenthesis; none if the name is not called */
  SpanVec arguments;
  SpanVec configuration; /* of a launch: grid, block and so on */
} FlowCall;

FlowCall flow_call(FlowSpan name);

static inline FlowSpan flow_argument(const FlowCall *call, size_t index) {
  return index < call->arguments.len ? flow_span(call->whole, call->arguments.items[index])
                                     : (FlowSpan){0};
}

/* The name of the kernel of each launch in the file, in either syntax. */
TokenVec launched_kernels(Arena *arena, const Source *source);

/* The name that is called with `argument` as a whole argument, and its index; else none. */
FlowSpan flow_callee_of(FlowSpan argument, size_t *index);

/* The body of each definition that the call at `name` may run, with a frame for that call. */
FlowSpanVec flow_bodies(FlowSpan name);

/* The same, if there is just one; else none. */
FlowSpan flow_body(FlowSpan name);

/* The routine's body, as run from `call`, with no arguments. None if calls are nested too deeply.
 */
FlowSpan flow_enter(const FlowRoutine *routine, FlowSpan call);

/* The names of the calls of `routine`, within the question's reach. */
FlowSpanVec flow_callers(const FlowRoutine *routine);

/* The token that declares the parameter; 0 if it has no name, or there is none at `index`. */
TokenId parameter_name(const FlowRoutine *routine, size_t index);

/* Whether the parameter is a macro's, or a reference through which the argument can change. */
bool parameter_is_alias(const FlowRoutine *routine, size_t index);

/* The uses of a parameter in `body`, which flow_bodies() has given. */
FlowSpanVec flow_parameter_uses(FlowSpan body, size_t index);

/* Says whether a name is the one that is looked for. `context` is the caller's. */
typedef bool FlowTest(FlowSpan name, void *context);

/* The first live name in `code`, or in what that calls, which passes the test; else none. */
FlowSpan flow_find(FlowSpan code, FlowTest *test, void *context);
