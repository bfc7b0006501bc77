#include "recorder/amd/code_object.h"

#include "recorder/core/elf_file.h"

#include <dlfcn.h>

enum { NOTE_AMDGPU_METADATA = 32, BEST_COMPRESSION = 4096 };

static uint64_t little_endian(Str bytes, uint64_t offset, size_t size) {
  uint64_t value = 0;
  copy_from(bytes, offset, &value, size);
  return value;
}

static Str metadata_note(Str file) {
  Elf64_Shdr header;
  Str notes;
  for (size_t i = 0; elf_section(file, i, &header, &notes); i++) {
    Elf64_Nhdr note;
    for (uint64_t at = 0; header.sh_type == SHT_NOTE && copy_from(notes, at, &note, sizeof note);) {
      at += sizeof note + (note.n_namesz + 3ULL) / 4 * 4;
      if (note.n_type == NOTE_AMDGPU_METADATA) return bytes_at(notes, at, note.n_descsz);
      at += (note.n_descsz + 3ULL) / 4 * 4;
    }
  }
  return STR("");
}

/* What Clang's --offload-compress wrote. ROCm needs zstd itself, so the library is there. */
static Str decompressed(Arena *arena, Str image) {
  enum { METHOD_ZSTD = 1 };
  typedef size_t Decompress(void *to, size_t room, const void *from, size_t size);
  uint64_t version = little_endian(image, 4, 2), field = version == 2 ? 4 : 8;
  uint64_t total = little_endian(image, 8, field), size = little_endian(image, 8 + field, field);
  Str packed = str_skip(bytes_at(image, 0, total), 16 + 2 * field);
  if (version < 2 || version > 3 || little_endian(image, 6, 2) != METHOD_ZSTD || packed.len == 0 ||
      size / BEST_COMPRESSION > packed.len)
    return STR("");
  void *library = dlopen("libzstd.so.1", RTLD_LAZY);
  Decompress *decompress =
      library ? __extension__(Decompress *) dlsym(library, "ZSTD_decompress") : NULL;
  if (!decompress) return STR("");
  char *bytes = arena_alloc_raw(arena, size);
  return decompress(bytes, size, packed.ptr, packed.len) == size ? (Str){bytes, size} : STR("");
}

Str code_object_metadata(Arena *arena, Str image) {
  if (str_starts_with(image, STR("CCOB"))) image = decompressed(arena, image);
  Str magic = STR("__CLANG_OFFLOAD_BUNDLE__");
  if (!str_starts_with(image, magic)) return metadata_note(image);
  /* Parameters are in the same places for every GPU, so the first code object serves. */
  uint64_t at = magic.len + 8;
  for (uint64_t left = little_endian(image, magic.len, 8); left > 0 && at < image.len; left--) {
    Str metadata = metadata_note(
        bytes_at(image, little_endian(image, at, 8), little_endian(image, at + 8, 8)));
    if (metadata.len) return metadata;
    at += 24 + little_endian(image, at + 16, 4);
  }
  return STR("");
}

/* One item of MessagePack, in which the metadata is written. */
typedef struct {
  uint64_t number;
  Str text;
  uint64_t children; /* the items that follow and belong to it; a map has two for each key */
} PackedItem;

static Str take(Str *in, uint64_t size) {
  Str bytes = bytes_at(*in, 0, size);
  *in = str_skip(*in, size);
  return bytes;
}

static uint64_t take_big_endian(Str *in, size_t size) {
  uint64_t value = 0;
  Str bytes = take(in, size);
  for (size_t i = 0; i < bytes.len; i++) value = value << 8 | (unsigned char)bytes.ptr[i];
  return value;
}

static PackedItem take_item(Str *in) {
  unsigned tag = (unsigned)take_big_endian(in, 1);
  if (tag < 0x80) return (PackedItem){tag};
  if (tag < 0xA0) return (PackedItem){.children = (uint64_t)(tag & 15) << (tag < 0x90)};
  if (tag < 0xC0) return (PackedItem){.text = take(in, tag & 31)};
  if (tag == 0xCA || tag == 0xCB) take(in, tag == 0xCA ? 4 : 8);
  if (tag >= 0xCC && tag <= 0xD3) return (PackedItem){take_big_endian(in, 1U << tag % 4)};
  if (tag >= 0xD9 && tag <= 0xDB)
    return (PackedItem){.text = take(in, take_big_endian(in, 1U << (tag - 0xD9)))};
  if (tag >= 0xDC && tag <= 0xDF)
    return (PackedItem){.children = take_big_endian(in, 2U << tag % 2) << (tag >= 0xDE)};
  return (PackedItem){0};
}

static void skip_value(Str *in) {
  for (uint64_t left = 1; left > 0 && in->len; left--) left += take_item(in).children;
}

/* The value of `key` in the map that starts `in`, and all that follows it; empty if absent. */
static Str member(Str in, const char *key) {
  for (uint64_t left = take_item(&in).children / 2; left > 0 && in.len; left--) {
    if (str_is(take_item(&in).text, key)) return in;
    skip_value(&in);
  }
  return STR("");
}

static PackedItem member_item(Str map, const char *key) {
  Str value = member(map, key);
  return take_item(&value);
}

void read_layout(Arena *arena, Str metadata, const char *symbol, Kernel *kernel) {
  Str kernels = member(metadata, "amdhsa.kernels");
  for (uint64_t left = take_item(&kernels).children; left > 0 && kernels.len; left--) {
    if ((kernel->has_layout = str_is(member_item(kernels, ".name").text, symbol))) break;
    skip_value(&kernels);
  }
  if (!kernel->has_layout) return;
  Str arguments = member(kernels, ".args");
  for (uint64_t left = take_item(&arguments).children; left > 0 && arguments.len; left--) {
    uint64_t offset = member_item(arguments, ".offset").number;
    if (!str_starts_with(member_item(arguments, ".value_kind").text, STR("hidden_")))
      VEC_PUSH(arena, &kernel->parameters,
               (ByteSpan){offset, offset + member_item(arguments, ".size").number});
    skip_value(&arguments);
  }
}
