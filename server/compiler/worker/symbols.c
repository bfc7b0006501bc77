/* What a name refers to, and where else it is used. */
#include "compiler/worker/answers.h"

static enum CXCursorKind kind_of(CXCursor cursor) { return clang.getCursorKind(cursor); }

/* In a template, a call has its candidates but no callee yet. */
static CXCursor referent(CXCursor cursor) {
  CXCursor target = clang.getCursorReferenced(cursor);
  if (kind_of(target) == CXCursor_OverloadedDeclRef && clang.getNumOverloadedDecls(target) > 0)
    return clang.getOverloadedDecl(target, 0);
  return target;
}

static void put_name_of(Arena *arena, JsonWriter *out, const char *key, CXCursor cursor) {
  Str name = take_string(arena, clang.getCursorSpelling(cursor));
  size_t len = 0;
  while (len < name.len && (is_word_char(name.ptr[len]) || name.ptr[len] == '~')) len++;
  begin_object(out, key);
  if (clang.isDeclaration(kind_of(cursor)) || kind_of(cursor) == CXCursor_MacroDefinition)
    put_location(out, clang.getCursorLocation(cursor), len);
  end_object(out);
}

void answer_declarations(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  const json_t *names = json_object_get(question, "names");
  begin_array(out, "declarations");
  for (size_t i = 0; i < json_array_size(names); i++) {
    const json_t *name = json_array_get(names, i);
    CXCursor cursor = unit_cursor_at(unit, json_str(json_at(name, "file")),
                                     (unsigned)json_integer_value(json_at(name, "start")));
    put_name_of(arena, out, NULL, clang.getCursorReferenced(cursor));
  }
  end_array(out);
}

static Str source_text(const Unit *unit, CXCursor cursor) {
  CXSourceRange extent = clang.getCursorExtent(cursor);
  CXFile file;
  unsigned start, end;
  size_t size = 0;
  clang.getFileLocation(clang.getRangeStart(extent), &file, NULL, NULL, &start);
  clang.getFileLocation(clang.getRangeEnd(extent), NULL, NULL, NULL, &end);
  const char *text = file ? clang.getFileContents(unit->parsed, file, &size) : NULL;
  return text && end <= size ? str_slice((Str){text, size}, start, end) : STR("");
}

static Str declaration_text(Arena *arena, const Unit *unit, CXCursor cursor) {
  if (kind_of(cursor) == CXCursor_MacroDefinition)
    return str_concat(arena, STR("#define "), source_text(unit, cursor));
  /* Clang would print `int` for a type that it does not know. */
  if (clang.isInvalidDeclaration(cursor)) {
    Str text = source_text(unit, cursor);
    return str_trim(str_cut(&text, '{'));
  }
  CXPrintingPolicy policy = clang.getCursorPrintingPolicy(cursor);
  clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
  clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, 1);
  clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers,
                                   kind_of(cursor) == CXCursor_VarDecl);
  clang.PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
  Str text = take_string(arena, clang.getCursorPrettyPrinted(cursor, policy));
  clang.PrintingPolicy_dispose(policy);
  return text;
}

static Str enumerator_text(Arena *arena, CXCursor cursor) {
  enum CXTypeKind base =
      clang.getCanonicalType(clang.getEnumDeclIntegerType(clang.getCursorSemanticParent(cursor)))
          .kind;
  bool is_unsigned = base >= CXType_Bool && base <= CXType_UInt128;
  return is_unsigned ? str_format(arena, "%llu", clang.getEnumConstantDeclUnsignedValue(cursor))
                     : str_format(arena, "%lld", clang.getEnumConstantDeclValue(cursor));
}

static Str constant_text(Arena *arena, CXCursor cursor) {
  if (kind_of(cursor) == CXCursor_EnumConstantDecl) return enumerator_text(arena, cursor);
  if (kind_of(cursor) != CXCursor_VarDecl ||
      !clang.isConstQualifiedType(clang.getCursorType(cursor)))
    return STR("");
  CXEvalResult result = clang.Cursor_Evaluate(cursor);
  if (!result) return STR("");
  CXEvalResultKind kind = clang.EvalResult_getKind(result);
  Str text = kind == CXEval_Int ? str_format(arena, "%lld", clang.EvalResult_getAsLongLong(result))
             : kind == CXEval_Float ? str_format(arena, "%g", clang.EvalResult_getAsDouble(result))
                                    : STR("");
  if (kind == CXEval_Int && clang.EvalResult_isUnsignedInt(result))
    text = str_format(arena, "%llu", clang.EvalResult_getAsUnsigned(result));
  clang.EvalResult_dispose(result);
  return text;
}

