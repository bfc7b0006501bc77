#include "compiler/check/map_to_source.h"

#include "compiler/repairs/error_site.h"
#include "compiler/repairs/repairs.h"
#include "compiler/repairs/undefined/undefined.h"
#include "compiler/units/parse_inputs.h"
#include "edits/hipls_comments.h"
#include "engine/registry.h"
#include "rules/context.h"

#include <assert.h>

enum { LONGEST_CHAIN = 32, MOST_RELATED = 8, LONGEST_MESSAGE = 600 };

static const PortedFile *main_ported_file(const ErrorMapper *self) {
  return self->unit->main->ported_file;
}

static const PortedFile *ported_file_at(const ErrorMapper *self, SourcePlace place) {
  const SourceFile *file = unit_files_find(self->unit, place.file);
  return file ? file->ported_file : NULL;
}

static uint32_t line_of(const PortedFile *ported_file, uint32_t offset) {
  return lines_find(&ported_file->lines, offset);
}

static Range top_of(const PortedFile *ported_file) {
  const Source *source = ported_file_source(ported_file);
  VEC_EACH (const Directive, directive, &source->directives)
    if (directive->kind == DIRECTIVE_INCLUDE) return span_range(source, directive->operands);
  return token_kind(source, 1) == TOK_END ? (Range){0} : token_range(source, 1);
}

static bool is_wanted(const ErrorMapper *self, const PortedFile *ported_file,
                      const Finding *finding) {
  SilenceVec silences = silences_find(self->unit->arena, ported_file_source(ported_file));
  return !strvec_contains(&ported_file->analysis->options->skipped_rules,
                          str_from(finding->rule->code)) &&
         !silences_cover(&silences, finding);
}

static Finding *new_finding(const ErrorMapper *self, Range range, const char *code,
                            Severity severity, Str message) {
  Finding *finding = ARENA_NEW(self->unit->arena, Finding);
  *finding = (Finding){range, rule_find(str_from(code)), severity, message};
  assert(finding->rule);
  return finding;
}

void map_finding(ErrorMapper *self, const PortedFile *ported_file, Finding *finding) {
  if (is_wanted(self, ported_file, finding))
    VEC_PUSH(self->unit->arena, &self->findings,
             (PreviewFinding){ported_file == main_ported_file(self) ? finding : NULL, ported_file,
                              finding});
}

Finding *map_unit_finding(ErrorMapper *self, const char *code, Severity severity, Str message) {
  Finding *finding = new_finding(self, top_of(main_ported_file(self)), code, severity, message);
  map_finding(self, main_ported_file(self), finding);
  return finding;
}

/* A place as the user sees it: in the original, if the file is one of the project's. */
static Related related_at(const ErrorMapper *self, const PortedFile *shown_in, SourcePlace place,
                          Str message) {
  const PortedFile *ported_file = ported_file_at(self, place);
  if (!ported_file)
    return (Related){.message = message, .path = place.file, .line = place.line - 1};
  Range range = ported_file_token_at(ported_file, place.range.start);
  if (ported_file == shown_in) return (Related){range, message};
  return (Related){
      .message = message, .path = ported_file->path, .line = line_of(ported_file, range.start)};
}

static Str describe_place(const ErrorMapper *self, SourcePlace place) {
  Related at = related_at(self, NULL, place, STR(""));
  return str_format(self->unit->arena, "%.*s:%u",
                    STR_ARG(unit_files_show_path(self->unit, at.path)), at.line + 1);
}

/* Whether a note says where the code was asked for, and not where something else is. */
static bool leads_to_use(const CompilerMessage *note) {
  return note->classification.kind == MESSAGE_INSTANTIATION ||
         note->classification.kind == MESSAGE_REQUIRED_HERE;
}

/* Moves `place` up its includes to a file of the project's. False if none leads to it. */
static bool follow_includes_up(const ErrorMapper *self, const Parse *parse, SourcePlace *place) {
  for (int i = 0; i < LONGEST_CHAIN; i++) {
    if (ported_file_at(self, *place)) return true;
    const Inclusion *inclusion = parse_inclusion_of(parse, place->file);
    if (!inclusion) break;
    *place = inclusion->place;
  }
  return false;
}

