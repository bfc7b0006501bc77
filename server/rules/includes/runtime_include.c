#include "edits/insertion_points.h"
#include "rules/conditionals/nvcc_macros.h"
#include "rules/rename_fix.h"

#define COUNTS_ON_RUNTIME "runtime-include"

typedef struct {
  Range range; /* the earliest thing that needs the runtime; empty when there is none */
  uint32_t last;
  bool needs_device_part;
} Need;

static bool is_needed(const Need *need) { return need->range.end > 0; }

static void add_need(Need *need, Range range) {
  if (!is_needed(need) || range.start < need->range.start) need->range = range;
  if (range.start > need->last) need->last = range.start;
}

/* A plain header that guards its CUDA parts counts on whoever includes it. */
static bool counts_on_includer(const RuleContext *cx, const VendorBranch *vendor_branch) {
  return cx->file->kind == FILE_HEADER && vendor_branch->is_conditional;
}

static void add_device_need(const RuleContext *cx, Need *need, TokenId token) {
  if (token_in_directive(cx->source, token)) return;
  const VendorBranch *vendor_branch = vendor_branch_of(&cx->file->parsed, token);
  if (vendor_branch->is_disabled || vendor_branch->is_for_nvidia || vendor_branch->is_generated ||
      counts_on_includer(cx, vendor_branch))
    return;
  add_need(need, token_range(cx->source, token));
  need->needs_device_part = true;
}

/* As in `typedef struct CUstream_st *cudaStream_t;`, by which a header does without the toolkit. */
static bool is_declared_by_hand(RuleContext *cx, const CudaName *name) {
  const Source *source = cx->source;
  if (name->row->kind != MAPPING_TYPE) return false;
  if (str_starts_with(name->row->hip, STR("ihip")) &&
      follows_keyword(source, name->token, KW_RECORD))
    return true;
  VisibleVec declarations = lookup_declared(cx->file, name->row->cuda);
  VEC_EACH (const Visible, seen, &declarations)
    if (seen->declared->is_redeclaration) return true;
  return false;
}

static Need find_need(RuleContext *cx) {
  const Source *source = cx->source;
  Need need = {0};
  /* The first may be under an #if that the others do not. */
  for (const Str *word = DEVICE_WORDS; word->len; word++)
    EACH_USE (use, source, *word) add_device_need(cx, &need, use);
  VEC_EACH (const Launch, launch, &source->launches)
    add_device_need(cx, &need, launch->opener.first);
  VEC_EACH (const CudaName, name, &cx->file->names) {
    if (!str_starts_with(name->row->header, STR("hip/hip_runtime"))) continue;
    const VendorBranch *vendor_branch = vendor_branch_of(&cx->file->parsed, name->token);
    bool in_macro = token_in_directive(source, name->token);
    if (vendor_branch->is_disabled ||
        (cx->file->kind != FILE_DEVICE_UNIT &&
         (in_macro || !row_renames(name->row) || is_declared_by_hand(cx, name))))
      continue;
    if (!counts_on_includer(cx, vendor_branch)) add_need(&need, token_range(source, name->token));
  }
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (!cx->file->resolved[i] && cx->file->kind == FILE_DEVICE_UNIT &&
        str_is(cx->file->summary->includes.items[i].ported, GL_INTEROP_HEADER))
      add_need(&need, token_range(source, include_directive(cx->file, i)->operands.first));
  return need;
}

static bool brings_runtime(const SummaryInclude *include, bool device_part) {
  return str_is(include->ported, RUNTIME_HEADER) ||
         (!device_part && str_is(include->ported, "hip/hip_runtime_api.h"));
}

static bool summary_brings_runtime(const FileSummary *summary, bool device_part, bool surely) {
  VEC_EACH (const SummaryInclude, include, &summary->includes)
    if (brings_runtime(include, device_part) && !(surely && include->is_conditional)) return true;
  return false;
}

/* For each of the file's includes: whether it brings the runtime, and whether it needs it. */
typedef struct {
  bool brings, needs;
} Role;

