#include "rules/warps/flow/thread_values.h"

#define LARGEST_KNOWN ((Cell)1 << 40)
#define UNKNOWN_BITS ((uint64_t)FIRST_UNKNOWN_CELL - 1)

static Cell as_unknown(uint64_t bits) { return FIRST_UNKNOWN_CELL | (Cell)(bits & UNKNOWN_BITS); }

/* A multiple of any block's size, as an unknown offset most often is. */
Cell unknown_cell(uint64_t seed) {
  seed = (seed ^ seed >> 31 ^ 0x5bd1e995U) * 0x9E3779B97F4A7C15U;
  seed = (seed ^ seed >> 29) * 0xBF58476D1CE4E5B9U;
  return as_unknown((seed ^ seed >> 32) * MOST_THREADS);
}

ThreadValues unknown_named(Str name) { return same_in_all(unknown_cell(str_hash(name))); }

static Cell mixed(TokenKind operation, Cell a, Cell b) {
  return unknown_cell((uint64_t)unknown_cell((uint64_t)a + ((uint64_t)operation << 48)) +
                      (uint64_t)b);
}

static Cell combine_known(TokenKind operation, Cell a, Cell b) {
  switch (operation) {
  case TOK_OR: return a || b;
  case TOK_AND: return a && b;
  case TOK_PIPE: return a | b;
  case TOK_CARET: return a ^ b;
  case TOK_AMP: return a & b;
  case TOK_EQ: return a == b;
  case TOK_NE: return a != b;
  case TOK_LT: return a < b;
  case TOK_GT: return a > b;
  case TOK_LE: return a <= b;
  case TOK_GE: return a >= b;
  case TOK_PLUS: return a + b;
  case TOK_MINUS: return a - b;
  case TOK_STAR: return (Cell)((uint64_t)a * (uint64_t)b);
  case TOK_SHL: return b >= 0 && b < 40 ? (Cell)((uint64_t)a << b) : LARGEST_KNOWN;
  case TOK_SHR: return b >= 0 && b < 64 ? a >> b : LARGEST_KNOWN;
  case TOK_SLASH: return b ? a / b : LARGEST_KNOWN;
  case TOK_PERCENT: return b ? a % b : LARGEST_KNOWN;
  default: return LARGEST_KNOWN;
  }
}

static bool is_true(Cell cell) { return cell && cell_is_known(cell); }

static Cell combine(TokenKind operation, Cell a, Cell b) {
  if (cell_is_known(a) && cell_is_known(b)) {
    Cell result = combine_known(operation, a, b);
    return result > -LARGEST_KNOWN && result < LARGEST_KNOWN ? result : mixed(operation, a, b);
  }
  bool is_first_block = a == BLOCK_INDEX_CELL || b == BLOCK_INDEX_CELL;
  switch (operation) {
  case TOK_OR: return is_true(a) || is_true(b) ? 1 : !a ? b : !b ? a : mixed(operation, a, b);
  case TOK_AND: return !a || !b ? 0 : is_true(a) ? b : is_true(b) ? a : mixed(operation, a, b);
  case TOK_PLUS: return as_unknown((uint64_t)a + (uint64_t)b);
  case TOK_MINUS: return a == b ? 0 : as_unknown((uint64_t)a - (uint64_t)b);
  case TOK_STAR:
    if (is_first_block || !a || !b) return 0;
    return cell_is_known(a) || cell_is_known(b) ? as_unknown((uint64_t)a * (uint64_t)b)
                                                : mixed(operation, a, b);
  case TOK_SHL: return a == BLOCK_INDEX_CELL ? 0 : mixed(operation, a, b);
  case TOK_SHR: return mixed(operation, b >= 0 && b <= 10 ? a >> b : a, b);
  case TOK_SLASH: return mixed(operation, b > 0 && MOST_THREADS % b == 0 ? a / b : a, b);
  default: return mixed(operation, a, b);
  }
}

static ThreadValues simplified(const Cell *cells, uint32_t count) {
  for (uint32_t thread = 1; thread < count; thread++)
    if (cells[thread] != cells[0]) return (ThreadValues){0, cells, count};
  return same_in_all(cells[0]);
}

static Cell *new_cells(Arena *arena, uint32_t count) {
  return arena_alloc_raw(arena, count * sizeof(Cell));
}

ThreadValues thread_numbers(Arena *arena, uint32_t count, uint32_t divisor, uint32_t modulus) {
  Cell *cells = new_cells(arena, count);
  for (uint32_t thread = 0; thread < count; thread++) cells[thread] = thread / divisor % modulus;
  return simplified(cells, count);
}

/* `lane == leader` picks one of the threads that share `leader`: let it be the first. */
static void pick_one(Cell *cells, uint32_t count, ThreadValues index, ThreadValues chosen,
                     Cell otherwise) {
  for (uint32_t thread = 1, first = 0; thread < count; thread++) {
    Cell own = value_in(index, thread), wanted = value_in(chosen, thread);
    if (wanted != value_in(chosen, first))
      first = thread;
    else if (cell_is_known(own) && !cell_is_known(wanted) && own != value_in(index, first))
      cells[thread] = otherwise;
  }
}

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

ThreadValues values_combine(Arena *arena, TokenKind operation, ThreadValues left,
                            ThreadValues right) {
  uint32_t count = larger(left.count, right.count);
  if (!count) return same_in_all(combine(operation, left.common, right.common));
  Cell *cells = new_cells(arena, count);
  for (uint32_t thread = 0; thread < count; thread++)
    cells[thread] = combine(operation, value_in(left, thread), value_in(right, thread));
  if (operation == TOK_EQ || operation == TOK_NE) {
    pick_one(cells, count, left, right, operation == TOK_NE);
    pick_one(cells, count, right, left, operation == TOK_NE);
  }
  return simplified(cells, count);
}

ThreadValues values_select(Arena *arena, ThreadValues test, ThreadValues yes, ThreadValues no) {
  uint32_t count = larger(larger(test.count, 1), larger(yes.count, no.count));
  Cell *cells = new_cells(arena, count);
  for (uint32_t thread = 0; thread < count; thread++) {
    Cell choice = value_in(test, thread), a = value_in(yes, thread), b = value_in(no, thread);
    cells[thread] = a == b || is_true(choice) ? a
                    : !choice                 ? b
                                              : mixed(TOK_QUESTION, choice, mixed(TOK_COLON, a, b));
  }
  return simplified(cells, count);
}

uint32_t first_split(ThreadValues test, uint32_t width) {
  for (uint32_t thread = 0; thread < test.count; thread++) {
    Cell own = test.cells[thread], first = test.cells[thread - thread % width];
    if (own != first && !(is_true(own) && is_true(first))) return thread / width;
  }
  return UINT32_MAX;
}

bool varies_within(ThreadValues values, uint32_t width) {
  for (uint32_t thread = 0; thread < values.count; thread++)
    if (values.cells[thread] != values.cells[thread - thread % width]) return true;
  return false;
}

bool values_agree(ThreadValues a, ThreadValues b) {
  for (uint32_t thread = 0; thread == 0 || thread < a.count || thread < b.count; thread++)
    if (value_in(a, thread) != value_in(b, thread)) return false;
  return true;
}

bool is_known_in_all(ThreadValues values) {
  for (uint32_t thread = 0; thread < larger(values.count, 1); thread++)
    if (!cell_is_known(value_in(values, thread))) return false;
  return true;
}

bool cells_are_near(Cell a, Cell b) {
  enum { LARGEST_INDEX = 1 << 24 };
  return a - b > -LARGEST_INDEX && a - b < LARGEST_INDEX;
}
