/*
 * Finds the uses of the toolkit's names in either spelling, as a hazard outlives the port: in the
 * analysed file, and inside the helpers and macros that it calls.
 */
#pragma once

#include "rules/flow/values.h"

/*
 * HIP's spelling of a name, also behind a macro that stands for just that name. Any other name
 * gives itself, unless it is the project's own. Empty for that, and for any other token.
 */
Str flow_toolkit_name(FlowSpan name);

/* The same for the one name that an expression leads to, such as an enumerator. */
Str flow_toolkit_value(FlowSpan expression);

/* A FlowTest. `words`, a `const char *`, has HIP's spellings, separated by spaces. */
bool is_toolkit_word(FlowSpan name, void *words);

/* The names that a rule starts from. */
typedef struct {
  const char *key;   /* begins with the rule's code */
  const char *words; /* in both spellings, separated by spaces */
  FlowReach reach;
  const char
      *numbers; /* optional: parts of literals that count as words, for flow_watch_bodies() */
} FlowWatch;

/* For Rule.add_to_summary: records a header's functions and macros that lead to the words. */
void flow_watch_record(SummaryWriter *writer, const FlowWatch *watch);

/* The bodies of the analysed file's functions and macros that lead to the words, in order. */
SpanVec flow_watch_bodies(RuleContext *cx, const FlowWatch *watch);

/* The kernel's name of each launch in those bodies. */
TokenVec flow_watch_launches(RuleContext *cx, const FlowWatch *watch);

/* Returns what flow_report() gave, or NULL. It may be called for a trial, and must claim nothing
 * then. */
typedef Finding *FlowCheck(FlowSpan use);

/*
 * Checks each use of the words in the analysed file, and then each call that leads to one with its
 * own arguments. A call is reported only if the helper by itself shows no fault.
 */
void flow_watch_check(RuleContext *cx, const FlowWatch *watch, FlowCheck *check);
