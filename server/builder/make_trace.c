#include "builder/make_trace.h"

#include "base/path.h"
#include "builder/log_lines.h"
#include "model/parsed_file.h"
#include "project/toolchain/compile_flags.h"

typedef struct {
  Arena *arena;
  BuildModel *model;
  Map by_output;  /* BuildTarget* */
  StrVec folders; /* that make has entered */
  Str rule_name;
  BuildPlace recipe;
} TraceReader;

/* What a compiler's command line asks for. */
typedef struct {
  StrVec sources, objects;
  Str output;
  bool only_compiles, is_shared, is_partial, makes_no_code, names_hip;
} CompilerCall;

/* "x86_64-linux-gnu-g++-12" gives "g++". */
static Str tool_name(Str word) {
  Str name = path_name(word);
  size_t dash = str_find_last_char(name, '-');
  if (dash != STR_NPOS && dash + 1 < name.len && is_digit(name.ptr[dash + 1])) {
    name = str_slice(name, 0, dash);
    dash = str_find_last_char(name, '-');
  }
  return dash == STR_NPOS ? name : str_skip(name, dash + 1);
}

static bool is_compiler(Str tool) {
  return str_in(tool, "hipcc nvcc cc c++ gcc g++ clang clang++ amdclang amdclang++ icc icpc icx "
                      "icpx mpicc mpicxx mpic++ mpiCC CC gfortran mpif90 mpifort");
}

static bool takes_value(Str flag) {
  return str_in(flag, "-I -D -U -L -l -x -include -isystem -iquote -idirafter -MF -MT -MQ -Xlinker "
                      "-Xcompiler -Xclang -mllvm -ccbin");
}

static CompilerCall read_call(Arena *arena, const StrVec *words, Str folder) {
  CompilerCall call = {0};
  for (size_t i = 1; i < words->len; i++) {
    Str word = words->items[i], next = i + 1 < words->len ? words->items[i + 1] : STR("");
    if (str_in(word, "-o --output-file") || takes_value(word)) {
      if (!takes_value(word)) call.output = next;
      call.names_hip |= str_is(word, "-x") && str_is(next, "hip");
      i++;
    } else if (str_starts_with(word, STR("-o"))) {
      call.output = str_skip(word, 2);
    } else if (str_starts_with(word, STR("-"))) {
      call.only_compiles |= str_in(word, "-c -dc --compile --genco");
      call.makes_no_code |= str_in(word, "-E -M -MM -S -fsyntax-only --version");
      call.is_shared |= str_in(word, "-shared --shared");
      call.is_partial |= str_is(word, "-r");
      call.names_hip |= str_is(word, "-xhip");
    } else if (str_is(path_extension(word), "o") || str_is(path_extension(word), "obj")) {
      VEC_PUSH(arena, &call.objects, path_resolve(arena, folder, word));
    } else if (word.len && file_kind(word) <= FILE_HOST_UNIT) {
      VEC_PUSH(arena, &call.sources, path_resolve(arena, folder, word));
    }
  }
  return call;
}

static BuildTarget *add_target(TraceReader *self, BuildTargetKind kind, Str output) {
  void **slot = map_slot(self->arena, &self->by_output, output);
  if (!*slot) {
    *slot = ARENA_NEW(self->arena, BuildTarget);
    VEC_PUSH(self->arena, &self->model->targets, *slot);
  }
  BuildTarget *target = *slot;
  *target = (BuildTarget){self->rule_name, kind, self->recipe, .is_wanted = true};
  VEC_PUSH(self->arena, &target->outputs, output);
  return target;
}

static void add_units_of(TraceReader *self, BuildTarget *target, const StrVec *objects) {
  Map sources = {0};
  VEC_EACH (const Str, object, objects) {
    const BuildTarget *maker = map_get(&self->by_output, *object);
    if (!maker || maker == target) continue;
    VEC_EACH (const CompileStep *const, unit, &maker->units)
      if (map_add(self->arena, &sources, (*unit)->source))
        VEC_PUSH(self->arena, &target->units, *unit);
  }
}

static void add_unit(TraceReader *self, BuildTarget *target, CompileStep unit) {
  const CompileStep *kept = memcpy(ARENA_NEW(self->arena, CompileStep), &unit, sizeof unit);
  VEC_PUSH(self->arena, &target->units, kept);
  VEC_PUSH(self->arena, &self->model->units, kept);
}

static Str default_object(Arena *arena, Str folder, Str source) {
  Str name = path_name(source);
  Str stem = str_slice(name, 0, name.len - path_extension(name).len);
  return path_resolve(arena, folder, str_concat(arena, stem, STR("o")));
}

