/* Which texts are skipped unparsed. tests/fuzz/rules_fuzz.c holds the rules to it. */
#include "engine/analysis.h"
#include "engine/prefilter.h"
#include "engine/registry.h"
#include "harness.h"
#include "syntax/words.h"

/* In the tail that is read byte by byte, and across the edge of a block. */
static int plain_count(Arena *arena, const char *text) {
  Options options = options_default(arena);
  int count = 0;
  for (int before = 0; before <= 1016; before += 508) {
    Str padded = str_format(arena, "%*s%s%*s", before, "", text, before, "");
    count += prefilter_is_plain(arena, STR("a.cpp"), padded, &options, &(MentionVec){0});
  }
  return count;
}

TEST(ordinary_code_is_plain) {
  static const char *const TEXTS[] = {
      "",
      "int customer, cube, cumulative, CURSOR, nothing, library;",
      "int current = cursor << 2, ownership = 0x1cu;",
      "/* Based on CUDA code. */ // cudaMalloc\nint half_way;",
      "#ifndef __TABLE_H__\n#define __TABLE_H__\n#ifdef __cplusplus\n#endif\n#endif",
      "#define TWICE(x) \\\n  (2 * (x))",
      "int n = 1'000; /* float3 */ char c = '\"'; /* float3 */",
  };
  for (size_t i = 0; i < COUNT_OF(TEXTS); i++) CHECK_INT(plain_count(arena, TEXTS[i]), 3);
}

TEST(any_sign_of_a_gpu_counts) {
  static const char *const TEXTS[] = {
      "float3 a;",
      "\302\240float3 a;",
      "cudaNoTableHasThis();",
      "hipFree(p);",
      "k<<<1, 1>>>();",
      "k<< <1, 1>> >();",
      "k<</**/<1, 1>>>();",
      "flo\\\nat3 a;",
      "asm(\"exit;\");",
      "#ifdef USE_ROCM",
      "#ifdef __DRIVER_TYPES_H__",
      "#include <vector_types.h>",
      "#include /**/ <mma.h>",
      "#include \"optix.h\"",
      "dlopen(\"libcuda.so\", 0);",
      "// hipls-review: look",
      "puts(\"/*\"); float3 a;",
      "puts(R\"(\"/*)\"); float3 a;",
      "int n = 1'0; char c = '\"'; puts(\"//\"); float3 a;",
      "#define CALL(f) cu##f",
  };
  for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
    if (plain_count(arena, TEXTS[i])) test_fail(__FILE__, __LINE__, "skipped: %s", TEXTS[i]);
}

TEST(each_trigger_of_a_rule_counts) {
  size_t count = 0;
  for (size_t i = 0; i < rule_count(); i++) {
    for (Str rest = str_from(rule_at(i)->trigger_words); rest.len; count++) {
      Str word = str_cut(&rest, ' ');
      CHECK_INT(plain_count(arena, str_format(arena, "%.*s x;", STR_ARG(word)).ptr), 0);
      CHECK_INT(plain_count(arena, str_format(arena, "x%.*s x;", STR_ARG(word)).ptr), 3);
    }
    for (Str rest = str_from(rule_at(i)->trigger_stems); rest.len; count++) {
      Str stem = str_cut(&rest, ' ');
      CHECK_INT(plain_count(arena, str_format(arena, "int use_%.*sX;", STR_ARG(stem)).ptr), 0);
    }
  }
  CHECK(count > 0);
}

/* A new rule that lacks its trigger fails here, if its example shows the word. */
TEST(no_plain_line_of_a_rule_page_has_a_finding) {
  Options options = options_default(arena);
  for (size_t i = 0; i < RULE_PAGE_COUNT; i++)
    for (Str rest = str_from(RULE_PAGES[i].markdown); rest.len;) {
      Str line = str_cut(&rest, '\n');
      if (!prefilter_is_plain(arena, STR("a.cpp"), line, &options, &(MentionVec){0})) continue;
      AnalysisInput input = {STR("a.cpp"), source_parse(arena, line), &options};
      if (analyze(arena, &input)->findings.len)
        test_fail(__FILE__, __LINE__, "skipped, but has a finding: %.*s", STR_ARG(line));
    }
}

TEST(no_name_of_the_tables_is_plain) {
  Options options = options_default(arena);
  MappingVec rows = mapping_all(arena, NULL, options.rocm);
  CHECK(rows.len > 10000);
  VEC_EACH (const Mapping, row, &rows) {
    if (row->kind == MAPPING_LINK) continue;
    Str text = row->kind == MAPPING_HEADER
                   ? str_format(arena, "#include <%.*s>", STR_ARG(row->cuda))
                   : row->cuda;
    if (prefilter_is_plain(arena, STR("a.c"), text, &options, &(MentionVec){0}))
      test_fail(__FILE__, __LINE__, "skipped: %.*s", STR_ARG(text));
  }
}

TEST(the_includes_of_a_plain_text_are_listed) {
  Options options = options_default(arena);
  MentionVec includes = {0};
  Str text = STR("#include <vector>\n# include \"a/b.h\"\n// #include <c.h>\n");
  CHECK(prefilter_is_plain(arena, STR("a.h"), text, &options, &includes));
  CHECK_INT(includes.len, 2);
  CHECK_STR(includes.items[1].name, "a/b.h");
  CHECK(includes.items[1].is_quoted && !includes.items[0].is_quoted);
  CHECK(!prefilter_is_plain(arena, STR("a.cu"), text, &options, &includes));
}

TEST(all_words_are_found_wherever_the_blocks_end) {
  for (int before = 0; before < 130; before++) {
    Str text = str_format(arena, "%*sab x /* c_1 */ de$fg\xC2\xA0hi \"0x1\" last", before, "");
    RangeVec words = words_all(arena, text);
    Str joined = STR("");
    VEC_EACH (const Range, word, &words)
      joined = str_format(arena, "%s%.*s,", joined.ptr, STR_ARG(str_range(text, *word)));
    CHECK_STR(joined, "ab,c_1,de,fg,hi,0x1,last,");
  }
  CHECK_INT(words_all(arena, STR("")).len, 0);
}
