#include "buildfiles/module/module.h"

#include "buildfiles/toolchain/cxx_standard.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"
#include "mappings/lists/build_macros.h"

extern const char CMAKE_MODULE_TEMPLATE[];

/* For the inside of a quoted argument. */
static Str escaped(Arena *arena, Str text) {
  StrBuf out = {arena};
  for (size_t i = 0; i < text.len; i++) {
    if (str_find_char(STR("\\\"$"), text.ptr[i]) != STR_NPOS) strbuf_add_char(&out, '\\');
    strbuf_add_char(&out, text.ptr[i]);
  }
  return strbuf_str(&out);
}

static Str quoted_list(Arena *arena, Str first, const StrVec *items) {
  StrBuf out = {arena};
  strbuf_add(&out, first);
  VEC_EACH (const Str, item, items)
    strbuf_format(&out, "%s%.*s", out.len ? ";" : "", STR_ARG(*item));
  return str_format(arena, "\"%s\"", escaped(arena, strbuf_str(&out)).ptr);
}

/* The module takes the last row that fits, and the table the first. */
static Str flag_rows(Arena *arena) {
  StrBuf out = {arena};
  for (size_t i = COUNT_OF(NVCC_FLAGS); i-- > 0;) {
    const NvccFlag *row = &NVCC_FLAGS[i];
    Str names = str_format(arena, "%.*s %.*s", STR_ARG(row->names), STR_ARG(row->shared_names));
    strbuf_format(&out, "_hipls_flag_row(\"%.*s\" \"%s\" %.*s \"%.*s\")\n",
                  STR_ARG(str_trim(names)), row->values ? row->values : "", STR_ARG(row->action),
                  STR_ARG(row->hip));
  }
  return strbuf_str(&out);
}

static Str library_rows(Arena *arena, const Options *options) {
  enum { WIDTH = 80 };
  StrBuf out = {arena};
  strbuf_add(&out, STR("  cuda_driver=amdhip64 toolkit= nvtx3="));
  MappingVec rows = mapping_all_links(arena, options->mappings, options->rocm);
  size_t line = 0;
  VEC_EACH (const Mapping, row, &rows) {
    bool is_unneeded = row->fit == FIT_UNNEEDED;
    if (row->fit == FIT_OTHER_API || (!row->hip.len && !is_unneeded) ||
        mapping_availability(row, options->rocm) == AVAILABLE_LATER)
      continue;
    bool is_full = out.len - line > WIDTH - row->cuda.len;
    if (is_full) line = out.len;
    strbuf_format(&out, "%s%s=%s", is_full ? "\n  " : " ",
                  escaped(arena, str_skip(row->cuda, 2)).ptr,
                  escaped(arena, str_skip(row->hip, 2)).ptr);
  }
  return strbuf_str(&out);
}

static Str macro_rows(Arena *arena) {
  StrBuf out = {arena};
  for (size_t i = 0; i < COUNT_OF(BUILD_MACROS); i++)
    strbuf_format(&out, "  string(REPLACE %.*s %.*s text \"${text}\")\n",
                  STR_ARG(BUILD_MACROS[i].cuda), STR_ARG(BUILD_MACROS[i].hip));
  return strbuf_str(&out);
}

Str cmake_module_text(Arena *arena, const Options *options, const CMakeModuleSettings *settings) {
  Str for_rocprim = rocprim_standard(options), folder = settings->header_folder;
  const struct {
    const char *name;
    Str value;
  } fields[] = {
      {"@CHOICE@", options->header_style
                       ? STR("option(" VENDOR_SWITCH " \"Build for AMD GPUs, with HIP\" OFF)\n"
                             "set(HIPLS_USE_HIP ${" VENDOR_SWITCH "})")
                       : STR("set(HIPLS_USE_HIP ON)")},
      {"@HIP_STANDARD@", settings->gpu_code_needs_rocprim ? for_rocprim : STR(LEAST_HIP_STANDARD)},
      {"@CXX_STANDARD@", settings->host_code_needs_rocprim ? for_rocprim : STR("\"\"")},
      {"@RELEASE@", STR(PRETENDED_RELEASE)},
      {"@MAJOR@", STR(PRETENDED_MAJOR)},
      {"@MINOR@", STR(PRETENDED_MINOR)},
      {"@ARCHITECTURE@", STR(PRETENDED_ARCHITECTURE)},
      {"@CAPABILITY@", STR(PRETENDED_CAPABILITY)},
      {"@FLAGS@", flag_rows(arena)},
      {"@MACROS@", macro_rows(arena)},
      {"@LIBRARIES@", library_rows(arena, options)},
      {"@GPUS@", quoted_list(arena, STR(""), &options->build_gpus)},
      {"@DEFINITIONS@", quoted_list(arena, STR("__HIP_PLATFORM_AMD__"), &settings->definitions)},
      {"@HEADER_FOLDER@", folder.len && !str_is(folder, ".")
                              ? str_concat(arena, escaped(arena, folder), STR("/"))
                              : STR("")},
  };
  Str text = str_from(CMAKE_MODULE_TEMPLATE);
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    text = str_replace_all(arena, text, str_from(fields[i].name), fields[i].value);
  return text;
}
