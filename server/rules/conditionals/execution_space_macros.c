#include "rules/conditionals/execution_space_macros.h"

#include "model/directive_queries.h"

/* Limits that keep the searches fast. */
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

void record_execution_space_macros(SummaryWriter *writer) {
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
  strbuf_add(&text, STR("\n#ifdef __HIPCC__ /* Clang needs the same qualifiers in both passes */"));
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

/* `#ifndef M`, `#define M __device__`: another header then gives the host pass an empty default. */
static bool is_device_default(const Source *source, const Directive *define,
                              uint32_t device_branch) {
  const Branch *branch = &source->branches.items[define->branch];
  const Directive *test = &source->directives.items[branch->directive];
  return branch->parent == device_branch && defines_qualifiers(source, define) &&
         find_keyword(source, define->body, KW_DEVICE) &&
         token_is(source, test->keyword, "ifndef") &&
         str_eq(token_text(source, test->operands.first), defined_name(source, define));
}

static bool reconcile_macros(RuleContext *cx, PassBranches branches, Fix *fix) {
  const Source *source = cx->source;
  Directives device = few_directives_in(source, branches.device),
             host = few_directives_in(source, branches.host);
  VEC(Versions) macros = {0};
  bool is_alike = true;
  for (const Directive *define = device.first; define < device.end; define++) {
    const Directive *other = host_version(source, define, branches.host);
    bool is_default = is_device_default(source, define, branches.device);
    if (!(is_default || (other && define->branch == branches.device)) ||
        !is_for_functions(cx, define))
      continue;
    if (!other) other = define;
    VEC_PUSH(cx->arena, &macros, (Versions){define, other});
    is_alike &= !is_default && keeps_linkage(source, define->body, other->body);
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

bool reconcile_execution_spaces(RuleContext *cx, PassBranches branches, Fix *fix) {
  if (erases_keywords(cx->source, branches.host))
    return !branches.device || host_can_enter(cx, branches.device);
  return branches.device &&
         (reconcile_head(cx, branches, fix) || reconcile_macros(cx, branches, fix));
}
