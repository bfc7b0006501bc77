#include "cli/verify.h"

#include "cli/terminal.h"

#include <stdio.h>

RepairResult verify_file_set(Invocation *invocation, FileSet *file_set) {
  ProgressLine line = {"Compiling"};
  RepairRequest request = {invocation->overrides, invocation->overrides,
                           str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                           invocation->jobs, progress_line_start(&line)};
  RepairResult result = repair_loop_run(invocation->arena, file_set, &request);
  progress_line_clear(&line);
  return result;
}

int verify_conclude(const Invocation *invocation, const RepairResult *result, int status) {
  (void)fflush(stdout);
  if (result->is_out_of_memory)
    complain("Clang ran out of memory. Free some memory, or run fewer jobs at once with --jobs.");
  print_err(
      str_concat(invocation->arena, repair_result_text(invocation->arena, result), STR("\n")));
  if (!flag_given(invocation, "--verify")) return status;
  if (result->unavailable.len || result->is_out_of_memory) return EXIT_BAD_USE;
  return status == EXIT_DONE && result->compiled < result->units ? EXIT_FOUND : status;
}
