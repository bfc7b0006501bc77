/* Masks and joins of words that are made by a shift whose count can be 32. */
#include "model/spelled_types.h"
#include "rules/warps/analysis/assumes_32.h"
#include "rules/warps/flow/frames.h"

enum { DEEPEST = 4, MOST_USES = 32 };

static bool takes_mask(Arena *arena, Str name) {
  if (str_starts_with(name, STR("hipls_"))) name = str_concat(arena, STR("_"), str_skip(name, 5));
  const WarpFunction *function = warp_function_named(name);
  return function && function->takes_mask;
}

static bool becomes_mask(RuleContext *cx, const Source *source, TokenId id, int depth);

static bool any_use_becomes_mask(RuleContext *cx, const Source *source, TokenId first,
                                 TokenId except, TokenId end, int depth) {
  int seen = 0;
  for (TokenId use = first; use && use < end && seen++ < MOST_USES; use = source->tokens[use].link)
    if (use != except && becomes_mask(cx, source, use, depth + 1)) return true;
  return false;
}

/* The users of a header's helper are in other files. */
static bool result_becomes_mask(RuleContext *cx, const Source *source, TokenId name, int depth) {
  Str text = token_text(source, name);
  if (any_use_becomes_mask(cx, source, source_first_use(source, text), name, UINT32_MAX, depth))
    return true;
  const Index *index = cx->file->index;
  if (depth || !index || cx->file->kind < FILE_DEVICE_HEADER) return false;
  StrVec texts = index->files_with(index->self, cx->arena, text, cx->path);
  VEC_EACH (const Str, other, &texts) {
    if (!str_contains(*other, STR("_sync"))) continue;
    const Source *user = source_parse(cx->arena, *other);
    if (any_use_becomes_mask(cx, user, source_first_use(user, text), 0, UINT32_MAX, depth))
      return true;
  }
  return false;
}

/* For an argument of the call whose parenthesis is `open`. */
static bool parameter_becomes_mask(RuleContext *cx, const Source *source, TokenId open, TokenId id,
                                   int depth) {
  Str name = token_text(source, callee_of(source, open));
  size_t index = 0;
  for (TokenId at = open + 1; at < id; at = token_skip(source, at))
    index += token_kind(source, at) == TOK_COMMA;
  if (takes_mask(cx->arena, name)) return index == 0;
  int seen = 0;
  EACH_USE (use, source, name) {
    const Function *function = source_function_of(source, use);
    if (++seen > MOST_USES) break;
    if (source == cx->source || !function || function->name != use) continue;
    SpanVec parameters =
        split_without_comparisons(cx->arena, source, span_inside(source, function->parameters));
    TokenId parameter = index < parameters.len ? span_last(parameters.items[index]) : 0;
    if (token_is_identifier(source, parameter) &&
        any_use_becomes_mask(cx, source, parameter, parameter, function->tokens.end, depth))
      return true;
  }
  RoutineVec callees = routines_named(divergence_of(cx), name);
  VEC_EACH (Routine *const, each, &callees) {
    const Routine *callee = *each;
    TokenId parameter = index < callee->parameters.len ? callee->parameters.items[index] : 0;
    if (parameter &&
        any_use_becomes_mask(cx, callee->source, parameter, parameter, callee->body.end, depth))
      return true;
  }
  return false;
}

/* Whether the value at a token goes on to name the lanes of a warp function. */
static bool becomes_mask(RuleContext *cx, const Source *source, TokenId id, int depth) {
  if (depth > DEEPEST || !divergence_spend(divergence_of(cx), 256)) return false;
  TokenId open = source->tokens[id].parent;
  for (int level = 0; level < 2 * DEEPEST && token_kind(source, open) == TOK_LPAREN;
       level++, open = source->tokens[open].parent) {
    TokenId callee = callee_of(source, open);
    if (token_keyword(source, callee) == KW_CONTROL) return false;
    if (token_is_identifier(source, callee) && callee != node_name(source, node_of(source, callee)))
      return parameter_becomes_mask(cx, source, open, id, depth);
  }
  if (token_kind(source, open) == TOK_LBRACKET) return false;
  uint32_t node = node_of(source, id);
  TokenId receiver = receiver_of(source, id), name = node_name(source, node);
  if (receiver)
    return any_use_becomes_mask(cx, source, source->tokens[receiver].link, id,
                                node_tokens(source, node).end, depth);
  bool is_result = token_in_directive(source, id)
                       ? !open
                       : token_keyword(source, statement_start(source, id)) == KW_RETURN;
  return is_result && name && result_becomes_mask(cx, source, name, depth);
}

