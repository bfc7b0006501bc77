#include "rules/flow/variables.h"

#include "rules/flow/control.h"
#include "rules/flow/expressions.h"

/* A variable with more uses than this has no value that a rule could rely on. */
enum { MOST_USES = 96 };

static bool is_constructed_here(const Source *source, TokenId name) {
  TokenId type = name - 1, less = template_start(source, type);
  return is_called(source, name) && token_kind(source, source->tokens[name].parent) == TOK_LBRACE &&
         (less || token_is_identifier(source, type) ||
          token_keyword(source, type) == KW_BUILTIN_TYPE) &&
         span_has(body_around(source, name), name);
}

TokenId flow_declaration(FlowFile *file, TokenId name) {
  const Source *source = file->source;
  if (!token_is_identifier(source, name) || is_member_access(source, name)) return 0;
  Arena *arena = file->flow->arena;
  void **slot = map_slot(arena, &file->constructed, token_text(source, name));
  TokenVec *constructed = *slot;
  if (!constructed) {
    constructed = *slot = ARENA_NEW(arena, TokenVec);
    EACH_USE (use, source, token_text(source, name))
      if (is_constructed_here(source, use)) VEC_PUSH(arena, constructed, use);
  }
  TokenId declaration = local_declaration_of(file->model, name);
  size_t count = tokens_before(constructed, name + 1);
  TokenId latest = count ? constructed->items[count - 1] : 0;
  return latest > declaration && span_has(local_scope(source, latest), name) ? latest : declaration;
}

static Str owner_of(const Source *source, TokenId name) {
  Str owner = span_text(source, object_of(source, name));
  return str_is(owner, "this") ? STR("") : owner;
}

bool flow_same_variable(FlowFile *file, TokenId a, TokenId b) {
  const Source *source = file->source;
  return token_is_identifier(source, a) && token_is_identifier(source, b) &&
         source->tokens[a].symbol == source->tokens[b].symbol &&
         str_eq(owner_of(source, a), owner_of(source, b)) &&
         flow_declaration(file, a) == flow_declaration(file, b);
}

static FlowSpan template_argument(FlowSpan name) {
  const FlowFrame *frame = name.frame;
  const Source *source = name.file->source, *caller = frame->call.file->source;
  for (size_t i = 0; i < frame->routine->template_parameters.len; i++) {
    Span parameter = frame->routine->template_parameters.items[i];
    TokenId last = parameter.first;
    while (last + 1 < parameter.end && !is_followed_by(source, last, TOK_ASSIGN)) last++;
    if (!str_eq(token_text(source, last), flow_text(name))) continue;
    SpanVec arguments = split_at_commas(name.file->flow->arena, caller,
                                        template_arguments(caller, frame->call.span.first));
    return i < arguments.len ? flow_span(frame->call, arguments.items[i]) : (FlowSpan){0};
  }
  return (FlowSpan){0};
}

static FlowSpan captured_variable(FlowSpan name) {
  FlowSpan call = name.frame->call;
  TokenVec uses = flow_name_uses(call.file, flow_text(name));
  size_t count = tokens_before(&uses, call.span.first);
  TokenId declaration = count ? flow_declaration(call.file, uses.items[count - 1]) : 0;
  return declaration && span_has(local_scope(call.file->source, declaration), call.span.first)
             ? flow_token(call, uses.items[count - 1])
             : (FlowSpan){0};
}

FlowSpan flow_bound_argument(FlowSpan name) {
  const Source *source = name.file->source;
  TokenId id = name.span.first;
  if (!name.frame || is_member_access(source, id)) return (FlowSpan){0};
  const FlowRoutine *routine = name.frame->routine;
  if (routine->file != name.file || flow_declaration(name.file, id) >= routine->body.first)
    return (FlowSpan){0};
  for (size_t i = 0; i < name.frame->arguments.len; i++)
    if (source->tokens[parameter_name(routine, i)].symbol == source->tokens[id].symbol)
      return flow_span(name.frame->call, name.frame->arguments.items[i]);
  return routine->macro ? captured_variable(name) : template_argument(name);
}

FlowSpan flow_previous_use(FlowSpan name) {
  TokenId id = name.span.first;
  Span body = body_around(name.file->source, id);
  TokenVec uses = flow_name_uses(name.file, flow_text(name));
  for (size_t count = tokens_before(&uses, id), seen = 0; count && seen < MOST_USES; seen++) {
    TokenId use = uses.items[--count];
    if (!span_has(body, use)) break;
    if (flow_is_live(name.file, use) && flow_same_variable(name.file, use, id))
      return flow_token(name, use);
  }
  return (FlowSpan){0};
}

static void add(FlowAssignmentVec *found, FlowSpan use, FlowSetting kind, Span code) {
  VEC_PUSH(use.file->flow->arena, found, (FlowAssignment){kind, flow_span(use, code)});
}

/* By the declarations alone, which spares reading the header of every callee. */
static bool may_take_alias(FlowSpan callee) {
  VisibleVec declarations = lookup_declared(callee.file->model, flow_text(callee));
  for (size_t i = 0; i < declarations.len && i < MOST_USES; i++) {
    const Declared *declared = declarations.items[i].declared;
    if (declared->declares == DECLARES_MACRO ||
        str_find_char(declared->parameters, '&') != STR_NPOS)
      return true;
  }
  return false;
}

