/* The facts of calls: which function, with which conversions, and whether its sign can show. */
#include "compiler/meaning/arithmetic.h"
#include "compiler/worker/meaning/expressions.h"
#include "compiler/worker/meaning/walk.h"

enum { MOST_ARGUMENTS = 8 };

static char letter_at(CXCursor expression) { return letter_of(clang.getCursorType(expression)); }

static bool is_of_toolkit(MeaningWalk *self, CXCursor expression) {
  enum CXCursorKind kind = clang.getCursorKind(expression);
  return (kind == CXCursor_CallExpr || kind == CXCursor_MemberRefExpr) &&
         origin_of(self, clang.getCursorReferenced(expression)) == ORIGIN_TOOLKIT;
}

/* An operand that is unsigned by itself makes the operation unsigned for both vendors. */
static bool other_operand_decides(MeaningWalk *self, const Node *operand, char letter) {
  CXCursor left = child_at(operand->parent->cursor, 0);
  CXCursor other = as_written(
      is_same_expression(left, operand->cursor) ? child_at(operand->parent->cursor, 1) : left);
  char theirs = letter_at(other);
  bool may_differ_too =
      clang.getCursorKind(other) == CXCursor_CallExpr && is_of_toolkit(self, other);
  return is_upper(theirs) && arithmetic_size(theirs) >= arithmetic_size(letter) && !may_differ_too;
}

/*
 * Follows an integer up through sums and products. If it passes a subtraction and is then compared,
 * divided, shifted or widened, returns its type at that point; else 0.
 */
static char observed_type(MeaningWalk *self, const Node *node) {
  char letter = letter_at(node->cursor);
  bool is_difference = false;
  if (arithmetic_size(letter) < sizeof(int) || is_floating(letter)) return 0;
  for (; node->parent; node = node->parent) {
    const Node *parent = node->parent;
    char outer = letter_at(parent->cursor);
    bool is_observed = false;
    if (is_transparent(parent->kind) || is_explicit_cast(parent->kind)) {
      if (outer == letter && !is_explicit_cast(parent->kind)) continue;
      is_observed = is_floating(outer) || arithmetic_size(outer) > arithmetic_size(letter);
    } else if (parent->kind == CXCursor_VarDecl) {
      is_observed = clang.getCursorType(parent->cursor).kind == CXType_Auto;
    } else if (parent->kind == CXCursor_BinaryOperator || parent->kind == CXCursor_UnaryOperator) {
      Str operation = operator_of(self->arena, parent->cursor);
      bool is_shift = str_is(operation, ">>");
      if (is_shift ? !is_same_expression(child_at(parent->cursor, 0), node->cursor)
                   : parent->kind == CXCursor_BinaryOperator &&
                         other_operand_decides(self, node, letter))
        return 0;
      is_difference |= str_is(operation, "-");
      if (str_in(operation, "+ - *")) continue;
      is_observed = is_shift || str_in(operation, "< > <= >= / %");
    }
    return (char)(is_observed && is_difference ? letter : 0);
  }
  return 0;
}

static bool fits(long double value, char letter) {
  if (is_floating(letter)) return true;
  long double span = 1;
  for (unsigned bit = 1; bit < 8 * arithmetic_size(letter); bit++) span *= 2;
  bool is_in_range = is_upper(letter) ? value >= 0 && value < span : value >= -span && value < span;
  return is_in_range && (long double)(long long)value == value;
}

static char argument_letter(CXCursor argument, char parameter) {
  CXCursor written = as_written(argument);
  char letter = letter_at(written);
  long double value;
  bool is_harmless = letter != parameter && arithmetic_size(letter) && arithmetic_size(parameter) &&
                     evaluate_number(written, &value) && fits(value, parameter) &&
                     (!is_floating(letter) || parameter == 'd');
  return (char)(is_harmless ? FITTING_CONSTANT : letter);
}

typedef struct {
  char form[MOST_ARGUMENTS + 2], arguments[MOST_ARGUMENTS + 1];
  bool takes_toolkit_number;
} Letters;

