#include "project/toolchain/compile_commands.h"

#include "base/map.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "project/files/encoding.h"
#include "project/files/files.h"
#include "project/files/json_file.h"
#include "project/toolchain/surveyed_builds.h"

#include <uv.h>

#define DATABASE_FILE "compile_commands.json"
#define FLAG_FILE "compile_flags.txt"

typedef struct {
  Str path, folder;
  const json_t *entry;
} Command;

struct CompileCommands {
  Str root;
  const Settings *settings;
  SurveyedBuilds builds;
  Arena arena; /* for one loading */
  Str path;
  uint64_t stamp;
  json_t *database;
  VEC(Command *) commands;
  Map by_path;
  Problem problem;
  Map flag_files; /* each that was looked for, to its stamp */
};

static bool is_build_folder(Str name) {
  return str_in(name, "out bin Debug Release debug release") || str_contains(name, STR("build")) ||
         str_contains(name, STR("Build"));
}

/* The first by name. Below a build folder, any folder may be one: build/debug, out/build/linux. */
static Str find_below(Arena *arena, Str folder, int depth) {
  Str path = path_resolve(arena, folder, STR(DATABASE_FILE));
  if (file_info(path).type == FILE_REGULAR) return path;
  path = STR("");
  if (depth == 3) return path;
  uv_fs_t request;
  /* Read to the end: libuv leaks an entry of a listing that is left early. */
  if (uv_fs_scandir(NULL, &request, str_copy(arena, folder).ptr, 0, NULL) >= 0)
    for (uv_dirent_t entry; uv_fs_scandir_next(&request, &entry) == 0;) {
      Str name = str_from(entry.name);
      if (path.len == 0 && entry.type != UV_DIRENT_FILE &&
          (depth ? is_build_folder(path_name(folder)) : is_build_folder(name)))
        path = find_below(arena, path_resolve(arena, folder, name), depth + 1);
    }
  uv_fs_req_cleanup(&request);
  return path;
}

static Str find_database(Arena *arena, const CompileCommands *self) {
  Str named = self->settings->build_path;
  if (named.len == 0) return find_below(arena, self->root, 0);
  if (file_info(named).type == FILE_REGULAR) return named;
  bool has_flag_file = file_info(path_resolve(arena, named, STR(FLAG_FILE))).type == FILE_REGULAR;
  Str path = path_resolve(arena, named, STR(DATABASE_FILE));
  return has_flag_file && file_info(path).type == FILE_MISSING ? STR("") : path;
}

static Str text_of(const json_t *value) {
  return json_is_string(value) ? (Str){json_string_value(value), json_string_length(value)}
                               : STR("");
}

static bool add_command(CompileCommands *self, const json_t *entry) {
  Arena *arena = &self->arena;
  Str file = text_of(json_object_get(entry, "file"));
  if (file.len == 0 || (!json_is_string(json_object_get(entry, "command")) &&
                        !json_is_array(json_object_get(entry, "arguments"))))
    return false;
  Command *command = ARENA_NEW(arena, Command);
  command->folder =
      path_resolve(arena, path_folder(self->path), text_of(json_object_get(entry, "directory")));
  command->path = path_resolve(arena, command->folder, file);
  command->entry = entry;
  void **slot = map_slot(arena, &self->by_path, command->path);
  if (!*slot) *slot = command;
  VEC_PUSH(arena, &self->commands, command);
  return true;
}

