#include "buildfiles/survey/make/walk.h"

#include "base/path.h"
#include "buildfiles/make/make.h"
#include "buildfiles/survey/make/rules.h"

#define BUILT_IN_VARIABLES "CC = cc\nCXX = g++\nMAKE = make\n"
#define BUILT_IN_RULES                                                                             \
  "%.o: %.c\n\t$(CC) $(CPPFLAGS) $(CFLAGS) -c $<\n"                                                \
  "%.o: %.cpp\n\t$(CXX) $(CPPFLAGS) $(CXXFLAGS) -c $<\n"                                           \
  "%.o: %.cc\n\t$(CXX) $(CPPFLAGS) $(CXXFLAGS) -c $<\n"

typedef struct {
  MakeScope scope;
  MakeRules rules;
  StrVec evaluated;
} MakeWalker;

typedef enum { BRANCH_TAKEN, BRANCH_PENDING, BRANCH_PAST } BranchState;

static void run_lines(MakeWalker *self, const ParsedScript *file);

static void run_text(MakeWalker *self, Str text) {
  run_lines(self, reading_parse(self->scope.reading, make_read, text));
}

static bool run_file(MakeWalker *self, Str name) {
  Reading *reading = self->scope.reading;
  const ParsedScript *file =
      reading_load(reading, make_read, path_resolve(reading->arena, self->scope.folder, name));
  if (!file) return false;
  make_scope_set(&self->scope, STR("MAKEFILE_LIST"), (MakeValue){name});
  run_lines(self, file);
  return true;
}

static Str cut_word(Str *rest) {
  *rest = str_trim(*rest);
  size_t length = 0;
  while (length < rest->len && !is_space(rest->ptr[length]) && rest->ptr[length] != '(') length++;
  Str word = str_slice(*rest, 0, length);
  *rest = str_trim(str_skip(*rest, length));
  return word;
}

static bool operands_are_equal(MakeWalker *self, Str rest, bool wants_equal) {
  const MakeScope *scope = &self->scope;
  if (!str_starts_with(rest, STR("("))) {
    StrVec words = split_command(scope->reading->arena, make_expand(scope, rest));
    return words.len == 2 && str_eq(words.items[0], words.items[1]);
  }
  Str right = str_slice(rest, 1, rest.len - 1), left = str_trim(make_cut(&right, ','));
  right = str_trim(right);
  for (int side = 0; side < 2 && wants_equal; side++) {
    Str name = make_referenced_variable(side ? right : left), value = side ? left : right;
    if (name.len && !str_contains(value, STR("$")))
      reading_note_option(scope->reading, name, value);
  }
  return str_eq(make_expand(scope, left), make_expand(scope, right));
}

static bool condition_is_true(MakeWalker *self, Str rest) {
  Str test = cut_word(&rest);
  if (test.len == 0) return true;
  if (str_in(test, "ifeq ifneq"))
    return operands_are_equal(self, rest, str_is(test, "ifeq")) == str_is(test, "ifeq");
  Str name = make_expand(&self->scope, rest);
  const MakeValue *value = make_scope_find(&self->scope, name);
  if (!value) reading_note_option(self->scope.reading, name, STR("1"));
  return (value && value->text.len) == str_is(test, "ifdef");
}

static void run_assignment(MakeWalker *self, const Script *script, const Statement *statement,
                           const MakeLine *line) {
  MakeScope *scope = &self->scope;
  Str before = str_slice(script->text, statement->range.start, line->name.start);
  Str sign = str_trim(str_slice(script->text, line->name.end, line->value.start));
  Str name = make_expand(scope, script_text(script, line->name));
  const MakeValue *old = make_scope_find(scope, name);
  bool is_chosen =
      str_eq(name, scope->reading->chosen.name) && !str_contains(before, STR("override"));
  if (is_chosen || str_contains(before, STR(":")) || (old && str_starts_with(sign, STR("?"))))
    return;
  bool appends = old && str_starts_with(sign, STR("+"));
  MakeValue value = {script_text(script, line->value),
                     appends ? old->is_recursive : !str_starts_with(sign, STR(":"))};
  if (!value.is_recursive) value.text = make_expand(scope, value.text);
  if (str_starts_with(sign, STR("!"))) value.text = STR(UNKNOWN_TEXT);
  if (appends)
    value.text = join_with(scope->reading->arena, (Str[]){old->text, value.text}, 2, STR(" "));
  make_scope_set(scope, name, value);
}

