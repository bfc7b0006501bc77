#include "project/toolchain/compile_flags.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "base/utf8.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"
#include "project/files/encoding.h"
#include "project/files/files.h"

enum { MOST_RESPONSE_FILES = 32 };

/* Next to a flag, a no-break space was pasted from a web page. Else it is a part of some name. */
static Str with_plain_spaces(Arena *arena, Str text) {
  if (!str_contains(text, STR(NO_BREAK_SPACE))) return text;
  bool is_pasted = str_contains(text, STR(NO_BREAK_SPACE "-")) ||
                   str_contains(text, STR("-I" NO_BREAK_SPACE)) ||
                   str_contains(text, STR("-D" NO_BREAK_SPACE));
  return is_pasted ? str_replace_all(arena, text, STR(NO_BREAK_SPACE), STR(" ")) : text;
}

const char *flag_file_read(Arena *arena, Str path, Str *text) {
  int err = file_read_text(arena, path, text);
  if (err < 0) return file_error_text(err);
  const char *refusal = encoding_refusal(*text);
  *text = with_plain_spaces(arena, str_skip(*text, utf8_bom_length(*text)));
  return refusal;
}

StrVec command_split(Arena *arena, Str command) {
  StrVec words = {0};
  command = with_plain_spaces(arena, command);
  for (size_t at = 0; at < command.len; at++) {
    if (is_blank(command.ptr[at]) || is_line_end(command.ptr[at])) continue;
    StrBuf word = {arena};
    for (char quote = 0; at < command.len; at++) {
      char c = command.ptr[at];
      if (!quote && (is_blank(c) || is_line_end(c))) break;
      if (c == '\\' && at + 1 < command.len && quote != '\'' &&
          (!quote || strchr("\"\\$`", command.ptr[at + 1]))) {
        if (!is_line_end(command.ptr[++at])) strbuf_add_char(&word, command.ptr[at]);
      } else if (quote ? c == quote : c == '"' || c == '\'') {
        quote = (char)(quote ? 0 : c);
      } else {
        strbuf_add_char(&word, c);
      }
    }
    VEC_PUSH(arena, &words, strbuf_str(&word));
  }
  return words;
}

typedef enum {
  TAKES_QUOTE_FOLDER,
  TAKES_FOLDER,
  TAKES_SYSTEM_FOLDER,
  TAKES_LAST_FOLDER,
  TAKES_DEFINE,
  TAKES_UNDEFINE,
  TAKES_FORCED_INCLUDE,
  TAKES_STANDARD,
  TAKES_LANGUAGE,
  TAKES_HOST_FLAGS,
  TAKES_RESPONSE_FILE,
  TAKES_IGNORED, /* listed because the value may look like a flag */
} Takes;

/*
 * The flags of GCC and Clang. A value is the next word, or follows "=". After the names that
 * `join`, it may follow at once.
 */
static const struct {
  const char *names;
  Takes takes;
  bool joins;
} OPTIONS[] = {
    {"-include-pch -Xclang -Xlinker -Xassembler -Xpreprocessor -Xarch_device -Xarch_host -mllvm "
     "-o -MF -MT -MQ",
     TAKES_IGNORED},
    {"-iquote", TAKES_QUOTE_FOLDER, true},
    {"-isystem", TAKES_SYSTEM_FOLDER, true},
    {"-idirafter", TAKES_LAST_FOLDER, true},
    {"-I", TAKES_FOLDER, true},
    {"--include-directory", TAKES_FOLDER},
    {"-D", TAKES_DEFINE, true},
    {"--define-macro", TAKES_DEFINE},
    {"-U", TAKES_UNDEFINE, true},
    {"--undefine-macro", TAKES_UNDEFINE},
    {"-include --include", TAKES_FORCED_INCLUDE},
    {"-std", TAKES_STANDARD},
    {"-x", TAKES_LANGUAGE, true},
    {"--x", TAKES_LANGUAGE},
};

/* The column `effect` of mappings/lists/nvcc_flags.tsv. */
static const struct {
  const char *effect;
  Takes takes;
} NVCC_EFFECTS[] = {
    {"folder", TAKES_FOLDER},
    {"system-folder", TAKES_SYSTEM_FOLDER},
    {"forced-include", TAKES_FORCED_INCLUDE},
    {"standard", TAKES_STANDARD},
    {"host-flags", TAKES_HOST_FLAGS},
    {"response-file", TAKES_RESPONSE_FILE},
};