static const CompilerMessage *find_note(const ErrorMapper *self, const Diagnostic *diagnostic,
                                        const PortedFile *wanted, bool only_uses) {
  VEC_EACH (const CompilerMessage, note, &diagnostic->notes) {
    const PortedFile *ported_file = ported_file_at(self, note->place);
    if (ported_file && (!wanted || ported_file == wanted) && (!only_uses || leads_to_use(note)) &&
        note->classification.kind != MESSAGE_EXPANDED_FROM)
      return note;
  }
  return NULL;
}

static CompilerError locate(const ErrorMapper *self, const Parse *parse,
                            const Diagnostic *diagnostic) {
  CompilerError error = {self->unit, parse, diagnostic};
  SourcePlace place = diagnostic->message.place;
  const CompilerMessage *note = find_note(self, diagnostic, NULL, true);
  if (!note) note = find_note(self, diagnostic, NULL, false);
  error.has_project_note = note != NULL;
  error.is_in_place = ported_file_at(self, place) != NULL;
  if (!error.is_in_place && note)
    place = note->place;
  else if (!error.is_in_place)
    error.is_on_include = follow_includes_up(self, parse, &place);
  error.ported_file = ported_file_at(self, place);
  Range range = error.ported_file ? ported_file_token_at(error.ported_file, place.range.start)
                                  : top_of(main_ported_file(self));
  if (!error.ported_file) error.ported_file = main_ported_file(self);

  Str text = diagnostic->message.text;
  if (text.len > LONGEST_MESSAGE)
    text = str_concat(self->unit->arena, str_slice(text, 0, LONGEST_MESSAGE), STR("..."));
  error.finding = new_finding(self, range, "hip-compile",
                              diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, text);
  return error;
}

static void offer_fix_it(const CompilerError *error, const CompilerMessage *message) {
  Arena *arena = error->unit->arena;
  Fix fix = {0};
  VEC_EACH (const FixIt, edit, &message->edits) {
    Range range;
    if (!str_eq(edit->place.file, error->ported_file->path) ||
        !ported_file_range_back(error->ported_file, edit->place.range, &range))
      return;
    fix_replace(arena, &fix, range, edit->text);
  }
  if (fix.edits.len == 0) return;
  const Edit *first = fix.edits.items;
  Str old = str_range(error->ported_file->text, first->range);
  Str title = fix.edits.len > 1
                  ? str_format(arena, "Apply the compiler's fix: %.*s", STR_ARG(message->text))
              : !old.len         ? str_format(arena, "Insert '%.*s'", STR_ARG(first->text))
              : !first->text.len ? str_format(arena, "Remove '%.*s'", STR_ARG(old))
                                 : str_format(arena, "Replace '%.*s' with '%.*s'", STR_ARG(old),
                                              STR_ARG(first->text));
  offer_fix(arena, error->finding, FIX_REVIEW, title)->edits = fix.edits;
}

static void offer_fix_its(const CompilerError *error) {
  const Diagnostic *diagnostic = error->diagnostic;
  offer_fix_it(error, &diagnostic->message);
  VEC_EACH (const CompilerMessage, note, &diagnostic->notes)
    if (!diagnostic->message.edits.len && note->classification.kind != MESSAGE_CANDIDATE)
      offer_fix_it(error, note);
}

static bool is_beside(const PortedFile *ported_file, const Finding *finding, uint32_t offset) {
  const Source *source = ported_file_source(ported_file);
  uint32_t line = line_of(ported_file, offset);
  if (line_of(ported_file, finding->range.start) <= line &&
      line <= line_of(ported_file, finding->range.end))
    return true;
  TokenId token = source_token_at(source, offset);
  return token && !token_in_directive(source, token) &&
         range_contains(span_range(source, statement_around(source, token)), finding->range);
}