static void add_rule(MakeWalker *self, Str head, Str recipe) {
  Arena *arena = self->scope.reading->arena;
  MakeRule *rule = ARENA_NEW(arena, MakeRule);
  head = make_cut(&head, '#');
  head = make_cut(&head, ';');
  rule->targets = make_expand_words(&self->scope, make_cut(&head, ':'));
  Str second = make_cut(&head, ':');
  if (head.len) rule->static_pattern = str_trim(make_expand(&self->scope, second));
  Str inputs = head.len ? head : second;
  rule->prerequisites = make_expand_words(&self->scope, inputs);
  if (recipe.len) VEC_PUSH(arena, &rule->recipe, recipe);

  /* `.cu.o:` is the old way to write `%.o: %.cu`. */
  Str target = rule->targets.len == 1 ? rule->targets.items[0] : STR("");
  size_t dot = str_find_last_char(target, '.');
  if (str_starts_with(target, STR(".")) && dot > 0 && rule->prerequisites.len == 0) {
    rule->targets.items[0] = str_concat(arena, STR("%"), str_skip(target, dot));
    VEC_PUSH(arena, &rule->prerequisites, str_concat(arena, STR("%"), str_slice(target, 0, dot)));
  }
  VEC_PUSH(arena, &self->rules.rules, rule);
}

static void run_directive(MakeWalker *self, Str rest) {
  Arena *arena = self->scope.reading->arena;
  Str whole = rest, directive = cut_word(&rest);
  if (str_in(directive, "include -include sinclude")) {
    StrVec names = make_expand_words(&self->scope, rest);
    VEC_EACH (const Str, name, &names)
      if (!str_ends_with(*name, STR(".d"))) run_file(self, *name);
  } else if (str_is(directive, "vpath")) {
    StrVec folders = split_at(arena, make_expand(&self->scope, rest), ": \t");
    for (size_t i = 1; i < folders.len; i++)
      VEC_PUSH(arena, &self->rules.search_folders, folders.items[i]);
  } else {
    make_expand(&self->scope, whole);
  }
}

static void run_line(MakeWalker *self, const Script *script, const Statement *statement,
                     const MakeLine *line) {
  Str value = script_text(script, line->value), whole = script_text(script, statement->range);
  if (line->kind == LINE_ASSIGNMENT)
    run_assignment(self, script, statement, line);
  else if (line->kind == LINE_RECIPE && self->rules.rules.len)
    VEC_PUSH(self->scope.reading->arena, &(*VEC_LAST(&self->rules.rules))->recipe, value);
  else if (line->kind == LINE_OTHER || str_starts_with(whole, STR("vpath ")))
    run_directive(self, make_cut(&whole, '#'));
  else if (line->kind == LINE_RULE)
    add_rule(self, whole, value);
  StrVec evaluated = self->evaluated;
  self->evaluated = (StrVec){0};
  VEC_EACH (const Str, text, &evaluated) run_text(self, *text);
}

static void run_lines(MakeWalker *self, const ParsedScript *file) {
  Reading *reading = self->scope.reading;
  if (!reading_enter(reading)) return;
  const MakeLineVec *lines = file->syntax;
  VEC(BranchState) branches = {0};
  for (size_t i = 0; i < lines->len && reading_spend(reading, 0); i++) {
    const Statement *statement = &file->script.statements.items[i];
    bool is_live = branches.len == 0 || *VEC_LAST(&branches) == BRANCH_TAKEN;
    if (statement->role == ROLE_OPENS)
      VEC_PUSH(reading->arena, &branches, is_live ? BRANCH_PENDING : BRANCH_PAST);
    if (statement->role == ROLE_PLAIN && is_live)
      run_line(self, &file->script, statement, &lines->items[i]);
    if (statement->role == ROLE_PLAIN || branches.len == 0) continue;
    BranchState *state = VEC_LAST(&branches);
    if (statement->role == ROLE_CLOSES)
      branches.len--;
    else if (*state != BRANCH_PENDING)
      *state = BRANCH_PAST;
    else if (condition_is_true(self, script_text(&file->script, statement->condition)))
      *state = BRANCH_TAKEN;
  }
  reading_leave(reading);
}

/* A recursive make is taken to inherit every variable, as after a bare `export`. */
static void run_make(const MakeScope *outer, Str folder, Str names) {
  Reading *reading = outer->reading;
  if (!reading_enter(reading)) return;
  MakeWalker self = {{reading, outer, folder}};
  self.scope.evaluated = &self.evaluated;
  make_scope_set(&self.scope, STR("CURDIR"), (MakeValue){folder});
  if (!outer->parent) run_text(&self, STR(BUILT_IN_VARIABLES));
  while (names.len && !run_file(&self, str_cut(&names, ' '))) continue;
  run_text(&self, STR(BUILT_IN_RULES));
  StrVec folders = make_rules_add_units(&self.rules, &self.scope);
  VEC_EACH (const Str, below, &folders)
    if (path_is_within(*below, folder))
      run_make(&self.scope, *below, STR("GNUmakefile makefile Makefile"));
  reading_leave(reading);
}

void make_walk(Reading *reading, Str path) {
  MakeScope environment = {reading};
  make_scope_set(&environment, STR("PWD"), (MakeValue){path_folder(path)});
  if (reading->chosen.name.len)
    make_scope_set(&environment, reading->chosen.name, (MakeValue){reading->chosen.value});
  run_make(&environment, path_folder(path), path_name(path));
}
