#include "strings/cxx_strings.h"

#include "strings/device_text.h"
#include "strings/hiprtc.h"

static bool uses_any(const Source *source, const char *names) {
  for (Str rest = str_from(names); rest.len;)
    if (source_first_use(source, str_cut(&rest, ' '))) return true;
  return false;
}

/* What the function that gets `argument` does with the fields in it. */
static FieldSyntax fields_by_call(const RuleContext *cx, TokenId argument, Str text) {
  const Source *source = cx->source;
  TokenId callee = enclosing_callee(source, argument);
  if (!callee) return FIELDS_NONE;
  Str name = token_text(source, callee);
  Call call = call_at(cx->arena, source, callee);
  if (str_in(name, "sprintf asprintf snprintf"))
    return span_has(call_argument(&call, str_is(name, "snprintf") ? 2 : 1), argument)
               ? FIELDS_PERCENT
               : FIELDS_NONE;
  if (str_is(name, "format") && str_contains(text, STR("{{")) &&
      span_has(call_argument(&call, 0), argument))
    return FIELDS_BRACES;
  return str_in(name, "strcpy strncpy strcat strncat") || str_contains(name, STR("printf")) ||
                 str_contains_ignoring_case(name, "format") ||
                 str_contains_ignoring_case(name, "replace")
             ? FIELDS_UNKNOWN
             : FIELDS_NONE;
}

static FieldSyntax fields_of(const RuleContext *cx, Span chain) {
  const Source *source = cx->source;
  Str text = span_text(source, chain);
  FieldSyntax fields = fields_by_call(cx, chain.first, text);
  TokenId name = is_preceded_by(source, chain.first, TOK_ASSIGN) ? chain.first - 2 : 0;
  if (token_kind(source, name) == TOK_RBRACKET) name = token_skip_back(source, name);
  if (!token_is_identifier(source, name)) return fields;
  EACH_USE (use, source, token_text(source, name)) {
    FieldSyntax there = fields_by_call(cx, use, text);
    if (there != fields) fields = fields_of_both(fields, there);
  }
  return fields;
}

static bool is_joint(const Source *source, TokenId id) {
  return token_kind(source, id) == TOK_PLUS || token_kind(source, id) == TOK_SHL;
}

/* The literal that continues the text of `id`: at once, after macros, or after `+ value +`. */
static TokenId next_literal(const Source *source, TokenId id, bool *follows_value) {
  TokenId at = id + 1;
  while (token_is_identifier(source, at))
    at = is_called(source, at) ? token_skip(source, at + 1) : at + 1;
  *follows_value = at > id + 1;
  while (is_joint(source, at)) {
    if (token_kind(source, ++at) == TOK_STRING) break;
    at = postfix_end(source, at);
    *follows_value = true;
  }
  return token_kind(source, at) == TOK_STRING &&
                 !source_crosses_branches(source, span_range(source, (Span){id, at + 1}))
             ? at
             : 0;
}

static bool is_printed(const Source *source, TokenId first) {
  TokenId callee = enclosing_callee(source, first);
  return (callee && str_in(token_text(source, callee), "printf puts static_assert")) ||
         (is_preceded_by(source, first, TOK_SHL) &&
          follows_word(source, first - 1, "cout cerr clog"));
}

/* Returns the last literal of the text that begins at `first`. */
static TokenId check_chain(StringChecker *self, TokenId first) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  StringLiteralVec literals = {0};
  TokenId last = first;
  bool follows_value = false, is_narrow = true, may_be_code = false;
  for (TokenId id = first; id; id = next_literal(source, id, &follows_value)) {
    Str text = token_text(source, id), prefix = str_slice(text, 0, str_find_char(text, '"'));
    is_narrow &= prefix.len == 0 || str_in(prefix, "R u8 u8R");
    may_be_code |= has_device_word(text);
    VEC_PUSH(cx->arena, &literals,
             (StringLiteral){token_range(source, id), string_contents(source, id),
                             .is_raw = str_ends_with(prefix, STR("R")),
                             .can_break = !token_in_directive(source, id),
                             .follows_value = follows_value});
    last = id;
  }
  if (!may_be_code || !is_narrow || is_printed(source, first) ||
      parsed_file_is_off_limits(&cx->file->parsed, source->tokens[first].start))
    return last;
  FieldSyntax fields = fields_of(cx, (Span){first, last + 1});
  VEC_EACH (StringLiteral, literal, &literals) literal->fields = fields;
  check_kernel_string(self, literals);
  return last;
}

static bool is_about_options(Str name) {
  return str_contains_ignoring_case(name, "opt") || str_contains_ignoring_case(name, "flag") ||
         str_contains_ignoring_case(name, "param") || str_contains_ignoring_case(name, "arch");
}

/* Whether the variable is named for options, or is given to the compiler. */
static bool holds_options(const Source *source, TokenId name) {
  if (!token_is_identifier(source, name)) return false;
  EACH_USE (use, source, token_text(source, name))
    if (str_in(token_text(source, enclosing_callee(source, use)),
               "nvrtcCompileProgram hiprtcCompileProgram program"))
      return true;
  return is_about_options(token_text(source, name));
}

/* Whether the literal goes into a list of options, and is not, say, compared with an argument. */
static bool is_given_as_option(const Source *source, TokenId id) {
  TokenId parent = source->tokens[id].parent, callee = enclosing_callee(source, id);
  if (callee && str_in(token_text(source, callee), "push_back emplace_back"))
    return is_member_access(source, callee) && holds_options(source, callee - 2);
  if (callee) return str_in(token_text(source, callee), "sprintf snprintf string");
  TokenId before = id - 1;
  if (token_kind(source, before) != TOK_ASSIGN) {
    if (token_kind(source, parent) != TOK_LBRACE ||
        (before != parent && token_kind(source, before) != TOK_COMMA))
      return false;
    if (token_is(source, enclosing_callee(source, parent), "program")) return true;
    before = is_preceded_by(source, parent, TOK_ASSIGN) ? parent - 1 : parent;
  }
  TokenId name = before - 1;
  if (token_kind(source, name) == TOK_RBRACKET) name = token_skip_back(source, name);
  return holds_options(source, name);
}

static void check_options(RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const TokenId, id, &source->strings) {
    Range contents = string_contents(source, *id);
    if (!str_starts_with(str_range(source->text, contents), STR("-")) ||
        !is_given_as_option(source, *id))
      continue;
    bool is_formatted =
        str_in(token_text(source, enclosing_callee(source, *id)), "sprintf snprintf string");
    check_rtc_option(cx, contents, !is_formatted && str_in(token_text(source, *id + 1), ", } ) ;"));
  }
}

void check_cxx_strings(StringChecker *self) {
  const Source *source = self->cx->source;
  if (source->strings.len == 0) return;
  self->has_name_lines = source_first_use(source, STR("jitify")) != 0;
  if (self->has_name_lines ||
      uses_any(source,
               "nvrtcCreateProgram nvrtcCompileProgram hiprtcCreateProgram hiprtcCompileProgram")) {
    self->compiler = STRINGS_FOR_HIPRTC;
    check_options(self->cx);
  }
  bool has_code = false;
  VEC_EACH (const TokenId, id, &source->strings)
    has_code = has_code || has_device_word(token_text(source, *id));
  if (!has_code) return;
  TokenId done = 0;
  VEC_EACH (const TokenId, id, &source->strings)
    if (*id > done) done = check_chain(self, *id);
}
