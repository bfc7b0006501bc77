#include "strings/kernel_string.h"

#include "base/lines.h"
#include "edits/insertion_points.h"
#include "strings/device_text.h"
#include "strings/hiprtc.h"
#include "support/pieces.h"

/* To the prefilter, the letter of an escape is part of the word after it. */
const Rule rule_string_kernel = {
    .code = "string-kernel",
    .trigger_words = "n__global__ t__global__ n__device__ t__device__",
};

/* The runtime is there without an include, and support code has lost its includes. */
#define RULES_OF_FILES "runtime-include outdated-support edited-support pending-review"

/*
 * Fixes that apply together. A string has no header for its support code, so all the fixes that
 * need some form one bundle, whose first fix writes it. Those that need review form a second.
 */
typedef struct Bundle {
  VEC(Fix *) fixes;
  StrVec supports, includes;
  bool needs_review, is_refused;
  struct Bundle *joined;
} Bundle;

typedef struct {
  StringChecker *checker;
  RuleContext *cx;
  Arena *arena;
  StringText string;
  const Analysis *inner;
  uint32_t top;       /* of the text: where support code goes */
  RangeVec settled;   /* of the text: includes that have their finding */
  Map bundles;        /* by the inner group, or by the fix if that has none */
  FindingVec offered; /* the findings that had a fix for a whole port */
} KernelString;

static bool is_for_hiprtc(const KernelString *self) {
  return self->checker->compiler != STRINGS_FOR_HIPCC;
}

static void note_doubt(const KernelString *self, Fix *fix) {
  const StringLiteral *first = self->string.literals.items;
  bool fills_buffer =
      !first->is_python && (first->fields == FIELDS_PERCENT || first->fields == FIELDS_UNKNOWN);
  if (fix->kind == FIX_REVIEW || (self->checker->compiler != STRINGS_FOR_UNKNOWN && !fills_buffer))
    return;
  fix->kind = FIX_REVIEW;
  fix->check = fills_buffer ? STR("check that the buffer which gets this string has room for it")
                            : STR("check that hipRTC is what compiles this string");
}

static bool add_edit(const KernelString *self, Fix *fix, const Edit *edit) {
  Edit outer;
  if (!string_text_edit(self->arena, &self->string, edit, &outer)) return false;
  VEC_PUSH(self->arena, &fix->edits, outer);
  return true;
}

static void check_include(KernelString *self, const Directive *directive) {
  RuleContext *cx = self->cx;
  const Source *source = self->inner->source;
  Range name = token_range(source, directive->operands.first);
  const NameUse *use = analysis_name_at(self->inner, name.start);
  if (!use || use->row->kind != MAPPING_HEADER || !use->row->hip.len) return;
  VEC_PUSH(self->arena, &self->settled, directive->range);
  cx->rule = &rule_string_kernel;
  Range range = string_text_origin(&self->string, name);
  if (!hiprtc_has_built_in(use->row->hip)) {
    report(cx, SEVERITY_ERROR, range,
           "hipRTC does not have %.*s built in. Include <%.*s>, and pass ROCm's include folder "
           "with -I.",
           STR_ARG(use->row->cuda), STR_ARG(use->row->hip));
    return;
  }
  Finding *finding = report(cx, SEVERITY_ERROR, range,
                            "hipRTC has HIP's version of %.*s built in, and refuses the include.",
                            STR_ARG(use->row->cuda));
  Fix deletion = {0};
  fix_delete_directive(self->arena, &deletion, source, directive);
  Fix *fix = add_safe_fix(cx, finding, STR("Remove the include"));
  note_doubt(self, fix);
  VEC_EACH (const Edit, edit, &deletion.edits)
    if (!add_edit(self, fix, edit)) finding->fixes.len = 0;
}

static Bundle *bundle_of(KernelString *self, const Fix *inner) {
  Str key = str_format(self->arena, "%zu", inner->group ? inner->group : ~self->bundles.len);
  void **slot = map_slot(self->arena, &self->bundles, key);
  if (!*slot) *slot = ARENA_NEW(self->arena, Bundle);
  return *slot;
}

static void add_once(Arena *arena, StrVec *list, Str name) {
  if (!strvec_contains(list, name)) VEC_PUSH(arena, list, name);
}

static void add_requirement(KernelString *self, Bundle *bundle, const Requirement *need) {
  if (need->kind == REQUIRES_RUNTIME || placement_has(self->inner->placement, need)) return;
  if (need->kind == REQUIRES_SUPPORT)
    support_collect(self->arena, &bundle->supports, need->name);
  else if (need->kind == REQUIRES_MACRO)
    bundle->is_refused = true; /* HIP's headers are read before the string */
  else if (!is_for_hiprtc(self) || !hiprtc_has_built_in(need->name))
    add_once(self->arena, &bundle->includes, need->name);
}

