#include "compiler/check/check_unit.h"

#include "compiler/check/live_ptx.h"
#include "compiler/check/map_differences.h"
#include "compiler/check/name_owner.h"
#include "compiler/doctor/doctor.h"
#include "compiler/meaning/meaning.h"
#include "compiler/repairs/settings_fix.h"
#include "compiler/units/async_steps.h"
#include "compiler/units/parse_inputs.h"
#include "engine/registry.h"
#include "mappings/releases.h"
#include "project/toolchain/rocm.h"

#include <assert.h>

enum { MOST_RETRIES = 4 };

struct Preview {
  Arena arena;
  AsyncSteps steps;
  PreviewRequest request;
  UnitFiles *unit;
  OwnerQuestionVec questions;
  ErrorMapper mapper;
  Facts facts; /* of the first pass */
  size_t pass; /* an index into the GPUs; their count means the host */
  unsigned retries;
  bool is_done;
  PreviewResult result;
};

static const Settings *settings_of(const Preview *self) {
  return unit_cache_settings(self->unit->unit_cache);
}

static void report_flags(Preview *self) {
  UnitFiles *unit = self->unit;
  VEC_EACH (const Problem, problem, &unit->problems) {
    Problem shown = *problem;
    shown.path = unit_files_show_path(unit, problem->path);
    map_unit_finding(&self->mapper, "compile-flags", SEVERITY_WARNING,
                     str_format(&self->arena,
                                "%s. Until that is corrected, hipls checks this file with the "
                                "flags that remain or can be inferred.",
                                problem_text(&self->arena, &shown).ptr));
  }
  VEC_EACH (const Str, macro, &unit->assumed_macros) {
    Str message =
        str_format(&self->arena,
                   "hipls checked this file with -D%.*s, which the file needs and the build files "
                   "pass. Add the macro to the setting \"defines\" to confirm that.",
                   STR_ARG(*macro));
    offer_setting(unit, map_unit_finding(&self->mapper, "missing-define", SEVERITY_HINT, message),
                  "defines", *macro);
  }
}

static void report_own_names(Preview *self) {
  VEC_EACH (const OwnerQuestion, question, &self->questions) {
    if (!question->declared_in) continue;
    const PortedFile *declarer = question->declared_in->ported_file;
    Finding *finding = ARENA_NEW(&self->arena, Finding);
    *finding = (Finding){
        question->range, rule_find(STR("own-name")), SEVERITY_HINT,
        str_format(&self->arena,
                   "This %.*s is the project's own (%.*s:%u), which only the compiler can tell. "
                   "Add `// hipls-ignore` to this line, so that no port renames it.",
                   STR_ARG(str_range(question->file->ported_file->text, question->range)),
                   STR_ARG(unit_files_show_path(self->unit, declarer->path)),
                   lines_find(&declarer->lines, question->declared_at) + 1)};
    map_finding(&self->mapper, question->file->ported_file, finding);
  }
}

static void finish(Preview *self) {
  PreviewResult *result = &self->result;
  if (result->outcome <= CHECK_ERRORS && !self->request.owners_only) report_flags(self);
  report_own_names(self);
  result->ported_file = self->unit->main->ported_file;
  VEC_EACH (SourceFile *const, file, &self->unit->files)
    VEC_PUSH(&self->arena, &result->ported_files, (*file)->ported_file);
  result->findings = self->mapper.findings;
  result->errors = self->mapper.errors;
  result->repairs = self->mapper.repairs;
}

static void give_up(Preview *self, Str why) {
  self->result.outcome = CHECK_UNAVAILABLE;
  self->result.why = why;
  finish(self);
}

