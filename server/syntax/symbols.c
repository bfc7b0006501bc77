/* The distinct names of a file. Whatever depends on a name alone is then worked out once. */
#include "syntax/symbols.h"

static const struct {
  Str name;
  Keyword keyword;
} KEYWORDS[] = {
    {STR_INIT("auto"), KW_BUILTIN_TYPE},
    {STR_INIT("bool"), KW_BUILTIN_TYPE},
    {STR_INIT("char"), KW_BUILTIN_TYPE},
    {STR_INIT("double"), KW_BUILTIN_TYPE},
    {STR_INIT("float"), KW_BUILTIN_TYPE},
    {STR_INIT("int"), KW_BUILTIN_TYPE},
    {STR_INIT("long"), KW_BUILTIN_TYPE},
    {STR_INIT("short"), KW_BUILTIN_TYPE},
    {STR_INIT("signed"), KW_BUILTIN_TYPE},
    {STR_INIT("unsigned"), KW_BUILTIN_TYPE},
    {STR_INIT("void"), KW_BUILTIN_TYPE},
    {STR_INIT("wchar_t"), KW_BUILTIN_TYPE},
    {STR_INIT("const"), KW_QUALIFIER},
    {STR_INIT("volatile"), KW_QUALIFIER},
    {STR_INIT("__restrict"), KW_QUALIFIER},
    {STR_INIT("__restrict__"), KW_QUALIFIER},
    {STR_INIT("static"), KW_STORAGE},
    {STR_INIT("inline"), KW_STORAGE},
    {STR_INIT("constexpr"), KW_STORAGE},
    {STR_INIT("virtual"), KW_STORAGE},
    {STR_INIT("explicit"), KW_STORAGE},
    {STR_INIT("friend"), KW_STORAGE},
    {STR_INIT("mutable"), KW_STORAGE},
    {STR_INIT("register"), KW_STORAGE},
    {STR_INIT("thread_local"), KW_STORAGE},
    {STR_INIT("__inline"), KW_STORAGE},
    {STR_INIT("__inline__"), KW_STORAGE},
    {STR_INIT("__forceinline__"), KW_STORAGE},
    {STR_INIT("__noinline__"), KW_STORAGE},
    {STR_INIT("__constant__"), KW_STORAGE},
    {STR_INIT("__managed__"), KW_STORAGE},
    {STR_INIT("__attribute__"), KW_ATTRIBUTE},
    {STR_INIT("__declspec"), KW_ATTRIBUTE},
    {STR_INIT("alignas"), KW_ATTRIBUTE},
    {STR_INIT("__align__"), KW_ATTRIBUTE},
    {STR_INIT("__launch_bounds__"), KW_ATTRIBUTE},
    {STR_INIT("noexcept"), KW_ATTRIBUTE},
    {STR_INIT("throw"), KW_ATTRIBUTE},
    {STR_INIT("requires"), KW_ATTRIBUTE},
    {STR_INIT("static_assert"), KW_ATTRIBUTE},
    {STR_INIT("_Pragma"), KW_ATTRIBUTE},
    {STR_INIT("sizeof"), KW_EXPRESSION},
    {STR_INIT("alignof"), KW_EXPRESSION},
    {STR_INIT("new"), KW_EXPRESSION},
    {STR_INIT("delete"), KW_EXPRESSION},
    {STR_INIT("true"), KW_EXPRESSION},
    {STR_INIT("false"), KW_EXPRESSION},
    {STR_INIT("nullptr"), KW_EXPRESSION},
    {STR_INIT("this"), KW_EXPRESSION},
    {STR_INIT("static_cast"), KW_EXPRESSION},
    {STR_INIT("const_cast"), KW_EXPRESSION},
    {STR_INIT("reinterpret_cast"), KW_EXPRESSION},
    {STR_INIT("dynamic_cast"), KW_EXPRESSION},
    {STR_INIT("and"), KW_EXPRESSION},
    {STR_INIT("or"), KW_EXPRESSION},
    {STR_INIT("not"), KW_EXPRESSION},
    {STR_INIT("public"), KW_ACCESS},
    {STR_INIT("protected"), KW_ACCESS},
    {STR_INIT("private"), KW_ACCESS},
    {STR_INIT("if"), KW_CONTROL},
    {STR_INIT("for"), KW_CONTROL},
    {STR_INIT("while"), KW_CONTROL},
    {STR_INIT("switch"), KW_CONTROL},
    {STR_INIT("catch"), KW_CONTROL},
    {STR_INIT("break"), KW_JUMP},
    {STR_INIT("continue"), KW_JUMP},
    {STR_INIT("goto"), KW_JUMP},
    {STR_INIT("try"), KW_JUMP},
    {STR_INIT("default"), KW_JUMP},
    {STR_INIT("struct"), KW_RECORD},
    {STR_INIT("class"), KW_RECORD},
    {STR_INIT("union"), KW_RECORD},
    {STR_INIT("asm"), KW_ASM},
    {STR_INIT("__asm"), KW_ASM},
    {STR_INIT("__asm__"), KW_ASM},
    {STR_INIT("case"), KW_CASE},
    {STR_INIT("decltype"), KW_DECLTYPE},
    {STR_INIT("__typeof__"), KW_DECLTYPE},
    {STR_INIT("do"), KW_DO},
    {STR_INIT("else"), KW_ELSE},
    {STR_INIT("enum"), KW_ENUM},
    {STR_INIT("extern"), KW_EXTERN},
    {STR_INIT("namespace"), KW_NAMESPACE},
    {STR_INIT("operator"), KW_OPERATOR},
    {STR_INIT("return"), KW_RETURN},
    {STR_INIT("template"), KW_TEMPLATE},
    {STR_INIT("typedef"), KW_TYPEDEF},
    {STR_INIT("typename"), KW_TYPENAME},
    {STR_INIT("using"), KW_USING},
    {STR_INIT("__global__"), KW_GLOBAL},
    {STR_INIT("__device__"), KW_DEVICE},
    {STR_INIT("__host__"), KW_HOST},
    {STR_INIT("__shared__"), KW_SHARED},
};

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
  if (source->symbols.len == source->symbols.cap)
    resize(arena, source, (source->symbol_mask + 1) * 4);
  return index;
}

void symbols_init(Arena *arena, Source *source) {
  resize(arena, source, source->text.len > 16384 ? 4096 : source->text.len > 256 ? 2048 : 512);
  source->symbols.items[source->symbols.len++] = (Symbol){.name = STR("")};
  for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
    uint32_t index = symbols_intern(arena, source, KEYWORDS[i].name, 0);
    source->symbols.items[index].keyword = (uint8_t)KEYWORDS[i].keyword;
  }
}

TokenId source_first_use(const Source *self, Str name) {
  NameKey key = name_key(name, name.len);
  return self->symbols.items[*symbols_slot(self, name, key, name_hash(name, key))].first_use;
}