static Fix *carry_fix(KernelString *self, const Fix *inner) {
  Fix *fix = ARENA_NEW(self->arena, Fix);
  *fix = (Fix){inner->kind, inner->title, inner->check, .bulk = inner->bulk};
  note_doubt(self, fix);
  Bundle *bundle = bundle_of(self, inner);
  VEC_PUSH(self->arena, &bundle->fixes, fix);
  bundle->needs_review |= fix->kind == FIX_REVIEW;
  VEC_EACH (const Edit, edit, &inner->edits) {
    /* It might come to stand before the support code. */
    bool is_at_top = edit->range.end == self->top && !str_ends_with(edit->text, STR("\n"));
    bundle->is_refused |= is_at_top || !add_edit(self, fix, edit);
  }
  VEC_EACH (const Requirement, need, &inner->requirements) add_requirement(self, bundle, need);
  return fix;
}

static bool is_left_out(const KernelString *self, const Finding *finding) {
  VEC_EACH (const Range, include, &self->settled)
    if (range_contains(*include, finding->range)) return true;
  /* Of what NVRTC declares without an include, hipRTC lacks only this. */
  if (is_for_hiprtc(self) && str_is(str_from(finding->rule->code), "implied-include"))
    return !str_is(str_range(self->string.text, finding->range), "assert");
  return str_in(str_from(finding->rule->code), RULES_OF_FILES) || mentions_field(finding->subject);
}

static void carry_finding(KernelString *self, const Finding *inner) {
  RuleContext *cx = self->cx;
  cx->rule = inner->rule;
  Finding *finding = report_text(cx, inner->severity,
                                 string_text_origin(&self->string, inner->range), inner->message);
  finding->subject = inner->subject;
  finding->is_deprecated = inner->is_deprecated;
  finding->is_unnecessary = inner->is_unnecessary;
  VEC_EACH (const Related, related, &inner->related)
    if (!related->path.len)
      add_related(cx, finding, string_text_origin(&self->string, related->range), related->message);
  VEC_EACH (Fix *const, fix, &inner->fixes) {
    Fix *carried = carry_fix(self, *fix);
    VEC_PUSH(self->arena, &finding->fixes, carried);
  }
  if (finding_bulk_fix(finding)) VEC_PUSH(self->arena, &self->offered, finding);
}

/* Whether the text that the program puts before the string may end in `extern "C"` or the like. */
static bool may_continue_declaration(const KernelString *self) {
  Str before =
      str_trim(str_slice(self->string.file, 0, self->string.literals.items[0].whole.start));
  return self->top == 0 && str_starts_with(self->string.text, STR("__")) &&
         (str_ends_with(before, STR("+")) || str_ends_with(before, STR("+=")) ||
          str_ends_with(before, STR("<<")));
}

/* The edit that writes what the bundle needs; false if that cannot stand in this string. */
static bool write_needs(const KernelString *self, const Bundle *bundle, Edit *result) {
  if (may_continue_declaration(self)) return false;
  StrBuf out = {self->arena};
  VEC_EACH (const Str, header, &bundle->includes)
    strbuf_format(&out, "#include <%.*s>\n", STR_ARG(*header));
  VEC_EACH (const Str, name, &bundle->supports)
    if (!placement_has(self->inner->placement,
                       &(Requirement){REQUIRES_SUPPORT, *name, (uint32_t)self->string.text.len}))
      strbuf_add(&out, support_text(self->arena, *name));
  Str text = strbuf_str(&out);
  if (is_for_hiprtc(self) && !hiprtc_adapt(self->arena, &text)) return false;
  /* The program may put the string after other text on the same line. */
  if (self->top == 0) text = str_concat(self->arena, STR("\n"), text);
  return string_text_edit(self->arena, &self->string, &(Edit){{self->top, self->top}, text},
                          result);
}

static bool has_needs(const Bundle *bundle) { return bundle->supports.len || bundle->includes.len; }

static void join_bundles(KernelString *self) {
  Bundle *shared[2] = {0};
  VEC_EACH (const MapEntry, entry, &self->bundles) {
    Bundle *bundle = entry->value, **into = &shared[bundle->needs_review];
    if (!has_needs(bundle) || bundle->is_refused) continue;
    bundle->is_refused = !write_needs(self, bundle, &(Edit){0});
    if (bundle->is_refused || !bundle->fixes.items[0]->bulk) continue;
    if (!*into) {
      *into = bundle;
      continue;
    }
    bundle->joined = *into;
    VEC_EACH (Fix *const, fix, &bundle->fixes) VEC_PUSH(self->arena, &(*into)->fixes, *fix);
    VEC_EACH (const Str, name, &bundle->supports) add_once(self->arena, &(*into)->supports, *name);
    VEC_EACH (const Str, name, &bundle->includes) add_once(self->arena, &(*into)->includes, *name);
  }
}

