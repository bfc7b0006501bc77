#include "rules/names/merged_overload.h"

#include "rules/context.h"

static Str ported_word(Arena *arena, const Options *options, const Source *source, TokenId id) {
  Str text = token_text(source, id);
  const Mapping *row = token_is_identifier(source, id) ? find_row(arena, options, text) : NULL;
  return row && row_renames(row) ? row->hip : text;
}

static bool takes_status(Arena *arena, const Options *options, Overload overload) {
  static const Str ENDINGS[] = {STR_INIT("Error_t"), STR_INIT("Status_t"), STR_INIT("Result"),
                                STR_INIT("Result_t")};
  Span parameters = span_inside(overload.source, overload.function->parameters);
  for (TokenId id = parameters.first; id < parameters.end; id++) {
    Str word = ported_word(arena, options, overload.source, id);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
      if (looks_like_hip(word) && str_ends_with(word, ENDINGS[i])) return true;
  }
  return false;
}

/* Which parameter the name is, from 1; else 0. */
static unsigned parameter_number(Overload overload, TokenId name) {
  const Source *source = overload.source;
  Span parameters = span_inside(source, overload.function->parameters);
  unsigned number = 1;
  for (TokenId id = parameters.first; id < parameters.end && token_is_identifier(source, name);
       id++) {
    number += token_kind(source, id) == TOK_COMMA;
    if (source->tokens[id].symbol == source->tokens[name].symbol && declares_local(source, id))
      return number;
  }
  return 0;
}

/* As `const char *name_of(cudaError_t)` does. */
static bool only_names_status(Overload overload) {
  const Source *source = overload.source;
  const Function *function = overload.function;
  Span parameters = span_inside(source, function->parameters);
  for (TokenId id = parameters.first; id < parameters.end; id++)
    if (token_kind(source, id) == TOK_COMMA) return false;
  for (TokenId id = function->tokens.first; id < function->name; id++)
    if (token_is(source, id, "string") ||
        (token_is(source, id, "char") &&
         str_contains(span_text(source, (Span){id, function->name}), STR("*"))))
      return true;
  return false;
}

static bool have_same_body(Arena *arena, const Options *options, Overload a, Overload b) {
  TokenId left = a.function->body, right = b.function->body;
  if (!left || !right || a.function->tokens.end - left != b.function->tokens.end - right)
    return false;
  for (; left < a.function->tokens.end; left++, right++) {
    unsigned parameter = parameter_number(a, left);
    if (parameter != parameter_number(b, right) ||
        (!parameter && !str_eq(ported_word(arena, options, a.source, left),
                               ported_word(arena, options, b.source, right))))
      return false;
  }
  return true;
}

Likeness overloads_likeness(Arena *arena, const Options *options, Overload a, Overload b) {
  if (have_same_body(arena, options, a, b)) return OVERLOADS_SAME;
  if (!takes_status(arena, options, a) || !takes_status(arena, options, b)) return OVERLOADS_DIFFER;
  return only_names_status(a) && only_names_status(b) ? OVERLOADS_SAME : OVERLOADS_ONE_JOB;
}

/* The name, any template arguments and the parameters' types, as they will read in HIP. */
static Str ported_signature(RuleContext *cx, const Function *function, bool *has_renamed_type) {
  const Source *source = cx->source;
  StrBuf out = {cx->arena};
  strbuf_add_number(&out, function->scope);
  TokenId end = token_skip(source, function->parameters);
  for (TokenId id = qualified_start(source, function->name); id < end; id++) {
    const Mapping *row =
        token_kind(source, id) == TOK_NAME ? parsed_file_row(&cx->file->parsed, id) : NULL;
    bool is_renamed = row && row->kind == MAPPING_TYPE && row_renames(row);
    TokenKind before = token_kind(source, id - 1), after = token_kind(source, id + 1);
    bool is_parameter_name = id > function->parameters && token_is_identifier(source, id) &&
                             !is_renamed && (after == TOK_COMMA || after == TOK_RPAREN) &&
                             before != TOK_COMMA && before != TOK_LPAREN && before != TOK_SCOPE;
    *has_renamed_type |= is_renamed;
    if (is_parameter_name) continue;
    strbuf_add_char(&out, ' ');
    strbuf_add(&out, is_renamed ? row->hip : token_text(source, id));
  }
  return strbuf_str(&out);
}

