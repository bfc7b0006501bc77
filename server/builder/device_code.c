#include "builder/device_code.h"

#include "base/map.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define OFFLOAD_BINARY_MAGIC "\x10\xFF\x10\xAD"

enum { MACHINE_AMDGPU = 224, SECTION_NOTE = 7, SECTION_DYNAMIC_SYMBOLS = 11, NOTE_METADATA = 32 };
enum { SECTION_HEADER_BYTES = 64, SYMBOL_BYTES = 24, MOST_BUNDLE_ENTRIES = 256 };

/* Empty unless all of it lies within `bytes`. */
static Str part_of(Str bytes, uint64_t offset, uint64_t size) {
  if (offset > bytes.len || size > bytes.len - offset) return STR("");
  return str_slice(bytes, offset, offset + size);
}

/* Little-endian; 0 outside `bytes`. */
static uint64_t number_at(Str bytes, uint64_t offset, size_t width) {
  Str part = part_of(bytes, offset, width);
  uint64_t number = 0;
  for (size_t i = part.len; i-- > 0;) number = number << 8 | (unsigned char)part.ptr[i];
  return number;
}

/* "hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-" gives "gfx90a". */
static Str gpu_named_in(Str target) {
  size_t start = str_contains(target, STR("gfx")) ? str_find(target, STR("gfx")) : target.len;
  size_t end = start;
  while (end < target.len && (is_word_char(target.ptr[end]) || target.ptr[end] == '-')) end++;
  return str_slice(target, start, end);
}

/* Looks past the instructions that only wait or set up. Their numbers changed with gfx11. */
static KernelCode judge_code(Str code, Str gpu) {
  enum { PROGRAM_CONTROL = 0x17F, MOST_SKIPPED = 80 };
  bool is_new = gpu.len > 4 && gpu.ptr[3] == '1' && gpu.ptr[4] != '0';
  unsigned end = is_new ? 0x30 : 0x01, trap = is_new ? 0x10 : 0x12, wait = is_new ? 0x09 : 0x0C;
  for (size_t at = 0; at < code.len; at += 4) {
    uint64_t instruction = number_at(code, at, 4), operation = instruction >> 16 & 0x7F;
    if (instruction >> 23 != PROGRAM_CONTROL || at / 4 > MOST_SKIPPED) return KERNEL_WORKS;
    if (operation == end) return KERNEL_EMPTY;
    if (operation == trap) return KERNEL_TRAPS;
    if (operation != 0 && operation != wait) return KERNEL_WORKS;
  }
  return KERNEL_TRAPS;
}

static Str section_header(Str elf, uint64_t index) {
  Str headers = part_of(elf, number_at(elf, 40, 8), number_at(elf, 60, 2) * SECTION_HEADER_BYTES);
  return part_of(headers, index * SECTION_HEADER_BYTES, SECTION_HEADER_BYTES);
}

static Str section_bytes(Str elf, Str header) {
  return part_of(elf, number_at(header, 24, 8), number_at(header, 32, 8));
}

static Str first_section(Str elf, uint64_t type) {
  Str header;
  for (uint64_t i = 0; (header = section_header(elf, i)).len; i++)
    if (number_at(header, 4, 4) == type) break;
  return header;
}

static void judge_kernels(Arena *arena, Str elf, CodeObject *object) {
  Map by_symbol = {0};
  VEC_EACH (BuiltKernel, kernel, &object->kernels)
    map_put(arena, &by_symbol, kernel->symbol, kernel);
  Str table = first_section(elf, SECTION_DYNAMIC_SYMBOLS), symbols = section_bytes(elf, table);
  Str names = section_bytes(elf, section_header(elf, number_at(table, 40, 4)));
  for (; symbols.len >= SYMBOL_BYTES; symbols = str_skip(symbols, SYMBOL_BYTES)) {
    Str name = str_skip(names, number_at(symbols, 0, 4));
    BuiltKernel *kernel = map_get(&by_symbol, str_cut(&name, '\0'));
    if (!kernel) continue;
    Str section = section_header(elf, number_at(symbols, 6, 2));
    uint64_t offset = number_at(symbols, 8, 8) - number_at(section, 16, 8);
    kernel->code = judge_code(
        part_of(section_bytes(elf, section), offset, number_at(symbols, 16, 8)), object->gpu);
  }
}

static bool is_code_object(Str bytes) {
  return str_starts_with(bytes, STR("\177ELF")) && number_at(bytes, 18, 2) == MACHINE_AMDGPU;
}

static uint64_t padded(uint64_t size) { return (size + 3) & ~(uint64_t)3; }

