/*
 * What an expression is in each thread of a block. A cell is a number, or stands for an unknown
 * one: equal cells are equal values, and adding a number to an unknown one keeps the difference.
 * So an unknown value still shows which threads share it, and an address shows what it points to.
 */
#pragma once

#include "syntax/token.h"

typedef int64_t Cell;

enum { WARP_LANES = 32, MOST_THREADS = 1024 };

/* `cells` has `count` items. It is NULL if each thread has `common`. */
typedef struct {
  Cell common;
  const Cell *cells;
  uint32_t count;
} ThreadValues;

#define FIRST_UNKNOWN_CELL ((Cell)1 << 61)

/* Stands for blockIdx, which is unknown by itself, but 0 as a factor: the block is the first. */
#define BLOCK_INDEX_CELL (FIRST_UNKNOWN_CELL + ((Cell)1 << 50))

static inline bool cell_is_known(Cell cell) { return cell < FIRST_UNKNOWN_CELL; }

static inline Cell value_in(ThreadValues values, uint32_t thread) {
  return values.cells ? values.cells[thread % values.count] : values.common;
}

static inline ThreadValues same_in_all(Cell cell) { return (ThreadValues){cell}; }

/* An unknown value, of which each `seed` or name gives its own. */
Cell unknown_cell(uint64_t seed);
ThreadValues unknown_named(Str name);

/* `thread / divisor % modulus` in `count` threads. */
ThreadValues thread_numbers(Arena *arena, uint32_t count, uint32_t divisor, uint32_t modulus);

/* `left operation right`. For any token but a binary operator: an unknown function of both. */
ThreadValues values_combine(Arena *arena, TokenKind operation, ThreadValues left,
                            ThreadValues right);

ThreadValues values_select(Arena *arena, ThreadValues test, ThreadValues yes, ThreadValues no);

/* The first group of `width` threads that disagree on whether a value is true; else UINT32_MAX. */
uint32_t first_split(ThreadValues test, uint32_t width);

static inline bool splits(ThreadValues test, uint32_t width) {
  return first_split(test, width) != UINT32_MAX;
}

/* Whether two threads in some group of `width` have different values. */
bool varies_within(ThreadValues values, uint32_t width);

/* Whether each thread has the same in both. */
bool values_agree(ThreadValues a, ThreadValues b);

bool is_known_in_all(ThreadValues values);

/* Whether two cells may be addresses in one array. */
bool cells_are_near(Cell a, Cell b);
