#include "buildfiles/buildfiles.h"
#include "engine/actions.h"
#include "harness.h"

static Analysis *analyze_file(Arena *arena, const char *path, Str text, bool header_style) {
  Options *options = ARENA_NEW(arena, Options);
  *options = options_default(arena);
  options->header_style = header_style;
  return build_file_analyze(arena, str_from(path), text, options, NULL);
}

static Str ported(Arena *arena, const char *path, Str text, bool header_style) {
  Patch patch = patch_port(arena, analyze_file(arena, path, text, header_style), &(PortRequest){0});
  return patch_apply(arena, &patch, text);
}

static Str hover_on(Arena *arena, const char *path, Str text, Str word) {
  Range range;
  return build_file_hover(arena, analyze_file(arena, path, text, false),
                          (uint32_t)str_find(text, word), &range);
}

static Str renamed(Arena *arena, const char *path, Str text, const Renaming *renaming) {
  Patch patch = build_file_rename_sources(arena, str_from(path), text, renaming);
  return patch_apply(arena, &patch, text);
}

#define OPTIMISES                                                                                  \
  "add_compile_options(\"$<$<COMPILE_LANGUAGE:HIP>:SHELL:-Xarch_device -O3 "                       \
  "-fno-strict-aliasing>\")"

TEST(kinds_go_by_name) {
  CHECK_INT(build_file_kind(STR("/a/CMakeLists.txt")), BUILD_CMAKE);
  CHECK_INT(build_file_kind(STR("Config.cmake.in")), BUILD_CMAKE);
  CHECK_INT(build_file_kind(STR("/a/Makefile.config")), BUILD_MAKE);
  CHECK_INT(build_file_kind(STR("cmakelists.TXT")), BUILD_CMAKE);
  CHECK_INT(build_file_kind(STR("common.mk")), BUILD_MAKE);
  CHECK_INT(build_file_kind(STR("setup.py")), BUILD_PYTHON);
  for (Str rest =
           STR("Makefile.prehip Makefile~ makefile.cpp CMakeLists.txt.prehip notes.txt a.pyc "
               "Makefile/x");
       rest.len;)
    CHECK(!is_build_file(str_cut(&rest, ' ')));
  CHECK(!is_build_file(STR("")));
}

TEST(hover_says_what_a_flag_means_and_what_it_becomes) {
  Str text = STR("F = -O2 -ftz=true -lcudnn\n");
  CHECK_STR(hover_on(arena, "Makefile", text, STR("ftz")),
            "Flushes single-precision denormals to zero.\n\n"
            "```diff\n- -ftz=true\n+ -fgpu-flush-denormals-to-zero\n```");
  CHECK(str_contains(hover_on(arena, "Makefile", text, STR("cudnn")), STR("MIOpen")));
  CHECK_STR(hover_on(arena, "Makefile", text, STR("O2")), "");
}

TEST(hover_keeps_the_files_text_inside_its_block) {
  Str hover = hover_on(arena, "Makefile", STR("F = -Xptxas=```x\n"), STR("Xptxas"));
  CHECK(str_contains(hover, STR("````diff\n")) && str_ends_with(hover, STR("\n````")));
}

TEST(silencing_writes_a_comment_that_the_file_reads) {
  Str text = STR("a:\n\tcc \\\n\t  -lcudart\n");
  Analysis *analysis = analyze_file(arena, "Makefile", text, false);
  Patch patch =
      patch_fix(arena, analysis, action_silence(arena, analysis, analysis->findings.items[0]));
  text = patch_apply(arena, &patch, text);
  CHECK_STR(text, "a:\n# hipls-ignore: build-library\n\tcc \\\n\t  -lcudart\n");
  CHECK_INT(analyze_file(arena, "Makefile", text, false)->findings.len, 0);
}

