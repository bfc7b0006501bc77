#include "builder/cmake_reply.h"

#include "base/path.h"
#include "buildfiles/toolchain/pretended_toolkit.h"
#include "project/files/files.h"
#include "project/toolchain/compile_flags.h"

#define API_FOLDER ".cmake/api/v1"
#define CLIENT "client-hipls"

#define JSON_EACH(item, array)                                                                     \
  for (size_t item##_at = 0; ((item) = json_array_get(array, item##_at)); item##_at++)

typedef struct {
  BuildTarget *target; /* NULL for one that compiles nothing */
  Str name;
  StrVec dependencies;
  bool is_visited;
} TargetNode;

typedef struct {
  Arena *arena;
  Str reply_folder, source_folder, binary_folder;
  Map compilers; /* Str*, by language */
  Map gnu_languages;
  Map nodes; /* TargetNode*, by CMake's id */
  BuildModel *model;
} ReplyReader;

int cmake_reply_ask(Arena *arena, Str binary_folder) {
  static const char *const QUERIES[] = {"codemodel-v2", "cmakeFiles-v1", "toolchains-v1"};
  Str folder = path_resolve(arena, binary_folder, STR(API_FOLDER "/query/" CLIENT));
  int err = folder_create(folder);
  for (size_t i = 0; i < COUNT_OF(QUERIES) && err == 0; i++)
    err = file_replace(path_resolve(arena, folder, str_from(QUERIES[i])), STR(""), 0666);
  return err;
}

static Str text_at(const ReplyReader *self, const json_t *object, const char *key) {
  return str_copy(self->arena, str_from(json_string_value(json_object_get(object, key))));
}

static Str path_at(const ReplyReader *self, Str folder, const json_t *object, const char *key) {
  return path_resolve(self->arena, folder, text_at(self, object, key));
}

/* The item of `array` whose index `object` has under `key`; else NULL. */
static json_t *item_named_by(const json_t *array, const json_t *object, const char *key) {
  const json_t *index = json_object_get(object, key);
  return json_is_integer(index) ? json_array_get(array, (size_t)json_integer_value(index)) : NULL;
}

/* A new reference to the file that `reference` names, or NULL. */
static json_t *load_referred(const ReplyReader *self, const json_t *reference) {
  return json_load_file(path_at(self, self->reply_folder, reference, "jsonFile").ptr, 0, NULL);
}

/* The latest has the largest name. */
static json_t *load_index(const ReplyReader *self) {
  FolderEntryVec entries = {0};
  folder_list(self->arena, self->reply_folder, &entries);
  Str latest = STR("");
  VEC_EACH (const FolderEntry, entry, &entries)
    if (str_starts_with(entry->name, STR("index-")) && str_compare(entry->name, latest) > 0)
      latest = entry->name;
  return json_load_file(path_resolve(self->arena, self->reply_folder, latest).ptr, 0, NULL);
}

static void read_toolchains(ReplyReader *self, const json_t *reference) {
  json_t *file = load_referred(self, reference), *toolchain;
  JSON_EACH (toolchain, json_object_get(file, "toolchains")) {
    const json_t *compiler = json_object_get(toolchain, "compiler");
    Str language = text_at(self, toolchain, "language"), *path = ARENA_NEW(self->arena, Str);
    *path = text_at(self, compiler, "path");
    map_put(self->arena, &self->compilers, language, path);
    if (str_is(text_at(self, compiler, "id"), "GNU"))
      map_add(self->arena, &self->gnu_languages, language);
    self->model->has_hip |= str_is(language, "HIP");
  }
  json_decref(file);
}

static void read_inputs(ReplyReader *self, const json_t *reference) {
  json_t *file = load_referred(self, reference), *input;
  JSON_EACH (input, json_object_get(file, "inputs"))
    if (!json_object_get(input, "isExternal") && !json_object_get(input, "isGenerated"))
      VEC_PUSH(self->arena, &self->model->inputs,
               path_at(self, self->source_folder, input, "path"));
  json_decref(file);
}

/* The innermost call that the project's own files make. */
static BuildPlace place_of_target(const ReplyReader *self, const json_t *target, Str lists) {
  const json_t *graph = json_object_get(target, "backtraceGraph");
  const json_t *nodes = json_object_get(graph, "nodes");
  const json_t *node = item_named_by(nodes, target, "backtrace");
  for (size_t steps = json_array_size(nodes); node && steps > 0; steps--) {
    const json_t *file = item_named_by(json_object_get(graph, "files"), node, "file");
    Str path = str_from(json_string_value(file));
    if (path.len && !path_is_absolute(path) && !str_is(path_name(path), CMAKE_MODULE_FILE))
      return (BuildPlace){path_resolve(self->arena, self->source_folder, path),
                          (uint32_t)json_integer_value(json_object_get(node, "line"))};
    node = item_named_by(nodes, node, "parent");
  }
  return (BuildPlace){lists};
}

static StrVec words_of_group(const ReplyReader *self, const json_t *group, Str language) {
  Arena *arena = self->arena;
  const Str *compiler = map_get(&self->compilers, language);
  StrVec words = {0};
  VEC_PUSH(arena, &words, compiler ? *compiler : STR("cc"));
  const json_t *item;
  JSON_EACH (item, json_object_get(group, "defines"))
    VEC_PUSH(arena, &words, str_concat(arena, STR("-D"), text_at(self, item, "define")));
  JSON_EACH (item, json_object_get(group, "includes")) {
    VEC_PUSH(arena, &words, json_object_get(item, "isSystem") ? STR("-isystem") : STR("-I"));
    VEC_PUSH(arena, &words, text_at(self, item, "path"));
  }
  JSON_EACH (item, json_object_get(group, "compileCommandFragments")) {
    StrVec flags = command_split(arena, text_at(self, item, "fragment"));
    VEC_EACH (const Str, flag, &flags) VEC_PUSH(arena, &words, *flag);
  }
  if (str_is(language, "HIP")) VEC_PUSH(arena, &words, STR("-xhip"));
  return words;
}

static bool makes_slim_lto_objects(const StrVec *words) {
  bool has_lto = false, is_fat = false;
  VEC_EACH (const Str, word, words) {
    if (str_is(*word, "-flto") || str_starts_with(*word, STR("-flto="))) has_lto = true;
    if (str_is(*word, "-fno-lto")) has_lto = false;
    if (str_ends_with(*word, STR("fat-lto-objects"))) is_fat = str_is(*word, "-ffat-lto-objects");
  }
  return has_lto && !is_fat;
}

static void read_sources(ReplyReader *self, const json_t *json, BuildTarget *target) {
  Arena *arena = self->arena;
  const json_t *sources = json_object_get(json, "sources"), *item, *index;
  JSON_EACH (item, sources)
    if (!json_object_get(item, "compileGroupIndex"))
      VEC_PUSH(arena, &target->uncompiled, path_at(self, self->source_folder, item, "path"));
  JSON_EACH (item, json_object_get(json, "compileGroups")) {
    Str language = text_at(self, item, "language");
    StrVec words = words_of_group(self, item, language);
    target->has_gcc_lto |=
        map_get(&self->gnu_languages, language) && makes_slim_lto_objects(&words);
    bool is_hip = str_is(language, "HIP") || str_is(path_name(words.items[0]), "hipcc");
    JSON_EACH (index, json_object_get(item, "sourceIndexes")) {
      const json_t *source = json_array_get(sources, (size_t)json_integer_value(index));
      CompileStep *unit = ARENA_NEW(arena, CompileStep);
      *unit = (CompileStep){path_at(self, self->source_folder, source, "path"), self->binary_folder,
                            words,
                            is_hip                     ? COMPILER_HIP
                            : str_is(language, "CUDA") ? COMPILER_NVCC
                                                       : COMPILER_HOST};
      VEC_PUSH(arena, &target->units, unit);
      VEC_PUSH(arena, &self->model->units, unit);
    }
  }
}

static BuildTarget *target_from(ReplyReader *self, const json_t *json) {
  Arena *arena = self->arena;
  Str type = text_at(self, json, "type");
  if (str_in(type, "UTILITY INTERFACE_LIBRARY")) return NULL;
  BuildTarget *target = ARENA_NEW(arena, BuildTarget);
  Str folder = path_at(self, self->source_folder, json_object_get(json, "paths"), "source");
  *target = (BuildTarget){
      text_at(self, json, "name"),
      str_is(type, "EXECUTABLE")       ? TARGET_PROGRAM
      : str_is(type, "STATIC_LIBRARY") ? TARGET_ARCHIVE
      : str_is(type, "OBJECT_LIBRARY") ? TARGET_OBJECTS
                                       : TARGET_LIBRARY,
      .lists = path_resolve(arena, folder, STR("CMakeLists.txt")),
      .links_as_hip = str_is(text_at(self, json_object_get(json, "link"), "language"), "HIP")};
  target->place = place_of_target(self, json, target->lists);
  const json_t *artifact;
  JSON_EACH (artifact, json_object_get(json, "artifacts"))
    if (target->kind == TARGET_OBJECTS || target->outputs.len == 0)
      VEC_PUSH(arena, &target->outputs, path_at(self, self->binary_folder, artifact, "path"));
  read_sources(self, json, target);
  VEC_PUSH(arena, &self->model->targets, target);
  return target;
}

static void read_target(ReplyReader *self, const json_t *reference) {
  json_t *file = load_referred(self, reference), *dependency;
  if (!file) return;
  TargetNode *node = ARENA_NEW(self->arena, TargetNode);
  *node = (TargetNode){target_from(self, file), text_at(self, file, "name")};
  JSON_EACH (dependency, json_object_get(file, "dependencies"))
    VEC_PUSH(self->arena, &node->dependencies, text_at(self, dependency, "id"));
  map_put(self->arena, &self->nodes, text_at(self, file, "id"), node);
  json_decref(file);
}

/* A name that is no target's, such as "all" or "install", wants whatever gets built. */
static void mark_wanted(ReplyReader *self, const StrVec *wanted) {
  VEC(TargetNode *) queue = {0};
  VEC_EACH (const MapEntry, entry, &self->nodes)
    if (strvec_contains(wanted, ((TargetNode *)entry->value)->name))
      VEC_PUSH(self->arena, &queue, entry->value);
  if (queue.len == 0 || queue.len < wanted->len)
    VEC_EACH (const MapEntry, entry, &self->nodes) VEC_PUSH(self->arena, &queue, entry->value);
  for (size_t i = 0; i < queue.len; i++) {
    TargetNode *node = queue.items[i];
    if (!node || node->is_visited) continue;
    node->is_visited = true;
    if (node->target) node->target->is_wanted = true;
    VEC_EACH (const Str, id, &node->dependencies)
      VEC_PUSH(self->arena, &queue, map_get(&self->nodes, *id));
  }
}

bool cmake_reply_read(Arena *arena, Str binary_folder, Str configuration, const StrVec *wanted,
                      BuildModel *model) {
  ReplyReader self = {arena, path_resolve(arena, binary_folder, STR(API_FOLDER "/reply")),
                      .binary_folder = binary_folder, .model = model};
  json_t *index = load_index(&self);
  const json_t *reply = json_object_get(json_object_get(index, "reply"), CLIENT);
  json_t *codemodel = load_referred(&self, json_object_get(reply, "codemodel-v2"));
  self.source_folder = text_at(&self, json_object_get(codemodel, "paths"), "source");
  read_toolchains(&self, json_object_get(reply, "toolchains-v1"));
  read_inputs(&self, json_object_get(reply, "cmakeFiles-v1"));

  const json_t *all = json_object_get(codemodel, "configurations"), *item;
  const json_t *chosen = json_array_get(all, 0);
  JSON_EACH (item, all)
    if (str_eq(text_at(&self, item, "name"), configuration)) chosen = item;
  JSON_EACH (item, json_object_get(chosen, "targets")) read_target(&self, item);
  mark_wanted(&self, wanted);
  bool has_reply = chosen != NULL;
  json_decref(codemodel);
  json_decref(index);
  return has_reply;
}
