#include "rules/flow/routines.h"

#include "rules/flow/expressions.h"

enum { DEEPEST_CALL = 5, MOST_DEFINITIONS = 6, MOST_CALLERS = 32, LAUNCH_MACRO_HEAD = 5 };

static FlowRoutine *function_routine(FlowFile *file, const Function *function) {
  const Source *source = file->source;
  Arena *arena = file->flow->arena;
  FlowRoutine *self = ARENA_NEW(arena, FlowRoutine);
  *self = (FlowRoutine){
      file, function->name, function->tokens, span_inside(source, function->body),
      split_without_comparisons(arena, source, span_inside(source, function->parameters))};
  if (token_keyword(source, function->tokens.first) == KW_TEMPLATE)
    self->template_parameters = split_without_comparisons(
        arena, source, template_arguments(source, function->tokens.first));
  return self;
}

static FlowRoutine *macro_routine(FlowFile *file, const Directive *macro) {
  Arena *arena = file->flow->arena;
  FlowRoutine *self = ARENA_NEW(arena, FlowRoutine);
  *self = (FlowRoutine){
      file,
      macro->operands.first,
      macro->operands,
      macro->body,
      split_at_commas(arena, file->source, span_inside(file->source, macro->parameters)),
      .macro = macro};
  return self;
}

const FlowRoutine *flow_routine_around(FlowFile *file, TokenId id) {
  const Directive *macro = source_directive_of(file->source, id);
  if (macro)
    return macro->kind == DIRECTIVE_DEFINE && macro->parameters ? macro_routine(file, macro) : NULL;
  const Function *function = source_function_of(file->source, id);
  return function && function->body ? function_routine(file, function) : NULL;
}

static bool names_routine(const Source *source, TokenId id) {
  const Directive *macro = source_directive_of(source, id);
  const Function *function = macro ? NULL : source_function_of(source, id);
  return macro ? macro->operands.first == id : function && function->name == id;
}

static void add_definitions(FlowRoutineVec *found, FlowFile *file, Str name) {
  if (!file) return;
  VEC_EACH (const FlowRoutine *const, known, found)
    if ((*known)->file == file) return;
  EACH_USE (use, file->source, name) {
    if (found->len > MOST_DEFINITIONS) return;
    if (!call_open(file->source, use) || !names_routine(file->source, use)) continue;
    const FlowRoutine *routine = flow_is_live(file, use) ? flow_routine_around(file, use) : NULL;
    if (routine) VEC_PUSH(file->flow->arena, found, routine);
  }
}

/* A summary has the whole of a macro, which spares reading its header. */
static void add_from_headers(FlowRoutineVec *found, Flow *flow, Str name) {
  uint32_t hash = str_hash(name);
  VEC_EACH (const Included, header, &flow->file->model->included)
    for (const Declared *declared = map_get_hashed(&header->summary->declarations, name, hash);
         declared && found->len <= MOST_DEFINITIONS; declared = declared->next) {
      if (declared->kind != DECLARED_IN_SCOPE) continue;
      if (declared->declares == DECLARES_MACRO && declared->parameters.len)
        add_definitions(
            found,
            flow_file_of_text(flow,
                              str_format(flow->arena, "#define %.*s%.*s %.*s\n", STR_ARG(name),
                                         STR_ARG(declared->parameters), STR_ARG(declared->value))),
            name);
      else if (flow->reach >= REACH_HEADERS &&
               (declared->declares == DECLARES_FUNCTION || declared->declares == DECLARES_TYPE))
        add_definitions(found, flow_header(flow, header->summary), name);
    }
}

