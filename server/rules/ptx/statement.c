#include "rules/ptx/statement.h"

#include "rules/ptx/rewrite.h"
#include "rules/ptx/syntax/dialect.h"

#define COMPILER_BARRIER "asm volatile(\"\" ::: \"memory\")"

static void add_parameters(RuleContext *cx, StrVec *names, Span tokens) {
  const Directive *macro = source_directive_of(cx->source, tokens.first);
  for (TokenId at = tokens.first; macro && at < tokens.end; at++)
    if (is_macro_parameter(cx->source, macro, at) &&
        !strvec_contains(names, token_text(cx->source, at)))
      VEC_PUSH(cx->arena, names, token_text(cx->source, at));
}

/* Whether a constraint is one that clang rejects for AMD. */
static bool has_nvidia_constraint(RuleContext *cx, const InlinePtx *ptx) {
  AsmOperandVec operands = {0};
  if (!asm_operands(cx, &ptx->statement, ptx->uses.items, &operands)) return false;
  VEC_EACH (const AsmOperand, operand, &operands)
    if (operand->constraint != 'r' && operand->constraint != 'n') return true;
  return false;
}

/* A header may show no other sign of the GPU than the files that use its macro. */
static bool is_in_macro_of_gpu_code(RuleContext *cx, TokenId keyword) {
  const Directive *macro = source_directive_of(cx->source, keyword);
  const Index *index = cx->file->index;
  if (!macro || macro->kind != DIRECTIVE_DEFINE || !index || !index->files_with) return false;
  StrVec texts = index->files_with(index->self, cx->arena,
                                   token_text(cx->source, macro->operands.first), cx->path);
  VEC_EACH (const Str, text, &texts)
    if (str_contains(*text, STR("__global__")) || str_contains(*text, STR("__device__")))
      return true;
  return false;
}

static bool is_ptx(RuleContext *cx, const InlinePtx *ptx, bool in_gpu_file) {
  TokenId keyword = ptx->statement.tokens.first;
  if (ptx_is_certain(&ptx->program)) return true;
  if (is_amd_assembly(&ptx->program) || vendor_branch_of(&cx->file->parsed, keyword)->is_for_amd)
    return false;
  unsigned flags = flags_around(cx->file, keyword);
  bool on_device = flags & (FUNCTION_KERNEL | FUNCTION_DEVICE);
  bool may_be_on_device = on_device || (token_in_directive(cx->source, keyword) && in_gpu_file);
  if (ptx_is_plausible(&ptx->program))
    return on_device || in_gpu_file || is_in_macro_of_gpu_code(cx, keyword);
  if (ptx->program.len == 0 && ptx->is_readable) return on_device && has_nvidia_constraint(cx, ptx);
  bool has_only_braces = ptx->program.len > 0;
  VEC_EACH (const PtxStatement, statement, &ptx->program)
    has_only_braces &= statement->kind == PTX_OPEN || statement->kind == PTX_CLOSE;
  return has_only_braces || (on_device && !(flags & FUNCTION_HOST)) ||
         (may_be_on_device && !ptx->is_readable && has_nvidia_constraint(cx, ptx));
}

/* Whether the brace begins a function or a lambda, and not a statement's block. */
static bool opens_definition(const Source *source, TokenId open) {
  TokenId at = open - 1;
  while (str_in(token_text(source, at), "const noexcept mutable override __device__ __host__"))
    at--;
  if (token_kind(source, at) != TOK_RPAREN) return token_kind(source, at) == TOK_RBRACKET;
  at = token_skip_back(source, at);
  return token_keyword(source, at) != KW_CONTROL && !token_is(source, at, "constexpr");
}

static TokenId body_around(const Source *source, TokenId keyword) {
  enum { DEEPEST_BLOCK = 64 };
  const Function *function = source_function_of(source, keyword);
  TokenId body = 0, open = source->tokens[keyword].parent;
  for (int depth = 0; depth < DEEPEST_BLOCK && token_kind(source, open) == TOK_LBRACE; depth++) {
    body = open;
    if ((function && open == function->body) || opens_definition(source, open)) break;
    open = source->tokens[open].parent;
  }
  return body;
}

static void read_text(RuleContext *cx, InlinePtx *ptx, bool searches_project) {
  const Directive *macro = source_directive_of(cx->source, ptx->statement.tokens.first);
  if (ptx->parameters.len) ptx->uses = macro_uses(cx, macro, searches_project);
  Literal literal = literal_text(cx, ptx->statement.text, ptx->uses.items, 0);
  ptx->program = ptx_parse(cx->arena, literal.text);
  ptx->is_readable = literal.is_complete;
}

