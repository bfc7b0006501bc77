/* A name's row of the tables in words, for hovers and look-ups. */
#pragma once

#include "model/options.h"
#include "protocol/markup.h"

/* Leaves out what the diagnostics beside it have `said`, which may be everything. */
void describe_cuda_name(Markup *out, const Mapping *row, const Options *options, Str said);

/* The way back. False, having written nothing, if no row leads to `name`. */
bool describe_hip_name(Markup *out, Str name, const Options *options);
