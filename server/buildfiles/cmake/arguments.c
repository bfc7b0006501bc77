/* The flags, libraries, programs and paths among a command's arguments. */
#include "buildfiles/cmake/checks.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"

typedef struct {
  CMake *cmake;
  Script *script;
  WordVec words;
  size_t expression_depth; /* an unquoted $<…> may span several arguments */
} Splitter;

/* Past the colon of the $<…: at `at`, or past the whole of one that has none. */
static uint32_t skip_expression_head(Splitter *self, uint32_t at, uint32_t end) {
  const char *text = self->script->text.ptr;
  for (size_t depth = 0; at < end; at++) {
    depth += text[at] == '<';
    if (text[at] == '>' && --depth == 0) return at + 1;
    if (text[at] == ':' && depth == 1) {
      self->expression_depth++;
      return at + 1;
    }
  }
  return end;
}

/* Of an escape at `at` that keeps the next byte from ending a word or a quote; else 0. */
static uint32_t escape_length(Str text, uint32_t at, LiteralKind literal) {
  Str rest = str_skip(text, at);
  if (literal == LITERAL_CMAKE_UNQUOTED && str_starts_with(rest, STR("\\ "))) return 2;
  if (literal == LITERAL_VERBATIM) return str_starts_with(rest, STR("\\\"")) ? 2 : 0;
  /* CMake turns two backslashes into one for the shell. */
  if (!str_starts_with(rest, STR("\\\\")) || rest.len == 2) return 0;
  return rest.ptr[2] == '\\' && rest.len > 3 ? 4 : rest.ptr[2] == ' ' ? 3 : 2;
}

static uint32_t word_end(const Splitter *self, uint32_t at, uint32_t end, LiteralKind literal) {
  const char *text = self->script->text.ptr;
  size_t depth = 0;
  for (char quote = 0; at < end; at++) {
    char c = text[at];
    if (c > '>' && c != '\\') continue;
    uint32_t escape = escape_length(str_slice(self->script->text, 0, end), at, literal);
    if (escape) {
      at += escape - 1;
      continue;
    }
    if (c == '"' || c == '\'') quote = (char)(quote == c ? 0 : quote ? quote : c);
    if (quote) continue;
    if (c == '\\' && at + 1 < end && is_line_end(text[at + 1])) break;
    if (c == '<' && at && text[at - 1] == '$')
      depth++;
    else if (c == '>' && depth)
      depth--;
    else if (!depth && (is_space(c) || c == ';' || (c == '>' && self->expression_depth)))
      break;
  }
  return at;
}

static bool is_flag_string(const CMake *cmake, size_t index) {
  Str variable = written_variable(cmake, NULL);
  return command_is(cmake, "string") || (variable_traits(cmake, variable) & VARIABLE_IS_STRING) ||
         (str_starts_with(variable, STR("CMAKE_")) && str_contains(variable, STR("_FLAGS"))) ||
         (index > 0 && str_in(argument_text(cmake, index - 1), "COMPILE_FLAGS LINK_FLAGS"));
}

/* As in -Xcompiler "-a -b". */
static bool is_value_of_flag(const CMake *cmake, size_t index) {
  Str before = index ? argument_text(cmake, index - 1) : STR("");
  bool is_for_nvcc = str_is(before, "-Xlinker") && command_is_for_nvcc(cmake);
  const NvccFlag *flag = nvcc_flag_named(flag_name(before), is_for_nvcc, NULL);
  return flag && flag->values && !str_contains(before, STR("="));
}

/* As in "-Xcompiler=-a -b", which these commands pass as one argument. */
static bool has_blanks_in_value(const CMake *cmake, Str rest) {
  if (!command_is(cmake, "target_compile_options add_compile_options target_link_options "
                         "add_link_options set list"))
    return false;
  Str flag = str_cut(&rest, '=');
  const NvccFlag *row = rest.len ? nvcc_flag_named(flag_name(flag), true, NULL) : NULL;
  return row &&
         (nvcc_flag_action(row) == FLAG_FOR_HOST || nvcc_flag_action(row) == FLAG_FOR_LINKER);
}

