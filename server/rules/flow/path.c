#include "rules/flow/path.h"

#include "rules/flow/control.h"

/* A rule looks no further, so that a long function costs no more than a short one. */
enum { TOKENS_PER_STEP = 8 };

FlowPath flow_path_after(FlowSpan code) {
  const Source *source = code.file->source;
  TokenId first = statement_start(source, code.span.first);
  FlowPath self = {code, code.span.end, body_around(source, code.span.first).end,
                   whole_statement_end(source, first)};
  if (token_keyword(source, first) == KW_RETURN) self.end = self.nested_until;
  return self;
}

/* A keyword in a block that holds the start, so that it certainly runs. */
static void pass_keyword(FlowPath *self, TokenId keyword) {
  const Source *source = self->name.file->source;
  Str text = token_text(source, keyword);
  if (str_is(text, "else")) {
    self->next = whole_statement_end(source, keyword + 1);
  } else if (str_in(text, "return throw exit abort")) {
    self->end = self->nested_until = whole_statement_end(source, keyword);
    if (!str_is(text, "return") && self->name.frame) flow_give_up(self->name.file->flow);
  } else if (str_in(text, "break continue")) {
    TokenId control = control_around(source, keyword);
    while (control && str_in(token_text(source, control), "if else"))
      control = control_around(source, control);
    if (control) self->next = whole_statement_end(source, control);
  } else if (str_is(text, "goto")) {
    flow_give_up(self->name.file->flow);
  } else if (str_in(text, "if for while do switch")) {
    self->nested_until = whole_statement_end(source, keyword);
  }
}

bool flow_path_advance(FlowPath *self) {
  Flow *flow = self->name.file->flow;
  for (unsigned seen = 0; seen % TOKENS_PER_STEP || flow_step(flow); seen++) {
    if (self->next >= self->end) {
      if (!self->name.frame) return false;
      *self = flow_path_after(self->name.frame->call);
      continue;
    }
    TokenId at = self->next++;
    if (token_kind(self->name.file->source, at) != TOK_NAME || !flow_is_live(self->name.file, at))
      continue;
    self->name.span = span_of(at);
    if (at >= self->nested_until) pass_keyword(self, at);
    return true;
  }
  return false;
}

FlowSpan flow_next_round(FlowSpan code) {
  TokenId loop = loop_around(code.file->source, code.span.first);
  return loop ? flow_span(code, (Span){loop, code.span.first}) : (FlowSpan){0};
}
