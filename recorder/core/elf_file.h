/* Both vendors keep device code in 64-bit ELF files. These functions take any bytes. */
#pragma once

#include "base/str.h"

#include <elf.h>

/* False if `file` is no such file, or has no section `index`. */
bool elf_section(Str file, size_t index, Elf64_Shdr *header, Str *contents);

/* Copies `size` bytes from `offset`. False if they are not all there. */
bool copy_from(Str bytes, uint64_t offset, void *to, size_t size);

/* Empty if they are not all there. */
Str bytes_at(Str bytes, uint64_t offset, uint64_t size);
