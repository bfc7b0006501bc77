/* libcu++ becomes the standard library where a kernel can use that, and support code elsewhere. */
#include "mappings/lists/libcudacxx_parts.h"
#include "rules/device_library/std_members.h"
#include "rules/device_library/thrust_tuple.h"

/* Their contents are types and constexpr functions, which Clang lets device code use. */
#define PORTABLE_HEADERS                                                                           \
  "cassert cfloat climits cmath concepts cstddef cstdint cstdlib cstring functional "              \
  "initializer_list iterator limits optional ratio type_traits utility version"

/* These need more of std than C++17 has, or nothing of it. */
#define REPLACED_HEADERS "barrier bit span"

#define BEGIN_STD "_LIBCUDACXX_BEGIN_NAMESPACE_STD"
#define END_STD "_LIBCUDACXX_END_NAMESPACE_STD"

typedef struct {
  RuleContext *cx;
  bool has_libhipcxx;
  bool sees_libcudacxx;
  bool sees_complex;
} Library;

static bool is_listed(Str name, const char *list) { return list && str_in(name, list); }

static bool is_needed(const Library *self, const LibcudacxxPartsRow *part) {
  return !(self->has_libhipcxx && part->in_libhipcxx);
}

static const LibcudacxxPartsRow *part_with_name(Str name, bool is_in_std) {
  for (size_t i = 0; i < COUNT_OF(LIBCUDACXX_PARTS); i++)
    if (is_listed(name, is_in_std ? LIBCUDACXX_PARTS[i].std_names : LIBCUDACXX_PARTS[i].names))
      return &LIBCUDACXX_PARTS[i];
  return NULL;
}

static const LibcudacxxPartsRow *part_with_header(Str header) {
  if (!str_starts_with(header, STR("cuda/"))) return NULL;
  for (size_t i = 0; i < COUNT_OF(LIBCUDACXX_PARTS); i++)
    if (is_listed(str_skip(header, strlen("cuda/")), LIBCUDACXX_PARTS[i].headers))
      return &LIBCUDACXX_PARTS[i];
  return NULL;
}

static Finding *report_use(RuleContext *cx, Span span, const char *advice) {
  claim_span(cx, span);
  return report(cx, SEVERITY_ERROR, span_range(cx->source, span),
                "%s lacks this part of libcu++. %s", options_rocm_name(cx->arena, cx->options).ptr,
                advice);
}

static Fix *use_std(RuleContext *cx, Span span, bool is_known) {
  Finding *finding =
      report_use(cx, span, "Use the standard library, whose constexpr parts work in device code");
  Str title = STR("Use the standard library");
  return is_known ? add_safe_fix(cx, finding, title)
                  : add_review_fix(cx, finding, title,
                                   STR("check that device code calls only constexpr functions of "
                                       "the standard library"));
}

static Fix *use_support(RuleContext *cx, Span span, const char *piece, uint32_t needed_at) {
  Finding *finding = report_use(cx, span, "The fix adds support code with the same meaning");
  Fix *fix = add_safe_fix(cx, finding, STR("Use hipls's support code"));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(piece), needed_at);
  return fix;
}

static void check_include(const Library *self, Str name, const Directive *directive) {
  RuleContext *cx = self->cx;
  const LibcudacxxPartsRow *part = part_with_header(name);
  Str folder = STR("cuda/std/");
  Str plain = str_starts_with(name, folder) ? str_skip(name, folder.len) : STR("");
  Span header = span_of(directive->operands.first);
  if (is_claimed(cx, header.first) ||
      (part ? !is_needed(self, part) : self->has_libhipcxx || !str_in(plain, PORTABLE_HEADERS)))
    return;
  Fix *fix = part ? use_support(cx, header, part->support, directive->range.start)
                  : use_std(cx, header, true);
  if (self->has_libhipcxx && str_in(name, "cuda/barrier cuda/pipeline"))
    fix_replace(cx->arena, fix, span_range(cx->source, header), STR("<cuda/atomic>")); /* scopes */
  else if (!plain.len || str_in(plain, REPLACED_HEADERS))
    fix_delete_directive(cx->arena, fix, cx->source, directive);
  else
    fix_replace(cx->arena, fix, span_range(cx->source, header),
                str_format(cx->arena, "<%.*s>", STR_ARG(plain)));
}

