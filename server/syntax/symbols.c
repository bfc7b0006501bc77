/* The distinct names of a file. Whatever depends on a name alone is then worked out once. */
#include "syntax/symbols.h"

typedef struct {
  Str name;
  Keyword keyword;
} Spelling;

#define WORD(name, keyword) {STR_INIT(#name), keyword}
#define WORDS(...) ((const Spelling[]){__VA_ARGS__, {{0}}})

/* By their first byte. */
static const Spelling *const KEYWORDS[256] = {
    ['_'] = WORDS(WORD(_Pragma, KW_ATTRIBUTE), WORD(__align__, KW_ATTRIBUTE), WORD(__asm, KW_ASM), WORD(__asm__, KW_ASM), WORD(__attribute__, KW_ATTRIBUTE), WORD(__constant__, KW_STORAGE), WORD(__declspec, KW_ATTRIBUTE), WORD(__device__, KW_DEVICE), WORD(__forceinline__, KW_STORAGE), WORD(__global__, KW_GLOBAL), WORD(__host__, KW_HOST), WORD(__inline, KW_STORAGE), WORD(__inline__, KW_STORAGE), WORD(__launch_bounds__, KW_ATTRIBUTE), WORD(__managed__, KW_STORAGE), WORD(__noinline__, KW_STORAGE), WORD(__restrict, KW_QUALIFIER), WORD(__restrict__, KW_QUALIFIER), WORD(__shared__, KW_SHARED), WORD(__typeof__, KW_DECLTYPE)),
    ['a'] = WORDS(WORD(alignas, KW_ATTRIBUTE), WORD(alignof, KW_EXPRESSION), WORD(and, KW_EXPRESSION), WORD(asm, KW_ASM), WORD(auto, KW_BUILTIN_TYPE)),
    ['b'] = WORDS(WORD(bool, KW_BUILTIN_TYPE), WORD(break, KW_JUMP)),
    ['c'] = WORDS(WORD(case, KW_CASE), WORD(catch, KW_CONTROL), WORD(char, KW_BUILTIN_TYPE), WORD(class, KW_RECORD), WORD(const, KW_QUALIFIER), WORD(const_cast, KW_EXPRESSION), WORD(constexpr, KW_STORAGE), WORD(continue, KW_JUMP)),
    ['d'] = WORDS(WORD(decltype, KW_DECLTYPE), WORD(default, KW_JUMP), WORD(delete, KW_EXPRESSION), WORD(do, KW_DO), WORD(double, KW_BUILTIN_TYPE), WORD(dynamic_cast, KW_EXPRESSION)),
    ['e'] = WORDS(WORD(else, KW_ELSE), WORD(enum, KW_ENUM), WORD(explicit, KW_STORAGE), WORD(extern, KW_EXTERN)),
    ['f'] = WORDS(WORD(false, KW_EXPRESSION), WORD(float, KW_BUILTIN_TYPE), WORD(for, KW_CONTROL), WORD(friend, KW_STORAGE)),
    ['g'] = WORDS(WORD(goto, KW_JUMP)),
    ['i'] = WORDS(WORD(if, KW_CONTROL), WORD(inline, KW_STORAGE), WORD(int, KW_BUILTIN_TYPE)),
    ['l'] = WORDS(WORD(long, KW_BUILTIN_TYPE)),
    ['m'] = WORDS(WORD(mutable, KW_STORAGE)),
    ['n'] = WORDS(WORD(namespace, KW_NAMESPACE), WORD(new, KW_EXPRESSION), WORD(noexcept, KW_ATTRIBUTE), WORD(not, KW_EXPRESSION), WORD(nullptr, KW_EXPRESSION)),
    ['o'] = WORDS(WORD(operator, KW_OPERATOR), WORD(or, KW_EXPRESSION)),
    ['p'] = WORDS(WORD(private, KW_ACCESS), WORD(protected, KW_ACCESS), WORD(public, KW_ACCESS)),
    ['r'] = WORDS(WORD(register, KW_STORAGE), WORD(reinterpret_cast, KW_EXPRESSION), WORD(requires, KW_ATTRIBUTE), WORD(return, KW_RETURN)),
    ['s'] = WORDS(WORD(short, KW_BUILTIN_TYPE), WORD(signed, KW_BUILTIN_TYPE), WORD(sizeof, KW_EXPRESSION), WORD(static, KW_STORAGE), WORD(static_assert, KW_ATTRIBUTE), WORD(static_cast, KW_EXPRESSION), WORD(struct, KW_RECORD), WORD(switch, KW_CONTROL)),
    ['t'] = WORDS(WORD(template, KW_TEMPLATE), WORD(this, KW_EXPRESSION), WORD(thread_local, KW_STORAGE), WORD(throw, KW_ATTRIBUTE), WORD(true, KW_EXPRESSION), WORD(try, KW_JUMP), WORD(typedef, KW_TYPEDEF), WORD(typename, KW_TYPENAME)),
    ['u'] = WORDS(WORD(union, KW_RECORD), WORD(unsigned, KW_BUILTIN_TYPE), WORD(using, KW_USING)),
    ['v'] = WORDS(WORD(virtual, KW_STORAGE), WORD(void, KW_BUILTIN_TYPE), WORD(volatile, KW_QUALIFIER)),
    ['w'] = WORDS(WORD(wchar_t, KW_BUILTIN_TYPE), WORD(while, KW_CONTROL)),
};

static Keyword keyword_named(Str name) {
  for (const Spelling *word = KEYWORDS[(unsigned char)name.ptr[0]]; word && word->name.len; word++)
    if (word->name.len == name.len && word->name.ptr[name.len - 1] == name.ptr[name.len - 1] &&
        str_eq(word->name, name))
      return word->keyword;
  return KW_NONE;
}

static void resize(Arena *arena, Source *source, uint32_t slots) {
  source->symbol_slots = ARENA_ARRAY(arena, uint32_t, slots);
  source->symbol_mask = slots - 1;
  source->symbols.cap = slots / 4;
  source->symbols.items =
      arena_grow(arena, source->symbols.items, source->symbols.len * sizeof(Symbol),
                 source->symbols.cap * sizeof(Symbol));
  for (uint32_t i = 1; i < source->symbols.len; i++) {
    uint32_t at = source->symbols.items[i].hash;
    while (source->symbol_slots[at & source->symbol_mask]) at++;
    source->symbol_slots[at & source->symbol_mask] = i;
  }
}

uint32_t symbols_add(Arena *arena, Source *source, uint32_t *slot, const Symbol *symbol) {
  uint32_t index = *slot = (uint32_t)source->symbols.len++;
  source->symbols.items[index] = *symbol;
  source->symbols.items[index].keyword = (uint8_t)keyword_named(symbol->name);
  source->has_name_like[name_sketch(symbol->name)] = true;
  if (source->symbols.len == source->symbols.cap)
    resize(arena, source, (source->symbol_mask + 1) * 4);
  return index;
}

void symbols_init(Arena *arena, Source *source) {
  resize(arena, source, source->text.len > 16384 ? 4096 : source->text.len > 256 ? 2048 : 64);
  source->symbols.items[source->symbols.len++] = (Symbol){.name = STR("")};
}

TokenId source_find_name(const Source *self, Str name) {
  NameKey key = name_key(name, name.len);
  return self->symbols.items[*symbols_slot(self, name, key, name_hash(name, key))].first_use;
}
