#include "rules/conditionals/execution_space_macros.h"

#include "model/directive_queries.h"
#include "rules/conditionals/host_and_device_pass.h"

/* More are not looked through. */
enum { MOST_DIRECTIVES = 256, MOST_DEFINITIONS = 16 };

static bool defines_qualifiers(const Source *source, const Directive *directive) {
  return directive->kind == DIRECTIVE_DEFINE && !directive->parameters &&
         is_only_qualifiers(source, directive->body);
}

static Directives few_directives_in(const Source *source, uint32_t branch) {
  Directives all = branch ? directives_in(source, branch) : (Directives){0};
  return all.end - all.first <= MOST_DIRECTIVES ? all : (Directives){0};
}

/* The definition in `host_branch` that leaves out the `__device__` of `define`; else NULL. */
static const Directive *host_version(const Source *source, const Directive *define,
                                     uint32_t host_branch) {
  if (!defines_qualifiers(source, define) || !find_keyword(source, define->body, KW_DEVICE))
    return NULL;
  Directives all = few_directives_in(source, host_branch);
  for (const Directive *other = all.first; other < all.end; other++)
    if (defines_qualifiers(source, other) && !find_keyword(source, other->body, KW_DEVICE) &&
        str_eq(defined_name(source, other), defined_name(source, define)))
      return other;
  return NULL;
}

void spaces_add_to_summary(SummaryWriter *writer) {
  const Source *source = writer->parsed->source;
  const Branch *branches = source->branches.items;
  VEC_EACH (const Directive, define, &source->directives) {
    if (define->kind != DIRECTIVE_DEFINE || !define->branch || span_is_empty(define->body) ||
        !defines_qualifiers(source, define) || !tests_arch(source, define->branch))
      continue;
    uint32_t branch = branches[define->branch].first_branch;
    for (int count = 0; branch && !host_version(source, define, branch); count++)
      branch = count < MOST_ARCH_BRANCHES ? branches[branch].next_branch : 0;
    if (branch && !find_keyword(source, define->body, KW_HOST))
      summary_record(writer, DECLARED_IN_SCOPE, defined_name(source, define),
                     STR("__host__ __device__"), define->operands.first)
          ->declares = DECLARES_MACRO;
  }
}

/* Parameters follow before anything ends the declaration or gives it a value. */
static bool qualifies_function(const Source *source, TokenId qualifier) {
  enum { FURTHEST = 128 };
  for (TokenId id = qualifier; id < qualifier + FURTHEST; id++) {
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_END || kind == TOK_SEMICOLON || kind == TOK_ASSIGN || kind == TOK_LBRACKET ||
        kind == TOK_LBRACE)
      return false;
    if (token_is(source, id, "operator")) return true;
    if (kind != TOK_LPAREN) continue;
    if (token_kind(source, id + 1) == TOK_STAR) return false;
    if (!str_in(token_text(source, id - 1), "__align__ alignas __attribute__ decltype"))
      return true;
    id = token_skip(source, id) - 1;
  }
  return false;
}

static bool qualifies_only_functions(const Source *source, Str macro) {
  EACH_USE (use, source, macro) {
    const Directive *directive = source_directive_of(source, use);
    if ((!directive || span_has(directive->body, use)) && !qualifies_function(source, use))
      return false;
  }
  return true;
}

/* On a variable, `__device__` in the host pass would hide its value from host code. */
static bool is_for_functions(RuleContext *cx, const Directive *define) {
  Str body = span_text(cx->source, define->body), macro = defined_name(cx->source, define);
  if (str_contains(body, STR("__host__")) || str_contains(body, STR("inline"))) return true;
  if (lookup_declared(cx->file, macro).len > MOST_DEFINITIONS ||
      !qualifies_only_functions(cx->source, macro))
    return false;
  StrVec texts = cx->file->index ? cx->file->index->files_with(cx->file->index->self, cx->arena,
                                                               macro, cx->path)
                                 : (StrVec){0};
  bool is_for_them = true;
  for (size_t i = 0; i < texts.len && is_for_them; i++) {
    Arena scratch = {0};
    is_for_them = qualifies_only_functions(source_parse(&scratch, texts.items[i]), macro);
    arena_release(&scratch);
  }
  return is_for_them;
}