static void put_type(Arena *arena, JsonWriter *out, CXCursor cursor) {
  enum CXCursorKind kind = kind_of(cursor);
  if (clang.isInvalidDeclaration(cursor)) return;
  put_string(out, "value", constant_text(arena, cursor));
  if (kind != CXCursor_VarDecl && kind != CXCursor_ParmDecl && kind != CXCursor_FieldDecl) return;
  CXType type = clang.getCursorType(cursor);
  put_string(out, "type", take_string(arena, clang.getTypeSpelling(type)));
  put_string(out, "canonicalType",
             take_string(arena, clang.getTypeSpelling(clang.getCanonicalType(type))));
}

static bool is_global(CXCursor cursor) {
  enum CXCursorKind kind = kind_of(cursor), parent = kind_of(clang.getCursorSemanticParent(cursor));
  bool is_member = parent == CXCursor_StructDecl || parent == CXCursor_ClassDecl ||
                   parent == CXCursor_UnionDecl || parent == CXCursor_ClassTemplate;
  return kind == CXCursor_MacroDefinition ||
         (!is_member && clang.getCursorLinkage(cursor) != CXLinkage_NoLinkage) ||
         kind == CXCursor_TypedefDecl || kind == CXCursor_TypeAliasDecl;
}

static CXCursor cursor_in_question(const Unit *unit, const json_t *question) {
  return unit_cursor_at(unit, unit->path,
                        (unsigned)json_integer_value(json_at(question, "offset")));
}

void answer_symbol(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  CXCursor use = cursor_in_question(unit, question), cursor = referent(use);
  if (kind_of(use) == CXCursor_InclusionDirective && clang.getIncludedFile(use)) {
    begin_object(out, "definition");
    put_location(out, clang.getLocationForOffset(unit->parsed, clang.getIncludedFile(use), 0), 0);
    end_object(out);
  }
  if (!clang.isDeclaration(kind_of(cursor)) && kind_of(cursor) != CXCursor_MacroDefinition) return;
  put_string(out, "name", take_string(arena, clang.getCursorSpelling(cursor)));
  put_string(out, "text", declaration_text(arena, unit, cursor));
  put_string(out, "comment", take_string(arena, clang.Cursor_getRawCommentText(cursor)));
  put_type(arena, out, cursor);
  put_bool(out, "isGlobal", is_global(cursor));
  put_bool(out, "isExternal", clang.getCursorLinkage(cursor) == CXLinkage_External);
  put_name_of(arena, out, "declaration", clang.getCanonicalCursor(cursor));
  CXCursor definition = clang.getCursorDefinition(cursor);
  if (clang.Cursor_isNull(definition))
    definition = clang.getCursorDefinition(clang.getSpecializedCursorTemplate(cursor));
  put_name_of(arena, out, "definition", definition);
}

static enum CXVisitorResult put_reference(void *context, CXCursor cursor, CXSourceRange range) {
  JsonWriter *out = context;
  begin_object(out, NULL);
  put_extent(out, range);
  put_bool(out, "declares",
           clang.isDeclaration(kind_of(cursor)) || kind_of(cursor) == CXCursor_MacroDefinition);
  end_object(out);
  return CXVisit_Continue;
}

void answer_references(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  answer_symbol(arena, unit, question, out);
  CXCursor use = cursor_in_question(unit, question);
  CXCursor cursor = kind_of(use) == CXCursor_MacroExpansion ? use : referent(use);
  begin_array(out, "references");
  for (unsigned i = 0; i < unit->file_count; i++) {
    CXFile file = clang.getFile(unit->parsed, unit->files[i].Filename);
    if (file)
      clang.findReferencesInFile(cursor, file, (CXCursorAndRangeVisitor){out, put_reference});
  }
  end_array(out);
}
