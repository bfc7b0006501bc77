#include "base/path.h"
#include "base/strbuf.h"
#include "buildfiles/survey.h"
#include "harness.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a file's text spans several lines.

/* A disk is a list of paths and texts in turn, with NULL after it. */
static bool fake_read(void *files, Arena *arena, Str path, Str *text) {
  (void)arena;
  for (const char **file = files; *file; file += 2)
    if (str_is(path, file[0])) {
      *text = str_from(file[1]);
      return true;
    }
  return false;
}

static bool fake_exists(void *files, Str path) {
  for (const char **file = files; *file; file += 2)
    if (path_is_within(str_from(*file), path)) return true;
  return false;
}

static SurveyEntryVec fake_list(void *files, Arena *arena, Str folder) {
  SurveyEntryVec entries = {0};
  Map seen = {0};
  for (const char **file = files; *file; file += 2) {
    if (!path_is_within(str_from(*file), folder)) continue;
    Str rest = str_skip(str_from(*file), folder.len + 1), name = str_cut(&rest, '/');
    if (map_add(arena, &seen, name)) VEC_PUSH(arena, &entries, (SurveyEntry){name, rest.len > 0});
  }
  return entries;
}

static BuildSurvey survey_of(Arena *arena, const char **files) {
  return build_survey(arena, &(SurveyDisk){(void *)files, fake_read, fake_exists, fake_list},
                      STR("/p"));
}

static Str command_of(Arena *arena, const BuildSurvey *survey, const char *path) {
  const BuildUnit *unit = map_get(&survey->units, str_from(path));
  if (!unit) return STR("no unit");
  StrBuf out = {arena};
  strbuf_add(&out, unit->is_gpu ? STR("GPU") : STR("host"));
  VEC_EACH (const Str, word, &unit->words) strbuf_format(&out, " %.*s", STR_ARG(*word));
  return strbuf_str(&out);
}

TEST(cmake_is_followed_through_files_functions_and_links) {
  BuildSurvey survey = survey_of(
      arena,
      (const char *[]){
          "/p/CMakeLists.txt",
          "project(p VERSION 2.5 LANGUAGES CXX CUDA)\nset(CMAKE_CXX_STANDARD 14)\n"
          "list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)\ninclude(Tools)\n"
          "if(WIN32 OR (UNIX AND NOT CUDA_VERSION VERSION_GREATER 9))\nadd_definitions(-DWRONG)\n"
          "elseif(CMAKE_SYSTEM_NAME MATCHES \"^(Lin)\")\nadd_definitions(-DON=${CMAKE_MATCH_1})\n"
          "else()\nadd_definitions(-DWRONG)\nendif()\n"
          "add_subdirectory(lib)\nprogram(app SOURCES main.cpp LINKS p::lib)\n"
          "string(APPEND CMAKE_CUDA_FLAGS \" -DLATE\")\n",
          "/p/cmake/Tools.cmake",
          "function(program name)\ncmake_parse_arguments(A \"\" \"\" \"SOURCES;LINKS\" ${ARGN})\n"
          "add_executable(${name} ${A_SOURCES})\ntarget_link_libraries(${name} ${A_LINKS})\n"
          "endfunction()\nmacro(add_to list item)\nlist(APPEND ${list} ${item})\nendmacro()\n",
          "/p/lib/CMakeLists.txt",
          "file(GLOB_RECURSE S *.cu)\nlist(FILTER S EXCLUDE REGEX \"part\")\n"
          "foreach(n A B)\nadd_to(D ${n}=1)\nendforeach()\nadd_library(lib ${S})\n"
          "add_library(p::lib ALIAS lib)\nexecute_process(COMMAND x OUTPUT_VARIABLE RUN)\n"
          "target_include_directories(lib PUBLIC $<BUILD_INTERFACE:inc> PRIVATE own)\n"
          "target_compile_definitions(lib PRIVATE ${D} N=${RUN} PUBLIC "
          "$<$<COMPILE_LANGUAGE:CXX>:HOST>)\n",
          "/p/lib/deep/k.cu", "", "/p/lib/part.cu", "", NULL});
  CHECK_STR(command_of(arena, &survey, "/p/lib/deep/k.cu"),
            "GPU nvcc -std=c++14 -DON=Lin -I/p/lib/inc -I/p/lib/own -DA=1 -DB=1");
  CHECK_STR(command_of(arena, &survey, "/p/main.cpp"),
            "host cc -std=c++14 -DON=Lin -I/p/lib/inc -DHOST");
  CHECK_STR(command_of(arena, &survey, "/p/lib/part.cu"), "no unit");
}

