/* The values of locals, parameters, members, constants and macros. */
#include "model/constants.h"
#include "model/lookup.h"
#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/term_reader.h"

enum { MOST_USES = 256, MOST_WRITES = 8 };

struct KnownLocal {
  TokenId declaration;
  Term operand;
  bool is_guess;
};

Span value_written(const Source *source, TokenId use) {
  TokenKind after = token_kind(source, use + 1);
  if (is_member_access(source, use)) return (Span){0};
  bool is_target = !is_preceded_by(source, use, TOK_STAR) || declares_local(source, use);
  if (after == TOK_STEP ||
      (is_preceded_by(source, use, TOK_STEP) && postfix_end(source, use) == use + 1))
    return span_of(use);
  if ((after != TOK_ASSIGN && after != TOK_COMPOUND_ASSIGN) || !is_target) return (Span){0};
  Span value = {use + 2, use + 2};
  for (TokenKind kind; kind = token_kind(source, value.end), kind != TOK_END && kind != TOK_COMMA &&
                                                                 kind != TOK_SEMICOLON &&
                                                                 !kind_closes(kind);) {
    TokenId after_template = template_skip_operand(source, value.end);
    value.end = after_template ? after_template : token_skip(source, value.end);
  }
  return value;
}

static bool is_reference(const Source *source, TokenId declaration) {
  return is_preceded_by(source, declaration, TOK_AMP) ||
         is_preceded_by(source, declaration, TOK_AND);
}

static bool is_shared(const Source *source, TokenId declaration) {
  return token_kind(source, source->tokens[declaration].parent) == TOK_LBRACE &&
         find_keyword(source, (Span){statement_start(source, declaration), declaration}, KW_SHARED);
}

/* `asm("mov.u32 %0, %%laneid;" : "=r"(lane))`. */
static bool is_given_lane_id(const Source *source, TokenId use) {
  TokenId open = source->tokens[use].parent, outer = source->tokens[open].parent;
  return open == use - 1 && is_preceded_by(source, open, TOK_STRING) && outer &&
         str_contains(token_text(source, outer + 1), STR("%laneid"));
}

static bool has_call_reaching(TermReader *self, Span span, Reach reach) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_is_identifier(self->source, at) && call_open(self->source, at) &&
        reaches(self->frame->divergence, self->source, at, reach))
      return true;
  return false;
}

/* The tests that decide whether a write to a local happens. */
static ThreadValues with_conditions(TermReader *self, ThreadValues value, TokenId declaration,
                                    TokenId use) {
  const Construct *around = construct_around(self->frame->routine->outline, use);
  for (int seen = 0; around && around->whole.first > declaration && seen < MOST_WRITES;
       seen++, around = around->outer)
    if (around->kind == CONSTRUCT_IF && !span_has(around->condition, use))
      value = combined(self, TOK_OTHER, value,
                       read_earlier(self, self->frame, around->condition).value);
  return value;
}

/* With several values, a local is the first plus something unknown that depends on the others. */
static ThreadValues after_writes(TermReader *self, TokenId declaration, size_t slot,
                                 bool has_value) {
  const Source *source = self->source;
  CallFrame *frame = self->frame;
  Span scope = local_scope(source, declaration);
  ThreadValues value = frame->locals.items[slot].operand.value;
  int uses = 0, writes = 0;
  for (TokenId use = declaration;
       span_has(scope, use) && uses++ < MOST_USES && writes < MOST_WRITES;
       use = source->tokens[use].link) {
    if (is_given_lane_id(source, use)) return numbers(self, 1, WARP_LANES);
    Span written =
        use == declaration && (is_followed_by(source, use, TOK_LBRACE) || is_called(source, use))
            ? span_inside(source, use + 1)
            : value_written(source, use);
    if (span_is_empty(written) || local_declaration_of(frame->routine->file, use) != declaration ||
        !is_compiled_use(&frame->routine->file->parsed, use))
      continue;
    writes++;
    /* A reduction gives the lanes of a warp one value, or with a barrier those of a block. */
    if (has_value && has_call_reaching(self, written, REACHES_WARP_CALL))
      return unknown_per(
          self, has_call_reaching(self, written, REACHES_BARRIER) ? MOST_THREADS : WARP_LANES, use);
    ThreadValues next =
        written.first == use ? same_in_all(1) : read_earlier(self, frame, written).value;
    if (has_value || written.first == use || is_followed_by(source, use, TOK_COMPOUND_ASSIGN))
      next = combined(self, TOK_PLUS, value,
                      scrambled(self, with_conditions(self, next, declaration, use)));
    frame->locals.items[slot].operand.value = value = next;
    has_value = true;
  }
  return value;
}