#define HARMLESS_SWITCHES                                                                          \
  "-fexceptions -fno-exceptions -frtti -fno-rtti -fsigned-char -funsigned-char -fchar8_t "         \
  "-fno-char8_t -fms-extensions -fdeclspec -fdelayed-template-parsing -fno-operator-names "        \
  "-fsized-deallocation -ffast-math -fgpu-rdc -fgpu-allow-device-init -pthread -msse3 -mssse3 "    \
  "-msse4 -msse4.1 -msse4.2 -mavx -mavx2 -mavx512f -mavx512bw -mavx512vl -mavx512dq -mfma -mf16c " \
  "-mbmi -mbmi2 -mpopcnt -march=native"
#define STANDARD_YEARS "89 90 98 99 03 0x 11 1y 14 1z 17 18 2a 20 2b 2x 23"

typedef struct {
  Arena *arena;
  CompileFlags *flags;
  Str folder;
  ProblemVec *problems;
  bool is_nvcc;
  unsigned response_files;
} Reader;

static void read_words(Reader *self, const StrVec *words);

static void read_response_file(Reader *self, Str name) {
  Str path = path_resolve(self->arena, self->folder, name), text;
  if (++self->response_files > MOST_RESPONSE_FILES) return; /* they name each other */
  const char *failure = flag_file_read(self->arena, path, &text);
  if (failure) {
    Str message =
        str_format(self->arena, "cannot read this response file of a compile command: %s", failure);
    VEC_PUSH(self->arena, self->problems, (Problem){path, .message = message});
    return;
  }
  StrVec words = command_split(self->arena, text);
  read_words(self, &words);
}

static void add_folder(Reader *self, StrVec *folders, Str name) {
  Str path = path_resolve(self->arena, self->folder, name);
  if (!strvec_contains(folders, path)) VEC_PUSH(self->arena, folders, path);
}

static bool is_standard(Str name) {
  size_t year = name.len > 2 ? name.len - 2 : 0;
  return str_in(str_slice(name, 0, year), "c c++ gnu gnu++") &&
         str_in(str_skip(name, year), STANDARD_YEARS);
}

static void add_macro(Reader *self, const char *flag, Str value) {
  if (is_word_char(value.ptr[0]) && !is_digit(value.ptr[0]))
    VEC_PUSH(self->arena, &self->flags->macros, str_concat(self->arena, str_from(flag), value));
}

static void take_one(Reader *self, Takes takes, Str value) {
  CompileFlags *flags = self->flags;
  if (value.len == 0 || str_find_char(value, '\0') != STR_NPOS) return;
  switch (takes) {
  case TAKES_QUOTE_FOLDER: add_folder(self, &flags->quote_folders, value); break;
  case TAKES_FOLDER: add_folder(self, &flags->folders, value); break;
  case TAKES_SYSTEM_FOLDER: add_folder(self, &flags->system_folders, value); break;
  case TAKES_LAST_FOLDER: add_folder(self, &flags->last_folders, value); break;
  case TAKES_DEFINE: add_macro(self, "-D", value); break;
  case TAKES_UNDEFINE: add_macro(self, "-U", value); break;
  case TAKES_FORCED_INCLUDE: {
    Str path = path_resolve(self->arena, self->folder, value);
    VEC_PUSH(self->arena, &flags->forced_includes,
             file_info(path).type == FILE_REGULAR ? path : str_copy(self->arena, value));
    break;
  }
  case TAKES_STANDARD:
    if (is_standard(value)) flags->standard = str_copy(self->arena, value);
    break;
  case TAKES_LANGUAGE:
    if (str_in(value, "cu cuda hip")) flags->dialect = DIALECT_GPU;
    if (str_in(value, "c c++")) flags->dialect = value.len == 1 ? DIALECT_C : DIALECT_CXX;
    break;
  case TAKES_HOST_FLAGS: {
    StrVec words = command_split(self->arena, value);
    read_words(self, &words);
    break;
  }
  case TAKES_RESPONSE_FILE: read_response_file(self, value); break;
  case TAKES_IGNORED: break;
  }
}