/* Members of an opened namespace have no qualifier to show them, so any use of the word counts. */
static void require_parts_in_sight(const Library *self, Fix *fix, bool is_std, uint32_t offset) {
  RuleContext *cx = self->cx;
  for (size_t i = 0; i < COUNT_OF(LIBCUDACXX_PARTS); i++) {
    const LibcudacxxPartsRow *part = &LIBCUDACXX_PARTS[i];
    bool is_used = is_std && !part->headers;
    for (Str names = str_from(is_std ? part->std_names : part->names); names.len && !is_used;)
      is_used = source_first_use(cx->source, str_cut(&names, ' '));
    if (is_used) fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(part->support), offset);
  }
}

/* `using namespace cuda;`, an alias of `cuda::std`, or a macro that stands for it. */
static void check_whole_namespace(const Library *self, Span name, bool is_std) {
  RuleContext *cx = self->cx;
  if (self->has_libhipcxx) return;
  Range range = span_range(cx->source, name);
  Fix *fix = use_support(cx, name, is_std ? "std_names" : "std_base", range.start);
  fix_replace(cx->arena, fix, range, is_std ? STR("hipls_std") : STR("hipls_cuda"));
  require_parts_in_sight(self, fix, is_std, range.start);
  TokenId assignment = token_before(cx->source, qualified_start(cx->source, name.first));
  if (token_kind(cx->source, assignment) != TOK_ASSIGN) return;
  /* The support code has these members of an alias, so no later rule may miss them. */
  EACH_USE (alias, cx->source, token_text(cx->source, assignment - 1)) {
    TokenId member = name_after_scope(cx->source, alias);
    if (member && part_with_name(token_text(cx->source, member), is_std)) claim(cx, member);
  }
}

static void check_std_member(const Library *self, TokenId cuda, TokenId member) {
  RuleContext *cx = self->cx;
  Str name = token_text(cx->source, member);
  Span whole = {cuda, member + 1};
  Range scope = span_range(cx->source, (Span){cuda, member - 1});
  bool may_be_complex = self->sees_complex && takes_complex_numbers(name);
  const LibcudacxxPartsRow *part = part_with_name(may_be_complex ? STR("complex") : name, true);
  if (part && !is_limit_of_builtin_type(cx->source, member)) {
    if (is_needed(self, part))
      fix_replace(cx->arena, use_support(cx, whole, part->support, scope.start), scope,
                  STR("hipls_std"));
  } else if (!self->has_libhipcxx && !needs_own_library(name)) {
    fix_replace(cx->arena, use_std(cx, whole, part || works_in_kernels(name)), scope, STR("std"));
  }
}

/* A project's specialisations for tuples are meant for Thrust's, if that is what it includes. */
static Fix *reopen_std(RuleContext *cx, Span opener, Span contents, const char **name) {
  bool is_thrust = specialises_thrust_tuple(cx, contents);
  *name = is_thrust ? "thrust" : "std";
  if (!is_thrust) return use_std(cx, opener, false);
  return add_safe_fix(cx, report_use(cx, opener, "rocThrust has its own tuple, so extend that one"),
                      STR("Use Thrust's namespace"));
}

static void check_std(const Library *self, TokenId cuda, TokenId std) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  TokenId member = name_after_scope(source, std);
  Span name = {cuda, std + 1};
  if (member) {
    check_std_member(self, cuda, member);
  } else if (!is_followed_by(source, std, TOK_LBRACE)) {
    check_whole_namespace(self, name, true);
  } else if (!self->has_libhipcxx) {
    const char *replacement;
    Fix *fix = reopen_std(cx, name, span_inside(source, std + 1), &replacement);
    fix_replace(cx->arena, fix, span_range(source, name), str_from(replacement));
  }
}

