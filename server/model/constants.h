/* The values of constant expressions. */
#pragma once

#include "model/file_model.h"
#include "syntax/evaluate.h"

/*
 * The value of an integer expression of this file, through the project's macros and constants. It
 * is unknown if any part is, or if two visible definitions disagree.
 */
Value constant_value(FileModel *file, Span expression);
