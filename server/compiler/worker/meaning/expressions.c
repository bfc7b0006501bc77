#include "compiler/worker/meaning/expressions.h"

#include "base/strbuf.h"
#include "compiler/meaning/arithmetic.h"

typedef struct {
  int remaining;
  CXCursor found;
} ChildSearch;

static enum CXChildVisitResult take_child(CXCursor child, CXCursor parent, CXClientData data) {
  (void)parent;
  ChildSearch *search = data;
  if (search->remaining <= 0) search->found = child;
  return search->remaining-- == 0 ? CXChildVisit_Break : CXChildVisit_Continue;
}

CXCursor child_at(CXCursor parent, int index) {
  ChildSearch search = {index, clang.getNullCursor()};
  clang.visitChildren(parent, take_child, &search);
  return search.found;
}

CXCursor as_written(CXCursor expression) {
  while (is_transparent(clang.getCursorKind(expression))) {
    CXCursor inner = child_at(expression, 0);
    if (clang.Cursor_isNull(inner) || !is_same_expression(inner, child_at(expression, -1))) break;
    expression = inner;
  }
  return expression;
}

/* The second word of an expression's cursor is its address. The first depends on the way there. */
bool is_same_expression(CXCursor a, CXCursor b) {
  return a.kind == b.kind && a.data[1] == b.data[1];
}

CXType value_type(CXType type) {
  type = clang.getCanonicalType(type);
  bool is_reference = type.kind == CXType_LValueReference || type.kind == CXType_RValueReference;
  return is_reference ? clang.getPointeeType(type) : type;
}

char letter_of(CXType type) {
  switch (value_type(type).kind) {
  case CXType_Bool: return 'b';
  case CXType_Char_S:
  case CXType_SChar: return 'c';
  case CXType_Char_U:
  case CXType_UChar: return 'C';
  case CXType_Short: return 's';
  case CXType_UShort: return 'S';
  case CXType_Int: return 'i';
  case CXType_UInt: return 'I';
  case CXType_Long:
  case CXType_LongLong: return 'l';
  case CXType_ULong:
  case CXType_ULongLong: return 'L';
  case CXType_Float: return 'f';
  case CXType_Double: return 'd';
  default: return NOT_ARITHMETIC;
  }
}

static const char *vector_stem(enum CXTypeKind element) {
  switch (element) {
  case CXType_UChar: return "uchar";
  case CXType_Short: return "short";
  case CXType_UShort: return "ushort";
  case CXType_Int: return "int";
  case CXType_UInt: return "uint";
  case CXType_Long: return "long";
  case CXType_ULong: return "ulong";
  case CXType_LongLong: return "longlong";
  case CXType_ULongLong: return "ulonglong";
  case CXType_Float: return "float";
  case CXType_Double: return "double";
  default: return "char";
  }
}

Str vector_name(Arena *arena, CXType type) {
  type = value_type(type);
  if (type.kind != CXType_Record) return STR("");
  CXCursor declaration = clang.getTypeDeclaration(type);
  if (!str_is(take_string(arena, clang.getCursorSpelling(declaration)), "HIP_vector_type"))
    return STR("");
  CXType element = clang.getCanonicalType(clang.Type_getTemplateArgumentAsType(type, 0));
  long long size = clang.Type_getSizeOf(element);
  return str_format(arena, "%s%lld", vector_stem(element.kind),
                    size > 0 ? clang.Type_getSizeOf(type) / size : 0);
}

Str operator_of(Arena *arena, CXCursor expression) {
  const OperatorFunctions *functions =
      clang.getCursorKind(expression) == CXCursor_UnaryOperator ? &clang.unary : &clang.binary;
  if (!functions->kind || !functions->spelling) return STR("");
  return take_string(arena, functions->spelling(functions->kind(expression)));
}

bool evaluate_number(CXCursor cursor, long double *value) {
  CXEvalResult result = clang.Cursor_Evaluate(cursor);
  if (!result) return false;
  CXEvalResultKind kind = clang.EvalResult_getKind(result);
  if (kind == CXEval_Float)
    *value = clang.EvalResult_getAsDouble(result);
  else if (kind == CXEval_Int && clang.EvalResult_isUnsignedInt(result))
    *value = (long double)clang.EvalResult_getAsUnsigned(result);
  else if (kind == CXEval_Int)
    *value = (long double)clang.EvalResult_getAsLongLong(result);
  clang.EvalResult_dispose(result);
  return kind == CXEval_Float || kind == CXEval_Int;
}
