/* What a CMake file does with its variables, as far as their order does not matter. Private. */
#pragma once

#include "buildfiles/cmake/command.h"

typedef enum {
  VARIABLE_IS_SET = 1,
  VARIABLE_HAS_DEVICE_SOURCES = 2,
  VARIABLE_HAS_OTHER_ITEMS = 4,
  VARIABLE_HAS_LANGUAGE = 8, /* some command sets LANGUAGE on its items */
  VARIABLE_IS_FOR_NVCC = 16,
  VARIABLE_IS_STRING = 32,      /* of flags between blanks, and no list */
  VARIABLE_IS_JOINED = 64,      /* a list that was made into one item */
  VARIABLE_IS_IN_COMMAND = 128, /* part of a custom command that runs nvcc */
} VariableTrait;

/* Fills in the maps and flags of `self`, before any check. It changes the current command. */
void cmake_find_variable_uses(CMake *self, const CMakeCommandVec *commands);

/* VariableTrait bits; 0 for a variable that the file does not name. */
unsigned variable_traits(const CMake *self, Str name);

/* Whether the flags in the current command reach nvcc. */
bool command_is_for_nvcc(const CMake *self);

/* Whether the argument is the name of a .cu file, or a glob for such files. */
bool names_device_source(Str argument);
