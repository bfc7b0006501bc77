/* Tells device code from other text that a string may hold. */
#pragma once

#include "syntax/source.h"

/* Quick, and true of at least one literal of any device code. */
static inline bool has_device_word(Str text) {
  return str_contains(text, STR("__global__")) || str_contains(text, STR("__device__"));
}

/* Whether it defines a whole kernel or device function, with no prose around it. */
bool is_device_code(const Source *source);

/* Whether it has what looks like a template's unfilled fields: `${n}`, `%d` or doubled braces. */
bool looks_like_template(const Source *source);
