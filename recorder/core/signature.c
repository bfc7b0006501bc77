#include "recorder/core/signature.h"

#include "base/strbuf.h"

#include <dlfcn.h>

typedef char *Demangler(const char *symbol, char *buffer, size_t *length, int *status);

static Str demangled(Arena *arena, const char *symbol) {
  Str plain = str_from(symbol);
  /* With separate compilation, each compiler decorates the symbols of static names. */
  if (str_starts_with(plain, STR("__nv_static_")) && str_contains(plain, STR("__Z")))
    plain = str_skip(plain, str_find(plain, STR("__Z")) + 1);
  plain = str_copy(arena, str_cut(&plain, '.'));
  if (!str_starts_with(plain, STR("_Z"))) return plain;

  /* The recorder is loaded into every process that the program starts, so it does not link this. */
  void *library = dlopen("libstdc++.so.6", RTLD_LAZY);
  Demangler *demangle =
      library ? __extension__(Demangler *) dlsym(library, "__cxa_demangle") : NULL;
  int status;
  char *text = demangle ? demangle(plain.ptr, NULL, NULL, &status) : NULL;
  if (text) plain = str_copy(arena, str_from(text));
  free(text);
  return plain;
}

/* The offset after the character at `at`, or after the bracket that closes it. */
static size_t skip_group(Str text, size_t at) {
  size_t round = 0, angle = 0;
  do {
    char c = text.ptr[at++];
    round += (c == '(' || c == '{' || c == '[') - (round && (c == ')' || c == '}' || c == ']'));
    if (round == 0) angle += (c == '<') - (angle && c == '>'); /* in parentheses, they compare */
  } while (at < text.len && round + angle > 0);
  return at;
}

/* The text outside all brackets. */
static Str outline(Arena *arena, Str text) {
  StrBuf out = {arena};
  for (size_t at = 0, next; at < text.len; at = next)
    if ((next = skip_group(text, at)) == at + 1) strbuf_add_char(&out, text.ptr[at]);
  return strbuf_str(&out);
}

static Str cut_argument(Str *list) {
  size_t at = 0;
  while (at < list->len && list->ptr[at] != ',') at = skip_group(*list, at);
  Str first = str_trim(str_slice(*list, 0, at));
  *list = str_skip(*list, at + 1);
  return first;
}

Str unqualified(Str name) { return str_skip(name, str_find_last_char(name, ':') + 1); }

static ElementType element_named(Str name) {
  static const char *const NAMES[ELEMENT_TYPE_COUNT] = {
      [ELEMENT_INT8] = "char signedchar",
      [ELEMENT_UINT8] = "unsignedchar uchar bool",
      [ELEMENT_INT16] = "short",
      [ELEMENT_UINT16] = "unsignedshort ushort",
      [ELEMENT_INT32] = "int",
      [ELEMENT_UINT32] = "unsignedint uint",
      [ELEMENT_INT64] = "long longlong",
      [ELEMENT_UINT64] = "unsignedlong unsignedlonglong ulong ulonglong",
      [ELEMENT_HALF] = "__half _Float16 Half half_t",
      [ELEMENT_BFLOAT16] = "__nv_bfloat16 __hip_bfloat16 hip_bfloat16 BFloat16 bfloat16_t",
      [ELEMENT_FLOAT] = "float",
      [ELEMENT_DOUBLE] = "double"};
  if (str_ends_with(name, STR("4_16a")) || str_ends_with(name, STR("4_32a"))) name.len -= 4;
  bool may_be_vector =
      name.len > 1 && name.ptr[name.len - 1] >= '1' && name.ptr[name.len - 1] <= '4';
  for (ElementType type = ELEMENT_INT8; type < ELEMENT_TYPE_COUNT; type++)
    if (str_is_among(name, str_from(NAMES[type])) ||
        (may_be_vector && str_is_among(str_slice(name, 0, name.len - 1), str_from(NAMES[type]))))
      return type;
  return ELEMENT_UNTYPED;
}

static ParameterType parameter_type(Arena *arena, Str spelling) {
  ParameterType type = {.pointers = str_contains(spelling, STR(" (*) ["))};
  StrBuf words = {arena};
  for (Str rest = outline(arena, spelling); rest.len;) {
    Str word = str_cut(&rest, ' ');
    for (; str_ends_with(word, STR("*")) || str_ends_with(word, STR("&")); word.len--)
      type.pointers++;
    if (!str_in(word, "const volatile restrict __restrict")) strbuf_add(&words, word);
  }
  Str name = unqualified(strbuf_str(&words));
  type.is_vendors_own = str_starts_with(name, STR("curandState")) ||
                        str_starts_with(name, STR("hiprandState")) ||
                        str_starts_with(spelling, STR("rocrand_device::"));
  if (str_in(name, "HIP_vector_type complex") && str_contains(spelling, STR("<")) &&
      str_contains(spelling, STR(">"))) {
    Str arguments =
        str_slice(spelling, str_find_char(spelling, '<') + 1, str_find_last_char(spelling, '>'));
    type.element = parameter_type(arena, cut_argument(&arguments)).element;
  } else {
    type.element = element_named(name);
  }
  return type;
}

/* Without the namespaces that have no name, or one that nvcc made up. */
static Str plain_name(Arena *arena, Str text) {
  Str name = str_trim(
      outline(arena, str_replace_all(arena, text, STR("(anonymous namespace)::"), STR(""))));
  name = str_skip(name, str_find_last_char(name, ' ') + 1); /* the return type */
  bool is_internal = str_starts_with(name, STR("_INTERNAL_")) && str_contains(name, STR("::"));
  return is_internal ? str_skip(name, str_find(name, STR("::")) + 2) : name;
}

KernelSignature signature_of(Arena *arena, const char *symbol) {
  Str text = demangled(arena, symbol);
  KernelSignature self = {text, plain_name(arena, text)};
  size_t last = 0;
  for (size_t at = 0; at < text.len; at = skip_group(text, at)) last = at;
  if (text.len && text.ptr[last] == '(')
    for (Str list = str_slice(text, last + 1, text.len - 1); list.len;)
      VEC_PUSH(arena, &self.parameters, parameter_type(arena, cut_argument(&list)));
  return self;
}

Str variable_name(Arena *arena, const char *symbol) {
  return plain_name(arena, demangled(arena, symbol));
}
