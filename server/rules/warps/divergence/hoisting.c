/* Keeps a local visible when the statements that declare it go into a block of their own. */
#include "model/spelled_types.h"
#include "rules/warps/analysis/warp_uses.h"
#include "rules/warps/divergence/rewrite.h"

/* `Type name(arguments)` too, which the model takes for a call, and the names of `auto [a, b]`. */
static TokenVec names_declared_by(const StatementRewrite *self, Span statement) {
  const Source *source = self->cx->source;
  TokenVec names = {0};
  Keyword first = token_keyword(source, statement.first);
  if (first == KW_CONTROL || first == KW_DO || first == KW_RETURN) return names;
  for (TokenId at = statement.first + 1; at < statement.end; at = token_skip(source, at)) {
    bool follows_type = token_is_identifier(source, at - 1) ||
                        follows_keyword(source, at, KW_BUILTIN_TYPE) ||
                        template_start(source, at - 1);
    if (token_is_identifier(source, at) &&
        (declares_local(source, at) || (follows_type && is_called(source, at))))
      VEC_PUSH(self->cx->arena, &names, at);
    if (token_kind(source, at) != TOK_LBRACKET || !follows_word(source, at, "auto & &&")) continue;
    for (TokenId name = at + 1; name < token_partner(source, at); name += 2)
      VEC_PUSH(self->cx->arena, &names, name);
  }
  return names;
}

/* `pointer = &local`, or `pointer = array`: any later statement may reach it. */
static bool is_pointed_to(const Source *source, TokenId declaration, TokenId use) {
  bool is_array = is_followed_by(source, declaration, TOK_LBRACKET);
  if (is_preceded_by(source, use, TOK_AMP))
    return is_preceded_by(source, use - 1, TOK_ASSIGN) ||
           is_preceded_by(source, use - 1, TOK_RPAREN);
  return is_array && !is_followed_by(source, use, TOK_LBRACKET) &&
         token_kind(source, source->tokens[use].parent) == TOK_LBRACE;
}

TokenId last_use_of_declared(const StatementRewrite *self, Span statement, Span later) {
  const Source *source = self->cx->source;
  TokenVec names = names_declared_by(self, statement);
  TokenId last = 0;
  VEC_EACH (const TokenId, name, &names)
    for (TokenId use = source->tokens[*name].link;
         use > *name && use < later.end && token_kind(source, use) == TOK_NAME;
         use = source->tokens[use].link) {
      TokenId reach = is_pointed_to(source, *name, use) ? later.end - 1 : use;
      if (reach >= later.first && reach > last && !is_member_access(source, use) &&
          local_declaration_of(self->cx->file, use) <= *name)
        last = reach;
    }
  return last;
}

bool is_plain_type(FileModel *file, TokenId declared) {
  const Source *source = file->source;
  Type spelled = declarator_type(source, declared);
  if (!spelled.name.len || str_is(spelled.name, "auto") ||
      is_preceded_by(source, declared, TOK_AMP) || is_preceded_by(source, declared, TOK_AND))
    return false;
  return spelled.pointers || type_rank(spelled) || type_rank(type_of_name(file, declared)) ||
         str_in(spelled.name, "size_t int32_t uint32_t int64_t uint64_t") ||
         vector_length(spelled.name, NULL);
}

/* Whether the name could capture a use that means something outside the rewritten statements. */
static bool would_capture(const StatementRewrite *self, TokenId name) {
  const Source *source = self->cx->source;
  for (TokenId at = self->whole.first; at < self->whole.end; at++)
    if (token_kind(source, at) == TOK_NAME &&
        source->tokens[at].symbol == source->tokens[name].symbol && !is_member_access(source, at) &&
        !span_has(self->whole, local_declaration_of(self->cx->file, at)))
      return true;
  return false;
}

