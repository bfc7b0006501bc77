#include "rules/conditionals/choose_branch.h"

#include "model/directive_queries.h"
#include "rules/conditionals/back_end_flag.h"
#include "rules/conditionals/branch_contents.h"
#include "rules/conditionals/chain_messages.h"
#include "rules/conditionals/clang_branch.h"
#include "rules/conditionals/execution_space_macros.h"
#include "rules/conditionals/lost_work.h"
#include "rules/conditionals/pass_overloads.h"
#include "rules/conditionals/rewrite_condition.h"

#define ADVICE "Add a test for HIP to the condition"

/* The models to try, the closest to AMD first. HIP's functions follow those of CUDA 12. */
static const int ARCHS[] = {MODEL_ARCH, 900, NEWEST_ARCH, 750, 700, 610, 600,
                            530,        500, 350,         300, 200, 100, 0};
static const int VERSIONS[] = {MODEL_VERSION, 12020, 12000, 11080, 11030, 11020,
                               11000,         10020, 10000, 9000,  8000,  0};
static bool has_else(const Chain *self) {
  return self->branches[self->count - 1].directive->kind == DIRECTIVE_ELSE;
}

static bool suits(const Chain *self, Model model, bool allows_nothing) {
  uint32_t taken = device_branches(self, model);
  if (taken & self->blocked) return false;
  if (taken & ~self->stubs) return true;
  Model newest = {NEWEST_ARCH, MODEL_VERSION, true};
  return taken == device_branches(self, newest) || allows_nothing;
}

/* Whether the project works without the block, as it does with an older toolkit or GPU. */
static bool is_optional(const Chain *self) {
  if (!self->compares) return false;
  bool has_stub = has_else(self) && self->stubs >> (self->count - 1) &&
                  !branch_is_inert(self->cx->source, self->branches[self->count - 1].branch);
  return !(self->kinds & GUARD_ARCH) ||
         (!has_stub && !enables_all_the_work(self->cx->source, self->branches[0].branch));
}

static bool find_model(const Chain *self, bool allows_nothing, Model *model) {
  size_t archs = self->kinds & GUARD_ARCH ? COUNT_OF(ARCHS) : 1;
  size_t versions = self->kinds & GUARD_VERSION ? COUNT_OF(VERSIONS) : 1;
  for (size_t arch = 0; arch < archs; arch++)
    for (size_t version = 0; version < versions; version++) {
      *model = (Model){ARCHS[arch], VERSIONS[version], true};
      if (suits(self, *model, allows_nothing)) return true;
    }
  /* Outside a function, the other branch of a test for nvcc is for host compilers. */
  *model = (Model){0};
  return source_function_of(self->cx->source, self->branches[0].directive->next_code - 1) &&
         suits(self, *model, allows_nothing);
}

/* Device code that the host pass parses may need what the device's branch declares. */
static bool host_can_follow(const Chain *self, Model model) {
  if (!is_between_declarations(self->cx->source, self->branches[0].branch)) return false;
  uint32_t host = host_branches(self, model), device = device_branches(self, model);
  for (size_t i = 0; i < self->count; i++) {
    uint32_t branch = self->branches[i].branch;
    if (((host & ~device) >> i & 1 && !host_can_leave(self->cx->source, branch)) ||
        ((device & ~host) >> i & 1 && !host_can_enter(self->cx, branch)))
      return false;
  }
  return host != device;
}

static bool is_device_only(const Chain *self, Model model) {
  RuleContext *cx = self->cx;
  TokenId first = self->branches[0].directive->next_code;
  const Function *function = source_function_of(cx->source, first);
  if (!function || !function->body || function->body >= first)
    return holds_only_device_functions(cx->source, self->branches[0].branch) ||
           host_can_follow(self, model);
  return runs_only_on_device(flags_around(cx->file, first));
}

/*
 * Branches that the model's host pass takes stay in the build, unless they hold only device code.
 */
