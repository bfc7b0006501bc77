#include "port/diff.h"

enum { CONTEXT = 3 };

/* Whole lines and what replaces them. To diff, only LF ends a line. */
typedef struct {
  Range range;
  Str text;
} LineEdit;

typedef VEC(LineEdit) LineEditVec;

static uint32_t start_of_line(Str text, uint32_t offset) {
  while (offset > 0 && text.ptr[offset - 1] != '\n') offset--;
  return offset;
}

static uint32_t end_of_line(Str text, uint32_t offset) {
  size_t feed = str_find_char(str_skip(text, offset), '\n');
  return (uint32_t)(feed == STR_NPOS ? text.len : offset + feed + 1);
}

static size_t count_lines(Str text) {
  size_t count = 0;
  for (uint32_t at = 0; at < text.len; at = end_of_line(text, at)) count++;
  return count;
}

static void trim_equal_lines(Str text, LineEdit *change) {
  for (;;) {
    Str old = str_range(text, change->range), now = change->text;
    if (old.len == 0 || now.len == 0) return;
    Str head = str_slice(old, 0, end_of_line(old, 0));
    Str tail = str_skip(old, start_of_line(old, (uint32_t)old.len - 1));
    if (str_eq(head, str_slice(now, 0, end_of_line(now, 0)))) {
      change->range.start += (uint32_t)head.len;
      change->text = str_skip(now, head.len);
    } else if (str_eq(tail, str_skip(now, start_of_line(now, (uint32_t)now.len - 1)))) {
      change->range.end -= (uint32_t)tail.len;
      change->text.len -= tail.len;
    } else {
      return;
    }
  }
}

static LineEditVec find_line_edits(Arena *arena, Str text, const Patch *patch) {
  LineEditVec changes = {0};
  for (size_t i = 0; i < patch->edits.len;) {
    uint32_t start = start_of_line(text, patch->edits.items[i].range.start), done = start,
             end = start;
    StrBuf now = {arena};
    do {
      const TextEdit *edit = &patch->edits.items[i++];
      strbuf_add(&now, str_slice(text, done, edit->range.start));
      strbuf_add(&now, edit->text);
      done = edit->range.end;
      if (done >= end) end = end_of_line(text, done);
    } while (i < patch->edits.len && (patch->edits.items[i].range.start < end || end == text.len));
    strbuf_add(&now, str_slice(text, done, end));
    LineEdit change = {{start, end}, strbuf_str(&now)};
    trim_equal_lines(text, &change);
    if (changes.len && VEC_LAST(&changes)->range.end == change.range.start &&
        VEC_LAST(&changes)->text.len < 4096) {
      VEC_LAST(&changes)->range.end = change.range.end;
      VEC_LAST(&changes)->text = str_concat(arena, VEC_LAST(&changes)->text, change.text);
    } else {
      VEC_PUSH(arena, &changes, change);
    }
  }
  return changes;
}

static size_t add_lines(StrBuf *out, char mark, Str lines) {
  size_t count = 0;
  for (uint32_t at = 0, end; at < lines.len; at = end, count++) {
    end = end_of_line(lines, at);
    strbuf_add_char(out, mark);
    strbuf_add(out, str_slice(lines, at, end));
    if (lines.ptr[end - 1] != '\n') strbuf_add(out, STR("\n\\ No newline at end of file\n"));
  }
  return count;
}

static uint32_t lines_after(Str text, uint32_t offset, int count) {
  while (count-- > 0) offset = end_of_line(text, offset);
  return offset;
}

static bool needs_escape(char c) { return (unsigned char)c < ' ' || c == '"' || c == '\\'; }

/* True if it put the name in quotes. */
static bool add_name(StrBuf *out, const char *lead, const char *side, Str name) {
  bool has_quotes = false;
  for (size_t i = 0; i < name.len; i++) has_quotes |= needs_escape(name.ptr[i]);
  strbuf_format(out, "%s %s%s", lead, has_quotes ? "\"" : "", side);
  for (size_t i = 0; i < name.len; i++) {
    if (needs_escape(name.ptr[i]))
      strbuf_format(out, "\\%03o", (unsigned char)name.ptr[i]);
    else
      strbuf_add_char(out, name.ptr[i]);
  }
  if (has_quotes) strbuf_add_char(out, '"');
  return has_quotes;
}

static void add_name_line(StrBuf *out, const char *lead, const char *side, Str name) {
  if (!add_name(out, lead, side, name) && str_find_char(name, ' ') != STR_NPOS)
    strbuf_add_char(out, '\t');
  strbuf_add_char(out, '\n');
}

void diff_write_git_header(StrBuf *out, Str name, Str new_name, bool is_new) {
  add_name(out, "diff --git", "a/", name);
  add_name(out, "", "b/", new_name);
  if (is_new) strbuf_add(out, STR("\nnew file mode 100644"));
  if (!str_eq(name, new_name)) {
    add_name(out, "\nrename from", "", name);
    add_name(out, "\nrename to", "", new_name);
  }
  strbuf_add_char(out, '\n');
}

void diff_write_file(StrBuf *out, Str name, Str new_name, Str text, const Patch *patch) {
  if (patch->edits.len == 0) return;
  if (text.len)
    add_name_line(out, "---", "a/", name);
  else
    strbuf_add(out, STR("--- /dev/null\n"));
  add_name_line(out, "+++", "b/", new_name);
  diff_write_hunks(out, text, patch);
}

void diff_write_hunks(StrBuf *out, Str text, const Patch *patch) {
  LineEditVec changes = find_line_edits(out->arena, text, patch);
  size_t old_line = 0, new_line = 0;
  uint32_t counted = 0;
  for (size_t i = 0; i < changes.len;) {
    uint32_t done = changes.items[i].range.start;
    for (int n = 0; n < CONTEXT && done > 0; n++) done = start_of_line(text, done - 1);
    size_t skipped = count_lines(str_slice(text, counted, done)), kept = 0, removed = 0, added = 0;
    StrBuf hunk = {out->arena};
    do {
      const LineEdit *change = &changes.items[i++];
      kept += add_lines(&hunk, ' ', str_slice(text, done, change->range.start));
      removed += add_lines(&hunk, '-', str_range(text, change->range));
      added += add_lines(&hunk, '+', change->text);
      done = change->range.end;
    } while (i < changes.len &&
             changes.items[i].range.start <= lines_after(text, done, 2 * CONTEXT));
    counted = lines_after(text, done, CONTEXT);
    kept += add_lines(&hunk, ' ', str_slice(text, done, counted));

    old_line += skipped;
    new_line += skipped;
    strbuf_format(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_line + (kept + removed > 0), kept + removed,
                  new_line + (kept + added > 0), kept + added);
    strbuf_add(out, strbuf_str(&hunk));
    old_line += kept + removed;
    new_line += kept + added;
  }
}
