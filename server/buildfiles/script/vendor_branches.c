/* Which branches of a build file's conditionals already belong to one vendor. */
#include "buildfiles/script/script.h"

static Vendor other_vendor(Vendor vendor) {
  return vendor == VENDOR_ANY ? vendor : vendor == VENDOR_AMD ? VENDOR_NVIDIA : VENDOR_AMD;
}

/* What a port writes in place of CUDA's variables tests for a toolkit, and not for a vendor. */
static bool is_amd_switch(Str name) {
  if (str_starts_with(name, STR("CMAKE_HIP_")) || str_starts_with(name, STR("hip_")) ||
      str_in(name, "ROCM_PATH HIP_PACKAGE_PREFIX_DIR HIP_CPPFLAGS"))
    return false;
  return name_has_part(name, "hip rocm amdgpu") && !name_has_part(name, "platform");
}

static Vendor vendor_named(const Script *self, Str name, Str condition, Range range) {
  char before = (char)(range.start ? self->text.ptr[range.start - 1] : ' ');
  if (before == '/' || before == ':') return VENDOR_ANY;
  if (is_amd_switch(name)) return VENDOR_AMD;
  if (self->kind == BUILD_PYTHON && str_is(name, "cuda") &&
      str_ends_with(str_slice(self->text, 0, range.start), STR("version.")))
    return VENDOR_NVIDIA;
  bool is_value = name_has_part(name, "amd hcc nvidia nvcc") && !str_contains(name, STR("_"));
  if (!is_value || !(str_contains_ignoring_case(condition, "platform") ||
                     str_contains_ignoring_case(condition, "vendor") ||
                     str_contains_ignoring_case(condition, "backend") ||
                     str_contains(condition, STR("COMPILER_ID"))))
    return VENDOR_ANY;
  return name_has_part(name, "amd hcc") ? VENDOR_AMD : VENDOR_NVIDIA;
}

static bool compares_with_nothing(Str condition) {
  return str_ends_with(condition, STR(",)")) || str_ends_with(condition, STR(", )")) ||
         str_contains(condition, STR("(,")) || str_contains(condition, STR("\"\""));
}

VendorCondition vendor_condition(const Script *self, Range condition) {
  enum { LONGEST = 1024 };
  if (condition.start == condition.end) return (VendorCondition){VENDOR_ANY};
  Str text = str_trim(script_text(self, condition));
  VendorCondition test = {VENDOR_ANY, !str_contains(text, STR("COMPILER_ID"))};
  bool is_negated = false, is_in_its_term = true;
  for (Range rest = condition; rest.start < rest.end && text.len < LONGEST;) {
    Range range = script_next_name(self, &rest);
    Str name = script_text(self, range);
    if (str_in(name, "OR or")) return (VendorCondition){VENDOR_ANY};
    if (str_in(name, "AND and")) {
      test.is_decisive = false;
      is_in_its_term = test.vendor == VENDOR_ANY;
      is_negated &= !is_in_its_term;
    } else if (is_in_its_term && str_in(name, "NOT not ifneq ifndef None 0 OFF FALSE false no")) {
      is_negated = !is_negated;
    } else if (test.vendor == VENDOR_ANY) {
      test.vendor = vendor_named(self, name, text, range);
    }
  }
  if (test.is_decisive) is_negated ^= compares_with_nothing(text) ^ str_contains(text, STR("!="));
  if (is_negated) test.vendor = other_vendor(test.vendor);
  return test;
}

/* Where USE_HIP guards one block, USE_CUDA guards NVIDIA's. */
static Map find_nvidia_switches(const Script *self, const VendorCondition *tests) {
  Map switches = {0};
  for (size_t i = 0; i < self->statements.len; i++)
    for (Range rest = self->statements.items[i].condition;
         tests[i].vendor == VENDOR_AMD && rest.start < rest.end;) {
      Str name = script_text(self, script_next_name(self, &rest));
      if (!is_amd_switch(name) || (self->cx->options->header_style && str_is(name, VENDOR_SWITCH)))
        continue;
      name = str_replace_all(self->arena, name, STR("HIP"), STR("CUDA"));
      map_add(self->arena, &switches, str_replace_all(self->arena, name, STR("ROCM"), STR("CUDA")));
    }
  return switches;
}