static uint32_t branches_skipped(const Chain *self, ConditionGoal goal) {
  uint32_t built = device_branches(self, goal.model);
  for (Pass pass = PASS_HOST; pass < PASS_COUNT && !goal.is_device_only; pass++)
    built |= branches_taken(self, (Build){self->cx, goal.model, pass});
  return ~built;
}

/* The only thing that such a guard usually holds, and that HIP has on every GPU. */
static bool defines_only_atomic_add(const Chain *self, uint32_t branches) {
  const Source *source = self->cx->source;
  if (branches == 0) return false;
  Span code = branch_code(source, first_of(self, branches)->branch);
  const Function *function = source_function_of(source, code.first);
  return function && function->tokens.first == code.first && function->tokens.end == code.end &&
         token_is(source, function->name, "atomicAdd");
}

static void note_device_branches(const Chain *self, uint32_t branches) {
  if (!is_between_declarations(self->cx->source, self->branches[0].branch)) return;
  for (size_t i = 0; i < self->count; i++)
    if (branches >> i & 1) device_pass_add(self->cx, self->device_pass, self->branches[i].branch);
}

/* The host pass then does best in the branch that nvcc's takes, if that compiles. */
static bool needs_device_pass(const Chain *self, Model model) {
  uint32_t host = host_branches(self, model), device = device_branches(self, model) & ~host;
  return device && !(host & self->blocked) && !defines_only_atomic_add(self, host) &&
         depends_on_device_pass(self->cx, self->device_pass, first_of(self, device)->branch);
}

static PassBranches pass_branches(const Chain *self, Model model) {
  uint32_t host = host_branches(self, model), device = device_branches(self, model);
  uint32_t only_host = host & ~device, only_device = device & ~host;
  if (__builtin_popcount(only_device) > 1 ||
      !is_between_declarations(self->cx->source, self->branches[0].branch))
    return (PassBranches){0};
  /* Earlier ones are for other compilers, as a rule. */
  return (PassBranches){only_device ? first_of(self, only_device)->branch : 0,
                        only_host ? self->branches[31 - __builtin_clz(only_host)].branch : 0};
}

/* Whether every CUDA from 8.0 on takes those branches, so that the others are dead code. */
static bool is_settled(const Chain *self, uint32_t branches) {
  enum { FUTURE_VERSION = 99000 };
  if (self->kinds != GUARD_VERSION || !self->compares || branches & self->blocked) return false;
  for (size_t i = 0; i < COUNT_OF(VERSIONS); i++) {
    Model model = {MODEL_ARCH, VERSIONS[i] ? VERSIONS[i] : FUTURE_VERSION, true};
    if (device_branches(self, model) != branches) return false;
  }
  return true;
}

/* Whether AMD meets an error or does nothing, unless it takes the branches `wanted`. */
static bool cannot_do_without(const Chain *self, uint32_t wanted) {
  uint32_t now = unported_branches(self), working = wanted & ~now & ~self->stubs & ~self->blocked;
  if (!self->compares || wanted & self->blocked) return false;
  if (now & self->blocked) return true;
  if (!working) return false;
  uint32_t branch = first_of(self, working)->branch;
  return (!(now & ~self->stubs) && enables_all_the_work(self->cx->source, branch)) ||
         declares_needed_name(self->cx, branch, now ? first_of(self, now)->branch : 0);
}

