/* Says what a piece of a build file means, and shows its port. */
#include "buildfiles/buildfiles.h"
#include "buildfiles/script/script.h"
#include "buildfiles/toolchain/nvcc_flag_table.h"
#include "rules/pages.h"

/* The fence is longer than any run of backticks inside, so the file's text stays text. */
static void add_block(StrBuf *out, const char *language, Str text) {
  size_t length = 3;
  for (size_t i = 0, run = 0; i < text.len; i++) {
    run = text.ptr[i] == '`' ? run + 1 : 0;
    if (run >= length) length = run + 1;
  }
  StrBuf fence = {out->arena};
  while (fence.len < length) strbuf_add_char(&fence, '`');
  strbuf_format(out, "\n\n%s%s\n%.*s\n%s", strbuf_str(&fence).ptr, language, STR_ARG(text),
                fence.ptr);
}

static void add_lines(StrBuf *diff, char sign, Str text) {
  while (text.len) {
    Str line = str_trim(str_cut(&text, '\n'));
    if (line.len) strbuf_format(diff, "%s%c %.*s", diff->len ? "\n" : "", sign, STR_ARG(line));
  }
}

static Str diff_of(Arena *arena, const Analysis *analysis, const Fix *fix) {
  Patch patch = patch_fix(arena, analysis, fix);
  StrBuf diff = {arena};
  VEC_EACH (const TextEdit, edit, &patch.edits) {
    add_lines(&diff, '-', str_range(analysis->source->text, edit->range));
    add_lines(&diff, '+', edit->text);
  }
  return strbuf_str(&diff);
}

/* Of the rows for a flag, the one whose value is in `text`. */
static const char *flag_meaning(Str spelling, Str text) {
  size_t start = text.len;
  while (start && (is_word_char(text.ptr[start - 1]) || text.ptr[start - 1] == '-')) start--;
  for (const NvccFlag *row = NULL; (row = nvcc_flag_named(flag_name(spelling), true, row));)
    if (nvcc_flag_matches(row, str_skip(text, start))) return row->meaning;
  return NULL;
}

Str build_file_hover(Arena *arena, const Analysis *analysis, uint32_t offset, Range *range) {
  const Finding *finding = NULL;
  VEC_EACH (Finding *const, each, &analysis->findings)
    if (range_touches((*each)->range, (Range){offset, offset})) finding = *each;
  if (!finding) return STR("");
  *range = finding->range;
  const char *meaning =
      flag_meaning(finding->subject, str_range(analysis->source->text, finding->range));
  StrBuf out = {arena};
  strbuf_add(&out, str_from(meaning ? meaning : rule_page(finding->rule)->summary));
  if (finding->fixes.len)
    add_block(&out, "diff", diff_of(arena, analysis, finding->fixes.items[0]));
  else
    add_block(&out, "text", finding->message);
  return strbuf_str(&out);
}
