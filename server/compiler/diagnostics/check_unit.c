#include "compiler/diagnostics/check_unit.h"

#include "compiler/diagnostics/map_to_source.h"
#include "compiler/diagnostics/name_owner.h"
#include "compiler/doctor/doctor.h"
#include "compiler/units/async_steps.h"
#include "compiler/units/parse_inputs.h"
#include "engine/registry.h"

enum { MOST_RETRIES = 4 };

struct Preview {
  Arena arena;
  AsyncSteps steps;
  PreviewRequest request;
  UnitFiles *sources;
  OwnerQuestionVec questions;
  ErrorMapper mapper;
  size_t pass; /* an index into the GPUs; their count stands for the host */
  unsigned retries;
  PreviewResult result;
};

static const Settings *settings_of(const Preview *self) {
  return unit_cache_settings(self->sources->unit_cache);
}

static void tell_of_flags(Preview *self) {
  UnitFiles *sources = self->sources;
  VEC_EACH (const Problem, problem, &sources->problems) {
    Problem shown = *problem;
    shown.path = unit_files_show_path(sources, problem->path);
    carry_note(&self->mapper, "compile-flags", SEVERITY_WARNING,
               str_format(&self->arena, "%s; parsing with the flags that remain or can be inferred",
                          problem_text(&self->arena, &shown).ptr));
  }
  VEC_EACH (const Str, macro, &sources->assumed_macros) {
    Str message = str_format(&self->arena,
                             "parsed with -D%.*s, which this file needs and the build files pass",
                             STR_ARG(*macro));
    offer_setting(sources, carry_note(&self->mapper, "missing-define", SEVERITY_HINT, message),
                  "defines", *macro);
  }
}

static void tell_of_own_names(Preview *self) {
  VEC_EACH (const OwnerQuestion, owner_question, &self->questions) {
    if (!owner_question->declared_in) continue;
    const PortedFile *home = owner_question->declared_in->ported_file;
    Finding *finding = ARENA_NEW(&self->arena, Finding);
    *finding = (Finding){
        owner_question->range, rule_find(STR("own-name")), SEVERITY_HINT,
        str_format(
            &self->arena,
            "%.*s is the project's own here (%.*s:%u); only a port with --verify knows to leave it",
            STR_ARG(str_range(owner_question->file->ported_file->text, owner_question->range)),
            STR_ARG(unit_files_show_path(self->sources, home->path)),
            lines_find(&home->lines, owner_question->declared_at) + 1)};
    carry_finding(&self->mapper, owner_question->file->ported_file, finding);
  }
}

static void finish(Preview *self) {
  PreviewResult *result = &self->result;
  if (result->verdict <= VERDICT_ERRORS && !self->request.owners_only) tell_of_flags(self);
  tell_of_own_names(self);
  result->ported_file = self->sources->main->ported_file;
  VEC_EACH (SourceFile *const, file, &self->sources->files)
    VEC_PUSH(&self->arena, &result->ported_files, (*file)->ported_file);
  result->findings = self->mapper.findings;
}

static void give_up(Preview *self, Str why) {
  self->result.verdict = VERDICT_UNAVAILABLE;
  self->result.why = why;
  finish(self);
}

/* True if the parse must be made again, with more of the project ported or with another macro. */
static bool learn_from(Preview *self, const Parse *parse) {
  UnitFiles *sources = self->sources;
  size_t known = sources->files.len;
  VEC_EACH (const Inclusion, inclusion, &parse->inclusions)
    if (!is_made_up_file(inclusion->header)) unit_files_add(sources, inclusion->header);
  if (sources->files.len > known) return true;

  MissingMacro missing = missing_macro_find(sources, parse);
  if (missing.macro.len == 0) return false;
  Str path = sources->main->ported_file->path;
  if (unit_files_flags_are_unknown(sources) && missing.name.len &&
      unit_cache_build_defines(sources->unit_cache, path, missing.macro)) {
    unit_cache_assume_macro(sources->unit_cache, path, missing.macro);
    VEC_PUSH(&self->arena, &sources->assumed_macros, missing.macro);
  } else {
    carry_missing_macro(&self->mapper, parse, &missing);
    self->result.verdict = VERDICT_ERRORS;
  }
  VEC_PUSH(&self->arena, &sources->flags.macros,
           str_concat(&self->arena, STR("-D"), missing.macro));
  return true;
}

