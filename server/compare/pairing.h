/* Finds for each call of one run the same call in another. */
#pragma once

#include "recording/record.h"

#define NO_CALL SIZE_MAX

/* Each array is indexed by the run, and then by the call. */
typedef struct {
  size_t *partner[2]; /* NO_CALL for a call that has none */
  bool *is_needed[2]; /* it is a difference if this call has no partner */
} CallPairs;

/* Whether a call launches a kernel or a graph that both runs should have. */
bool is_own_launch(const RecordedCall *call);

/*
 * Launches pair by the kernel's name, in the order of each thread and stream, up to the first that
 * has no partner. Copies pair by the launches that use their memory.
 */
CallPairs pair_calls(Arena *arena, const RunRecord *first, const RunRecord *second);

/* NULL if it has none, or several: static variables of different files may share a name. */
const RecordedBuffer *buffer_labelled(const RecordedCall *call, Str label);
