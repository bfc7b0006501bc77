#include "project/settings_loader.h"

#include "base/lines.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "edits/header_style/compat_header.h"
#include "engine/registry.h"
#include "mappings/releases.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "project/files/json_file.h"
#include "project/toolchain/installed_gpus.h"
#include "project/toolchain/rocm.h"
#include "project/toolchain/rocm_headers.h"
#include "syntax/source.h"

#include <uv.h>

#define NATIVE_GPUS "native"

typedef struct {
  Arena *arena;
  Settings *settings;
  Str root;
  Str path, text; /* of the file being read; empty for overrides */
  const char *key;
  const json_t *overrides; /* or NULL */
  bool has_version, has_style;
} Loader;

/* jansson keeps no positions, so the key is looked up in the text. */
static size_t find_key(const Loader *loader) {
  const Source *source = source_parse(loader->arena, loader->text);
  Str quoted = str_format(loader->arena, "\"%s\"", loader->key);
  for (TokenId id = 1; id < source->code_end; id++)
    if (token_kind(source, id + 1) == TOK_COLON && str_eq(token_text(source, id), quoted))
      return source->tokens[id].start;
  return STR_NPOS;
}

PRINTF_LIKE(2) static void complain(Loader *loader, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Problem problem = {loader->path, .message = str_vformat(loader->arena, format, arguments)};
  va_end(arguments);
  size_t at = find_key(loader);
  if (at != STR_NPOS) {
    Lines lines = lines_index(loader->arena, loader->text);
    problem.line = lines_find(&lines, (uint32_t)at) + 1;
    problem.column = (uint32_t)at - line_start(loader->text, (uint32_t)at) + 1;
  }
  VEC_PUSH(loader->arena, &loader->settings->problems, problem);
}

static bool read_text(Loader *loader, const json_t *value, Str *text) {
  if (!json_is_string(value)) {
    complain(loader, "\"%s\" must be a string. Put its value in double quotes.", loader->key);
    return false;
  }
  *text = str_copy(loader->arena, (Str){json_string_value(value), json_string_length(value)});
  /* A line break would end a command or a directive, and a NUL would cut an argument short. */
  Str inner = str_trim(*text);
  if (str_find_line_end(inner) == STR_NPOS && str_find_char(inner, '\0') == STR_NPOS) return true;
  complain(loader, "\"%s\" holds a line break or a NUL character. Write each value on one line.",
           loader->key);
  return false;
}

static void read_path(Loader *loader, const json_t *value, Str *path) {
  Str text;
  if (read_text(loader, value, &text) && text.len)
    *path = path_resolve(loader->arena, loader->root, text);
}

/* The index of the value among the space-separated `choices`, or -1. */
static int read_choice(Loader *loader, const json_t *value, const char *choices) {
  Str text, rest = str_from(choices);
  if (!read_text(loader, value, &text)) return -1;
  for (int index = 0; rest.len; index++)
    if (str_eq(str_cut(&rest, ' '), text)) return index;
  complain(loader, "\"%s\" cannot be \"%s\". Use one of: %s.", loader->key, text.ptr,
           str_replace_all(loader->arena, str_from(choices), STR(" "), STR(", ")).ptr);
  return -1;
}

static void read_flag(Loader *loader, const json_t *value, bool *flag) {
  if (json_is_boolean(value))
    *flag = json_is_true(value);
  else
    complain(loader, "\"%s\" must be true or false.", loader->key);
}

/* A lone text counts as a list of one. `accept` may be NULL, or may change the item. */
static StrVec read_list(Loader *loader, const json_t *value, bool (*accept)(Loader *, Str *)) {
  StrVec list = {0};
  size_t count = json_is_array(value) ? json_array_size(value) : 1;
  for (size_t i = 0; i < count; i++) {
    Str item;
    if (read_text(loader, json_is_array(value) ? json_array_get(value, i) : value, &item) &&
        (!accept || accept(loader, &item)))
      VEC_PUSH(loader->arena, &list, item);
  }
  return list;
}

static void extend(Loader *loader, StrVec *list, StrVec more) {
  VEC_EACH (const Str, item, list) VEC_PUSH(loader->arena, &more, *item);
  *list = more;
}

static bool accept_path(Loader *loader, Str *path) {
  *path = path_resolve(loader->arena, loader->root, *path);
  return true;
}

static bool accept_define(Loader *loader, Str *define) {
  Str text = *define = str_copy(loader->arena, str_trim(*define));
  size_t end = 0;
  while (end < text.len && is_word_char(text.ptr[end])) end++;
  if (end && (end == text.len || text.ptr[end] == '=' || text.ptr[end] == '(')) return true;
  complain(loader, "\"%s\" defines no macro. Write NAME or NAME=VALUE, without -D.", text.ptr);
  return false;
}

