#include "buildfiles/survey/make/rules.h"

#include "base/path.h"
#include "buildfiles/toolchain/toolchain.h"
#include "model/parsed_file.h"

/* What the explicit rules say of one target. */
typedef struct {
  StrVec prerequisites;
  const MakeRule *with_recipe;
  Str stem;
  bool is_visited;
} MakeGoal;

typedef struct {
  const MakeScope *scope;
  Reading *reading;
  Map goals;
  VEC(const MakeRule *) patterns;
  StrVec search_folders, recursions;
} RuleRunner;

static MakeGoal *goal_named(RuleRunner *self, Str name) {
  Arena *arena = self->reading->arena;
  void **slot = map_slot(arena, &self->goals, path_resolve(arena, STR(""), name));
  if (!*slot) *slot = ARENA_NEW(arena, MakeGoal);
  return *slot;
}

/* Empty if the file is in none of the folders that make searches. */
static Str locate(RuleRunner *self, Str name) {
  Arena *arena = self->reading->arena;
  VEC_EACH (const Str, folder, &self->search_folders) {
    if (!reading_spend(self->reading, name.len)) break;
    Str path = path_resolve(arena, *folder, name);
    if (reading_exists(self->reading, path_resolve(arena, self->scope->folder, path))) return path;
  }
  return STR("");
}

static bool is_compiler(Str word) {
  Str name = path_name(word);
  return str_ends_with(name, STR("cc")) || str_contains(name, STR("++")) ||
         str_starts_with(name, STR("gcc")) || str_starts_with(name, STR("clang")) ||
         str_in(name, "mpicxx mpiCC icpc icpx");
}

static void add_compile(RuleRunner *self, Str folder, StrVec words) {
  Arena *arena = self->reading->arena;
  bool is_for_gpu = names_gpu_compiler(words.items[0]);
  bool forces_gpu =
      is_for_gpu && (strvec_contains(&words, STR("cu")) || strvec_contains(&words, STR("-x=cu")));
  VEC_EACH (const Str, word, &words) {
    if (!word->len || word->ptr[0] == '-' || file_kind(*word) > FILE_HOST_UNIT) continue;
    bool is_gpu = forces_gpu || (is_for_gpu && file_kind(*word) == FILE_DEVICE_UNIT);
    reading_add_unit(self->reading, path_resolve(arena, folder, *word),
                     (BuildUnit){folder, words, is_gpu});
  }
}

/* `*folder` is where the shell is. */
static void run_command(RuleRunner *self, Str *folder, StrVec words) {
  Arena *arena = self->reading->arena;
  while (words.len && (str_in(words.items[0], "ccache do then else time") || !words.items[0].len))
    words = (StrVec){words.items + 1, words.len - 1};
  if (words.len == 0) return;
  if (words.len > 1 && str_is(words.items[0], "cd"))
    *folder = path_resolve(arena, *folder, words.items[1]);
  if (is_compiler(words.items[0])) add_compile(self, *folder, words);
  if (!str_is(words.items[0], "make")) return;
  Str below = *folder;
  for (size_t i = 2; i < words.len; i++)
    if (str_in(words.items[i - 1], "-C --directory"))
      below = path_resolve(arena, below, words.items[i]);
  if (!str_eq(below, self->scope->folder) && !strvec_contains(&self->recursions, below))
    VEC_PUSH(arena, &self->recursions, below);
}

static void run_recipe(RuleRunner *self, Str target, const MakeGoal *goal) {
  Arena *arena = self->reading->arena;
  const StrVec *inputs = &goal->prerequisites;
  MakeScope scope = make_scope_inside(self->scope);
  Str all = join_with(arena, inputs->items, inputs->len, STR(" "));
  make_scope_set(&scope, STR("@"), (MakeValue){target});
  make_scope_set(&scope, STR("*"), (MakeValue){goal->stem});
  make_scope_set(&scope, STR("<"), (MakeValue){inputs->len ? inputs->items[0] : STR("")});
  for (Str names = STR("^ + ?"); names.len;)
    make_scope_set(&scope, str_cut(&names, ' '), (MakeValue){all});
  VEC_EACH (const Str, line, &goal->with_recipe->recipe) {
    Str text = str_replace_all(arena, make_expand(&scope, *line), STR("&&"), STR(";"));
    Str folder = scope.folder;
    StrVec commands = split_at(arena, text, ";\n");
    VEC_EACH (Str, command, &commands) {
      while (command->len && strchr("@-+( \t", command->ptr[0])) *command = str_skip(*command, 1);
      if (reading_spend(self->reading, command->len * 4))
        run_command(self, &folder, split_command(arena, *command));
    }
  }
}

