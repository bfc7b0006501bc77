/* A variable that is read before it has a value. */
#include "compiler/repairs/undefined/causes.h"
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

bool explain_unset_local(CompilerError *self) {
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
