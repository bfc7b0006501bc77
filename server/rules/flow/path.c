#include "rules/flow/path.h"

#include "rules/flow/control.h"

/* A rule looks no further, so that a long function costs no more than a short one. */
enum { TOKENS_PER_STEP = 8 };

FlowPath flow_path_after(FlowSpan code) {
  const Source *source = code.file->source;
  TokenId first = statement_start(source, code.span.first);
  FlowPath self = {code, code.span.end, body_around(source, code.span.first).end,
                   whole_statement_end(source, first),
                   source_branch_at(source, source->tokens[code.span.first].start)};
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

/* What a branch of `#ifdef` or `#ifndef` says of its macro. The name is empty for any other. */
typedef struct {
  Str name;
  bool is_defined;
} MacroState;

static MacroState macro_state(const Source *source, uint32_t branch) {
  uint32_t first = source->branches.items[branch].first_branch;
  TokenId keyword = source->directives.items[source->branches.items[first].directive].keyword;
  if (!str_in(token_text(source, keyword), "ifdef ifndef")) return (MacroState){0};
  return (MacroState){token_text(source, keyword + 1),
                      token_is(source, keyword, "ifdef") == (branch == first)};
}

static bool file_sets_macro(const Source *source, Str name) {
  EACH_USE (use, source, name)
    if (str_in(token_text(source, use - 1), "define undef")) return true;
  return false;
}

static bool are_opposites(const Source *source, uint32_t one, uint32_t other) {
  const Branch *branches = source->branches.items;
  if (branches[one].first_branch == branches[other].first_branch) return one != other;
  MacroState a = macro_state(source, one), b = macro_state(source, other);
  return a.name.len && str_eq(a.name, b.name) && a.is_defined != b.is_defined &&
         !file_sets_macro(source, a.name);
}

/* Whether no build compiles both the token and the code where the walk began. */
static bool is_in_other_build(const FlowPath *self, TokenId id) {
  const Source *source = self->name.file->source;
  const Branch *branches = source->branches.items;
  uint32_t here = self->branch ? source_branch_at(source, source->tokens[id].start) : 0;
  for (; here && !source_branch_within(source, self->branch, here); here = branches[here].parent)
    for (uint32_t start = self->branch; start && flow_step(self->name.file->flow);
         start = branches[start].parent)
      if (are_opposites(source, start, here)) return true;
  return false;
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
    if (token_kind(self->name.file->source, at) != TOK_NAME || !flow_is_live(self->name.file, at) ||
        is_in_other_build(self, at))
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
