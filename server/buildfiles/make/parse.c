/* Reads a Makefile's logical lines. */
#include "base/utf8.h"
#include "buildfiles/make/make.h"
#include "buildfiles/script/quoting.h"

typedef struct {
  Script *script;
  Source *source;
  Str text;
  bool is_in_rule;
} Reader;

uint32_t make_skip_reference(Str text, uint32_t at, uint32_t end) {
  char opener = (char)(at + 1 < end ? text.ptr[at + 1] : '\0');
  if (opener != '(' && opener != '{') return at + 1 < end ? at + 2 : end;
  char closer = opener == '(' ? ')' : '}';
  for (size_t depth = 0; ++at < end;) {
    depth += text.ptr[at] == opener;
    if (text.ptr[at] == closer && --depth == 0) return at + 1;
  }
  return end;
}

Str make_referenced_variable(Str word) {
  if (word.len < 4 || word.ptr[0] != '$' || !strchr("({", word.ptr[1])) return STR("");
  for (size_t i = 2; i + 1 < word.len; i++)
    if (!is_word_char(word.ptr[i])) return STR("");
  return str_slice(word, 2, word.len - 1);
}

Str make_without_echo_switch(Str word) {
  while (str_starts_with(word, STR("@"))) word = str_skip(word, 1);
  if (!str_starts_with(word, STR("$"))) return word;
  Str rest = str_skip(word, make_skip_reference(word, 0, (uint32_t)word.len));
  return make_referenced_variable(rest).len ? rest : word;
}

static bool is_gap(Str text, uint32_t at, uint32_t end) {
  return is_blank(text.ptr[at]) || is_line_end(text.ptr[at]) ||
         (text.ptr[at] == '\\' && at + 1 < end && is_line_end(text.ptr[at + 1]));
}

static uint32_t word_end(Str text, uint32_t at, uint32_t end) {
  if (text.ptr[at] == ';') return at + 1;
  for (char quote = 0; at < end;) {
    char c = text.ptr[at];
    if (!quote && (is_gap(text, at, end) || c == ';')) break;
    if (c == '"' || c == '\'') quote = (char)(quote == c ? 0 : quote ? quote : c);
    at = c == '$' ? make_skip_reference(text, at, end) : at + 1 + (c == '\\' && at + 1 < end);
  }
  return at;
}

WordVec make_split(const Script *script, Range range) {
  WordVec words = {0};
  Str text = script->text;
  for (uint32_t at = range.start; at < range.end; at++) {
    if (is_gap(text, at, range.end)) continue;
    Range whole = {at, word_end(text, at, range.end)};
    Str written = str_range(text, whole);
    bool is_quoted = is_quote(text.ptr[at]) && written.len > 2 &&
                     shell_closing_quote(written, 0) == written.len - 1;
    Range inner = {at + is_quoted, whole.end - is_quoted};
    VEC_PUSH(script->arena, &words,
             (Word){inner, whole, STR(" "), words.len == 0, is_quoted, .is_shell_text = true});
    at = whole.end - 1;
  }
  return words;
}

size_t make_command_end(const Script *script, const WordVec *words, size_t first) {
  size_t end = first;
  while (end < words->len && !str_in(word_text(script, &words->items[end]), "; && || |")) {
    end++;
    /* In a `define`, a line end that is not escaped starts another command. */
    if (end == words->len) break;
    Str gap = script_text(
        script, (Range){words->items[end - 1].removal.end, words->items[end].removal.start});
    if (str_contains(gap, STR("\n")) && !str_contains(gap, STR("\\"))) break;
  }
  return end;
}

static uint32_t logical_line_end(Str text, uint32_t start) {
  for (;;) {
    uint32_t end = line_end(text, start), slashes = 0;
    while (end - slashes > start && text.ptr[end - slashes - 1] == '\\') slashes++;
    if (slashes % 2 == 0 || end == text.len) return end;
    start = next_line_start(text, end);
  }
}

/* In a recipe it is the shell that reads a comment, and only at the start of a word. */
static uint32_t comment_start(Str text, Range line, bool is_recipe) {
  char quote = 0;
  for (uint32_t at = line.start; at < line.end;) {
    char c = text.ptr[at];
    if (is_recipe && (c == '"' || c == '\'')) quote = (char)(quote == c ? 0 : quote ? quote : c);
    if (c == '#' && !quote && (!is_recipe || is_blank(text.ptr[at - 1]) || text.ptr[at - 1] == '@'))
      return at;
    at = c == '$' ? make_skip_reference(text, at, line.end) : at + 1 + (c == '\\');
  }
  return line.end;
}

static Range trimmed(Str text, Range range) {
  while (range.start < range.end && is_gap(text, range.start, range.end)) range.start++;
  while (range.end > range.start && is_blank(text.ptr[range.end - 1])) range.end--;
  return range;
}

