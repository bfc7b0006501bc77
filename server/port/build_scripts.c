#include "port/build_scripts.h"

#include "base/lines.h"
#include "base/path.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"
#include "port/cuda_signs.h"

extern const Rule rule_build_script;

static bool is_build_script(Str path, Str text) {
  return str_in(path_name(path), "meson.build configure.in BUILD SConstruct SConscript") ||
         str_in(path_extension(path), "sh bash bat cmd ps1 ac m4 vcxproj vcproj props targets bzl "
                                      "bazel pro pri") ||
         (str_starts_with(text, STR("#!")) &&
          str_ends_with(str_trim(str_cut(&text, '\n')), STR("sh")));
}

/* What to do about a word of a script; empty if it is not CUDA's. */
static Str advice_on(Arena *arena, const Options *options, Str word) {
  Mapping row;
  if (mapping_find(options->mappings, word, &row) && row.kind == MAPPING_LINK)
    return row.hip.len && row.fit != FIT_OTHER_API
               ? str_format(arena, "Link %.*s instead.", STR_ARG(row.hip))
               : STR("ROCm has no such library.");
  const NvccFlag *flag = nvcc_flag_named(flag_name(word), false, NULL);
  if (str_starts_with(word, STR("sm_")) || str_starts_with(word, STR("compute_")) ||
      (flag && nvcc_flag_action(flag) == FLAG_ARCHITECTURE))
    return STR("Name AMD's GPUs instead, as in --offload-arch=gfx90a.");
  if (flag) return STR("hipcc has no such flag.");
  if (str_contains_ignoring_case(word, "nvcc") || str_is(word, "CudaCompile"))
    return STR("Compile with hipcc instead.");
  if (str_ends_with(word, STR(".cu")) && word.len > strlen(".cu"))
    return STR("Compile the file as HIP, with hipcc.");
  return str_contains_ignoring_case(word, "cuda") ? STR("Use ROCm in its place.") : STR("");
}

static bool is_script_word_char(char c) { return is_word_char(c) || c == '-' || c == '.'; }

static void check_line(Arena *arena, const Options *options, BuildScript *script, Range line) {
  Str text = script->text, code = str_trim(str_range(text, line));
  if (is_comment_line(code) || str_starts_with(code, STR("echo ")) ||
      str_starts_with(code, STR("<!--")) || str_contains(code, STR("hipls-ignore")))
    return;
  for (uint32_t at = line.start, end; at < line.end; at = end + 1) {
    for (end = at; end < line.end && is_script_word_char(text.ptr[end]);) end++;
    Str word = str_slice(text, at, end), advice = word.len ? advice_on(arena, options, word) : word;
    if (advice.len == 0) continue;
    Finding *finding = ARENA_NEW(arena, Finding);
    *finding = (Finding){
        {at, end},
        &rule_build_script,
        SEVERITY_WARNING,
        str_format(
            arena,
            "%.*s belongs to the CUDA build, and hipls does not edit this kind of file. %.*s",
            STR_ARG(word), STR_ARG(advice))};
    VEC_PUSH(arena, &script->findings, finding);
    return;
  }
}

BuildScriptVec build_scripts_check(Arena *arena, const FileSet *file_set,
                                   const UnportedVec *files) {
  BuildScriptVec scripts = {0};
  if (!file_set->walked_project) return scripts;
  const Options *options = &project_settings(file_set->walked_project)->options;
  Str code = str_from(rule_build_script.code);
  if (strvec_contains(&options->skipped_rules, code) ||
      (options->only_rules.len && !strvec_contains(&options->only_rules, code)))
    return scripts;
  VEC_EACH (const Unported, file, files) {
    if (file->cause != UNPORTED_UNKNOWN_KIND) continue;
    BuildScript script = {file->path, unread_file_text(arena, file->path)};
    if (!is_build_script(script.path, script.text)) continue;
    for (uint32_t at = 0; at < script.text.len; at = next_line_start(script.text, at))
      check_line(arena, options, &script, (Range){at, line_end(script.text, at)});
    if (script.findings.len) VEC_PUSH(arena, &scripts, script);
  }
  return scripts;
}
