#include "compiler/diagnostics/map_to_source.h"

#include "compiler/units/parse_inputs.h"
#include "edits/hipls_comments.h"
#include "engine/registry.h"
#include "rules/context.h"

enum { LONGEST_WAY = 32, MOST_RELATED = 8, LONGEST_MESSAGE = 600 };

static const PortedFile *main_ported_file(const ErrorMapper *self) {
  return self->sources->main->ported_file;
}

static const PortedFile *ported_file_at(const ErrorMapper *self, SourcePlace place) {
  const SourceFile *file = unit_files_find(self->sources, place.file);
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
  SilenceVec silences = silences_find(self->sources->arena, ported_file_source(ported_file));
  return !strvec_contains(&ported_file->analysis->options->skipped_rules,
                          str_from(finding->rule->code)) &&
         !silences_cover(&silences, finding);
}

static Finding *new_finding(const ErrorMapper *self, Range range, const char *code,
                            Severity severity, Str message) {
  Finding *finding = ARENA_NEW(self->sources->arena, Finding);
  *finding = (Finding){range, rule_find(str_from(code)), severity, message};
  return finding;
}

void carry_finding(ErrorMapper *self, const PortedFile *ported_file, Finding *finding) {
  if (is_wanted(self, ported_file, finding))
    VEC_PUSH(self->sources->arena, &self->findings,
             (PreviewFinding){ported_file == main_ported_file(self) ? finding : NULL, ported_file,
                              finding});
}

Finding *carry_note(ErrorMapper *self, const char *code, Severity severity, Str message) {
  Finding *finding = new_finding(self, top_of(main_ported_file(self)), code, severity, message);
  carry_finding(self, main_ported_file(self), finding);
  return finding;
}

/* A place as the user sees it: in the original, if the file is one of the project's. */
static Related related_at(const ErrorMapper *self, const PortedFile *home, SourcePlace place,
                          Str message) {
  const PortedFile *ported_file = ported_file_at(self, place);
  if (!ported_file)
    return (Related){.message = message, .path = place.file, .line = place.line - 1};
  Range range = ported_file_token_at(ported_file, place.range.start);
  if (ported_file == home) return (Related){range, message};
  return (Related){
      .message = message, .path = ported_file->path, .line = line_of(ported_file, range.start)};
}

static Str describe_place(const ErrorMapper *self, SourcePlace place) {
  Related at = related_at(self, NULL, place, STR(""));
  return str_format(self->sources->arena, "%.*s:%u",
                    STR_ARG(unit_files_show_path(self->sources, at.path)), at.line + 1);
}

/* Whether a note says where the code was asked for, and not where something else is. */
static bool leads_to_use(const CompilerMessage *note) {
  return str_ends_with(note->text, STR("here")) &&
         (str_starts_with(note->text, STR("in ")) || str_starts_with(note->text, STR("while ")));
}

/* Up the includes from `place`, to `wanted` or else to any file of the project's. */
static bool climb(const ErrorMapper *self, const Parse *parse, const PortedFile *wanted,
                  SourcePlace *place) {
  for (int i = 0; i < LONGEST_WAY; i++) {
    const PortedFile *ported_file = ported_file_at(self, *place);
    if (ported_file && (!wanted || ported_file == wanted)) return true;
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
        !str_starts_with(note->text, STR("expanded from")))
      return note;
  }
  return NULL;
}

static CompilerError locate(const ErrorMapper *self, const Parse *parse,
                            const Diagnostic *diagnostic) {
  CompilerError fault = {self->sources, parse, diagnostic};
  SourcePlace place = diagnostic->remark.place;
  const CompilerMessage *note = find_note(self, diagnostic, NULL, true);
  if (!note) note = find_note(self, diagnostic, NULL, false);
  fault.has_project_note = note != NULL;
  fault.is_in_place = ported_file_at(self, place) != NULL;
  if (!fault.is_in_place && note)
    place = note->place;
  else if (!fault.is_in_place)
    fault.is_on_include = climb(self, parse, NULL, &place);
  fault.ported_file = ported_file_at(self, place);
  Range range = fault.ported_file ? ported_file_token_at(fault.ported_file, place.range.start)
                                  : top_of(main_ported_file(self));
  if (!fault.ported_file) fault.ported_file = main_ported_file(self);

  Str text = diagnostic->remark.text;
  if (text.len > LONGEST_MESSAGE)
    text = str_concat(self->sources->arena, str_slice(text, 0, LONGEST_MESSAGE), STR("..."));
  fault.finding = new_finding(self, range, "hip-compile",
                              diagnostic->is_error ? SEVERITY_ERROR : SEVERITY_WARNING, text);
  return fault;
}