static const Finding *rule_finding_at(const PortedFile *ported_file, uint32_t offset,
                                      Severity least) {
  VEC_EACH (Finding *const, finding, &ported_file->remaining)
    if ((*finding)->severity != SEVERITY_OFF && (*finding)->severity <= least &&
        is_beside(ported_file, *finding, offset))
      return *finding;
  return NULL;
}

/* Clang forgets which macros it expanded in a preamble, so the name itself has to lead back. */
static const Finding *rule_finding_about(const ErrorMapper *self, CompilerError *error) {
  Str name = undeclared_name(compiler_error_class(error));
  if (name.len == 0 || str_eq(name, error->diagnostic->message.word)) return NULL;
  VEC_EACH (SourceFile *const, file, &self->unit->files)
    VEC_EACH (Finding *const, finding, &(*file)->ported_file->remaining)
      if ((*finding)->severity == SEVERITY_ERROR && str_eq((*finding)->subject, name)) {
        error->ported_file = (*file)->ported_file;
        return *finding;
      }
  return NULL;
}

/* The finding by which a rule has said the same: here, or in a macro that is expanded here. */
static const Finding *find_rule_finding(const ErrorMapper *self, CompilerError *error) {
  const Finding *found =
      rule_finding_at(error->ported_file, error->finding->range.start, error->finding->severity);
  if (warns_of_undefined_behaviour(error->diagnostic))
    return found && found->rule == error->finding->rule ? found : NULL;
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes) {
    const PortedFile *ported_file = ported_file_at(self, note->place);
    if (found || !ported_file || note->classification.kind != MESSAGE_EXPANDED_FROM) continue;
    found = rule_finding_at(ported_file,
                            position_to_original(&ported_file->map, note->place.range.start),
                            error->finding->severity);
    if (found) error->ported_file = ported_file;
  }
  return found ? found : rule_finding_about(self, error);
}

static void add_notes(const ErrorMapper *self, const CompilerError *error,
                      const PortedFile *shown_in, Finding *finding) {
  Arena *arena = self->unit->arena;
  const CompilerMessage *message = &error->diagnostic->message;
  if (message->place.file.len && ported_file_at(self, message->place) != shown_in)
    VEC_PUSH(arena, &finding->related, related_at(self, shown_in, message->place, message->text));
  VEC_EACH (const CompilerMessage, note, &error->diagnostic->notes)
    if (note->place.file.len && !is_virtual_file(note->place.file) &&
        finding->related.len < MOST_RELATED)
      VEC_PUSH(arena, &finding->related, related_at(self, shown_in, note->place, note->text));
}

/* Where the unit's own file leads to an error in a header. False if it does not. */
static bool find_include_chain(const ErrorMapper *self, const CompilerError *error, Finding *here,
                               StrBuf *chain) {
  const PortedFile *shown_in = main_ported_file(self);
  const CompilerMessage *use = find_note(self, error->diagnostic, shown_in, true);
  SourcePlace place = use ? use->place : (SourcePlace){error->ported_file->path};
  for (int i = 0; ported_file_at(self, place) != shown_in; i++) {
    const Inclusion *inclusion = parse_inclusion_of(error->parse, place.file);
    if (!inclusion || i == LONGEST_CHAIN || is_virtual_file(inclusion->place.file)) return false;
    place = inclusion->place;
    if (!place.file.len || ported_file_at(self, place) == shown_in) continue;
    strbuf_format(chain, ", included from %s", describe_place(self, place).ptr);
    VEC_PUSH(chain->arena, &here->related,
             related_at(self, shown_in, place, STR("included from here")));
  }
  here->range = ported_file_token_at(shown_in, place.range.start);
  return true;
}

