#include "buildfiles/script/command_words.h"

#include "edits/hipls_comments.h"

#include <assert.h>

static bool is_gap(const Script *script, uint32_t at) {
  const char *text = script->text.ptr;
  if (script->kind == BUILD_CMAKE) return is_space(text[at]) || text[at] == ';';
  return is_space(text[at]) ||
         (text[at] == '\\' && at + 1 < script->text.len && is_line_end(text[at + 1]));
}

static bool precedes_comment(const Script *script, uint32_t at) {
  while (at < script->text.len && is_blank(script->text.ptr[at])) at++;
  return comment_at(script->cx->source, at) != NULL;
}

/* A word takes the gap before it, so that neighbours never ask for the same bytes. */
static Range with_gap(const Script *script, const Word *word) {
  Range range = word->removal, within = script->current->range;
  uint32_t floor = script->deleted_until > within.start ? script->deleted_until : within.start;
  while (!word->is_first && range.start > floor && is_gap(script, range.start - 1)) range.start--;
  bool joins_lines =
      line_end(str_slice(script->text, 0, word->removal.start), range.start) < word->removal.start;
  if (joins_lines &&
      (precedes_comment(script, range.end) || comment_at(script->cx->source, range.start - 1)))
    range.start = word->removal.start;
  if (range.start == word->removal.start)
    while (range.end < within.end && is_gap(script, range.end)) range.end++;
  return range;
}

static void delete_element(Script *script, Fix *fix, const Word *word) {
  Range range = word->removal;
  uint32_t next = range.end;
  while (next < script->text.len && is_space(script->text.ptr[next])) next++;
  if (next < script->text.len && script->text.ptr[next] == ',') {
    range.end = next + 1;
    if (script->deleted_until == range.start || precedes_comment(script, range.end))
      fix_replace(script->arena, fix, range, STR(""));
    else
      fix_delete(script->arena, fix, script->text, range);
  } else {
    fix_replace(script->arena, fix, range, STR(""));
  }
  script->deleted_until = VEC_LAST(&fix->edits)->range.end;
}

static void delete_word(Script *script, Fix *fix, const Word *word) {
  if (script->kind == BUILD_PYTHON) {
    delete_element(script, fix, word);
  } else {
    Range range = with_gap(script, word);
    fix_replace(script->arena, fix, range, STR(""));
    script->deleted_until = range.end;
  }
}

void words_replace(Script *script, Fix *fix, const Word *words, size_t count,
                   const StrVec *replacement) {
  assert(count > 0 && range_contains(words->removal, words->range));
  if (replacement->len == 0 && count == words->all_count &&
      !script_keeps_both(script, script->current)) {
    fix_delete(script->arena, fix, script->text, script->current->range);
    return;
  }
  if (replacement->len || (words->needs_quotes && count == 1)) {
    StrBuf out = {script->arena};
    VEC_EACH (const Str, text, replacement) {
      if (text != replacement->items) strbuf_add(&out, words->separator);
      strbuf_add(&out, *text);
    }
    bool is_several = replacement->len > 1;
    Str text = strbuf_str(&out);
    if (replacement->len != 1 && words->needs_quotes)
      text = str_format(script->arena, "\"%s\"", text.ptr);
    fix_replace(script->arena, fix, is_several && words->is_quoted ? words->removal : words->range,
                text);
    words++;
    count--;
  }
  for (size_t i = 0; i < count; i++) delete_word(script, fix, &words[i]);
}