static bool accept_exempt(Loader *loader, Str *name) {
  Str text = *name = str_copy(loader->arena, str_trim(*name));
  size_t end = text.len - str_ends_with(text, STR("*"));
  if (mapping_is_name(str_slice(text, 0, end))) return true;
  complain(loader,
           "\"%s\" is not a name that can be exempted. List each name by itself, with * only at "
           "its end.",
           text.ptr);
  return false;
}

/* Clang's target ID: a GPU, then each of its two features at most once, as in gfx90a:xnack+. */
static bool has_valid_features(Str gpu) {
  bool has_xnack = false, has_sramecc = false;
  if (str_ends_with(gpu, STR(":"))) return false;
  for (str_cut(&gpu, ':'); gpu.len;) {
    Str feature = str_cut(&gpu, ':');
    bool *is_named = str_in(feature, "xnack+ xnack-")       ? &has_xnack
                     : str_in(feature, "sramecc+ sramecc-") ? &has_sramecc
                                                            : NULL;
    if (!is_named || *is_named) return false;
    *is_named = true;
  }
  return true;
}

static bool is_known_gpu(const Loader *loader, Str name) {
  return gpu_find(name) ||
         rocm_knows_gpu(loader->arena,
                        rocm_trusted(loader->arena, loader->overrides, loader->settings->rocm_path),
                        name);
}

/* The name goes into build files as it is, so it may hold nothing that they would read as code. */
static bool accept_gpu(Loader *loader, Str *gpu) {
  if (str_is(*gpu, NATIVE_GPUS)) return true;
  Str features = *gpu, name = str_cut(&features, ':');
  const Gpu *product = gpu_for_product(name);
  if (!product && !is_known_gpu(loader, name)) {
    complain(
        loader,
        "\"%s\" is not an AMD GPU that hipls knows. The nearest name is %.*s. Use a target such "
        "as gfx942 or gfx11-generic, a product such as mi300x or rx7900xtx, or native.",
        gpu->ptr, STR_ARG(gpu_nearest_name(name)));
    return false;
  }
  if (!has_valid_features(*gpu)) {
    complain(loader,
             "\"%s\" has an unknown or repeated GPU feature. After the GPU's name, write only "
             ":xnack+ or :xnack-, and :sramecc+ or :sramecc-.",
             gpu->ptr);
    return false;
  }
  if (product) *gpu = str_concat(loader->arena, str_from(product->name), str_skip(*gpu, name.len));
  return true;
}

static void add_once(Arena *arena, StrVec *list, Str item) {
  if (!strvec_contains(list, item)) VEC_PUSH(arena, list, item);
}

/* Where this machine has no AMD GPU, "native" may be any, so the port is for the default ones. */
static void read_gpus(Loader *loader, const json_t *value) {
  Arena *arena = loader->arena;
  Options *options = &loader->settings->options;
  StrVec names = read_list(loader, value, accept_gpu);
  if (names.len) options->gpus = options->build_gpus = (StrVec){0};
  VEC_EACH (const Str, name, &names) {
    add_once(arena, &options->build_gpus, *name);
    if (!str_is(*name, NATIVE_GPUS)) {
      add_once(arena, &options->gpus, *name);
      continue;
    }
    StrVec meant = installed_gpus(arena);
    if (meant.len == 0) meant = options_default(arena).gpus;
    VEC_EACH (const Str, gpu, &meant) add_once(arena, &options->gpus, *gpu);
  }
}

static bool accept_rule(Loader *loader, Str *code) {
  if (rule_find(*code)) return true;
  Str nearest = rule_nearest_code(*code);
  complain(loader, "There is no rule \"%s\". %s%.*s%s", code->ptr,
           nearest.len ? "Did you mean \""
                       : "Use a code that a finding shows, or one from the manual's list of rules.",
           STR_ARG(nearest), nearest.len ? "\"?" : "");
  return false;
}

static void read_version(Loader *loader, const json_t *value) {
  Str text = STR("");
  if (json_is_number(value))
    text = str_format(loader->arena, "%g", json_number_value(value));
  else if (!read_text(loader, value, &text) || text.len == 0)
    return;
  Version version = version_parse(text);
  if (version < VERSION(5, 0)) {
    complain(loader,
             "\"%s\" is not a ROCm version that hipls knows. Write one from 5.0 on, such as 6.4.",
             text.ptr);
    return;
  }
  loader->settings->options.rocm = (RocmTarget){version, false};
  loader->has_version = true;
}

static void read_rocm_path(Loader *loader, const json_t *value) {
  Str folder = STR("");
  read_path(loader, value, &folder);
  if (folder.len && is_rocm_folder(loader->arena, folder))
    loader->settings->rocm_path = folder;
  else if (folder.len)
    complain(
        loader,
        "%s is not a ROCm folder, since it has no include/hip. Name a folder such as /opt/rocm.",
        folder.ptr);
}