static void load(CompileCommands *self) {
  Arena scratch = {0};
  Problem *problem = &self->problem;
  Str text;
  *problem = (Problem){self->path};
  int err = file_read_text(&scratch, self->path, &text);
  bool is_empty = err == 0 && str_trim(text).len == 0;
  if (err == 0) self->database = json_loadb(text.ptr, text.len, 0, NULL);
  /* Joining the fragments of `clang -MJ` leaves a trailing comma. The lenient way is slower. */
  if (err == 0 && !self->database) self->database = json_parse_lenient(&scratch, text, problem);
  problem->message = str_copy(&self->arena, problem->message);
  arena_release(&scratch);

  if (err < 0) {
    problem->message = str_from(file_error_text(err));
  } else if (is_empty) {
    problem->message = STR("the file is empty; have the build write it again");
  } else if (self->database && !json_is_array(self->database)) {
    problem->message = STR("a compile database must be a list: [ … ]");
  }
  for (size_t i = 0; i < json_array_size(self->database); i++)
    if (!add_command(self, json_array_get(self->database, i)) && problem->message.len == 0)
      problem->message = str_format(
          &self->arena, "entry %zu needs a \"file\", and a \"command\" or \"arguments\"", i + 1);
}

static void unload(CompileCommands *self) {
  json_decref(self->database);
  arena_release(&self->arena);
  surveyed_builds_forget(&self->builds);
  *self = (CompileCommands){self->root, self->settings, {self->root}};
}

bool compile_commands_refresh(CompileCommands *self) {
  Arena scratch = {0};
  Str path = find_database(&scratch, self);
  uint64_t stamp = path.len ? file_info(path).stamp : 0;
  bool has_changed = !str_eq(path, self->path) || stamp != self->stamp ||
                     surveyed_builds_have_changed(&self->builds);
  VEC_EACH (const MapEntry, file, &self->flag_files)
    has_changed |= file_info(file->key).stamp != *(uint64_t *)file->value;
  if (has_changed) {
    unload(self);
    self->path = str_copy(&self->arena, path);
    self->stamp = stamp;
    if (path.len) load(self);
  }
  arena_release(&scratch);
  return has_changed;
}

CompileCommands *compile_commands_new(Str root, const Settings *settings) {
  CompileCommands *self = heap_alloc(sizeof *self);
  *self = (CompileCommands){root, settings, {root}};
  compile_commands_refresh(self);
  return self;
}

void compile_commands_free(CompileCommands *self) {
  if (!self) return;
  unload(self);
  free(self);
}

Str compile_commands_path(const CompileCommands *self) { return self->path; }
size_t compile_commands_count(const CompileCommands *self) { return self->commands.len; }
const Problem *compile_commands_problem(const CompileCommands *self) {
  return self->problem.message.len ? &self->problem : NULL;
}

static const Command *nearest_command(const CompileCommands *self, Str path) {
  const Command *nearest = self->commands.items[0];
  size_t best = 0;
  VEC_EACH (Command *const, command, &self->commands) {
    Str other = (*command)->path;
    size_t score = 1 + str_eq(path_extension(other), path_extension(path));
    for (size_t i = 0; i < path.len && i < other.len && path.ptr[i] == other.ptr[i]; i++)
      if (path.ptr[i] == '/') score += 2;
    if (score <= best) continue;
    best = score;
    nearest = *command;
  }
  return nearest;
}

static void read_command(Arena *arena, const Command *command, FileFlags *result) {
  const json_t *arguments = json_object_get(command->entry, "arguments");
  StrVec words = {0};
  if (!json_is_array(arguments))
    words = command_split(arena, text_of(json_object_get(command->entry, "command")));
  for (size_t i = 0; i < json_array_size(arguments); i++)
    VEC_PUSH(arena, &words, text_of(json_array_get(arguments, i)));
  compile_flags_read(arena, &result->flags, &words, command->folder, &result->problems);
}

static bool read_flag_file(Arena *arena, CompileCommands *self, Str folder, FileFlags *result) {
  Str path = path_resolve(arena, folder, STR(FLAG_FILE)), text;
  if (!map_get(&self->flag_files, path)) {
    uint64_t *stamp = ARENA_NEW(&self->arena, uint64_t);
    *stamp = file_info(path).stamp;
    map_put(&self->arena, &self->flag_files, str_copy(&self->arena, path), stamp);
  }
  if (file_info(path).type != FILE_REGULAR) return false;
  const char *failure = flag_file_read(arena, path, &text);
  if (failure) {
    VEC_PUSH(arena, &result->problems, (Problem){path, .message = str_from(failure)});
    return false;
  }
  StrVec words = {0};
  for (text = str_replace_all(arena, text, STR("\r"), STR("\n")); text.len;) {
    Str line = str_trim(str_cut(&text, '\n'));
    /* One word a line is the format, but people write "-I include". */
    if (line.len > 2 && is_blank(line.ptr[2])) VEC_PUSH(arena, &words, str_cut(&line, line.ptr[2]));
    if (line.len) VEC_PUSH(arena, &words, str_trim(line));
  }
  compile_flags_read(arena, &result->flags, &words, folder, &result->problems);
  return true;
}

