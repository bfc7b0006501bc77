#include "report/report.h"
#include "base/path.h"
#include "cli/inputs.h"
#include "cli/terminal.h"

static Str format_of(const Invocation *invocation) {
  return flag_given(invocation, "--format") ? flag_value(invocation, "--format", "")
                                            : path_extension(flag_value(invocation, "-o", "-"));
}

static Str render(const Invocation *invocation, const Survey *survey) {
  Arena *arena = invocation->arena;
  Str output = flag_value(invocation, "-o", "-"), format = format_of(invocation);
  if (str_in(format, "html htm")) return report_html(arena, survey);
  if (str_is(format, "json")) return report_json(arena, survey);
  if (str_is(format, "csv")) return report_csv(arena, survey);
  return report_terminal(arena, survey,
                         str_is(output, "-") && wants_colour(invocation, STANDARD_OUTPUT));
}

static int report(Invocation *invocation, const Inputs *inputs) {
  Arena *arena = invocation->arena;
  Str output = flag_value(invocation, "-o", "-");
  if (map_get(&inputs->file_set.listed, path_resolve(arena, inputs->cwd, output)))
    return complain("-o %s names a file of the project, and a report changes none", output.ptr);
  ProgressLine line = {"Surveying"};
  const Survey *survey = survey_make(
      arena, &inputs->file_set,
      &(PlanRequest){.with_review = str_is(flag_value(invocation, "--fixes", "safe"), "all"),
                     .jobs = invocation->jobs,
                     .progress = progress_line_start(&line)});
  progress_line_clear(&line);
  bool is_written = write_output(arena, output, render(invocation, survey));
  if (str_is(format_of(invocation), "csv")) /* whose rows are findings alone */
    inputs_tell_omissions(arena, inputs, survey_unported(survey));
  bool has_gaps = tell_problems(arena, survey_skipped(survey)) || inputs->has_gaps;
  return is_written && !has_gaps ? EXIT_DONE : EXIT_BAD_USE;
}

static int run(Invocation *invocation) {
  if (invocation->operands.len == 0) VEC_PUSH(invocation->arena, &invocation->operands, STR("."));
  Inputs inputs = {0};
  int status = inputs_gather(&inputs, invocation) ? report(invocation, &inputs) : EXIT_BAD_USE;
  inputs_free(&inputs);
  return status;
}

static const Flag FLAGS[] = {
    {"--format", FLAG_VALUE, "text|json|csv|html",
     "the report's format (default: from the extension of -o, else text)"},
    {"-o", FLAG_VALUE, "FILE", "write the report to this file"},
    {"--fixes", FLAG_VALUE, "safe|all", "which fixes the HTML page's diffs show (default: safe)"},
    VENDORED_FLAG,
    COLOR_FLAG,
    {0},
};

const Command command_report = {
    "report", "[PATH]...", "Report how much work a port will take, without changing the project.",
    FLAGS, run};