static void follow_model(const Chain *self, Obstacles *obstacles, Model model) {
  RuleContext *cx = self->cx;
  bool is_alias = !guard_macro(cx, token_text(cx->source, first_guard_macro(self)));
  bool binds_host = (self->compares || !model.arch) && (!is_alias || self->blocked);
  ConditionGoal goal = {model, binds_host && is_device_only(self, model) &&
                                   !needs_device_pass(self, model)};
  Fix rewritten = {0}, reconciled = {0};
  PassBranches passes = is_alias || self->blocked ? (PassBranches){0} : pass_branches(self, model);
  bool takes_both = !goal.is_device_only && overload_by_execution_space(cx, passes, &rewritten);
  goal.is_device_only |= reconcile_execution_spaces(cx, passes, &reconciled);
  if (!goal.is_device_only && !takes_both)
    note_device_branches(self, device_branches(self, model) & ~host_branches(self, model));
  uint32_t now = unported_branches(self), wanted = device_branches(self, model);
  uint32_t skipped = branches_skipped(self, goal);
  uint32_t avoided =
      device_branches(self, (Model){MODEL_ARCH, MODEL_VERSION, true}) & self->blocked & skipped;
  for (size_t i = 0; i < self->count && !takes_both; i++) {
    goal.must_exclude = avoided >> i & 1;
    rewrite_condition(cx, &rewritten, self->branches[i].branch, goal);
    if (skipped >> i & 1) obstacles_skip_branch(obstacles, self->branches[i].branch);
  }
  Str like = describe_model(self, model);
  TokenId clang = takes_both ? 0 : pass_over_clang_branches(self, wanted, &rewritten);
  if (rewritten.edits.len == 0) {
    if (!is_alias)
      report_chain(self, SEVERITY_HINT, str_format(cx->arena, ", as %s does", like.ptr));
    return;
  }
  const char *choice = describe_branches(self, wanted);
  bool reads_alike = strcmp(choice, describe_branches(self, now)) == 0;
  bool is_needed = cannot_do_without(self, wanted);
  Str ending =
      avoided ? str_format(cx->arena,
                           ". The branch for newer GPUs or CUDA versions %s, so keep AMD out of it",
                           first_of(self, avoided)->obstacle.ptr)
      : reads_alike
          ? str_format(cx->arena, ", but not in exactly the same compiler passes as %s. " ADVICE,
                       like.ptr)
          : str_format(cx->arena, ", whereas %s %s. " ADVICE, like.ptr, choice);
  bool is_redefinition = !wanted && defines_only_atomic_add(self, now);
  bool fails = is_redefinition || (now & self->blocked & ~wanted);
  Finding *finding = report_chain(self, fails ? SEVERITY_ERROR : SEVERITY_WARNING, ending);
  if (clang)
    add_related(cx, finding, token_range(cx->source, clang),
                STR("HIP's compiler is Clang, so it would take this branch first"));
  Str title = str_format(cx->arena, "Change the condition so that AMD %s", choice);
  bool is_plain = !self->compares && !avoided && model.has_compiler &&
                  !token_is(cx->source, first_guard_macro(self), "__NVCC__");
  Fix *fix =
      is_plain || is_redefinition || is_settled(self, wanted)
          ? add_safe_fix(cx, finding, title)
          : add_review_fix(
                cx, finding, title,
                str_format(cx->arena, "AMD %s; check that this is right for AMD GPUs", choice));
  fix->edits = rewritten.edits;
  VEC_EACH (const Edit, edit, &reconciled.edits) VEC_PUSH(cx->arena, &fix->edits, *edit);
  fix->requirements = rewritten.requirements;
  if (self->compares && (!avoided || is_needed))
    VEC_PUSH(cx->arena, &self->model_fixes->fixes, fix);
  self->model_fixes->are_needed |= is_needed;
}

/* False unless AMD does best where it is, with the macros that nvcc gives to host code. */
static bool keep_portable_branch(const Chain *self, Obstacles *obstacles) {
  enum { OLDEST_USED_ARCH = 300 };
  uint32_t now = unported_branches(self);
  if (!(self->kinds & GUARD_ARCH) || __builtin_popcount(now) != 1 ||
      !is_between_declarations(self->cx->source, self->branches[0].branch))
    return false;
  bool is_for_gpus_too =
      device_branches(self, (Model){OLDEST_USED_ARCH, MODEL_VERSION, true}) == now;
  if (!has_portable_versions(self->cx, first_of(self, now)->branch, is_for_gpus_too)) return false;
  for (size_t i = 0; i < self->count; i++)
    if (!(now >> i & 1)) obstacles_skip_branch(obstacles, self->branches[i].branch);
  report_chain(self, SEVERITY_HINT, STR(", whose macros work in both host and device code"));
  return true;
}

