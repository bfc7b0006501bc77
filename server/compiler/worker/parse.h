/* Sets a unit up from its requests, and parses it. */
#pragma once

#include "compiler/worker/unit.h"

/* Takes the files of a request; from the first one, also the path and the flags. */
void unit_update(Unit *self, const json_t *params);

/* Brings `parsed` up to date. False if libclang gives no unit at all. */
bool unit_parse(Unit *self);