/* True if the parse must be made again, with more of the project ported or with another macro. */
static bool needs_another_parse(Preview *self, const Parse *parse) {
  UnitFiles *unit = self->unit;
  size_t known = unit->files.len;
  VEC_EACH (const Inclusion, inclusion, &parse->inclusions)
    if (!is_virtual_file(inclusion->header)) unit_files_add(unit, inclusion->header);
  if (unit->files.len > known) return true;

  MissingMacro missing = missing_macro_find(unit, parse);
  if (missing.macro.len == 0) return false;
  Str path = unit->main->ported_file->path;
  if (unit_files_flags_are_unknown(unit) && missing.name.len &&
      unit_cache_build_defines(unit->unit_cache, path, missing.macro)) {
    unit_cache_assume_macro(unit->unit_cache, path, missing.macro);
    VEC_PUSH(&self->arena, &unit->assumed_macros, missing.macro);
  } else {
    map_missing_macro(&self->mapper, parse, &missing);
    self->result.outcome = CHECK_ERRORS;
  }
  VEC_PUSH(&self->arena, &unit->flags.macros, str_concat(&self->arena, STR("-D"), missing.macro));
  return true;
}

static void note_inactive(Preview *self, const Parse *parse) {
  const PositionMap *map = &self->unit->main->ported_file->map;
  VEC_EACH (const Range, range, &parse->skipped)
    VEC_PUSH(
        &self->arena, &self->result.inactive,
        (Range){position_to_original(map, range->start), position_to_original(map, range->end)});
}

/* HIP's headers use the builtins of a recent Clang, and an old one's errors are not the user's. */
static Str why_libclang_is_too_old(Preview *self, const Settings *settings, const Parse *parse,
                                   const json_t *answer) {
  json_int_t major = json_integer_value(json_object_get(answer, "major"));
  bool is_older =
      major < rocm_release_for(rocm_version_in(&self->arena, settings->rocm_path))->oldest_clang;
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    const CompilerMessage *error = &diagnostic->message;
    if (error->classification.kind == MESSAGE_UNKNOWN_GPU) /* it goes on with its default one */
      return str_format(&self->arena, "libclang %d does not know the GPU", (int)major);
    if (diagnostic->is_error && is_hip_implementation_header(error->place.file) &&
        (is_older || str_starts_with(undeclared_name(&error->classification), STR("__builtin_"))))
      return str_format(&self->arena, "libclang %d is too old for the headers of this ROCm",
                        (int)major);
  }
  return STR("");
}

static void on_cuda_parsed(void *context, UnitCache *unit_cache, const JobResult *job) {
  (void)unit_cache;
  Preview *self = context;
  DifferenceVec differences = meaning_compare(self->unit, &self->facts,
                                              job && job->status == JOB_DONE ? job->answer : NULL);
  map_differences(&self->mapper, &differences);
  finish(self);
}

/* A port with errors has no settled meaning, so it is not worth a parse of the original. */
static void compare_meaning(Preview *self) {
  const UnitInput *cuda =
      self->result.outcome == CHECK_NO_ERRORS ? meaning_cuda_input(self->unit, &self->facts) : NULL;
  if (cuda)
    async_steps_ask(&self->steps, settings_of(self), cuda, "diagnostics",
                    STR("{" ASK_FOR_CUDA_FACTS "}"), on_cuda_parsed);
  else if (self->mapper.hides_later_errors)
    finish(self);
  else
    on_cuda_parsed(self, self->unit->unit_cache, NULL);
}

static Str question_for_pass(const Preview *self) {
  if (self->pass > 0) return STR("");
  return unit_keeps_ptx(self->unit) ? STR("{\"assembly\":true," ASK_FOR_HIP_FACTS "}")
                                    : STR("{" ASK_FOR_HIP_FACTS "}");
}

static void parse_as_hip(Preview *self);