static void offer_fix_it(const CompilerError *fault, const CompilerMessage *remark) {
  Arena *arena = fault->sources->arena;
  Fix ported_file = {0};
  VEC_EACH (const FixIt, edit, &remark->edits) {
    Range range;
    if (!str_eq(edit->place.file, fault->ported_file->path) ||
        !ported_file_range_back(fault->ported_file, edit->place.range, &range))
      return;
    fix_replace(arena, &ported_file, range, edit->text);
  }
  if (ported_file.edits.len == 0) return;
  const Edit *first = ported_file.edits.items;
  Str old = str_range(fault->ported_file->text, first->range);
  Str title = ported_file.edits.len > 1
                  ? str_format(arena, "Apply the compiler's fix: %.*s", STR_ARG(remark->text))
              : !old.len         ? str_format(arena, "Insert '%.*s'", STR_ARG(first->text))
              : !first->text.len ? str_format(arena, "Remove '%.*s'", STR_ARG(old))
                                 : str_format(arena, "Replace '%.*s' with '%.*s'", STR_ARG(old),
                                              STR_ARG(first->text));
  offer_fix(arena, fault->finding, FIX_REVIEW, title)->edits = ported_file.edits;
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
static const Finding *rule_finding_about(const ErrorMapper *self, CompilerError *fault) {
  Str name = undeclared_name(fault->diagnostic->remark.text);
  if (name.len == 0 || str_eq(name, fault->diagnostic->remark.word)) return NULL;
  VEC_EACH (SourceFile *const, file, &self->sources->files)
    VEC_EACH (Finding *const, finding, &(*file)->ported_file->remaining)
      if ((*finding)->severity == SEVERITY_ERROR && str_eq((*finding)->subject, name)) {
        fault->ported_file = (*file)->ported_file;
        return *finding;
      }
  return NULL;
}

/* The finding by which a rule has said the same: here, or in a macro that is expanded here. */
static const Finding *find_forerunner(const ErrorMapper *self, CompilerError *fault) {
  const Finding *found =
      rule_finding_at(fault->ported_file, fault->finding->range.start, fault->finding->severity);
  VEC_EACH (const CompilerMessage, note, &fault->diagnostic->notes) {
    const PortedFile *ported_file = ported_file_at(self, note->place);
    if (found || !ported_file || !str_starts_with(note->text, STR("expanded from"))) continue;
    found = rule_finding_at(ported_file,
                            position_to_original(&ported_file->map, note->place.range.start),
                            fault->finding->severity);
    if (found) fault->ported_file = ported_file;
  }
  return found ? found : rule_finding_about(self, fault);
}

static void add_notes(const ErrorMapper *self, const CompilerError *fault, const PortedFile *home,
                      Finding *finding) {
  Arena *arena = self->sources->arena;
  const CompilerMessage *remark = &fault->diagnostic->remark;
  if (remark->place.file.len && ported_file_at(self, remark->place) != home)
    VEC_PUSH(arena, &finding->related, related_at(self, home, remark->place, remark->text));
  VEC_EACH (const CompilerMessage, note, &fault->diagnostic->notes)
    if (note->place.file.len && !is_made_up_file(note->place.file) &&
        finding->related.len < MOST_RELATED)
      VEC_PUSH(arena, &finding->related, related_at(self, home, note->place, note->text));
}

/* Where the unit's own file leads to a fault in a header. False if it does not. */
static bool find_way(const ErrorMapper *self, const CompilerError *fault, Finding *here,
                     StrBuf *way) {
  const PortedFile *home = main_ported_file(self);
  const CompilerMessage *use = find_note(self, fault->diagnostic, home, true);
  SourcePlace place = use ? use->place : (SourcePlace){fault->ported_file->path};
  for (int i = 0; ported_file_at(self, place) != home; i++) {
    const Inclusion *inclusion = parse_inclusion_of(fault->parse, place.file);
    if (!inclusion || i == LONGEST_WAY || is_made_up_file(inclusion->place.file)) return false;
    place = inclusion->place;
    if (!place.file.len || ported_file_at(self, place) == home) continue;
    strbuf_format(way, ", included from %s", describe_place(self, place).ptr);
    VEC_PUSH(way->arena, &here->related, related_at(self, home, place, STR("included from here")));
  }
  here->range = ported_file_token_at(home, place.range.start);
  return true;
}

/* `there` is a finding in a header; the result stands for it in the unit's own file. */
static Finding *bring_home(const ErrorMapper *self, const CompilerError *fault,
                           const Finding *there, Str prefix, Str message) {
  Arena *arena = self->sources->arena;
  const PortedFile *home = main_ported_file(self);
  Finding *here = new_finding(self, top_of(home), there->rule->code, there->severity, STR(""));
  uint32_t line = line_of(fault->ported_file, there->range.start);
  VEC_PUSH(arena, &here->related,
           (Related){.message = message, .path = fault->ported_file->path, .line = line});
  StrBuf way = {arena};
  if (!find_way(self, fault, here, &way) && self->sources->main->includer &&
      !fault->spoils_the_rest)
    return NULL; /* it lies in the context that a header borrows */
  here->message = str_format(arena, "%.*sin %.*s:%u%s: %.*s", STR_ARG(prefix),
                             STR_ARG(unit_files_show_path(self->sources, fault->ported_file->path)),
                             line + 1, strbuf_str(&way).ptr, STR_ARG(message));
  VEC_EACH (Fix *const, fix, &there->fixes) {
    if (there != fault->finding) break; /* a rule's fixes need their own analysis */
    Fix *copy = offer_fix(arena, here, (*fix)->kind, (*fix)->title);
    VEC_EACH (const Edit, edit, &(*fix)->edits)
      VEC_PUSH(arena, &copy->edits,
               (Edit){edit->range, edit->text,
                      .path = edit->path.len ? edit->path : fault->ported_file->path});
  }
  return is_wanted(self, home, here) ? here : NULL;
}

static bool is_first_on_its_line(ErrorMapper *self, const PortedFile *ported_file,
                                 const Finding *finding) {
  Arena *arena = self->sources->arena;
  return map_add(arena, &self->reported,
                 str_format(arena, "%s:%u:%d", ported_file->path.ptr,
                            line_of(ported_file, finding->range.start), finding->severity));
}

static void add_fault(ErrorMapper *self, CompilerError *fault, Str pass) {
  Arena *arena = self->sources->arena;
  Finding *finding = fault->finding;
  const Finding *forerunner = find_forerunner(self, fault);
  const Finding *there = forerunner ? forerunner : finding;
  bool is_at_home = fault->ported_file == main_ported_file(self);
  if ((forerunner && is_at_home) || !is_first_on_its_line(self, fault->ported_file, there) ||
      !is_wanted(self, fault->ported_file, there))
    return;

  Str message = there->message, prefix = STR("");
  if (!fault->is_in_place && !forerunner && fault->diagnostic->remark.place.file.len &&
      !is_made_up_file(fault->diagnostic->remark.place.file))
    message =
        str_format(arena, "in %s: %.*s", describe_place(self, fault->diagnostic->remark.place).ptr,
                   STR_ARG(message));
  if (pass.len) message = str_format(arena, "%.*s (for %.*s)", STR_ARG(message), STR_ARG(pass));
  if (!unit_files_are_hip(self->sources)) prefix = STR("after porting: ");
  finding->message = str_concat(arena, prefix, message);
  add_notes(self, fault, fault->ported_file, finding);
  Finding *here = is_at_home ? finding : bring_home(self, fault, there, prefix, message);
  if (here)
    VEC_PUSH(arena, &self->findings,
             (PreviewFinding){here, fault->ported_file, forerunner ? NULL : finding});
}

/* The compiler knows the types: here, that a mask of 64 lanes goes into 32 bits. */
static bool narrows_lane_mask(const CompilerError *fault) {
  const Diagnostic *diagnostic = fault->diagnostic;
  return str_is(diagnostic->option, "-Wshorten-64-to-32") &&
         options_target_lanes(fault->ported_file->analysis->options, 64) &&
         str_in(diagnostic->remark.word,
                "__ballot __ballot_sync __activemask __match_any __match_any_sync "
                "__match_all __match_all_sync __lanemask_lt __lanemask_gt __lanemask_eq");
}

/* Every bare call of HIP's runtime would warn, as its error type is nodiscard. */
static bool keeps_warning(const ErrorMapper *self, CompilerError *fault) {
  if (!fault->is_in_place) return false;
  if (narrows_lane_mask(fault)) {
    fault->finding->rule = rule_find(STR("narrowed-mask"));
    fault->finding->message =
        str_format(self->sources->arena,
                   "%s gives 64 lanes, and the 32-bit integer that takes them loses half",
                   fault->diagnostic->remark.word.ptr);
    return true;
  }
  return self->with_warnings && fault->ported_file == main_ported_file(self) &&
         unit_files_are_hip(self->sources) &&
         !str_is(fault->diagnostic->option, "-Wshorten-64-to-32") &&
         !str_contains(fault->diagnostic->remark.text, STR("'nodiscard' attribute"));
}

void carry_parse(ErrorMapper *self, const Parse *parse, Str pass) {
  VEC_EACH (const Diagnostic, diagnostic, &parse->diagnostics) {
    Str text = diagnostic->remark.text;
    /* A second missing header is no echo of the first. */
    bool is_news = str_ends_with(text, STR("' file not found"))
                       ? map_add(self->sources->arena, &self->reported, text)
                       : !self->is_spoilt;
    if (!is_news || str_starts_with(text, STR("too many errors"))) continue;
    CompilerError fault = locate(self, parse, diagnostic);
    if (!diagnostic->is_error && !keeps_warning(self, &fault)) continue;
    if (fault.is_in_place) offer_fix_it(&fault, &diagnostic->remark);
    VEC_EACH (const CompilerMessage, note, &diagnostic->notes)
      if (fault.is_in_place && !diagnostic->remark.edits.len &&
          !str_starts_with(note->text, STR("candidate")))
        offer_fix_it(&fault, note);
    if (diagnostic->is_error) compiler_error_explain(&fault);
    if (is_made_up_file(diagnostic->remark.place.file) && !fault.spoils_the_rest) continue;
    self->is_spoilt |= fault.spoils_the_rest;
    add_fault(self, &fault, pass);
  }
}

void carry_missing_macro(ErrorMapper *self, const Parse *parse, const MissingMacro *missing) {
  Arena *arena = self->sources->arena;
  CompilerError fault = locate(self, parse, missing->diagnostic);
  Finding *finding = fault.finding;
  Str place = str_format(arena, "%.*s:%u",
                         STR_ARG(unit_files_show_path(self->sources, missing->declared_in->path)),
                         line_of(missing->declared_in, missing->declared_at) + 1);
  finding->rule = rule_find(STR("missing-define"));
  finding->message =
      missing->name.len
          ? str_format(
                arena, "%.*s is declared (%s) only when %.*s is defined, and the flags lack -D%.*s",
                STR_ARG(missing->name), place.ptr, STR_ARG(missing->macro), STR_ARG(missing->macro))
          : str_format(arena, "%.*s: the flags lack a macro such as -D%.*s",
                       STR_ARG(finding->message), STR_ARG(missing->macro));
  offer_setting(self->sources, finding, "defines", missing->macro);
  fault.spoils_the_rest = true;
  add_fault(self, &fault, STR(""));
}
