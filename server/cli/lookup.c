#include "cli/inputs.h"

#include <stdio.h>

static void print_row(const Mapping *row) {
  printf("%.*s -> %.*s\n", STR_ARG(row->cuda),
         STR_ARG(row->hip.len ? row->hip : STR("no equivalent")));
  if (row->note.len) printf("  %.*s\n", STR_ARG(row->note));
}

static int run(Invocation *invocation) {
  const Settings *settings = settings_here(invocation);
  if (!settings) return EXIT_BAD_USE;
  int status = EXIT_DONE;
  VEC_EACH (const Str, name, &invocation->operands) {
    Mapping row;
    MappingVec rows = mapping_find_by_hip(invocation->arena, settings->options.mappings, *name);
    if (mapping_find_for(settings->options.mappings, *name, settings->options.rocm, &row))
      print_row(&row);
    else if (rows.len)
      VEC_EACH (const Mapping, each, &rows) print_row(each);
    else
      status = complain("no table has %s", name->ptr);
  }
  return status;
}

const Command command_lookup = {"lookup", "NAME...", "Show what a CUDA or HIP name maps to.", NULL,
                                run};
