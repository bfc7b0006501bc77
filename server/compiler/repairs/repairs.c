#include "compiler/repairs/repairs.h"

#include "base/path.h"
#include "compiler/doctor/rocm_packages.h"
#include "engine/registry.h"
#include "rules/context.h"

Fix *offer_fix(Arena *arena, Finding *finding, FixKind kind, Str title) {
  Fix *fix = ARENA_NEW(arena, Fix);
  *fix = (Fix){kind, title, kind == FIX_REVIEW ? STR("that this is what the code meant") : STR("")};
  VEC_PUSH(arena, &finding->fixes, fix);
  return fix;
}

static bool begins_with_any(Str text, const char *beginnings) {
  for (Str rest = str_from(beginnings); rest.len;)
    if (str_starts_with(text, str_cut(&rest, '|'))) return true;
  return false;
}

Str undeclared_name(Str message) {
  return begins_with_any(message, "use of undeclared identifier|unknown type name|no member named|"
                                  "no template named|no type named|call to undeclared function|"
                                  "implicit declaration of function")
             ? quoted_part(message, 0)
             : STR("");
}

static Str said(const CompilerError *self) { return self->diagnostic->remark.text; }
static bool says(const CompilerError *self, const char *words) {
  return str_contains(said(self), str_from(words));
}

/* The explanation follows the compiler's words. */
PRINTF_LIKE(3) static bool explain(CompilerError *self, const char *code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str explanation = str_vformat(self->sources->arena, format, arguments);
  va_end(arguments);
  self->finding->rule = rule_find(str_from(code));
  self->finding->message = str_format(self->sources->arena, "%.*s: %s",
                                      STR_ARG(self->finding->message), explanation.ptr);
  return true;
}

static TokenId compiler_error_token(const CompilerError *self) {
  return self->is_in_place
             ? source_token_at(ported_file_source(self->ported_file), self->finding->range.start)
             : 0;
}

/* Puts lines of directives around `range`, which need not have its lines to itself. */
static void surround(Arena *arena, Fix *fix, Str text, Range range, Str before, Str after) {
  uint32_t start = line_start(text, range.start), end = line_end(text, range.end);
  bool begins_line = str_trim(str_slice(text, start, range.start)).len == 0;
  Str rest = str_trim(str_slice(text, range.end, end));
  bool ends_line = rest.len == 0 || str_starts_with(rest, STR("//"));
  fix_insert(arena, fix, begins_line ? start : range.start,
             str_format(arena, "%s%.*s\n", begins_line ? "" : "\n", STR_ARG(before)));
  fix_insert(arena, fix, ends_line ? end : range.end,
             str_format(arena, "\n%.*s%s", STR_ARG(after), ends_line ? "" : "\n"));
}

static bool explain_missing_header(CompilerError *self) {
  if (!says(self, "' file not found")) return false;
  const UnitFiles *sources = self->sources;
  Project *project = sources->unit_cache->project;
  Str name = quoted_part(said(self), 0), package = rocm_package_of(name);
  self->spoils_the_rest = true;
  if (package.len)
    return explain(self, "missing-header",
                   "the ROCm in %.*s lacks it; on Debian: apt-get install %.*s",
                   STR_ARG(unit_cache_settings(sources->unit_cache)->rocm_path), STR_ARG(package));
  Str path = project_resolve_include(project, self->ported_file->path, name, true);
  if (path.len <= name.len || !str_ends_with(path, name))
    return explain(self, "missing-header", "%s",
                   unit_files_find(sources, self->diagnostic->remark.place.file)
                       ? "install it, generate it, or name its folder with -I or \"includePaths\""
                       : "a toolkit's header needs it; `hipls doctor` says what is missing");
  Str folder = path_relative(sources->arena, project_root(project),
                             str_slice(path, 0, path.len - name.len - 1));
  if (folder.len == 0) folder = STR(".");
  offer_setting(sources, self->finding, "includePaths", folder);
  return explain(self, "missing-header", "it is in the project, but the flags lack -I%.*s",
                 STR_ARG(folder));
}

