#include "model/parsed_file.h"

#include "base/path.h"

/* A template for the build, or one back end's variant, has its own ending first: a.cu.in. */
static Str source_extension(Str path) {
  Str last = path_extension(path);
  return str_in(last, "in cmakein cuda Cuda CUDA gpu")
             ? path_extension(str_slice(path, 0, path.len - last.len - 1))
             : last;
}

FileKind file_kind(Str path) {
  Str extension = source_extension(path);
  if (path.len == 0 || str_in(extension, "cu CU hip")) return FILE_DEVICE_UNIT;
  if (str_in(extension, "c cc cpp cxx c++ C CPP cppm ixx mpp")) return FILE_HOST_UNIT;
  return str_in(extension, "cuh CUH") ? FILE_DEVICE_HEADER : FILE_HEADER;
}

bool is_source_path(Str path) {
  return path.len &&
         (file_kind(path) != FILE_HEADER ||
          str_in(source_extension(path), "h hh hpp hxx h++ H HPP inl inc ipp tpp tcc txx "
                                         "icc cuinl cuhpp"));
}

static bool is_separator(char c) { return c == '/' || c == '\\'; }

/* Debian's, or one through a folder such as cuda, cuda-12.4 or CUDA. */
static bool is_toolkit_prefix(Str prefix) {
  for (size_t at = 0; at + strlen("cuda") < prefix.len; at++) {
    char next = prefix.ptr[at + strlen("cuda")];
    if ((at == 0 || is_separator(prefix.ptr[at - 1])) &&
        str_eq_ignoring_case(str_slice(prefix, at, at + strlen("cuda")), STR("cuda")) &&
        (is_separator(next) || is_digit(next) || next == '-'))
      return true;
  }
  return str_is(prefix, "/usr/");
}

Str plain_header_name(Str written) {
  size_t folder = str_find(written, STR("include"));
  if (folder == STR_NPOS || !is_toolkit_prefix(str_slice(written, 0, folder))) return written;
  Str name = str_skip(written, folder + strlen("include"));
  if (name.len == 0 || !is_separator(name.ptr[0])) return written;
  while (name.len && is_separator(name.ptr[0])) name = str_skip(name, 1);
  Mapping row;
  return mapping_find(NULL, name, &row) && row.kind == MAPPING_HEADER ? name : written;
}

const Mapping *find_row(Arena *arena, const Options *options, Str name) {
  Mapping row;
  if (!mapping_find_for(options->mappings, name, options->rocm, &row)) return NULL;
  return memcpy(arena_alloc_raw(arena, sizeof row), &row, sizeof row);
}

ParsedFile parsed_file_make(Arena *arena, const Source *source, const Options *options) {
  ParsedFile self = {source, options, vendor_branches_find(arena, source, options),
                     ARENA_ARRAY(arena, const Mapping *, source->symbols.len)};
  for (uint32_t i = 1; i < source->symbols.len; i++) {
    const Symbol *symbol = &source->symbols.items[i];
    bool is_language = symbol->keyword && symbol->keyword != KW_ATTRIBUTE; /* some are macros */
    if (symbol->name.len < 3 || is_language || !symbol->first_use ||
        !mapping_may_have(options->mappings, symbol->name))
      continue;
    self.rows[i] = find_row(arena, options, symbol->name);
    if (self.rows[i]) VEC_PUSH(arena, &self.mapped, i);
  }
  for (size_t i = 0; i < source->branches.len; i++)
    self.has_vendor_branches |=
        self.vendor_branches[i].is_for_nvidia || self.vendor_branches[i].is_generated;
  return self;
}

const Str DEVICE_WORDS[] = {STR_INIT("__global__"),    STR_INIT("__device__"),
                            STR_INIT("__host__"),      STR_INIT("__shared__"),
                            STR_INIT("__constant__"),  STR_INIT("__managed__"),
                            STR_INIT("__syncthreads"), STR_INIT("__forceinline__"),
                            STR_INIT("__align__"),     {0}};

TokenId parsed_file_first_device_syntax(const ParsedFile *self) {
  const Source *source = self->source;
  TokenId first = source->code_end;
  for (const Str *word = DEVICE_WORDS; word->len; word++)
    EACH_USE (use, source, *word) {
      if (use >= first) break;
      if (!parsed_file_is_off_limits(self, source->tokens[use].start)) first = use;
    }
  VEC_EACH (const Launch, launch, &source->launches) {
    if (launch->opener.first >= first) break;
    if (!parsed_file_is_off_limits(self, launch->open.start)) first = launch->opener.first;
  }
  return first < source->code_end ? first : 0;
}
