/*
 * Writes the lines that fixes need, and where a file must serve both vendors, puts each ported
 * statement beside its original under a switch. Every fix holds the whole of such an edit: equal
 * edits merge, and the fixes' own edits nest in it, so any choice of fixes gives a sound file.
 */
#include "buildfiles/script/script.h"

typedef struct {
  const char *opening, *otherwise, *closing;
} Guard;

static Guard guard_of(const Script *self) {
  if (self->kind == BUILD_MAKE) return (Guard){"ifeq ($(" VENDOR_SWITCH "),1)", "else", "endif"};
  return (Guard){"if(" VENDOR_SWITCH ")", "else()", "endif()"};
}

/* In a Makefile a tab would start a recipe. */
static Str indent_of(const Script *self, const Statement *statement) {
  return self->kind == BUILD_MAKE ? STR("") : line_indent(self->text, statement->range.start);
}

static Str deeper(const Script *self, Str indent) {
  if (self->kind == BUILD_MAKE) return indent;
  return str_concat(self->arena, indent,
                    str_starts_with(indent, STR("\t")) ? STR("\t") : STR("  "));
}

/* As an Edit with kept ranges spells it. */
static Str literal(const Script *self, Str text) {
  text = str_replace_all(self->arena, text, STR("\r\n"), STR("\n"));
  return str_replace_all(self->arena, text, STR("$"), STR("$$"));
}

static Str joined(const Script *self, const StrVec *lines, Str indent) {
  StrBuf out = {self->arena};
  VEC_EACH (const Str, each, lines)
    for (Str rest = *each; rest.len;) {
      Str line = str_cut(&rest, '\n');
      strbuf_format(&out, "%.*s%.*s\n", STR_ARG(indent), STR_ARG(line));
    }
  return strbuf_str(&out);
}

static void give(Script *self, const FixVec *fixes, Edit edit) {
  VEC_EACH (Fix *const, fix, fixes) VEC_PUSH(self->arena, &(*fix)->edits, edit);
}

static Str added_lines(Script *self, const Statement *statement, const StrVec *lines) {
  Str indent = indent_of(self, statement);
  if (self->kind == BUILD_PYTHON || !script_keeps_both(self, statement))
    return joined(self, lines, indent);
  Guard guard = guard_of(self);
  return str_format(self->arena, "%.*s%s\n%s%.*s%s\n", STR_ARG(indent), guard.opening,
                    joined(self, lines, deeper(self, indent)).ptr, STR_ARG(indent), guard.closing);
}

/* Above the comments that speak to hipls about the statement. */
static uint32_t line_above(const Script *self, const Statement *statement) {
  uint32_t line = line_start(self->text, statement->range.start);
  while (line > 1) {
    bool is_crlf = self->text.ptr[line - 1] == '\n' && self->text.ptr[line - 2] == '\r';
    uint32_t above = line_start(self->text, line - 1 - is_crlf);
    if (above >= line ||
        !str_starts_with(str_trim(str_slice(self->text, above, line)), STR("# hipls-")))
      break;
    line = above;
  }
  return line;
}

static void insert_lines(Script *self, const Statement *statement) {
  if (statement->before.lines.len) {
    uint32_t at = line_above(self, statement);
    Str text = added_lines(self, statement, &statement->before.lines);
    if (self->kind == BUILD_MAKE) text = str_concat(self->arena, text, STR("\n"));
    give(self, &statement->before.fixes, (Edit){{at, at}, text});
  }
  if (statement->after.lines.len) {
    uint32_t at = next_line_start(self->text, statement->range.end);
    Str text = added_lines(self, statement, &statement->after.lines);
    if (!is_line_end(self->text.ptr[at - 1])) text = str_concat(self->arena, STR("\n"), text);
    give(self, &statement->after.fixes, (Edit){{at, at}, text});
  }
}

static bool needs_guard(const Script *self, const Statement *statement) {
  if (!script_keeps_both(self, statement)) return false;
  VEC_EACH (Fix *const, fix, &statement->fixes)
    VEC_EACH (const Edit, edit, &(*fix)->edits)
      if (edit->range.start < edit->range.end) return true;
  return false;
}

static Range with_trailing_comment(const Script *self, Range range) {
  uint32_t end = line_end(self->text, range.end);
  Str rest = str_trim(str_slice(self->text, range.end, end));
  if (str_starts_with(rest, STR("#")) && !str_starts_with(rest, STR("#["))) range.end = end;
  return range;
}