/* A refused fix loses its title, which drop_refused_fixes() goes by. */
static void finish_bundle(KernelString *self, Bundle *bundle) {
  if (has_needs(bundle) && !bundle->is_refused) {
    Edit needs = {0};
    bundle->is_refused = !write_needs(self, bundle, &needs);
    VEC_PUSH(self->arena, &bundle->fixes.items[0]->edits, needs);
  }
  uint32_t group = bundle->fixes.len > 1 ? new_group(self->cx) : 0;
  VEC_EACH (Fix *const, fix, &bundle->fixes) {
    (*fix)->group = group;
    if (bundle->is_refused) (*fix)->title = STR("");
  }
}

static void drop_refused_fixes(KernelString *self, size_t first_finding) {
  for (size_t i = first_finding; i < self->cx->findings.len; i++) {
    Finding *finding = self->cx->findings.items[i];
    size_t kept = 0;
    VEC_EACH (Fix *const, fix, &finding->fixes)
      if ((*fix)->title.len) finding->fixes.items[kept++] = *fix;
    finding->fixes.len = kept;
  }
  VEC_EACH (Finding *const, each, &self->offered) {
    Finding *finding = *each;
    if (finding_bulk_fix(finding)) continue;
    if (finding->severity != SEVERITY_ERROR) finding->severity = SEVERITY_WARNING;
    finding->message =
        str_format(self->arena, "%.*s%s hipls cannot write the fix into this string.",
                   STR_ARG(finding->message), str_ends_with(finding->message, STR(".")) ? "" : ".");
  }
}

static void carry_findings(KernelString *self) {
  size_t first_finding = self->cx->findings.len;
  VEC_EACH (const Directive, directive, &self->inner->source->directives)
    if (directive->kind == DIRECTIVE_INCLUDE && is_for_hiprtc(self)) check_include(self, directive);
  VEC_EACH (Finding *const, finding, &self->inner->findings)
    if (!is_left_out(self, *finding)) carry_finding(self, *finding);
  join_bundles(self);
  VEC_EACH (const MapEntry, entry, &self->bundles)
    if (!((Bundle *)entry->value)->joined) finish_bundle(self, entry->value);
  drop_refused_fixes(self, first_finding);
  /* That style's header does not reach a string, and an edit would break NVIDIA's build. */
  if (self->cx->options->header_style)
    for (size_t i = first_finding; i < self->cx->findings.len; i++) {
      Finding *finding = self->cx->findings.items[i];
      if (finding_bulk_fix(finding) && finding->severity != SEVERITY_ERROR)
        finding->severity = SEVERITY_WARNING;
      finding->fixes.len = 0;
    }
}

/* Blanks Jitify's name of the program, and steps over it or over an empty first line. */
static void find_top(KernelString *self) {
  Str text = self->string.text, line = str_slice(text, 0, line_end(text, 0));
  bool is_name = self->checker->has_name_lines && line.len && is_word_char(line.ptr[0]) &&
                 str_find_char(line, ' ') == STR_NPOS && !has_device_word(line);
  if (is_name || str_trim(line).len == 0) self->top = next_line_start(text, 0);
  if (is_name)
    self->string.text = str_concat(self->arena, str_format(self->arena, "%*s", (int)line.len, ""),
                                   str_skip(text, line.len));
}

/* Silence would say that a kernel which the program puts together needs no work. */
static void report_part_of_kernel(const KernelString *self, const Source *source) {
  TokenId word = source_first_use(source, STR("__global__"));
  if (self->checker->compiler == STRINGS_FOR_UNKNOWN || !word ||
      !token_is(source, word + 1, "void"))
    return;
  TokenId before = token_before(source, word);
  if (before && token_is_identifier(source, before) && !is_all_capitals(token_text(source, before)))
    return;
  self->cx->rule = &rule_string_kernel;
  report(self->cx, SEVERITY_WARNING, string_text_origin(&self->string, token_range(source, word)),
         "This string is not a whole piece of device code, so hipls does not check it. If it is "
         "part of a kernel, port that by hand.");
}

void check_kernel_string(StringChecker *self, StringLiteralVec literals) {
  RuleContext *cx = self->cx;
  KernelString kernel = {self, cx, cx->arena,
                         string_text_read(cx->arena, cx->source->text, literals)};
  if (!has_device_word(kernel.string.text)) return;
  find_top(&kernel);
  const Source *source = source_parse(cx->arena, kernel.string.text);
  if (!is_device_code(source)) {
    report_part_of_kernel(&kernel, source);
    return;
  }
  kernel.string.may_be_template |= looks_like_template(source);
  Options *options = ARENA_NEW(cx->arena, Options);
  *options = *cx->options;
  options->header_style = false;
  kernel.inner = self->analyze(cx->arena, source, options);
  carry_findings(&kernel);
  VEC_EACH (const NameUse, use, &kernel.inner->names)
    VEC_PUSH(cx->arena, &self->names,
             (NameUse){string_text_origin(&kernel.string, use->range), use->row});
}

void add_string_names(Arena *arena, const StringChecker *self, Analysis *analysis) {
  if (self->names.len == 0) return;
  VEC_EACH (const NameUse, use, &self->names) VEC_PUSH(arena, &analysis->names, *use);
  VEC_SORT_BY(&analysis->names, NameUse, range.start);
}