bool inline_ptx_at(RuleContext *cx, TokenId keyword, bool in_gpu_file, InlinePtx *ptx) {
  *ptx = (InlinePtx){0};
  if (parsed_file_is_off_limits(&cx->file->parsed, cx->source->tokens[keyword].start) ||
      is_kept_for_nvidia(cx->source, keyword) || !asm_statement_at(cx, keyword, &ptx->statement))
    return false;
  add_parameters(cx, &ptx->parameters, ptx->statement.text);
  if (!ptx->parameters.len)
    VEC_EACH (const OperandTokens, operand, &ptx->statement.operands)
      add_parameters(cx, &ptx->parameters, operand->constraint);
  read_text(cx, ptx, false);
  /* A search of the project is slow, so a host's assembly is spared it. */
  if (ptx->parameters.len && (in_gpu_file || ptx_is_certain(&ptx->program)))
    read_text(cx, ptx, true);
  if (!is_ptx(cx, ptx, in_gpu_file)) return false;
  ptx->body = body_around(cx->source, keyword);
  return true;
}

static Translation unreadable(const InlinePtx *ptx, const char *why) {
  VEC_EACH (const PtxStatement, statement, &ptx->program)
    if (ptx_advice(statement))
      return (Translation){.failed_instruction = statement->mnemonic,
                           .problem = str_from(ptx_advice(statement))};
  return (Translation){.problem = str_from(why)};
}

/* An empty statement only hides its operands from the optimiser, which AMD's "v" does too. */
static Translation opaque_operands(RuleContext *cx, const AsmStatement *statement,
                                   const AsmOperandVec *operands) {
  StrBuf lists[2] = {{cx->arena}, {cx->arena}};
  for (size_t i = 0; i < operands->len; i++) {
    const AsmOperand *operand = &operands->items[i];
    StrBuf *list = &lists[!operand->is_written];
    strbuf_format(list, "%s \"", list->len ? "," : "");
    if (operand->tied_to >= 0)
      strbuf_add_number(list, (size_t)operand->tied_to);
    else
      strbuf_format(list, "%sv", !operand->is_written ? "" : operand->is_read ? "+" : "=");
    strbuf_format(list, "\"($%zu)", i);
  }
  Translation out = {0};
  VEC_PUSH(cx->arena, &out.lines,
           str_format(cx->arena, "asm volatile(\"\" :%s :%s%s)", strbuf_str(&lists[0]).ptr,
                      strbuf_str(&lists[1]).ptr,
                      statement->clobbers_memory ? " : \"memory\"" : ""));
  return out;
}

/* A statement that does nothing, and leaves no variable unused. */
static Str discarded(RuleContext *cx, const AsmOperandVec *operands) {
  StrBuf out = {cx->arena};
  for (size_t i = 0; i < operands->len; i++)
    strbuf_format(&out, operands->items[i].is_primary ? "%s(void)$%zu" : "%s(void)($%zu)",
                  i ? ", " : "", i);
  return out.len ? strbuf_str(&out) : STR("(void)0");
}

static Translation translate_text(RuleContext *cx, const AsmStatement *statement, Str text,
                                  const AsmOperandVec *operands, PtxScope *scope,
                                  bool shares_state) {
  PtxProgram program = ptx_parse(cx->arena, text);
  if (program.len == 0) return opaque_operands(cx, statement, operands);
  Translation out = ptx_translate(cx->arena, &program, operands, scope, shares_state);
  if (out.lines.len == 0)
    VEC_PUSH(cx->arena, &out.lines,
             statement->clobbers_memory ? STR(COMPILER_BARRIER) : discarded(cx, operands));
  return out;
}

static bool translations_agree(const Translation *a, const Translation *b) {
  if (a->lines.len != b->lines.len || b->problem.len || !str_eq(a->check, b->check)) return false;
  for (size_t i = 0; i < a->lines.len; i++)
    if (!str_eq(a->lines.items[i], b->lines.items[i])) return false;
  return true;
}