static uint32_t find_outside_references(Str text, Range range, const char *characters) {
  for (uint32_t at = range.start; at < range.end;) {
    if (text.ptr[at] && strchr(characters, text.ptr[at])) return at;
    at = text.ptr[at] == '$' ? make_skip_reference(text, at, range.end) : at + 1;
  }
  return range.end;
}

static Range name_before(Str text, uint32_t start, uint32_t end) {
  while (end > start && strchr(":+?! \t", text.ptr[end - 1])) end--;
  uint32_t first = end;
  while (first > start && !is_blank(text.ptr[first - 1]) && text.ptr[first - 1] != ':') first--;
  return (Range){first, end};
}

static MakeLine read_assignment_or_rule(Reader *self, Range code) {
  Str text = self->text;
  uint32_t equals = find_outside_references(text, code, "=;"),
           colon = find_outside_references(text, (Range){code.start, equals}, ":");
  Range rest = trimmed(text, (Range){equals + (equals < code.end), code.end});
  if (equals < code.end && text.ptr[equals] == '=') {
    self->is_in_rule = false;
    return (MakeLine){LINE_ASSIGNMENT, name_before(text, code.start, equals), rest};
  }
  if (colon == equals) return (MakeLine){LINE_OTHER, .value = code};
  self->is_in_rule = true;
  return (MakeLine){LINE_RULE, .value = rest};
}

static Str first_word(Str text, Range *code) {
  uint32_t end = code->start;
  while (end < code->end && is_word_char(text.ptr[end])) end++;
  if (end < code->end && !is_blank(text.ptr[end]) && text.ptr[end] != '(') return STR("");
  Str word = str_slice(text, code->start, end);
  *code = trimmed(text, (Range){end, code->end});
  return word;
}

/* Takes the lines up to the matching `endef` into `statement`. */
static MakeLine read_define(Reader *self, Statement *statement, Range head) {
  Str text = self->text;
  Range name = {head.start, head.start};
  while (name.end < head.end && is_word_char(text.ptr[name.end])) name.end++;
  MakeLine line = {LINE_ASSIGNMENT, name, {statement->range.end, statement->range.end}};
  for (size_t depth = 1; depth && statement->range.end < text.len;) {
    line.value.end = statement->range.end;
    uint32_t start = next_line_start(text, statement->range.end);
    statement->range.end = logical_line_end(text, start);
    Range code = trimmed(text, (Range){start, statement->range.end});
    if (code.start < code.end && text.ptr[code.start] == '#')
      VEC_PUSH(self->script->arena, &self->source->comments, code);
    Str word = first_word(text, &code);
    depth += str_is(word, "define");
    depth -= str_is(word, "endef");
  }
  self->is_in_rule = false;
  return line;
}

static MakeLine read_directive(Reader *self, Statement *statement, Range code) {
  Range rest = code;
  Str word = first_word(self->text, &rest);
  if (str_in(word, "override export") &&
      str_starts_with(str_range(self->text, rest), STR("define ")))
    word = first_word(self->text, &rest);
  if (str_is(word, "define")) return read_define(self, statement, rest);
  if (!str_in(word, "ifeq ifneq ifdef ifndef else endif"))
    return read_assignment_or_rule(self, code);
  statement->role = word.ptr[0] == 'i'     ? ROLE_OPENS
                    : str_is(word, "else") ? ROLE_NEXT_BRANCH
                                           : ROLE_CLOSES;
  statement->condition = statement->role == ROLE_OPENS ? code : rest;
  return (MakeLine){LINE_CONDITION, .value = statement->condition};
}

const void *make_read(Script *script, Source *source) {
  Arena *arena = script->arena;
  Str text = script->text;
  Reader reader = {script, source, text};
  MakeLineVec *lines = ARENA_NEW(arena, MakeLineVec);
  for (uint32_t start = (uint32_t)utf8_bom_length(text); start < text.len;) {
    Statement statement = {{start, logical_line_end(text, start)}};
    bool is_recipe = reader.is_in_rule && text.ptr[start] == '\t';
    uint32_t comment = comment_start(text, statement.range, is_recipe);
    if (comment < statement.range.end)
      VEC_PUSH(arena, &source->comments, (Range){comment, statement.range.end});
    Range code = trimmed(text, (Range){start, comment});
    if (code.start < code.end) {
      MakeLine line = is_recipe ? (MakeLine){LINE_RECIPE, .value = code}
                                : read_directive(&reader, &statement, code);
      VEC_PUSH(arena, lines, line);
      VEC_PUSH(arena, &script->statements, statement);
    }
    if (line_end(text, start) < statement.range.end)
      VEC_PUSH(arena, &source->unbroken, statement.range);
    start = next_line_start(text, statement.range.end);
  }
  return lines;
}
