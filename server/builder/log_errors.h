/* Finds the errors in what CMake, Ninja, make, compilers and linkers print. */
#pragma once

#include "builder/build_model.h"

typedef enum {
  LOG_ERROR_OTHER,
  LOG_ERROR_COMPILE,
  LOG_ERROR_NO_HEADER,        /* the subject is the header, as it is included */
  LOG_ERROR_NO_PLATFORM,      /* HIP's headers were not told whose GPU they are for */
  LOG_ERROR_UNKNOWN_FLAG,     /* the subject is the flag */
  LOG_ERROR_SHARED_MEMORY,    /* the subject is the kernel's symbol */
  LOG_ERROR_NO_SYMBOL,        /* the subject is the symbol */
  LOG_ERROR_NO_DEVICE_SYMBOL, /* the same, in the link of device code */
  LOG_ERROR_NO_LIBRARY,       /* the subject is the name after -l */
  LOG_ERROR_NEEDS_PIC,        /* the subject is the message, which names the object */
  LOG_ERROR_NO_TARGET,        /* the subject is a name with `::` that CMake does not know */
} LogErrorKind;

typedef struct {
  LogErrorKind kind;
  Str message, subject;
  /* Its own place, then what included, instantiated or called that. There may be none. */
  VEC(BuildPlace) places;
  Str output;        /* what the failed command was to make, as the build calls it; may be empty */
  BuildPlace recipe; /* with make: the command's line */
} LogError;

typedef VEC(LogError) LogErrorVec;

/*
 * `output` may be any bytes, and its relative paths start at `folder`. A command that failed with
 * no error that is known here gets one with its last line. It does no I/O.
 */
LogErrorVec log_errors_of_build(Arena *arena, Str output, Str folder);

/* The same for CMake's own run, whose relative paths start at the top CMakeLists.txt. */
LogErrorVec log_errors_of_cmake(Arena *arena, Str output, Str source_folder);
