/* One function for each known cause of an error, each in the file of its name. Private. */
#pragma once

#include "compiler/repairs/compiler_error.h"

/* False, with `self` unchanged, unless the error has this cause. Else explains it, and may add
 * fixes. */
typedef bool Repair(CompilerError *self);

Repair repair_language, repair_missing_header, repair_include_cycle, repair_macro_clash,
    repair_shadowed_header, repair_void_pointer, repair_old_template, repair_merged_names,
    repair_undeclared_name, repair_toolkit_header;

/* Tries each repair of library/. */
Repair repair_library_use;
