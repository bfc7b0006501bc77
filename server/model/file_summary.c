#include "model/file_summary.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "model/base_classes.h"
#include "model/macro_lists.h"
#include "syntax/query.h"

Declared *summary_record(SummaryWriter *writer, DeclaredKind kind, Str name, Str value,
                         TokenId token) {
  Arena *arena = writer->arena;
  Map *declarations = &writer->summary->declarations;
  Declared *declared = ARENA_NEW(arena, Declared);
  *declared =
      (Declared){kind, .value = value.len ? str_copy(arena, value) : STR(""), .token = token,
                 .is_conditional = vendor_branch_of(writer->parsed, token)->is_conditional};
  void **slot = map_slot(arena, declarations, str_copy(arena, name));
  declared->next = *slot;
  *slot = declared;
  return declared;
}

Str row_needed_macro(const Mapping *row, const Options *options) {
  bool is_needed = !row->macro_until || options->rocm.version < row->macro_until;
  return is_needed && !options_define(options, row->macro, NULL) ? row->macro : STR("");
}

static bool is_live(const ParsedFile *parsed, TokenId id) {
  const VendorBranch *vendor_branch = vendor_branch_of(parsed, id);
  return !vendor_branch->is_for_nvidia && !vendor_branch->is_disabled;
}

static void count_parameters(SummaryWriter *writer, Declared *declared, TokenId open) {
  const Source *source = writer->parsed->source;
  Span inside = span_inside(source, open);
  declared->parameters =
      str_copy(writer->arena, span_text(source, (Span){open, token_skip(source, open)}));
  if (span_is_empty(inside) || str_is(span_text(source, inside), "void")) return;
  unsigned count = 1, optional = 0;
  bool is_variadic = false;
  for (TokenId at = inside.first; at < inside.end;) {
    TokenKind kind = token_kind(source, at);
    count += kind == TOK_COMMA;
    optional += kind == TOK_ASSIGN || kind == TOK_ELLIPSIS;
    is_variadic |= kind == TOK_ELLIPSIS;
    TokenId after_template = template_skip(source, at);
    at = after_template ? after_template : token_skip(source, at);
  }
  is_variadic |= count > UINT8_MAX;
  declared->least_arguments =
      (uint8_t)(optional < count && count <= UINT8_MAX ? count - optional : 0);
  declared->most_arguments = (uint8_t)(is_variadic ? UINT8_MAX : count);
}

static bool has_keyword(const Source *source, Span span, Keyword keyword) {
  for (TokenId at = span.first; at < span.end; at = token_skip(source, at))
    if (token_keyword(source, at) == keyword) return true;
  return false;
}

/* What follows `name =`, for an alias or a constant that is not an aggregate. */
static Str initialiser_of(const Source *source, const Declaration *declaration) {
  enum { LONGEST = 64 };
  Span head = {declaration->statement.first, declaration->name};
  if (token_kind(source, declaration->name + 1) != TOK_ASSIGN) return STR("");
  if (declaration->kind == DECLARES_VARIABLE &&
      (head.end - head.first > LONGEST ||
       (!has_keyword(source, head, KW_QUALIFIER) &&
        !str_contains(span_text(source, head), STR("constexpr")))))
    return STR("");
  Span value = {declaration->name + 2, declaration->name + 2};
  for (TokenKind kind; kind = token_kind(source, value.end),
                       kind != TOK_COMMA && kind != TOK_SEMICOLON && kind != TOK_RBRACE;) {
    if (kind == TOK_END || kind == TOK_LBRACE || value.end - value.first > LONGEST) return STR("");
    value.end = token_skip(source, value.end);
  }
  return span_text(source, value);
}

/* People repeat CUDA's typedefs and prototypes to spare a header its include. */
static bool repeats_cuda(const ParsedFile *parsed, const Declaration *declaration) {
  const Source *source = parsed->source;
  if (declaration->scope || !parsed_file_row(parsed, declaration->name)) return false;
  Span head = {declaration->statement.first, declaration->name};
  bool is_prototype =
      declaration->kind == DECLARES_FUNCTION && has_keyword(source, head, KW_EXTERN);
  for (TokenId at = head.first; at < head.end; at = token_skip(source, at)) {
    Keyword before = token_keyword(source, at - 1);
    bool is_tag = declaration->kind == DECLARES_ALIAS &&
                  (before == KW_RECORD || before == KW_ENUM) &&
                  token_kind(source, at + 1) != TOK_LBRACE;
    if ((is_tag || is_prototype) && parsed_file_row(parsed, at)) return true;
  }
  return false;
}

