#include "cli/verify.h"

#include "cli/terminal.h"
#include "port/repair_loop.h"
#include "report/listing.h"

#include <stdio.h>

static Str list_findings(Invocation *invocation, const RepairResult *result) {
  bool in_colour = wants_colour(invocation, STANDARD_ERROR);
  StrBuf listing = {invocation->arena};
  VEC_EACH (const CheckedFile, checked, &result->files)
    VEC_EACH (Finding *const, finding, &checked->findings)
      (in_colour ? list_in_colour
                 : list_as_text)(&listing, checked->file->shown,
                                 place_of(&checked->lines, (*finding)->range.start), *finding);
  return strbuf_str(&listing);
}

Verification verify_file_set(Invocation *invocation, FileSet *file_set, bool lists_by_itself) {
  if (!flag_given(invocation, "--verify")) return (Verification){0};
  ProgressLine line = {"Verifying"};
  RepairRequest request = {invocation->overrides,
                           str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                           invocation->jobs, progress_line_start(&line)};
  RepairResult result = repair_loop_run(invocation->arena, file_set, &request);
  progress_line_clear(&line);

  Verification self = {true, result.units, result.parsed, result.unavailable, STR("")};
  if (result.is_out_of_memory)
    self.unavailable =
        STR("Clang ran out of memory. Free some memory, or run fewer jobs at once with --jobs.");
  if (lists_by_itself)
    self.listing = list_findings(invocation, &result);
  else
    VEC_EACH (const CheckedFile, checked, &result.files)
      checked->file->compiler_findings = checked->findings;
  return self;
}

int verify_conclude(const Verification *self, int status) {
  if (!self->was_asked_for) return status;
  (void)fflush(stdout);
  print_err(self->listing);
  if (self->unavailable.len) return complain("cannot verify. %.*s", STR_ARG(self->unavailable));
  (void)fprintf(stderr, "%zu of %zu translation units parse as HIP\n", self->parsed, self->units);
  return status == EXIT_DONE && self->parsed < self->units ? EXIT_FOUND : status;
}
