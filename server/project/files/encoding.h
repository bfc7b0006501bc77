/* Which files hipls can treat as bytes: those in any encoding in which ASCII stands for itself. */
#pragma once

#include "base/str.h"

/* Why `text` is not such a file, as a phrase for the user; NULL if it is. */
const char *encoding_refusal(Str text);