static Span count_after(const Source *source, TokenId shift) {
  Span count = {shift + 1, shift + 1};
  for (TokenKind kind; kind = token_kind(source, count.end),
                       kind <= TOK_LBRACKET
                           ? kind != TOK_END
                           : kind == TOK_DOT || kind == TOK_ARROW || kind == TOK_SCOPE ||
                                 binary_precedence(kind) > binary_precedence(TOK_SHL);)
    count.end = token_skip(source, count.end);
  return count;
}

/* `count < 32 ? … : …`, or an `if` of the same kind. */
static bool is_guarded(const Routine *routine, TokenId shift, Span count) {
  const Source *source = routine->source;
  Span statement = statement_around(source, shift);
  bool has_choice = false, has_bound = false;
  for (TokenId at = statement.first; at < statement.end; at++) {
    has_choice |= token_kind(source, at) == TOK_QUESTION;
    has_bound |=
        !span_has(count, at) && str_in(token_text(source, at), "31 32 warpSize HIPLS_WARP_SIZE");
  }
  if (has_choice && has_bound) return true;
  const Construct *test = construct_around(routine->outline, shift);
  Str condition = test ? span_text(source, test->condition) : STR("");
  return test && test->kind == CONSTRUCT_IF &&
         str_contains(condition, span_text(source, strip_parentheses(source, count))) &&
         (str_contains(condition, STR("32")) || str_contains(condition, STR("31")) ||
          str_contains(condition, STR("warpSize")) ||
          str_contains(condition, STR("HIPLS_WARP_SIZE")));
}

/* The largest count in the threads that shift; -1 if one is unknown. */
static Cell largest_count(CallFrame *frame, TokenId shift, Span count) {
  ThreadValues counts = value_of(frame, count);
  if (!is_known_in_all(counts)) return -1;
  Cell largest = 0;
  for (uint32_t thread = 0; thread < counts.count; thread++)
    if (counts.cells[thread] > largest) largest = counts.cells[thread];
  if (largest != WARP_LANES) return counts.cells ? largest : counts.common;
  ThreadValues threads = threads_at(frame, shift);
  for (uint32_t thread = 0; thread < counts.count; thread++)
    if (counts.cells[thread] == WARP_LANES && value_in(threads, thread)) return WARP_LANES;
  return 0;
}

/* `(1u << count) - 1`, or `~(FULL << count)`: the lowest `count` lanes. */
static bool names_low_lanes(const Source *source, Span whole, bool is_one) {
  if (!is_preceded_by(source, whole.first, TOK_LPAREN) ||
      token_kind(source, whole.end) != TOK_RPAREN)
    return false;
  uint64_t number;
  return is_one ? is_followed_by(source, whole.end, TOK_MINUS) &&
                      integer_value(token_text(source, whole.end + 2), &number) && number == 1
                : is_preceded_by(source, whole.first - 1, TOK_TILDE);
}

/* The count, or the value of the local that it names. */
static Span count_value(RuleContext *cx, Span count) {
  const Source *source = cx->source;
  count = strip_parentheses(source, count);
  TokenId name = sole_identifier(source, count),
          local = name ? local_declaration_of(cx->file, name) : 0;
  return local && is_followed_by(source, local, TOK_ASSIGN)
             ? strip_parentheses(source, value_written(source, local))
             : count;
}

static bool is_bounded(RuleContext *cx, Span count) {
  count = count_value(cx, count);
  Value first = is_followed_by(cx->source, count.first, TOK_MINUS)
                    ? constant_value(cx->file, span_of(count.first))
                    : (Value){0};
  if (first.is_known && first.number < WARP_LANES) return true;
  for (TokenId at = count.first; at < count.end; at = token_skip(cx->source, at))
    if (token_kind(cx->source, at) == TOK_PERCENT || token_kind(cx->source, at) == TOK_AMP)
      return postfix_end(cx->source, at + 1) == count.end &&
             span_is_operand(cx->source, (Span){count.first, at});
  return false;
}

