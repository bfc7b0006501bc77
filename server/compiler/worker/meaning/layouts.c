/* The facts of structs: padding that HIP's alignment adds, and the sizes of what goes to a file. */
#include "compiler/worker/meaning/expressions.h"
#include "compiler/worker/meaning/walk.h"

enum { CUDA_ALIGNMENT = 16, HIP_ALIGNMENT = 32, DEEPEST = 16, MOST_FIELDS = 4096 };

typedef struct {
  MeaningWalk *walk;
  CXCursor record;
  long long end; /* of the field before, in bytes; -1 if a base class may lie there */
  int depth;
  size_t fields;
  bool is_found;
} FieldSearch;

static CXType element_type(CXType type) {
  type = clang.getCanonicalType(type);
  while (type.kind == CXType_ConstantArray) type = clang.getArrayElementType(type);
  return type;
}

static bool is_vector(MeaningWalk *self, CXType type) {
  return vector_name(self->arena, type).len > 0;
}

/* The tree of an instantiation is empty, so its template tells. */
static bool has_child(CXCursor declaration, enum CXCursorKind kind) {
  CXCursor pattern = clang.getSpecializedCursorTemplate(declaration);
  return has_child_of_kind(clang.Cursor_isNull(pattern) ? declaration : pattern, kind);
}

/* Adds a fact for each vector by which the field has HIP's alignment. */
static enum CXVisitorResult put_vectors(CXCursor field, CXClientData data) {
  FieldSearch *search = data;
  MeaningWalk *self = search->walk;
  CXType type = element_type(clang.getCursorType(field));
  if (++search->fields > MOST_FIELDS) return CXVisit_Break;
  if (clang.Type_getAlignOf(clang.getCursorType(field)) != HIP_ALIGNMENT ||
      origin_of(self, field) != ORIGIN_PROJECT || has_child(field, CXCursor_AlignedAttr))
    return CXVisit_Continue;
  if (!is_vector(self, type)) {
    if (search->depth == DEEPEST || has_child(clang.getTypeDeclaration(type), CXCursor_AlignedAttr))
      return CXVisit_Continue;
    search->depth++;
    clang.Type_visitFields(type, put_vectors, search);
    search->depth--;
  } else if (begin_fact(self, FACT_PADDING)) {
    put_location(self->out, clang.getCursorLocation(field), 0);
    put_string(
        self->out, "name",
        take_string(self->arena, clang.getTypeSpelling(clang.getCursorType(search->record))));
    end_object(self->out);
  }
  return CXVisit_Continue;
}

/* A gap of less than 16 bytes is there with CUDA's alignment too. */
static enum CXVisitorResult find_gap(CXCursor field, CXClientData data) {
  FieldSearch *search = data;
  long long offset = clang.Cursor_getOffsetOfField(field) / 8;
  search->is_found |= search->end >= 0 && offset - search->end >= CUDA_ALIGNMENT &&
                      !has_child(field, CXCursor_AlignedAttr);
  long long end = offset + clang.Type_getSizeOf(clang.getCursorType(field));
  if (end > search->end) search->end = end;
  return CXVisit_Continue;
}

static enum CXChildVisitResult add_base(CXCursor child, CXCursor parent, CXClientData end) {
  (void)parent;
  if (clang.getCursorKind(child) == CXCursor_CXXBaseSpecifier)
    *(long long *)end += clang.Type_getSizeOf(clang.getCursorType(child));
  return CXChildVisit_Continue;
}

static void note_padding(MeaningWalk *self, CXType type) {
  CXCursor record = clang.getTypeDeclaration(type);
  if (type.kind != CXType_Record || origin_of(self, record) != ORIGIN_PROJECT ||
      !is_first_visit(self, record) || clang.Type_getAlignOf(type) != HIP_ALIGNMENT ||
      has_child(record, CXCursor_AlignedAttr))
    return;
  FieldSearch search = {self, record};
  clang.visitChildren(record, add_base, &search.end);
  if (search.end == 0 && has_child(record, CXCursor_CXXBaseSpecifier)) search.end = -1;
  clang.Type_visitFields(type, find_gap, &search);
  if (search.is_found || clang.Type_getSizeOf(type) - search.end >= CUDA_ALIGNMENT)
    clang.Type_visitFields(type, put_vectors, &search);
}

static bool holds_opaque_type(FieldSearch *search, CXType type);

static enum CXVisitorResult find_opaque(CXCursor field, CXClientData data) {
  FieldSearch *search = data;
  search->is_found = holds_opaque_type(search, clang.getCursorType(field));
  return search->is_found || ++search->fields > MOST_FIELDS ? CXVisit_Break : CXVisit_Continue;
}

/* Whether it is or holds a struct of the toolkit's whose size no table knows. */
static bool holds_opaque_type(FieldSearch *search, CXType type) {
  type = element_type(type);
  if (type.kind != CXType_Record || search->depth == DEEPEST) return false;
  CodeOrigin origin = origin_of(search->walk, clang.getTypeDeclaration(type));
  if (origin != ORIGIN_PROJECT)
    return origin == ORIGIN_TOOLKIT && !is_vector(search->walk, type) &&
           clang.Type_getSizeOf(type) > 4;
  search->depth++;
  clang.Type_visitFields(type, find_opaque, search);
  search->depth--;
  return search->is_found;
}

static void note_bytes(MeaningWalk *self, CXCursor call) {
  CXCursor function = clang.getCursorReferenced(call);
  if (origin_of(self, function) == ORIGIN_PROJECT ||
      !str_in(take_string(self->arena, clang.getCursorSpelling(function)),
              "fread fwrite read write pread pwrite"))
    return;
  for (unsigned i = 0; i < 2 && (int)i < clang.Cursor_getNumArguments(call); i++) {
    CXCursor buffer = as_written(clang.Cursor_getArgument(call, i));
    while (is_explicit_cast(clang.getCursorKind(buffer))) buffer = as_written(child_at(buffer, -1));
    CXType type = element_type(clang.getCursorType(buffer));
    if (type.kind == CXType_Pointer) type = element_type(clang.getPointeeType(type));
    if (!(self->is_cuda ? type.kind == CXType_Record
                        : holds_opaque_type(&(FieldSearch){self}, type)) ||
        clang.Type_getSizeOf(type) <= 0 || !begin_fact(self, FACT_BYTES))
      continue;
    put_location(self->out, clang.getCursorLocation(call), 0);
    put_string(self->out, "name",
               take_string(self->arena, clang.getCursorSpelling(clang.getTypeDeclaration(type))));
    put_int(self->out, "size", clang.Type_getSizeOf(type));
    end_object(self->out);
    return;
  }
}

void note_layout(MeaningWalk *self, const Node *node) {
  if (node->kind == CXCursor_CallExpr) note_bytes(self, node->cursor);
  bool has_type = node->kind == CXCursor_StructDecl || node->kind == CXCursor_ClassDecl ||
                  node->kind == CXCursor_VarDecl || node->kind == CXCursor_FieldDecl ||
                  node->kind == CXCursor_ParmDecl || node->kind == CXCursor_TypedefDecl ||
                  node->kind == CXCursor_TypeAliasDecl;
  if (self->is_cuda || !has_type) return;
  CXType type = element_type(value_type(clang.getCursorType(node->cursor)));
  note_padding(self, type.kind == CXType_Pointer ? element_type(clang.getPointeeType(type)) : type);
}