static bool explain_include_cycle(CompilerError *self) {
  if (!says(self, "#include nested too deeply")) return false;
  self->spoils_the_rest = true;
  return explain(
      self, "hip-compile", "%s",
      "these headers include each other in a cycle; give each `#pragma once` or a guard");
}

static bool is_template_parameter(const Source *source, TokenId name) {
  for (TokenId at = name - 1; name && token_kind(source, at) != TOK_END && name - at < 64; at--) {
    TokenKind kind = token_kind(source, at);
    if (kind == TOK_LT)
      return token_keyword(source, at - 1) == KW_TEMPLATE &&
             token_kind(source, name - 1) == TOK_NAME;
    if (kind == TOK_GT || kind == TOK_SEMICOLON || kind == TOK_LBRACE || kind == TOK_ASSIGN) break;
  }
  return false;
}

static bool explain_macro_clash(CompilerError *self) {
  const UnitFiles *sources = self->sources;
  const Source *source = ported_file_source(self->ported_file);
  Arena *arena = sources->arena;
  Str name = self->diagnostic->remark.word;
  if (name.len == 0 ||
      (self->is_in_place && !is_template_parameter(source, compiler_error_token(self))))
    return false;
  bool is_flag = compile_flags_define(&sources->flags, name);
  const PortedFile *definer = is_flag ? NULL : macro_definer(sources, name);
  if (!is_flag && !definer) return false;

  TokenId token = source_token_at(source, self->finding->range.start);
  const Directive *include = source_directive_of(source, token);
  if (include && include->kind == DIRECTIVE_INCLUDE && self->is_on_include)
    surround(arena,
             offer_fix(arena, self->finding, FIX_SAFE,
                       str_format(arena, "Hide %s from this header", name.ptr)),
             source->text, include->range,
             str_format(arena, "#pragma push_macro(\"%s\")\n#undef %s", name.ptr, name.ptr),
             str_format(arena, "#pragma pop_macro(\"%s\")", name.ptr));
  self->spoils_the_rest = true;
  Str culprit = is_flag ? str_format(arena, "the flag -D%s", name.ptr)
                        : str_format(arena, "the macro %s of %.*s", name.ptr,
                                     STR_ARG(unit_files_show_path(sources, definer->path)));
  return explain(self, "macro-clash",
                 "%s replaces a template parameter or other name %s there; give the macro a longer "
                 "name, or define it after the includes",
                 culprit.ptr, name.ptr);
}

/* The operand whose type is `void *`, in the original. */
static bool find_void_operand(const CompilerError *self, Range *operand) {
  const Source *source = ported_file_source(self->ported_file);
  const Diagnostic *diagnostic = self->diagnostic;
  if (!self->is_in_place || diagnostic->ranges.len == 0) return false;
  VEC_EACH (const CompilerMessage, note, &diagnostic->notes)
    if (str_starts_with(note->text, STR("expanded from"))) return false;
  const SourcePlace *place = VEC_LAST(&diagnostic->ranges);
  return str_eq(place->file, self->ported_file->path) &&
         ported_file_range_back(self->ported_file, place->range, operand) &&
         operand->start < operand->end && source_token_at(source, operand->start);
}