static bool read_nearest_flag_file(Arena *arena, CompileCommands *self, Str path,
                                   FileFlags *result) {
  for (Str folder = path_folder(path);
       folder.len > self->root.len && path_is_within(folder, self->root);
       folder = path_folder(folder))
    if (read_flag_file(arena, self, folder, result)) return true;
  Str named = self->settings->build_path;
  return (named.len && read_flag_file(arena, self, named, result)) ||
         read_flag_file(arena, self, self->root, result);
}

static void add_settings(Arena *arena, const Settings *settings, const char *flag,
                         const StrVec *values, FileFlags *result) {
  StrVec words = {0};
  VEC_EACH (const Str, value, values)
    VEC_PUSH(arena, &words, str_concat(arena, str_from(flag), *value));
  compile_flags_read(arena, &result->flags, &words, settings->build_path, &result->problems);
}

static void read_build_files(Arena *arena, CompileCommands *self, Str path, FileFlags *result) {
  SurveyedFile file = surveyed_builds_find(&self->builds, path);
  if (!file.unit) return;
  CompileFlags *flags = &result->flags;
  /* A response file that is missing here is one that the build writes. */
  compile_flags_read(arena, flags, &file.unit->words, file.unit->folder, &(ProblemVec){0});
  if (!file.is_listed) flags->dialect = DIALECT_UNSAID;
  if (file.is_listed && file.unit->is_gpu) flags->dialect = DIALECT_GPU;
  flags->is_for_hipcc = file.is_listed && file.unit->words.len &&
                        str_in(path_name(file.unit->words.items[0]), "nvcc hipcc");
  if (result->origin == FLAGS_INFERRED) result->origin = FLAGS_OF_BUILD_FILES;
  VEC_EACH (const MapEntry, header, file.generated) {
    Str *text = ARENA_NEW(arena, Str);
    *text = str_copy(arena, *(const Str *)header->value);
    map_put(arena, &result->generated, str_copy(arena, header->key), text);
  }
}

static FileFlags flags_for(Arena *arena, CompileCommands *self, Str path, bool follows_build) {
  const Settings *settings = self->settings;
  FileFlags result = {.origin = settings->include_paths.len ? FLAGS_OF_SETTINGS : FLAGS_INFERRED};
  add_settings(arena, settings, "-I", &settings->include_paths, &result);

  const Command *command = map_get(&self->by_path, path);
  if (!command && self->commands.len)
    command = map_get(&self->by_path, file_real_path(arena, path));
  if (command) {
    read_command(arena, command, &result);
    result.origin = FLAGS_OF_COMMAND;
  } else if (read_nearest_flag_file(arena, self, path, &result)) {
    result.origin = FLAGS_OF_FLAG_FILE;
  } else if (self->commands.len) {
    read_command(arena, nearest_command(self, path), &result);
    result.flags.dialect = DIALECT_UNSAID;
    result.origin = FLAGS_OF_NEIGHBOUR;
  } else if (follows_build) {
    read_build_files(arena, self, path, &result);
  }
  add_settings(arena, settings, "-D", &settings->options.defines, &result);
  return result;
}

FileFlags compile_commands_for(Arena *arena, CompileCommands *self, Str path) {
  return flags_for(arena, self, path, false);
}

FileFlags compile_commands_or_build_for(Arena *arena, CompileCommands *self, Str path) {
  return flags_for(arena, self, path, true);
}
