/* A destructor destroys a handle that is a number in CUDA, and a pointer that HIP follows. */
#include "rules/flow/control.h"
#include "rules/flow/toolkit_uses.h"

#define HANDLE_TYPES                                                                               \
  "cudaTextureObject_t hipTextureObject_t CUtexObject cudaSurfaceObject_t hipSurfaceObject_t "     \
  "CUsurfObject cufftHandle hipfftHandle"
#define DESTROYERS                                                                                 \
  "hipDestroyTextureObject hipDestroySurfaceObject hipTexObjectDestroy hipfftDestroy"

typedef struct {
  Str name;
} Handle;

static bool is_member_use(FlowSpan name, void *context) {
  const Handle *handle = context;
  return str_eq(flow_text(name), handle->name) || str_is(flow_text(name), "memset");
}

/* A test of anything but the handle itself may well say whether it was made. */
static bool is_guarded(FlowSpan call, Str handle) {
  for (;; call = call.frame->call) {
    const Source *source = call.file->source;
    for (TokenId control = call.span.first; (control = control_around(source, control));) {
      Span test = control_condition(source, control);
      if (token_keyword(source, control) == KW_ELSE) return true;
      for (TokenId at = test.first; at < test.end; at++)
        if (token_is_identifier(source, at) && !str_in(token_text(source, at), "NULL") &&
            !str_eq(flow_text(flow_value(flow_token(call, at))), handle))
          return true;
    }
    Span before = {body_around(source, call.span.first).first, call.span.first};
    if (find_keyword(source, before, KW_RETURN)) return true;
    if (!call.frame) return false;
  }
}

static bool destroys_handle(FlowSpan name, void *context) {
  const Handle *handle = context;
  FlowCall call = is_toolkit_word(name, DESTROYERS) ? flow_call(name) : (FlowCall){0};
  FlowSpan value = flow_value(flow_argument(&call, 0));
  Str text = flow_text(value);
  if (str_starts_with(text, STR("this->"))) text = str_skip(text, strlen("this->"));
  return str_eq(text, handle->name) && !is_guarded(name, handle->name);
}

/* Whether the class declares a constructor with no parameters that the compiler writes. */
static bool has_implicit_constructor(const Source *source, const Scope *record) {
  bool has_any = false;
  for (TokenId at = record->tokens.first + 1; at < record->tokens.end;
       at = token_skip(source, at)) {
    if (!is_called(source, at) || !str_eq(token_text(source, at), record->name) ||
        is_preceded_by(source, at, TOK_TILDE))
      continue;
    if (match_sequence(source, at + 1, "( ) = default")) return true;
    has_any = true;
  }
  return !has_any;
}

static bool constructor_skips(const FlowRoutine *constructor, Handle *handle) {
  const Source *source = constructor->file->source;
  Span rest = {token_skip(source, constructor->name + 1), constructor->tokens.end};
  bool delegates =
      token_kind(source, rest.first) == TOK_COLON &&
      source->tokens[rest.first + 1].symbol == source->tokens[constructor->name].symbol;
  for (TokenId at = rest.first; at < rest.end; at++) {
    FlowSpan name = {constructor->file, span_of(at)};
    /* A method whose body is out of reach, or `*this = other`, may set it. */
    if (token_is(source, at, "this") && !is_followed_by(source, at, TOK_ARROW)) return false;
    if (is_called(source, at) && at > constructor->body.first &&
        lookup_declared(constructor->file->model, flow_text(name)).len && !flow_bodies(name).len)
      return false;
  }
  return !delegates && !flow_find((FlowSpan){constructor->file, rest}, is_member_use, handle).file;
}

/* Whether a constructor, deleted or not, takes a reference to the class itself. */
static bool controls_copies(const Source *source, const Scope *record) {
  for (TokenId at = record->tokens.first + 1; at < record->tokens.end;
       at = token_skip(source, at)) {
    if (!is_called(source, at) || !str_eq(token_text(source, at), record->name)) continue;
    Span parameters = span_inside(source, at + 1);
    for (TokenId id = parameters.first; id < parameters.end; id++)
      if (str_eq(token_text(source, id), record->name)) return true;
  }
  return false;
}

