/* Link names, from the mapping tables, and the CMake packages of ROCm's libraries. */
#include "buildfiles/toolchain/toolchain.h"
#include "mappings/lists/nvidia_link_names.h"
#include "mappings/lists/rocm_cmake_targets.h"

const Mapping *library_row(Script *script, Str name) {
  enum { LONGEST_NAME = 40 };
  if (name.len == 0 || name.len > LONGEST_NAME) return NULL;
  Str flag = str_concat(script->arena, STR("-l"), name);
  const Mapping *row = find_row(script->arena, script->cx->options, flag);
  if (row || mapping_is_exempt(script->cx->options->mappings, flag))
    return row && row->kind == MAPPING_LINK ? row : NULL;
  for (size_t i = 0; i < COUNT_OF(NVIDIA_LINK_NAMES); i++)
    if (str_starts_with(name, NVIDIA_LINK_NAMES[i].prefix) && !str_contains(name, STR("."))) {
      Mapping *made = ARENA_NEW(script->arena, Mapping);
      *made = (Mapping){flag, .kind = MAPPING_LINK, .note = NVIDIA_LINK_NAMES[i].advice};
      return made;
    }
  return NULL;
}

/* The statement that finds `name`, if it runs whenever the current one does; else this one. */
static Statement *finder_of(Script *script, Str name) {
  Statement **finder = (Statement **)map_slot(script->arena, &script->packages, name);
  if (!*finder || script->current >= script->statements.items + (*finder)->block_end)
    *finder = script->current;
  return *finder;
}

static void require_line(Script *script, Fix *fix, Str key, Str line) {
  if (script->has_module) return;
  Statement *known = map_get(&script->packages, key), *finder = finder_of(script, key);
  /* What the file finds by itself is on record with no line. */
  if (finder != known || strvec_contains(&finder->before.lines, line))
    script_add_before(script, fix, finder, line);
}

void require_package_path(Script *script, Fix *fix) {
  require_line(script, fix, STR("CMAKE_PREFIX_PATH"),
               STR("list(APPEND CMAKE_PREFIX_PATH $ENV{ROCM_PATH} /opt/rocm)"));
}

void require_package(Script *script, Fix *fix, Str package) {
  require_package_path(script, fix);
  require_line(script, fix, package,
               str_format(script->arena, "find_package(%.*s REQUIRED)", STR_ARG(package)));
}

static const RocmCmakeTargetsRow *package_of(Str link_name) {
  for (size_t i = 0; i < COUNT_OF(ROCM_CMAKE_TARGETS); i++)
    if (str_eq(link_name, ROCM_CMAKE_TARGETS[i].link_name)) return &ROCM_CMAKE_TARGETS[i];
  return NULL;
}

void check_library(Script *script, const Word *word, const Mapping *row, const char *prefix,
                   Map *linked) {
  Arena *arena = script->arena;
  Str cuda = word_text(script, word), name = str_skip(row->hip, 2);
  bool is_unneeded = row->fit == FIT_UNNEEDED;
  if (!is_unneeded && (name.len == 0 || row->fit == FIT_OTHER_API)) {
    Str nearest = name.len
                      ? str_format(arena, ", and the closest library, %.*s, has a different API",
                                   STR_ARG(row->hip))
                      : STR("");
    script_report(script, &rule_build_library, SEVERITY_ERROR, word->range,
                  "ROCm has no %.*s%.*s. %.*s", STR_ARG(str_skip(row->cuda, 2)), STR_ARG(nearest),
                  STR_ARG(row->note.len ? row->note : STR("Port the code that uses it by hand.")));
    return;
  }
  if (mapping_availability(row, script->cx->options->rocm) == AVAILABLE_LATER) {
    script_report(script, &rule_build_library, SEVERITY_ERROR, word->range,
                  "ROCm has %.*s in its place, but only from ROCm %d.%d. %.*s", STR_ARG(name),
                  VERSION_ARG(row->first_seen), STR_ARG(row->note));
    return;
  }
  const RocmCmakeTargetsRow *package = prefix ? NULL : package_of(name);
  Str hip = package ? str_from(package->target) : str_concat(arena, str_from(prefix), name);
  StrVec replacement = {0};
  if (!is_unneeded && map_add(arena, linked, hip)) VEC_PUSH(arena, &replacement, hip);
  Finding *finding =
      is_unneeded
          ? script_report(script, &rule_build_library, SEVERITY_ERROR, word->range,
                          "A HIP build does not need %.*s. Remove it. %.*s", STR_ARG(cuda),
                          STR_ARG(row->note))
          : script_report(script, &rule_build_library, SEVERITY_INFORMATION, word->range,
                          "A HIP build uses %s in place of %.*s.%s", hip.ptr, STR_ARG(cuda),
                          replacement.len ? "" : " That is linked already, so remove this one.");
  Str title = replacement.len ? str_concat(arena, STR("Replace with "), hip)
                              : str_concat(arena, STR("Remove "), cuda);
  Fix *fix = script_fix(script, finding, title, STR(""));
  words_replace(script, fix, word, 1, &replacement);
  if (package) require_package(script, fix, str_from(package->package));
}

void check_library_file(Script *script, const Word *word) {
  Str text = word_text(script, word);
  size_t slash = str_find_last_char(text, '/');
  Str ending = slash == STR_NPOS ? STR("") : str_skip(text, slash + 1),
      name = str_cut(&ending, '.');
  if (!str_starts_with(name, STR("lib")) || !str_in(str_cut(&ending, '.'), "a so")) return;
  const Mapping *row = library_row(script, str_skip(name, 3));
  Word file = *word;
  file.range.start += (uint32_t)slash + 1;
  if (!row || script->claimed[file.range.start]) return;
  if (row->fit == FIT_EXACT && mapping_availability(row, script->cx->options->rocm) == AVAILABLE)
    script_rename(script, &rule_build_library, file.range,
                  str_format(script->arena, "lib%.*s.so", STR_ARG(str_skip(row->hip, 2))));
  else
    check_library(script, row->fit == FIT_UNNEEDED ? word : &file, row, "", &(Map){0});
}
