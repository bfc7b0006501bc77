/* Writes a plain port's edits so that NVIDIA's build reads the code that it read before. */
#include "base/lines.h"
#include "base/path.h"
#include "edits/header_style/guard_extent.h"
#include "edits/hipls_comments.h"
#include "edits/insertion_points.h"

typedef enum {
  STEP_AS_IS,     /* NVIDIA's compiler never sees it, or it is a comment */
  STEP_BY_HEADER, /* a rename that a macro can do */
  STEP_CONDITION, /* within an #if or #elif */
  STEP_GUARDED,
} StepKind;

typedef struct {
  Range range;
  Str text;
  StepKind kind;
  size_t order;               /* of steps at one offset */
  Str entry;                  /* of STEP_BY_HEADER */
  const Directive *condition; /* of STEP_CONDITION */
} Step;

typedef struct {
  Arena *arena;
  const HeaderStyle *style;
  const Source *source;
  VEC(Step) steps;
  size_t next; /* the first step that is not yet taken */
  Patch result;
} Guarder;

static Str with_line_ends(const Guarder *self, Str text, uint32_t offset) {
  return str_replace_all(self->arena, text, STR("\n"), line_ending_at(self->source->text, offset));
}

static void insert(Guarder *self, uint32_t offset, Str text) {
  patch_add_edit(self->arena, &self->result, (Range){offset, offset}, text);
}

static bool is_for_amd(const Guarder *self, Range range) {
  const Range *amd_branch = range_before(&self->style->view->amd_branches, range.start);
  uint32_t branch = source_branch_at(self->source, range.start);
  return (amd_branch && range_contains(*amd_branch, range)) ||
         (self->style->vendor_branches[branch].is_for_amd &&
          range_contains(self->source->branches.items[branch].range, range));
}

static const Directive *condition_around(const Source *source, Range range) {
  size_t next = source_directive_from(source, range.start);
  const Directive *directive = next ? &source->directives.items[next - 1] : NULL;
  return directive && (directive->kind == DIRECTIVE_IF || directive->kind == DIRECTIVE_ELIF) &&
                 range_contains(directive->range, range)
             ? directive
             : NULL;
}

static void add_step(Guarder *self, Range range, Str text, StepKind kind, Str entry) {
  const Directive *condition = kind == STEP_GUARDED ? condition_around(self->source, range) : NULL;
  if (condition) kind = STEP_CONDITION;
  if (kind >= STEP_CONDITION && is_for_amd(self, range)) kind = STEP_AS_IS;
  VEC_PUSH(self->arena, &self->steps, (Step){range, text, kind, self->steps.len, entry, condition});
}

static int compare_steps(const void *left, const void *right) {
  const Step *a = left, *b = right;
  return a->range.start != b->range.start ? compare_sizes(a->range.start, b->range.start)
                                          : compare_sizes(a->order, b->order);
}

static Str key_of(const Range *range) { return (Str){(const char *)range, sizeof *range}; }

static bool suits_both_vendors(const RangeVec *unguarded, const TextEdit *edit) {
  VEC_EACH (const Range, range, unguarded)
    if (range_contains(*range, edit->range)) return true;
  return false;
}

