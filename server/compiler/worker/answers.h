/*
 * What a worker can be asked. Each writes the members of its result. A place is {file, start, end,
 * line}, in bytes of the text that libclang was given; `offset` is in the unit's own file.
 */
#pragma once

#include "compiler/worker/unit.h"

typedef void Answer(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out);

/* {assembly, meaning}, both optional, gives {diagnostics, includes, skipped} and those two. */
Answer answer_diagnostics;

/* The member `assembly`: the place of each `asm` statement that code for the GPU reaches. */
void put_gpu_assembly(Arena *arena, const Unit *unit, JsonWriter *out);

/* The member `meaning`; see compiler/meaning/fact_kinds.h. */
void put_meaning(Arena *arena, const Unit *unit, bool is_cuda, JsonWriter *out);

/* {names: [{file, start}]} gives {declarations}: a place for each, which is empty if unknown. */
Answer answer_declarations;

/* {offset} gives {name, text, type, canonicalType, value, comment, declaration, definition,
 * isGlobal, isExternal}. */
Answer answer_symbol;

/* The same, and {references}. */
Answer answer_references;

/* {offset, prefix} gives {items, isIncomplete}. */
Answer answer_completion;

/* {offset} gives {signatures: [{label, parameters, comment}]}. */
Answer answer_signatures;
