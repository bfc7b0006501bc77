/* Patches and actions, with no process or file. The rules have their own cases in tests/rules. */
#include "engine/actions.h"
#include "engine/choose_fixes.h"
#include "harness.h"

#define RUNTIME "#include <hip/hip_runtime.h>\n"

static const Analysis *analysis_of(Arena *arena, Str text) {
  Options *options = ARENA_NEW(arena, Options);
  *options = options_default(arena);
  return analyze(arena, &(AnalysisInput){STR("test.cu"), source_parse(arena, text), options});
}

static Str ported(Arena *arena, Str text, PortRequest request) {
  Patch patch = patch_port(arena, analysis_of(arena, text), &request);
  return patch_apply(arena, &patch, text);
}

static Str converted(Arena *arena, const char *launch) {
  Str text = str_from(launch);
  const Analysis *analysis = analysis_of(arena, text);
  size_t at = str_find(text, STR("<<<"));
  const Fix *fix = action_convert_launch(arena, analysis, at == STR_NPOS ? 0 : (uint32_t)at);
  if (!fix) return STR("refused");
  Patch patch = patch_fix(arena, analysis, fix);
  return patch_apply(arena, &patch, text);
}

TEST(a_launch_becomes_the_macro) {
  CHECK_STR(converted(arena, "k<<<g, b>>>();"), "hipLaunchKernelGGL(k, g, b, 0, 0);");
  CHECK_STR(
      converted(arena, "a::k<int, f(1, 2)><<<max(1, n >> 8), dim3{1, 2}, 0, s>>>(x, g(y, z));"),
      "hipLaunchKernelGGL(HIP_KERNEL_NAME(a::k<int, f(1, 2)>), max(1, n >> 8), (dim3{1, 2}), 0, s, "
      "x, g(y, z));");
  CHECK_STR(converted(arena, "#define RUN(k, ...) k<<<1, 2>>>(__VA_ARGS__)"),
            "#define RUN(k, ...) hipLaunchKernelGGL(k, 1, 2, 0, 0, ##__VA_ARGS__)");
}

TEST(the_macro_becomes_a_launch) {
  CHECK_STR(converted(arena, "hipLaunchKernelGGL(k, g, b, 0, 0);"), "k<<<g, b>>>();");
  CHECK_STR(
      converted(arena, "hipLaunchKernelGGL(HIP_KERNEL_NAME(k<int, 2>), g, b, 0, s, f(x, y));"),
      "k<int, 2><<<g, b, 0, s>>>(f(x, y));");
  CHECK_STR(converted(arena, "hipLaunchKernelGGL((k<int, 2>), g, b, 16, 0, x);"),
            "k<int, 2><<<g, b, 16>>>(x);");
}

TEST(a_launch_is_not_converted_if_text_would_be_lost) {
  CHECK_STR(converted(arena, "k<<<g, /* why */ b>>>(x);"), "refused");
  CHECK_STR(converted(arena, "k<<<g, b>>>(\n#if A\nx\n#endif\n);"), "refused");
}

TEST(a_rename_inside_a_new_cast_is_made_too) {
  CHECK_STR(ported(arena,
                   STR(RUNTIME "void f() { cudaFuncSetCacheConfig(k<cudaStream_t, 1>, c); }"),
                   (PortRequest){0}),
            RUNTIME "void f() { hipFuncSetCacheConfig((const void *)(k<hipStream_t, 1>), c); }");
}

TEST(a_port_can_be_held_to_a_range_or_a_name) {
  Str text = STR(RUNTIME "cudaStream_t a; cudaEvent_t b; cudaStream_t c;");
  Range last = {(uint32_t)text.len - 6, (uint32_t)text.len};
  CHECK_STR(ported(arena, text, (PortRequest){.within = &last}),
            RUNTIME "cudaStream_t a; cudaEvent_t b; hipStream_t c;");
  CHECK_STR(ported(arena, text, (PortRequest){.subject = STR("cudaStream_t")}),
            RUNTIME "hipStream_t a; cudaEvent_t b; hipStream_t c;");
}

TEST(new_lines_take_the_line_ends_of_the_file) {
  CHECK_STR(
      ported(arena, STR("\xEF\xBB\xBF#include <stdio.h>\r\n__global__ void k() {}"),
             (PortRequest){0}),
      "\xEF\xBB\xBF#include <hip/hip_runtime.h>\r\n#include <stdio.h>\r\n__global__ void k() {}");
}

TEST(positions_are_carried_between_the_two_texts) {
  Str text = STR("cudaStream_t first; cudaEvent_t second;");
  Patch patch = patch_port(arena, analysis_of(arena, text), &(PortRequest){0});
  Str after = patch_apply(arena, &patch, text);
  PositionMap map = position_map(arena, &patch);
  uint32_t was = (uint32_t)str_find(text, STR("second")),
           is = (uint32_t)str_find(after, STR("second"));
  CHECK(was != is);
  CHECK_INT(position_to_ported(&map, was), is);
  CHECK_INT(position_to_original(&map, is), was);
}

TEST(a_silenced_finding_is_gone) {
  Str text = STR(RUNTIME "  cudaStream_t stream;\n");
  const Analysis *analysis = analysis_of(arena, text);
  CHECK(analysis->findings.len == 1);
  Patch patch =
      patch_fix(arena, analysis, action_silence(arena, analysis, analysis->findings.items[0]));
  Str silenced = patch_apply(arena, &patch, text);
  CHECK_STR(silenced, RUNTIME "  // hipls-ignore: cuda-api\n  cudaStream_t stream;\n");
  CHECK_INT(analysis_of(arena, silenced)->findings.len, 0);
}