static void read_notes(Arena *arena, Str notes, CodeObject *object) {
  while (notes.len) {
    uint64_t start = 12 + padded(number_at(notes, 0, 4)), size = number_at(notes, 4, 4);
    if (number_at(notes, 8, 4) == NOTE_METADATA)
      object->gpu =
          gpu_named_in(kernel_metadata_read(arena, part_of(notes, start, size), &object->kernels));
    notes = str_skip(notes, start + padded(size));
  }
}

static void read_code_object(Arena *arena, Str elf, DeviceCode *code) {
  CodeObject object = {0};
  Str header;
  for (uint64_t i = 0; object.gpu.len == 0 && (header = section_header(elf, i)).len; i++)
    if (number_at(header, 4, 4) == SECTION_NOTE)
      read_notes(arena, section_bytes(elf, header), &object);
  if (object.gpu.len == 0) return;
  judge_kernels(arena, elf, &object);
  VEC_PUSH(arena, &code->objects, object);
}

static void add_unlinked(Arena *arena, Str target, DeviceCode *code) {
  Str gpu = gpu_named_in(target);
  if (gpu.len) VEC_PUSH(arena, &code->objects, (CodeObject){gpu, .is_unlinked = true});
}

/* With -fgpu-rdc, the magic begins the name of a section instead. */
static void read_bundle(Arena *arena, Str bundle, DeviceCode *code) {
  Str entries = str_skip(bundle, strlen(BUNDLE_MAGIC));
  if (str_starts_with(entries, STR("hip"))) {
    add_unlinked(arena, str_cut(&entries, '\0'), code);
    return;
  }
  uint64_t count = number_at(entries, 0, 8);
  entries = str_skip(entries, 8);
  for (uint64_t i = 0; i < count && count <= MOST_BUNDLE_ENTRIES; i++) {
    Str image = part_of(bundle, number_at(entries, 0, 8), number_at(entries, 8, 8));
    Str target = part_of(entries, 24, number_at(entries, 16, 8));
    if (target.len == 0) return;
    if (is_code_object(image)) read_code_object(arena, image, code);
    entries = str_skip(entries, 24 + target.len);
  }
}

static void read_compressed(Arena *arena, Str bundle, DeviceCode *code) {
  uint64_t version = number_at(bundle, 4, 2), method = number_at(bundle, 6, 2);
  Str whole = part_of(bundle, 0, number_at(bundle, 8, version == 2 ? 4 : 8));
  if ((version == 2 || version == 3) && method <= 1 && whole.len)
    VEC_PUSH(arena, &code->compressed, whole);
}

/* What -fgpu-rdc gives with Clang's newer driver. Its strings come first, and one is the GPU. */
static void read_offload_binary(Arena *arena, Str binary, DeviceCode *code) {
  enum { HEAD_BYTES = 256 };
  Str head = part_of(binary, 0, HEAD_BYTES);
  if (str_contains(head, STR("amdgcn-amd-amdhsa"))) add_unlinked(arena, head, code);
}

static void read_each(Arena *arena, Str bytes, Str magic, DeviceCode *code,
                      void (*read)(Arena *, Str, DeviceCode *)) {
  for (size_t at; bytes.len >= magic.len && (at = str_find(bytes, magic)) != STR_NPOS;
       bytes = str_skip(bytes, at + magic.len))
    read(arena, str_skip(bytes, at), code);
}

void device_code_read(Arena *arena, Str bytes, DeviceCode *code) {
  if (is_code_object(bytes)) {
    read_code_object(arena, bytes, code);
    return;
  }
  read_each(arena, bytes, STR(BUNDLE_MAGIC), code, read_bundle);
  read_each(arena, bytes, STR(COMPRESSED_MAGIC), code, read_compressed);
  read_each(arena, bytes, STR(OFFLOAD_BINARY_MAGIC), code, read_offload_binary);
}

Str kernel_source_name(Str symbol) {
  if (!str_starts_with(symbol, STR("_Z"))) return str_cut(&symbol, '.');
  bool is_nested = str_starts_with(symbol, STR("_ZN"));
  Str rest = str_skip(symbol, 2 + is_nested), name = STR("");
  do {
    rest = str_skip(rest, str_starts_with(rest, STR("L"))); /* static */
    size_t length = 0;
    for (; rest.len && is_digit(rest.ptr[0]) && length < rest.len; rest = str_skip(rest, 1))
      length = length * 10 + (size_t)(rest.ptr[0] - '0');
    if (length == 0 || length > rest.len) break;
    name = str_slice(rest, 0, length);
    rest = str_skip(rest, length);
  } while (is_nested);
  return name;
}