static Type type_declared(const Source *source, const Declaration *declaration) {
  TokenId name = declaration->name;
  if (declaration->kind == DECLARES_ALIAS && token_keyword(source, name - 1) == KW_USING)
    return written_type(source, (Span){name + 2, declaration->statement.end - 1});
  bool has_type = declaration->kind == DECLARES_ALIAS || declaration->kind == DECLARES_VARIABLE ||
                  declaration->kind == DECLARES_FUNCTION;
  return has_type ? declarator_type(source, name) : (Type){0};
}

static void record_declaration(SummaryWriter *writer, const Declaration *declaration) {
  const Source *source = writer->parsed->source;
  TokenId name = declaration->name;
  const Directive *macro =
      declaration->kind == DECLARES_MACRO ? source_directive_of(source, name) : NULL;
  Str value = macro ? span_text(source, macro->body) : initialiser_of(source, declaration);
  Declared *declared =
      summary_record(writer, DECLARED_IN_SCOPE, token_text(source, name), value, name);
  const Scope *scope = &source->scopes.items[declaration->scope];
  declared->declares = declaration->kind;
  declared->scope = scope->name.len ? str_copy(writer->arena, scope->name) : STR("");
  declared->type = type_declared(source, declaration);
  if (declared->type.name.len) declared->type.name = str_copy(writer->arena, declared->type.name);
  declared->is_member = scope->kind == SCOPE_RECORD;
  declared->is_redeclaration = repeats_cuda(writer->parsed, declaration);
  if (macro && macro->parameters) count_parameters(writer, declared, macro->parameters);
  if (declaration->kind == DECLARES_FUNCTION) {
    count_parameters(writer, declared, name + 1);
    const Function *function = source_function_of(source, name);
    declared->function_flags = (uint8_t)(function ? function->flags : 0);
  }
}

/* `using ::cuInit;` and `DECLARE(cuInit)` make `api::cuInit` or `api.cuInit` follow its rename. */
static bool may_become_member(const Source *source, TokenId use) {
  if (token_kind(source, use - 1) == TOK_SCOPE && token_keyword(source, use - 2) == KW_USING)
    return true;
  TokenKind before = token_kind(source, use - 1), after = token_kind(source, use + 1);
  if ((before != TOK_LPAREN && before != TOK_COMMA) || (after != TOK_RPAREN && after != TOK_COMMA))
    return false;
  TokenId callee = callee_of(source, source->tokens[use].parent);
  return callee && !source_function_of(source, use) &&
         (is_all_capitals(token_text(source, callee)) ||
          is_macro_parameter(source, source_directive_of(source, callee), callee));
}

static void record_cuda_name(SummaryWriter *writer, uint32_t symbol) {
  const ParsedFile *parsed = writer->parsed;
  const Source *source = parsed->source;
  const Mapping *row = parsed->rows[symbol];
  FileSummary *summary = writer->summary;
  Str macro = row->macro.len ? row_needed_macro(row, parsed->options) : STR("");
  bool may_borrow = row->kind == MAPPING_FUNCTION && row_renames(row);
  for (TokenId use = source->symbols.items[symbol].first_use; use; use = source->tokens[use].link) {
    if (parsed_file_is_off_limits(parsed, source->tokens[use].start)) continue;
    summary->uses_gpu |= row_renames(row) && row->kind != MAPPING_NAMESPACE;
    if (macro.len && row_renames(row) && !strvec_contains(&summary->needed_macros, macro))
      VEC_PUSH(writer->arena, &summary->needed_macros, str_copy(writer->arena, macro));
    if (!may_borrow) break;
    if (may_become_member(source, use) && !is_in_own_list(parsed, use)) {
      summary_record(writer, DECLARED_BY_USING, row->cuda, STR(""), use);
      break;
    }
  }
}