/* A declaration that computes nothing at run time moves as it is. */
static bool can_move_whole(const StatementRewrite *self, Span statement, const TokenVec *names) {
  const Source *source = self->cx->source;
  for (TokenId at = statement.first; at < statement.end; at++) {
    TokenId local = token_is_identifier(source, at) ? local_declaration_of(self->cx->file, at) : 0;
    if (span_has(self->whole, local) && !span_has(statement, local)) return false;
  }
  if (str_in(token_text(source, statement.first), "typedef using constexpr")) return true;
  VEC_EACH (const TokenId, name, names) {
    TokenId after = *name + 1;
    while (token_kind(source, after) == TOK_LBRACKET) after = token_skip(source, after);
    bool has_value =
        token_kind(source, after) != TOK_SEMICOLON && token_kind(source, after) != TOK_COMMA;
    if (has_value
            ? !constant_value(self->cx->file, span_of(*name)).is_known
            : !is_plain_type(self->cx->file, *name) && !find_keyword(source, statement, KW_SHARED))
      return false;
  }
  return true;
}

static bool must_be_constant(const Source *source, TokenId name) {
  Span scope = local_scope(source, name);
  for (TokenId use = source->tokens[name].link; span_has(scope, use);
       use = source->tokens[use].link)
    if (needs_constant(source, use)) return true;
  return false;
}

static bool can_assign_later(const StatementRewrite *self, Span type, const TokenVec *names) {
  const Source *source = self->cx->source;
  if (find_keyword(source, type, KW_STORAGE) || find_keyword(source, type, KW_ATTRIBUTE))
    return false;
  VEC_EACH (const TokenId, name, names)
    if (!is_followed_by(source, *name, TOK_ASSIGN) || token_kind(source, *name + 2) == TOK_LBRACE ||
        must_be_constant(source, *name) || !is_plain_type(self->cx->file, *name) ||
        (names->len > 1 && declarator_type(source, *name).pointers))
      return false;
  return true;
}

/* Without the `const` that applies to the variable itself. */
static Str assignable_type(StatementRewrite *self, Span type, bool is_pointer) {
  const Source *source = self->cx->source;
  while (token_keyword(source, type.end - 1) == KW_QUALIFIER) type.end--;
  type.first += !is_pointer && token_is(source, type.first, "const");
  return rewrite_quote(self, type);
}

bool rewrite_hoist(StatementRewrite *self, Span statement) {
  Arena *arena = self->cx->arena;
  const Source *source = self->cx->source;
  TokenVec names = names_declared_by(self, statement);
  if (!names.len || source_branch_at(source, source->tokens[statement.first].start) !=
                        source_branch_at(source, self->range.start))
    return false;
  Span type = {statement.first, names.items[0]};
  bool moves_whole = !can_assign_later(self, type, &names);
  if (moves_whole && !can_move_whole(self, statement, &names)) return false;

  /* Two branches may declare one name, which then needs one type. */
  Str *spelling = ARENA_NEW(arena, Str);
  *spelling = span_text(source, moves_whole ? statement : type);
  StrBuf list = {arena};
  VEC_EACH (const TokenId, name, &names) {
    const Str *earlier = map_get(&self->hoisted_by_name, token_text(source, *name));
    if (would_capture(self, *name) || (earlier && !str_eq(*earlier, *spelling)) ||
        (earlier && moves_whole && find_keyword(source, statement, KW_SHARED)))
      return false;
    if (!earlier)
      strbuf_format(&list, "%s%.*s = {}", list.len ? ", " : "", STR_ARG(token_text(source, *name)));
  }
  VEC_EACH (const TokenId, name, &names)
    map_put(arena, &self->hoisted_by_name, token_text(source, *name), spelling);
  if (moves_whole) {
    if (list.len) VEC_PUSH(arena, &self->hoisted, rewrite_quote(self, statement));
    rewrite_splice(self, statement, STR(""));
    return true;
  }
  bool is_pointer = declarator_type(source, names.items[0]).pointers > 0;
  if (list.len)
    VEC_PUSH(arena, &self->hoisted,
             str_format(arena, "%s%s%s;",
                        str_copy(arena, assignable_type(self, type, is_pointer)).ptr,
                        is_pointer ? "" : " ", strbuf_str(&list).ptr));
  rewrite_splice(self, (Span){type.first, type.end + 1}, token_text(source, type.end));
  return true;
}