FlowRoutineVec flow_routines_named(FlowFile *file, Str name) {
  Flow *flow = file->flow;
  FlowRoutineVec *found = map_get(&file->routines[flow->reach], name);
  if (found) return *found;
  found = ARENA_NEW(flow->arena, FlowRoutineVec);
  map_put(flow->arena, &file->routines[flow->reach], name, found);
  add_definitions(found, file, name);
  if (!found->len) add_definitions(found, flow->file, name);
  bool is_declared = lookup_declared(file->model, name).len;
  if (!found->len && is_declared) add_from_headers(found, flow, name);
  if (!found->len && is_declared && flow->reach == REACH_PROJECT) {
    FlowFileVec others = flow_files_with(flow, name);
    VEC_EACH (FlowFile *const, other, &others) add_definitions(found, *other, name);
  }
  if (found->len > MOST_DEFINITIONS) found->len = 0;
  return *found;
}

/* Some may be defined in the class, and others in another file. */
FlowRoutineVec flow_special_members(FlowFile *file, Str class_name) {
  FlowRoutineVec found = {0};
  add_definitions(&found, file, class_name);
  add_from_headers(&found, file->flow, class_name);
  FlowFileVec others = file->flow->reach == REACH_PROJECT ? flow_files_with(file->flow, class_name)
                                                          : (FlowFileVec){0};
  VEC_EACH (FlowFile *const, other, &others) {
    FlowRoutineVec more = {0};
    add_definitions(&more, *other, class_name);
    VEC_EACH (const FlowRoutine *const, routine, &more)
      if (qualifier_of((*other)->source, (*routine)->name - is_destructor(*routine)))
        VEC_PUSH(file->flow->arena, &found, *routine);
  }
  return found;
}

/* By the macro's name; 0 if an expression gives the kernel. */
static TokenId kernel_of_launch_macro(const Source *source, TokenId macro) {
  TokenId kernel = macro;
  do kernel = token_after(source, kernel);
  while (str_in(token_text(source, kernel), "( HIP_KERNEL_NAME"));
  while (name_after_scope(source, kernel)) kernel += 2;
  return is_called(source, macro) && token_is_identifier(source, kernel) ? kernel : 0;
}

TokenVec launched_kernels(Arena *arena, const Source *source) {
  TokenVec kernels = {0};
  VEC_EACH (const Launch, launch, &source->launches)
    if (launched_name(source, launch)) VEC_PUSH(arena, &kernels, launched_name(source, launch));
  EACH_USE (macro, source, STR("hipLaunchKernelGGL"))
    if (kernel_of_launch_macro(source, macro))
      VEC_PUSH(arena, &kernels, kernel_of_launch_macro(source, macro));
  return kernels;
}

/* The parenthesis of the hipLaunchKernelGGL whose kernel is `name`; else 0. */
static TokenId launch_macro_of(const Source *source, TokenId name) {
  TokenId open = source->tokens[name].parent;
  if (token_kind(source, open) != TOK_LPAREN || qualified_start(source, name) != open + 1) return 0;
  TokenId wrapper = token_is(source, open - 1, "HIP_KERNEL_NAME") ? open - 1 : open;
  if (token_kind(source, wrapper - 1) == TOK_LPAREN) open = wrapper - 1;
  return token_is(source, open - 1, "hipLaunchKernelGGL") && token_partner(source, open) ? open : 0;
}

FlowCall flow_call(FlowSpan name) {
  if (!name.file) return (FlowCall){0};
  const Source *source = name.file->source;
  Arena *arena = name.file->flow->arena;
  TokenId id = name.span.first, macro = launch_macro_of(source, id);
  const Launch *launch = launch_of_kernel(source, id);
  TokenId open = launch ? launch->arguments : macro ? macro : call_open(source, id);
  if (!open) return (FlowCall){0};
  FlowCall call = {flow_span(name, (Span){id, token_skip(source, open)}),
                   split_at_commas(arena, source, span_inside(source, open))};
  if (launch)
    call.configuration =
        split_at_commas(arena, source, (Span){launch->opener.end, launch->closer.first});
  if (launch || !macro) return call;
  if (call.arguments.len < LAUNCH_MACRO_HEAD) return (FlowCall){0};
  call.configuration = (SpanVec){call.arguments.items + 1, LAUNCH_MACRO_HEAD - 1};
  call.arguments =
      (SpanVec){call.arguments.items + LAUNCH_MACRO_HEAD, call.arguments.len - LAUNCH_MACRO_HEAD};
  return call;
}

