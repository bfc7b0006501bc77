/* hipify-perl's flags, read as Perl's Getopt::Long reads them. */
#pragma once

#include "cli/arguments.h"

typedef struct {
  bool experimental, help, launch_macros, in_place, miopen, no_output, print_stats, quiet, roc,
      version;
  Str output;
  StrVec excluded_folders, excluded_files, whitelist;
} HipifyFlags;

/*
 * Takes the flags out of the invocation's operands, and turns some into its overrides. False, after
 * saying why, on bad use.
 */
bool hipify_flags_parse(HipifyFlags *self, Invocation *invocation);

void hipify_print_help(void);