static void add_host(RuleContext *cx, Fix *fix, Span qualifiers) {
  if (find_keyword(cx->source, qualifiers, KW_HOST)) return;
  TokenId device = find_keyword(cx->source, qualifiers, KW_DEVICE);
  fix_insert(cx->arena, fix, cx->source->tokens[device].start, STR("__host__ "));
}

static bool has_directives(const Source *source, uint32_t branch) {
  Directives all = branch ? directives_in(source, branch) : (Directives){0};
  return all.first != all.end;
}

static Span code_of(const Source *source, uint32_t branch) {
  return branch ? branch_code(source, branch) : (Span){0};
}

/* The host's version may be what keeps a header's function from being defined many times. */
static bool keeps_linkage(const Source *source, Span device, Span host) {
  Str ours = span_text(source, device), theirs = span_text(source, host);
  return (!str_contains(theirs, STR("inline")) || str_contains(ours, STR("inline"))) &&
         str_contains(theirs, STR("static")) == str_contains(ours, STR("static"));
}

/* The branches hold the qualifiers of the function that follows, and no more. */
static bool reconcile_head(RuleContext *cx, PassBranches branches, Fix *fix) {
  const Source *source = cx->source;
  Span device = branch_code(source, branches.device), host = code_of(source, branches.host);
  if (!is_only_qualifiers(source, device) || !find_keyword(source, device, KW_DEVICE) ||
      !is_only_qualifiers(source, host) || !keeps_linkage(source, device, host) ||
      has_directives(source, branches.device) || has_directives(source, branches.host) ||
      !qualifies_function(source, device.first))
    return false;
  add_host(cx, fix, device);
  return true;
}

typedef struct {
  const Directive *device, *host;
} Versions;

static void redefine_after(RuleContext *cx, Fix *fix, uint32_t branch, const Versions *macros,
                           size_t count) {
  const Source *source = cx->source;
  StrBuf text = {cx->arena};
  strbuf_add(&text,
             STR("\n#ifdef __HIPCC__ /* Clang's passes must agree on where functions run */"));
  for (const Versions *macro = macros; macro < macros + count; macro++) {
    Str name = defined_name(source, macro->device);
    bool is_alike = keeps_linkage(source, macro->device->body, macro->host->body);
    Span body = (is_alike ? macro->device : macro->host)->body;
    strbuf_format(&text, "\n#undef %.*s\n#define %.*s __host__ __device__", STR_ARG(name),
                  STR_ARG(name));
    for (TokenId id = body.first; id < body.end; id++)
      if (!str_in(token_text(source, id), "__host__ __device__"))
        strbuf_format(&text, " %.*s", STR_ARG(token_text(source, id)));
  }
  strbuf_add(&text, STR("\n#endif"));
  while (source->branches.items[branch].next_branch)
    branch = source->branches.items[branch].next_branch;
  fix_insert(cx->arena, fix, directives_in(source, branch).end->range.end, strbuf_str(&text));
}

static bool reconcile_macros(RuleContext *cx, PassBranches branches, Fix *fix) {
  const Source *source = cx->source;
  Directives device = few_directives_in(source, branches.device),
             host = few_directives_in(source, branches.host);
  VEC(Versions) macros = {0};
  bool is_alike = true;
  for (const Directive *define = device.first; define < device.end; define++) {
    const Directive *other = host_version(source, define, branches.host);
    if (!other || define->branch != branches.device || !is_for_functions(cx, define)) continue;
    VEC_PUSH(cx->arena, &macros, (Versions){define, other});
    is_alike &= keeps_linkage(source, define->body, other->body);
  }
  if (macros.len == 0) return false;
  bool hold_no_more = device.first + macros.len == device.end &&
                      host.first + macros.len == host.end &&
                      span_is_empty(branch_code(source, branches.device)) &&
                      span_is_empty(branch_code(source, branches.host));
  if (!hold_no_more || !is_alike) {
    redefine_after(cx, fix, branches.device, macros.items, macros.len);
    return false;
  }
  VEC_EACH (const Versions, macro, &macros) add_host(cx, fix, macro->device->body);
  return true;
}

/* `#define __device__` is meant for host compilers. */
static bool erases_keywords(const Source *source, uint32_t branch) {
  Directives all = few_directives_in(source, branch);
  for (const Directive *define = all.first; define < all.end; define++)
    if (define->kind == DIRECTIVE_DEFINE && span_is_empty(define->body) &&
        str_in(defined_name(source, define), "__device__ __global__"))
      return true;
  return false;
}

