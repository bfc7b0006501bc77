/* Declarations of `__shared__` variables that only nvcc accepts. */
#include "base/strbuf.h"
#include "compiler/repairs/language/language.h"

typedef struct {
  SourceToken at; /* the variable that the error is about */
  Span statement; /* without its semicolon */
  TokenVec names; /* of all its variables */
  bool is_plain;  /* it has no attribute, and declares one variable */
} SharedDeclaration;

static bool is_storage_word(const Source *source, TokenId id) {
  return str_in(token_text(source, id), "__shared__ __device__ static");
}

/* False unless each declarator is a name with optional bounds, and has no initialiser. */
static bool read_declaration(Arena *arena, SourceToken at, SharedDeclaration *self) {
  const Source *source = at.source;
  Span statement = statement_around(source, at.id);
  statement.end -= token_kind(source, statement.end - 1) == TOK_SEMICOLON;
  if (!find_keyword(source, statement, KW_SHARED) ||
      source_crosses_branches(source, span_range(source, statement)))
    return false;
  *self = (SharedDeclaration){at, statement, .is_plain = true};
  for (TokenId id = statement.first; id < statement.end;) {
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_ASSIGN || kind == TOK_LBRACE) return false;
    self->is_plain &= kind != TOK_COMMA && token_keyword(source, id) != KW_ATTRIBUTE &&
                      !(is_called(source, id) && token_is_identifier(source, id));
    TokenId after_arguments = template_skip(source, id);
    TokenId next = after_arguments ? after_arguments : token_skip(source, id);
    if (next >= statement.end || token_kind(source, next) == TOK_COMMA) {
      TokenId name = id;
      if (kind == TOK_LBRACKET)
        for (name--; token_kind(source, name) == TOK_RBRACKET;)
          name = token_skip_back(source, name);
      if (!token_is_identifier(source, name) || is_preceded_by(source, name, TOK_PASTE))
        return false;
      VEC_PUSH(arena, &self->names, name);
    }
    id = next;
  }
  return self->names.len > 0;
}

static bool find_declaration(const CompilerError *error, SharedDeclaration *self) {
  SourceTokenVec tokens = error_tokens(error);
  VEC_EACH (const SourceToken, token, &tokens)
    if (read_declaration(error->unit->arena, *token, self))
      return token_in_directive(token->source, token->id) ||
             source_function_of(token->source, token->id);
  return false;
}

static bool copies_into_lambda(const Source *source, TokenId use, TokenId block) {
  for (TokenId brace = source->tokens[use].parent; brace > block;
       brace = source->tokens[brace].parent) {
    if (token_kind(source, brace) != TOK_LBRACE) continue;
    for (TokenId at = brace - 1; !str_in(token_text(source, at), "; { } (") && at > block;
         at = token_skip_back(source, at))
      if (token_kind(source, at) == TOK_RBRACKET) {
        if (token_kind(source, token_partner(source, at) + 1) != TOK_AMP) return true;
        break;
      }
  }
  return false;
}

/* The name becomes a local reference, which `decltype` and a lambda's captures can tell. */
static FixKind kind_of_reference(const SharedDeclaration *self) {
  const Source *source = self->at.source;
  VEC_EACH (const TokenId, name, &self->names) {
    Span scope = local_scope(source, *name);
    EACH_USE (use, source, token_text(source, *name))
      if (use != *name && span_has(scope, use) &&
          (copies_into_lambda(source, use, source->tokens[*name].parent) ||
           token_keyword(source, enclosing_callee(source, use)) == KW_DECLTYPE))
        return FIX_REVIEW;
  }
  return FIX_SAFE;
}

/* Never its whole line, as text is inserted where the declaration starts. */
static void delete_word(CompilerError *error, SourceToken word) {
  Range range = token_range(word.source, word.id);
  while (range.end < word.source->text.len && is_blank(word.source->text.ptr[range.end]))
    range.end++;
  repair_replace(error, word.file, range, STR(""));
}

/* The declaration stays where it is, as a type or as members, so that its other fixes apply. */
static void offer_raw_storage(CompilerError *error, const SharedDeclaration *self) {
  Arena *arena = error->unit->arena;
  const Source *source = self->at.source;
  SourceToken first = token_beside(self->at, self->names.items[0]);
  Str storage = derived_name(error, first, "storage"),
      members = derived_name(error, first, "members");
  offer_repair(error, kind_of_reference(self), STR("Keep it in storage that is not initialised"))
      ->check = STR("that no lambda copies this reference, and no decltype asks for its type");
  Range whole = span_range(source, self->statement);
  repair_insert(error, first.file, whole.start,
                self->is_plain ? STR("__shared__ hipls_uninitialized<")
                               : str_format(arena, "struct %s { ", members.ptr));
  for (TokenId id = self->statement.first; id < first.id; id++)
    if (is_storage_word(source, id)) delete_word(error, token_beside(first, id));
  StrBuf rest = {arena};
  if (self->is_plain) {
    Range name = token_range(source, first.id);
    if (!is_storage_word(source, first.id - 1)) name.start = source->tokens[first.id - 1].end;
    repair_replace(error, first.file, name, STR(""));
    strbuf_format(&rest, "> %s; auto &%.*s = %s.value", storage.ptr,
                  STR_ARG(token_text(source, first.id)), storage.ptr);
  } else {
    strbuf_format(&rest, "; }; __shared__ hipls_uninitialized<%s> %s", members.ptr, storage.ptr);
    VEC_EACH (const TokenId, name, &self->names)
      strbuf_format(&rest, "; auto &%.*s = %s.value.%.*s", STR_ARG(token_text(source, *name)),
                    storage.ptr, STR_ARG(token_text(source, *name)));
  }
  repair_insert(error, first.file, whole.end, strbuf_str(&rest));
  repair_require(error, REQUIRES_SUPPORT, STR("uninitialized"), whole.start);
}

bool repair_shared_object(CompilerError *self) {
  if (!error_is(self, MESSAGE_SHARED_INITIALIZER)) return false;
  SharedDeclaration declaration;
  if (find_declaration(self, &declaration)) offer_raw_storage(self, &declaration);
  return explain_strictness(self, "nvcc runs no constructor or member initialiser for a __shared__ "
                                  "variable, and Clang refuses a type that has one. Keep the "
                                  "variable in a union whose constructor is empty.");
}

static void offer_unknown_bound(CompilerError *error, const SharedDeclaration *self) {
  const Source *source = self->at.source;
  SourceToken name = token_beside(self->at, self->names.items[0]);
  if (is_followed_by(source, name.id, TOK_LBRACKET)) {
    Span bound = subscript_of(source, name.id);
    if (span_is_empty(bound)) return;
    offer_repair(error, FIX_SAFE, STR("Remove the array's size"));
    repair_replace(error, name.file, span_range(source, bound), STR(""));
    return;
  }
  Str storage = derived_name(error, name, "storage");
  offer_repair(error, kind_of_reference(self), STR("Make it the first element of an array"));
  repair_replace(error, name.file, token_range(source, name.id),
                 str_format(error->unit->arena, "%s[]; auto &%.*s = %s[0]", storage.ptr,
                            STR_ARG(token_text(source, name.id)), storage.ptr));
}

bool repair_extern_shared(CompilerError *self) {
  if (!error_is(self, MESSAGE_EXTERN_SHARED)) return false;
  SharedDeclaration declaration;
  if (find_declaration(self, &declaration) && declaration.names.len == 1)
    offer_unknown_bound(self, &declaration);
  return explain_strictness(self, "Clang takes dynamic shared memory only as an array with no "
                                  "size, such as `extern __shared__ float cells[]`.");
}
