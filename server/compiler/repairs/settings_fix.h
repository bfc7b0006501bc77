/* Fixes that edit the project's .hipls.json. */
#pragma once

#include "compiler/units/unit_files.h"

/*
 * Gives `finding` a fix that adds `value` to the list `key`. It gives none if the file cannot be
 * read, or holds something other than a list there.
 */
void offer_setting(const UnitFiles *unit, Finding *finding, const char *key, Str value);