static void split_argument(Splitter *self, size_t index) {
  const Argument *argument = &self->cmake->command->arguments.items[index];
  const char *text = self->script->text.ptr;
  Str whole = argument_text(self->cmake, index);
  size_t first = self->words.len, depth = self->expression_depth;
  bool is_quoted = argument_is_quoted(argument), is_string = is_flag_string(self->cmake, index);
  bool has_blanks =
      is_quoted && (is_string || str_contains(whole, STR("SHELL:")) ||
                    (str_contains(whole, STR(" ")) && !str_contains(whole, STR(";"))));
  bool is_one_word = is_quoted && whole.len && is_value_of_flag(self->cmake, index);
  LiteralKind literal = argument_literal(self->script, argument);
  bool is_shell_text = is_string || str_contains(whole, STR("SHELL:"));
  for (uint32_t at = argument->inner.start, end = argument->inner.end; at < end;) {
    Str rest = script_text(self->script, (Range){at, end});
    uint32_t next = is_one_word ? end : word_end(self, at, end, literal);
    if (is_quoted && !is_shell_text && has_blanks_in_value(self->cmake, rest)) {
      has_blanks = false;
      while (next < end && is_blank(text[next])) next = word_end(self, next + 1, end, literal);
    }
    if (!is_one_word && str_starts_with(rest, STR("$<"))) {
      at = skip_expression_head(self, at, end);
    } else if (!is_one_word && str_starts_with(rest, STR("SHELL:"))) {
      at += (uint32_t)strlen("SHELL:");
    } else if (next == at) {
      self->expression_depth -= text[at++] == '>' && self->expression_depth;
    } else {
      Str separator = has_blanks || (!is_quoted && !self->expression_depth) ? STR(" ") : STR(";");
      bool is_first = !is_space(text[at - 1]) && text[at - 1] != ';';
      VEC_PUSH(self->script->arena, &self->words,
               (Word){{at, next},
                      {at, next},
                      separator,
                      is_first,
                      .literal = literal,
                      .is_shell_text = is_shell_text});
      at = next;
    }
  }
  /* Several words between blanks in one argument can only be meant for a shell. */
  for (size_t i = first; has_blanks && self->words.len > first + 1 && i < self->words.len; i++)
    self->words.items[i].is_shell_text = true;
  if (self->words.len != first + 1 || depth || self->expression_depth) return;
  Word *word = VEC_LAST(&self->words);
  bool is_bare = word_text(self->script, word).len == whole.len;
  /* A property or a cached variable must keep its one value. */
  bool must_stay = command_is(self->cmake, "set_target_properties set_source_files_properties") ||
                   str_is(argument_text(self->cmake, index + 1), "CACHE");
  if (!must_stay) {
    word->removal = argument->range;
    word->is_first = index == 0;
  }
  if (is_bare && is_quoted && !is_string && !must_stay && text[argument->range.start] == '"')
    word->separator = STR("\" \"");
  if (is_bare && !is_quoted && (is_string || must_stay)) {
    word->needs_quotes = true;
    word->separator = is_string ? STR(" ") : STR(";");
  }
}

static bool is_prose(const CMake *cmake, size_t index) {
  return (index > 0 && str_in(argument_text(cmake, index - 1), "COMMENT DOC DESCRIPTION")) ||
         (index > 1 && str_is(argument_text(cmake, index - 2), "CACHE"));
}

/* These match against their arguments, or print them. */
static bool holds_no_flags(const CMake *self) {
  if (command_is(self, "string list"))
    return written_variable(self, NULL).len == 0 && !str_is(argument_text(self, 0), "INSERT");
  if (command_is(self, "file")) return written_variable(self, NULL).len == 0;
  return self->script->current->role != ROLE_PLAIN ||
         command_is(self, "message option cmake_dependent_option project add_subdirectory include "
                          "mark_as_advanced "
                          "check_compiler_flag check_cxx_compiler_flag");
}

/* A command that only adds flags goes with the last of them. */
static void mark_added_words(const CMake *self, WordVec *words) {
  size_t first = 0;
  Str variable = written_variable(self, &first);
  bool appends = first == 2 || command_is(self, "target_compile_options target_link_options") ||
                 (words->len > 2 && variable.len &&
                  str_eq(referenced_variable(word_text(self->script, &words->items[1])), variable));
  if (!appends && !command_is(self, "add_compile_options add_definitions")) return;
  first = appends ? 2 : 0;
  if (first < words->len) words->items[first].all_count = words->len - first;
}

/* FindCUDA's ${CUDA_CUBLAS_LIBRARIES} gives "cublas". */
static Str library_of_variable(const CMake *self, Str name) {
  if (!str_starts_with(name, STR("CUDA_")) || (variable_traits(self, name) & VARIABLE_IS_SET))
    return STR("");
  if (str_is(name, "CUDA_LIBRARIES")) return STR("cudart");
  size_t end = str_find(name, STR("_LIBRAR"));
  if (end == STR_NPOS || !str_in(str_skip(name, end), "_LIBRARY _LIBRARIES")) return STR("");
  Str library = str_slice(name, strlen("CUDA_"), end);
  if (library.len && is_lower(library.ptr[0])) return library;
  return str_lower(self->script->arena, library);
}