static void list_steps(Guarder *self, const EditVec *required, const EditVec *marks,
                       const Patch *patch) {
  Arena *arena = self->arena;
  VEC_EACH (const Edit, edit, required) {
    Str lines = str_concat(arena, str_trim(edit->text), STR("\n"));
    add_step(self, edit->range, with_line_ends(self, lines, edit->range.start), STEP_GUARDED,
             STR(""));
  }
  VEC_EACH (const Edit, mark, marks)
    add_step(self, mark->range, with_line_ends(self, mark->text, mark->range.start), STEP_AS_IS,
             STR(""));
  Map safe_edits = {0};
  RangeVec unguarded = {0};
  /* A rename that comes with other edits is written out, as it shows that they were made. */
  VEC_EACH (const Choice, choice, &patch->applied) {
    Edit *edit = choice->fix->edits.items;
    for (size_t i = 0; choice->fix->suits_both_vendors && i < choice->fix->edits.len; i++)
      VEC_PUSH(arena, &unguarded, edit[i].range);
    if (choice->fix->kind == FIX_SAFE && choice->fix->edits.len == 1)
      map_put(arena, &safe_edits, key_of(&edit->range), edit);
  }
  VEC_EACH (const TextEdit, edit, &patch->edits) {
    if (suits_both_vendors(&unguarded, edit) ||
        (edit->range.start == edit->range.end && str_contains(edit->text, STR(IGNORE_MARK)))) {
      add_step(self, edit->range, edit->text, STEP_AS_IS, STR(""));
      continue;
    }
    const Edit *origin = map_get(&safe_edits, key_of(&edit->range));
    Str entry = origin && str_eq(origin->text, edit->text)
                    ? header_style_entry(arena, self->style, origin)
                    : STR("");
    add_step(self, edit->range, edit->text, entry.len ? STEP_BY_HEADER : STEP_GUARDED, entry);
  }
  VEC_SORT(&self->steps, compare_steps);
  /* A line cannot be added within text that is replaced, so it goes before. */
  for (size_t i = 1; i < self->steps.len; i++)
    for (Step *step = &self->steps.items[i];
         step > self->steps.items && step->range.start < step[-1].range.end; step--) {
      Step inner = *step;
      *step = step[-1];
      inner.range.start = inner.range.end = step->range.start;
      step[-1] = inner;
    }
}

/* A step that ends inside a line, or joins two, has the next line end in its stretch. */
static Range stretch_of(const Guarder *self, const Step *step) {
  Str text = self->source->text;
  Range range = step->range;
  bool ends_line = step->text.len ? is_line_end(step->text.ptr[step->text.len - 1])
                                  : line_start(text, range.start) == range.start;
  if (!ends_line) range.end = next_line_start(text, range.end);
  return guard_extent_around(self->style->view, range);
}

static RangeVec find_stretches(const Guarder *self) {
  const Source *source = self->source;
  RangeVec stretches = {0};
  Nesting nesting = {0};
  VEC_EACH (const Step, step, &self->steps) {
    Range *last = stretches.len ? VEC_LAST(&stretches) : NULL;
    bool starts_in_last = last && step->range.start < last->end;
    if (step->kind != STEP_GUARDED && (!starts_in_last || step->range.end < last->end)) continue;
    /* A fix may open an #if with one edit, and close it with another. */
    Step widened = *step;
    if (last && nesting.depth) widened.range.start = last->start;
    nesting = nesting_after((Nesting){nesting.depth}, step->text);
    uint32_t branch = source_branch_at(source, step->range.start);
    if (nesting.adds_branch && branch)
      widened.range.start =
          source->directives.items[source->branches.items[branch].directive].range.start;
    if (last && widened.range.start >= last->start && widened.range.end < last->end) continue;
    Range stretch = stretch_of(self, &widened);
    for (; stretches.len && VEC_LAST(&stretches)->end >= stretch.start; stretches.len--) {
      last = VEC_LAST(&stretches);
      if (last->start < stretch.start) stretch.start = last->start;
      if (last->end > stretch.end) stretch.end = last->end;
    }
    VEC_PUSH(self->arena, &stretches, stretch);
  }
  return stretches;
}

/* `range` after the steps from the next one up to `end`. */
static Str text_after(const Guarder *self, Range range, size_t end, bool with_renames) {
  StrBuf out = {self->arena};
  for (size_t i = self->next; i < end; i++) {
    const Step *step = &self->steps.items[i];
    if (!with_renames && (step->kind == STEP_BY_HEADER || step->kind == STEP_AS_IS)) continue;
    strbuf_add(&out, str_slice(self->source->text, range.start, step->range.start));
    strbuf_add(&out, step->text);
    range.start = step->range.end;
  }
  strbuf_add(&out, str_range(self->source->text, range));
  return strbuf_str(&out);
}