/* A header for any compiler may keep these in its macros, and count on nvcc's runtime being there.
 */
static void add_to_summary(SummaryWriter *writer) {
  static const Str WORDS[] = {STR_INIT("__forceinline__"), STR_INIT("__align__"),
                              STR_INIT("__launch_bounds__")};
  const Source *source = writer->parsed->source;
  for (size_t i = 0; i < COUNT_OF(WORDS); i++)
    EACH_USE (use, source, WORDS[i]) {
      const Directive *macro = source_directive_of(source, use);
      if (!macro || !span_has(macro->body, use) ||
          parsed_file_is_off_limits(writer->parsed, macro->range.start))
        continue;
      if (!summary_brings_runtime(writer->summary, true, true))
        summary_record(writer, DECLARED_BY_RULE, STR(COUNTS_ON_RUNTIME), STR(""), use);
      return;
    }
}

static Role *find_roles(RuleContext *cx, bool device_part, bool surely) {
  Role *roles = ARENA_ARRAY(cx->arena, Role, cx->file->summary->includes.len);
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const SummaryInclude *include = &cx->file->summary->includes.items[i];
    if (cx->file->resolved[i]) continue;
    roles[i].brings = brings_runtime(include, device_part) && !(surely && include->is_conditional);
  }
  VEC_EACH (const Included, file, &cx->file->included) {
    Role *role = &roles[file->through];
    role->needs |= file->summary->uses_gpu;
    role->brings |= !(surely && file->is_conditional) &&
                    summary_brings_runtime(file->summary, device_part, surely);
  }
  return roles;
}

/* nvcc has read its runtime before a `#define N 64` can spoil a template parameter in it. */
static uint32_t first_risky_macro(const RuleContext *cx) {
  const Source *source = cx->source;
  VEC_EACH (const Directive, directive, &source->directives) {
    Str name = token_text(source, directive->operands.first);
    if (directive->kind == DIRECTIVE_DEFINE && !configures_headers(name) &&
        (name.len <= 2 || (!is_all_capitals(name) && str_find_char(name, '_') == STR_NPOS)) &&
        !parsed_file_is_off_limits(&cx->file->parsed, directive->range.start))
      return directive->range.start;
  }
  return UINT32_MAX;
}

static Fix *report_need(RuleContext *cx, Range range, const char *message) {
  Finding *finding = report_text(cx, SEVERITY_INFORMATION, range, str_from(message));
  return add_safe_fix(cx, finding, STR("Include " RUNTIME_HEADER));
}

/* Takes out the lines that the new one at the top makes repeats. */
static void remove_later_includes(RuleContext *cx, Fix *fix) {
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Directive *directive = include_directive(cx->file, i);
    if (cx->file->resolved[i] || !brings_runtime(&cx->file->summary->includes.items[i], true))
      continue;
    /* The header style adds no line, so this one may be the last sign that the file is HIP. */
    if (!can_drop_include(cx, i) ||
        (cx->header_style && is_hip_header(cx->file->summary->includes.items[i].name)))
      continue;
    claim(cx, directive->operands.first);
    fix_delete_directive(cx->arena, fix, cx->source, directive);
  }
}

/* A port may keep AMD out of an #if on the GPU or the toolkit, so an include there proves nothing.
 */
static bool is_under_comparison(RuleContext *cx, size_t include) {
  const Source *source = cx->source;
  const Branch *branches = source->branches.items;
  for (uint32_t branch = include_directive(cx->file, include)->branch; branch;
       branch = branches[branch].parent)
    if (guard_kinds_in(
            cx,
            source->directives.items[branches[branches[branch].first_branch].directive].operands) &
        (GUARD_ARCH | GUARD_VERSION))
      return true;
  return false;
}

static bool has_name_to_rename(const RuleContext *cx) {
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (row_renames(name->row)) return true;
  return false;
}