/* Many projects have a namespace `cuda` of their own. */
static bool is_library_member(const Library *self, TokenId cuda, Str member) {
  VisibleVec declarations = lookup_declared(self->cx->file, member);
  VEC_EACH (const Visible, seen, &declarations)
    if (str_is(seen->declared->scope, "cuda")) return false;
  return self->sees_libcudacxx || !is_own_name(self->cx->file, cuda);
}

static bool is_opened(const Source *source, TokenId name) {
  TokenId before = token_before(source, qualified_start(source, name));
  return is_followed_by(source, name, TOK_SEMICOLON) &&
         (token_keyword(source, before) == KW_NAMESPACE ||
          (token_kind(source, before) == TOK_ASSIGN &&
           follows_keyword(source, token_before(source, before), KW_NAMESPACE)));
}

static void check_use(const Library *self, TokenId cuda) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  TokenId member = name_after_scope(source, cuda);
  Str name = token_text(source, member);
  const LibcudacxxPartsRow *part = member ? part_with_name(name, false) : NULL;
  if (member && str_is(name, "std")) {
    check_std(self, cuda, member);
  } else if (part && is_needed(self, part) && is_library_member(self, cuda, name)) {
    Range range = token_range(source, cuda);
    fix_replace(cx->arena, use_support(cx, (Span){cuda, member + 1}, part->support, range.start),
                range, STR("hipls_cuda"));
  } else if (self->sees_libcudacxx && is_opened(source, cuda) && !is_own_name(cx->file, cuda)) {
    check_whole_namespace(self, span_of(cuda), false);
  }
}

/* These two macros expand to braces, so they can be replaced only as a pair. */
static void check_namespace_macros(RuleContext *cx) {
  const Source *source = cx->source;
  TokenId end = source_first_use(source, STR(END_STD));
  EACH_USE (begin, source, STR(BEGIN_STD)) {
    while (end && (end < begin || is_claimed(cx, end))) end = source->tokens[end].link;
    if (!end || token_in_directive(source, end)) return;
    if (!is_toolkit_use(cx, begin) || !is_toolkit_use(cx, end) ||
        source->tokens[begin].parent != source->tokens[end].parent ||
        source_branch_at(source, source->tokens[begin].start) !=
            source_branch_at(source, source->tokens[end].start))
      continue;
    const char *name;
    Fix *fix = reopen_std(cx, span_of(begin), (Span){begin, end}, &name);
    fix_replace(cx->arena, fix, token_range(source, begin),
                str_format(cx->arena, "namespace %s {", name));
    fix_replace(cx->arena, fix, token_range(source, end), STR("}"));
    claim(cx, end);
  }
}

static void note_headers(Library *self, const FileSummary *summary) {
  VEC_EACH (const SummaryInclude, include, &summary->includes) {
    self->sees_libcudacxx |=
        str_starts_with(include->name, STR("cuda/std/")) || part_with_header(include->name);
    self->sees_complex |= str_in(include->name, "cuda/std/complex cuda/std/ccomplex complex");
  }
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  Library self = {cx, .sees_complex = source_first_use(source, STR("complex"))};
  note_headers(&self, cx->file->summary);
  if (!self.sees_libcudacxx && !source_first_use(source, STR("cuda")) &&
      !source_first_use(source, STR(BEGIN_STD)))
    return;
  VEC_EACH (const Included, included, &cx->file->included) note_headers(&self, included->summary);
  check_thrust_tuples(cx);
  self.has_libhipcxx = is_in_target(cx, STR("cuda/std/version"));
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (!cx->file->resolved[i])
      check_include(&self, cx->file->summary->includes.items[i].name,
                    include_directive(cx->file, i));
  EACH_USE (use, source, STR("cuda"))
    if (!qualifier_of(source, use) && !is_claimed(cx, use)) check_use(&self, use);
  if (!self.has_libhipcxx) check_namespace_macros(cx);
}

const Rule rule_device_std = {
    .code = "device-std",
    .check = check,
};