static void take_steps(Guarder *self, size_t end, bool renames_by_header) {
  for (; self->next < end; self->next++) {
    const Step *step = &self->steps.items[self->next];
    if (renames_by_header && step->kind == STEP_BY_HEADER)
      VEC_PUSH(self->arena, &self->result.header_entries, step->entry);
    else
      patch_add_edit(self->arena, &self->result, step->range, step->text);
  }
}

static void take_condition(Guarder *self) {
  const Directive *directive = self->steps.items[self->next].condition;
  size_t end = self->next;
  while (end < self->steps.len && self->steps.items[end].condition == directive) end++;
  Str both = condition_for_both(self->arena, self->source, directive,
                                text_after(self, directive->range, end, true));
  if (both.len == 0) {
    take_steps(self, end, false);
    return;
  }
  patch_add_edit(self->arena, &self->result,
                 span_range(self->source, (Span){directive->keyword, directive->operands.end}),
                 both);
  self->next = end;
}

static void take_stretch(Guarder *self, Range stretch) {
  size_t end = self->next;
  for (const Step *step; end < self->steps.len; end++) {
    step = &self->steps.items[end];
    bool adds_lines_at_end = step->kind == STEP_GUARDED && step->range.end == stretch.end;
    if (step->range.start >= stretch.end && !adds_lines_at_end) break;
  }
  Str text = self->source->text, old = str_range(text, stretch);
  if (keeps_code_for_nvidia(self->arena, old, text_after(self, stretch, end, false))) {
    take_steps(self, end, true);
    return;
  }
  Str now = text_after(self, stretch, end, true), ending = line_ending_at(text, stretch.start);
  bool lacks_last_newline = old.len && !is_line_end(old.ptr[old.len - 1]);
  bool is_deleted = str_trim(now).len == 0;
  insert(self, stretch.start,
         str_concat(self->arena, is_deleted ? STR(IF_NOT_AMD) : STR(IF_AMD), ending));
  StrBuf closing = {self->arena};
  if (is_deleted) {
    self->next = end;
  } else {
    take_steps(self, end, false);
    if (!is_line_end(now.ptr[now.len - 1])) strbuf_add(&closing, ending);
    if (old.len) strbuf_add(&closing, str_concat(self->arena, STR("#else"), ending));
    strbuf_add(&closing, old);
  }
  if (lacks_last_newline) strbuf_add(&closing, ending);
  strbuf_add(&closing, STR("#endif"));
  if (!lacks_last_newline) strbuf_add(&closing, ending);
  insert(self, stretch.end, strbuf_str(&closing));
}

static void take_all(Guarder *self) {
  RangeVec stretches = find_stretches(self);
  for (size_t i = 0; self->next < self->steps.len;) {
    const Step *step = &self->steps.items[self->next];
    if (i < stretches.len && step->range.start >= stretches.items[i].start)
      take_stretch(self, stretches.items[i++]);
    else if (step->kind == STEP_CONDITION)
      take_condition(self);
    else
      take_steps(self, self->next + 1, true);
  }
}

/* A fix may keep code for NVIDIA, and the header needs none of its names. */
static StrVec entries_in_reach(const Guarder *self, const Options *options) {
  bool steers = false;
  VEC_EACH (const Step, step, &self->steps)
    steers |= step->kind == STEP_CONDITION || str_contains(step->text, STR(AMD_MACRO));
  if (!steers) return self->result.header_entries;
  Arena scratch = {0};
  const Source *ported =
      amd_view(&scratch, patch_apply(&scratch, &self->result, self->source->text))->source;
  const VendorBranch *vendor_branches = vendor_branches_find(&scratch, ported, options);
  StrVec entries = {0};
  Map seen = {0};
  VEC_EACH (const Str, entry, &self->result.header_entries) {
    Str rest = *entry;
    if (!map_add(&scratch, &seen, *entry)) continue;
    EACH_USE (use, ported, str_cut(&rest, ' ')) {
      if (vendor_branches[source_branch_at(ported, ported->tokens[use].start)].is_for_nvidia)
        continue;
      VEC_PUSH(self->arena, &entries, *entry);
      break;
    }
  }
  arena_release(&scratch);
  return entries;
}