static void check_chain(Chain *self, Obstacles *obstacles) {
  const Source *source = self->cx->source;
  if (keep_portable_branch(self, obstacles)) return;
  for (size_t i = 0; i < self->count; i++) {
    ChainBranch *branch = &self->branches[i];
    branch->obstacle = branch_obstacle(obstacles, branch->branch);
    self->blocked |= (uint32_t)(branch->obstacle.len > 0) << i;
    self->stubs |= (uint32_t)branch_is_stub(source, branch->branch) << i;
  }
  Model model, usual = {MODEL_ARCH, MODEL_VERSION, true};
  if (find_model(self, false, &model) || (is_optional(self) && find_model(self, true, &model))) {
    follow_model(self, obstacles, model);
    return;
  }
  uint32_t lost = device_branches(self, (Model){NEWEST_ARCH, MODEL_VERSION, true}) & self->blocked;
  if (self->compares && lost && !(unported_branches(self) & self->blocked))
    report_chain(
        self, SEVERITY_WARNING,
        str_format(
            self->cx->arena,
            " and the work is not done. The branch that does it %s, so write a branch for AMD",
            first_of(self, lost)->obstacle.ptr));
  else
    follow_model(self, obstacles, usual);
}

static bool compares_guard(RuleContext *cx, const Directive *directive) {
  const Source *source = cx->source;
  if (is_ifdef(source, directive)) return false;
  for (TokenId id = directive->operands.first; id < directive->operands.end; id++) {
    int before = binary_precedence(token_kind(source, id - 1));
    int after = binary_precedence(token_kind(source, id + 1));
    int logical = binary_precedence(TOK_AND);
    if ((before > logical || after > logical) && guard_kinds_in(cx, span_of(id))) return true;
  }
  return false;
}

/* False for an #if that tests none of nvcc's macros, or that already mentions HIP. */
static bool read_chain(Chain *self, uint32_t first_branch) {
  RuleContext *cx = self->cx;
  const Source *source = cx->source;
  bool is_inert = true;
  for (uint32_t branch = first_branch; branch;
       branch = source->branches.items[branch].next_branch) {
    if (self->count == MOST_BRANCHES) return false;
    const Directive *directive =
        &source->directives.items[source->branches.items[branch].directive];
    self->branches[self->count++] = (ChainBranch){branch, directive};
    self->kinds |= guard_kinds_in(cx, directive->operands);
  }
  for (size_t i = 0; self->kinds && i < self->count; i++) {
    if (branch_mentions_hip(source, self->branches[i].branch)) {
      Build host = {cx, .pass = PASS_HOST, .is_unported = true};
      note_device_branches(self, unported_branches(self) & ~branches_taken(self, host));
      return false;
    }
    self->compares |= compares_guard(cx, self->branches[i].directive);
    is_inert &= branch_is_inert(source, self->branches[i].branch);
  }
  return self->kinds && !is_inert && (self->compares || !sets_back_end_flag(source, first_branch));
}

void check_guards(RuleContext *cx) {
  const Source *source = cx->source;
  Obstacles obstacles = {0};
  DevicePass device_pass = {0};
  ModelFixes model_fixes = {0};
  /* By their ends: an inner #if may remove an obstacle from the one around it. */
  for (size_t i = 1; i < source->directives.len; i++) {
    const Directive *end = &source->directives.items[i];
    uint32_t last_branch = end[-1].branch;
    if (end->kind != DIRECTIVE_ENDIF || last_branch == 0 ||
        source->branches.items[last_branch].is_include_guard ||
        parsed_file_is_off_limits(&cx->file->parsed, end->range.end))
      continue;
    Chain chain = {cx, &device_pass, &model_fixes};
    if (!read_chain(&chain, source->branches.items[last_branch].first_branch)) continue;
    if (!obstacles.cx) obstacles = obstacles_find(cx);
    check_chain(&chain, &obstacles);
  }
  /* The code that comes alive counts on what the file's other tests choose for that model. */
  for (size_t i = 0; i < model_fixes.fixes.len && model_fixes.are_needed; i++)
    model_fixes.fixes.items[i]->kind = FIX_SAFE;
}
