/* The codes of the findings that come from the compiler. server/compiler reports them. */
#include "edits/rule.h"

const Rule rule_hip_compile = {.code = "hip-compile"};
const Rule rule_missing_header = {.code = "missing-header"};
const Rule rule_missing_define = {.code = "missing-define"};
const Rule rule_macro_clash = {.code = "macro-clash"};
const Rule rule_shadowed_header = {.code = "shadowed-header"};
const Rule rule_void_pointer = {.code = "void-pointer"};
const Rule rule_old_template = {.code = "old-template"};
const Rule rule_merged_names = {.code = "merged-names"};
const Rule rule_missing_overload = {.code = "missing-overload"};
const Rule rule_char_vector = {.code = "char-vector"};
const Rule rule_device_pointer = {.code = "device-pointer"};
const Rule rule_texture_handle = {.code = "texture-handle"};
const Rule rule_fft_handle = {.code = "fft-handle"};
const Rule rule_narrowed_mask = {.code = "narrowed-mask"};
const Rule rule_missing_return = {.code = "missing-return"};
const Rule rule_unset_local = {.code = "unset-local"};
const Rule rule_dead_reference = {.code = "dead-reference"};
const Rule rule_changed_overload = {.code = "changed-overload"};
const Rule rule_changed_type = {.code = "changed-type"};
const Rule rule_changed_constant = {.code = "changed-constant"};
const Rule rule_changed_branch = {.code = "changed-branch"};
const Rule rule_compile_flags = {.code = "compile-flags"};
const Rule rule_parse_limit = {.code = "parse-limit"};