static void read_compiler(TraceReader *self, const StrVec *words, Str tool, Str folder) {
  Arena *arena = self->arena;
  CompilerCall call = read_call(arena, words, folder);
  if (call.makes_no_code || call.sources.len + call.objects.len == 0) return;
  Str output = path_resolve(arena, folder, call.output.len ? call.output : STR("a.out"));
  BuildTarget *linked = call.only_compiles ? NULL
                                           : add_target(self,
                                                        call.is_shared    ? TARGET_LIBRARY
                                                        : call.is_partial ? TARGET_OBJECTS
                                                                          : TARGET_PROGRAM,
                                                        output);
  if (linked) add_units_of(self, linked, &call.objects);
  VEC_EACH (const Str, source, &call.sources) {
    bool is_hip = str_is(tool, "hipcc") || call.names_hip || str_is(path_extension(*source), "hip");
    Str object = call.output.len ? output : default_object(arena, folder, *source);
    add_unit(self, linked ? linked : add_target(self, TARGET_OBJECTS, object),
             (CompileStep){*source, folder, *words,
                           str_is(tool, "nvcc") ? COMPILER_NVCC
                           : is_hip             ? COMPILER_HIP
                                                : COMPILER_HOST,
                           self->recipe});
  }
}

static void read_archiver(TraceReader *self, const StrVec *words, Str folder) {
  Str archive = STR("");
  VEC_EACH (const Str, word, words)
    if (archive.len == 0 && str_is(path_extension(*word), "a")) archive = *word;
  CompilerCall call = read_call(self->arena, words, folder);
  if (archive.len == 0 || call.objects.len == 0) return;
  add_units_of(self, add_target(self, TARGET_ARCHIVE, path_resolve(self->arena, folder, archive)),
               &call.objects);
}

/* One simple command. `cd` changes `*folder` for the rest of its line. */
static void read_command(TraceReader *self, StrVec words, Str *folder) {
  while (words.len &&
         (str_in(path_name(words.items[0]), "ccache sccache distcc env time then do") ||
          str_contains(words.items[0], STR("="))))
    words = (StrVec){words.items + 1, words.len - 1};
  if (words.len < 2) return;
  Str tool = tool_name(words.items[0]);
  if (str_is(words.items[0], "cd"))
    *folder = path_resolve(self->arena, *folder, words.items[1]);
  else if (is_compiler(tool))
    read_compiler(self, &words, tool, *folder);
  else if (str_is(tool, "ar"))
    read_archiver(self, &words, *folder);
}

static void read_shell_line(TraceReader *self, Str line) {
  Str folder = *VEC_LAST(&self->folders);
  StrVec words = command_split(self->arena, line), command = {0};
  VEC_EACH (Str, each, &words) {
    Str word = str_skip(*each, command.len == 0 && str_starts_with(*each, STR("(")));
    bool is_operator = str_in(word, "&& || ; | & ) > 2> 2>&1");
    bool ends = is_operator || str_ends_with(word, STR(";"));
    if (!is_operator && word.len)
      VEC_PUSH(self->arena, &command, str_slice(word, 0, word.len - ends));
    if (!ends) continue;
    read_command(self, command, &folder);
    command = (StrVec){0};
  }
  read_command(self, command, &folder);
}

/* "Makefile:12: update target 'app' due to: main.o", or "<builtin>: target 'a.o' does not exist" */
static bool read_rule(TraceReader *self, Str line) {
  BuildPlace recipe = {0};
  if (str_starts_with(line, STR("<builtin>:")))
    line = str_skip(line, strlen("<builtin>"));
  else if (!log_take_place(self->arena, &line, *VEC_LAST(&self->folders), &recipe))
    return false;
  if (str_starts_with(line, STR(": update target '")) || str_starts_with(line, STR(": target '"))) {
    self->rule_name = log_quoted(line);
    self->recipe = recipe;
  }
  return true;
}

void make_trace_read(Arena *arena, Str trace, Str folder, BuildModel *model) {
  TraceReader self = {arena, model};
  VEC_PUSH(arena, &self.folders, folder);
  VEC_EACH (BuildTarget *const, target, &model->targets)
    map_put(arena, &self.by_output, (*target)->outputs.items[0], *target);
  for (Str rest = log_plain_text(arena, trace); rest.len;) {
    Str line = str_cut(&rest, '\n');
    while (rest.len && str_ends_with(line, STR("\\"))) line.len += 1 + str_cut(&rest, '\n').len;
    if (!log_follow_folder(arena, line, &self.folders) && !read_rule(&self, line))
      read_shell_line(&self, line);
  }
}
