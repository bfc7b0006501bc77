/* The facts of enumerators that serve as numbers, and of constants. */
#include "compiler/meaning/arithmetic.h"
#include "compiler/worker/meaning/expressions.h"
#include "compiler/worker/meaning/walk.h"
#include "rules/values/enumerations.h"

static bool is_enum(CXCursor expression) {
  return value_type(clang.getCursorType(expression)).kind == CXType_Enum;
}

static Enumeration renumbered_type(MeaningWalk *self, CXCursor expression) {
  if (!is_enum(expression)) return (Enumeration){0};
  CXCursor declaration = clang.getTypeDeclaration(value_type(clang.getCursorType(expression)));
  if (origin_of(self, declaration) == ORIGIN_PROJECT) return (Enumeration){0};
  /* An enumeration with no name of its own is spelled as its typedef. */
  Str name = take_string(self->arena, clang.getTypeSpelling(clang.getCursorType(declaration)));
  return enumeration_named(str_skip(name, str_find_last_char(name, ' ') + 1));
}

static void note_conversion(MeaningWalk *self, const Node *node, Enumeration type) {
  CXCursor operand = child_at(node->cursor, -1);
  if (clang.Cursor_isNull(operand)) return;
  operand = as_written(operand);
  char letter = letter_of(clang.getCursorType(operand));
  if (!arithmetic_size(letter) || !begin_fact(self, FACT_TO_ENUMERATOR)) return;
  put_extent(self->out, clang.getCursorExtent(node->cursor));
  put_string(self->out, "name", type.name);
  begin_object(self->out, "operand");
  put_extent(self->out, clang.getCursorExtent(child_at(node->cursor, -1)));
  end_object(self->out);
  put_bool(self->out, "isFlag", letter == 'b');
  put_bool(self->out, "isInteger", true);
  end_object(self->out);
}

static bool compares_enumerators(CXCursor operation) {
  return is_enum(as_written(child_at(operation, 0))) && is_enum(as_written(child_at(operation, 1)));
}

static void note_number(MeaningWalk *self, const Node *node, Enumeration type) {
  bool is_test = false;
  const Node *user = node->parent;
  for (; user && (is_transparent(user->kind) || is_explicit_cast(user->kind)); user = user->parent)
    is_test |= letter_of(clang.getCursorType(user->cursor)) == 'b';
  if (!user || (is_test && is_status(type))) return;
  bool counts = is_test || user->kind == CXCursor_UnaryOperator || user->kind == CXCursor_IfStmt ||
                user->kind == CXCursor_ConditionalOperator || user->kind == CXCursor_SwitchStmt ||
                user->kind == CXCursor_ArraySubscriptExpr ||
                (user->kind == CXCursor_BinaryOperator && !compares_enumerators(user->cursor));
  if (!counts || !begin_fact(self, FACT_ENUMERATOR)) return;
  put_extent(self->out, clang.getCursorExtent(node->cursor));
  put_string(self->out, "name", type.name);
  put_bool(self->out, "isFlag", is_test);
  end_object(self->out);
}

void note_enumerator(MeaningWalk *self, const Node *node) {
  bool is_conversion = is_explicit_cast(node->kind) || node->kind == CXCursor_UnexposedExpr;
  bool is_value = node->kind == CXCursor_DeclRefExpr || node->kind == CXCursor_MemberRefExpr ||
                  node->kind == CXCursor_CallExpr || node->kind == CXCursor_ArraySubscriptExpr ||
                  node->kind == CXCursor_UnaryOperator;
  Enumeration type =
      is_conversion || is_value ? renumbered_type(self, node->cursor) : (Enumeration){0};
  if (!type.id) return;
  if (is_conversion)
    note_conversion(self, node, type);
  else if (node->kind != CXCursor_DeclRefExpr || clang.getCursorKind(clang.getCursorReferenced(
                                                     node->cursor)) != CXCursor_EnumConstantDecl)
    note_number(self, node, type);
}

typedef struct {
  MeaningWalk *walk;
  bool uses_toolkit;
  bool adapts; /* it is a size or an enumerator, and is meant to follow the toolkit */
} Initializer;

static bool has_toolkit_argument(MeaningWalk *self, CXCursor record) {
  CXType type = clang.getCursorType(record);
  for (int i = 0; i < clang.Type_getNumTemplateArguments(type); i++) {
    CXType argument =
        clang.getCanonicalType(clang.Type_getTemplateArgumentAsType(type, (unsigned)i));
    if (origin_of(self, clang.getTypeDeclaration(argument)) == ORIGIN_TOOLKIT) return true;
  }
  return false;
}

static enum CXChildVisitResult read_initializer(CXCursor cursor, CXCursor parent,
                                                CXClientData data) {
  (void)parent;
  Initializer *self = data;
  enum CXCursorKind kind = clang.getCursorKind(cursor);
  self->adapts |= kind == CXCursor_UnaryExpr;
  if (kind != CXCursor_DeclRefExpr && kind != CXCursor_TypeRef) return CXChildVisit_Recurse;
  CXCursor declaration = clang.getCursorReferenced(cursor);
  CXCursor scope = clang.getCursorSemanticParent(declaration);
  enum CXCursorKind scope_kind = clang.getCursorKind(scope);
  bool is_toolkits = origin_of(self->walk, declaration) == ORIGIN_TOOLKIT;
  self->adapts |=
      is_toolkits && clang.getCursorKind(declaration) == CXCursor_EnumConstantDecl &&
      clang.getCursorKind(clang.getCursorSemanticParent(scope)) != CXCursor_StructDecl &&
      clang.getCursorKind(clang.getCursorSemanticParent(scope)) != CXCursor_ClassDecl;
  self->uses_toolkit |=
      is_toolkits || ((scope_kind == CXCursor_StructDecl || scope_kind == CXCursor_ClassDecl) &&
                      has_toolkit_argument(self->walk, scope));
  return CXChildVisit_Recurse;
}

void note_constant(MeaningWalk *self, const Node *node) {
  bool is_variable = node->kind == CXCursor_VarDecl;
  if (is_variable ? !clang.isConstQualifiedType(clang.getCursorType(node->cursor))
                  : node->kind != CXCursor_IfStmt)
    return;
  CXCursor constant = is_variable ? node->cursor : child_at(node->cursor, 0);
  char letter = letter_of(clang.getCursorType(constant));
  if (!arithmetic_size(letter)) return;
  Initializer initializer = {self};
  read_initializer(constant, constant, &initializer);
  clang.visitChildren(constant, read_initializer, &initializer);
  long double value;
  if ((!self->is_cuda && (!initializer.uses_toolkit || initializer.adapts)) ||
      !evaluate_number(constant, &value) || !begin_fact(self, FACT_CONSTANT))
    return;
  put_location(self->out, clang.getCursorLocation(node->cursor), 0);
  if (is_variable)
    put_string(self->out, "name", take_string(self->arena, clang.getCursorSpelling(constant)));
  put_string(self->out, "text",
             letter == 'b' ? str_from(value != 0 ? "true" : "false")
                           : str_format(self->arena, "%.*Lg", letter == 'f' ? 9 : 20, value));
  end_object(self->out);
}