static bool mentions_toolkit(const RuleContext *cx, const Function *function) {
  TokenId end = token_skip(cx->source, function->parameters);
  for (TokenId id = function->name + 1; id < end; id++)
    if (token_kind(cx->source, id) == TOK_NAME &&
        (parsed_file_row(&cx->file->parsed, id) || looks_like_hip(token_text(cx->source, id))))
      return true;
  return false;
}

/* Two that name the same CUDA types already exclude each other, by an #if or otherwise. */
static bool names_other_types(const RuleContext *cx, const Function *a, const Function *b) {
  const Source *source = cx->source;
  for (TokenId id = b->name + 1; id < token_skip(source, b->parameters); id++) {
    if (token_kind(source, id) != TOK_NAME || !parsed_file_row(&cx->file->parsed, id)) continue;
    bool is_shared = false;
    for (TokenId other = a->name + 1; other < token_skip(source, a->parameters); other++)
      is_shared |= source->tokens[other].symbol == source->tokens[id].symbol;
    if (!is_shared) return true;
  }
  return false;
}

static bool are_alternatives(const Source *source, const Function *a, const Function *b) {
  uint32_t first = source_branch_at(source, source->tokens[a->name].start);
  uint32_t second = source_branch_at(source, source->tokens[b->name].start);
  return first != second &&
         source->branches.items[first].first_branch == source->branches.items[second].first_branch;
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  Map seen = {0};
  if (cx->file->names.len == 0) return;
  VEC_EACH (const Function, function, &source->functions) {
    if (!function->body || !mentions_toolkit(cx, function) ||
        parsed_file_is_off_limits(&cx->file->parsed, source->tokens[function->name].start))
      continue;
    bool has_renamed_type = false;
    Str signature = ported_signature(cx, function, &has_renamed_type);
    const Function *earlier = map_get(&seen, signature);
    if (!earlier) map_put(cx->arena, &seen, signature, (void *)function);
    if (!earlier || !has_renamed_type || !names_other_types(cx, earlier, function) ||
        are_alternatives(source, earlier, function))
      continue;
    Likeness likeness = overloads_likeness(cx->arena, cx->options, (Overload){source, earlier},
                                           (Overload){source, function});
    bool is_one_job = likeness != OVERLOADS_DIFFER;
    Finding *finding =
        report(cx, SEVERITY_ERROR, token_range(source, function->name),
               "The parameter types of this overload and an earlier one are the same in HIP, so "
               "this is a redefinition. %s",
               is_one_job ? "Keep only one of them for AMD"
                          : "Their bodies differ, so give this one another name");
    add_related(cx, finding, token_range(source, earlier->name), STR("The earlier overload"));
    if (!is_one_job) claim_span(cx, function->tokens); /* so that the finding outlasts the port */
    if (!is_one_job || !can_keep_for_nvidia(source, function->tokens)) continue;
    Str title = STR("Keep this overload for NVIDIA");
    Fix *fix = likeness == OVERLOADS_SAME
                   ? add_safe_fix(cx, finding, title)
                   : add_review_fix(cx, finding, title,
                                    STR("on AMD the earlier overload is called instead: check that "
                                        "it does the same"));
    fix_keep_for_nvidia(cx->arena, fix, source, function->tokens);
    claim_span(cx, function->tokens);
  }
}

const Rule rule_merged_overload = {
    .code = "merged-overload",
    .check = check,
};
