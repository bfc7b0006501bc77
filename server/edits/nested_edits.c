#include "edits/nested_edits.h"

#include "base/lines.h"
#include "base/strbuf.h"

enum { DEEPEST_NESTING = 200 };

static bool is_insertion(const Edit *edit) { return edit->range.start == edit->range.end; }

static bool keeps_all(const Edit *edit) {
  return edit->kept.len == 1 && range_contains(edit->kept.items[0], edit->range);
}

static int compare_edits(const void *left, const void *right) {
  const OwnedEdit *a = left, *b = right;
  Range x = a->edit->range, y = b->edit->range;
  if (x.start != y.start) return compare_sizes(x.start, y.start);
  if (is_insertion(a->edit) != is_insertion(b->edit)) return is_insertion(a->edit) ? -1 : 1;
  if (x.end != y.end) return compare_sizes(y.end, x.end);
  if (keeps_all(a->edit) != keeps_all(b->edit)) return keeps_all(a->edit) ? -1 : 1;
  if (a->owner != b->owner) return compare_sizes(a->owner, b->owner);
  return (a->edit > b->edit) - (a->edit < b->edit);
}

void edits_sort(OwnedEditVec *edits) { VEC_SORT(edits, compare_edits); }

static bool is_repeat(const OwnedEditVec *edits, size_t index) {
  if (index == 0) return false;
  const Edit *a = edits->items[index - 1].edit, *b = edits->items[index].edit;
  return a->range.start == b->range.start && a->range.end == b->range.end &&
         a->kept.len == b->kept.len && a->text.len == b->text.len &&
         (a->text.ptr == b->text.ptr || str_eq(a->text, b->text));
}

/* An inner edit either lies in kept text, or goes with the text that the outer one drops. */
static bool fits_inside(const Edit *outer, const Edit *inner) {
  if (!range_contains(outer->range, inner->range)) return false;
  VEC_EACH (const Range, kept, &outer->kept) {
    if (range_contains(*kept, inner->range)) return true;
    if (kept->start < inner->range.end && inner->range.start < kept->end) return false;
  }
  return !range_contains(inner->range, outer->range);
}

void edits_find_conflicts(Arena *arena, const OwnedEditVec *edits, bool *lost) {
  VEC(const Edit *) around = {0};
  for (size_t i = 0; i < edits->len; i++) {
    const Edit *edit = edits->items[i].edit;
    if (is_repeat(edits, i) && !lost[edits->items[i - 1].owner]) continue;
    while (around.len && (*VEC_LAST(&around))->range.end <= edit->range.start) around.len--;
    if (around.len == DEEPEST_NESTING || (around.len && !fits_inside(*VEC_LAST(&around), edit)))
      lost[edits->items[i].owner] = true;
    else
      VEC_PUSH(arena, &around, edit);
  }
}

typedef struct {
  Arena *arena;
  const OwnedEditVec *edits;
  Str text;
  Patch *patch;
  uint32_t cursor; /* the original is accounted for up to here */
  StrBuf pending;  /* what comes next instead */
  Range line;      /* the latest whose `ending` was asked for */
  Str ending;
} Composer;

static void flush(Composer *self, uint32_t end) {
  Range range = {self->cursor, end};
  Str text = {self->pending.ptr, self->pending.len};
  if (!str_eq(text, str_range(self->text, range)))
    VEC_PUSH(self->arena, &self->patch->edits, (TextEdit){range, str_copy(self->arena, text)});
  self->pending.len = 0;
}

static void keep(Composer *self, Range range) {
  if (range.start >= range.end) return;
  if (range.start < self->cursor) {
    strbuf_add(&self->pending, str_range(self->text, range));
    return;
  }
  flush(self, range.start);
  self->cursor = range.end;
}

/* Many edits on one long line must not each search for its end. */
static Str ending_at(Composer *self, uint32_t offset) {
  if (self->ending.len == 0 || !range_contains(self->line, (Range){offset, offset})) {
    self->line = (Range){line_start(self->text, offset), line_end(self->text, offset)};
    self->ending = line_ending_at(self->text, offset);
  }
  return self->ending;
}

static void write_text(Composer *self, Str text, uint32_t offset) {
  if (str_find_char(text, '\n') != STR_NPOS)
    text = str_replace_all(self->arena, text, STR("\n"), ending_at(self, offset));
  strbuf_add(&self->pending, text);
}

static void render_range(Composer *self, Range range, size_t from, const Edit *outer);

static void render_edit(Composer *self, size_t index) {
  const Edit *edit = self->edits->items[index].edit;
  Str rest = edit->text;
  for (size_t at; edit->kept.len && (at = str_find_char(rest, '$')) != STR_NPOS;) {
    write_text(self, str_slice(rest, 0, at), edit->range.start);
    size_t end = at + 1, number = 0;
    while (end < rest.len && is_digit(rest.ptr[end]))
      number = number * 10 + (size_t)(rest.ptr[end++] - '0');
    if (end > at + 1 && number < edit->kept.len) {
      render_range(self, edit->kept.items[number], index + 1, edit);
    } else {
      strbuf_add_char(&self->pending, '$');
      end = at + 1 + str_starts_with(str_skip(rest, at + 1), STR("$"));
    }
    rest = str_skip(rest, end);
  }
  write_text(self, rest, edit->range.start);
}

static size_t first_from(const OwnedEditVec *edits, size_t low, uint32_t offset) {
  for (size_t high = edits->len; low < high;) {
    size_t middle = (low + high) / 2;
    if (edits->items[middle].edit->range.start < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static void render_range(Composer *self, Range range, size_t from, const Edit *outer) {
  uint32_t done = range.start;
  for (size_t i = first_from(self->edits, from, range.start); i < self->edits->len; i++) {
    Range next = self->edits->items[i].edit->range;
    if (next.start > range.end || (outer && next.start == outer->range.end)) break;
    if (next.start < done || next.end > range.end || is_repeat(self->edits, i)) continue;
    keep(self, (Range){done, next.start});
    render_edit(self, i);
    done = next.end;
  }
  keep(self, (Range){done, range.end});
}

void edits_compose(Arena *arena, const OwnedEditVec *edits, Str text, Patch *patch) {
  Composer composer = {arena, edits, text, patch, 0, {arena}};
  render_range(&composer, (Range){0, (uint32_t)text.len}, 0, NULL);
  flush(&composer, (uint32_t)text.len);
}