static void read_limit(Loader *loader, const json_t *value, const char *unit, int least,
                       uint32_t *limit) {
  double number = json_number_value(value);
  if (number >= least && number <= 1 << 20 && number == (uint32_t)number)
    *limit = (uint32_t)number;
  else
    complain(loader, "\"%s\" must be a whole number of %s, from %d to 1048576.", loader->key, unit,
             least);
}

/* C has no escapes in a header's name, and leaves the meaning of these undefined. */
static bool fits_in_include(Str path) {
  for (size_t i = 0; i < path.len; i++)
    if ((unsigned char)path.ptr[i] < ' ' || path.ptr[i] == '"' || path.ptr[i] == '\\') return false;
  return !str_contains(path, STR("/*")) && !str_contains(path, STR("??"));
}

static void read_header_folder(Loader *loader, const json_t *value) {
  Str folder = STR("");
  read_path(loader, value, &folder);
  if (folder.len == 0) return;
  if (!path_is_within(folder, loader->root) || file_info(folder).type != FILE_FOLDER)
    complain(
        loader,
        "\"%s\" must name a folder of the project, and %s is not one. Create it, or name another.",
        loader->key, folder.ptr);
  else if (!fits_in_include(str_skip(folder, loader->root.len)))
    complain(loader,
             "\"%s\" names a folder that cannot be written in an #include. Choose one without "
             "double quotes, backslashes, control characters, ?? or a leading * in its name.",
             loader->key);
  else
    loader->settings->header_folder = folder;
}

#define KEYS                                                                                       \
  "rocmVersion rocmPath cudaPath buildPath arch includePaths defines exclude only skip renames "   \
  "mappings exempt libraries inlayHints codeLens preview mode memoryBudget timeLimit style "       \
  "headerFolder"

static void reject_key(Loader *loader) {
  Str key = str_from(loader->key), nearest = STR("");
  for (Str rest = STR(KEYS); rest.len;) {
    Str other = str_cut(&rest, ' ');
    if (nearest.len == 0 || str_distance(key, other) < str_distance(key, nearest)) nearest = other;
  }
  complain(loader, "There is no setting \"%s\". Did you mean \"%.*s\"?", loader->key,
           STR_ARG(nearest));
}

static void read_key(Loader *loader, const json_t *value) {
  Settings *settings = loader->settings;
  Options *options = &settings->options;
  Str key = str_from(loader->key);
  int choice;
  if (str_is(key, "rocmVersion")) {
    read_version(loader, value);
  } else if (str_is(key, "rocmPath")) {
    read_rocm_path(loader, value);
  } else if (str_is(key, "cudaPath")) {
    read_path(loader, value, &settings->cuda_path);
  } else if (str_is(key, "buildPath")) {
    read_path(loader, value, &settings->build_path);
  } else if (str_is(key, "arch")) {
    read_gpus(loader, value);
  } else if (str_is(key, "includePaths")) {
    extend(loader, &settings->include_paths, read_list(loader, value, accept_path));
  } else if (str_is(key, "defines")) {
    extend(loader, &options->defines, read_list(loader, value, accept_define));
  } else if (str_is(key, "exclude")) {
    extend(loader, &settings->excludes, read_list(loader, value, NULL));
  } else if (str_is(key, "only")) {
    StrVec codes = read_list(loader, value, accept_rule);
    if (codes.len) options->only_rules = codes;
  } else if (str_is(key, "skip")) {
    extend(loader, &options->skipped_rules, read_list(loader, value, accept_rule));
  } else if (str_is(key, "renames")) {
    static const Severity LEVELS[] = {SEVERITY_INFORMATION, SEVERITY_HINT, SEVERITY_OFF};
    if ((choice = read_choice(loader, value, "information hint off")) >= 0)
      options->rename_severity = LEVELS[choice];
  } else if (str_is(key, "mappings")) {
    StrVec files = read_list(loader, value, accept_path);
    VEC_EACH (const Str, file, &files) VEC_PUSH(loader->arena, &settings->mapping_files, *file);
  } else if (str_is(key, "exempt")) {
    extend(loader, &settings->exempt_names, read_list(loader, value, accept_exempt));
  } else if (str_is(key, "libraries")) {
    if ((choice = read_choice(loader, value, "hip roc")) >= 0) settings->prefers_roc = choice == 1;
  } else if (str_is(key, "style")) {
    choice = read_choice(loader, value, "rewrite header");
    if (choice >= 0) options->header_style = choice == 1;
    loader->has_style = true;
  } else if (str_is(key, "headerFolder")) {
    read_header_folder(loader, value);
  } else if (str_is(key, "inlayHints")) {
    read_flag(loader, value, &settings->inlay_hints);
  } else if (str_is(key, "codeLens")) {
    read_flag(loader, value, &settings->code_lens);
  } else if (str_is(key, "preview")) {
    read_flag(loader, value, &settings->preview);
  } else if (str_is(key, "mode")) {
    if ((choice = read_choice(loader, value, "standalone companion")) >= 0)
      settings->standalone = choice == 0;
  } else if (str_is(key, "memoryBudget")) {
    read_limit(loader, value, "MiB", 64, &settings->memory_budget);
  } else if (str_is(key, "timeLimit")) {
    read_limit(loader, value, "seconds", 1, &settings->time_limit);
  } else if (!str_is(key, "$schema") && loader->path.len) {
    reject_key(loader); /* an editor's section also holds the client's own keys */
  }
}

