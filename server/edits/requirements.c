#include "edits/requirements.h"

#include "base/lines.h"
#include "base/strbuf.h"
#include "edits/insertion_points.h"
#include "support/pieces.h"

typedef struct {
  RequirementKind kind;
  Str name;
  Range uses;
} Need;

typedef VEC(Need) NeedVec;

static void widen(Range *range, Range more) {
  if (more.start < range->start) range->start = more.start;
  if (more.end > range->end) range->end = more.end;
}

static void add_need(Arena *arena, NeedVec *needs, const Requirement *requirement) {
  Range use = {requirement->needed_at, requirement->needed_at};
  VEC_EACH (Need, need, needs)
    if (need->kind == requirement->kind && str_eq(need->name, requirement->name)) {
      widen(&need->uses, use);
      return;
    }
  VEC_PUSH(arena, needs, (Need){requirement->kind, requirement->name, use});
}

static int compare_needs(const void *left, const void *right) {
  const Need *a = left, *b = right;
  return a->kind != b->kind ? compare_sizes(a->kind, b->kind) : str_compare(a->name, b->name);
}

bool header_style_provides(Str path, const Requirement *requirement) {
  return requirement->kind == REQUIRES_MACRO || requirement->kind == REQUIRES_RUNTIME ||
         (requirement->kind == REQUIRES_INCLUDE && file_kind(path) == FILE_DEVICE_UNIT &&
          header_provides(STR(RUNTIME_HEADER), requirement->name));
}

static NeedVec find_needs(Arena *arena, const Analysis *analysis, const Patch *patch) {
  NeedVec needs = {0};
  VEC_EACH (const Choice, choice, &patch->applied)
    VEC_EACH (const Requirement, requirement, &choice->fix->requirements)
      if (!placement_has(analysis->placement, requirement) &&
          !(analysis->header_style && header_style_provides(analysis->path, requirement)))
        add_need(arena, &needs, requirement);
  VEC_SORT(&needs, compare_needs);
  return needs;
}

static Str text_of(Arena *arena, const Need *need) {
  if (need->kind != REQUIRES_MACRO)
    return str_format(arena, "#include <%.*s>\n", STR_ARG(need->name));
  return str_format(arena, "#ifndef %.*s\n#define %.*s\n#endif\n", STR_ARG(need->name),
                    STR_ARG(need->name));
}

static Str supports_text(Arena *arena, const Analysis *analysis, const StrVec *supports,
                         uint32_t offset, Str support_header) {
  StrBuf out = {arena};
  if (support_header.len) {
    if (!placement_has(analysis->placement,
                       &(Requirement){REQUIRES_INCLUDE, support_header, offset}))
      strbuf_format(&out, "#include \"%.*s\"\n", STR_ARG(support_header));
    return strbuf_str(&out);
  }
  VEC_EACH (const Str, name, supports)
    if (!placement_has(analysis->placement, &(Requirement){REQUIRES_SUPPORT, *name, offset}))
      strbuf_format(&out, "\n%s", support_text(arena, *name).ptr);
  return strbuf_str(&out);
}

static bool precedes_directive(const Source *source, uint32_t offset) {
  size_t next = source_directive_from(source, offset);
  return next < source->directives.len &&
         source->tokens[source->directives.items[next].next_code - 1].end <= offset;
}

/* Leaves a blank line between what was added and code that follows at once. */
static void set_apart(Arena *arena, const Source *source, EditVec *edits) {
  for (size_t i = 0; i < edits->len; i++) {
    uint32_t offset = edits->items[i].range.start;
    bool is_last_there = true;
    for (size_t later = i + 1; later < edits->len; later++)
      is_last_there &= edits->items[later].range.start != offset;
    Str line = str_trim(str_slice(source->text, offset, line_end(source->text, offset)));
    if (is_last_there && line.len && !precedes_directive(source, offset))
      edits->items[i].text = str_concat(arena, edits->items[i].text, STR("\n"));
  }
}

EditVec requirements_write(Arena *arena, const Analysis *analysis, Patch *patch,
                           Str support_header) {
  const Placement *placement = analysis->placement;
  EditVec edits = {0};
  Range support_uses = {UINT32_MAX, 0};
  bool adds_runtime = false;
  NeedVec needs = find_needs(arena, analysis, patch);
  VEC_EACH (const Need, need, &needs) {
    if (need->kind == REQUIRES_SUPPORT) {
      support_collect(arena, &patch->supports, need->name);
      widen(&support_uses, need->uses);
      continue;
    }
    if (adds_runtime && header_provides(STR(RUNTIME_HEADER), need->name)) continue;
    adds_runtime |= need->kind == REQUIRES_RUNTIME;
    uint32_t at = need->kind == REQUIRES_INCLUDE ? placement_for(placement, need->uses)
                                                 : placement_top(placement);
    VEC_PUSH(arena, &edits, (Edit){{at, at}, text_of(arena, need)});
  }
  if (patch->supports.len) {
    uint32_t at = placement_for(placement, support_uses);
    Str text = supports_text(arena, analysis, &patch->supports, at, support_header);
    if (text.len) VEC_PUSH(arena, &edits, (Edit){{at, at}, text});
  }
  set_apart(arena, analysis->source, &edits);
  return edits;
}