/* `there` is a finding in a header; the result shows it in the unit's own file. */
static Finding *finding_on_include(const ErrorMapper *self, const CompilerError *error,
                                   const Finding *there, Str prefix, Str message) {
  Arena *arena = self->unit->arena;
  const PortedFile *shown_in = main_ported_file(self);
  Finding *here = new_finding(self, top_of(shown_in), there->rule->code, there->severity, STR(""));
  uint32_t line = line_of(error->ported_file, there->range.start);
  VEC_PUSH(arena, &here->related,
           (Related){.message = message, .path = error->ported_file->path, .line = line});
  StrBuf chain = {arena};
  if (!find_include_chain(self, error, here, &chain) && self->unit->main->includer &&
      !error->hides_later_errors)
    return NULL; /* it lies in the context that a header borrows */
  here->message = str_format(arena, "%.*sin %.*s:%u%s: %.*s", STR_ARG(prefix),
                             STR_ARG(unit_files_show_path(self->unit, error->ported_file->path)),
                             line + 1, strbuf_str(&chain).ptr, STR_ARG(message));
  VEC_EACH (Fix *const, fix, &there->fixes) {
    if (there != error->finding) break; /* a rule's fixes need their own analysis */
    if ((*fix)->requirements.len) continue;
    Fix *copy = offer_fix(arena, here, (*fix)->kind, (*fix)->title);
    VEC_EACH (const Edit, edit, &(*fix)->edits)
      VEC_PUSH(arena, &copy->edits,
               (Edit){edit->range, edit->text,
                      .path = edit->path.len ? edit->path : error->ported_file->path});
  }
  return is_wanted(self, shown_in, here) ? here : NULL;
}

static bool is_first_on_its_line(ErrorMapper *self, const PortedFile *ported_file,
                                 const Finding *finding) {
  Arena *arena = self->unit->arena;
  return map_add(arena, &self->reported,
                 str_format(arena, "%s:%u:%d", ported_file->path.ptr,
                            line_of(ported_file, finding->range.start), finding->severity));
}

/* Clang ends a message with no full stop, or with a question. */
static Str with_explanation(Arena *arena, Str message, Str explanation) {
  if (explanation.len == 0) return message;
  bool is_ended = str_ends_with(message, STR("?")) || str_ends_with(message, STR("."));
  return str_format(arena, "%.*s%s %.*s", STR_ARG(message), is_ended ? "" : ".",
                    STR_ARG(explanation));
}

static void add_error(ErrorMapper *self, CompilerError *error, Str pass) {
  Arena *arena = self->unit->arena;
  Finding *finding = error->finding;
  const Finding *rule_finding = find_rule_finding(self, error);
  const Finding *there = rule_finding ? rule_finding : finding;
  bool is_in_main_file = error->ported_file == main_ported_file(self);
  if ((rule_finding && is_in_main_file) || !is_first_on_its_line(self, error->ported_file, there) ||
      !is_wanted(self, error->ported_file, there))
    return;

  Str message = there->message, prefix = STR("");
  if (!error->is_in_place && !rule_finding && error->diagnostic->message.place.file.len &&
      !is_virtual_file(error->diagnostic->message.place.file))
    message =
        str_format(arena, "in %s: %.*s", describe_place(self, error->diagnostic->message.place).ptr,
                   STR_ARG(message));
  if (pass.len) message = str_format(arena, "%.*s (for %.*s)", STR_ARG(message), STR_ARG(pass));
  if (!rule_finding) message = with_explanation(arena, message, error->explanation);
  if (!unit_files_are_hip(self->unit)) prefix = STR("after porting: ");
  finding->message = str_concat(arena, prefix, message);
  add_notes(self, error, error->ported_file, finding);
  Finding *here =
      is_in_main_file ? finding : finding_on_include(self, error, there, prefix, message);
  if (here)
    VEC_PUSH(arena, &self->findings,
             (PreviewFinding){here, error->ported_file, rule_finding ? NULL : finding});
}

/* The compiler knows the types: here, that a mask of 64 lanes goes into 32 bits. */
static bool narrows_lane_mask(const CompilerError *error) {
  const Diagnostic *diagnostic = error->diagnostic;
  return str_is(diagnostic->option, "-Wshorten-64-to-32") &&
         options_target_lanes(error->ported_file->analysis->options, 64) &&
         str_in(diagnostic->message.word,
                "__ballot __ballot_sync __activemask __match_any __match_any_sync "
                "__match_all __match_all_sync __lanemask_lt __lanemask_gt __lanemask_eq");
}

