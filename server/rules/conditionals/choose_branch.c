#include "rules/conditionals/choose_branch.h"

#include "model/directive_queries.h"
#include "rules/conditionals/branch_contents.h"
#include "rules/conditionals/execution_space_macros.h"
#include "rules/conditionals/host_and_device_pass.h"
#include "rules/conditionals/rewrite_condition.h"

/* The set-ups to try, the most fitting first. HIP's functions follow those of CUDA 12. */
static const int ARCHS[] = {MODEL_ARCH, 900, NEWEST_ARCH, 750, 700, 610, 600,
                            530,        500, 350,         300, 200, 100, 0};
static const int VERSIONS[] = {MODEL_VERSION, 12020, 12000, 11080, 11030, 11020,
                               11000,         10020, 10000, 9000,  8000,  0};
enum { MOST_BRANCHES = 32 };

typedef struct {
  uint32_t branch;
  const Directive *directive;
  Str obstacle;
} ChainBranch;

/* One #if with all its branches. Sets of branches are bits. */
typedef struct {
  RuleContext *cx;
  DevicePass *device_pass;
  ChainBranch branches[MOST_BRANCHES];
  size_t count;
  unsigned kinds;
  bool compares; /* it asks for a value, not just whether nvcc is at work */
  uint32_t blocked, stubs;
} Chain;

static uint32_t branches_taken(const Chain *self, Build build) {
  World world = build_world(&build);
  uint32_t taken = 0;
  for (size_t i = 0; i < self->count; i++) {
    Value holds = evaluate_branch(self->cx->source, self->branches[i].branch, &world);
    if (!value_is_false(holds)) taken |= 1U << i;
    if (value_is_true(holds)) break;
  }
  return taken;
}

static uint32_t device_branches(const Chain *self, Model model) {
  return branches_taken(self, (Build){self->cx, model, PASS_DEVICE});
}

static uint32_t host_branches(const Chain *self, Model model) {
  return branches_taken(self, (Build){self->cx, model, PASS_HOST});
}

static uint32_t unported_branches(const Chain *self) {
  return branches_taken(self, (Build){self->cx, .pass = PASS_DEVICE, .is_unported = true});
}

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
         (!has_stub && !fills_function(self->cx->source, self->branches[0].branch));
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

static const ChainBranch *first_of(const Chain *self, uint32_t branches) {
  return &self->branches[__builtin_ctz(branches)];
}

static TokenId first_guard_macro(const Chain *self) {
  for (size_t i = 0; i < self->count; i++) {
    Span condition = self->branches[i].directive->operands;
    for (TokenId id = condition.first; id < condition.end; id++)
      if (guard_kinds_in(self->cx, (Span){id, id + 1})) return id;
  }
  return 0;
}

/* Branches above the one that the finding stands on are decided by other macros, and go
 * unmentioned. */
static const char *describe_branches(const Chain *self, uint32_t branches) {
  size_t here = 0;
  for (TokenId macro = first_guard_macro(self);
       !span_has(self->branches[here].directive->operands, macro);)
    here++;
  branches = branches >> here << here;
  if (branches == 0) return here + 1 == self->count ? "skips this block" : "skips every branch";
  if (branches >> here & 1) return "takes this branch";
  const Directive *directive = first_of(self, branches)->directive;
  if (directive->kind == DIRECTIVE_ELSE) return "takes the #else";
  Str condition = span_text(self->cx->source, directive->operands);
  return str_format(self->cx->arena, "takes `#elif %.*s`", STR_ARG(condition)).ptr;
}

static Str describe_model(const Chain *self, Model model) {
  if (!self->compares || !(self->kinds & (GUARD_ARCH | GUARD_VERSION))) return STR("nvcc");
  if (self->kinds & GUARD_ARCH) return str_format(self->cx->arena, "an sm_%d GPU", model.arch / 10);
  return str_format(self->cx->arena, "CUDA %d.%d", model.version / 1000, model.version % 1000 / 10);
}

extern const Rule rule_arch_guard, rule_version_guard, rule_compiler_guard;

static Finding *report_chain(const Chain *self, Severity severity, Str sequel) {
  RuleContext *cx = self->cx;
  TokenId macro = first_guard_macro(self);
  Str name = token_text(cx->source, macro);
  cx->rule = self->kinds & GUARD_ARCH      ? &rule_arch_guard
             : self->kinds & GUARD_VERSION ? &rule_version_guard
                                           : &rule_compiler_guard;
  const char *cause = guard_macro(cx, name) ? "is undefined in HIP" : "describes NVIDIA's set-up";
  return report(cx, severity,
                span_range(cx->source, source_directive_of(cx->source, macro)->operands),
                "%.*s %s, so AMD %s%.*s", STR_ARG(name), cause,
                describe_branches(self, unported_branches(self)), STR_ARG(sequel));
}

/* Branches that the model's host pass takes stay in the build, unless they hold only device code.
 */