/* `32 - offset`. */
static bool counts_from_32(RuleContext *cx, Span count) {
  count = count_value(cx, count);
  return count.end > count.first + 2 && is_followed_by(cx->source, count.first, TOK_MINUS) &&
         constant_value(cx->file, span_of(count.first)).number == WARP_LANES;
}

/* `x << n | x >> (32 - n)` gives `x` for 0 on both GPUs, and compilers make one instruction of it.
 */
static bool is_rotation(const Source *source, Span bits, TokenId shift) {
  Span statement = statement_around(source, shift);
  bool has_twin = false, has_or = false;
  for (TokenId at = statement.first + 1; at < statement.end; at++) {
    TokenKind kind = token_kind(source, at);
    has_or |= kind == TOK_PIPE;
    has_twin |= (kind == TOK_SHL || kind == TOK_SHR) && kind != token_kind(source, shift) &&
                str_eq(span_text(source, operand_before(source, at)), span_text(source, bits));
  }
  return has_twin && has_or;
}

/* With any casts and prefixes. Empty if a tighter operator comes first. */
static Span shifted_operand(const Routine *routine, TokenId shift) {
  const Source *source = routine->source;
  Span bits = operand_before(source, shift);
  while (bits.first > routine->body.first && !span_is_empty(bits)) {
    TokenId before = bits.first - 1, open = token_partner(source, before);
    TokenKind kind = token_kind(source, before);
    bool is_prefix = kind == TOK_TILDE || ((kind == TOK_STAR || kind == TOK_MINUS) &&
                                           span_is_empty(operand_before(source, before)));
    if (kind == TOK_RPAREN && open && token_keyword(source, open - 1) != KW_CONTROL)
      bits.first = open;
    else if (is_prefix)
      bits.first = before;
    else
      return binary_precedence(kind) >= binary_precedence(TOK_SHL) || kind == TOK_NOT ||
                     kind == TOK_STEP
                 ? (Span){0}
                 : bits;
  }
  return bits;
}

typedef enum { SHIFTS_OTHER, SHIFTS_WORD, SHIFTS_ONE, SHIFTS_ALL_BITS } Shifted;

static Shifted kind_of_operand(RuleContext *cx, Span bits) {
  Span typed = {bits.first + (token_kind(cx->source, bits.first) == TOK_TILDE), bits.end};
  Type type = type_of(cx->file, typed);
  Rank rank = type_rank(type);
  if (rank != RANK_INT && rank != RANK_UNSIGNED) {
    TokenId spelling = rank || type.pointers ? 0 : source_first_use(cx->source, type.name);
    return follows_word(cx->source, spelling, "class typename") &&
                   !lookup_declared(cx->file, type.name).len
               ? SHIFTS_WORD
               : SHIFTS_OTHER;
  }
  Value value = constant_value(cx->file, bits);
  if (!value.is_known) return SHIFTS_WORD;
  return value.number == 1                                  ? SHIFTS_ONE
         : value.number == -1 || value.number == UINT32_MAX ? SHIFTS_ALL_BITS
                                                            : SHIFTS_WORD;
}

/* The compiler would refuse a constant count of 32. */
static bool is_run_time_value(RuleContext *cx, const Routine *routine, Span count) {
  const Source *source = cx->source;
  for (TokenId at = count.first; at < count.end; at++) {
    if (!token_is_identifier(source, at) || constant_value(cx->file, span_of(at)).is_known)
      continue;
    TokenId local = local_declaration_of(cx->file, at);
    if (local ? local > routine->name && !statement_has_before(source, local, "constexpr")
              : !qualifier_of(source, at) && !is_followed_by(source, at, TOK_SCOPE) &&
                    (routine->is_macro || !is_all_capitals(token_text(source, at))))
      return true;
  }
  return false;
}