static void on_parsed(void *context, UnitCache *unit_cache, const JobResult *job) {
  Preview *self = context;
  const StrVec *gpus = &unit_cache_settings(unit_cache)->options.gpus;
  Parse parse = parse_read(&self->arena, job->answer);
  Str why = job->status == JOB_DONE ? why_libclang_is_too_old(self, unit_cache_settings(unit_cache),
                                                              &parse, job->answer)
                                    : job->why;
  if (why.len && job->status != JOB_FAILED) {
    give_up(self, advice_without_libclang(&self->arena, unit_cache_settings(unit_cache), why));
    return;
  }
  if (job->status == JOB_FAILED) {
    self->result.outcome = CHECK_ERRORS;
    self->result.is_out_of_memory = job->is_out_of_memory;
    map_unit_finding(&self->mapper, "parse-limit", SEVERITY_WARNING,
                     str_format(&self->arena, "The compiler has not checked this file: %.*s.",
                                STR_ARG(job->why)));
    finish(self);
    return;
  }
  if (self->retries < MOST_RETRIES && needs_another_parse(self, &parse)) {
    self->retries++;
    parse_as_hip(self);
    return;
  }
  if (self->pass == 0) {
    note_inactive(self, &parse);
    self->facts = facts_read(self->unit, job->answer, &parse, true);
  }
  add_ptx_errors(self->unit, job->answer, &parse);
  map_parse(&self->mapper, &parse,
            self->pass == 0          ? STR("")
            : self->pass < gpus->len ? gpus->items[self->pass]
                                     : STR("the host"));
  if (parse.has_errors) self->result.outcome = CHECK_ERRORS;
  if (self->request.is_thorough && !self->mapper.hides_later_errors &&
      self->unit->dialect == DIALECT_GPU && self->pass++ < gpus->len)
    parse_as_hip(self);
  else
    compare_meaning(self);
}

static void parse_as_hip(Preview *self) {
  const Settings *settings = settings_of(self);
  const StrVec *gpus = &settings->options.gpus;
  bool is_host = self->pass == gpus->len;
  if (self->request.owners_only)
    finish(self);
  else if (settings->rocm_path.len == 0)
    give_up(self, advice_without_rocm(&self->arena));
  else
    async_steps_ask(&self->steps, settings,
                    input_as_hip(self->unit, gpus->items[is_host ? 0 : self->pass], is_host),
                    "diagnostics", question_for_pass(self), on_parsed);
}

static void on_owners(void *context, UnitCache *unit_cache, const JobResult *job) {
  (void)unit_cache;
  Preview *self = context;
  if (job->status == JOB_DONE) owner_questions_resolve(self->unit, &self->questions, job->answer);
  parse_as_hip(self);
}

static void gather(void *context, UnitCache *unit_cache, const JobResult *job) {
  (void)job;
  Preview *self = context;
  self->unit = unit_files_gather(&self->arena, unit_cache, self->request.path, self->request.text);
  self->mapper = (ErrorMapper){self->unit, self->request.with_warnings};
  if (!self->unit->uses_gpu || unit_files_main_is_fragment(self->unit)) {
    self->result.outcome = CHECK_NOT_PARSED;
    finish(self);
    return;
  }
  self->questions = owner_questions_find(self->unit);
  if (self->questions.len)
    async_steps_ask(&self->steps, unit_cache_settings(unit_cache),
                    input_with_cuda_stubs(self->unit), "declarations",
                    owner_questions_text(&self->arena, &self->questions), on_owners);
  else
    parse_as_hip(self);
}

static void on_done(void *context) {
  Preview *self = context;
  self->is_done = true;
  self->request.on_done(self->request.self, self);
}

static void on_trouble(void *context) {
  const Preview *self = context;
  if (self->request.on_trouble) self->request.on_trouble(self->request.self);
}

Preview *preview_start(Pool *pool, ProjectThread *project_thread, const PreviewRequest *request) {
  Preview *self = heap_alloc(sizeof *self);
  self->request = *request;
  self->request.path = str_copy(&self->arena, request->path);
  self->request.text = str_copy(&self->arena, request->text);
  self->steps = (AsyncSteps){pool, project_thread, request->priority, on_done, on_trouble, self};
  async_steps_start(&self->steps, gather);
  return self;
}

void preview_prioritise(Preview *self, Priority priority) {
  async_steps_prioritise(&self->steps, priority);
}

const PreviewResult *preview_result(const Preview *self) {
  assert(self->is_done);
  return &self->result;
}

static void dispose(void *context) {
  Preview *self = context;
  if (self->unit) unit_files_release(self->unit);
  arena_release(&self->arena);
  free(self);
}

void preview_free(Preview *self) {
  if (self) async_steps_end(&self->steps, dispose);
}
