/* What the parts of the comparison share. Private to this folder. */
#pragma once

#include "compiler/meaning/difference.h"
#include "compiler/meaning/facts.h"

typedef struct {
  const UnitFiles *unit;
  Arena *arena;
  DifferenceVec *differences;
  const Facts *hip;
  const Facts *cuda; /* NULL unless the original has been parsed too */
} Comparer;

/*
 * Each kind of difference has two functions. The first tells whether only a parse of the original
 * can decide it. The second reports, from the tables alone where `cuda` is NULL.
 */
bool calls_need_cuda(const Comparer *self);
void compare_calls(const Comparer *self);

bool values_need_cuda(const Comparer *self);
void compare_values(const Comparer *self);

bool branches_need_cuda(const Comparer *self);
void compare_branches(const Comparer *self);

/* Enumerators and the padding of structs, which the tables always decide. */
void compare_with_rules(const Comparer *self);

/* A warning of the rule `code`, which must exist, for comparer_add(). It borrows `message`. */
Finding *comparer_finding(const Comparer *self, const char *code, Range range, Str message);

/*
 * Adds a finding in `file`, unless a rule or a repair has dealt with its place. `via` is the use
 * that instantiated the code; its `id` may be 0.
 */
void comparer_add(const Comparer *self, const PortedFile *file, Finding *finding, SourceToken via);

/* Whether the code may also be compiled with other types: in a template or in a macro's body. */
bool fact_is_generic(const Comparer *self, const Fact *fact);
