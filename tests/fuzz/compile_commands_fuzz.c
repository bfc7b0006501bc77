/*
 * Reads any bytes as compile_commands.json and, after a form feed, as a response file and as
 * compile_flags.txt. Nothing may come out that makes a compiler load, write or run anything.
 */
#include "fuzz.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/json_file.h"
#include "project/toolchain/compile_commands.h"

static bool is_confined(Arena *arena, Str database) {
  json_t *value = json_parse_lenient(arena, database, &(Problem){0});
  bool stays = value ? stays_in_folder(value)
                     : !str_contains(database, STR("/")) && !str_contains(database, STR("\\u"));
  json_decref(value);
  return stays;
}

static void require_absolute(const StrVec *folders) {
  VEC_EACH (const Str, folder, folders) REQUIRE(str_starts_with(*folder, STR("/")));
}

static void require_harmless(const CompileFlags *flags) {
  require_absolute(&flags->quote_folders);
  require_absolute(&flags->folders);
  require_absolute(&flags->system_folders);
  require_absolute(&flags->last_folders);
  VEC_EACH (const Str, macro, &flags->macros)
    REQUIRE(macro->len > 2 && str_in(str_slice(*macro, 0, 2), "-D -U"));
  VEC_EACH (const Str, word, &flags->switches) {
    REQUIRE(str_starts_with(*word, STR("-")) && strlen(word->ptr) == word->len);
    REQUIRE(str_starts_with(*word, STR("-Wno-")) || str_is(*word, "-march=native") ||
            !strpbrk(word->ptr, "= ,"));
  }
  compile_flags_define(flags, STR("NDEBUG"));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Str SOURCES[] = {STR_INIT("a.cu"), STR_INIT("b.cuh"), STR_INIT("flagged/c.cpp")};
  Arena arena = {0};
  Str words = {(const char *)data, size}, database = str_cut(&words, '\f');
  if (is_confined(&arena, database)) {
    words = str_replace_all(&arena, words, STR("/"), STR("_"));
    Settings settings = {.build_path = fuzz_write(&arena, "compile_commands.json", database)};
    fuzz_write(&arena, "flags.rsp", words);
    fuzz_write(&arena, "flagged/compile_flags.txt", words);
    CompileCommands *commands = compile_commands_new(fuzz_folder(), &settings);
    const Problem *problem = compile_commands_problem(commands);
    REQUIRE(!problem || problem_text(&arena, problem).len > problem->path.len);
    for (size_t i = 0; i < COUNT_OF(SOURCES); i++) {
      FileFlags found =
          compile_commands_for(&arena, commands, path_resolve(&arena, fuzz_folder(), SOURCES[i]));
      require_harmless(&found.flags);
    }
    compile_commands_free(commands);
  }
  arena_release(&arena);
  return 0;
}
