#include "edits/insertion_points.h"
#include "mappings/lists/group_functions.h"
#include "model/spelled_types.h"
#include "rules/context.h"

#define NAMESPACE "cooperative_groups"
#define HEADER "hip/hip_cooperative_groups.h"
#define VOTE_MACRO "HIP_ENABLE_WARP_SYNC_BUILTINS"
#define GROUPS "thread_block thread_block_tile coalesced_group thread_group grid_group"

#define BLOCK_RANK "(blockIdx.x + gridDim.x * (blockIdx.y + 1ull * gridDim.y * blockIdx.z))"

/* Members that ROCm 6 lacks. A replacement is another member's name, or a whole expression. */
static const struct {
  Str name;
  const char *groups, *replacement;
  Version since; /* 0 if no ROCm has it */
} MEMBERS[] = {
    {STR_INIT("num_threads"), GROUPS, "size", VERSION(7, 0)},
    {STR_INIT("dim_threads"), "thread_block", "group_dim"},
    {STR_INIT("block_rank"), "grid_group", BLOCK_RANK},
    {STR_INIT("num_blocks"), "grid_group", "(1ull * gridDim.x * gridDim.y * gridDim.z)"},
    {STR_INIT("block_index"), "grid_group", "dim3(blockIdx.x, blockIdx.y, blockIdx.z)"},
    {STR_INIT("dim_blocks"), "grid_group", "dim3(gridDim.x, gridDim.y, gridDim.z)"},
};

static const Str SHUFFLES[] = {STR_INIT("shfl"), STR_INIT("shfl_up"), STR_INIT("shfl_down"),
                               STR_INIT("shfl_xor")};

static const Str VOTES[] = {
    STR_INIT("ballot"),           STR_INIT("any"),       STR_INIT("all"),
    STR_INIT("match_any"),        STR_INIT("match_all"), STR_INIT("binary_partition"),
    STR_INIT("labeled_partition")};

static bool is_qualified_member(RuleContext *cx, TokenId use) {
  TokenId qualifier = qualifier_of(cx->source, use);
  return qualifier && str_is(namespace_named(cx->file, qualifier), NAMESPACE);
}

static bool takes_group(RuleContext *cx, TokenId name) {
  Call call = call_at(cx->arena, cx->source, name);
  return call.arguments.len && type_is(type_of(cx->file, call.arguments.items[0]), GROUPS, 0);
}

/* An unqualified name is CUDA's if it takes a group first, or is the operator of such a call. */
static bool is_library_member(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  if (is_preceded_by(source, use, TOK_SCOPE)) return is_qualified_member(cx, use);
  if (is_member_access(source, use) || !call_open(source, use) || is_own_name(cx->file, use))
    return false;
  TokenId outer = enclosing_callee(source, use);
  return takes_group(cx, use) ||
         (outer && is_followed_by(source, use, TOK_LT) &&
          uses_namespace(cx->file, STR(NAMESPACE)) &&
          str_in(token_text(source, outer), "reduce inclusive_scan exclusive_scan") &&
          takes_group(cx, outer));
}

static void report_missing_function(RuleContext *cx, TokenId use, const char *support) {
  const Source *source = cx->source;
  Span name = {qualified_start(source, use), use + 1};
  Str member = token_text(source, use),
      replacement = str_concat(cx->arena, STR("hipls_cg::"), member);
  claim_span(cx, name);
  const Mapping *row =
      find_row(cx->arena, cx->options, str_concat(cx->arena, STR(NAMESPACE "::"), member));
  bool is_announced =
      row && mapping_availability(row, cx->options->rocm) <= AVAILABILITY_UNCONFIRMED;
  Finding *finding =
      report(cx, SEVERITY_ERROR, span_range(source, name),
             is_announced ? "The cooperative groups of %s have a %.*s that is not confirmed to "
                            "match CUDA's. Use %s, which the fix adds"
                          : "The cooperative groups of %s have no %.*s. Use %s, which the fix adds",
             options_rocm_name(cx->arena, cx->options).ptr, STR_ARG(member), replacement.ptr);
  finding->subject = replacement;
  Fix *fix = add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement));
  fix_replace(cx->arena, fix, finding->range, replacement);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, str_from(support), finding->range.start);
}

