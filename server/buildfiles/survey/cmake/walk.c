#include "buildfiles/survey/cmake/walk.h"

#include "base/path.h"
#include "buildfiles/cmake/cmake.h"
#include "buildfiles/survey/cmake/assignments.h"
#include "buildfiles/survey/cmake/conditions.h"
#include "buildfiles/survey/cmake/targets.h"
#include "buildfiles/survey/cmake/templates.h"
#include "buildfiles/toolchain/pretended_toolkit.h"

/* The commands of a file from `first` up to `end`. */
typedef struct {
  const ParsedScript *file;
  size_t first, end;
} CommandSpan;

typedef struct {
  CommandSpan body;
  CMakeCall head; /* its name and parameters */
} CMakeFunction;

typedef enum { FLOW_NEXT, FLOW_CONTINUE, FLOW_BREAK, FLOW_RETURN } CommandFlow;

typedef struct {
  Reading *reading;
  CMakeScope *scope;
  CMakeDirectory *directory;
  Str top_folder;
  CMakeTargets targets;
  Map functions;
} CMakeWalker;

static CommandFlow run_span(CMakeWalker *self, CommandSpan span);

static const CMakeCommand *command_at(CommandSpan span, size_t index) {
  return &((const CMakeCommandVec *)span.file->syntax)->items[index];
}

/* The next else(), elseif() or end of the block that the command at `index` opens or continues. */
static size_t branch_end(CMakeWalker *self, CommandSpan span, size_t index) {
  size_t start = index;
  for (size_t depth = 0; ++index < span.end;) {
    Role role = span.file->script.statements.items[index].role;
    if (depth == 0 && (role == ROLE_NEXT_BRANCH || role == ROLE_CLOSES)) break;
    depth += role == ROLE_OPENS;
    depth -= role == ROLE_CLOSES;
  }
  reading_spend(self->reading, index - start);
  return index;
}

static void add_parentheses(Arena *arena, Str gap, ConditionWordVec *words) {
  for (size_t at = 0; at < gap.len; at++)
    if (gap.ptr[at] == '#')
      at = line_end(gap, (uint32_t)at);
    else if (gap.ptr[at] == '(' || gap.ptr[at] == ')')
      VEC_PUSH(arena, words, (ConditionWord){str_slice(gap, at, at + 1)});
}

static ConditionWordVec expand_words(CMakeWalker *self, CommandSpan span, size_t index) {
  Arena *arena = self->reading->arena;
  const Script *script = &span.file->script;
  Range condition = script->statements.items[index].condition;
  ConditionWordVec words = {0};
  VEC_EACH (const Argument, argument, &command_at(span, index)->arguments) {
    if (condition.end)
      add_parentheses(arena, str_slice(script->text, condition.start, argument->range.start),
                      &words);
    condition.start = argument->range.end;
    Str text = script_text(script, argument->inner);
    if (argument_literal(script, argument) != LITERAL_VERBATIM)
      text = scope_expand(self->scope, text);
    if (argument_is_quoted(argument)) {
      VEC_PUSH(arena, &words, (ConditionWord){text, true});
      continue;
    }
    for (Str item; text.len && reading_spend(self->reading, 0);)
      if ((item = str_cut(&text, ';')).len) VEC_PUSH(arena, &words, (ConditionWord){item});
  }
  return words;
}

static CMakeCall expand_call(CMakeWalker *self, CommandSpan span, size_t index) {
  CMakeCall call = {command_at(span, index)->name};
  ConditionWordVec words = expand_words(self, span, index);
  VEC_EACH (const ConditionWord, word, &words)
    VEC_PUSH(self->reading->arena, &call.arguments, word->text);
  return call;
}

/* An option need not be declared: one that is tested and never set is the user's to give. */
static bool branch_is_taken(CMakeWalker *self, CommandSpan span, size_t index) {
  if (str_is(command_at(span, index)->name, "else")) return true;
  ConditionWordVec words = expand_words(self, span, index);
  if (words.len == 1 && !scope_get(self->scope, words.items[0].text).ptr &&
      !str_in(words.items[0].text, "WIN32 MSVC APPLE"))
    reading_note_option(self->reading, words.items[0].text, STR("ON"));
  return condition_holds(self->scope, &self->targets.by_name, &words);
}

