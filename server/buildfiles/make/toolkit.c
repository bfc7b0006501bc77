/* The toolkit's folder in a Makefile, and the flags that files of the host's compiler need. */
#include "base/path.h"
#include "buildfiles/make/make.h"

#define HOST_FLAGS "HIP_CPPFLAGS"

static void require_root(Makefile *self, Fix *fix) {
  if (!make_assigns(self, STR("ROCM_PATH")))
    script_add_before(self->script, fix, self->script->statements.items,
                      STR("ROCM_PATH ?= /opt/rocm"));
}

static void require_host_flags(Makefile *self, Fix *fix) {
  require_root(self, fix);
  if (!make_assigns(self, STR(HOST_FLAGS)))
    script_add_before(self->script, fix, self->script->statements.items,
                      STR(HOST_FLAGS
                          " ?= $(shell HIP_PLATFORM=amd $(ROCM_PATH)/bin/hipconfig --cpp_config "
                          "2>/dev/null || \\\n"
                          "                  echo -D__HIP_PLATFORM_AMD__ -I$(ROCM_PATH)/include)"));
}

void make_check_header_flag(Makefile *self, const WordVec *words, size_t index) {
  Script *script = self->script;
  const Word *word = &words->items[index];
  Str text = word_text(script, word);
  uint32_t length = str_starts_with(text, STR("-isystem")) ? 8
                    : str_starts_with(text, STR("-I"))     ? 2
                                                           : 0;
  size_t count = length == text.len ? 2 : 1;
  if (length == 0 || index + count > words->len || script->claimed[word->range.start]) return;
  Word path = word[count - 1];
  if (count == 1) path.range.start += length;
  if (path.range.end - path.range.start > 2 && script->text.ptr[path.range.start] == '"' &&
      script->text.ptr[path.range.end - 1] == '"')
    path.range = (Range){path.range.start + 1, path.range.end - 1};
  if (!(make_word_content(self, &path) & HOLDS_HEADERS)) return;
  Range range = {word->removal.start, word[count - 1].removal.end};
  Finding *finding =
      script_report(script, &rule_build_host_flags, SEVERITY_ERROR, range,
                    "To read HIP's headers, the host compiler needs their folder and the macro "
                    "__HIP_PLATFORM_AMD__. Use the flags that `hipconfig --cpp_config` prints.");
  Fix *fix = script_fix(script, finding, STR("Use the flags of hipconfig --cpp_config"), STR(""));
  fix_replace(script->arena, fix, range, STR("$(" HOST_FLAGS ")"));
  require_host_flags(self, fix);
}

bool make_check_toolkit_assignment(Makefile *self, const MakeLine *line) {
  Script *script = self->script;
  Str name = script_text(script, line->name), value = script_text(script, line->value);
  if (line->kind != LINE_ASSIGNMENT || !is_toolkit_variable(name)) return false;
  /* No ported line reads it, so it can stay for the NVIDIA build. */
  if (script->cx->options->header_style) return true;
  if (value.len > 2 && value.ptr[0] == '"') value = str_slice(value, 1, value.len - 1);
  size_t length = toolkit_root_length(value, 0);
  if (length == 0 || length + 1 < value.len) return false;
  Finding *finding = script_report(script, &rule_build_path, SEVERITY_INFORMATION, line->name,
                                   "A HIP build uses ROCM_PATH in place of %.*s.", STR_ARG(name));
  Fix *fix = script_fix(script, finding, STR("Replace with ROCM_PATH"), STR(""));
  fix_delete(script->arena, fix, script->text, script->current->range);
  require_root(self, fix);
  return true;
}

static void check_reference(Makefile *self, const MakeLine *line, Range name_range) {
  Script *script = self->script;
  Str name = script_text(script, name_range);
  bool is_reference = name_range.start >= 2 && script->text.ptr[name_range.start - 2] == '$' &&
                      name_range.end < line->value.end &&
                      strchr(")}", script->text.ptr[name_range.end]);
  if (line->kind == LINE_CONDITION && script->cx->options->header_style) return;
  if (is_toolkit_variable(name) ||
      (str_in(name, "CUDA_DIR CUDADIR CUDAPATH") && !make_assigns(self, name))) {
    if (!is_reference && line->kind != LINE_CONDITION) return;
    Fix *fix = script_rename(script, &rule_build_path, name_range, STR("ROCM_PATH"));
    if (is_reference) port_path_below_root(script, fix, name_range.end + 1, line->value.end);
    require_root(self, fix);
    return;
  }
  Range after = {name_range.end + 1, line->value.end};
  if (!is_reference || !(make_variable_content(self, name) & HOLDS_TOOLKIT)) return;
  Str rest = script_text(script, after);
  size_t slashes = str_starts_with(rest, STR("/"));
  if (!str_starts_with(str_skip(rest, slashes), STR("lib64")) &&
      !str_starts_with(rest, STR("/targets/")) && !str_starts_with(rest, STR("/lib/stubs")))
    return;
  Range below = after, range = script_next_name(script, &below);
  script->cx->rule = &rule_build_path;
  Finding *finding =
      report(script->cx, SEVERITY_INFORMATION, range,
             "ROCm has no such folder. Use lib for its libraries, and include for its headers.");
  Fix *fix = script_fix(script, finding, STR("Use ROCm's folder"), STR(""));
  if (slashes)
    port_path_below_root(script, fix, after.start, after.end);
  else
    fix_replace(script->arena, fix, range, STR("lib"));
}

