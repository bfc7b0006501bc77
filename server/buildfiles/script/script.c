#include "buildfiles/script/script.h"

#include <assert.h>

/* PyTorch's build ports the source files by itself, so its setup.py serves both in any style. */
bool script_keeps_both(const Script *self, const Statement *statement) {
  return statement->vendor == VENDOR_ANY &&
         (self->kind == BUILD_PYTHON || self->cx->options->header_style);
}

void script_claim(Script *self, Range range) {
  assert(range.end <= self->text.len);
  if (range.start < range.end) memset(self->claimed + range.start, true, range.end - range.start);
}

Finding *script_report(Script *self, const Rule *rule, Severity severity, Range range,
                       const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str message = str_trim(str_vformat(self->arena, format, arguments));
  va_end(arguments);
  self->cx->rule = rule;
  Finding *finding = report_text(self->cx, severity, range, message);
  finding->subject = script_text(self, range);
  script_claim(self, range);
  return finding;
}

Fix *script_fix(Script *self, Finding *finding, Str title, Str check) {
  assert(self->current);
  Fix *fix = check.len ? add_review_fix(self->cx, finding, title, check)
                       : add_safe_fix(self->cx, finding, title);
  VEC_PUSH(self->arena, &self->current->fixes, fix);
  return fix;
}

Fix *script_rename(Script *self, const Rule *rule, Range range, Str hip) {
  Finding *finding = script_report(self, rule, SEVERITY_INFORMATION, range,
                                   "A HIP build uses %.*s in place of %.*s.", STR_ARG(hip),
                                   STR_ARG(script_text(self, range)));
  Fix *fix = script_fix(self, finding, str_concat(self->arena, STR("Replace with "), hip), STR(""));
  fix_replace(self->arena, fix, range, hip);
  return fix;
}

static void add_line(Script *self, Fix *fix, AddedLines *added, Str line) {
  if (added->fixes.len == 0 || *VEC_LAST(&added->fixes) != fix)
    VEC_PUSH(self->arena, &added->fixes, fix);
  if (!strvec_contains(&added->lines, line)) VEC_PUSH(self->arena, &added->lines, line);
}

void script_add_before(Script *self, Fix *fix, Statement *statement, Str line) {
  add_line(self, fix, &statement->before, line);
}

void script_add_after(Script *self, Fix *fix, Statement *statement, Str line) {
  add_line(self, fix, &statement->after, line);
}

Range script_next_name(const Script *self, Range *rest) {
  const char *text = self->text.ptr;
  while (rest->start < rest->end && !is_word_char(text[rest->start])) rest->start++;
  uint32_t start = rest->start;
  while (rest->start < rest->end && is_word_char(text[rest->start])) rest->start++;
  return (Range){start, rest->start};
}

bool name_has_part(Str name, const char *words) {
  while (name.len) {
    Str part = str_cut(&name, '_');
    char lower[32];
    if (part.len > sizeof lower) continue;
    for (size_t i = 0; i < part.len; i++) lower[i] = to_lower(part.ptr[i]);
    if (str_in((Str){lower, part.len}, words)) return true;
  }
  return false;
}
