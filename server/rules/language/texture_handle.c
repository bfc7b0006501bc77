#include "model/spelled_types.h"
#include "rules/context.h"

#define HANDLES "cudaTextureObject_t cudaSurfaceObject_t hipTextureObject_t hipSurfaceObject_t"
#define PROBLEM "A texture or surface object is a pointer in HIP, not an integer"

static bool is_bit_operator(const Source *source, TokenId id) {
  TokenKind kind = token_kind(source, id);
  return kind == TOK_AMP || kind == TOK_PIPE || kind == TOK_CARET || kind == TOK_SHL ||
         kind == TOK_SHR;
}

static bool follows_name(const Source *source, TokenId open) {
  TokenId name = callee_of(source, open);
  return name && token_keyword(source, name) != KW_RETURN;
}

static bool is_cast(const Source *source, TokenId open) {
  return token_kind(source, open) == TOK_LPAREN && token_partner(source, open) == open + 2 &&
         str_in(token_text(source, open + 1), HANDLES) && !follows_name(source, open);
}

/* The whole bit expression that a cast is the first operand of; just the cast if there is none. */
static Span bit_expression(const Source *source, TokenId open, bool *has_operator) {
  Span span = {open, postfix_end(source, open + 3)};
  for (;;) {
    if (is_bit_operator(source, span.end)) {
      *has_operator = true;
      span.end = postfix_end(source, span.end + 1 + 3 * is_cast(source, span.end + 1));
    } else if (token_partner(source, span.first - 1) == span.end &&
               token_kind(source, span.end) == TOK_RPAREN &&
               !follows_name(source, span.first - 1)) {
      span = (Span){span.first - 1, span.end + 1};
    } else {
      return span;
    }
  }
}

/* `(cudaTextureObject_t)low | (cudaTextureObject_t)high << 32`. */
static void check_assembly(RuleContext *cx, TokenId type) {
  const Source *source = cx->source;
  bool has_operator = false;
  if (!is_cast(source, type - 1) || is_claimed(cx, type)) return;
  Span whole = bit_expression(source, type - 1, &has_operator);
  if (!has_operator) return;
  Finding *finding = report(cx, SEVERITY_ERROR, span_range(source, whole),
                            PROBLEM ". Combine the bits as integers, and then cast the result");
  Fix *fix = add_safe_fix(cx, finding, STR("Combine the bits before the cast"));
  fix_wrap(cx->arena, fix, finding->range,
           str_contains(token_text(source, type), STR("Texture"))
               ? STR("(hipTextureObject_t)($0)")
               : STR("(hipSurfaceObject_t)($0)"));
  for (TokenId id = whole.first; id < whole.end; id++)
    if (is_cast(source, id)) {
      claim(cx, id + 1);
      fix_replace(cx->arena, fix, token_range(source, id + 1), STR("unsigned long long"));
    }
}

/* `handle >> 32`. */
static void check_variable(RuleContext *cx, TokenId declaration) {
  const Source *source = cx->source;
  Span scope = local_scope(source, declaration);
  for (TokenId use = source->tokens[declaration].link; use && use < scope.end;
       use = source->tokens[use].link) {
    if (!is_bit_operator(source, token_after(source, use)) ||
        is_preceded_by(source, use, TOK_RPAREN) || is_preceded_by(source, use, TOK_SHL) ||
        local_declaration_of(cx->file, use) != declaration)
      continue;
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, use),
                              PROBLEM ". Cast it to an integer first");
    fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Cast it to an integer")), finding->range,
             STR("(unsigned long long)$0"));
  }
}

static void check_creation(RuleContext *cx, TokenId create) {
  Call call = call_at(cx->arena, cx->source, create);
  if (!call.arguments.len) return;
  Type type = type_of(cx->file, call.arguments.items[0]);
  if (type.pointers == 1 && type_rank((Type){type.name}))
    report(cx, SEVERITY_ERROR, span_range(cx->source, call.arguments.items[0]),
           PROBLEM ". Declare the variable as hipTextureObject_t or hipSurfaceObject_t");
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!is_gpu_code(cx)) return;
  for (Str types = STR(HANDLES); types.len;) {
    Str type = str_cut(&types, ' ');
    EACH_USE (use, source, type) {
      check_assembly(cx, use);
      TokenId name = name_after_type(source, use);
      if (name && local_declaration_of(cx->file, name) == name) check_variable(cx, name);
    }
  }
  for (Str names = STR("cudaCreateTextureObject cudaCreateSurfaceObject hipCreateTextureObject "
                       "hipCreateSurfaceObject");
       names.len;) {
    Str name = str_cut(&names, ' ');
    EACH_USE (use, source, name) check_creation(cx, use);
  }
}

const Rule rule_texture_handle = {
    .code = "texture-handle",
    .check = check,
};
