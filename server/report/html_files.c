/* The part of the HTML report that sets each file's findings beside its diff. */
#include "report/html.h"

enum { MOST_ENTRIES = 500, MOST_DIFF_LINES = 4000, LONGEST_LINE = 600 };

static void add_more(StrBuf *out, const char *tag, size_t count, size_t shown) {
  if (count > shown)
    strbuf_format(out, "<%s class=\"more\">and %zu more</%s>", tag, count - shown, tag);
}

static void add_entries(StrBuf *out, const FileSurvey *file, Work work) {
  size_t count = 0;
  VEC_EACH (const ReportedFinding, entry, &file->entries) {
    if (entry->work != work || count++ >= MOST_ENTRIES) continue;
    strbuf_format(out, "<li class=\"%s\"><b>%s, line %u</b> ", work_name(work), work_name(work),
                  entry->place.line);
    HTML(out, "<code class=\"rule\">$</code><p>$</p><pre>$</pre></li>\n", str_from(entry->code),
         entry->message, entry->line);
  }
  add_more(out, "li", count, MOST_ENTRIES);
}

/* Plain renames repeat, so each is listed once, with its lines. */
static void add_automatic(StrBuf *out, const FileSurvey *file) {
  enum { MOST_LINES = 8 };
  typedef struct {
    const ReportedFinding *first;
    size_t count;
    uint32_t lines[MOST_LINES];
  } Repeat;
  Arena scratch = {0};
  Map by_message = {0};
  VEC(Repeat *) repeats = {0};
  VEC_EACH (const ReportedFinding, entry, &file->entries) {
    if (entry->work != WORK_AUTOMATIC) continue;
    void **slot = map_slot(&scratch, &by_message, entry->message);
    Repeat *repeat = *slot;
    if (!repeat) {
      repeat = *slot = ARENA_NEW(&scratch, Repeat);
      repeat->first = entry;
      VEC_PUSH(&scratch, &repeats, repeat);
    }
    if (repeat->count < MOST_LINES) repeat->lines[repeat->count] = entry->place.line;
    repeat->count++;
  }
  for (size_t i = 0; i < repeats.len && i < MOST_ENTRIES; i++) {
    const Repeat *repeat = repeats.items[i];
    HTML(out, "<li class=\"automatic\" title=\"$\">$ <small>", str_from(repeat->first->code),
         repeat->first->message);
    for (size_t n = 0; n < repeat->count && n < MOST_LINES; n++)
      strbuf_format(out, "%s%u",
                    n                   ? ", "
                    : repeat->count > 1 ? "lines "
                                        : "line ",
                    repeat->lines[n]);
    if (repeat->count > MOST_LINES) strbuf_format(out, " and %zu more", repeat->count - MOST_LINES);
    strbuf_add(out, STR("</small></li>\n"));
  }
  add_more(out, "li", repeats.len, MOST_ENTRIES);
  arena_release(&scratch);
}

static bool is_in_word(char c) { return is_word_char(c) || (unsigned char)c >= 0x80; }

static Str take_piece(Str *line) {
  size_t end = line->len > 0;
  while (end < line->len && is_in_word(line->ptr[0]) && is_in_word(line->ptr[end])) end++;
  Str piece = str_slice(*line, 0, end);
  *line = str_skip(*line, end);
  return piece;
}

static size_t count_pieces(Str line) {
  size_t count = 0;
  while (take_piece(&line).len) count++;
  return count;
}

/* Marks the words that differ from those of `other`: one by one, or else all between the ends. */
static void add_marked(StrBuf *out, Str line, Str other) {
  size_t count = count_pieces(line), other_count = count_pieces(other);
  bool is_in_step = count == other_count;
  size_t shared_end = 0;
  while (!is_in_step && shared_end < line.len && shared_end < other.len &&
         line.ptr[line.len - 1 - shared_end] == other.ptr[other.len - 1 - shared_end])
    shared_end++;
  bool is_open = false, has_differed = false;
  while (line.len) {
    bool is_in_end = line.len <= shared_end;
    Str piece = take_piece(&line);
    bool differs = !str_eq(piece, take_piece(&other));
    has_differed |= differs;
    bool is_marked = is_in_step ? differs : has_differed && !is_in_end;
    if (is_marked != is_open) strbuf_add(out, is_marked ? STR("<mark>") : STR("</mark>"));
    is_open = is_marked;
    html_text(out, piece);
  }
  if (is_open) strbuf_add(out, STR("</mark>"));
}