TEST(the_option_that_gives_gpu_code_is_found_whatever_its_name) {
  BuildSurvey cmake = survey_of(
      arena,
      (const char *[]){"/p/CMakeLists.txt",
                       "option(A \"\" OFF)\noption(B \"\" OFF)\nif(A)\nadd_definitions(-DA)\n"
                       "endif()\nif(${B} STREQUAL \"ON\")\nset(CUDA_NVCC_FLAGS -DB)\n"
                       "cuda_add_library(x x.cu OPTIONS -DC)\nendif()\n",
                       NULL});
  CHECK_STR(command_of(arena, &cmake, "/p/x.cu"), "GPU nvcc -DB -DC");
  BuildSurvey make = survey_of(
      arena, (const char *[]){"/p/Makefile",
                              "A=0\nB=no\nifeq ($(A),1)\nF+=-DA\nendif\nifeq ($(B), yes)\nF+=-DB\n"
                              "O=x.o\nendif\nall: $(O)\n.cu.o:\n\tnvcc $(F) -c $<\n",
                              "/p/x.cu", "", NULL});
  CHECK_STR(command_of(arena, &make, "/p/x.cu"), "GPU nvcc -DB -c x.cu");
}

TEST(generated_headers_are_rendered) {
  BuildSurvey survey = survey_of(
      arena, (const char *[]){"/p/CMakeLists.txt",
                              "project(p VERSION 2.5)\nset(YES_ 1)\nconfigure_file(c.h.in g/c.h)\n",
                              "/p/c.h.in",
                              "#cmakedefine YES_ @p_VERSION_MINOR@\n#cmakedefine NO_\n"
                              "# cmakedefine01 NO_\nint a@b = ${PROJECT_VERSION_MAJOR};\n",
                              NULL});
  const Str *text = map_get(&survey.generated, STR("/p/" IMAGINED_BUILD_FOLDER "/g/c.h"));
  CHECK(text);
  CHECK_STR(*text, "#define YES_ 5\n\n#define NO_ 0\nint a@b = 2;\n");
}

TEST(make_is_followed_through_includes_rules_and_recursion) {
  BuildSurvey survey = survey_of(
      arena, (const char *[]){
                 "/p/Makefile",
                 "include flags.mk\nVPATH = src\nS := $(notdir $(wildcard src/*.cu))\n"
                 "all: $(S:%.cu=obj/%.o) host.o\n\t$(MAKE) -C sub\n"
                 "obj/%.o: %.cu\n\t@mkdir -p obj && $(NVCC) $(F) \\\n\t  -c $<\nF += -DLATE\n",
                 "/p/flags.mk",
                 "NVCC ?= nvcc\nF = $(addprefix -I,a b) -DV='\"$(shell git x)\"' -DN=$(shell y)\n"
                 "CXXFLAGS := $(if $(NONE),-DWRONG,-DHOST)\n",
                 "/p/sub/Makefile",
                 "define RULE\n$(1): $(1).cu\n\t$$(NVCC) -D$(1) $$^\nendef\n"
                 "$(foreach p,one,$(eval $(call RULE,$(p))))\n",
                 "/p/src/k.cu", "", "/p/host.cpp", "", "/p/sub/one.cu", "", NULL});
  CHECK_STR(command_of(arena, &survey, "/p/src/k.cu"),
            "GPU nvcc -Ia -Ib -DV=\"0\" -DLATE -c src/k.cu");
  CHECK_STR(command_of(arena, &survey, "/p/host.cpp"), "host g++ -DHOST -c host.cpp");
  CHECK_STR(command_of(arena, &survey, "/p/sub/one.cu"), "GPU nvcc -Done one.cu");
}

TEST(builds_that_never_end_are_cut_short) {
  BuildSurvey survey = survey_of(
      arena, (const char *[]){"/p/CMakeLists.txt",
                              "set(A x)\nmacro(m)\nset(A ${A}${A})\nm()\nm()\nendmacro()\nm()\n"
                              "add_subdirectory(.)\n",
                              "/p/Makefile",
                              "A := x$(A)$(A)\nF = $(call F)$(F)\nx: x\n\t$(F)\n"
                              "include Makefile Makefile\n",
                              NULL});
  CHECK_INT(survey.units.len, 0);
}
// NOLINTEND(bugprone-suspicious-missing-comma)