static bool explain_void_pointer(CompilerError *self) {
  Arena *arena = self->sources->arena;
  const Source *source = ported_file_source(self->ported_file);
  Str type = quoted_part(said(self), 0);
  if (!begins_with_any(said(self), "cannot initialize|assigning to") ||
      !str_ends_with(said(self), STR("'void *'")) || !(says(self, "*' ") || says(self, "*') ")))
    return false;
  Range operand;
  if (find_void_operand(self, &operand)) {
    TokenId first = source_token_at(source, operand.start);
    bool is_whole = source->tokens[postfix_end(source, first) - 1].end >= operand.end;
    Fix *fix =
        offer_fix(arena, self->finding, FIX_SAFE, str_format(arena, "Cast to %.*s", STR_ARG(type)));
    fix_insert(arena, fix, operand.start,
               str_format(arena, "(%.*s)%s", STR_ARG(type), is_whole ? "" : "("));
    if (!is_whole) fix_insert(arena, fix, operand.end, STR(")"));
  }
  return explain(self, "void-pointer", "HIP is C++, which needs a cast to (%.*s) where C does not",
                 STR_ARG(type));
}

static bool is_in_unused_template(const CompilerError *self) {
  const Source *source = ported_file_source(self->ported_file);
  const Function *function = source_function_of(source, compiler_error_token(self));
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes)
    if (str_contains(note->text, STR("requested here"))) return false;
  /* Clang names the current instantiation with the template's own parameters. */
  Str owner = quoted_part(said(self), 1);
  size_t less = str_find_char(owner, '<');
  if (!function || less == STR_NPOS) return false;
  Str scope = source->scopes.items[function->scope].name;
  return str_eq(str_slice(owner, 0, less), scope) ||
         ((function->flags & FUNCTION_TEMPLATE) &&
          str_contains(span_text(source, (Span){function->tokens.first, function->name}),
                       str_slice(owner, 0, less + 1)));
}

static bool explain_old_template(CompilerError *self) {
  Arena *arena = self->sources->arena;
  const Source *source = ported_file_source(self->ported_file);
  TokenId token = compiler_error_token(self);
  if (says(self, "name prefixed by the template keyword")) {
    for (TokenId at = token; at && token - at < 4; at--) {
      if (token_keyword(source, at) != KW_TEMPLATE) continue;
      fix_replace(arena, offer_fix(arena, self->finding, FIX_SAFE, STR("Remove `template`")),
                  (Range){source->tokens[at].start, source->tokens[at + 1].start}, STR(""));
      break;
    }
    return explain(
        self, "old-template", "%s",
        "nvcc and older compilers let `template` stand without arguments; remove the keyword");
  }
  if (!token || !str_starts_with(said(self), STR("no member named")) ||
      !is_in_unused_template(self))
    return false;
  return explain(
      self, "old-template", "%s",
      "newer Clang checks a template even if nothing instantiates it, and nvcc does not; "
      "correct the member's name, or delete the function if it is unused");
}

/* The first name of CUDA's in `span` that the port renames, other than `twin`, which may be NULL.
 */
static const Mapping *renamed_in(const PortedFile *ported_file, Span span, const Mapping *twin) {
  for (TokenId at = span.first; at < span.end; at++) {
    const NameUse *use =
        analysis_name_at(ported_file->analysis, ported_file_source(ported_file)->tokens[at].start);
    if (use && row_renames(use->row) && (!twin || !str_eq(use->row->cuda, twin->cuda)))
      return use->row;
  }
  return NULL;
}

/* A `case` label, or a function, around a token; `head` is the part that the compiler compares. */
static bool find_twin(const Source *source, TokenId token, bool is_label, Span *head, Span *whole) {
  if (is_label) {
    *head = (Span){token, token};
    while (head->first > 1 && token - head->first < 16 &&
           token_keyword(source, head->first) != KW_CASE)
      head->first--;
    while (token_kind(source, head->end) != TOK_END && token_kind(source, head->end) != TOK_COLON)
      head->end++;
    head->end += token_kind(source, head->end) == TOK_COLON;
    *whole = *head;
    return token_keyword(source, head->first) == KW_CASE;
  }
  const Function *function = source_function_of(source, token);
  if (!function || (function->body && token > function->body)) return false;
  *whole = function->tokens;
  *head = (Span){whole->first, function->body ? function->body : whole->end};
  return true;
}