FlowSpan flow_callee_of(FlowSpan argument, size_t *index) {
  const Source *source = argument.file->source;
  ArgumentPlace place = argument_place(source, argument.span);
  *index = place.index;
  if (!token_is(source, place.callee, "hipLaunchKernelGGL"))
    return flow_token(argument, place.callee);
  if (place.index < LAUNCH_MACRO_HEAD) return (FlowSpan){0};
  *index -= LAUNCH_MACRO_HEAD;
  return flow_token(argument, kernel_of_launch_macro(source, place.callee));
}

/* Default arguments may stand on a declaration elsewhere, so fewer arguments always fit. */
static bool takes(const FlowRoutine *routine, size_t count, bool exactly) {
  const Source *source = routine->file->source;
  size_t most = routine->parameters.len;
  if (most && find_outside_brackets(source, *VEC_LAST(&routine->parameters), TOK_ELLIPSIS))
    return true;
  return !is_destructor(routine) && (exactly ? count == most : count < most);
}

FlowSpan flow_enter(const FlowRoutine *routine, FlowSpan call) {
  for (const FlowFrame *outer = call.frame; outer; outer = outer->call.frame)
    if (outer->routine->file == routine->file && outer->routine->name == routine->name)
      return (FlowSpan){0};
  unsigned depth = call.frame ? call.frame->depth + 1 : 1;
  if (depth > DEEPEST_CALL) return (FlowSpan){0};
  FlowFrame *frame = ARENA_NEW(call.file->flow->arena, FlowFrame);
  *frame = (FlowFrame){routine, call, .depth = depth};
  return (FlowSpan){routine->file, routine->body, frame};
}

FlowSpanVec flow_bodies(FlowSpan name) {
  FlowSpanVec bodies = {0};
  const Source *source = name.file ? name.file->source : NULL;
  TokenId id = name.span.first;
  if (!source || !token_is_identifier(source, id) ||
      !(call_open(source, id) || launch_of_kernel(source, id) || launch_macro_of(source, id)) ||
      token_is(source, qualified_start(source, id), "std") ||
      is_macro_parameter(source, source_directive_of(source, id), id) || names_routine(source, id))
    return bodies;
  FlowRoutineVec routines = flow_routines_named(name.file, token_text(source, id));
  FlowCall call = routines.len ? flow_call(name) : (FlowCall){0};
  for (int exactly = 1; call.whole.file && exactly >= 0 && !bodies.len; exactly--)
    VEC_EACH (const FlowRoutine *const, routine, &routines) {
      if (!takes(*routine, call.arguments.len, exactly)) continue;
      FlowSpan body = flow_enter(*routine, call.whole);
      if (!body.file) continue;
      ((FlowFrame *)body.frame)->arguments = call.arguments;
      VEC_PUSH(name.file->flow->arena, &bodies, body);
    }
  return bodies;
}

FlowSpan flow_body(FlowSpan name) {
  FlowSpanVec bodies = flow_bodies(name);
  return bodies.len == 1 ? bodies.items[0] : (FlowSpan){0};
}

static void add_callers(FlowSpanVec *callers, FlowFile *file, const FlowRoutine *routine) {
  TokenVec uses = flow_name_uses(file, token_text(routine->file->source, routine->name));
  VEC_EACH (const TokenId, use, &uses) {
    if (callers->len == MOST_CALLERS || !flow_step(file->flow)) return;
    if (!flow_is_live(file, *use) || names_routine(file->source, *use)) continue;
    FlowSpan name = {file, span_of(*use)};
    FlowCall call = flow_call(name);
    if (call.whole.file && call.arguments.len <= routine->parameters.len)
      VEC_PUSH(file->flow->arena, callers, name);
  }
}

