/* The project's functions that a call may have meant in CUDA, judged by their spelling. */
#pragma once

#include "compiler/meaning/comparison.h"

/* By name: the project's functions that are no members of a class. It lives in the arena. */
Map own_functions(const Comparer *self);

/* Whether the port keeps the function `name` for AMD, and has not made way for HIP's. */
bool stays_in_port(const Comparer *self, const PortedFile *file, TokenId name);

typedef struct {
  size_t count;     /* that stay in the port, and may take the call's arguments */
  SourceToken sure; /* one of them whose parameters spell the types of the vectors; or none */
} Rivals;

/* There are none if the port has replaced such a function by HIP's, which does the same. */
Rivals rivals_of(const Comparer *self, const Map *functions, const Fact *call);