/* A plain header's macro may serve C, and no function can stand in an #if. */
static bool is_macro_for_device(RuleContext *cx, const Routine *macro) {
  enum { MOST_MACRO_USES = 256 };
  if (cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_DEVICE_HEADER) return false;
  int seen = 0;
  EACH_USE (use, cx->source, token_text(cx->source, macro->name)) {
    const Directive *directive = source_directive_of(cx->source, use);
    if (++seen > MOST_MACRO_USES) break;
    if (directive && directive->kind != DIRECTIVE_DEFINE && directive->kind != DIRECTIVE_UNDEF &&
        is_called(cx->source, use))
      return false;
  }
  return true;
}

/* A warning if the count is 32 in some lane or makes a warp's mask; information if it is only
 * unknown. */
static Severity judge_shift(RuleContext *cx, Routine *routine, Span bits, Span count) {
  const Source *source = cx->source;
  Span whole = {bits.first, count.end};
  bool is_left = token_kind(source, bits.end) == TOK_SHL, is_join = counts_from_32(cx, count);
  if (!is_join && !constant_value(cx->file, bits).is_known) return SEVERITY_OFF;
  Shifted shifted = kind_of_operand(cx, bits);
  if (!shifted || (shifted == SHIFTS_WORD && (!is_join || is_rotation(source, bits, bits.end))) ||
      !is_run_time_value(cx, routine, count) || is_bounded(cx, count))
    return SEVERITY_OFF;
  CallFrameVec frames = frames_of(divergence_of(cx), routine);
  bool is_open = false;
  VEC_EACH (CallFrame *const, frame, &frames) {
    Cell largest = largest_count(*frame, bits.end, count);
    if (largest == WARP_LANES) return SEVERITY_WARNING;
    is_open |= largest < 0 || largest > WARP_LANES;
  }
  bool is_low_mask =
      is_left && shifted != SHIFTS_WORD && names_low_lanes(source, whole, shifted == SHIFTS_ONE);
  if (!is_open || (!is_low_mask && !is_join && shifted != SHIFTS_ALL_BITS)) return SEVERITY_OFF;
  if (is_low_mask && becomes_mask(cx, source, whole.first, 0)) return SEVERITY_WARNING;
  return !routine->is_macro || is_macro_for_device(cx, routine) ? SEVERITY_INFORMATION
                                                                : SEVERITY_OFF;
}

static void check_shift(RuleContext *cx, TokenId shift) {
  const Source *source = cx->source;
  Span count = count_after(source, shift);
  if (span_is_empty(count) || sole_token(source, count, TOK_NUMBER) ||
      !is_compiled_use(&cx->file->parsed, shift) ||
      !(token_in_directive(source, shift) || in_device_code(cx->file, shift)))
    return;
  Routine *routine = routine_around(divergence_of(cx), shift);
  Span bits = routine && divergence_spend(divergence_of(cx), 16) ? shifted_operand(routine, shift)
                                                                 : (Span){0};
  Severity severity = span_is_empty(bits) ? SEVERITY_OFF : judge_shift(cx, routine, bits, count);
  if (!severity || is_guarded(routine, shift, count)) return;
  const char *name =
      token_kind(source, shift) == TOK_SHL ? "hipls_shift_left" : "hipls_shift_right";
  Finding *finding =
      report(cx, severity, span_range(source, (Span){bits.first, count.end}),
             "If the count of this shift is 32, NVIDIA shifts every bit out, but AMD does not "
             "shift at all. Use %s, which the fix adds",
             name);
  Fix *fix = add_safe_fix(cx, finding, str_format(cx->arena, "Use %s", name));
  Range operands[] = {span_range(source, bits), span_range(source, count)};
  fix_rewrite(cx->arena, fix, finding->range, str_format(cx->arena, "%s($0, $1)", name), operands,
              COUNT_OF(operands));
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("warp_mask_shift"), finding->range.start);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!may_have_device_code(cx->file)) return;
  for (TokenId at = 2; at < source->token_count; at++) {
    TokenKind kind = token_kind(source, at), before = token_kind(source, at - 1);
    if ((kind == TOK_SHL || kind == TOK_SHR) &&
        (before == TOK_NUMBER || before == TOK_NAME || kind_closes(before)))
      check_shift(cx, at);
  }
}

const Rule rule_mask_shift = {
    .code = "mask-shift",
    .check = check,
};