static Translation translate_use(RuleContext *cx, const InlinePtx *ptx,
                                 const MacroArguments *arguments, PtxScope *scope,
                                 bool shares_state) {
  enum { MOST_VARIANTS = 8 };
  const AsmStatement *statement = &ptx->statement;
  Literal literal = literal_text(cx, statement->text, arguments, 0);
  AsmOperandVec operands = {0};
  if (!literal.is_complete)
    return unreadable(ptx, "Its text comes from macros that hipls cannot expand. Write it in C++");
  if (source_crosses_branches(cx->source, span_range(cx->source, statement->tokens)))
    return unreadable(ptx, "An #if divides the statement. Give each branch a complete statement");
  if (!asm_operands(cx, statement, arguments, &operands))
    return unreadable(ptx, "hipls cannot read its operands or their constraints. Write it in C++");
  PtxScope before = *scope;
  Translation out = translate_text(cx, statement, literal.text, &operands, scope, shares_state);
  for (size_t variant = 1; literal.has_more_variants && !out.problem.len; variant++) {
    literal = literal_text(cx, statement->text, arguments, variant);
    PtxScope unused = before;
    Translation other =
        translate_text(cx, statement, literal.text, &operands, &unused, shares_state);
    if (!literal.is_complete || variant == MOST_VARIANTS || !translations_agree(&out, &other))
      return unreadable(
          ptx, "A macro in its text has definitions that differ in meaning. Write it in C++");
  }
  return out;
}

/* The test, at compile time, for one use of the macro. */
static Str condition_for(RuleContext *cx, const InlinePtx *ptx, const MacroArguments *arguments) {
  const Source *source = cx->source;
  const Directive *macro = source_directive_of(source, ptx->statement.tokens.first);
  StrBuf out = {cx->arena};
  for (TokenId at = macro->parameters + 1; at < macro->body.first; at++) {
    int index = macro_parameter_index(source, macro, at);
    if (index < 0 || (size_t)index >= arguments->len ||
        !strvec_contains(&ptx->parameters, token_text(source, at)))
      continue;
    Str text = str_replace_all(cx->arena, arguments->items[index], STR("$"), STR("$$"));
    strbuf_format(&out, "%shipls_same(#%.*s, %s)", out.len ? " && " : "",
                  STR_ARG(token_text(source, at)), quoted(cx->arena, text).ptr);
  }
  return strbuf_str(&out);
}

static void add_case(RuleContext *cx, Translation *all, Str condition, const Translation *one) {
  VEC_PUSH(cx->arena, &all->lines, str_format(cx->arena, "if (%s) {", condition.ptr));
  VEC_EACH (const Str, line, &one->lines) VEC_PUSH(cx->arena, &all->lines, *line);
  VEC_PUSH(cx->arena, &all->lines, STR("}"));
  VEC_EACH (const Str, piece, &one->supports) VEC_PUSH(cx->arena, &all->supports, *piece);
  if (!all->check.len) all->check = one->check;
  all->multiplies_matrices |= one->multiplies_matrices;
  all->has_matrix_core_form |= one->has_matrix_core_form;
}

/* A case for each text that the macro makes; a later use with another one will not compile. */
static Translation translate_uses(RuleContext *cx, const InlinePtx *ptx) {
  Translation all = {.needs_block = true};
  StrVec conditions = {0};
  StrBuf any = {cx->arena};
  VEC_PUSH(cx->arena, &all.supports, STR("same_text"));
  VEC_EACH (const MacroArguments, arguments, &ptx->uses) {
    Str condition = condition_for(cx, ptx, arguments);
    if (strvec_contains(&conditions, condition)) continue;
    VEC_PUSH(cx->arena, &conditions, condition);
    Translation one = translate_use(cx, ptx, arguments, &(PtxScope){0}, false);
    if (one.problem.len) return one;
    if (one.takes_carry || one.leaves_carry || one.uses_scope)
      return unreadable(ptx,
                        "It shares a carry or a register with other statements. Write them in C++");
    add_case(cx, &all, condition, &one);
    strbuf_format(&any, "%s(%s)", any.len ? " || " : "", condition.ptr);
  }
  VEC_PUSH(cx->arena, &all.lines,
           str_format(cx->arena, "static_assert(%s, \"this use has no translation for AMD\")",
                      strbuf_str(&any).ptr));
  return all;
}

void inline_ptx_translate(RuleContext *cx, InlinePtx *ptx, PtxScope *scope, bool shares_state) {
  ptx->translation =
      ptx->uses.len ? translate_uses(cx, ptx) : translate_use(cx, ptx, NULL, scope, shares_state);
}