static bool tests_switch(const Script *self, Range condition, const Map *switches) {
  bool does = false;
  while (switches->len && condition.start < condition.end) {
    Str name = script_text(self, script_next_name(self, &condition));
    if (str_in(name, "OR or NOT not ifneq ifndef 0")) return false;
    does |= name.len && map_get(switches, name);
  }
  return does;
}

typedef struct {
  size_t branch;      /* the statement that opens the branch */
  size_t cuda_branch; /* an earlier branch that tests for CUDA, plus one */
  Vendor remaining;   /* whose build can reach a later branch */
} Chain;

/* For each statement that opens a branch: the branch's own vendor, and where the branch ends. */
static void find_branch_vendors(const Script *self, Vendor *vendors, size_t *ends) {
  size_t count = self->statements.len;
  VendorCondition *tests = ARENA_ARRAY(self->arena, VendorCondition, count);
  for (size_t i = 0; i < count; i++)
    tests[i] = vendor_condition(self, self->statements.items[i].condition);
  Map switches = find_nvidia_switches(self, tests);

  VEC(Chain) chains = {0};
  for (size_t i = 0; i < count; i++) {
    const Statement *statement = &self->statements.items[i];
    ends[i] = count;
    if (statement->role == ROLE_OPENS) VEC_PUSH(self->arena, &chains, (Chain){i});
    if (statement->role == ROLE_PLAIN || chains.len == 0) continue;
    Chain *chain = VEC_LAST(&chains);
    if (statement->role != ROLE_OPENS) ends[chain->branch] = i;
    if (statement->role == ROLE_CLOSES) {
      chains.len--;
      continue;
    }
    chain->branch = i;
    vendors[i] = tests[i].vendor ? tests[i].vendor : chain->remaining;
    if (!vendors[i] && tests_switch(self, statement->condition, &switches))
      vendors[i] = VENDOR_NVIDIA;
    if (tests[i].vendor && tests[i].is_decisive) chain->remaining = other_vendor(tests[i].vendor);
    if (tests[i].vendor == VENDOR_AMD && chain->cuda_branch)
      vendors[chain->cuda_branch - 1] = VENDOR_NVIDIA;
    Str condition = script_text(self, statement->condition);
    if (!vendors[i] && str_contains_ignoring_case(condition, "cuda") &&
        !str_contains_ignoring_case(condition, "not "))
      chain->cuda_branch = i + 1;
  }
}

void script_find_vendors(Script *self) {
  size_t count = self->statements.len;
  Vendor *vendors = ARENA_ARRAY(self->arena, Vendor, count);
  size_t *ends = ARENA_ARRAY(self->arena, size_t, count);
  find_branch_vendors(self, vendors, ends);

  VEC(size_t) open_branches = {0};
  for (size_t i = 0; i < count; i++) {
    Statement *statement = &self->statements.items[i];
    if (open_branches.len && ends[*VEC_LAST(&open_branches)] == i) open_branches.len--;
    Vendor around = open_branches.len ? vendors[*VEC_LAST(&open_branches)] : VENDOR_ANY;
    statement->block_end = open_branches.len ? ends[*VEC_LAST(&open_branches)] : count;
    if (around == VENDOR_NVIDIA || vendors[i] == VENDOR_ANY) vendors[i] = around;
    if (around == VENDOR_NVIDIA || statement->vendor == VENDOR_ANY) statement->vendor = around;
    if (statement->role == ROLE_OPENS || statement->role == ROLE_NEXT_BRANCH)
      VEC_PUSH(self->arena, &open_branches, i);
  }
}