bool spaces_reconcile(RuleContext *cx, PassBranches branches, Fix *fix) {
  if (erases_keywords(cx->source, branches.host))
    return !branches.device || host_can_enter(cx, branches.device);
  return branches.device &&
         (reconcile_head(cx, branches, fix) || reconcile_macros(cx, branches, fix));
}

/* False unless the branch has just functions, all for that side. To Clang, constexpr is for both.
 */
static bool list_functions(RuleContext *cx, uint32_t branch, unsigned space, Map *names) {
  const Source *source = cx->source;
  Span code = branch_code(source, branch);
  for (TokenId at = code.first; at < code.end; at++) {
    const Function *function = source_function_of(source, at);
    if (!function && token_kind(source, at) == TOK_SEMICOLON) continue;
    if (!function || function->tokens.first != at || function->tokens.end > code.end) return false;
    unsigned flags = function_flags(cx->file, function) & ~(unsigned)FUNCTION_TEMPLATE;
    if ((flags ? flags : FUNCTION_HOST) != space || qualifier_of(source, function->name) ||
        str_contains(span_text(source, (Span){at, function->name}), STR("constexpr")))
      return false;
    map_add(cx->arena, names, token_text(source, function->name));
    at = function->tokens.end - 1;
  }
  return !has_directives(source, branch);
}

/* The other pass may lack a header of the host's intrinsics, or what another #if declares. */
static bool stands_alone(RuleContext *cx, uint32_t branch, const Map *own_names) {
  const Source *source = cx->source;
  Span code = branch_code(source, branch);
  for (TokenId id = code.first; id < code.end; id++) {
    if (token_keyword(source, id) == KW_ASM) return false;
    Str name = token_text(source, id);
    if (!token_is_identifier(source, id) || map_get(own_names, name)) continue;
    if (str_starts_with(name, STR("_m")) || str_starts_with(name, STR("__m"))) return false;
    VisibleVec declarations = lookup_declared(cx->file, name);
    if (declarations.len && declarations.items[0].declared->is_conditional &&
        !declarations.items[0].declared->is_member &&
        !macro_mentions(cx->file, name, "__device__ inline"))
      return false;
  }
  return true;
}

static bool includes_by_pass(RuleContext *cx) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    uint32_t branch = include_directive(cx->file, i)->branch;
    if (i == MOST_DIRECTIVES || tests_arch(cx->source, branch) ||
        tests_arch(cx->source, cx->source->branches.items[branch].parent))
      return true;
  }
  return false;
}

static Str negation_of(RuleContext *cx, const Directive *test) {
  Str condition = span_text(cx->source, test->operands);
  if (!is_ifdef(cx->source, test)) return str_format(cx->arena, "!(%.*s)", STR_ARG(condition));
  return str_format(cx->arena, "%sdefined(%.*s)",
                    token_is(cx->source, test->keyword, "ifdef") ? "!" : "", STR_ARG(condition));
}

bool spaces_overload(RuleContext *cx, PassBranches branches, Fix *fix) {
  const Source *source = cx->source;
  if (!branches.device || !branches.host) return false;
  const Branch *first = &source->branches.items[source->branches.items[branches.host].first_branch];
  const Directive *test = &source->directives.items[first->directive];
  const Directive *otherwise =
      &source->directives.items[source->branches.items[first->next_branch].directive];
  Map on_device = {0}, on_host = {0};
  if (otherwise->kind != DIRECTIVE_ELSE ||
      !list_functions(cx, branches.device, FUNCTION_DEVICE, &on_device) ||
      !list_functions(cx, branches.host, FUNCTION_HOST, &on_host))
    return false;
  bool has_namesake = false;
  VEC_EACH (const MapEntry, name, &on_device) has_namesake |= map_get(&on_host, name->key) != NULL;
  if (!has_namesake || !stands_alone(cx, branches.device, &on_device) ||
      !stands_alone(cx, branches.host, &on_host) || includes_by_pass(cx))
    return false;

  bool is_conjunction = str_contains(span_text(source, test->operands), STR("&&"));
  fix_wrap_test(cx->arena, fix, source, test->operands,
                is_conjunction ? STR("($0) || defined(__HIPCC__)")
                               : STR("$0 || defined(__HIPCC__)"));
  fix_replace(
      cx->arena, fix, token_range(source, otherwise->keyword),
      str_format(cx->arena, "endif\n#if %s || defined(__HIPCC__)", negation_of(cx, test).ptr));
  return true;
}
