/* The comment that silences a finding. */
#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "edits/rule.h"
#include "engine/actions.h"

const Fix *action_silence(Arena *arena, const Analysis *analysis, const Finding *finding) {
  Fix *fix = ARENA_NEW(arena, Fix);
  fix->title = str_format(arena, "Silence %s here", finding->rule->code);
  Str text = str_format(arena, IGNORE_MARK ": %s", finding->rule->code);
  Edit edit = comment_above(arena, analysis->source, finding->range.start, text);

  /* After a literal or comment of several lines, only a comment on the line itself is near. */
  const Source *source = analysis->source;
  TokenId token = source_token_at(source, finding->range.start);
  if (token && !token_in_directive(source, token) &&
      line_end(source->text, edit.range.start) < finding->range.start)
    edit = (Edit){{source->tokens[token].start, source->tokens[token].start},
                  str_format(arena, "/* %s */ ", text.ptr)};
  VEC_PUSH(arena, &fix->edits, edit);
  return fix;
}
