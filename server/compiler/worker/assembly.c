/* The `asm` statements that Clang would hand to the GPU's assembler, found by following calls. */
#include "compiler/worker/answers.h"

typedef struct {
  CXCursor definition;
  bool is_on_gpu;
} Reached;

typedef struct {
  Arena *arena;
  JsonWriter *out;
  VEC(Reached) queue;
  Map seen;
  bool is_on_gpu; /* of the definition that is being read */
} Walk;

static bool is_function(enum CXCursorKind kind) {
  return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
         kind == CXCursor_Constructor || kind == CXCursor_Destructor ||
         kind == CXCursor_ConversionFunction;
}

static void reach(Walk *self, CXCursor declaration, bool is_on_gpu) {
  CXCursor definition = clang.getCursorDefinition(declaration);
  enum CXCursorKind kind = clang.getCursorKind(definition);
  if (!is_function(kind) && kind != CXCursor_VarDecl) return;
  /* The first word of a declaration's cursor is the declaration's address. */
  if (!map_add(self->arena, &self->seen,
               str_format(self->arena, "%p %d", definition.data[0], is_on_gpu)))
    return;
  VEC_PUSH(
      self->arena, &self->queue,
      (Reached){definition, is_on_gpu || has_child_of_kind(definition, CXCursor_CUDAGlobalAttr)});
}

static enum CXChildVisitResult read_body(CXCursor cursor, CXCursor parent, CXClientData walk) {
  (void)parent;
  Walk *self = walk;
  enum CXCursorKind kind = clang.getCursorKind(cursor);
  if (kind == CXCursor_GCCAsmStmt && self->is_on_gpu) {
    begin_object(self->out, NULL);
    put_location(self->out, clang.getCursorLocation(cursor), 0);
    end_object(self->out);
  }
  if (kind == CXCursor_DeclRefExpr || kind == CXCursor_MemberRefExpr || kind == CXCursor_CallExpr)
    reach(self, clang.getCursorReferenced(cursor), self->is_on_gpu);
  return CXChildVisit_Recurse;
}

/* Clang emits these although nothing in the unit calls them. Host code leads to template kernels.
 */
static enum CXChildVisitResult find_roots(CXCursor cursor, CXCursor parent, CXClientData walk) {
  (void)parent;
  enum CXCursorKind kind = clang.getCursorKind(cursor);
  if (!clang.isDeclaration(kind) ||
      clang.Location_isInSystemHeader(clang.getCursorLocation(cursor)) ||
      kind == CXCursor_FunctionTemplate || kind == CXCursor_ClassTemplate ||
      kind == CXCursor_ClassTemplatePartialSpecialization)
    return CXChildVisit_Continue;
  if (!is_function(kind)) return CXChildVisit_Recurse;
  bool is_exported = !clang.Cursor_isFunctionInlined(cursor) &&
                     clang.getCursorLinkage(cursor) == CXLinkage_External;
  reach(walk, cursor, is_exported && has_child_of_kind(cursor, CXCursor_CUDADeviceAttr));
  return CXChildVisit_Continue;
}

void put_gpu_assembly(Arena *arena, const Unit *unit, JsonWriter *out) {
  Walk self = {arena, out};
  begin_array(out, "assembly");
  clang.visitChildren(clang.getTranslationUnitCursor(unit->parsed), find_roots, &self);
  for (size_t i = 0; i < self.queue.len; i++) {
    self.is_on_gpu = self.queue.items[i].is_on_gpu;
    clang.visitChildren(self.queue.items[i].definition, read_body, &self);
  }
  end_array(out);
}
