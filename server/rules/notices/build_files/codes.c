/* The codes of the rules for build files. Their checks are in server/buildfiles. */
#include "edits/rule.h"

const Rule rule_build_language = {.code = "build-language"};
const Rule rule_build_compiler = {.code = "build-compiler"};
const Rule rule_build_arch = {.code = "build-arch"};
const Rule rule_build_arch_macro = {.code = "build-arch-macro"};
const Rule rule_build_flag = {.code = "build-flag"};
const Rule rule_build_standard = {.code = "build-standard"};
const Rule rule_build_library = {.code = "build-library"};
const Rule rule_build_path = {.code = "build-path"};
const Rule rule_build_host_flags = {.code = "build-host-flags"};
const Rule rule_build_script = {.code = "build-script"};