/* The statements from `first` to `last` follow one another, and go under one guard. */
static void guard_statements(Script *self, Statement *first, Statement *last) {
  Guard guard = guard_of(self);
  Str indent = indent_of(self, first), inner = deeper(self, indent);
  Edit edit = {{first->range.start, with_trailing_comment(self, last->range).end}};
  StrBuf hip = {self->arena}, cuda = {self->arena};
  for (const Statement *each = first; each <= last; each++) {
    Range range = with_trailing_comment(self, each->range);
    strbuf_add(&hip, literal(self, joined(self, &each->before.lines, inner)));
    strbuf_format(&hip, "%.*s$%zu\n", STR_ARG(inner), edit.kept.len);
    strbuf_add(&hip, literal(self, joined(self, &each->after.lines, inner)));
    strbuf_add(&cuda, inner);
    strbuf_add(&cuda, literal(self, script_text(self, range)));
    strbuf_add_char(&cuda, '\n');
    VEC_PUSH(self->arena, &edit.kept, range);
  }
  StrBuf out = {self->arena};
  strbuf_format(&out, "%s\n%s%.*s%s\n", literal(self, str_from(guard.opening)).ptr,
                strbuf_str(&hip).ptr, STR_ARG(indent), guard.otherwise);
  strbuf_add(&out, strbuf_str(&cuda));
  strbuf_format(&out, "%.*s%s", STR_ARG(indent), guard.closing);
  edit.text = strbuf_str(&out);
  for (const Statement *each = first; each <= last; each++) {
    give(self, &each->fixes, edit);
    give(self, &each->before.fixes, edit);
    give(self, &each->after.fixes, edit);
  }
}

/* The original goes between `before`, in which "$0" is the ported text, and `after`. */
static void guard_expression(Script *self, const Statement *statement, Range range, Str before,
                             Str after) {
  StrBuf out = {self->arena};
  strbuf_add(&out, before);
  strbuf_add(&out, literal(self, script_text(self, range)));
  strbuf_add(&out, after);
  Edit edit = {range, strbuf_str(&out)};
  VEC_PUSH(self->arena, &edit.kept, range);
  give(self, &statement->fixes, edit);
}

static void guard_list(Script *self, const Statement *list) {
  if (!list->is_bare_element) {
    guard_expression(self, list, list->range, STR("($0 if torch.version.hip else "), STR(")"));
    return;
  }
  Range inside = {list->range.start + 1, list->range.end - 1};
  guard_expression(self, list, inside, STR("[$0] if torch.version.hip else ["), STR("]"));
}

static void withdraw_fixes(Script *self, const Statement *statement, size_t *next_finding) {
  const FindingVec *findings = &self->cx->findings;
  for (; *next_finding < findings->len; ++*next_finding) {
    Finding *finding = findings->items[*next_finding];
    if (finding->range.start >= statement->range.end) break;
    if (finding->range.start < statement->range.start || finding->fixes.len == 0) continue;
    finding->fixes.len = 0;
    finding->severity = SEVERITY_WARNING;
    finding->message =
        str_concat(self->arena, finding->message,
                   STR(" hipls cannot write a CUDA and a HIP version of this line. Write both by "
                       "hand, and choose between them with " VENDOR_SWITCH "."));
  }
}

static bool follows_at_once(const Script *self, const Statement *first, const Statement *second) {
  uint32_t next_line = next_line_start(self->text, first->range.end);
  return second->role == ROLE_PLAIN && next_line == line_start(self->text, second->range.start);
}

void script_write_edits(Script *self) {
  enum { MOST_UNDER_ONE_GUARD = 32 }; /* every fix holds them all */
  size_t next_finding = 0;
  for (size_t i = 0; i < self->statements.len; i++) {
    Statement *statement = &self->statements.items[i], *last = statement;
    if (!needs_guard(self, statement)) {
      insert_lines(self, statement);
    } else if (self->kind == BUILD_PYTHON) {
      guard_list(self, statement);
    } else if (statement->role == ROLE_PLAIN) {
      for (; i + 1 < self->statements.len && last - statement < MOST_UNDER_ONE_GUARD &&
             follows_at_once(self, last, last + 1) && needs_guard(self, last + 1);
           i++)
        last++;
      guard_statements(self, statement, last);
    } else if (self->kind == BUILD_CMAKE && statement->condition.end) {
      guard_expression(self, statement, statement->condition,
                       STR("(" VENDOR_SWITCH " AND ($0)) OR (NOT " VENDOR_SWITCH " AND ("),
                       STR("))"));
      insert_lines(self, statement);
    } else {
      withdraw_fixes(self, statement, &next_finding);
      insert_lines(self, statement);
    }
  }
}
