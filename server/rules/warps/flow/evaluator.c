/* Reads an expression once, and computes it for all the threads of a block. */
#include "model/constants.h"
#include "model/lookup.h"
#include "model/name_owner.h"
#include "rules/warps/flow/call_graph.h"
#include "rules/warps/flow/frames.h"

enum { DEEPEST = 48, MOST_USES = 256, MOST_WRITES = 8, LONGEST_INLINED = 120 };

/* An expression's value, and its address if it is an lvalue. */
typedef struct {
  ThreadValues value, address;
  bool is_memory; /* reading it is a load */
  Cell array;     /* see Location */
} Operand;

struct KnownLocal {
  TokenId declaration;
  Operand operand;
  bool is_guess;
};

typedef struct {
  CallFrame *frame;
  const Source *source;
  Arena *arena;
  TokenId at, end;
  int depth;
} Reader;

static Operand read_span(CallFrame *frame, Span span, int depth);

static ThreadValues combined(Reader *self, TokenKind operation, ThreadValues a, ThreadValues b) {
  if (!divergence_spend(self->frame->divergence, 1 + (a.count > b.count ? a.count : b.count)))
    return unknown_named(STR(""));
  return values_combine(self->arena, operation, a, b);
}

static ThreadValues scrambled(Reader *self, ThreadValues values) {
  return combined(self, TOK_OTHER, values, same_in_all(0));
}

static Operand rvalue(ThreadValues value) { return (Operand){value, value}; }

static Operand memory_at(Reader *self, ThreadValues address) {
  return (Operand){scrambled(self, address), address, true};
}

static void note_load(Reader *self, ThreadValues address, Cell array) {
  if (self->frame->loads) VEC_PUSH(self->arena, self->frame->loads, (Location){address, array});
}

static ThreadValues loaded(Reader *self, Operand operand) {
  if (operand.is_memory) note_load(self, operand.address, operand.array);
  return operand.value;
}

static ThreadValues inner_value(Reader *self, Span span) {
  return loaded(self, read_span(self->frame, span, self->depth + 1));
}

/* What was computed before the expression ran is none of its loads. */
static Operand read_earlier(Reader *self, CallFrame *frame, Span span) {
  LocationVec *loads = frame->loads;
  frame->loads = NULL;
  Operand operand = read_span(frame, span, self->depth + 1);
  frame->loads = loads;
  return operand;
}

static ThreadValues numbers(Reader *self, uint32_t divisor, uint32_t modulus) {
  uint32_t count = frame_threads(self->frame);
  if (!divergence_spend(self->frame->divergence, count)) return unknown_named(STR(""));
  return thread_numbers(self->arena, count, divisor, modulus);
}

/* An unknown value that each group of `width` threads shares. */
static ThreadValues unknown_per(Reader *self, uint32_t width, TokenId seed) {
  return combined(self, TOK_OTHER, numbers(self, width, MOST_THREADS), same_in_all(seed));
}

/* Locals. */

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

static bool has_warp_call(Reader *self, Span span) {
  for (TokenId at = span.first; at < span.end; at++)
    if (token_is_identifier(self->source, at) && call_open(self->source, at) &&
        reaches(self->frame->divergence, self->source, at, REACHES_WARP_CALL))
      return true;
  return false;
}

