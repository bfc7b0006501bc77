/* Compares the support code of earlier ports with this release's. */
#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "rules/context.h"
#include "support/pieces.h"

/* A project's copy of a piece. */
typedef struct {
  Str name;
  const Directive *guard; /* its #ifndef */
  Range body;
  SupportState state;
} Copy;

typedef VEC(Copy) CopyVec;

static CopyVec find_copies(RuleContext *cx) {
  const Source *source = cx->source;
  CopyVec copies = {0};
  for (size_t i = 1; i < source->branches.len; i++) {
    if (!cx->file->parsed.vendor_branches[i].is_generated) continue;
    const Branch *branch = &source->branches.items[i];
    const Directive *guard = &source->directives.items[branch->directive];
    Str name = support_guarded_by(token_text(source, guard->operands.first));
    if (name.len == 0 || !token_is(source, guard->keyword, "ifndef")) continue;
    Copy copy = {name, guard, branch->range, SUPPORT_EDITED};
    size_t closer = source_directive_from(source, branch->range.end);
    if (closer < source->directives.len && !branch->next_branch) {
      copy.body = (Range){next_line_start(source->text, guard->range.end),
                          source->directives.items[closer].range.start};
      copy.state = support_state(cx->arena, name, str_range(source->text, copy.body));
    }
    VEC_PUSH(cx->arena, &copies, copy);
  }
  return copies;
}

static Range name_range(const RuleContext *cx, const Copy *copy) {
  return token_range(cx->source, copy->guard->operands.first);
}

static bool is_defined_before(const RuleContext *cx, const CopyVec *copies, Str name,
                              const Copy *user) {
  const Branch *branches = cx->source->branches.items;
  for (const Copy *copy = copies->items; copy < user; copy++)
    if (str_eq(copy->name, name) &&
        source_branch_within(cx->source, user->guard->branch, branches[copy->guard->branch].parent))
      return true;
  return false;
}

/* Adds the pieces that the new text uses above it, and appends them to `added`. */
static void add_dependencies(RuleContext *cx, Fix *fix, const CopyVec *copies, const Copy *copy,
                             CopyVec *added) {
  StrVec needed = {0};
  support_collect(cx->arena, &needed, copy->name);
  StrBuf text = {cx->arena};
  VEC_EACH (const Str, name, &needed) {
    bool is_there = str_eq(*name, copy->name) || is_defined_before(cx, copies, *name, copy);
    VEC_EACH (const Copy, other, added)
      is_there |= str_eq(other->name, *name) &&
                  source_branch_within(cx->source, copy->guard->branch,
                                       cx->source->branches.items[other->guard->branch].parent);
    if (is_there) continue;
    strbuf_format(&text, "%s\n", support_text(cx->arena, *name).ptr);
    VEC_PUSH(cx->arena, added, (Copy){*name, copy->guard});
  }
  if (text.len) fix_insert(cx->arena, fix, copy->guard->range.start, strbuf_str(&text));
}

static void check_outdated(RuleContext *cx) {
  CopyVec copies = find_copies(cx), added = {0};
  uint32_t group = 0; /* as one piece's new text may rely on another's */
  VEC_EACH (const Copy, copy, &copies) {
    if (copy->state != SUPPORT_OUTDATED && copy->state != SUPPORT_UNSTAMPED) continue;
    bool is_outdated = copy->state == SUPPORT_OUTDATED;
    Finding *finding =
        is_outdated
            ? report(cx, SEVERITY_WARNING, name_range(cx, copy),
                     "This support code (%s) is from an earlier release of hipls, and has been "
                     "corrected since. Port the file again to update it",
                     copy->name.ptr)
            : report(cx, SEVERITY_INFORMATION, name_range(cx, copy),
                     "This support code (%s) lacks the comment that gives its version. Port the "
                     "file again to add it",
                     copy->name.ptr);
    if (!will_be_shown(cx, finding)) continue;
    Fix *fix = add_safe_fix(cx, finding, STR("Update the support code"));
    if (!group) group = new_group(cx);
    fix->group = group;
    fix->suits_both_vendors = true;
    if (is_outdated) add_dependencies(cx, fix, &copies, copy, &added);
    fix_replace(cx->arena, fix, copy->body, support_body(cx->arena, copy->name));
  }
}

static void check_edited(RuleContext *cx) {
  CopyVec copies = find_copies(cx);
  VEC_EACH (const Copy, copy, &copies) {
    if (copy->state != SUPPORT_EDITED) continue;
    Finding *finding =
        report(cx, SEVERITY_WARNING, name_range(cx, copy),
               "This support code (%s) was edited or damaged, so hipls cannot update it. Restore "
               "it, or keep your version with the comment `" IGNORE_MARK ": edited-support` above",
               copy->name.ptr);
    /* With an #endif too few, the body reaches into code that is not the piece's. */
    Str body = str_range(cx->source->text, copy->body);
    if (copy->body.end >= cx->source->text.len ||
        str_contains(body, STR("#ifndef " SUPPORT_GUARD_PREFIX)) ||
        cx->source->branches.items[copy->guard->branch].next_branch)
      continue;
    Fix *fix = add_review_fix(cx, finding, STR("Discard the edits, and restore the support code"),
                              STR("your edits of this support code are discarded"));
    fix->bulk = false;
    fix->suits_both_vendors = true;
    add_dependencies(cx, fix, &copies, copy, &(CopyVec){0});
    fix_replace(cx->arena, fix, copy->body, support_body(cx->arena, copy->name));
  }
  /* A stamp within a guard is in generated code, where findings are dropped. */
  MarkVec stamps = marks_find(cx->arena, cx->source, STR(SUPPORT_MARK));
  VEC_EACH (const Mark, stamp, &stamps)
    report(cx, SEVERITY_WARNING, stamp->comment,
           "This support code has lost its #ifndef, so hipls cannot update it. Restore that line, "
           "or delete this comment to keep your version");
}

const Rule rule_outdated_support = {.code = "outdated-support", .check = check_outdated};
const Rule rule_edited_support = {.code = "edited-support", .check = check_edited};
