#include "rules/values/record_layout.h"

#include "rules/values/spelled_layout.h"

Str describe_layout_change(Arena *arena, Str record, Str member, size_t cuda, size_t hip) {
  if (record.len == 0) record = STR("the struct");
  if (member.len == 0)
    return str_format(arena, "%.*s grows from %zu to %zu bytes", STR_ARG(record), cuda, hip);
  return str_format(arena, "`%.*s` moves from byte %zu to byte %zu of %.*s", STR_ARG(member), cuda,
                    hip, STR_ARG(record));
}

/* Element access and plain copies go by the member's own alignment. A reference goes by HIP's. */
static bool may_bind_reference(const Source *source, TokenId use) {
  const Function *function = source_function_of(source, use);
  if (!function && !token_in_directive(source, use)) return false;
  bool is_in_method = function && source->scopes.items[function->scope].kind == SCOPE_RECORD;
  is_in_method |= function && qualifier_of(source, function->name);
  if ((!is_member_access(source, use) && !is_in_method) ||
      (function && (runs_only_on_device(function->flags) || use < function->body)))
    return false;
  Span value = {postfix_start(source, use + 1), use + 1};
  while (token_kind(source, value.end) == TOK_LBRACKET) value.end = token_skip(source, value.end);
  TokenKind after = token_kind(source, value.end);
  bool is_copied = after == TOK_SEMICOLON && is_preceded_by(source, value.first, TOK_ASSIGN) &&
                   !is_preceded_by(source, token_before(source, value.first - 1), TOK_AMP);
  return after != TOK_DOT && after != TOK_ASSIGN && !is_copied &&
         !str_in(token_text(source, enclosing_callee(source, use)),
                 "sizeof offsetof memcpy memset fread fwrite");
}

static bool is_bound_in(const Source *source, Str member) {
  EACH_USE (use, source, member)
    if (may_bind_reference(source, use)) return true;
  return false;
}

/* With AVX, host code loads such a reference with an instruction that needs all 32 bytes aligned.
 */
static bool is_bound_on_host(RuleContext *cx, Str member) {
  bool is_bound = is_bound_in(cx->source, member);
  const Index *index = cx->file->index;
  StrVec texts = index && !is_bound ? index->files_with(index->self, cx->arena, member, cx->path)
                                    : (StrVec){0};
  for (size_t i = 0; i < texts.len && !is_bound; i++) {
    Arena scratch = {0};
    is_bound = is_bound_in(source_parse(&scratch, texts.items[i]), member);
    arena_release(&scratch);
  }
  return is_bound;
}

/* The file may have been written for HIP's layout. */
static bool includes_hip(const RuleContext *cx) {
  VEC_EACH (const SummaryInclude, include, &cx->file->summary->includes)
    if (is_hip_header(include->name)) return true;
  return false;
}

/* The type's token in `type a, b;`, by either name. */
static TokenId type_token(const Source *source, TokenId name) {
  Str type = declarator_type(source, name).name;
  TokenId at = name - 1;
  while (at && !str_eq(token_text(source, at), type)) at = token_before(source, at);
  return at;
}

void report_wide_member(RuleContext *cx, TokenId name, Str effect) {
  const Source *source = cx->source;
  Str vector = wide_vector_of(cx->file, name);
  TokenId type = vector.len ? type_token(source, name) : name;
  Range range = span_range(source, (Span){qualified_start(source, type), type + 1});
  bool is_alike_in_cuda = str_ends_with(declarator_type(source, name).name, STR("_32a"));
  if (is_alike_in_cuda || vendor_branch_of(&cx->file->parsed, name)->is_for_amd) return;
  Finding *finding =
      report(cx, SEVERITY_WARNING, range,
             "HIP aligns this vector to 32 bytes and CUDA to 16, so %.*s. Data in a file or from "
             "another language no longer fits. Align the member to 16 bytes",
             STR_ARG(effect));
  if (vector.len == 0) return;
  bool is_bound = false;
  for (TokenId at = type + 1; token_kind(source, at) != TOK_SEMICOLON && token_after(source, at);
       at = token_skip(source, at))
    is_bound |= token_is_identifier(source, at) && is_bound_on_host(cx, token_text(source, at));
  Str aligned = str_concat(cx->arena, STR("hipls_"), vector);
  Str title = str_format(cx->arena, "Keep CUDA's layout with %s", aligned.ptr);
  Fix *fix = is_bound ? add_review_fix(cx, finding, title,
                                       STR("host code that is built with AVX must copy this member "
                                           "before it passes it on"))
             : includes_hip(cx)
                 ? add_review_fix(cx, finding, title, STR("check that the data has CUDA's layout"))
                 : add_safe_fix(cx, finding, title);
  fix_replace(cx->arena, fix, range, aligned);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("aligned_vectors"), range.start);
  /* The rename of double4_16a must still happen if this fix is not taken. */
  if (fix->kind == FIX_SAFE) claim(cx, type);
}

/* Most files name no such vector, and no typedef that might stand for one. */
static bool has_wide_member(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Declaration, member, &source->declarations)
    if (member->kind == DECLARES_VARIABLE &&
        source->scopes.items[member->scope].kind == SCOPE_RECORD &&
        token_is_identifier(source, member->name - 1) && wide_vector_of(cx->file, member->name).len)
      return true;
  return false;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!has_wide_member(cx) || str_ends_with(cx->path, STR(".hip"))) return;
  bool *is_reported = ARENA_ARRAY(cx->arena, bool, source->token_count);
  for (uint32_t scope = 1; scope < source->scopes.len; scope++) {
    LayoutChange change = layout_change_of(cx->file, scope);
    VEC_EACH (const TokenId, cause, &change.causes) {
      if (is_reported[type_token(source, *cause)]) continue;
      is_reported[type_token(source, *cause)] = true;
      report_wide_member(cx, *cause,
                         describe_layout_change(cx->arena, token_text(source, change.name),
                                                token_text(source, change.moved), change.cuda,
                                                change.hip));
    }
  }
}

const Rule rule_record_layout = {
    .code = "record-layout",
    .check = check,
};