/* Whoever includes the runtime for AMD alone, or in a file that is all HIP, chose its place. */
static bool has_chosen_include(RuleContext *cx) {
  bool is_conditional = false, is_plain = false, is_plain_hip = false;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const SummaryInclude *include = &cx->file->summary->includes.items[i];
    if (cx->file->resolved[i] || !brings_runtime(include, true) || is_under_comparison(cx, i))
      continue;
    bool is_hip = str_is(include->name, RUNTIME_HEADER);
    is_conditional |= include->is_conditional && is_hip;
    is_plain |= !include->is_conditional;
    is_plain_hip |= !include->is_conditional && is_hip;
  }
  return is_plain ? is_plain_hip && !has_name_to_rename(cx) : is_conditional;
}

/* A library's or the project's, as the system's have no folder but `sys`. */
static bool is_unseen_header(RuleContext *cx, size_t index) {
  const SummaryInclude *include = &cx->file->summary->includes.items[index];
  Str name = include->ported.len ? include->ported : include->name;
  return !cx->file->resolved[index] && !is_hip_header(name) &&
         !str_starts_with(name, STR("sys/")) &&
         (include->is_quoted || str_find_char(name, '/') != STR_NPOS);
}

static void check_device_unit(RuleContext *cx, Need need) {
  Role *roles = find_roles(cx, true, true);
  VEC_EACH (const Included, file, &cx->file->included)
    if (map_get(&file->summary->declarations, STR(COUNTS_ON_RUNTIME)))
      roles[file->through] = (Role){.needs = true};
  uint32_t provided = UINT32_MAX;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Directive *directive = include_directive(cx->file, i);
    if (roles[i].brings && directive->range.start < provided) provided = directive->range.start;
    if (roles[i].needs) add_need(&need, token_range(cx->source, directive->operands.first));
  }
  /* A port may write a function that HIP lacks in terms of the runtime's. */
  VEC_EACH (const CudaName, name, &cx->file->names)
    if (name->row->kind == MAPPING_FUNCTION && str_starts_with(name->row->cuda, STR("__")) &&
        !name->row->hip.len)
      add_device_need(cx, &need, name->token);
  /* All the device code of the file may come from a header that hipls cannot see. */
  for (size_t i = 0; i < cx->file->summary->includes.len && !is_needed(&need); i++)
    if (is_unseen_header(cx, i))
      add_need(&need, token_range(cx->source, include_directive(cx->file, i)->operands.first));
  if (!is_needed(&need) || has_chosen_include(cx)) return;
  if (provided <= need.range.start && provided < first_risky_macro(cx)) return;
  Fix *fix = report_need(
      cx, need.range,
      provided == UINT32_MAX
          ? "nvcc includes its runtime header implicitly, but HIP does not. Include " RUNTIME_HEADER
          : "nvcc includes its runtime header before the first line, but HIP does not. "
            "Include " RUNTIME_HEADER " at the top");
  fix_require(cx->arena, fix, REQUIRES_RUNTIME, STR(RUNTIME_HEADER), 0);
  /* Without this fix those lines stay, and cuda-include must port them. */
  if (will_be_shown(cx, *VEC_LAST(&cx->findings))) remove_later_includes(cx, fix);
}

static void check(RuleContext *cx) {
  Need need = find_need(cx);
  if (cx->file->kind == FILE_DEVICE_UNIT) {
    check_device_unit(cx, need);
    return;
  }
  if (!is_needed(&need)) return;

  const Role *roles = find_roles(cx, need.needs_device_part, false);
  for (size_t i = 0; i < cx->file->summary->includes.len; i++)
    if (roles[i].brings &&
        (range_contains(cx->source->branches.items[include_directive(cx->file, i)->branch].range,
                        (Range){need.range.start, need.last}) ||
         !is_under_comparison(cx, i)))
      return;
  Fix *fix =
      report_need(cx, need.range, "This needs " RUNTIME_HEADER ", which the file does not include");
  fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), need.range.start);
  fix_require(cx->arena, fix, REQUIRES_INCLUDE, STR(RUNTIME_HEADER), need.last);
}

const Rule rule_runtime_include = {
    .code = "runtime-include",
    .check = check,
    .add_to_summary = add_to_summary,
};