static void check_includes(RuleContext *cx) {
  const Source *source = cx->source;
  bool has_header = false;
  for (size_t i = 0; i < cx->file->summary->includes.len; i++) {
    const Directive *directive = include_directive(cx->file, i);
    Str name = cx->file->summary->includes.items[i].name;
    if (cx->file->resolved[i] ||
        !str_in(name, NAMESPACE "/reduce.h " NAMESPACE "/scan.h " NAMESPACE "/memcpy_async.h"))
      continue;
    claim(cx, directive->operands.first);
    Range range = token_range(source, directive->operands.first);
    Finding *finding =
        report(cx, SEVERITY_INFORMATION, range,
               "HIP has no %.*s. Use " HEADER ", and hipls adds the functions that it lacks",
               STR_ARG(name));
    if (has_header ||
        placement_has(cx->placement, &(Requirement){REQUIRES_INCLUDE, STR(HEADER), range.start})) {
      fix_delete_directive(cx->arena, add_safe_fix(cx, finding, STR("Remove this #include")),
                           source, directive);
      continue;
    }
    fix_replace(cx->arena, add_safe_fix(cx, finding, STR("Include " HEADER)), range,
                STR("<" HEADER ">"));
    has_header = !cx->file->parsed.vendor_branches[directive->branch].is_conditional;
  }
}

static bool is_called_on(RuleContext *cx, TokenId member, const char *groups) {
  const Source *source = cx->source;
  return is_preceded_by(source, member, TOK_DOT) && is_called(source, member) &&
         type_is(type_of(cx->file, object_of(source, member)), groups, 0);
}

static void check_members(RuleContext *cx) {
  const Source *source = cx->source;
  for (size_t i = 0; i < COUNT_OF(MEMBERS); i++)
    EACH_USE (use, source, MEMBERS[i].name) {
      Str replacement = str_from(MEMBERS[i].replacement);
      bool is_member = str_find_char(replacement, '(') == STR_NPOS;
      if (!is_called_on(cx, use, MEMBERS[i].groups) ||
          (MEMBERS[i].since && !targets_before(cx->file, MEMBERS[i].since)))
        continue;
      Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, use),
                                "This group has no %s in %s. Use %s", MEMBERS[i].name.ptr,
                                options_rocm_name(cx->arena, cx->options).ptr, replacement.ptr);
      Span call = {object_of(source, use).first, token_skip(source, use + 1)};
      fix_replace(cx->arena,
                  add_safe_fix(cx, finding, str_concat(cx->arena, STR("Use "), replacement)),
                  is_member ? finding->range : span_range(source, call), replacement);
    }
}

/* A name that the project does not declare is a template parameter, most often for a number. */
static bool may_be_class(RuleContext *cx, Str type) {
  VisibleVec declarations = lookup_declared(cx->file, type);
  VEC_EACH (const Visible, seen, &declarations) {
    const Declared *declared = seen->declared;
    if (!type_rank(declared->declares == DECLARES_MACRO ? (Type){declared->value} : declared->type))
      return true;
  }
  return vector_length(type, NULL) || str_contains(type, STR("half")) ||
         str_contains(type, STR("bfloat"));
}

static void check_shuffle(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 2 || !is_called_on(cx, use, GROUPS)) return;
  Type type = type_of(cx->file, call.arguments.items[0]);
  if (!type.name.len || !may_be_class(cx, type.name)) return;
  Str name = token_text(source, use);
  Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, use),
                            "HIP's cooperative groups can shuffle only numbers, not %.*s. Use "
                            "hipls_cg::%.*s, which the fix adds",
                            STR_ARG(type.name), STR_ARG(name));
  Fix *fix = add_safe_fix(cx, finding, STR("Shuffle the value one word at a time"));
  Range group = span_range(source, object_of(source, use));
  fix_rewrite(cx->arena, fix, (Range){group.start, source->tokens[call.open].end},
              str_format(cx->arena, "hipls_cg::%.*s($0, ", STR_ARG(name)), &group, 1);
  fix_require(cx->arena, fix, REQUIRES_SUPPORT, STR("group_shuffles"), group.start);
}