static size_t parameter_index(const Routine *routine, TokenId name) {
  const Source *source = routine->source;
  for (size_t i = 0; i < routine->parameters.len; i++)
    if (routine->parameters.items[i] &&
        source->tokens[routine->parameters.items[i]].symbol == source->tokens[name].symbol)
      return i;
  return SIZE_MAX;
}

/* A group's value is its number of threads. This gives that of a type; else 0. */
static Cell size_of_group_type(TermReader *self, TokenId declaration) {
  const Source *source = self->source;
  TokenId last = declaration - 1 - is_reference(source, declaration);
  last -= token_keyword(source, last) == KW_QUALIFIER;
  TokenId less = template_start(source, last);
  Str type = token_text(source, less ? less - 1 : last);
  if (str_in(type, "thread_block grid_group")) return MOST_THREADS;
  if (!less || !str_is(type, "thread_block_tile")) return 0;
  Value size = constant_value(self->frame->routine->file, span_of(less + 1));
  return size.is_known ? size.number % MOST_THREADS : WARP_LANES;
}

static Term read_template_parameter(TermReader *self, TokenId declaration) {
  const Source *source = self->source;
  CallFrame *frame = self->frame;
  const Function *function = source_function_of(source, declaration);
  if (function && frame->instantiator && function->name == frame->routine->name) {
    const Source *other = frame->instantiator->routine->source;
    SpanVec arguments =
        split_without_comparisons(self->arena, other, template_arguments(other, frame->instance));
    size_t index = split_without_comparisons(self->arena, source,
                                             (Span){function->tokens.first + 2, declaration + 1})
                       .len -
                   1;
    if (index < arguments.len)
      return read_earlier(self, frame->instantiator, arguments.items[index]);
  }
  frame->divergence->guesses++;
  return rvalue(unknown_named(token_text(source, declaration)));
}

/* Meanwhile `slot` holds what is known of it, for the values that depend on itself. */
static Term work_out_local(TermReader *self, TokenId declaration, size_t slot) {
  CallFrame *frame = self->frame;
  const Source *source = self->source;
  ThreadValues own = frame->locals.items[slot].operand.address;
  size_t index = declaration < frame->routine->body.first
                     ? parameter_index(frame->routine, declaration)
                     : SIZE_MAX;
  if (index < frame->arguments.len) {
    Term given = read_earlier(self, frame->caller, frame->arguments.items[index]);
    if (is_reference(source, declaration)) return given;
    frame->locals.items[slot].operand.value = given.value;
  } else if (is_reference(source, declaration)) {
    return is_followed_by(source, declaration, TOK_ASSIGN)
               ? read_earlier(self, frame, value_written(source, declaration))
               : memory_at(self, own);
  }
  return (Term){after_writes(self, declaration, slot, index != SIZE_MAX), own};
}

static Term read_local(TermReader *self, TokenId declaration) {
  CallFrame *frame = self->frame;
  const Source *source = self->source;
  ThreadValues own = same_in_all(unknown_cell(declaration + ((uint64_t)frame->depth << 32)));
  if (declaration < frame->routine->name) return read_template_parameter(self, declaration);
  if (is_shared(source, declaration)) return memory_at(self, own);
  Cell size = size_of_group_type(self, declaration);
  if (size) return rvalue(same_in_all(size));
  if (!divergence_spend(frame->divergence, frame->locals.len)) return rvalue(own);
  VEC_EACH (const struct KnownLocal, local, &frame->locals) {
    if (local->declaration != declaration) continue;
    frame->divergence->guesses += local->is_guess;
    return local->operand;
  }
  size_t slot = frame->locals.len, guesses = frame->divergence->guesses;
  VEC_PUSH(self->arena, &frame->locals,
           (struct KnownLocal){declaration, {scrambled(self, own), own}});
  Term operand = work_out_local(self, declaration, slot);
  frame->locals.items[slot] =
      (struct KnownLocal){declaration, operand, frame->divergence->guesses > guesses};
  return operand;
}

