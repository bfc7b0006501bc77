/*
 * Whether a file means CUDA's warps of 32 lanes or HIP's wavefronts. Fixes come in any order, so
 * the answer rests on what no fix changes, wherever the project has such a thing.
 */
#pragma once

#include "model/file_model.h"
#include "rules/warps/flow/call_graph.h"

/* A comment above a function or macro which says that it is written for whole wavefronts. */
#define WAVEFRONT_MARK "hipls-wavefront"

/* By its name, its includes, its branches or its words, the file knows of HIP. */
bool summary_mentions_hip(const FileSummary *summary, const ParsedFile *parsed);

/* For Rule.add_to_summary. */
void warp_model_record(SummaryWriter *writer);

/* `summary` is that of `file`, or of a file that it includes. */
bool means_wavefronts(FileModel *file, const FileSummary *summary);

/* Gives TRAIT_WIDE to each node under a WAVEFRONT_MARK. */
void mark_wavefront_comments(CallGraph *graph);
