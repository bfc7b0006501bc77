#include "cli/inputs.h"
#include "project/batch.h"
#include "report/listing.h"

typedef struct {
  Inputs inputs;
  bool as_json;
  Severity fails_at;
  bool has_listed, has_failure, has_unreadable;
} Check;

typedef struct {
  const char *unreadable;
  Str listing;
  bool fails;
} Checked;

static void *check_file(void *argument, Arena *scratch, Arena *kept, size_t index) {
  const Check *self = argument;
  const Input *input = &self->inputs.files.items[index];
  Checked *result = ARENA_NEW(kept, Checked);
  Str text;
  if ((result->unreadable = input_read(scratch, input, &text))) return result;
  const Analysis *analysis = project_analyze(scratch, input->project, input->path, text);
  if (analysis->findings.len == 0) return result;

  Lines lines = lines_index(scratch, text);
  StrBuf out = {scratch};
  VEC_EACH (Finding *const, each, &analysis->findings) {
    const Finding *finding = *each;
    if (finding->severity == SEVERITY_OFF) continue;
    result->fails |= finding->severity <= self->fails_at;
    if (self->as_json) {
      strbuf_add(&out, STR(",\n  "));
      list_json(&out, finding_json(scratch, input->shown, &lines, finding));
    } else {
      list_as_text(&out, input->shown, place_of(&lines, finding->range.start), finding);
    }
  }
  result->listing = str_copy(kept, strbuf_str(&out));
  return result;
}

static void print_file(void *argument, size_t index, void *checked) {
  Check *self = argument;
  const Checked *result = checked;
  if (result->unreadable)
    complain("%s: %s", self->inputs.files.items[index].shown.ptr, result->unreadable);
  self->has_unreadable |= result->unreadable != NULL;
  self->has_failure |= result->fails;
  bool is_first_element = self->as_json && !self->has_listed;
  print_out(str_skip(result->listing, is_first_element)); /* the first needs no comma */
  self->has_listed |= result->listing.len > 0;
}

static int run(Invocation *invocation) {
  Str fail_on = flag_value(invocation, "--fail-on", "warning");
  Check self = {.as_json = str_is(flag_value(invocation, "--format", "text"), "json"),
                .fails_at = str_is(fail_on, "error") ? SEVERITY_ERROR
                            : str_is(fail_on, "any") ? SEVERITY_HINT
                                                     : SEVERITY_WARNING};
  int status = EXIT_BAD_USE;
  if (inputs_gather(&self.inputs, invocation, is_source_path)) {
    if (self.as_json) print_out(STR("{\"version\": 1, \"findings\": ["));
    batch_run(&(Batch){&self, check_file, print_file}, self.inputs.files.len, invocation->jobs);
    if (self.as_json) print_out(STR("\n]}\n"));
    if (self.has_listed) inputs_tell_assumptions(&self.inputs);
    if (!self.has_unreadable && !self.inputs.has_gaps)
      status = self.has_failure ? EXIT_FOUND : EXIT_DONE;
  }
  inputs_free(&self.inputs);
  return status;
}

static const Flag FLAGS[] = {
    {"--format", FLAG_VALUE, "text|json", "how to print the findings (default: text)"},
    {"--fail-on", FLAG_VALUE, "error|warning|any",
     "what makes the exit status 1 (default: warning)"},
    {0},
};

const Command command_check = {"check", "PATH...", "List what needs porting, and what will break.",
                               FLAGS, run};
