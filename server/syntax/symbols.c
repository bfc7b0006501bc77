/* The distinct names of a file. Whatever depends on a name alone is then worked out once. */
#include "syntax/passes.h"

static const struct {
  Keyword keyword;
  const char *words;
} KEYWORDS[] = {
    {KW_BUILTIN_TYPE, "auto bool char double float int long short signed unsigned void wchar_t"},
    {KW_QUALIFIER, "const volatile __restrict __restrict__"},
    {KW_STORAGE, "static inline constexpr virtual explicit friend mutable register thread_local "
                 "__inline __inline__ __forceinline__ __noinline__ __constant__ __managed__"},
    {KW_ATTRIBUTE, "__attribute__ __declspec alignas __align__ __launch_bounds__ noexcept throw "
                   "requires static_assert _Pragma"},
    {KW_EXPRESSION, "sizeof alignof new delete true false nullptr this static_cast const_cast "
                    "reinterpret_cast dynamic_cast and or not"},
    {KW_ACCESS, "public protected private"},
    {KW_CONTROL, "if for while switch catch"},
    {KW_JUMP, "break continue goto try default"},
    {KW_RECORD, "struct class union"},
    {KW_ASM, "asm __asm __asm__"},
    {KW_CASE, "case"},
    {KW_DECLTYPE, "decltype __typeof__"},
    {KW_DO, "do"},
    {KW_ELSE, "else"},
    {KW_ENUM, "enum"},
    {KW_EXTERN, "extern"},
    {KW_NAMESPACE, "namespace"},
    {KW_OPERATOR, "operator"},
    {KW_RETURN, "return"},
    {KW_TEMPLATE, "template"},
    {KW_TYPEDEF, "typedef"},
    {KW_TYPENAME, "typename"},
    {KW_USING, "using"},
    {KW_GLOBAL, "__global__"},
    {KW_DEVICE, "__device__"},
    {KW_HOST, "__host__"},
    {KW_SHARED, "__shared__"},
};

static uint32_t *find_slot(const Source *source, Str name, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &source->symbol_slots[at & source->symbol_mask];
    const Symbol *symbol = &source->symbols.items[*slot];
    if (*slot == 0 || (symbol->hash == hash && str_eq(symbol->name, name))) return slot;
  }
}

static void resize(Arena *arena, Source *source, uint32_t slots) {
  source->symbol_slots = ARENA_ARRAY(arena, uint32_t, slots);
  source->symbol_mask = slots - 1;
  source->symbols.cap = slots / 2;
  source->symbols.items =
      arena_grow(arena, source->symbols.items, source->symbols.len * sizeof(Symbol),
                 slots / 2 * sizeof(Symbol));
  for (uint32_t i = 1; i < source->symbols.len; i++) {
    const Symbol *symbol = &source->symbols.items[i];
    *find_slot(source, symbol->name, symbol->hash) = i;
  }
}

uint32_t symbols_intern(Arena *arena, Source *source, Str name) {
  uint32_t hash = str_hash(name), *slot = find_slot(source, name, hash);
  if (*slot) return *slot;
  uint32_t index = *slot = (uint32_t)source->symbols.len++;
  source->symbols.items[index] = (Symbol){.name = name, .hash = hash};
  if (source->symbols.len == source->symbols.cap)
    resize(arena, source, (source->symbol_mask + 1) * 2);
  return index;
}

void symbols_init(Arena *arena, Source *source) {
  resize(arena, source, source->text.len > 16384 ? 2048 : 512);
  source->symbols.items[source->symbols.len++] = (Symbol){.name = STR("")};
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
    for (Str rest = str_from(KEYWORDS[i].words); rest.len;) {
      uint32_t index = symbols_intern(arena, source, str_cut(&rest, ' '));
      source->symbols.items[index].keyword = (uint8_t)KEYWORDS[i].keyword;
    }
}

TokenId source_first_use(const Source *self, Str name) {
  return self->symbols.items[*find_slot(self, name, str_hash(name))].first_use;
}
