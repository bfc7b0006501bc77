/* The distinct names of a file. Whatever depends on a name alone is then worked out once. */
#include "syntax/symbols.h"

typedef struct {
  Str name;
  Keyword keyword;
} KeywordName;

#define WORD(name, keyword) {STR_INIT(#name), keyword}
#define WORDS(...) ((const KeywordName[]){__VA_ARGS__, {{0}}})

/* By their first byte. */
static const KeywordName *const KEYWORDS[256] = {
    ['_'] = WORDS(WORD(_Pragma, KW_ATTRIBUTE), WORD(__align__, KW_ATTRIBUTE), WORD(__asm, KW_ASM), WORD(__asm__, KW_ASM), WORD(__attribute__, KW_ATTRIBUTE), WORD(__builtin_align__, KW_ATTRIBUTE), WORD(__constant__, KW_STORAGE), WORD(__declspec, KW_ATTRIBUTE), WORD(__device__, KW_DEVICE), WORD(__forceinline__, KW_STORAGE), WORD(__global__, KW_GLOBAL), WORD(__host__, KW_HOST), WORD(__inline, KW_STORAGE), WORD(__inline__, KW_STORAGE), WORD(__launch_bounds__, KW_ATTRIBUTE), WORD(__managed__, KW_STORAGE), WORD(__noinline__, KW_STORAGE), WORD(__restrict, KW_QUALIFIER), WORD(__restrict__, KW_QUALIFIER), WORD(__shared__, KW_SHARED), WORD(__typeof__, KW_DECLTYPE)),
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
  enum { LONGEST = 17 };
  if (name.len > LONGEST) return KW_NONE;
  for (const KeywordName *word = KEYWORDS[(unsigned char)name.ptr[0]]; word && word->name.len;
       word++)
    if (word->name.len == name.len && word->name.ptr[name.len - 1] == name.ptr[name.len - 1] &&
        str_eq(word->name, name))
      return word->keyword;
  return KW_NONE;
}

/* A name's first and last 8 bytes. With its length, they are the whole of nearly every name. */
typedef struct {
  uint64_t head, tail;
} NameKey;

/* With no branch on the length, which no processor could foresee. It reads at least 8 bytes. */
static inline NameKey key_in_text(Str name) {
  static const unsigned char MASKS[16] = {255, 255, 255, 255, 255, 255, 255, 255};
  size_t head_length = name.len < 8 ? name.len : 8;
  uint64_t head, tail, mask;
  memcpy(&mask, MASKS + 8 - head_length, 8);
  memcpy(&head, name.ptr, 8);
  memcpy(&tail, name.ptr + name.len - head_length, 8);
  return (NameKey){head & mask, tail & mask};
}

static NameKey key_of(Str name) {
  char padded[8] = {0};
  for (size_t i = 0; i < name.len && name.len < 8; i++) padded[i] = name.ptr[i];
  return key_in_text(name.len < 8 ? (Str){padded, name.len} : name);
}

static inline uint32_t short_hash(NameKey key) {
  return (uint32_t)((key.head * 0x9E3779B97F4A7C15U ^ key.tail ^ key.tail >> 29) *
                        0xD6E8FEB86659FD93U >>
                    32);
}

static inline uint32_t name_hash(Str name, NameKey key) {
  return name.len > 16 ? str_hash(name) : short_hash(key);
}

/* The slot that holds the name's index in Source.symbols, or the free one that would. */
static inline uint32_t *find_slot(const Source *source, Str name, NameKey key, uint32_t hash) {
  for (uint32_t at = hash;; at++) {
    uint32_t *slot = &source->symbol_slots[at & source->symbol_mask];
    const Symbol *symbol = &source->symbols.items[*slot];
    if (*slot == 0 ||
        (symbol->head == key.head && symbol->tail == key.tail && symbol->name.len == name.len &&
         (name.len <= 16 || memcmp(symbol->name.ptr, name.ptr, name.len) == 0)))
      return slot;
  }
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

static uint32_t add(Arena *arena, Source *source, uint32_t *slot, Str name, NameKey key,
                    uint32_t hash) {
  uint32_t index = *slot = (uint32_t)source->symbols.len++;
  source->symbols.items[index] =
      (Symbol){name, key.head, key.tail, hash, .keyword = (uint8_t)keyword_named(name)};
  source->has_name_like[name_sketch(name)] = true;
  if (source->symbols.len == source->symbols.cap)
    resize(arena, source, (source->symbol_mask + 1) * 4);
  return index;
}

static NEVER_INLINE uint32_t intern(Arena *arena, Source *source, Str name, NameKey key) {
  uint32_t hash = name_hash(name, key), *slot = find_slot(source, name, key, hash);
  return *slot ? *slot : add(arena, source, slot, name, key, hash);
}

uint32_t symbols_intern(Arena *arena, Source *source, Str name) {
  return intern(arena, source, name, key_of(name));
}

/* The usual case: a short name that is there already, in the first slot that it would take. */
static inline uint32_t intern_from_text(Arena *arena, Source *source, Str name) {
  NameKey key = key_in_text(name);
  uint32_t index = source->symbol_slots[short_hash(key) & source->symbol_mask];
  const Symbol *symbol = &source->symbols.items[index];
  uint64_t differences =
      (symbol->head ^ key.head) | (symbol->tail ^ key.tail) | (symbol->name.len ^ name.len);
  return differences == 0 && name.len <= 16 ? index : intern(arena, source, name, key);
}

void symbols_note_uses(Arena *arena, Source *source, const TokenId *names, size_t count) {
  Token *tokens = source->tokens;
  const char *text = source->text.ptr;
  size_t room = source->text.len < 8 ? 0 : source->text.len - 8;
  for (const TokenId *name = names; name < names + count; name++) {
    TokenId id = *name;
    Token *token = &tokens[id];
    Str spelling = {text + token->start, token->end - token->start};
    uint32_t index = token->symbol; /* the lexer has set that of a name with a splice in it */
    if (!index)
      index = token->start < room ? intern_from_text(arena, source, spelling)
                                  : symbols_intern(arena, source, spelling);
    Symbol *symbol = &source->symbols.items[index];
    *(symbol->last_use ? &tokens[symbol->last_use].link : &symbol->first_use) = id;
    symbol->last_use = id;
    token->symbol = index;
    token->keyword = symbol->keyword;
  }
}

void symbols_init(Arena *arena, Source *source) {
  resize(arena, source, source->text.len > 16384 ? 4096 : source->text.len > 256 ? 1024 : 64);
  source->symbols.items[source->symbols.len++] = (Symbol){.name = STR("")};
}

TokenId source_find_name(const Source *self, Str name) {
  NameKey key = key_of(name);
  return self->symbols.items[*find_slot(self, name, key, name_hash(name, key))].first_use;
}