/* The address of the object whose method is running. */
static ThreadValues this_address(TermReader *self) {
  CallFrame *frame = self->frame;
  for (; frame->caller; frame = frame->caller) {
    const Source *source = frame->caller->routine->source;
    if (!is_member_access(source, frame->call)) continue;
    Term object = read_earlier(self, frame->caller, object_of(source, frame->call));
    return is_preceded_by(source, frame->call, TOK_ARROW) ? object.value : object.address;
  }
  return unknown_named(STR("this"));
}

/* A member that is set once, from the thread's index: `Scan() : lane(threadIdx.x % 32) {}`. */
static bool read_thread_member(TermReader *self, Str name, Term *member) {
  Divergence *divergence = self->frame->divergence;
  const Source *source = divergence->file->source;
  int uses = 0;
  EACH_USE (use, source, name) {
    if (++uses > MOST_USES || !divergence_spend(divergence, 16)) break;
    Routine *routine = routine_around(divergence, use);
    if (!routine || routine->is_macro || local_declaration_of(divergence->file, use)) continue;
    Span written = use < routine->block.first && is_called(source, use)
                       ? span_inside(source, use + 1)
                   : is_followed_by(source, use, TOK_ASSIGN) ? value_written(source, use)
                                                             : (Span){0};
    if (span_is_empty(written)) continue;
    *member = rvalue(read_earlier(self, frame_of(divergence, routine), written).value);
    return member->value.cells && is_known_in_all(member->value);
  }
  return false;
}

static Term read_coordinate(TermReader *self, Str name) {
  const uint32_t *block = self->frame->block;
  Str axis_name = token_text(self->source, self->at + 1);
  size_t axis = str_is(axis_name, "z") ? 2 : str_is(axis_name, "y");
  self->at += 2;
  if (str_is(name, "blockDim")) return rvalue(same_in_all(block[axis]));
  if (str_is(name, "blockIdx")) return rvalue(same_in_all(BLOCK_INDEX_CELL));
  if (str_is(name, "gridDim")) return rvalue(unknown_named(axis_name));
  return rvalue(numbers(self,
                        axis == 0   ? 1
                        : axis == 1 ? block[0]
                                    : block[0] * block[1],
                        block[axis]));
}

static Term read_macro_argument(TermReader *self, size_t index) {
  CallFrame *caller = self->frame->caller;
  LocationVec *loads = caller->loads;
  caller->loads = self->frame->loads;
  Term operand = read_span(caller, self->frame->arguments.items[index], self->depth + 1);
  caller->loads = loads;
  return operand;
}

Term read_name(TermReader *self, TokenId id) {
  CallFrame *frame = self->frame;
  FileModel *file = frame->routine->file;
  Str name = token_text(self->source, id);
  if (str_in(name, "true false nullptr NULL")) return rvalue(same_in_all(str_is(name, "true")));
  if (str_is(name, "this")) return rvalue(this_address(self));
  size_t index = frame->routine->is_macro ? parameter_index(frame->routine, id) : SIZE_MAX;
  if (index < frame->arguments.len) return read_macro_argument(self, index);
  TokenId local = local_declaration_of(file, id);
  if (local) return read_local(self, local);
  if (str_in(name, "threadIdx blockIdx blockDim gridDim") && self->at + 1 < self->end)
    return read_coordinate(self, name);
  if (str_is(name, "HIPLS_WARP_SIZE")) return rvalue(same_in_all(WARP_LANES));
  if (str_is(name, "HIPLS_WAVE_SIZE")) return rvalue(same_in_all(frame->divergence->wave_size));
  Value constant = constant_value(file, span_of(id));
  if (constant.is_known) return rvalue(same_in_all((int32_t)constant.number));
  if (str_is(name, "warpSize")) return rvalue(same_in_all(frame->divergence->warp_size));

  VisibleVec declarations = lookup_declared(file, name);
  const Declared *declared = declarations.len ? declarations.items[0].declared : NULL;
  CallFrame *macro =
      declared && declared->declares == DECLARES_MACRO ? frame_enter(frame, id) : NULL;
  if (macro) return read_span(macro, macro->routine->body, self->depth + 1);
  Term member;
  if (!declared || !declared->is_member) return memory_at(self, unknown_named(name));
  if (read_thread_member(self, name, &member)) return member;
  return memory_at(self, combined(self, TOK_PLUS, this_address(self), unknown_named(name)));
}