static void add_prerequisites(RuleRunner *self, StrVec *to, const StrVec *from, Str stem) {
  VEC_EACH (const Str, name, from)
    if (reading_spend(self->reading, stem.len + name->len))
      VEC_PUSH(self->reading->arena, to, make_pattern_fill(self->reading->arena, *name, stem));
}

/* The recipe's own prerequisites come first, as they give $<. */
static void take_recipe(RuleRunner *self, MakeGoal *goal, const MakeRule *rule, Str stem) {
  StrVec others = goal->prerequisites;
  *goal = (MakeGoal){.with_recipe = rule, .stem = stem, .is_visited = goal->is_visited};
  add_prerequisites(self, &goal->prerequisites, &rule->prerequisites, stem);
  add_prerequisites(self, &goal->prerequisites, &others, stem);
}

static void find_pattern_rule(RuleRunner *self, Str target, MakeGoal *goal) {
  VEC_EACH (const MakeRule *const, each, &self->patterns) {
    const MakeRule *rule = *each;
    Str stem;
    if (!reading_spend(self->reading, 0)) return;
    if (!make_pattern_matches(rule->targets.items[0], target, &stem)) continue;
    Str input = make_pattern_fill(self->reading->arena, rule->prerequisites.items[0], stem);
    bool is_object = str_in(path_extension(input), "o obj") && !str_ends_with(target, STR(".o"));
    if (!is_object && !locate(self, input).len) continue;
    take_recipe(self, goal, rule, stem);
    return;
  }
}

static void visit(RuleRunner *self, Str target) {
  MakeGoal *goal = goal_named(self, target);
  if (goal->is_visited || is_source_path(target) || !reading_enter(self->reading)) return;
  goal->is_visited = true;
  if (!goal->with_recipe) find_pattern_rule(self, target, goal);
  VEC_EACH (Str, input, &goal->prerequisites) {
    visit(self, *input);
    Str path = file_kind(*input) <= FILE_HOST_UNIT ? locate(self, *input) : STR("");
    if (path.len) *input = path;
  }
  if (goal->with_recipe) run_recipe(self, target, goal);
  reading_leave(self->reading);
}

static void index_rule(RuleRunner *self, const MakeRule *rule) {
  VEC_EACH (const Str, target, &rule->targets) {
    if (!reading_spend(self->reading, 0)) return;
    if (str_contains(*target, STR("%"))) {
      if (rule->recipe.len && rule->prerequisites.len && target == rule->targets.items)
        VEC_PUSH(self->reading->arena, &self->patterns, rule);
      continue;
    }
    Str stem;
    make_pattern_matches(rule->static_pattern, *target, &stem);
    MakeGoal *goal = goal_named(self, *target);
    if (rule->recipe.len)
      take_recipe(self, goal, rule, stem);
    else
      add_prerequisites(self, &goal->prerequisites, &rule->prerequisites, stem);
  }
}

StrVec make_rules_add_units(const MakeRules *self, const MakeScope *scope) {
  Arena *arena = scope->reading->arena;
  RuleRunner runner = {scope, scope->reading};
  runner.search_folders =
      split_at(arena, str_concat(arena, STR(". "), make_expand(scope, STR("$(VPATH)"))), ": \t");
  VEC_EACH (const Str, folder, &self->search_folders)
    VEC_PUSH(arena, &runner.search_folders, *folder);
  VEC_EACH (MakeRule *const, rule, &self->rules) index_rule(&runner, *rule);
  VEC_EACH (MakeRule *const, rule, &self->rules)
    VEC_EACH (const Str, target, &(*rule)->targets)
      if (!str_contains(*target, STR("%"))) visit(&runner, *target);
  return runner.recursions;
}
