#include "model/spelled_types.h"
#include "rules/device_library/replacement_call.h"

#define HALF "__half half __nv_half nv_half "
#define HALF2 "__half2 half2 __nv_half2 nv_half2 "
#define BFLOAT16 "__nv_bfloat16 nv_bfloat16 __hip_bfloat16 "
#define BFLOAT162 "__nv_bfloat162 nv_bfloat162 __hip_bfloat162 "

/* By the type that an argument points to. */
static const struct {
  const char *types; /* NULL for unsigned short, whose name has a space */
  Str name;
  ReplacementCall replacement;
  size_t argument; /* from 0 */
} OVERLOADS[] = {
    {HALF BFLOAT16, STR_INIT("atomicAdd"), {"hipls_atomic_add", "small_atomics"}},
    {HALF2 BFLOAT162, STR_INIT("atomicAdd"), {"hipls_atomic_add2", "small_atomics"}},
    {NULL, STR_INIT("atomicCAS"), {"hipls_atomic_cas", "small_atomics"}},
    {BFLOAT16 BFLOAT162, STR_INIT("__ldg"), {"hipls_load", "cache_hints"}},
    {"float", STR_INIT("sincos"), {"sincosf"}, 1},
    {"float", STR_INIT("sincospi"), {"sincospif"}, 1},
};

/* An overload that the project defines for every build works on AMD too. */
static bool has_own_overload(RuleContext *cx, Str function, Str type) {
  VisibleVec declarations = lookup_declared(cx->file, function);
  VEC_EACH (const Visible, seen, &declarations)
    if (!seen->declared->is_conditional && str_contains(seen->declared->parameters, type))
      return true;
  return false;
}

/* HIP has it for both kinds of long long, and these types are a long on Linux. */
static void check_find_first(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  if (!is_called(source, use)) return;
  TokenId open = token_after(source, use), value = token_after(source, open);
  bool is_element = is_followed_by(source, value, TOK_LBRACKET);
  TokenId last = is_element ? token_partner(source, value + 1) : value;
  if (!token_is_identifier(source, value) || !is_followed_by(source, last, TOK_RPAREN) ||
      !is_toolkit_use(cx, use))
    return;
  TokenId declaration = local_declaration_of(cx->file, value);
  Type type = declaration ? declarator_type(source, declaration) : (Type){0};
  if (!type_is(type, "size_t uint64_t int64_t uintptr_t", is_element)) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(source, use),
             "__ffsll is ambiguous for %.*s in HIP. Cast the argument to unsigned long long",
             STR_ARG(type.name));
  fix_wrap(cx->arena, add_safe_fix(cx, finding, STR("Cast the argument")),
           token_range(source, value), STR("(unsigned long long)$0"));
}

/* HIP has these for unsigned long long, whose bits are the same. */
static void check_bit_atomic(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 2 || qualifier_of(source, use) || !is_toolkit_use(cx, use)) return;
  Type type = type_of(cx->file, call.arguments.items[0]);
  if (type.pointers != 1 || !str_is(type.name, "long")) return; /* long long too */
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(source, use),
             "%.*s does not take long long in HIP. Cast the address to unsigned long long *",
             STR_ARG(token_text(source, use)));
  Fix *fix = add_safe_fix(cx, finding, STR("Cast the address"));
  fix_wrap(cx->arena, fix, span_range(source, call.arguments.items[0]),
           STR("(unsigned long long *)($0)"));
  TokenKind before = token_kind(source, use - 1);
  if (before != TOK_SEMICOLON && before != TOK_LBRACE && before != TOK_RBRACE)
    fix_wrap(cx->arena, fix, token_range(source, use), STR("(long long)$0"));
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (!is_gpu_code(cx)) return;
  EACH_USE (use, source, STR("__ffsll")) check_find_first(cx, use);
  for (Str names = STR("atomicAnd atomicOr atomicXor"); names.len;) {
    Str name = str_cut(&names, ' ');
    EACH_USE (use, source, name) check_bit_atomic(cx, use);
  }
  for (size_t i = 0; i < COUNT_OF(OVERLOADS); i++) {
    EACH_USE (use, source, OVERLOADS[i].name) {
      Call call = call_at(cx->arena, source, use);
      if (call.arguments.len <= OVERLOADS[i].argument || is_member_access(source, use) ||
          qualifier_of(source, use) || is_claimed(cx, use) || is_declaration(cx->file, use))
        continue;
      Type type = type_of(cx->file, call.arguments.items[OVERLOADS[i].argument]);
      bool matches = OVERLOADS[i].types ? type_is(type, OVERLOADS[i].types, 1)
                                        : type.pointers == 1 && str_is(type.name, "unsigned short");
      if (matches && !has_own_overload(cx, OVERLOADS[i].name, type.name))
        replace_call(cx, use, OVERLOADS[i].replacement,
                     str_format(cx->arena, "does not take %.*s in HIP", STR_ARG(type.name)).ptr);
    }
  }
}

const Rule rule_missing_overload = {
    .code = "missing-overload",
    .check = check,
};
