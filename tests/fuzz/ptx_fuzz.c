/* Reads any bytes as a CUDA file, and as the PTX of one statement, and checks what always holds. */
#include "fuzz.h"

#include "rules/ptx/macro_text.h"

static Str port(Arena *arena, Str text) {
  Options options = options_default(arena);
  VEC_PUSH(arena, &options.only_rules, STR("inline-ptx"));
  const Analysis *analysis =
      analyze(arena, &(AnalysisInput){STR("/fuzz.cu"), source_parse(arena, text), &options});
  VEC_EACH (Finding *const, finding, &analysis->findings) require_sound_finding(*finding, text);
  Patch patch = patch_port(arena, analysis, &(PortRequest){.with_review = true});
  return apply_checked(arena, &patch, text);
}

static void try_as_ptx(Arena *arena, Str text) {
  Str literal = str_replace_all(arena, quoted(arena, text), STR("\n"), STR("\\n"));
  literal = str_replace_all(arena, literal, STR("\r"), STR("\\r"));
  Str statement =
      str_format(arena,
                 "  asm(%s : \"=r\"(a), \"+l\"(*p++), \"=f\"(x) : \"r\"(b), \"h\"(h), \"d\"(d), "
                 "\"l\"(p), \"n\"(3));\n",
                 literal.ptr);
  Str once = port(arena, str_format(arena, "__device__ void f(int a, int b) {\n%s  a++;%s}\n",
                                    statement.ptr, statement.ptr));
  require_same("porting twice equals porting once", once, port(arena, once));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena arena = {0};
  Str text = {(const char *)data, size};
  port(&arena, text);
  try_as_ptx(&arena, text);
  arena_release(&arena);
  return 0;
}