static void check_libraries(CMake *self, const WordVec *words) {
  Script *script = self->script;
  bool finds = command_is(self, "find_library");
  bool links = command_is(self, "target_link_libraries link_libraries") ||
               name_has_part(written_variable(self, NULL), "lib libs libraries");
  Map linked = {0};
  for (size_t i = 0; i < words->len; i++) {
    const Word *word = &words->items[i];
    Str text = word_text(script, word), name = library_of_variable(self, referenced_variable(text));
    bool is_target = str_starts_with(text, STR("CUDA::")) && !map_get(&self->own_targets, text);
    if (str_in(text, "PUBLIC PRIVATE INTERFACE PATHS HINTS PATH_SUFFIXES") || word->is_first)
      linked = (Map){0};
    finds &= !str_in(text, "PATHS HINTS PATH_SUFFIXES");
    if (is_target)
      name = str_skip(text, strlen("CUDA::"));
    else if (links && str_starts_with(text, STR("-l")))
      name = str_skip(text, 2);
    else if (name.len == 0 && (links || finds) && (i > 0 || command_is(self, "link_libraries")) &&
             (finds || !map_get(&self->own_targets, text)))
      name = text;
    if (name.len == 0 || script->claimed[word->range.start]) continue;
    if (str_in(name, "cuda_driver toolkit") && name.ptr != text.ptr) name = STR("cuda");
    if (str_is(name, "nvml") && is_target) name = STR("nvidia-ml");
    if (str_is(name, "nvtx3") && is_target) name = STR("nvToolsExt");
    const Mapping *row = library_row(script, name);
    if (row)
      check_library(script, word, row, finds ? "" : NULL, &linked);
    else if (is_target)
      script_report(
          script, &rule_build_library, SEVERITY_ERROR, word->range,
          "ROCm has no equivalent of %.*s. Remove it, and port the code that uses it by hand.",
          STR_ARG(text));
  }
}

static void check_definitions(CMake *self, const WordVec *words) {
  bool defines = command_is(self, "target_compile_definitions add_compile_definitions") ||
                 name_has_part(written_variable(self, NULL), "definitions defines defs");
  for (size_t i = 0; defines && i < words->len; i++)
    check_definition(self->script, words->items[i].range);
}

static Str adapt_variable(const void *cmake, Str reference) {
  return variable_traits(cmake, referenced_variable(reference)) & VARIABLE_IS_JOINED ? STR("")
                                                                                     : reference;
}

static bool runs_other_tool(const CMake *self) {
  if (!command_is(self, "execute_process add_custom_command add_custom_target add_test"))
    return false;
  size_t first = find_argument(self, 0, "COMMAND"), count = self->command->arguments.len;
  return names_other_nvidia_tool(argument_text(self, first + 1)) &&
         find_argument(self, first + 1, "COMMAND") >= count;
}

/* Any command that is not known to take flags may be one of the project's. */
static bool is_function_call(const CMake *self) {
  Str name = self->command->name;
  return !command_is(self, "set list string foreach execute_process try_compile try_run") &&
         !str_starts_with(name, STR("target_")) && !str_starts_with(name, STR("add_")) &&
         !str_starts_with(name, STR("set_")) && !str_starts_with(name, STR("cuda_"));
}

void cmake_check_words(CMake *self) {
  Script *script = self->script;
  if (holds_no_flags(self) || script->claimed[script->current->range.end - 1]) return;
  Splitter splitter = {self, script};
  bool is_all_words = true;
  for (size_t i = 0; i < self->command->arguments.len; i++) {
    bool is_nvidias = self->command->names_toolkit &&
                      str_contains(argument_text(self, i), STR("$<CUDA_COMPILER_ID:NVIDIA>"));
    size_t before = splitter.words.len;
    if (!is_prose(self, i) && !is_nvidias) split_argument(&splitter, i);
    is_all_words &= splitter.words.len > before;
  }
  WordVec *words = &splitter.words;
  if (is_all_words) mark_added_words(self, words);
  check_libraries(self, words);
  Str text = script_text(script, script->current->range);
  bool has_flags = str_find_char(text, '-') != STR_NPOS || str_find_char(text, '=') != STR_NPOS;
  if (has_flags && !runs_other_tool(self))
    check_flags(script, words,
                &(FlagContext){command_is_for_nvcc(self), adapt_variable, self,
                               .is_passed_to_function = is_function_call(self)});
  check_definitions(self, words);
  bool runs = command_is(
      self, "find_program execute_process add_custom_command add_custom_target add_test");
  /* A hint for finding CUDA is never read in a HIP build. */
  Str variable = written_variable(self, NULL);
  if (str_is(variable, "CUDAToolkit_ROOT") || (!runs && str_find_char(text, '/') == STR_NPOS))
    return;
  for (size_t i = 0; i < words->len; i++) {
    const Word *word = &words->items[i];
    if (i > 0 && (runs || str_contains(word_text(script, word), STR("bin/"))))
      check_program(script, word);
    check_library_file(script, word);
    FixVec fixes = check_toolkit_paths(script, word->range, STR("/opt/rocm"));
    if (fixes.len && str_contains(word_text(script, word), STR("/include")))
      require_platform_macro(self, fixes.items[0]);
  }
}