static void note_inactive(Preview *self, const Parse *parse) {
  const PositionMap *map = &self->sources->main->ported_file->map;
  VEC_EACH (const Range, range, &parse->skipped)
    VEC_PUSH(
        &self->arena, &self->result.inactive,
        (Range){position_to_original(map, range->start), position_to_original(map, range->end)});
}

/* HIP's headers use the builtins of a recent Clang, and an old one's errors are not the user's. */
static Str why_unfit(Preview *self, const Parse *parse, const json_t *answer) {
  json_int_t major = json_integer_value(json_object_get(answer, "major"));
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    const CompilerMessage *error = &diagnostic->remark;
    if (diagnostic->is_error && str_contains(error->place.file, STR("/hip/amd_detail/")) &&
        str_starts_with(undeclared_name(error->text), STR("__builtin_")))
      return str_format(&self->arena, "libclang %d is too old for the headers of this ROCm",
                        (int)major);
  }
  return STR("");
}

static void parse_as_hip(Preview *self);

static void on_parsed(void *context, UnitCache *unit_cache, const JobResult *job) {
  Preview *self = context;
  const StrVec *gpus = &unit_cache_settings(unit_cache)->options.gpus;
  Parse parse = parse_read(&self->arena, job->answer);
  Str why = job->status == JOB_DONE ? why_unfit(self, &parse, job->answer) : job->why;
  if (why.len && job->status != JOB_FAILED) {
    give_up(self, advice_without_libclang(&self->arena, why));
    return;
  }
  if (job->status == JOB_FAILED) {
    self->result.verdict = VERDICT_ERRORS;
    self->result.is_out_of_memory = job->is_out_of_memory;
    carry_note(&self->mapper, "parse-limit", SEVERITY_WARNING,
               str_format(&self->arena, "the compiler has not checked this file: %.*s",
                          STR_ARG(job->why)));
    finish(self);
    return;
  }
  if (self->retries < MOST_RETRIES && learn_from(self, &parse)) {
    self->retries++;
    parse_as_hip(self);
    return;
  }
  if (self->pass == 0) note_inactive(self, &parse);
  carry_parse(&self->mapper, &parse,
              self->pass == 0          ? STR("")
              : self->pass < gpus->len ? gpus->items[self->pass]
                                       : STR("the host"));
  if (parse.has_errors) self->result.verdict = VERDICT_ERRORS;
  if (self->request.is_thorough && !self->mapper.is_spoilt &&
      self->sources->dialect == DIALECT_GPU && self->pass++ < gpus->len)
    parse_as_hip(self);
  else
    finish(self);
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
                    view_as_hip(self->sources, gpus->items[is_host ? 0 : self->pass], is_host),
                    "diagnostics", STR(""), on_parsed);
}

static void on_owners(void *context, UnitCache *unit_cache, const JobResult *job) {
  (void)unit_cache;
  Preview *self = context;
  if (job->status == JOB_DONE) owner_questions_settle(self->sources, &self->questions, job->answer);
  parse_as_hip(self);
}

static void gather(void *context, UnitCache *unit_cache, const JobResult *job) {
  (void)job;
  Preview *self = context;
  self->sources =
      unit_files_gather(&self->arena, unit_cache, self->request.path, self->request.text);
  self->mapper = (ErrorMapper){self->sources, self->request.with_warnings};
  if (!self->sources->uses_gpu || unit_files_main_is_fragment(self->sources)) {
    self->result.verdict = VERDICT_NOT_PARSED;
    finish(self);
    return;
  }
  self->questions = owner_questions_find(self->sources);
  if (self->questions.len)
    async_steps_ask(&self->steps, unit_cache_settings(unit_cache),
                    view_with_stand_ins(self->sources), "declarations",
                    owner_questions_text(&self->arena, &self->questions), on_owners);
  else
    parse_as_hip(self);
}

static void on_done(void *context) {
  Preview *self = context;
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

const PreviewResult *preview_result(const Preview *self) { return &self->result; }

static void dispose(void *context) {
  Preview *self = context;
  if (self->sources) unit_files_release(self->sources);
  arena_release(&self->arena);
  free(self);
}

void preview_free(Preview *self) {
  if (self) async_steps_end(&self->steps, dispose);
}