static size_t run_length(const StrVec *lines, size_t from, char mark) {
  size_t end = from;
  while (end < lines->len && lines->items[end].ptr[0] == mark) end++;
  return end - from;
}

/* `partner` is the line that this one replaces or is replaced by; it may be NULL. */
static void add_diff_line(StrBuf *out, Str line, const Str *partner, unsigned long *number) {
  char mark = line.ptr[0];
  const char *tag = mark == '-' ? "del" : mark == '+' ? "ins" : "span";
  if (mark == '+')
    strbuf_add(out, STR("<ins>"));
  else
    strbuf_format(out, "<%s data-line=\"%lu\">", tag, (*number)++);
  if (partner)
    add_marked(out, str_skip(line, 1), str_skip(*partner, 1));
  else
    html_text(out, str_skip(line, 1));
  strbuf_format(out, "</%s>", tag);
}

static void add_diff(StrBuf *out, Str hunks) {
  Arena scratch = {0};
  StrVec lines = {0};
  while (hunks.len) {
    Str line = str_cut(&hunks, '\n');
    if (line.len > LONGEST_LINE) line.len = LONGEST_LINE;
    if (line.len && line.ptr[0] != '\\') VEC_PUSH(&scratch, &lines, line);
  }
  strbuf_add(out, STR("<pre class=\"diff\" tabindex=\"0\">"));
  unsigned long number = 0;
  size_t at = 0;
  while (at < lines.len && at < MOST_DIFF_LINES) {
    Str line = lines.items[at];
    size_t removed = run_length(&lines, at, '-'), added = run_length(&lines, at + removed, '+');
    if (line.ptr[0] == '@') {
      number = strtoul(line.ptr + strlen("@@ -"), NULL, 10);
      if (at++) strbuf_add(out, STR("<hr>"));
    } else if (removed + added == 0) {
      add_diff_line(out, lines.items[at++], NULL, &number);
    }
    const Str *run = &lines.items[at];
    for (size_t i = 0; i < removed + added && at < MOST_DIFF_LINES; i++, at++)
      add_diff_line(out, run[i], removed == added ? &run[(i + removed) % (2 * removed)] : NULL,
                    &number);
  }
  add_more(out, "span", lines.len, at);
  strbuf_add(out, STR("</pre>"));
  arena_release(&scratch);
}

static void add_file(StrBuf *out, const FileSurvey *file, size_t index) {
  strbuf_format(out, "<details id=\"file-%zu\"><summary>", index);
  HTML(out, "<span class=\"name\">$</span>", file->name);
  if (file->vendored) strbuf_add(out, STR("<span class=\"tag\">vendored</span>"));
  for (Work work = 0; work < WORK_KINDS; work++)
    if (file->counts.of[work])
      strbuf_format(
          out, "<span class=\"tag %s\">%zu %s%s</span>", work_name(work), file->counts.of[work],
          work == WORK_REVIEW ? "to review" : work_name(work),
          file->counts.of[work] > 1 && work != WORK_REVIEW && work != WORK_AUTOMATIC ? "s" : "");
  strbuf_add(out, STR("</summary><div class=\"pair\"><ul class=\"findings\" tabindex=\"0\">"));
  for (Work work = 0; work < WORK_AUTOMATIC; work++) add_entries(out, file, work);
  add_automatic(out, file);
  add_entries(out, file, WORK_NOTE);
  strbuf_add(out, STR("</ul>"));
  if (file->hunks.len)
    add_diff(out, file->hunks);
  else
    strbuf_add(out, STR("<p class=\"diff more\">The port changes nothing here.</p>"));
  strbuf_add(out, STR("</div></details>\n"));
}

void html_files(StrBuf *out, const Survey *survey) {
  if (survey->files.len == 0) return;
  strbuf_add(out, STR("<section id=\"files\"><h2>By file</h2><p id=\"filters\" hidden>"
                      "<input id=\"search\" type=\"search\" aria-label=\"Filter the files\" "
                      "placeholder=\"File, rule or name\"> <label><input id=\"by-hand\" "
                      "type=\"checkbox\"> Only files that need manual work</label> "
                      "<output id=\"shown\"></output></p>\n"));
  for (size_t i = 0; i < survey->files.len; i++) add_file(out, survey->files.items[i], i);
  strbuf_add(out, STR("</section>\n"));
}
