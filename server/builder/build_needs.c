#include "builder/build_needs.h"

#include "base/lines.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "mappings/lists/rocm_cmake_targets.h"

#define HIP_RUNTIME "amdhip64"
#define GCC_OPENMP "gomp"

Str library_defining(Arena *arena, Str symbol) {
  if (str_starts_with(symbol, STR("GOMP_"))) return STR(GCC_OPENMP);
  if (str_starts_with(symbol, STR("nccl"))) return STR("rccl");
  Str lower = str_lower(arena, symbol), longest = STR("");
  for (size_t i = 0; i < COUNT_OF(ROCM_CMAKE_TARGETS); i++) {
    Str name = ROCM_CMAKE_TARGETS[i].link_name;
    if (str_starts_with(lower, name) && name.len > longest.len) longest = name;
  }
  Str rest = str_skip(symbol, str_starts_with(symbol, STR("__")) ? 2 : 0);
  bool is_runtime = str_starts_with(rest, STR("hip")) && rest.len > 3 && is_upper(rest.ptr[3]);
  return longest.len == 0 && is_runtime ? STR(HIP_RUNTIME) : longest;
}

Str library_of_cmake_target(Str target) {
  for (size_t i = 0; i < COUNT_OF(ROCM_CMAKE_TARGETS); i++)
    if (str_is(target, ROCM_CMAKE_TARGETS[i].target)) return ROCM_CMAKE_TARGETS[i].link_name;
  return STR("");
}

static const RocmCmakeTargetsRow *package_of(Str library) {
  for (size_t i = 0; i < COUNT_OF(ROCM_CMAKE_TARGETS); i++)
    if (str_eq(library, ROCM_CMAKE_TARGETS[i].link_name)) return &ROCM_CMAKE_TARGETS[i];
  return NULL;
}

Str build_need_summary(Arena *arena, const BuildNeed *need) {
  Str name = need->target ? need->target->name : STR("");
  switch (need->kind) {
  case NEED_LIBRARY:
    return str_format(arena, "%.*s now links %.*s", STR_ARG(name), STR_ARG(need->subject));
  case NEED_HEADERS: return str_format(arena, "%.*s now finds HIP's headers", STR_ARG(name));
  case NEED_PACKAGE:
    return str_format(arena, "CMake now finds the package %s", package_of(need->subject)->package);
  case NEED_LANGUAGE:
    return str_format(arena, "%.*s is now compiled as HIP", STR_ARG(path_name(need->subject)));
  case NEED_PIC: return str_format(arena, "%.*s is now position-independent", STR_ARG(name));
  case NEED_RDC: return str_format(arena, "%.*s now links device code across files", STR_ARG(name));
  case NEED_NO_LTO:
    return str_format(arena, "%.*s no longer uses GCC's LTO, which Clang cannot link",
                      STR_ARG(name));
  }
  return STR("");
}

static void add_find_package(StrBuf *out, const char *indent, const RocmCmakeTargetsRow *row) {
  strbuf_format(out, "%slist(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)\n", indent);
  strbuf_format(out, "%sfind_package(%s REQUIRED)\n", indent, row->package);
}

/* A property, as target_link_libraries() has two forms that one target may not mix. */
static void add_property(StrBuf *out, const BuildTarget *target, const char *property, Str value) {
  strbuf_format(out, "  set_property(TARGET %s APPEND PROPERTY %s %.*s)\n", target->name.ptr,
                property, STR_ARG(value));
}

static void add_library(StrBuf *out, const BuildTarget *target, Str library) {
  const RocmCmakeTargetsRow *row = package_of(library);
  if (row) add_find_package(out, "  ", row);
  add_property(out, target, "LINK_LIBRARIES", row ? str_from(row->target) : library);
}

static bool is_plain_in_cmake(Str text) {
  for (size_t i = 0; i < text.len; i++)
    if (is_line_end(text.ptr[i]) || strchr("\"\\$;", text.ptr[i])) return false;
  return true;
}

static void add_commands(StrBuf *out, const BuildNeed *need) {
  const BuildTarget *target = need->target;
  Str source;
  switch (need->kind) {
  case NEED_LIBRARY: add_library(out, target, need->subject); break;
  case NEED_HEADERS: add_library(out, target, STR(HIP_RUNTIME)); break;
  case NEED_LANGUAGE:
    source = path_relative(out->arena, path_folder(target->lists), need->subject);
    if (is_plain_in_cmake(source))
      strbuf_format(out, "  set_source_files_properties(\"%.*s\" PROPERTIES LANGUAGE HIP)\n",
                    STR_ARG(source));
    break;
  case NEED_PIC:
    strbuf_format(out, "  set_property(TARGET %s PROPERTY POSITION_INDEPENDENT_CODE ON)\n",
                  target->name.ptr);
    break;
  case NEED_RDC:
    add_property(out, target, "COMPILE_OPTIONS", STR("$<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>"));
    add_property(out, target,
                 target->kind >= TARGET_LIBRARY ? "LINK_OPTIONS" : "INTERFACE_LINK_OPTIONS",
                 STR("-fgpu-rdc --hip-link"));
    break;
  case NEED_NO_LTO:
    add_property(out, target, "COMPILE_OPTIONS", STR("$<$<COMPILE_LANGUAGE:C,CXX>:-fno-lto>"));
    break;
  case NEED_PACKAGE: break;
  }
}

Str build_need_in_cmake(Arena *arena, const BuildNeed *need, Str condition) {
  StrBuf commands = {arena};
  if (need->kind == NEED_PACKAGE) {
    add_find_package(&commands, "", package_of(need->subject));
    return strbuf_str(&commands);
  }
  add_commands(&commands, need);
  if (commands.len == 0) return STR("");
  return str_format(arena, "\nif(%.*s%sTARGET %s)\n%sendif()\n", STR_ARG(condition),
                    condition.len ? " AND " : "", need->target->name.ptr,
                    strbuf_str(&commands).ptr);
}

Str build_need_in_make(Arena *arena, const BuildNeed *need) {
  if (need->kind == NEED_HEADERS) return STR("$(shell hipconfig --cpp_config)");
  if (need->kind == NEED_PIC) return STR("-fPIC");
  if (need->kind != NEED_LIBRARY) return STR("");
  return str_format(arena, "%s-l%.*s",
                    package_of(need->subject) ? "-L$(shell hipconfig --rocmpath)/lib " : "",
                    STR_ARG(need->subject));
}

static bool runs_no_compiler(Str command) {
  while (command.len && strchr("@-+ \t", command.ptr[0])) command = str_skip(command, 1);
  return command.len == 0 || command.ptr[0] == '#' ||
         str_in(str_cut(&command, ' '), "echo printf mkdir rm cp mv ln strip touch ranlib $(RM)");
}

uint32_t recipe_command_end(Arena *arena, Str makefile, uint32_t line) {
  Lines lines = lines_index(arena, makefile);
  uint32_t end = 0;
  for (uint32_t at = line - 1; at < lines.starts.len; at++) {
    Range range = lines_range(&lines, at);
    if (!str_starts_with(str_range(makefile, range), STR("\t"))) break;
    while (makefile.ptr[range.end - 1] == '\\' && at + 1 < lines.starts.len)
      range.end = lines_range(&lines, ++at).end;
    Str command = str_range(makefile, range);
    if (runs_no_compiler(command)) continue;
    if (end) return 0;
    for (size_t i = 0; i < command.len; i++)
      if (strchr(";|&#`", command.ptr[i])) return 0;
    end = range.end;
  }
  return end;
}