static void read_object(Loader *loader, const json_t *object) {
  json_t *value;
  json_object_foreach((json_t *)object, loader->key, value) {
    if (!json_is_null(value)) read_key(loader, value);
  }
}

static void read_file(Loader *loader) {
  Problem problem = {loader->path};
  int err = file_read_text(loader->arena, loader->path, &loader->text);
  if (err == UV_ENOENT || err == UV_ENOTDIR) return;
  json_t *object = err < 0 ? NULL : json_parse_lenient(loader->arena, loader->text, &problem);
  if (err < 0) problem.message = str_from(file_error_text(err));
  if (object && !json_is_object(object))
    problem.message = STR("The settings must be one object. Put them between { and }.");
  if (problem.message.len)
    VEC_PUSH(loader->arena, &loader->settings->problems, problem);
  else
    read_object(loader, object);
  json_decref(object);
}

static void load_mappings(Arena *arena, Settings *self, Version installed) {
  bool is_for_installed = installed == self->options.rocm.version;
  if (!self->mapping_files.len && !self->exempt_names.len && !self->prefers_roc &&
      !is_for_installed)
    return;
  MappingTable *table = mapping_table_new(arena);
  if (is_for_installed)
    mapping_table_trust_installed(table, rocm_headers_at(self->rocm_path, installed));
  VEC_EACH (const Str, path, &self->mapping_files) {
    Str text;
    int err = file_read_text(arena, *path, &text);
    if (err < 0) {
      VEC_PUSH(arena, &self->problems, (Problem){*path, .message = str_from(file_error_text(err))});
      continue;
    }
    MappingProblemVec rejected = mapping_table_add_tsv(table, text);
    VEC_EACH (const MappingProblem, row, &rejected)
      VEC_PUSH(arena, &self->problems,
               (Problem){*path, row->line, row->column, row->message, true});
  }
  VEC_EACH (const Str, name, &self->exempt_names) mapping_table_exempt(table, *name);
  if (self->prefers_roc) mapping_table_prefer_roc(table);
  self->options.mappings = table;
}

Str settings_newer_rocm_notice(Arena *arena, const Settings *self) {
  if (self->options.rocm.version <= ROCM_NEWEST_KNOWN) return STR("");
  return str_format(
      arena,
      "ROCm %d.%d is newer than hipls's tables, which end at ROCm %d.%d. hipls finds added "
      "names in its headers, if they are installed, but only the compiler shows other changes.",
      VERSION_ARG(self->options.rocm.version), VERSION_ARG(ROCM_NEWEST_KNOWN));
}

Settings *settings_load(Arena *arena, Str root, const json_t *overrides) {
  Settings *self = ARENA_NEW(arena, Settings);
  *self =
      (Settings){options_default(arena), .inlay_hints = true,   .code_lens = true, .preview = true,
                 .standalone = true,     .memory_budget = 2048, .time_limit = 60};
  Loader loader = {arena, self, root, path_resolve(arena, root, STR(SETTINGS_FILE)),
                   .overrides = overrides};
  read_file(&loader);
  loader.path = loader.text = STR("");
  if (json_is_object(overrides)) read_object(&loader, overrides);

  if (self->cuda_path.len == 0) self->cuda_path = str_copy(arena, str_from(getenv("CUDA_PATH")));
  if (self->rocm_path.len == 0) self->rocm_path = rocm_find(arena);
  Version found = self->rocm_path.len ? rocm_version_in(arena, self->rocm_path) : 0;
  if (found && !loader.has_version) self->options.rocm = (RocmTarget){found, false};
  self->rocm_is_assumed = !loader.has_version && !found;
  if (self->header_folder.len == 0) self->header_folder = str_copy(arena, root);
  self->compat_path = path_resolve(arena, self->header_folder, STR(COMPAT_HEADER));
  if (!loader.has_style)
    self->options.header_style = file_info(self->compat_path).type == FILE_REGULAR;
  load_mappings(arena, self, found);
  return self;
}
