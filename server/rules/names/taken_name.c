#include "edits/insertion_points.h"
#include "mappings/lists/hip_macros.h"
#include "model/directive_queries.h"
#include "rules/context.h"

/* The first use of the project's name, or the #include that declares it. */
static TokenId first_appearance(RuleContext *cx, Str name) {
  const Source *source = cx->source;
  TokenId first = 0;
  EACH_USE (use, source, name)
    if (!first || source->tokens[use].start < source->tokens[first].start) first = use;
  uint32_t hash = str_hash(name);
  VEC_EACH (const Included, file, &cx->file->included) {
    if (!map_get_hashed(&file->summary->declarations, name, hash)) continue;
    /* A file of device code has a finding of its own. */
    FileKind kind = file_kind(file->summary->path);
    if (kind == FILE_DEVICE_UNIT || kind == FILE_DEVICE_HEADER) continue;
    TokenId header = include_directive(cx->file, file->through)->operands.first;
    if (!first || source->tokens[header].start < source->tokens[first].start) first = header;
  }
  return first;
}

/* A macro of the project's replaces HIP's, at the cost of a compiler's warning. */
static bool is_clash(RuleContext *cx, Str name, TokenId first) {
  VisibleVec declarations = lookup_declared(cx->file, name);
  bool is_declared =
      token_is_identifier(cx->source, first) && local_declaration_of(cx->file, first);
  VEC_EACH (const Visible, seen, &declarations) {
    if (seen->declared->declares == DECLARES_MACRO) return false;
    is_declared = true;
  }
  return is_declared;
}

static void check_name(RuleContext *cx, Str name) {
  TokenId first = first_appearance(cx, name);
  if (!first || directive_on(cx->source, DIRECTIVE_UNDEF, name) || !is_clash(cx, name, first))
    return;
  Range range = token_range(cx->source, first);
  Finding *finding = report(cx, SEVERITY_ERROR, range,
                            "HIP's runtime header defines a macro %s, which replaces the project's "
                            "name. Undefine the macro",
                            name.ptr);
  Fix *fix = add_safe_fix(cx, finding, STR("Undefine HIP's macro"));
  const Directive *directive = source_directive_of(cx->source, first);
  uint32_t start = directive ? directive->range.start : range.start;
  uint32_t line = placement_for(cx->placement, (Range){start, (uint32_t)cx->source->text.len});
  fix_insert(cx->arena, fix, line, str_format(cx->arena, "#undef %s\n", name.ptr));
  Requirement runtime = {REQUIRES_INCLUDE, STR(RUNTIME_HEADER), line - (line > 0)};
  if (line == 0 || !placement_has(cx->placement, &runtime))
    fix_require(cx->arena, fix, REQUIRES_RUNTIME, runtime.name, 0);
}

static void check(RuleContext *cx) {
  if ((cx->file->kind != FILE_DEVICE_UNIT && cx->file->kind != FILE_DEVICE_HEADER) ||
      !is_gpu_code(cx))
    return;
  for (size_t i = 0; i < COUNT_OF(HIP_MACROS); i++) check_name(cx, HIP_MACROS[i].name);
}

const Rule rule_taken_name = {
    .code = "taken-name",
    .check = check,
};
