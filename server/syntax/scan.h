/* Finds where comments and literals end. Each takes the position after the opening characters. */
#pragma once

#include "base/str.h"

typedef struct {
  const char *begin, *end;
} Bytes;

/* The position after any backslash-newline pairs at `at`. */
const char *scan_splices(Bytes text, const char *at);

/* Stops before the line end. */
const char *scan_line_comment(Bytes text, const char *at);
const char *scan_block_comment(Bytes text, const char *at);

/* An unterminated literal stops before the line end. */
const char *scan_quoted(Bytes text, const char *at, char quote);

/* NULL when no valid delimiter follows the quote. */
const char *scan_raw_string(Bytes text, const char *at);