/* An editor adds the entries that the header lacks along with the fix. */
static void extend_header(Arena *arena, const HeaderStyle *style, Patch *patch) {
  StrVec entries = compat_entries(arena, style->header_text);
  VEC_EACH (const Str, entry, &patch->header_entries) VEC_PUSH(arena, &entries, *entry);
  Patch update = compat_update(arena, style->header_text, &entries);
  VEC_EACH (const TextEdit, edit, &update.edits)
    VEC_PUSH(arena, &patch->elsewhere,
             (Edit){edit->range, str_replace_all(arena, edit->text, STR("\r\n"), STR("\n")),
                    .path = style->header_path});
}

static Str include_line(Arena *arena, const Analysis *analysis, const PortRequest *request) {
  Str header = request->compat_header;
  if (header.len == 0)
    header = analysis->path.len ? path_relative(arena, path_folder(analysis->path),
                                                analysis->header_style->header_path)
                                : STR(COMPAT_HEADER);
  return str_format(arena, "#include \"%.*s\"\n", STR_ARG(header));
}

/* The lines that bring the header's definitions; empty if the file has them in time. */
static Str header_lines(Arena *arena, const Analysis *analysis, const PortRequest *request,
                        const Patch *patch) {
  const HeaderStyle *style = analysis->header_style;
  const Finding *first = NULL;
  for (size_t i = 0; i < patch->applied.len && !first; i++)
    if (!patch->applied.items[i].fix->suits_both_vendors) first = patch->applied.items[i].finding;
  if (!first) return STR("");
  if (request->is_for_compiler)
    return str_concat(arena,
                      style->header_text.len ? include_line(arena, analysis, request) : STR(""),
                      compat_inline(arena, &patch->header_entries));
  bool is_in_time = style->is_included_first && style->included_at <= first->range.start;
  if (is_in_time || style->view->include_end <= placement_top(analysis->placement)) return STR("");
  if (request->compat_header.len == 0 && style->header_text.len == 0)
    return compat_inline(arena, &patch->header_entries);
  return include_line(arena, analysis, request);
}

void header_style_guard(Arena *arena, const Analysis *analysis, const PortRequest *request,
                        const EditVec *required, const EditVec *marks, Patch *patch) {
  Guarder self = {arena, analysis->header_style, analysis->source};
  list_steps(&self, required, marks, patch);
  take_all(&self);
  patch->header_entries = entries_in_reach(&self, analysis->options);
  VEC_EACH (const Choice, choice, &patch->applied)
    VEC_EACH (const Requirement, requirement, &choice->fix->requirements)
      if (requirement->kind == REQUIRES_MACRO && !placement_has(analysis->placement, requirement))
        VEC_PUSH(arena, &patch->header_entries, requirement->name);
  if (request->compat_header.len == 0 && self.style->header_text.len)
    extend_header(arena, self.style, patch);

  /* Above any guard that the top of the file lies in, be it old or new. */
  uint32_t top = placement_top(analysis->placement);
  const Range *guard = range_before(&self.style->view->guards, top);
  if (guard && top < guard->end) top = guard->start;
  if (self.result.edits.len && self.result.edits.items[0].range.start < top)
    top = comment_line_for(self.source, self.result.edits.items[0].range.start);
  Str lines = with_line_ends(&self, header_lines(arena, analysis, request, patch), top);
  patch->edits.items = NULL;
  patch->edits.len = patch->edits.cap = 0;
  if (lines.len) patch_add_edit(arena, patch, (Range){top, top}, lines);
  VEC_EACH (const TextEdit, edit, &self.result.edits)
    patch_add_edit(arena, patch, edit->range, edit->text);
}