/* Every bare call of HIP's runtime would warn, as its error type is nodiscard. */
static bool keeps_warning(const ErrorMapper *self, CompilerError *error) {
  if (!error->is_in_place) return false;
  if (explain_undefined_behaviour(error)) return true;
  if (narrows_lane_mask(error)) {
    error->finding->rule = rule_find(STR("narrowed-mask"));
    error->finding->message =
        str_format(self->unit->arena,
                   "%s returns a mask of 64 lanes, and this 32-bit integer loses half of them",
                   error->diagnostic->message.word.ptr);
    error->explanation = STR("Keep the mask in an unsigned long long.");
    return true;
  }
  return self->with_warnings && error->ported_file == main_ported_file(self) &&
         unit_files_are_hip(self->unit) &&
         !str_is(error->diagnostic->option, "-Wshorten-64-to-32") &&
         compiler_error_class(error)->kind != MESSAGE_IGNORED_RESULT;
}

/* Several errors of one macro's use share a place as written, but not as spelled. */
static CompilerErrorId id_of(const ErrorMapper *self, const CompilerError *error) {
  Arena *arena = self->unit->arena;
  const CompilerMessage *message = &error->diagnostic->message;
  SourceToken spelled = error->is_repaired_per_use ? (SourceToken){0} : error_token(error);
  Str place = spelled.id ? str_format(arena, "%s:%u", spelled.file->path.ptr,
                                      spelled.source->tokens[spelled.id].start)
                         : str_format(arena, "%s:%u", error->ported_file->path.ptr,
                                      error->finding->range.start);
  return (CompilerErrorId){place, str_format(arena, "%s: %.*s", place.ptr, STR_ARG(message->text))};
}

static void note_error(ErrorMapper *self, const CompilerError *error) {
  Arena *arena = self->unit->arena;
  CompilerErrorId id = id_of(self, error);
  if (error->diagnostic->is_error && map_add(arena, &self->reported, id.error))
    VEC_PUSH(arena, &self->errors, id);
  const Fix *fix = error->repair;
  const StrVec *only = &error->ported_file->analysis->options->only_rules;
  if (!fix || !is_wanted(self, error->ported_file, error->finding) ||
      (only->len && !strvec_contains(only, str_from(error->finding->rule->code))))
    return;
  const PortedFile **files = ARENA_ARRAY(arena, const PortedFile *, fix->edits.len);
  for (size_t i = 0; i < fix->edits.len; i++) {
    Str path = fix->edits.items[i].path;
    files[i] = path.len ? unit_files_find(self->unit, path)->ported_file : error->ported_file;
  }
  Str message = with_explanation(arena, error->finding->message, error->explanation);
  if (!unit_files_are_hip(self->unit)) message = str_concat(arena, STR("after porting: "), message);
  VEC_PUSH(arena, &self->repairs,
           (ProposedRepair){id, error->ported_file, error->finding, message, fix, files});
}

void map_parse(ErrorMapper *self, const Parse *parse, Str pass) {
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    const Classification *message = &diagnostic->message.classification;
    /* A second missing header does not follow from the first. */
    bool is_new = message->kind == MESSAGE_FILE_NOT_FOUND
                      ? map_add(self->unit->arena, &self->reported, diagnostic->message.text)
                      : !self->hides_later_errors;
    if (!is_new || message->kind == MESSAGE_TOO_MANY_ERRORS) continue;
    CompilerError error = locate(self, parse, diagnostic);
    if (!diagnostic->is_error && !keeps_warning(self, &error)) continue;
    if (diagnostic->is_error) compiler_error_repair(&error);
    if (diagnostic->is_error || error.repair) note_error(self, &error);
    if (error.is_in_place && !error.repair) offer_fix_its(&error);
    if (is_virtual_file(diagnostic->message.place.file) && !error.hides_later_errors) continue;
    self->hides_later_errors |= error.hides_later_errors;
    add_error(self, &error, pass);
  }
}

void map_missing_macro(ErrorMapper *self, const Parse *parse, const MissingMacro *missing) {
  CompilerError error = locate(self, parse, missing->diagnostic);
  repair_missing_macro(&error, missing);
  add_error(self, &error, STR(""));
}