static void check_partition(RuleContext *cx, TokenId use) {
  const Source *source = cx->source;
  Call call = call_at(cx->arena, source, use);
  if (call.arguments.len != 1 || !is_followed_by(source, use, TOK_LT) ||
      (!is_qualified_member(cx, use) && is_own_name(cx->file, use)))
    return;
  Value size = constant_value(cx->file, (Span){use + 2, call.open - 1});
  int most = options_target_lanes(cx->options, 32) ? 32 : 64;
  Span parent = call.arguments.items[0];
  if (size.is_known && size.number > most) {
    report(cx, SEVERITY_ERROR, token_range(source, use),
           "A HIP tile cannot be wider than a wavefront of %d lanes. Use the whole block, and "
           "exchange the data through shared memory",
           most);
  } else if (targets_before(cx->file, VERSION(7, 1)) &&
             type_is(type_of(cx->file, parent), "thread_block_tile", 0)) {
    Finding *finding = report(cx, SEVERITY_ERROR, token_range(source, use),
                              "Before ROCm 7.1, only a block can be split into tiles of a fixed "
                              "size. Partition the block instead of this tile");
    Fix *fix = add_review_fix(cx, finding, STR("Partition the block instead"),
                              STR("meta_group_rank() and meta_group_size() now count the tiles of "
                                  "the whole block; check their uses"));
    fix_replace(cx->arena, fix, span_range(source, parent), STR(NAMESPACE "::this_thread_block()"));
  }
}

/*
 * The first vote of a group that needs VOTE_MACRO, or 0. Every summary asks, so it uses no types.
 */
static TokenId first_vote(const ParsedFile *parsed) {
  const Source *source = parsed->source;
  if (parsed->options->rocm.version >= VERSION(7, 0) ||
      options_define(parsed->options, STR(VOTE_MACRO), NULL) ||
      (!source_first_use(source, STR(NAMESPACE)) && !source_first_use(source, STR("cg")) &&
       !source_first_use(source, STR("tiled_partition"))))
    return 0;
  for (size_t i = 0; i < COUNT_OF(VOTES); i++)
    EACH_USE (use, source, VOTES[i]) {
      bool is_method = is_preceded_by(source, use, TOK_DOT) &&
                       !match_sequence(source, token_after(source, use), "( )");
      if (is_called(source, use) && (is_method || str_ends_with(VOTES[i], STR("partition"))) &&
          !parsed_file_is_off_limits(parsed, source->tokens[use].start))
        return use;
    }
  return 0;
}

static void add_to_summary(SummaryWriter *writer) {
  StrVec *macros = &writer->summary->needed_macros;
  if (first_vote(writer->parsed) && !strvec_contains(macros, STR(VOTE_MACRO)))
    VEC_PUSH(writer->arena, macros, STR(VOTE_MACRO));
}

static void check_votes(RuleContext *cx) {
  TokenId vote = first_vote(&cx->file->parsed);
  Requirement macro = {REQUIRES_MACRO, STR(VOTE_MACRO), cx->source->tokens[vote].start};
  if (!vote || placement_has(cx->placement, &macro)) return;
  Finding *finding =
      report(cx, SEVERITY_ERROR, token_range(cx->source, vote),
             "Before ROCm 7, groups have no vote functions by default. Define " VOTE_MACRO
             " before the first HIP header");
  fix_require(cx->arena, add_safe_fix(cx, finding, STR("Define " VOTE_MACRO)), macro.kind,
              macro.name, macro.needed_at);
}

static void check(RuleContext *cx) {
  const Source *source = cx->source;
  if (cx->file->kind == FILE_HOST_UNIT && !is_gpu_code(cx)) return;
  check_includes(cx);
  for (size_t i = 0; i < COUNT_OF(GROUP_FUNCTIONS); i++)
    EACH_USE (use, source, GROUP_FUNCTIONS[i].name)
      if (!is_claimed(cx, use) && is_library_member(cx, use) &&
          !follows_keyword(source, qualified_start(source, use), KW_USING))
        report_missing_function(cx, use, GROUP_FUNCTIONS[i].support);
  check_members(cx);
  for (size_t i = 0; i < COUNT_OF(SHUFFLES); i++)
    EACH_USE (use, source, SHUFFLES[i]) check_shuffle(cx, use);
  EACH_USE (use, source, STR("tiled_partition")) check_partition(cx, use);
  check_votes(cx);
}

const Rule rule_cooperative_groups = {
    .code = "cooperative-groups",
    .check = check,
    .add_to_summary = add_to_summary,
    .trigger_words = "cg thread_group thread_block thread_block_tile grid_group coalesced_group "
                     "this_thread_block this_grid coalesced_threads tiled_partition "
                     "binary_partition labeled_partition",
    .trigger_stems = "cooperative",
};