static void add_use(FlowAssignmentVec *found, FlowSpan use, bool is_address);

static void add_argument(FlowAssignmentVec *found, FlowSpan argument, bool is_address) {
  size_t index;
  FlowSpan callee = flow_callee_of(argument, &index);
  if (!callee.file || !(is_address || may_take_alias(callee))) return;
  FlowSpanVec bodies = flow_bodies(callee);
  if (is_address && !bodies.len) add(found, callee, SET_BY_CALL, callee.span);
  VEC_EACH (const FlowSpan, body, &bodies) {
    if (!is_address && !parameter_is_alias(body->frame->routine, index)) continue;
    FlowSpanVec uses = flow_parameter_uses(*body, index);
    VEC_EACH (const FlowSpan, inner, &uses) add_use(found, *inner, is_address);
  }
}

/* With `is_address`, `use` is a pointer to the variable. */
static void add_use(FlowAssignmentVec *found, FlowSpan use, bool is_address) {
  FileModel *model = use.file->model;
  const Source *source = model->source;
  if (!flow_step(use.file->flow)) return;
  Span span = with_casts(model, (Span){postfix_start(source, use.span.end), use.span.end});
  if (str_in(token_text(source, span.end), "[ -> . (")) return;
  TokenKind before = token_kind(source, span.first - 1);
  if ((before == TOK_AMP || before == TOK_STAR) && is_prefix_operator(model, span.first - 1)) {
    if (is_address != (before == TOK_STAR)) return;
    is_address = !is_address;
    span = with_casts(model, (Span){span.first - 1, span.end});
  }
  TokenKind after = token_kind(source, span.end);
  if (!is_address && after == TOK_ASSIGN)
    add(found, use, SET_TO_VALUE, assigned_value(source, span.end - 1));
  else if (!is_address && after == TOK_COMPOUND_ASSIGN)
    add(found, use, SET_BY_UPDATE, right_operand(model, span.end));
  else if (!is_address && (after == TOK_STEP || is_preceded_by(source, span.first, TOK_STEP)))
    add(found, use, SET_BY_UPDATE, (Span){0});
  else
    add_argument(found, flow_part(use, span), is_address);
}

static void add_declaration(FlowAssignmentVec *found, FlowSpan name) {
  const Source *source = name.file->source;
  TokenId id = name.span.first;
  const Function *function = source_function_of(source, id);
  TokenKind after = token_kind(source, id + 1);
  if (function && id < function->body)
    add(found, name, SET_BY_CALLER, name.span);
  else if (after == TOK_ASSIGN)
    add(found, name, SET_TO_VALUE, assigned_value(source, id));
  else if (after == TOK_LPAREN || after == TOK_LBRACE)
    add(found, name, SET_TO_VALUE, span_inside(source, id + 1));
  else if (token_kind(source, source->tokens[id].parent) == TOK_LPAREN)
    add(found, name, SET_BY_UPDATE, (Span){0}); /* of a lambda, or of a loop over a range */
}

FlowAssignmentVec flow_assignments_at(FlowSpan use) {
  FlowAssignmentVec found = {0};
  if (flow_declaration(use.file, use.span.first) == use.span.first)
    add_declaration(&found, use);
  else
    add_use(&found, use, false);
  return found;
}

static void add_by_name(FlowAssignmentVec *found, FlowFile *file, Str name) {
  TokenVec uses = flow_name_uses(file, name);
  for (size_t i = 0; uses.len <= MOST_USES && i < uses.len; i++)
    if (flow_is_live(file, uses.items[i]) && !flow_declaration(file, uses.items[i]))
      add_use(found, (FlowSpan){file, span_of(uses.items[i])}, false);
}

/* A name that several classes share tells nothing of one of them. */
static void add_elsewhere(FlowAssignmentVec *found, FlowSpan name) {
  if (lookup_declared(name.file->model, flow_text(name)).len > 2) return;
  add_by_name(found, name.file, flow_text(name));
  if (found->len || name.file->flow->reach != REACH_PROJECT) return;
  FlowFileVec others = flow_files_with(name.file->flow, flow_text(name));
  VEC_EACH (FlowFile *const, other, &others) add_by_name(found, *other, flow_text(name));
}

FlowAssignmentVec flow_assignments(FlowSpan name, bool anywhere) {
  FlowAssignmentVec found = {0};
  const Source *source = name.file->source;
  TokenId id = name.span.first, declaration = flow_declaration(name.file, id);
  Span scope = declaration ? local_scope(source, declaration) : body_around(source, id);
  TokenVec uses = flow_name_uses(name.file, flow_text(name));
  size_t first = tokens_before(&uses, scope.first), end = tokens_before(&uses, scope.end);
  if (is_macro_parameter(source, source_directive_of(source, id), id)) {
    add(&found, name, SET_BY_CALLER, name.span);
  } else if (end > first + MOST_USES) {
    add(&found, name, SET_BY_UPDATE, (Span){0});
  } else {
    for (size_t i = first; i < end; i++) {
      TokenId use = uses.items[i];
      if (use == declaration)
        add_declaration(&found, flow_at(name, use));
      else if (flow_is_live(name.file, use) && flow_same_variable(name.file, use, id))
        add_use(&found, flow_at(name, use), false);
    }
    if (anywhere && !declaration && !found.len) add_elsewhere(&found, name);
  }
  return found;
}
