/* Functions whose side hipls cannot tell. */
#pragma once

#include "model/file_model.h"

/* Whether the head has a macro that no visible file defines, and that may say `__device__`. */
bool has_unknown_specifier(FileModel *file, const Function *function);