static bool explain_merged_names(CompilerError *self) {
  Arena *arena = self->sources->arena;
  bool is_label = says(self, "duplicate case value");
  if (!is_label &&
      !begins_with_any(said(self), "redefinition of|class member cannot be redeclared|"
                                   "constructor cannot be redeclared|functions that differ only"))
    return false;
  Span head, whole, other_head, other_whole;
  const Source *source = ported_file_source(self->ported_file);
  TokenId token = compiler_error_token(self);
  if (!token || !find_twin(source, token, is_label, &head, &whole)) return false;
  const Mapping *name = renamed_in(self->ported_file, head, NULL), *other_name = NULL;
  VEC_EACH (const CompilerMessage, note, &self->diagnostic->notes) {
    const SourceFile *file = unit_files_find(self->sources, note->place.file);
    if (!name || !file || !str_starts_with(note->text, STR("previous"))) continue;
    const Source *other = ported_file_source(file->ported_file);
    TokenId other_token = source_token_at(
        other, ported_file_token_at(file->ported_file, note->place.range.start).start);
    if (other_token && find_twin(other, other_token, is_label, &other_head, &other_whole))
      other_name = renamed_in(file->ported_file, other_head, name);
  }
  if (!other_name) return false;

  Range range = span_range(source, whole);
  if (!token_in_directive(source, token) && !source_crosses_branches(source, range))
    surround(arena,
             offer_fix(arena, self->finding, FIX_REVIEW,
                       is_label ? STR("Keep this label for NVIDIA alone")
                                : STR("Keep this overload for NVIDIA alone")),
             source->text, range, STR("#ifndef __HIP_PLATFORM_AMD__"), STR("#endif"));
  return explain(self, "merged-names",
                 "%.*s and %.*s become one in HIP, so keep just one of the two %s",
                 STR_ARG(other_name->cuda), STR_ARG(name->cuda), is_label ? "labels" : "overloads");
}

static bool explain_undeclared(CompilerError *self) {
  const UnitFiles *sources = self->sources;
  Str name = undeclared_name(said(self));
  Mapping row;
  if (name.len == 0 || !self->is_in_place) return false;
  if (mapping_find(self->ported_file->analysis->options->mappings, name, &row) && row_renames(&row))
    return explain(self, "hip-compile",
                   "the port does not reach this name of CUDA's; in HIP it is %.*s",
                   STR_ARG(row.hip));
  if (!is_all_capitals(name) || macro_definer(sources, name) || looks_like_hip(name)) return false;
  bool is_in_build = unit_cache_build_defines(sources->unit_cache, self->ported_file->path, name);
  if (!is_in_build &&
      (says(self, "did you mean") || says(self, "named") || self->finding->fixes.len))
    return false;
  return explain(self, "missing-define", "%s; add it to \"defines\", or pass -D%.*s=VALUE",
                 is_in_build ? "the build defines it, but these flags do not"
                             : "no file defines it, so the build may",
                 STR_ARG(name));
}

static bool explain_unreadable_toolkit(CompilerError *self) {
  if (self->is_in_place || self->has_project_note ||
      !str_contains(self->diagnostic->remark.place.file, STR("/hip/amd_detail/")))
    return false;
  self->spoils_the_rest = true;
  return explain(
      self, "hip-compile", "%s",
      "this is in HIP's own header; `hipls doctor` says whether libclang fits this ROCm");
}

void compiler_error_explain(CompilerError *self) {
  bool (*const CAUSES[])(CompilerError *) = {
      explain_missing_header,     explain_include_cycle,
      explain_macro_clash,        compiler_error_explain_shadowing,
      explain_void_pointer,       explain_old_template,
      explain_merged_names,       explain_undeclared,
      explain_unreadable_toolkit,
  };
  for (size_t i = 0; i < COUNT_OF(CAUSES) && !CAUSES[i](self); i++) continue;
}
