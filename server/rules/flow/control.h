/* The statements of a function: where each ends, and which `if` or loop governs it. */
#pragma once

#include "syntax/match.h"

/* The token after the statement that starts at `first`, with all its branches. Past `first` unless
 * that ends the code or a block. */
TokenId whole_statement_end(const Source *source, TokenId first);

/* The innermost `if`, `else`, `switch` or loop keyword whose statement holds the token; else 0. */
TokenId control_around(const Source *source, TokenId id);

/* What that keyword governs: without the head, and without an `else`. */
Span controlled_statement(const Source *source, TokenId keyword);

/* What an `if`, a `switch` or a loop tests; empty for an `else`. */
Span control_condition(const Source *source, TokenId keyword);

/* Whether the keyword begins a loop. `do … while (0)` is none. */
bool begins_loop(const Source *source, TokenId keyword);

/* The keyword of the innermost loop whose body holds the token; else 0. */
TokenId loop_around(const Source *source, TokenId id);

/* The body of the function, without its braces, or of the macro that holds the token; else empty.
 */
Span body_around(const Source *source, TokenId id);
