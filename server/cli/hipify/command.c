/* Replaces hipify-perl: its flags and its messages, on hipls's own engine. */
#include "base/path.h"
#include "cli/hipify/flags.h"
#include "cli/hipify/statistics.h"
#include "cli/inputs.h"
#include "engine/actions.h"
#include "port/planner.h"
#include "port/write/record.h"
#include "project/files/files.h"
#include "report/colour.h"
#include "report/listing.h"

#include <stdio.h>
#include <uv.h>

typedef struct {
  Arena *arena;
  HipifyFlags flags;
  Inputs inputs;
  Statistics totals;
  ChangeVec in_place; /* they wait, as every file must be analysed against the originals */
  Str last_output;
  ProblemVec failures;
} Hipify;

typedef struct {
  const char *unreadable;
  Str before, utf16, after, warnings;
  Statistics statistics;
} Translated;

/* What hipls offers for review alone, these flags ask for outright. */
static bool is_asked_for(const HipifyFlags *flags, const Analysis *analysis,
                         const Finding *finding) {
  const NameUse *use = analysis_name_at(analysis, finding->range.start);
  if (!use || !str_eq(use->row->cuda, finding->subject)) return false;
  if (use->row->fit == FIT_OTHER_API)
    return (flags->miopen || flags->roc) && str_is(use->row->hip_library, "MIOpen");
  Availability availability = mapping_availability(use->row, analysis->options->rocm);
  return flags->experimental &&
         (availability == AVAILABLE_LATER || availability == AVAILABILITY_UNCONFIRMED);
}

static Patch port(Arena *arena, const HipifyFlags *flags, const Analysis *analysis) {
  VEC_EACH (Finding *const, finding, &analysis->findings)
    if ((*finding)->fixes.len == 1 && is_asked_for(flags, analysis, *finding)) {
      (*finding)->fixes.items[0]->kind = FIX_SAFE;
      (*finding)->fixes.items[0]->bulk = true;
    }
  return patch_port(arena, analysis, &(PortRequest){0});
}

static Str with_launch_macros(Arena *arena, const Options *options, Str text) {
  const Analysis *analysis =
      analyze(arena, &(AnalysisInput){STR(""), source_parse(arena, text), options});
  Analysis launches = *analysis;
  launches.findings = (FindingVec){0};
  VEC_EACH (const Launch, launch, &analysis->source->launches) {
    Fix *fix = (Fix *)action_convert_launch(arena, analysis, launch->open.start);
    if (!fix) continue;
    fix->bulk = true;
    Finding *finding = ARENA_NEW(arena, Finding);
    finding->range = launch->open;
    VEC_PUSH(arena, &finding->fixes, fix);
    VEC_PUSH(arena, &launches.findings, finding);
  }
  Patch patch = patch_port(arena, &launches, &(PortRequest){0});
  return patch_apply(arena, &patch, text);
}

static Str warnings_of(Arena *arena, const Hipify *self, const FileSetItem *file,
                       const Analysis *analysis, const Patch *patch, size_t *count) {
  StrBuf out = {arena};
  Str text = analysis->source->text;
  Lines lines = lines_index(arena, text);
  FindingVec remaining = patch_remaining(arena, patch, analysis);
  VEC_EACH (Finding *const, each, &remaining) {
    const Finding *finding = *each;
    if ((!is_left_to_do(finding) && strcmp(finding->rule->code, "unknown-name") != 0) ||
        strvec_contains(&self->flags.whitelist, str_range(text, finding->range)))
      continue;
    strbuf_add(&out, STR("  "));
    add_coloured(&out, PLAIN,
                 str_format(arena, "%.*s:%u: warning: %.*s [%s]", STR_ARG(file->shown),
                            place_of(&lines, finding->range.start).line, STR_ARG(finding->message),
                            finding->rule->code));
    strbuf_add_char(&out, '\n');
    ++*count;
  }
  return strbuf_str(&out);
}

static void *translate(void *hipify, Arena *scratch, Arena *kept, size_t index) {
  const Hipify *self = hipify;
  const FileSetItem *file = &self->inputs.file_set.files.items[index];
  Translated *result = ARENA_NEW(kept, Translated);
  result->unreadable = file_set_read_encoded(kept, file, &result->before, &result->utf16);
  if (result->unreadable) return result;
  const Analysis *analysis = file_set_analyze(scratch, file, result->before);
  Patch patch = port(scratch, &self->flags, analysis);
  Str after = patch_apply(scratch, &patch, result->before);
  if (self->flags.launch_macros && analysis->source->launches.len)
    after = with_launch_macros(scratch, analysis->options, after);
  result->after = str_copy(kept, after);
  if (!self->flags.quiet)
    result->warnings = str_copy(
        kept, warnings_of(scratch, self, file, analysis, &patch, &result->statistics.warnings));
  if (self->flags.print_stats) statistics_count(kept, &result->statistics, analysis, &patch);
  return result;
}

static void fail(Hipify *self, Str path, const char *why) {
  VEC_PUSH(self->arena, &self->failures, (Problem){path, .message = str_from(why)});
}

