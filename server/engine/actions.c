#include "engine/actions.h"

#include "base/lines.h"
#include "edits/hipls_comments.h"
#include "rules/calls/launch_syntax.h"

/* A directive or a comment between the parts would be lost. */
static bool is_rewritable(const Source *source, Range range, Range arguments, uint32_t offset) {
  if (!range_touches(range, (Range){offset, offset})) return false;
  size_t next = source_directive_from(source, range.start);
  if (next < source->directives.len && source->directives.items[next].range.start < range.end)
    return false;
  VEC_EACH (const Range, comment, &source->comments)
    if (range_contains(range, *comment) && !range_contains(arguments, *comment)) return false;
  return true;
}

const Fix *action_convert_launch(Arena *arena, const Analysis *analysis, uint32_t offset) {
  const Source *source = analysis->source;
  Fix *fix = ARENA_NEW(arena, Fix);
  VEC_EACH (const Launch, launch, &source->launches) {
    if (!launch->arguments) continue;
    Span arguments = {launch->arguments, token_skip(source, launch->arguments)};
    Range range = span_range(source, (Span){launch->kernel.first, arguments.end});
    if (!is_rewritable(source, range, span_range(source, arguments), offset)) continue;
    fix->title = STR("Write this launch with hipLaunchKernelGGL");
    return rewrite_as_macro(arena, fix, source, launch) ? fix : NULL;
  }
  EACH_USE (use, source, STR("hipLaunchKernelGGL")) {
    if (source->tokens[use].start > offset) continue;
    Call call = call_at(arena, source, use);
    if (call.arguments.len < LAUNCH_ARGUMENTS) continue;
    Range range = span_range(source, call_span(source, &call)), arguments = {range.end, range.end};
    if (call.arguments.len > LAUNCH_ARGUMENTS)
      arguments.start = span_range(source, call.arguments.items[LAUNCH_ARGUMENTS]).start;
    if (!is_rewritable(source, range, arguments, offset)) continue;
    fix->title = STR("Write this launch with <<<…>>>");
    rewrite_as_chevrons(arena, fix, source, &call);
    return fix;
  }
  return NULL;
}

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
