/*
 * Plays a worker that says anything about a unit. The input is a source, a header and the answer,
 * with form feeds between them. Each line of the answer is `KIND FILE START LENGTH WORD TEXT`; see
 * add_line(). The bytes on the pipe are framing_fuzz.c's to try.
 */
#include "fuzz.h"

#include "base/path.h"
#include "base/utf8.h"
#include "compiler/check/map_differences.h"
#include "compiler/check/name_owner.h"
#include "compiler/meaning/meaning.h"
#include "compiler/units/parse_inputs.h"

typedef struct {
  Arena *arena;
  Str paths[4];
  json_t *answer, *cuda_answer;
  json_t *diagnostic, *message; /* the latest */
} Worker;

static void set_text(Worker *self, json_t *object, const char *key, Str text) {
  text = utf8_repair(self->arena, text);
  json_object_set_new(object, key, json_stringn(text.len ? text.ptr : "", text.len));
}

static uint32_t take_number(Worker *self, Str *line) {
  return (uint32_t)strtoul(str_copy(self->arena, str_cut(line, ' ')).ptr, NULL, 10);
}

static void append(json_t *object, const char *key, json_t *item) {
  if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
  json_array_append(json_object_get(object, key), item);
}

/* TEXT is `FACT-KIND FORM ARGUMENTS OBSERVED TEXT`. The tens of FACT-KIND are bits for the rest. */
static void add_fact(Worker *self, json_t *item, Str line, bool is_cuda) {
  json_t *place = json_copy(item);
  uint32_t kind = take_number(self, &line);
  json_object_set_new(item, "kind", json_integer(kind % 10));
  json_object_set(item, "name", json_object_get(item, "word"));
  json_object_set_new(item, "isFlag", json_boolean(kind / 10 & 1));
  json_object_set(item, "operand", place);
  if (kind / 10 & 2) json_object_set(item, "own", place);
  if (kind / 10 & 4) json_object_set(item, "via", place);
  set_text(self, item, "form", str_cut(&line, ' '));
  set_text(self, item, "arguments", str_cut(&line, ' '));
  set_text(self, item, "observed", str_cut(&line, ' '));
  set_text(self, item, "text", line);
  append(is_cuda ? self->cuda_answer : self->answer, "meaning", item);
  json_decref(place);
}

static void add_line(Worker *self, Str line) {
  Str kind = str_cut(&line, ' ');
  json_t *item = json_object();
  uint32_t file = take_number(self, &line), start = take_number(self, &line);
  set_text(self, item, "file", self->paths[file % COUNT_OF(self->paths)]);
  json_object_set_new(item, "start", json_integer(start));
  json_object_set_new(item, "end", json_integer(start + take_number(self, &line)));
  json_object_set_new(item, "line", json_integer(start % 8));
  set_text(self, item, "word", str_cut(&line, ' '));
  set_text(self, item, "text", line);
  set_text(self, item, "message", line.len ? line : kind);
  set_text(self, item, "header", self->paths[(file + 1) % COUNT_OF(self->paths)]);
  if (str_is(kind, "error") || str_starts_with(kind, STR("-W"))) {
    json_object_set_new(item, "isError", json_boolean(str_is(kind, "error")));
    set_text(self, item, "option", kind);
    append(self->answer, "diagnostics", self->diagnostic = self->message = item);
  } else if (str_is(kind, "notes") && self->diagnostic) {
    append(self->diagnostic, "notes", self->message = item);
  } else if (str_is(kind, "ranges") && self->diagnostic) {
    append(self->diagnostic, "ranges", item);
  } else if (str_is(kind, "edits") && self->message) {
    append(self->message, "edits", item);
  } else if (str_in(kind, "hip cuda")) {
    add_fact(self, item, line, str_is(kind, "cuda"));
  } else if (str_in(kind, "includes skipped declarations")) {
    append(self->answer, str_copy(self->arena, kind).ptr, item);
  }
  json_decref(item);
}

static void map_answer(Arena *arena, UnitFiles *unit, const json_t *answer,
                       const json_t *cuda_answer) {
  OwnerQuestionVec questions = owner_questions_find(unit);
  if (questions.len) input_with_cuda_stubs(unit);
  owner_questions_resolve(unit, &questions, answer);
  input_as_hip(unit, STR("gfx90a"), false);
  Parse parse = parse_read(arena, answer);
  ErrorMapper mapper = {unit, true};
  MissingMacro missing = missing_macro_find(unit, &parse);
  if (missing.macro.len) map_missing_macro(&mapper, &parse, &missing);
  map_parse(&mapper, &parse, STR(""));
  Facts facts = facts_read(unit, answer, &parse, true);
  meaning_cuda_input(unit, &facts);
  DifferenceVec differences =
      meaning_compare(unit, &facts, json_object_size(cuda_answer) ? cuda_answer : NULL);
  map_differences(&mapper, &differences);
  VEC_EACH (const PreviewFinding, found, &mapper.findings) {
    if (found->here) require_sound_finding(found->here, unit->main->ported_file->text);
    if (found->there) require_sound_finding(found->there, found->origin->text);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Str lines = {(const char *)data, size};
  if (str_contains(lines, STR("\"/")) || str_contains(lines, STR("</")) ||
      str_contains(lines, STR("'/")) || str_contains(lines, STR("../")))
    return 0; /* an include stays in the folder */
  Arena arena = {0};
  Str text = str_cut(&lines, '\f'), header = str_cut(&lines, '\f');
  Worker self = {&arena,
                 {fuzz_write(&arena, "a.cu", text), fuzz_write(&arena, "b.h", header),
                  STR("/no/rocm/include/hip/amd_detail/a.h"), STR("")},
                 json_object(),
                 json_object()};
  while (lines.len) add_line(&self, str_cut(&lines, '\n'));

  fuzz_write(&arena, SETTINGS_FILE, STR("{}"));
  Project *project = project_new(fuzz_folder(), NULL);
  UnitCache *unit_cache = unit_cache_new(project, false);
  UnitFiles *unit = unit_files_gather(&arena, unit_cache, self.paths[0], text);
  map_answer(&arena, unit, self.answer, self.cuda_answer);
  unit_files_release(unit);
  unit_cache_free(unit_cache);
  project_free(project);
  json_decref(self.answer);
  json_decref(self.cuda_answer);
  arena_release(&arena);
  return 0;
}
