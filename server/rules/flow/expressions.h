/* Takes expressions apart by their spelling. `file` tells a cast from other parentheses. */
#pragma once

#include "model/file_model.h"
#include "syntax/match.h"

/* Without the parentheses and casts around the whole of it. */
Span without_casts(FileModel *file, Span expression);

/* The reverse: with all the parentheses and casts that enclose just this operand. */
Span with_casts(FileModel *file, Span operand);

/* The operator that is applied last: a binary one, or the `?` of a choice; else 0. */
TokenId main_operator(FileModel *file, Span expression);

/* Whether the `*`, `&` or `-` has no operand before it. */
bool is_prefix_operator(FileModel *file, TokenId id);

/* The two values between which the `?` at `question` chooses. */
void choice_values(const Source *source, Span expression, TokenId question, Span values[2]);

/* The whole left or right operand of a binary operator. */
Span left_operand(FileModel *file, TokenId operation);
Span right_operand(FileModel *file, TokenId operation);

/* The last name of a span that is just `x`, `a::x`, `a.x` or `a[i]->x`; else 0. */
TokenId named_variable(const Source *source, Span expression);

/* The name of a span that is just a call, of a function or a method; else 0. */
TokenId called_name(const Source *source, Span expression);

typedef struct {
  TokenId callee; /* 0 if the span is no whole argument; of a launch, the kernel's name */
  size_t index;
} ArgumentPlace;

ArgumentPlace argument_place(const Source *source, Span span);

/* The launch whose arguments `open` opens, or whose kernel `name` names; else NULL. */
const Launch *launch_with_arguments(const Source *source, TokenId open);
const Launch *launch_of_kernel(const Source *source, TokenId name);

/* The last name of the launch's kernel, before any template arguments; else 0. */
TokenId launched_name(const Source *source, const Launch *launch);