/* Leaves `*index` at the endif(). */
static CommandFlow run_conditional(CMakeWalker *self, CommandSpan span, size_t *index) {
  CommandFlow flow = FLOW_NEXT;
  bool is_done = false;
  do {
    size_t end = branch_end(self, span, *index);
    if (!is_done && branch_is_taken(self, span, *index)) {
      flow = run_span(self, (CommandSpan){span.file, *index + 1, end});
      is_done = true;
    }
    *index = end;
  } while (*index < span.end && span.file->script.statements.items[*index].role != ROLE_CLOSES);
  return flow;
}

static StrVec loop_items(CMakeWalker *self, const CMakeCall *call) {
  Arena *arena = self->reading->arena;
  StrVec items = {0};
  bool has_keywords = str_is(call_word(call, 1), "IN"), names_lists = false;
  /* One round shows what a loop over numbers does. */
  if (str_is(call_word(call, 1), "RANGE"))
    VEC_PUSH(arena, &items, call->arguments.len > 3 ? call_word(call, 2) : STR("0"));
  else
    for (size_t i = 1 + has_keywords; i < call->arguments.len; i++) {
      Str word = call_word(call, i);
      if (has_keywords && str_in(word, "LISTS ITEMS")) {
        names_lists = str_is(word, "LISTS");
        continue;
      }
      Str list = names_lists ? scope_get(self->scope, word) : word;
      while (list.len && reading_spend(self->reading, 0))
        VEC_PUSH(arena, &items, str_cut(&list, ';'));
    }
  return items;
}

static CommandFlow run_loop(CMakeWalker *self, const CMakeCall *call, CommandSpan body) {
  StrVec items = loop_items(self, call);
  CommandFlow flow = FLOW_NEXT;
  for (size_t i = 0; i < items.len && flow < FLOW_BREAK; i++) {
    scope_set(self->scope, call_word(call, 0), items.items[i]);
    flow = run_span(self, body);
  }
  return flow == FLOW_RETURN ? flow : FLOW_NEXT;
}

typedef VEC(BuildOption) BindingVec;

static BindingVec bind_arguments(Arena *arena, const CMakeCall *head, const CMakeCall *call) {
  BindingVec bindings = {0};
  size_t named = head->arguments.len - 1, count = call->arguments.len;
  for (size_t i = 0; i < named; i++)
    VEC_PUSH(arena, &bindings, (BuildOption){call_word(head, i + 1), call_word(call, i)});
  for (size_t i = 0; i < 10; i++)
    VEC_PUSH(arena, &bindings, (BuildOption){str_format(arena, "ARGV%zu", i), call_word(call, i)});
  VEC_PUSH(arena, &bindings, (BuildOption){STR("ARGC"), str_format(arena, "%zu", count)});
  VEC_PUSH(arena, &bindings, (BuildOption){STR("ARGV"), call_list(arena, call, 0, count)});
  VEC_PUSH(arena, &bindings, (BuildOption){STR("ARGN"), call_list(arena, call, named, count)});
  return bindings;
}

static void run_function(CMakeWalker *self, const CMakeFunction *function, const CMakeCall *call) {
  CMakeScope *outer = self->scope, inner = {self->reading, outer};
  if (str_is(function->head.name, "function")) self->scope = &inner;
  BindingVec bindings = bind_arguments(self->reading->arena, &function->head, call);
  VEC_EACH (BuildOption, binding, &bindings) {
    Str hidden = scope_get(self->scope, binding->name);
    scope_set(self->scope, binding->name, binding->value);
    binding->value = hidden;
  }
  run_span(self, function->body);
  VEC_EACH (const BuildOption, binding, &bindings)
    scope_set(self->scope, binding->name, binding->value);
  self->scope = outer;
}

