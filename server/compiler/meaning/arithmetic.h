/*
 * Arithmetic types as letters, which mean the same for both vendors: `b` is bool; `c`, `s`, `i` and
 * `l` are integers of 1, 2, 4 and 8 bytes, in upper case if unsigned; `f` and `d` are float and
 * double. A function's form is the letter of its result and those of its parameters: "iI".
 */
#pragma once

#include "base/str.h"

#define NOT_ARITHMETIC '?'

/* In place of an argument's letter: a constant that the parameter holds without loss. */
#define FITTING_CONSTANT '*'

static inline bool is_floating(char letter) { return letter == 'f' || letter == 'd'; }

/* 0 unless the letter is an arithmetic type's. */
unsigned arithmetic_size(char letter);

/* Whether the conversion changes some values, beyond rounding an integer. */
bool is_lossy(char from, char to);

/* As C++ spells it. A static string. */
const char *arithmetic_name(char letter);

/* CUDA's forms of a function, separated by spaces, if HIP's differ from them; else empty. */
Str cuda_forms_of(Str function);