FlowSpanVec flow_callers(const FlowRoutine *routine) {
  Flow *flow = routine->file->flow;
  const Source *source = routine->file->source;
  FlowSpanVec callers = {0};
  if (!token_is_identifier(source, routine->name)) return callers;
  add_callers(&callers, routine->file, routine);
  if (routine->file != flow->file) add_callers(&callers, flow->file, routine);
  Str name = token_text(source, routine->name);
  /* What a unit calls itself, and no header declares, is taken to be its own. */
  VisibleVec declarations = lookup_declared(routine->file->model, name);
  bool is_declared_elsewhere = declarations.len && !VEC_LAST(&declarations)->is_here;
  if (flow->reach != REACH_PROJECT ||
      (callers.len && routine->file->model->kind <= FILE_HOST_UNIT && !is_declared_elsewhere))
    return callers;
  FlowFileVec others = flow_files_with(flow, name);
  VEC_EACH (FlowFile *const, other, &others) {
    FlowRoutineVec rivals = {0};
    add_definitions(&rivals, *other, name);
    if (!rivals.len) add_callers(&callers, *other, routine);
  }
  return callers;
}

TokenId parameter_name(const FlowRoutine *routine, size_t index) {
  if (index >= routine->parameters.len) return 0;
  const Source *source = routine->file->source;
  Span parameter = routine->parameters.items[index];
  TokenId name = 0;
  for (TokenId at = parameter.first; at < parameter.end && token_kind(source, at) != TOK_ASSIGN;
       at = token_skip(source, at))
    if (token_kind(source, at) != TOK_LBRACKET) name = at;
  return token_is_identifier(source, name) && (routine->macro || name > parameter.first) ? name : 0;
}

bool parameter_is_alias(const FlowRoutine *routine, size_t index) {
  const Source *source = routine->file->source;
  TokenId name = parameter_name(routine, index);
  if (!name || routine->macro) return name != 0;
  if (!str_in(token_text(source, name - 1), "& &&")) return false;
  return is_preceded_by(source, name - 1, TOK_STAR) ||
         !(token_is(source, name - 2, "const") ||
           token_is(source, routine->parameters.items[index].first, "const"));
}

FlowSpanVec flow_parameter_uses(FlowSpan body, size_t index) {
  FlowSpanVec found = {0};
  const Source *source = body.file->source;
  const FlowRoutine *routine = body.frame->routine;
  TokenId name = parameter_name(routine, index);
  for (TokenId use = name ? source->tokens[name].link : 0;
       use && use < body.span.end && flow_step(body.file->flow); use = source->tokens[use].link)
    if (!is_member_access(source, use) && flow_is_live(body.file, use) &&
        (routine->macro || local_declaration_of(body.file->model, use) <= name))
      VEC_PUSH(body.file->flow->arena, &found, (FlowSpan){body.file, span_of(use), body.frame});
  return found;
}

static FlowSpan find(FlowSpan code, FlowTest *test, void *context, Map *entered) {
  Flow *flow = code.file->flow;
  for (TokenId at = code.span.first; at < code.span.end; at++) {
    if (token_kind(code.file->source, at) != TOK_NAME || !flow_is_live(code.file, at)) continue;
    if (!flow_step(flow)) break;
    FlowSpan name = flow_at(code, at);
    if (test(name, context)) return name;
    FlowSpanVec bodies = flow_bodies(name);
    VEC_EACH (const FlowSpan, body, &bodies) {
      Str key = {(const char *)&body->frame->routine, sizeof(void *)};
      FlowSpan found =
          map_add(flow->arena, entered, key) ? find(*body, test, context, entered) : (FlowSpan){0};
      if (found.file) return found;
    }
  }
  return (FlowSpan){0};
}

FlowSpan flow_find(FlowSpan code, FlowTest *test, void *context) {
  return code.file ? find(code, test, context, &(Map){0}) : code;
}
