/* A name in a template that lacks the `template`, `typename` or `this->` which C++ asks for. */
#include "compiler/repairs/language/language.h"

static bool takes_template(const Source *source, TokenId name) {
  return (is_member_access(source, name) || is_preceded_by(source, name, TOK_SCOPE)) &&
         (is_followed_by(source, name, TOK_LT) || token_keyword(source, name) == KW_OPERATOR);
}

/* The start of the qualified name that the token is part of; 0 if it has no qualifier. */
static TokenId start_of_type(const Source *source, TokenId id) {
  TokenId after_arguments = template_skip(source, id + 1);
  TokenId next = after_arguments ? after_arguments : id + 1;
  if (token_keyword(source, id) == KW_DECLTYPE) next = token_skip(source, next);
  if (token_kind(source, id) == TOK_SCOPE)
    id = token_after(source, id);
  else if (token_kind(source, next) != TOK_SCOPE && !qualifier_of(source, id))
    return 0;
  return qualified_start(source, id);
}

bool repair_missing_keyword(CompilerError *self) {
  bool is_template = error_is(self, MESSAGE_MISSING_TEMPLATE);
  if (!is_template && !error_is(self, MESSAGE_MISSING_TYPENAME)) return false;
  SourceTokenVec tokens = error_tokens(self);
  VEC_EACH (const SourceToken, token, &tokens) {
    TokenId at = !is_template ? start_of_type(token->source, token->id)
                 : takes_template(token->source, token->id) ? token->id
                                                            : 0;
    if (!at) continue;
    offer_repair(self, FIX_SAFE, is_template ? STR("Insert `template`") : STR("Insert `typename`"));
    repair_prefix(self, token_beside(*token, at),
                  is_template ? STR("template ") : STR("typename "));
    break;
  }
  return explain_strictness(self, "Clang needs the keyword before a name that depends on a "
                                  "template's parameter.");
}

/* The tokens after the colon in the head of a class; empty if it has no base. */
static Span base_clause(const Source *source, const Scope *record) {
  TokenId brace = record->tokens.first;
  brace -= token_kind(source, brace) != TOK_LBRACE;
  TokenId first = statement_start(source, brace);
  return is_preceded_by(source, first, TOK_COLON) ? (Span){first, brace} : (Span){0};
}

static bool declares_member(const Source *source, uint32_t scope, Str name) {
  VEC_EACH (const Declaration, member, &source->declarations)
    if (member->scope == scope && member->kind <= DECLARES_VARIABLE &&
        str_eq(token_text(source, member->name), name))
      return true;
  return false;
}

/* Whether a class of the project called `record`, or one of its bases, has the member. */
static bool inherits(const UnitFiles *unit, Str record, Str member, int *budget) {
  VEC_EACH (SourceFile *const, file, &unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    for (uint32_t i = 0; i < source->scopes.len; i++) {
      const Scope *scope = &source->scopes.items[i];
      if (scope->kind != SCOPE_RECORD || !str_eq(scope->name, record)) continue;
      if (--*budget < 0) return false;
      if (declares_member(source, i, member)) return true;
      Span bases = base_clause(source, scope);
      for (TokenId at = bases.first; at < bases.end;) {
        if (token_is_identifier(source, at) &&
            inherits(unit, token_text(source, at), member, budget))
          return true;
        TokenId after_arguments = template_skip(source, at + 1);
        at = after_arguments ? after_arguments : at + 1;
      }
    }
  }
  return false;
}

Str class_of_method(const Source *source, const Function *method) {
  TokenId qualifier =
      qualifier_of(source, method->name - is_preceded_by(source, method->name, TOK_TILDE));
  TokenId less = template_start(source, qualifier);
  if (qualifier) return token_text(source, less ? less - 1 : qualifier);
  const Scope *scope = &source->scopes.items[method->scope];
  return scope->kind == SCOPE_RECORD ? scope->name : STR("");
}

bool repair_dependent_base(CompilerError *self) {
  bool is_known = error_is(self, MESSAGE_DEPENDENT_BASE);
  if (!is_known && !error_is(self, MESSAGE_UNDECLARED)) return false;
  Str name = compiler_error_class(self)->name;
  SourceToken use = token_written_at(self, self->diagnostic->message.place);
  const Function *method = use.id ? source_function_of(use.source, use.id) : NULL;
  if (!method || !is_in_template(self, use)) return false;
  Str record = class_of_method(use.source, method);
  int budget = 64;
  if (!is_known && !(record.len && inherits(self->unit, record, name, &budget))) return false;
  /* Other uses of a macro may have a local of that name, or no `this`. */
  if (str_eq(token_text(use.source, use.id), name) && use.id > method->body) {
    offer_repair(self, FIX_SAFE, STR("Insert `this->`"));
    repair_prefix(self, use, STR("this->"));
  }
  return explain_strictness(self, "Clang finds a member of a base class that depends on a "
                                  "template's parameter only after `this->`.");
}