/* The tests that decide whether a write to a local happens. */
static ThreadValues with_conditions(Reader *self, ThreadValues value, TokenId declaration,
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
static ThreadValues after_writes(Reader *self, TokenId declaration, size_t slot, bool has_value) {
  const Source *source = self->source;
  CallFrame *frame = self->frame;
  Span scope = local_scope(source, declaration);
  ThreadValues value = frame->locals.items[slot].operand.value;
  int uses = 0, writes = 0;
  for (TokenId use = declaration;
       span_has(scope, use) && uses++ < MOST_USES && writes < MOST_WRITES;
       use = source->tokens[use].link) {
    if (is_given_lane_id(source, use)) return numbers(self, 1, WARP_LANES);
    Span written = use == declaration && is_followed_by(source, use, TOK_LBRACE)
                       ? span_inside(source, use + 1)
                       : value_written(source, use);
    if (span_is_empty(written) || local_declaration_of(frame->routine->file, use) != declaration ||
        !is_compiled_use(&frame->routine->file->parsed, use))
      continue;
    writes++;
    /* A reduction gives the lanes of a warp one value. */
    if (has_value && has_warp_call(self, written)) return unknown_per(self, WARP_LANES, use);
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
static Cell size_of_group_type(Reader *self, TokenId declaration) {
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

static Operand read_template_parameter(Reader *self, TokenId declaration) {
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
static Operand work_out_local(Reader *self, TokenId declaration, size_t slot) {
  CallFrame *frame = self->frame;
  const Source *source = self->source;
  ThreadValues own = frame->locals.items[slot].operand.address;
  size_t index = declaration < frame->routine->body.first
                     ? parameter_index(frame->routine, declaration)
                     : SIZE_MAX;
  if (index < frame->arguments.len) {
    Operand given = read_earlier(self, frame->caller, frame->arguments.items[index]);
    if (is_reference(source, declaration)) return given;
    frame->locals.items[slot].operand.value = given.value;
  } else if (is_reference(source, declaration)) {
    return is_followed_by(source, declaration, TOK_ASSIGN)
               ? read_earlier(self, frame, value_written(source, declaration))
               : memory_at(self, own);
  }
  return (Operand){after_writes(self, declaration, slot, index != SIZE_MAX), own};
}

static Operand read_local(Reader *self, TokenId declaration) {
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
  Operand operand = work_out_local(self, declaration, slot);
  frame->locals.items[slot] =
      (struct KnownLocal){declaration, operand, frame->divergence->guesses > guesses};
  return operand;
}

/* Names outside functions. */

/* The address of the object whose method is running. */
static ThreadValues this_address(Reader *self) {
  CallFrame *frame = self->frame;
  for (; frame->caller; frame = frame->caller) {
    const Source *source = frame->caller->routine->source;
    if (!is_member_access(source, frame->call)) continue;
    Operand object = read_earlier(self, frame->caller, object_of(source, frame->call));
    return is_preceded_by(source, frame->call, TOK_ARROW) ? object.value : object.address;
  }
  return unknown_named(STR("this"));
}

/* A member that is set once, from the thread's index: `Scan() : lane(threadIdx.x % 32) {}`. */
static bool read_thread_member(Reader *self, Str name, Operand *member) {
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

static Operand read_coordinate(Reader *self, Str name) {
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

static Operand read_macro_argument(Reader *self, size_t index) {
  CallFrame *caller = self->frame->caller;
  LocationVec *loads = caller->loads;
  caller->loads = self->frame->loads;
  Operand operand = read_span(caller, self->frame->arguments.items[index], self->depth + 1);
  caller->loads = loads;
  return operand;
}

static Operand read_name(Reader *self, TokenId id) {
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
  Operand member;
  if (!declared || !declared->is_member) return memory_at(self, unknown_named(name));
  if (read_thread_member(self, name, &member)) return member;
  return memory_at(self, combined(self, TOK_PLUS, this_address(self), unknown_named(name)));
}

/* Calls. */

/* Tells the runs of one helper apart. */
static TokenId place_of(const CallFrame *frame, TokenId id) {
  for (; frame->caller; frame = frame->caller) id = id * 31 + frame->call;
  return id;
}

/* Any argument may be a pointer that the function reads through. */
static ThreadValues unknown_result(Reader *self, Str name, const SpanVec *arguments) {
  ThreadValues result = unknown_named(name);
  VEC_EACH (const Span, argument, arguments) {
    Operand operand = read_span(self->frame, *argument, self->depth + 1);
    note_load(self, operand.value, operand.array);
    result = combined(self, TOK_OTHER, result, loaded(self, operand));
  }
  return result;
}

/* The expression that a short helper returns, if it has only one. */
static Span result_of(const Routine *routine) {
  const Source *source = routine->source;
  if (routine->is_macro) return routine->body;
  if (routine->block.end - routine->block.first > LONGEST_INLINED) return (Span){0};
  Span result = {0};
  for (TokenId at = routine->block.first; at < routine->block.end; at++) {
    if (token_keyword(source, at) != KW_RETURN || !is_compiled_use(&routine->file->parsed, at))
      continue;
    if (result.first) return (Span){0};
    result = (Span){at + 1, statement_at(routine->outline, at).end - 1};
  }
  return result;
}

static Operand read_helper(Reader *self, TokenId name, const SpanVec *arguments) {
  CallFrame *callee = frame_enter(self->frame, name);
  Span result = callee ? result_of(callee->routine) : (Span){0};
  bool is_opaque = span_is_empty(result);
  ThreadValues unknown = is_opaque || self->frame->loads
                             ? unknown_result(self, token_text(self->source, name), arguments)
                             : same_in_all(0);
  if (is_opaque)
    return rvalue(reaches(self->frame->divergence, self->source, name, REACHES_WARP_CALL)
                      ? unknown_per(self, WARP_LANES, place_of(self->frame, name))
                      : unknown);
  callee->loads = self->frame->loads;
  return read_span(callee, result, self->depth + 1);
}

static Operand read_call(Reader *self, TokenId id, TokenId open) {
  const Source *source = self->source;
  Str name = token_text(source, id);
  SpanVec arguments = split_at_commas(self->arena, source, span_inside(source, open));
  bool is_conversion = token_keyword(source, id) == KW_BUILTIN_TYPE ||
                       str_ends_with(name, STR("_cast")) || str_ends_with(name, STR("_t"));
  if (is_conversion && arguments.len == 1)
    return read_span(self->frame, arguments.items[0], self->depth + 1);
  if (str_is(name, "sizeof") || str_starts_with(name, STR("__syncthreads_")))
    return rvalue(unknown_named(name));
  if (str_is(name, "__lane_id"))
    return rvalue(numbers(self, 1, self->frame->divergence->warp_size));
  if (str_in(name, "hipls_lane_id LaneId")) return rvalue(numbers(self, 1, WARP_LANES));
  if (str_in(name, "hipls_warp_id WarpId")) return rvalue(numbers(self, WARP_LANES, MOST_THREADS));
  if (str_in(name, "this_thread_block this_grid")) return rvalue(same_in_all(MOST_THREADS));
  if (str_is(name, "coalesced_threads")) return rvalue(same_in_all(WARP_LANES));
  if (str_is(name, "tiled_partition")) {
    Span size = arguments.len > 1 ? arguments.items[1] : template_arguments(source, id);
    Cell threads = value_in(inner_value(self, size), 0);
    return rvalue(same_in_all(cell_is_known(threads) ? threads : WARP_LANES));
  }
  if (str_in(name, "__mul24 __umul24") && arguments.len == 2)
    return rvalue(combined(self, TOK_STAR, inner_value(self, arguments.items[0]),
                           inner_value(self, arguments.items[1])));
  /* Where each thread draws a number, no two get the same. */
  if (str_in(name, "atomicAdd atomicInc atomicSub") && !self->frame->loads)
    return rvalue(unknown_per(self, 1, id));
  if (str_in(name, "__activemask hipls_activemask __match_any_sync hipls_match_any_sync"))
    return rvalue(unknown_per(self, str_contains(name, STR("match")) ? 1 : WARP_LANES,
                              place_of(self->frame, id)));
  return read_helper(self, id, &arguments);
}

static Operand read_method(Reader *self, Operand object, TokenId id, TokenId open) {
  Str name = token_text(self->source, id);
  Cell size = value_in(object.value, 0);
  uint32_t threads = size > 0 && size <= MOST_THREADS ? (uint32_t)size : WARP_LANES;
  if (str_is(name, "thread_rank")) return rvalue(numbers(self, 1, threads));
  if (str_is(name, "meta_group_rank")) return rvalue(numbers(self, threads, MOST_THREADS));
  if (str_in(name, "size num_threads") && size == threads)
    return rvalue(same_in_all(threads < MOST_THREADS ? threads : frame_threads(self->frame)));
  if (size == threads) return rvalue(unknown_per(self, threads, id));
  note_load(self, is_preceded_by(self->source, id, TOK_ARROW) ? object.value : object.address,
            object.array);
  SpanVec arguments = split_at_commas(self->arena, self->source, span_inside(self->source, open));
  return read_helper(self, id, &arguments);
}

/* Expressions. */

static TokenId open_of_call(const Source *source, TokenId name) {
  TokenId after_template = template_skip_operand(source, name + 1);
  TokenId open = after_template ? after_template : name + 1;
  return token_kind(source, open) == TOK_LPAREN && token_partner(source, open) ? open : 0;
}

static Operand read_primary(Reader *self) {
  const Source *source = self->source;
  TokenId id = self->at;
  self->at = token_skip(source, id);
  uint64_t number;
  if (token_kind(source, id) == TOK_NUMBER && integer_value(token_text(source, id), &number))
    return rvalue(same_in_all(number > UINT32_MAX ? -1 : (Cell)number));
  if (token_kind(source, id) == TOK_LPAREN)
    return read_span(self->frame, span_inside(source, id), self->depth + 1);
  if (token_kind(source, id) != TOK_NAME) return rvalue(unknown_named(token_text(source, id)));
  for (;;) {
    TokenId after_template = template_skip_operand(source, id + 1);
    TokenId after = after_template ? after_template : id + 1;
    if (after + 1 >= self->end || token_kind(source, after) != TOK_SCOPE) break;
    id = after + 1;
  }
  TokenId open = open_of_call(source, id);
  self->at = open ? token_skip(source, open) : id + 1;
  return open ? read_call(self, id, open) : read_name(self, id);
}

static Operand read_postfix(Reader *self) {
  const Source *source = self->source;
  Operand operand = read_primary(self);
  while (self->at < self->end) {
    TokenId id = self->at;
    TokenKind kind = token_kind(source, id);
    if (kind == TOK_LBRACKET) {
      self->at = token_skip(source, id);
      Cell array = operand.value.cells ? 0 : operand.value.common;
      operand = memory_at(self, combined(self, TOK_PLUS, operand.value,
                                         inner_value(self, span_inside(source, id))));
      operand.array = array;
    } else if ((kind == TOK_DOT || kind == TOK_ARROW) && id + 1 < self->end) {
      TokenId open = open_of_call(source, id + 1);
      self->at = open ? token_skip(source, open) : id + 2;
      ThreadValues offset = unknown_named(token_text(source, id + 1));
      if (open)
        operand = read_method(self, operand, id + 1, open);
      else if (kind == TOK_ARROW || operand.is_memory)
        operand =
            memory_at(self, combined(self, TOK_PLUS,
                                     kind == TOK_ARROW ? operand.value : operand.address, offset));
      else
        operand = (Operand){combined(self, TOK_OTHER, operand.value, offset),
                            combined(self, TOK_PLUS, operand.address, offset)};
    } else if (kind == TOK_STEP) {
      self->at++;
    } else {
      break;
    }
  }
  return operand;
}

static bool is_cast(const Reader *self, TokenId open) {
  const Source *source = self->source;
  TokenId after = token_skip(source, open);
  if (token_kind(source, open) != TOK_LPAREN || after >= self->end || after < open + 3)
    return false;
  TokenKind last = token_kind(source, after - 2), next = token_kind(source, after);
  return next == TOK_NAME || next == TOK_NUMBER || next == TOK_LPAREN || last == TOK_STAR ||
         last == TOK_AMP || token_keyword(source, after - 2) == KW_BUILTIN_TYPE ||
         str_ends_with(token_text(source, after - 2), STR("_t"));
}

static Operand read_unary(Reader *self) {
  const Source *source = self->source;
  while (self->at < self->end &&
         (is_cast(self, self->at) || token_kind(source, self->at) == TOK_SCOPE ||
          token_kind(source, self->at) == TOK_STEP))
    self->at = token_skip(source, self->at);
  if (self->at >= self->end || self->depth > DEEPEST) {
    self->at = self->end;
    return rvalue(unknown_named(STR("")));
  }
  TokenKind kind = token_kind(source, self->at);
  if (kind != TOK_NOT && kind != TOK_MINUS && kind != TOK_PLUS && kind != TOK_TILDE &&
      kind != TOK_AMP && kind != TOK_STAR)
    return read_postfix(self);
  self->at++;
  self->depth++;
  Operand operand = read_unary(self);
  self->depth--;
  if (kind == TOK_AMP) return (Operand){operand.address, operand.address, .array = operand.array};
  if (kind == TOK_STAR)
    return (Operand){scrambled(self, operand.value), operand.value, true, operand.array};
  ThreadValues value = loaded(self, operand);
  if (kind == TOK_TILDE) return rvalue(combined(self, TOK_CARET, value, same_in_all(-1)));
  return rvalue(combined(self, kind == TOK_NOT ? TOK_EQ : kind, same_in_all(0), value));
}

static Operand read_binary(Reader *self, int least_precedence) {
  Operand left = read_unary(self);
  while (self->at < self->end) {
    TokenKind operation = token_kind(self->source, self->at);
    int precedence = binary_precedence(operation);
    if (precedence < least_precedence) break;
    self->at++;
    self->depth++;
    ThreadValues right = loaded(self, read_binary(self, precedence + 1));
    self->depth--;
    Cell array = left.array || left.value.cells ? left.array : left.value.common;
    left = rvalue(combined(self, operation, loaded(self, left), right));
    left.array = operation == TOK_PLUS ? array : 0;
  }
  return left;
}

static Operand read_choice(Reader *self, ThreadValues test) {
  TokenId colon = self->at + 1;
  for (int open = 1; colon < self->end; colon = token_skip(self->source, colon)) {
    TokenKind kind = token_kind(self->source, colon);
    open += (kind == TOK_QUESTION) - (kind == TOK_COLON);
    if (!open || kind == TOK_END) break;
  }
  ThreadValues yes = inner_value(self, (Span){self->at + 1, colon}),
               no = inner_value(self, (Span){colon + 1, self->end});
  if (!divergence_spend(self->frame->divergence, test.count + yes.count + no.count))
    return rvalue(yes);
  return rvalue(values_select(self->arena, test, yes, no));
}

static Operand read_span(CallFrame *frame, Span span, int depth) {
  enum {
    MOST_WORK = 1 << 16
  }; /* so that one long computation leaves some for the rest of the file */
  Divergence *divergence = frame->divergence;
  if (!depth) divergence->work_before_expression = divergence->work;
  if (span_is_empty(span) || depth > DEEPEST ||
      divergence->work - divergence->work_before_expression > MOST_WORK ||
      !divergence_spend(frame->divergence, span.end - span.first))
    return rvalue(unknown_named(STR("")));
  Reader reader = {frame, frame->routine->source, frame->divergence->arena, span.first, span.end,
                   depth};
  Operand operand = read_binary(&reader, 1);
  if (reader.at >= span.end) return operand;
  TokenKind kind = token_kind(reader.source, reader.at);
  if (kind == TOK_QUESTION) return read_choice(&reader, loaded(&reader, operand));
  /* An assignment, a comma, or a declaration in a condition: the value is that of the rest. */
  return rvalue(inner_value(&reader, (Span){reader.at + (kind != TOK_NAME), span.end}));
}

ThreadValues value_of(CallFrame *frame, Span expression) {
  Operand operand = read_span(frame, expression, 0);
  if (operand.is_memory && frame->loads)
    VEC_PUSH(frame->divergence->arena, frame->loads, (Location){operand.address, operand.array});
  return operand.value;
}

Location location_of(CallFrame *frame, Span lvalue) {
  Operand operand = read_span(frame, lvalue, 0);
  return (Location){operand.address, operand.array};
}

Location pointee_of(CallFrame *frame, Span pointer) {
  Operand operand = read_span(frame, pointer, 0);
  return (Location){operand.value, operand.array};
}

uint32_t group_size(CallFrame *frame, Span group) {
  ThreadValues size = value_of(frame, group);
  return !size.cells && size.common > 0 && size.common <= MOST_THREADS ? (uint32_t)size.common : 0;
}