static uint32_t branches_left(const Chain *self, Steering steering) {
  uint32_t built = device_branches(self, steering.model);
  for (Pass pass = PASS_HOST; pass < PASS_COUNT && !steering.is_device_only; pass++)
    built |= branches_taken(self, (Build){self->cx, steering.model, pass});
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
         device_pass_serves(self->cx, self->device_pass, first_of(self, device)->branch);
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

static void steer(const Chain *self, Obstacles *obstacles, Model model) {
  RuleContext *cx = self->cx;
  bool is_alias = !guard_macro(cx, token_text(cx->source, first_guard_macro(self)));
  bool binds_host = (self->compares || !model.arch) && (!is_alias || self->blocked);
  Steering steering = {model, binds_host && is_device_only(self, model) &&
                                  !needs_device_pass(self, model)};
  Fix steered = {0}, reconciled = {0};
  PassBranches passes = is_alias || self->blocked ? (PassBranches){0} : pass_branches(self, model);
  bool takes_both = !steering.is_device_only && spaces_overload(cx, passes, &steered);
  steering.is_device_only |= spaces_reconcile(cx, passes, &reconciled);
  if (!steering.is_device_only && !takes_both)
    note_device_branches(self, device_branches(self, model) & ~host_branches(self, model));
  uint32_t now = unported_branches(self), wanted = device_branches(self, model);
  uint32_t left = branches_left(self, steering);
  uint32_t shunned =
      device_branches(self, (Model){MODEL_ARCH, MODEL_VERSION, true}) & self->blocked & left;
  for (size_t i = 0; i < self->count && !takes_both; i++) {
    steering.must_exclude = shunned >> i & 1;
    steer_branch(cx, &steered, self->branches[i].branch, steering);
    if (left >> i & 1) obstacles_leave_branch(obstacles, self->branches[i].branch);
  }
  Str like = describe_model(self, model);
  if (steered.edits.len == 0) {
    if (!is_alias)
      report_chain(self, SEVERITY_HINT, str_format(cx->arena, ", as %s does", like.ptr));
    return;
  }
  const char *choice = describe_branches(self, wanted);
  bool reads_alike = strcmp(choice, describe_branches(self, now)) == 0;
  Str sequel = shunned ? str_format(cx->arena, ". The branch for newer NVIDIA set-ups %s",
                                    first_of(self, shunned)->obstacle.ptr)
               : reads_alike
                   ? str_format(cx->arena, ", but not in just the builds where %s does", like.ptr)
                   : str_format(cx->arena, ", where %s %s", like.ptr, choice);
  bool is_redefinition = !wanted && defines_only_atomic_add(self, now);
  bool fails = is_redefinition || (now & self->blocked & ~wanted);
  Finding *finding = report_chain(self, fails ? SEVERITY_ERROR : SEVERITY_WARNING, sequel);
  Str title = str_format(cx->arena, "See to it that AMD %s", choice);
  bool is_plain = !self->compares && !shunned && model.has_compiler &&
                  !token_is(cx->source, first_guard_macro(self), "__NVCC__");
  Fix *fix =
      is_plain || is_redefinition
          ? add_safe_fix(cx, finding, title)
          : add_review_fix(cx, finding, title,
                           str_format(cx->arena, "AMD %s; check that this suits it", choice));
  fix->edits = steered.edits;
  VEC_EACH (const Edit, edit, &reconciled.edits) VEC_PUSH(cx->arena, &fix->edits, *edit);
  fix->requirements = steered.requirements;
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
    if (!(now >> i & 1)) obstacles_leave_branch(obstacles, self->branches[i].branch);
  report_chain(self, SEVERITY_HINT, STR(", whose macros serve both host and device code"));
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
    steer(self, obstacles, model);
    return;
  }
  uint32_t lost = device_branches(self, (Model){NEWEST_ARCH, MODEL_VERSION, true}) & self->blocked;
  if (self->compares && lost && !(unported_branches(self) & self->blocked))
    report_chain(
        self, SEVERITY_WARNING,
        str_format(self->cx->arena,
                   " and leaves the work undone. The branch that does it %s: write one for "
                   "AMD",
                   first_of(self, lost)->obstacle.ptr));
  else
    steer(self, obstacles, usual);
}

static bool compares_guard(RuleContext *cx, const Directive *directive) {
  const Source *source = cx->source;
  if (is_ifdef(source, directive)) return false;
  for (TokenId id = directive->operands.first; id < directive->operands.end; id++) {
    int before = binary_precedence(token_kind(source, id - 1));
    int after = binary_precedence(token_kind(source, id + 1));
    int logical = binary_precedence(TOK_AND);
    if ((before > logical || after > logical) && guard_kinds_in(cx, (Span){id, id + 1}))
      return true;
  }
  return false;
}

/* False for an #if that is none of ours, or that somebody has fitted to HIP already. */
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
  return self->kinds && !is_inert;
}

void check_guards(RuleContext *cx) {
  const Source *source = cx->source;
  Obstacles obstacles = {0};
  DevicePass device_pass = {0};
  /* By their ends: an inner #if may clear the way for the one around it. */
  for (size_t i = 1; i < source->directives.len; i++) {
    const Directive *end = &source->directives.items[i];
    uint32_t last_branch = end[-1].branch;
    if (end->kind != DIRECTIVE_ENDIF || last_branch == 0 ||
        source->branches.items[last_branch].is_include_guard ||
        parsed_file_is_off_limits(&cx->file->parsed, end->range.end))
      continue;
    Chain chain = {cx, &device_pass};
    if (!read_chain(&chain, source->branches.items[last_branch].first_branch)) continue;
    if (!obstacles.cx) obstacles = obstacles_find(cx);
    check_chain(&chain, &obstacles);
  }
}