Str with_forward_slashes(Arena *arena, Str written) {
  if (str_find_char(written, '\\') == STR_NPOS) return written;
  StrBuf out = {arena};
  for (size_t i = 0; i < written.len; i++)
    if (written.ptr[i] != '\\')
      strbuf_add_char(&out, written.ptr[i]);
    else if (i == 0 || written.ptr[i - 1] != '\\')
      strbuf_add_char(&out, '/');
  return strbuf_str(&out);
}

bool is_spelt_as(Str path, Str written) {
  while (str_starts_with(written, STR("./")) || str_starts_with(written, STR("../")))
    str_cut(&written, '/');
  return str_ends_with(path, written);
}

static void record_include(SummaryWriter *writer, uint32_t index) {
  const ParsedFile *parsed = writer->parsed;
  const Directive *directive = &parsed->source->directives.items[index];
  Str written = directive_header(parsed->source, directive);
  if (written.len == 0 || !is_live(parsed, directive->keyword)) return;

  written = str_copy(writer->arena, written);
  Str name = plain_header_name(with_forward_slashes(writer->arena, written));
  SummaryInclude include = {name, written, .directive = index};
  include.is_quoted = token_text(parsed->source, directive->operands.first).ptr[0] == '"';
  include.is_conditional = parsed->vendor_branches[directive->branch].is_conditional;
  Mapping row;
  if (mapping_find_for(parsed->options->mappings, name, parsed->options->rocm, &row) &&
      row.kind == MAPPING_HEADER)
    include.ported = row.fit == FIT_OTHER_API ? STR("") : str_copy(writer->arena, row.hip);
  else if (is_hip_header(name))
    include.ported = include.name;
  writer->summary->uses_gpu |= include.ported.len > 0;
  VEC_PUSH(writer->arena, &writer->summary->includes, include);
}

static void record_used_namespaces(SummaryWriter *writer) {
  const Source *source = writer->parsed->source;
  EACH_USE (use, source, STR("namespace")) {
    if (token_keyword(source, use - 1) != KW_USING || !is_live(writer->parsed, use)) continue;
    Str name = token_text(source, postfix_end(source, use + 1) - 1);
    if (!strvec_contains(&writer->summary->used_namespaces, name))
      VEC_PUSH(writer->arena, &writer->summary->used_namespaces, str_copy(writer->arena, name));
  }
}

static void record_base_classes(SummaryWriter *writer) {
  const Source *source = writer->parsed->source;
  VEC_EACH (const Scope, scope, &source->scopes) {
    if (scope->kind != SCOPE_RECORD || !scope->name.len) continue;
    TokenVec bases = base_classes(writer->arena, source, scope);
    VEC_EACH (const TokenId, base, &bases)
      summary_record(writer, DECLARED_BY_RULE, base_classes_key(writer->arena, scope->name),
                     token_text(source, *base), *base);
  }
}

/* It has the name of a toolkit header, and NVIDIA's notice at its top. */
static bool is_toolkit_copy(const ParsedFile *parsed, Str path) {
  Str text = parsed->source->text;
  if (!str_contains(str_slice(text, 0, text.len < 600 ? text.len : 600), STR("NVIDIA")))
    return false;
  Mapping row;
  for (Str tail = path; tail.len; str_cut(&tail, '/'))
    if (mapping_find(NULL, tail, &row) && row.kind == MAPPING_HEADER) return true;
  return false;
}

FileSummary *summary_make(Arena *arena, Str path, const ParsedFile *parsed,
                          SummaryHook *record_more) {
  const Source *source = parsed->source;
  FileSummary *self = ARENA_NEW(arena, FileSummary);
  self->path = str_copy(arena, path);
  self->uses_gpu = parsed_file_first_device_syntax(parsed) != 0;
  self->is_toolkit_copy = is_toolkit_copy(parsed, path);

  SummaryWriter writer = {arena, parsed, self};
  for (uint32_t i = 0; i < source->directives.len; i++)
    if (source->directives.items[i].kind == DIRECTIVE_INCLUDE) record_include(&writer, i);
  map_reserve(arena, &self->declarations, source->declarations.len);
  VEC_EACH (const Declaration, declaration, &source->declarations)
    if (is_live(parsed, declaration->name)) record_declaration(&writer, declaration);
  VEC_EACH (const uint32_t, symbol, &parsed->mapped) record_cuda_name(&writer, *symbol);
  record_used_namespaces(&writer);
  record_base_classes(&writer);
  record_more(&writer);
  return self;
}
