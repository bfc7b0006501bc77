/* Follows a Makefile's lines and rules. Private. */
#pragma once

#include "buildfiles/survey/reading.h"

/* Adds the units of the build whose top Makefile is `path`. */
void make_walk(Reading *reading, Str path);
