/* A variable that is read before it has a value. */
#include "compiler/repairs/undefined/causes.h"
#include "compiler/repairs/undefined/dead_end.h"
#include "rules/flow/control.h"
#include "syntax/declared_type.h"
#include "syntax/match.h"

/* Clang's note is just behind the variable's name. */
static SourceToken declared_name(const CompilerError *self) {
  const CompilerMessage *note = error_note(self, MESSAGE_INITIALIZE);
  if (!note || note->place.macro_file.len || !note->place.range.start) return (SourceToken){0};
  SourcePlace place = note->place;
  place.range.start--;
  SourceToken name = token_written_at(self, place);
  bool is_bare = name.id && token_is_identifier(name.source, name.id) &&
                 str_in(token_text(name.source, name.id + 1), "; ,");
  return is_bare ? name : (SourceToken){0};
}

/* `sum += x`, `count++` or `sum = sum + x`: these are only right from zero. */
static bool accumulates(SourceToken use) {
  const Source *source = use.source;
  if (!use.id) return false;
  if (str_in(token_text(source, use.id + 1), "+= -= |= ^= ++") ||
      follows_word(source, use.id, "++"))
    return true;
  return is_preceded_by(source, use.id, TOK_ASSIGN) && is_followed_by(source, use.id, TOK_PLUS) &&
         source->tokens[use.id - 2].symbol == source->tokens[use.id].symbol;
}

/* The warning is at a test or a label. One of the branches there may never come back. */
static bool has_dead_branch(const CompilerError *self) {
  SourceToken at = token_written_at(self, self->diagnostic->message.place);
  if (!at.id) return false;
  const Source *source = at.source;
  if (is_case_label(source, at.id)) {
    TokenId end = at.id + 1, close = token_partner(source, source->tokens[at.id].parent);
    while (end < close && !is_case_label(source, end)) end = token_skip(source, end);
    return follows_dead_end(self->unit, source, end);
  }
  TokenId keyword = statement_start(source, at.id);
  if (!token_is(source, keyword, "if")) return false;
  Span branches[] = {controlled_statement(source, keyword), {0}};
  branches[1] = (Span){branches[0].end, whole_statement_end(source, keyword)};
  Str variable = compiler_error_class(self)->name;
  for (size_t i = 0; i < COUNT_OF(branches); i++) {
    bool names_variable = false;
    for (TokenId id = branches[i].first; id < branches[i].end; id++)
      names_variable |= str_eq(token_text(source, id), variable);
    if (!span_is_empty(branches[i]) && !names_variable &&
        follows_dead_end(self->unit, source, branches[i].end))
      return true;
  }
  return false;
}

bool explain_unset_local(CompilerError *self) {
  if (compiler_error_class(self)->kind == MESSAGE_SOMETIMES_UNSET && has_dead_branch(self))
    return false;
  compiler_error_explain(self, "unset-local",
                         "nvcc often happens to give a harmless value, but Clang may give any, or "
                         "delete the code that reads it. Set the variable on every path.");
  SourceToken name = declared_name(self);
  if (!name.id) return true;
  Type type = declarator_type(name.source, name.id);
  if (type.pointers) return true; /* a null pointer would only hide the fault */
  bool is_sum =
      str_is(self->diagnostic->option, "-Wuninitialized") && accumulates(error_token(self));
  Fix *fix = offer_repair(self, is_sum ? FIX_SAFE : FIX_REVIEW, STR("Start the variable at zero"));
  if (!is_sum) fix->check = STR("this variable was read before it was set; check that zero suits");
  bool is_builtin = str_in(type.name, "int unsigned long short char float double bool");
  repair_insert(self, name.file, name.source->tokens[name.id].end,
                is_builtin ? STR(" = 0") : STR(" = {}"));
  return true;
}