static bool run_file(CMakeWalker *self, Str path) {
  const ParsedScript *file = reading_load(self->reading, cmake_read, path);
  if (!file) return false;
  Str outer = scope_get(self->scope, STR("CMAKE_CURRENT_LIST_DIR"));
  scope_set(self->scope, STR("CMAKE_CURRENT_LIST_DIR"), path_folder(path));
  scope_set(self->scope, STR("CMAKE_CURRENT_LIST_FILE"), path);
  run_span(self, (CommandSpan){file, 0, file->script.statements.len});
  scope_set(self->scope, STR("CMAKE_CURRENT_LIST_DIR"), outer);
  return true;
}

static void run_include(CMakeWalker *self, Str name) {
  Arena *arena = self->reading->arena;
  if (str_is(path_name(name), CMAKE_MODULE_FILE)) return;
  StrVec folders = split_at(arena, scope_get(self->scope, STR("CMAKE_MODULE_PATH")), ";");
  Str module = str_concat(arena, name, STR(".cmake"));
  VEC_EACH (const Str, folder, &folders)
    if (!reading_spend(self->reading, module.len) ||
        run_file(self, path_resolve(arena, scope_resolve(self->scope, *folder), module)))
      return;
  run_file(self, scope_resolve(self->scope, name));
}

static void run_directory(CMakeWalker *self, Str folder) {
  Arena *arena = self->reading->arena;
  CMakeScope *outer = self->scope, inner = {self->reading, outer};
  CMakeDirectory *parent = self->directory;
  self->scope = &inner;
  self->directory = ARENA_NEW(arena, CMakeDirectory);
  VEC_EACH (const TargetUsage, usage, &parent->usages)
    if (reading_spend(self->reading, 0)) VEC_PUSH(arena, &self->directory->usages, *usage);
  scope_set(&inner, STR("CMAKE_CURRENT_SOURCE_DIR"), folder);
  scope_set(&inner, STR("CMAKE_CURRENT_BINARY_DIR"),
            path_resolve(arena, scope_get(&inner, STR("CMAKE_BINARY_DIR")),
                         path_relative(arena, self->top_folder, folder)));
  run_file(self, path_resolve(arena, folder, STR("CMakeLists.txt")));
  directory_finish(self->directory, &inner);
  self->scope = outer;
  self->directory = parent;
}

/* Such as PROJECT_SOURCE_DIR, where `prefix` is "PROJECT". */
static void set_project_variables(CMakeScope *to, const CMakeScope *from, Str prefix, Str version) {
  Arena *arena = to->reading->arena;
  scope_set(to, str_concat(arena, prefix, STR("_SOURCE_DIR")), scope_resolve(from, STR(".")));
  scope_set(to, str_concat(arena, prefix, STR("_BINARY_DIR")),
            scope_get(from, STR("CMAKE_CURRENT_BINARY_DIR")));
  if (version.len) scope_set(to, str_concat(arena, prefix, STR("_VERSION")), version);
  for (Str parts = STR("_VERSION_MAJOR _VERSION_MINOR _VERSION_PATCH"); parts.len && version.len;)
    scope_set(to, str_concat(arena, prefix, str_cut(&parts, ' ')), str_cut(&version, '.'));
}

static void start_project(CMakeWalker *self, const CMakeCall *call) {
  CMakeScope *cache = scope_cache(self->scope);
  Str name = call_word(call, 0), version = call_word(call, call_find(call, 1, "VERSION") + 1);
  scope_set(self->scope, STR("PROJECT_NAME"), name);
  set_project_variables(self->scope, self->scope, STR("PROJECT"), version);
  set_project_variables(cache, self->scope, name, version);
  if (scope_get(cache, STR("CMAKE_PROJECT_NAME")).ptr) return;
  scope_set(cache, STR("CMAKE_PROJECT_NAME"), name);
  set_project_variables(cache, self->scope, STR("CMAKE_PROJECT"), version);
}

static void run_call(CMakeWalker *self, const CMakeCall *call) {
  const CMakeFunction *function = map_get(&self->functions, call->name);
  if (function)
    run_function(self, function, call);
  else if (str_is(call->name, "include"))
    run_include(self, call_word(call, 0));
  else if (str_is(call->name, "add_subdirectory"))
    run_directory(self, scope_resolve(self->scope, call_word(call, 0)));
  else if (str_is(call->name, "project"))
    start_project(self, call);
  else if (!assignment_apply(self->scope, call) && !template_apply(self->scope, call))
    targets_apply(&self->targets, self->scope, self->directory, call);
}

