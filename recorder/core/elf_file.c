#include "recorder/core/elf_file.h"

Str bytes_at(Str bytes, uint64_t offset, uint64_t size) {
  bool fits = offset <= bytes.len && size <= bytes.len - offset;
  return fits ? str_slice(bytes, offset, offset + size) : STR("");
}

bool copy_from(Str bytes, uint64_t offset, void *to, size_t size) {
  Str part = bytes_at(bytes, offset, size);
  memcpy(to, part.ptr, part.len);
  return part.len == size;
}

bool elf_section(Str file, size_t index, Elf64_Shdr *header, Str *contents) {
  Elf64_Ehdr start;
  if (!str_starts_with(file, STR(ELFMAG "\2")) || !copy_from(file, 0, &start, sizeof start) ||
      index >= start.e_shnum ||
      !copy_from(file, start.e_shoff + index * sizeof *header, header, sizeof *header))
    return false;
  *contents = bytes_at(file, header->sh_offset, header->sh_size);
  return true;
}