void make_check_toolkit(Makefile *self, const MakeLine *line) {
  Script *script = self->script;
  bool defines_root =
      line->kind == LINE_ASSIGNMENT && str_is(script_text(script, line->name), "ROCM_PATH");
  FixVec fixes = check_toolkit_paths(script, line->value,
                                     defines_root ? STR("/opt/rocm") : STR("$(ROCM_PATH)"));
  VEC_EACH (Fix *const, fix, &fixes) require_root(self, *fix);
  for (Range rest = line->value; rest.start < rest.end && !defines_root;) {
    Range name = script_next_name(script, &rest);
    if (name.start < name.end && !script->claimed[name.start]) check_reference(self, line, name);
  }
}

static bool includes_gpu_header(Script *script, Arena *scratch, Str text) {
  if (!str_contains(text, STR("cu")) && !str_contains(text, STR("hip"))) return false;
  const Source *source = source_parse(scratch, text);
  VEC_EACH (const Directive, directive, &source->directives) {
    Str header =
        directive->kind == DIRECTIVE_INCLUDE ? directive_header(source, directive) : STR("");
    const Mapping *row = header.len ? find_row(scratch, script->cx->options, header) : NULL;
    if ((row && row->kind == MAPPING_HEADER) || (header.len && is_hip_header(header))) return true;
  }
  return false;
}

static bool host_files_use_gpu(Script *script) {
  const BuildTree *tree = script->tree;
  StrVec paths = tree->source_paths(tree->self);
  Arena scratch = {0};
  bool do_so = false;
  Str folder = path_folder(script->cx->path);
  for (size_t i = VEC_COUNT_BELOW(&paths, &folder, compare_strs);
       i < paths.len && str_starts_with(paths.items[i], folder) && !do_so; i++) {
    arena_reset(&scratch);
    Str path = paths.items[i], text;
    FileKind kind = file_kind(path);
    do_so = (kind == FILE_HOST_UNIT || kind == FILE_HEADER) && path_is_within(path, folder) &&
            tree->read(tree->self, &scratch, path, &text) &&
            includes_gpu_header(script, &scratch, text);
  }
  arena_release(&scratch);
  return do_so;
}

/* The word that names the host's compiler, if the recipe has it compile something. */
static const Word *host_compiler_in(Makefile *self, const MakeLine *line) {
  WordVec words = make_split(self->script, line->value);
  if (line->kind != LINE_RECIPE || words.len == 0) return NULL;
  Str first = make_without_echo_switch(word_text(self->script, words.items));
  unsigned content = 0;
  bool has_source = false;
  VEC_EACH (const Word, word, &words) {
    content |= make_word_content(self, word);
    has_source |= (make_input_content(self, word) & HOLDS_SOURCE) != 0;
  }
  bool is_host = str_in(make_referenced_variable(first), "CC CXX CPP GCC GXX MPICC MPICXX") ||
                 str_in(first, "cc c++ gcc g++ clang clang++ mpicc mpicxx mpic++");
  return is_host && !(content & HOLDS_COMPILER) && (has_source || (content & HOLDS_NO_LINK))
             ? words.items
             : NULL;
}

void make_check_host_compiles(Makefile *self) {
  Script *script = self->script;
  bool uses_cuda = false, is_tree_read = false;
  VEC_EACH (Finding *const, finding, &script->cx->findings) {
    if ((*finding)->rule == &rule_build_host_flags) return;
    uses_cuda |= (*finding)->fixes.len > 0;
  }
  if (!uses_cuda || !script->tree || str_contains(script->text, STR("__HIP_PLATFORM_AMD__")) ||
      str_contains(script->text, STR("cpp_config")) || str_contains(script->text, STR(HOST_FLAGS)))
    return;
  for (size_t i = 0; i < self->lines->len; i++) {
    script->current = &script->statements.items[i];
    if (self->lines->items[i].kind == LINE_RULE) self->rule = script->current;
    const Word *compiler = host_compiler_in(self, &self->lines->items[i]);
    if (!compiler || script->current->vendor == VENDOR_NVIDIA) continue;
    if (!is_tree_read && !host_files_use_gpu(script)) return;
    is_tree_read = true;
    Finding *finding =
        script_report(script, &rule_build_host_flags, SEVERITY_ERROR, compiler->removal,
                      "To read HIP's headers, the host compiler needs their folder and the macro "
                      "__HIP_PLATFORM_AMD__. Add the flags that `hipconfig --cpp_config` prints.");
    Fix *fix = script_fix(script, finding, STR("Add the flags of hipconfig --cpp_config"), STR(""));
    fix_wrap(script->arena, fix, compiler->removal, STR("$0 $$(" HOST_FLAGS ")"));
    require_host_flags(self, fix);
  }
}