/* Leaves `*index` at the last command that it has dealt with. */
static CommandFlow run_command(CMakeWalker *self, CommandSpan span, size_t *index) {
  Arena *arena = self->reading->arena;
  Str name = command_at(span, *index)->name;
  if (str_is(name, "if")) return run_conditional(self, span, index);
  if (str_is(name, "return")) return FLOW_RETURN;
  if (str_in(name, "break continue")) return str_is(name, "break") ? FLOW_BREAK : FLOW_CONTINUE;
  CMakeCall call = expand_call(self, span, *index);
  if (span.file->script.statements.items[*index].role != ROLE_OPENS) {
    run_call(self, &call);
    return FLOW_NEXT;
  }
  CommandSpan body = {span.file, *index + 1, branch_end(self, span, *index)};
  *index = body.end;
  if (str_is(name, "foreach")) return run_loop(self, &call, body);
  if (str_in(name, "function macro") && call.arguments.len) {
    CMakeFunction *function = ARENA_NEW(arena, CMakeFunction);
    *function = (CMakeFunction){body, call};
    map_put(arena, &self->functions, str_lower(arena, call_word(&call, 0)), function);
  }
  return FLOW_NEXT;
}

static CommandFlow run_span(CMakeWalker *self, CommandSpan span) {
  if (!reading_enter(self->reading)) return FLOW_RETURN;
  CommandFlow flow = FLOW_NEXT;
  for (size_t i = span.first; i < span.end && flow == FLOW_NEXT; i++)
    flow = reading_spend(self->reading, 0) ? run_command(self, span, &i) : FLOW_RETURN;
  reading_leave(self->reading);
  return flow;
}

static const char MACHINE[] =
    "UNIX=1 LINUX=1 CMAKE_SYSTEM_NAME=Linux CMAKE_SYSTEM_PROCESSOR=x86_64 CMAKE_SIZEOF_VOID_P=8 "
    "CMAKE_VERSION=3.28.0 CMAKE_C_COMPILER_ID=GNU CMAKE_CXX_COMPILER_ID=GNU "
    "CMAKE_CXX_COMPILER_VERSION=12.0 CMAKE_COMPILER_IS_GNUCC=1 CMAKE_COMPILER_IS_GNUCXX=1 "
    "PROJECT_IS_TOP_LEVEL=1 CMAKE_CUDA_COMPILER=nvcc "
    "CMAKE_HIP_COMPILER=clang++ CMAKE_CUDA_COMPILER_ID=NVIDIA HIPLS_GPU_LANGUAGE=CUDA "
    "HIPLS_GPU_STD=cuda_std CMAKE_CUDA_ARCHITECTURES=" PRETENDED_ARCHITECTURE
    " CUDA_VERSION=" PRETENDED_RELEASE " CUDAToolkit_VERSION=" PRETENDED_RELEASE
    " CMAKE_CUDA_COMPILER_VERSION=" PRETENDED_RELEASE " CUDA_VERSION_MAJOR=" PRETENDED_MAJOR
    " CUDAToolkit_VERSION_MAJOR=" PRETENDED_MAJOR;

void cmake_walk(Reading *reading, Str path) {
  CMakeScope cache = {reading};
  for (Str rest = str_from(MACHINE); rest.len;) {
    Str value = str_cut(&rest, ' '), name = str_cut(&value, '=');
    scope_set(&cache, name, value);
  }
  scope_set(&cache, STR("CMAKE_SOURCE_DIR"), path_folder(path));
  scope_set(&cache, STR("CMAKE_BINARY_DIR"),
            path_resolve(reading->arena, path_folder(path), STR(IMAGINED_BUILD_FOLDER)));
  if (reading->chosen.name.len) scope_set(&cache, reading->chosen.name, reading->chosen.value);
  CMakeWalker self = {reading, &cache, ARENA_NEW(reading->arena, CMakeDirectory),
                      path_folder(path)};
  run_directory(&self, path_folder(path));
  targets_add_units(&self.targets, reading);
}