/* To nvcc, a value is a list: a comma parts it unless it is quoted or escaped. */
static void take(Reader *self, Takes takes, Str value) {
  size_t start = 0;
  bool is_quoted = false;
  for (size_t at = 0; self->is_nvcc && at < value.len; at++) {
    is_quoted ^= value.ptr[at] == '"';
    if (value.ptr[at] != ',' || is_quoted || (at && value.ptr[at - 1] == '\\')) continue;
    take_one(self, takes,
             str_replace_all(self->arena, str_slice(value, start, at), STR("\\,"), STR(",")));
    start = at + 1;
  }
  value = str_skip(value, start);
  take_one(self, takes,
           self->is_nvcc ? str_replace_all(self->arena, value, STR("\\,"), STR(",")) : value);
}

/* Returns how many of the two words it used. */
static size_t read_nvcc_flag(Reader *self, Str word, Str next) {
  Str joined = word;
  bool is_joined = str_cut(&joined, '=').len < word.len;
  Str value = is_joined ? joined : next;
  bool is_for_nvcc = self->is_nvcc || str_starts_with(word, STR("--")) || str_is(word, "-dc");
  const NvccFlag *row = nvcc_flag_named(flag_name(word), is_for_nvcc, NULL);
  while (row && !nvcc_flag_matches(row, value))
    row = nvcc_flag_named(flag_name(word), is_for_nvcc, row);
  if (!row) return 0;
  Str hip = row->hip;
  if (str_is(row->effect, "switch"))
    VEC_PUSH(self->arena, &self->flags->switches, str_copy(self->arena, str_cut(&hip, ' ')));
  for (size_t i = 0; i < COUNT_OF(NVCC_EFFECTS); i++)
    if (str_is(row->effect, NVCC_EFFECTS[i].effect)) take(self, NVCC_EFFECTS[i].takes, value);
  return row->values && !is_joined ? 2 : 1;
}

/* The same, for a flag of any compiler. */
static size_t read_option(Reader *self, Str word, Str next) {
  for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
    for (Str names = str_from(OPTIONS[i].names); names.len;) {
      Str name = str_cut(&names, ' '), rest = str_skip(word, name.len);
      if (!str_starts_with(word, name) || (rest.len && rest.ptr[0] != '=' && !OPTIONS[i].joins))
        continue;
      take(self, OPTIONS[i].takes, rest.len ? str_skip(rest, rest.ptr[0] == '=') : next);
      return rest.len ? 1 : 2;
    }
  return read_nvcc_flag(self, word, next);
}

/* Some of Clang's errors are warnings that a build may switch off. */
static bool silences_warning(Str word) {
  for (size_t i = 0; i < word.len; i++)
    if (!is_word_char(word.ptr[i]) && (!word.ptr[i] || !strchr("-+=", word.ptr[i]))) return false;
  return str_starts_with(word, STR("-Wno-"));
}

static void read_words(Reader *self, const StrVec *words) {
  for (size_t i = 0; i < words->len; i++) {
    Str word = words->items[i];
    if (str_starts_with(word, STR("@")))
      read_response_file(self, str_skip(word, 1));
    else if (str_in(word, HARMLESS_SWITCHES) || silences_warning(word))
      VEC_PUSH(self->arena, &self->flags->switches, str_copy(self->arena, word));
    else if (str_starts_with(word, STR("-")))
      i += read_option(self, word, i + 1 < words->len ? words->items[i + 1] : STR("")) == 2;
  }
}

void compile_flags_read(Arena *arena, CompileFlags *self, const StrVec *words, Str folder,
                        ProblemVec *problems) {
  Reader reader = {arena, self, folder, problems};
  /* A launcher such as ccache may come first. */
  for (size_t i = 0; i < words->len && i < 2 && !str_starts_with(words->items[i], STR("-")); i++) {
    reader.is_nvcc |= str_starts_with(path_name(words->items[i]), STR("nvcc"));
    self->is_for_hipcc |= str_starts_with(path_name(words->items[i]), STR("hipcc"));
  }
  read_words(&reader, words);
}

bool compile_flags_define(const CompileFlags *self, Str name) {
  bool is_defined = false;
  VEC_EACH (const Str, macro, &self->macros) {
    size_t end = 2;
    while (end < macro->len && is_word_char(macro->ptr[end])) end++;
    if (str_eq(str_slice(*macro, 2, end), name)) is_defined = macro->ptr[1] == 'D';
  }
  return is_defined;
}
