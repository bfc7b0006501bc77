#include "cli/inputs.h"
#include "cli/terminal.h"
#include "compare/as_json.h"
#include "compare/wording.h"
#include "project/files/files.h"
#include "report/colour.h"
#include "report/listing.h"

static void add_sentences(StrBuf *out, const char *indent, const StrVec *sentences) {
  VEC_EACH (const Str, sentence, sentences) {
    strbuf_add(out, str_from(indent));
    add_coloured(out, PLAIN, *sentence);
    strbuf_add_char(out, '\n');
  }
}

static Str as_text(const Invocation *invocation, const RunComparison *comparison) {
  Arena *arena = invocation->arena;
  ComparisonWording words = comparison_wording(arena, comparison);
  const KernelSource *source = comparison->source;
  StrBuf out = {arena};
  if (source) {
    Place place = place_of(&source->lines, source->name.start);
    add_coloured(&out, PLAIN, source->file->shown);
    strbuf_format(&out, ":%u:%u: ", place.line, place.column);
  }
  if (comparison->difference.kind) {
    strbuf_add(&out, STR("error: "));
    add_coloured(&out, PLAIN, words.headline);
    strbuf_add_char(&out, '\n');
  } else {
    strbuf_format(&out, "%c%s.\n", to_upper(words.headline.ptr[0]), words.headline.ptr + 1);
  }
  add_sentences(&out, "  ", &words.details);
  for (size_t i = 0; source && i < source->findings.len; i++) {
    const Finding *finding = source->findings.items[i];
    (wants_colour(invocation, STANDARD_OUTPUT) ? list_in_colour : list_as_text)(
        &out, source->file->shown, place_of(&source->lines, finding->range.start), finding);
  }
  if (comparison->kernel && !source)
    VEC_PUSH(arena, &words.notes,
             STR("The kernel's definition was not found. Name the sources after the two records."));
  add_sentences(&out, "", &words.notes);
  return strbuf_str(&out);
}

static Str as_json(Arena *arena, const RunComparison *comparison) {
  JsonWriter out = {{arena}};
  begin_object(&out, NULL);
  put_comparison(&out, comparison);
  end_object(&out);
  strbuf_add_char(&out.text, '\n');
  return json_written(&out);
}

static int run(Invocation *invocation) {
  Arena *arena = invocation->arena;
  StrVec operands = invocation->operands;
  if (operands.len < 2)
    return complain("compare needs two records, as in `hipls compare nvidia.rec amd.rec`");
  Str failure;
  RunComparison *comparison =
      compare_records(arena,
                      &(RunComparisonRequest){{operands.items[0], operands.items[1]},
                                              flag_value(invocation, "--noise", ""),
                                              flag_value(invocation, "--tolerance", ""),
                                              flag_value(invocation, "--ignore", "")},
                      &failure);
  if (!comparison) return complain("%s", failure.ptr);

  Inputs inputs = {0};
  invocation->operands = (StrVec){0};
  for (size_t i = 2; i < operands.len; i++) {
    if (file_info(operands.items[i]).type == FILE_MISSING)
      return complain("there is no file or folder %s", operands.items[i].ptr);
    Str start;
    if (file_read_start(arena, operands.items[i], strlen(RECORD_MAGIC), &start) == 0 &&
        str_is(start, RECORD_MAGIC))
      return complain("compare takes two records; pass a second run of the original with --noise");
    VEC_PUSH(arena, &invocation->operands, operands.items[i]);
  }
  if (operands.len == 2) VEC_PUSH(arena, &invocation->operands, STR("."));
  if (comparison->kernel && inputs_gather(&inputs, invocation))
    comparison_locate(arena, comparison, &inputs.file_set);
  print_out(str_is(flag_value(invocation, "--format", "text"), "json")
                ? as_json(arena, comparison)
                : as_text(invocation, comparison));
  inputs_free(&inputs);
  return comparison->difference.kind ? EXIT_FOUND : EXIT_DONE;
}

static const Flag FLAGS[] = {
    {"--noise", FLAG_VALUE, "RECORD", "a second run of the original, to tell noise from a fault"},
    {"--tolerance", FLAG_VALUE, "[TYPE=]X,...",
     "the relative difference that counts as rounding (default for float: 1e-4)"},
    {"--ignore", FLAG_VALUE, "KERNEL,...", "do not compare the launches of these kernels"},
    {"--format", FLAG_VALUE, "text|json", "how to print the result (default: text)"},
    COLOR_FLAG,
    {0},
};

const Command command_compare = {"compare", "ORIGINAL PORT [PATH]...",
                                 "Find the first kernel whose results differ in two records.",
                                 FLAGS, run};