/* The name of a function that has a parameter of the class by value; else empty. */
static Str copier_in(FlowFile *file, Str class_name) {
  const Source *source = file->source;
  TokenVec uses = flow_name_uses(file, class_name);
  for (size_t i = 0; i < uses.len && flow_step(file->flow); i++) {
    TokenId use = uses.items[i], after_template = template_skip(source, use + 1);
    const Function *function = source_function_of(source, use);
    if (function && function->body && source->tokens[use].parent == function->parameters &&
        token_is_identifier(source, after_template ? after_template : use + 1) &&
        flow_is_live(file, use))
      return token_text(source, function->name);
  }
  return STR("");
}

static void check_copies(FlowSpan name, const Scope *record) {
  if (controls_copies(name.file->source, record)) return;
  Str copier = copier_in(name.file, record->name);
  FlowFileVec others = flow_files_with(name.file->flow, record->name);
  for (size_t i = 0; i < others.len && !copier.len; i++)
    copier = copier_in(others.items[i], record->name);
  if (copier.len)
    flow_report(name,
                "%.*s takes a copy of this object, so ~%.*s destroys `%.*s` twice. CUDA returns an "
                "error for that, but HIP follows a dead pointer. Forbid copies, and pass a "
                "reference or the handle alone",
                STR_ARG(copier), STR_ARG(record->name), STR_ARG(flow_text(name)));
}

static void report_unset(RuleContext *cx, FlowSpan name, const Scope *record) {
  Finding *finding =
      flow_report(name,
                  "~%.*s destroys `%.*s`, which a new object leaves unset. CUDA returns an "
                  "error for an invalid handle, but HIP follows it as a pointer. Start it at "
                  "zero",
                  STR_ARG(record->name), STR_ARG(flow_text(name)));
  if (!finding) return;
  Fix *fix = add_safe_fix(cx, finding, STR("Start the handle at zero"));
  fix_insert(cx->arena, fix, finding->range.end, STR(" = 0"));
}

static void check_member(RuleContext *cx, const Scope *record, TokenId member) {
  FlowSpan name = flow_start(cx, member, REACH_PROJECT);
  Handle handle = {flow_text(name)};
  bool is_skipped = has_implicit_constructor(cx->source, record), is_destroyed = false;
  FlowRoutineVec routines = flow_special_members(name.file, record->name);
  VEC_EACH (const FlowRoutine *const, each, &routines) {
    const FlowRoutine *routine = *each;
    if (is_destructor(routine))
      is_destroyed |=
          flow_find((FlowSpan){routine->file, routine->body}, destroys_handle, &handle).file !=
          NULL;
    else
      is_skipped |= constructor_skips(routine, &handle);
  }
  if (!is_destroyed) return;
  if (is_skipped && str_in(token_text(cx->source, member + 1), "; ,"))
    report_unset(cx, name, record);
  else
    check_copies(name, record);
}

static bool has_destructor(const Source *source, const Scope *record) {
  for (TokenId at = record->tokens.first + 1; at < record->tokens.end; at = token_skip(source, at))
    if (token_kind(source, at) == TOK_TILDE && str_eq(token_text(source, at + 1), record->name))
      return true;
  return false;
}

static bool is_handle(RuleContext *cx, const Declaration *member) {
  const Source *source = cx->source;
  Span head = {member->statement.first, member->name};
  if (find_keyword(source, head, KW_STORAGE) || is_preceded_by(source, member->name, TOK_AMP))
    return false;
  Type type = declarator_type(source, member->name);
  if (type.name.len && !type.pointers && !str_in(type.name, HANDLE_TYPES))
    type = parameter_type(cx->file, (Span){head.first, member->name + 1});
  return type_is(type, HANDLE_TYPES, 0);
}

static void check(RuleContext *cx) {
  enum { UNSEEN, PLAIN, DESTROYED };
  const Source *source = cx->source;
  if (source->scopes.len < 2) return;
  uint8_t *states = ARENA_ARRAY(cx->arena, uint8_t, source->scopes.len);
  VEC_EACH (const Declaration, member, &source->declarations) {
    const Scope *record = &source->scopes.items[member->scope];
    if (member->kind != DECLARES_VARIABLE || record->kind != SCOPE_RECORD) continue;
    uint8_t *state = &states[member->scope];
    if (*state == UNSEEN) *state = has_destructor(source, record) ? DESTROYED : PLAIN;
    if (*state == DESTROYED && is_handle(cx, member)) check_member(cx, record, member->name);
  }
}

const Rule rule_unset_handle = {.code = "unset-handle", .check = check};