TEST(line_ends_and_a_byte_order_mark_stay) {
  CHECK_STR(ported(arena, "CMakeLists.txt",
                   STR("\xEF\xBB\xBF"
                       "enable_language(CUDA)\r\nadd_library(a a.cu)"),
                   false),
            "\xEF\xBB\xBF"
            "enable_language(HIP)\r\n" OPTIMISES "\r\nadd_library(a a.cu)\r\n"
            "set_source_files_properties(a.cu PROPERTIES LANGUAGE HIP)\r\n");
  CHECK_STR(ported(arena, "Makefile",
                   STR("F = -O2 \\\r\n  --extended-lambda \\\r\n  -lineinfo\r\n"), true),
            "ifeq ($(USE_HIP),1)\r\nF = -O2 \\\r\n  -gline-tables-only\r\nelse\r\n"
            "F = -O2 \\\r\n  --extended-lambda \\\r\n  -lineinfo\r\nendif\r\n");
}

TEST(header_style_keeps_each_original_beside_its_port) {
  Str once = ported(arena, "CMakeLists.txt",
                    STR("enable_language(CUDA)\n"
                        "set(CMAKE_CUDA_STANDARD ${STANDARD}) # why\n"
                        "if(CUDAToolkit_FOUND)\n"
                        "  add_library(a a.cu)\n"
                        "endif()\n"),
                    true);
  CHECK_STR(once, "if(USE_HIP)\n"
                  "  enable_language(HIP)\n"
                  "  " OPTIMISES "\n"
                  "  set(CMAKE_HIP_STANDARD ${STANDARD}) # why\n"
                  "else()\n"
                  "  enable_language(CUDA)\n"
                  "  set(CMAKE_CUDA_STANDARD ${STANDARD}) # why\n"
                  "endif()\n"
                  "if((USE_HIP AND (hip_FOUND)) OR (NOT USE_HIP AND (CUDAToolkit_FOUND)))\n"
                  "  add_library(a a.cu)\n"
                  "  if(USE_HIP)\n"
                  "    set_source_files_properties(a.cu PROPERTIES LANGUAGE HIP)\n"
                  "  endif()\n"
                  "endif()\n");
  CHECK_INT(analyze_file(arena, "CMakeLists.txt", once, true)->findings.len, 0);
}

TEST(one_fix_of_a_guarded_statement_leaves_the_others_to_do) {
  Str text = STR("F = -lineinfo -lcudart\n");
  Analysis *analysis = analyze_file(arena, "Makefile", text, true);
  Patch patch = patch_fix(arena, analysis, analysis->findings.items[1]->fixes.items[0]);
  Str half = patch_apply(arena, &patch, text);
  CHECK_STR(half,
            "ifeq ($(USE_HIP),1)\nF = -lineinfo -lamdhip64\nelse\nF = -lineinfo -lcudart\nendif\n");
  CHECK_STR(ported(arena, "Makefile", half, true), ported(arena, "Makefile", text, true).ptr);
}

TEST(a_condition_of_make_cannot_serve_both) {
  Analysis *analysis =
      analyze_file(arena, "Makefile", STR("ifeq ($(shell which nvcc),)\nendif\n"), true);
  CHECK(analysis->findings.len == 1 && analysis->findings.items[0]->fixes.len == 0);
}

static bool is_vendored(void *self, Str path) {
  (void)self;
  return str_starts_with(path, STR("/p/vendor/"));
}

TEST(renaming_follows_names_globs_and_patterns) {
  CHECK_STR(renamed(arena, "/p/Makefile",
                    STR("O = $(S:.cu=.o) a.cuh b.cu.in # a.cu\n%.cu.o: %.cu\n.cu.o:\n"), NULL),
            "O = $(S:.hip=.o) a.cuh b.cu.in # a.cu\n%.hip.o: %.hip\n.hip.o:\n");
  CHECK_STR(renamed(arena, "/p/CMakeLists.txt",
                    STR("x(a.cu *.cu vendor/b.cu ${CMAKE_CURRENT_LIST_DIR}/vendor/c.cu)"),
                    &(Renaming){NULL, is_vendored}),
            "x(a.hip *.hip vendor/b.cu ${CMAKE_CURRENT_LIST_DIR}/vendor/c.cu)");
  CHECK_STR(renamed(arena, "/p/setup.py", STR("s = ['a.cu', self.cu]"), NULL),
            "s = ['a.hip', self.cu]");
}
