#include "compiler/meaning/rivals.h"

#include "compiler/meaning/arithmetic.h"
#include "model/spelled_types.h"
#include "syntax/match.h"

typedef struct {
  const PortedFile *file;
  const Function *function;
} OwnFunction;

typedef VEC(OwnFunction) OwnFunctionVec;

static Str function_name(Arena *arena, const Source *source, const Function *function) {
  Str name = token_text(source, function->name);
  return token_keyword(source, function->name) == KW_OPERATOR
             ? str_concat(arena, name, token_text(source, function->name + 1))
             : name;
}

Map own_functions(const Comparer *self) {
  Map all = {0};
  VEC_EACH (SourceFile *const, file, &self->unit->files) {
    const Source *source = ported_file_source((*file)->ported_file);
    VEC_EACH (const Function, function, &source->functions) {
      bool is_member = source->scopes.items[function->scope].kind == SCOPE_RECORD &&
                       !token_is(source, function->tokens.first, "friend");
      if (is_member || qualifier_of(source, function->name)) continue;
      void **slot = map_slot(self->arena, &all, function_name(self->arena, source, function));
      if (!*slot) *slot = ARENA_NEW(self->arena, OwnFunctionVec);
      VEC_PUSH(self->arena, (OwnFunctionVec *)*slot, (OwnFunction){(*file)->ported_file, function});
    }
  }
  return all;
}

bool stays_in_port(const Comparer *self, const PortedFile *file, TokenId name) {
  const RangeVec *skipped = map_get(&self->hip->skipped, file->path);
  if (!skipped) return false;
  uint32_t ported = position_to_ported(&file->map, ported_file_source(file)->tokens[name].start);
  VEC_EACH (const Range, range, skipped)
    if (range->start <= ported && ported < range->end) return false;
  return ported_file_origin_of(file, ported) == name;
}

typedef enum { CANNOT_TAKE, MAY_TAKE, TAKES } Fitness;

static Fitness parameter_fitness(const Source *source, Span parameter, Str vector, char letter) {
  Type type = written_type(source, parameter);
  if (!type.name.len) type = declarator_type(source, span_last(parameter));
  bool is_vector = vector.len && !str_is(vector, NO_VECTOR);
  if (vector_length(type.name, NULL)) return str_eq(type.name, vector) ? TAKES : CANNOT_TAKE;
  bool is_number = type_rank(type) || str_in(type.name, "uint ushort uchar ulong size_t");
  if (is_number && is_vector) return CANNOT_TAKE;
  return is_number && arithmetic_size(letter) ? TAKES : MAY_TAKE;
}

static Fitness fitness(Arena *arena, const OwnFunction *candidate, const Fact *call) {
  const Source *source = ported_file_source(candidate->file);
  Span list = span_inside(source, candidate->function->parameters);
  SpanVec parameters = split_without_comparisons(arena, source, list);
  if (call->arguments.len == 0) return MAY_TAKE;
  if (parameters.len != call->arguments.len)
    return str_contains(span_text(source, list), STR("=")) ? MAY_TAKE : CANNOT_TAKE;
  Fitness worst = TAKES;
  Str vectors = call->text;
  for (size_t i = 0; i < parameters.len; i++) {
    char letter = call->arguments.ptr[i];
    if (letter == FITTING_CONSTANT && i + 1 < call->form.len) letter = call->form.ptr[i + 1];
    Fitness next = parameter_fitness(source, parameters.items[i], str_cut(&vectors, ' '), letter);
    if (next < worst) worst = next;
  }
  return worst;
}

Rivals rivals_of(const Comparer *self, const Map *functions, const Fact *call) {
  enum { MOST_OVERLOADS = 256 };
  Rivals rivals = {0};
  const OwnFunctionVec *same_name = map_get(functions, call->name);
  for (size_t i = 0; same_name && i < same_name->len && i < MOST_OVERLOADS; i++) {
    const OwnFunction *each = &same_name->items[i];
    Fitness fit = fitness(self->arena, each, call);
    if (fit == CANNOT_TAKE) continue;
    if (stays_in_port(self, each->file, each->function->name)) {
      rivals.count++;
      if (fit == TAKES)
        rivals.sure =
            (SourceToken){each->file, ported_file_source(each->file), each->function->name};
    } else if (fit == TAKES && !call->own.id) {
      return (Rivals){0};
    }
  }
  return rivals;
}
