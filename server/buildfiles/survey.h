/*
 * Follows a CMake or Make build through its files, variables and functions, to learn which sources
 * it compiles, and with which flags. Nothing is run, so this is an estimate: that of a Linux
 * machine with the CUDA toolkit and no other optional package. Its work is bounded, whatever the
 * files say.
 */
#pragma once

#include "buildfiles/survey/build_units.h"

/*
 * Surveys the build that starts in `folder`; the result is empty if none does. If the default build
 * has no GPU code, the survey turns on the option that gives it some. The result lives in `arena`.
 */
BuildSurvey build_survey(Arena *arena, const SurveyDisk *disk, Str folder);