static Letters letters_of(MeaningWalk *self, CXCursor call, CXCursor function) {
  Letters letters = {{letter_at(call)}};
  int count = clang.Cursor_getNumArguments(call);
  /* A member operator has its object among the arguments. */
  int objects = count - clang.Cursor_getNumArguments(function);
  if (count > MOST_ARGUMENTS || (objects && clang.getCursorKind(function) != CXCursor_CXXMethod) ||
      objects < 0 || objects > 1)
    return letters;
  for (int i = 0; i < count; i++) {
    CXCursor argument = clang.Cursor_getArgument(call, (unsigned)i);
    letters.form[i + 1] = NOT_ARITHMETIC;
    if (i >= objects)
      letters.form[i + 1] = letter_at(clang.Cursor_getArgument(function, (unsigned)(i - objects)));
    letters.arguments[i] = argument_letter(argument, letters.form[i + 1]);
    letters.takes_toolkit_number |=
        arithmetic_size(letters.arguments[i]) && is_of_toolkit(self, as_written(argument));
  }
  return letters;
}

static Str vectors_of(MeaningWalk *self, CXCursor call) {
  StrBuf names = {self->arena};
  for (int i = 0; i < clang.Cursor_getNumArguments(call) && i < MOST_ARGUMENTS; i++) {
    CXCursor argument = as_written(clang.Cursor_getArgument(call, (unsigned)i));
    Str name = vector_name(self->arena, clang.getCursorType(argument));
    strbuf_format(&names, "%s%s", i ? " " : "", name.len ? name.ptr : NO_VECTOR);
  }
  return strbuf_str(&names);
}

/* The call of which `name` is the callee; else NULL. */
static const Node *call_of(const Node *name, CXCursor function) {
  const Node *call = name->parent;
  while (call && is_transparent(call->kind)) call = call->parent;
  return call && call->kind == CXCursor_CallExpr &&
                 clang.getCursorReferenced(call->cursor).data[0] == function.data[0]
             ? call
             : NULL;
}

/* threadIdx and its like are unsigned for both vendors, though Clang spells them as calls. */
static bool is_builtin_index(Str name) {
  return str_starts_with(name, STR("__get_")) || str_starts_with(name, STR("__fetch_builtin")) ||
         str_in(name, "x y z w");
}

static bool may_differ(CodeOrigin origin, enum CXCursorKind kind, Str name, const Letters *letters,
                       char observed) {
  if (origin == ORIGIN_PROJECT) return letters->takes_toolkit_number;
  if (origin == ORIGIN_SYSTEM) return cuda_forms_of(name).len > 0;
  bool is_of_api = str_starts_with(name, STR("hip")) || str_starts_with(name, STR("make_"));
  bool is_operator =
      str_starts_with(name, STR("operator")) && !str_in(name, "operator= operator() operator[]");
  return observed ||
         (kind == CXCursor_FunctionDecl ? !is_of_api : is_operator && name.ptr[8] != ' ');
}

void note_call(MeaningWalk *self, const Node *node) {
  if (node->kind != CXCursor_DeclRefExpr && node->kind != CXCursor_MemberRefExpr) return;
  CXCursor declaration = clang.getCursorReferenced(node->cursor);
  enum CXCursorKind kind = clang.getCursorKind(declaration);
  bool is_function = kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod;
  const Node *use = is_function                  ? call_of(node, declaration)
                    : kind == CXCursor_FieldDecl ? node
                                                 : NULL;
  if (!use) return;
  CodeOrigin origin = origin_of(self, declaration);
  if (!is_function && origin != ORIGIN_TOOLKIT) return;
  Str name = take_string(self->arena, clang.getCursorSpelling(declaration));
  if (is_builtin_index(name)) return;
  Letters letters = is_function ? letters_of(self, use->cursor, declaration)
                                : (Letters){{letter_at(use->cursor)}};
  char observed = (char)(origin == ORIGIN_PROJECT ? 0 : observed_type(self, use));
  bool is_wanted =
      self->is_cuda ? is_function || observed : may_differ(origin, kind, name, &letters, observed);
  if (!is_wanted || !begin_fact(self, FACT_CALL)) return;
  put_location(self->out, clang.getCursorLocation(node->cursor), 0);
  put_string(self->out, "name", name);
  put_string(self->out, "form", str_from(letters.form));
  if (is_function && !self->is_cuda) put_string(self->out, "text", vectors_of(self, use->cursor));
  put_string(self->out, "arguments", str_from(letters.arguments));
  if (observed) put_string(self->out, "observed", (Str){&observed, 1});
  if (origin == ORIGIN_PROJECT) put_place(self->out, "own", clang.getCursorLocation(declaration));
  end_object(self->out);
}