static void collect(void *hipify, size_t index, void *translated) {
  Hipify *self = hipify;
  Arena *arena = self->arena;
  const FileSetItem *file = &self->inputs.file_set.files.items[index];
  const Translated *result = translated;
  const Statistics *statistics = &result->statistics;
  if (result->unreadable) {
    fail(self, file->path, result->unreadable);
    return;
  }
  print_err(result->warnings);
  if (self->flags.print_stats && statistics->converted + statistics->warnings)
    print_err(statistics_text(arena, statistics, file->shown));
  statistics_add(arena, &self->totals, statistics);
  if (self->flags.no_output) return;
  if (self->flags.in_place && file->path.len)
    VEC_PUSH(arena, &self->in_place,
             (Change){file->path,
                      .before = str_copy(arena, result->utf16.len ? result->utf16 : result->before),
                      .after = str_copy(arena, result->after)});
  else if (self->flags.output.len)
    self->last_output = str_copy(arena, result->after);
  else
    print_out(result->after);
}

/* Scripts run it once for each file, and expect a backup of each: so it keeps no journal. */
static void write_in_place(Hipify *self, const Change *change) {
  Arena *arena = self->arena;
  Str path = file_real_path(arena, change->path);
  if (!path_is_within(path, file_real_path(arena, inputs_root(arena, &self->inputs)))) {
    fail(self, change->path, "not written: a symbolic link leads out of the tree");
    return;
  }
  int mode = file_info(path).mode;
  int err = file_create(str_concat(arena, change->path, STR(BACKUP_SUFFIX)), change->before, mode);
  if (err == UV_EEXIST) err = 0;
  if (err == 0 && !str_eq(change->before, change->after))
    err = file_replace(path, change->after, mode);
  if (err < 0) fail(self, change->path, file_error_text(err));
}

/* The first of `paths` that is `path`, or lies above it; else NULL. */
static const Str *find_around(Arena *arena, const StrVec *paths, Str path) {
  VEC_EACH (const Str, each, paths) {
    Str real = file_real_path(arena, *each);
    if (real.len && path_is_within(path, real)) return each;
  }
  return NULL;
}

static void drop_excluded(Arena *arena, const HipifyFlags *flags, StrVec *operands) {
  size_t kept = 0;
  VEC_EACH (const Str, operand, operands) {
    Str path = file_real_path(arena, *operand);
    const Str *folder = find_around(arena, &flags->excluded_folders, path);
    if (folder)
      (void)fprintf(stderr, "Skipping the file: %s in the excluded directory: %.*s \n",
                    operand->ptr, STR_ARG(*folder));
    else if (strvec_contains(&flags->excluded_files, *operand) ||
             find_around(arena, &flags->excluded_files, path))
      (void)fprintf(stderr, "Skipping the excluded file: %s \n", operand->ptr);
    else
      operands->items[kept++] = *operand;
  }
  operands->len = kept;
}

static int translate_all(Hipify *self, size_t named) {
  Arena *arena = self->arena;
  const FileSet *file_set = &self->inputs.file_set;
  if (file_set->folders.len)
    return complain("%s is a folder; `hipls port --write` takes those",
                    shown_path(arena, file_set->folders.items[0]).ptr);
  if (inputs_hold_output(&self->inputs)) return EXIT_BAD_USE;
  batch_run(&(Batch){self, translate, collect}, file_set->files.len, 0);
  VEC_EACH (const Change, change, &self->in_place) write_in_place(self, change);
  if (self->last_output.ptr && file_set->files.len > 1)
    complain("%s holds the port of the last file alone", self->flags.output.ptr);
  bool is_written =
      !self->last_output.ptr || write_output(arena, self->flags.output, self->last_output);
  if (self->flags.print_stats && named > 1)
    print_err(str_concat(arena, statistics_text(arena, &self->totals, STR("GLOBAL")), STR("\n")));
  return tell_problems(arena, &self->failures) || !is_written ? EXIT_BAD_USE : EXIT_DONE;
}

static int run(Invocation *invocation) {
  Hipify self = {invocation->arena};
  if (!hipify_flags_parse(&self.flags, invocation)) return EXIT_BAD_USE;
  if (self.flags.help) hipify_print_help();
  if (self.flags.version) {
    const Settings *settings = settings_here(invocation);
    if (!settings) return EXIT_BAD_USE;
    (void)fprintf(stderr, "HIP version %d.%d.0\n", VERSION_ARG(settings->options.rocm.version));
  }
  size_t named = invocation->operands.len;
  drop_excluded(self.arena, &self.flags, &invocation->operands);
  if (invocation->operands.len == 0) return EXIT_DONE;
  int status = inputs_gather(&self.inputs, invocation) ? translate_all(&self, named) : EXIT_BAD_USE;
  inputs_free(&self.inputs);
  return status;
}

const Command command_hipify = {"hipify", "FILE...", "Port files, with the flags of hipify-perl.",
                                .run = run, .reads_own_flags = true};
