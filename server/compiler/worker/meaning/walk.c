#include "compiler/worker/meaning/walk.h"

#include "base/path.h"
#include "compiler/worker/answers.h"
#include "compiler/worker/meaning/expressions.h"

/* An answer has a limit, and so has the stack. */
enum { MOST_FACTS = 20000, MOST_INSTANTIATIONS = 20000, DEEPEST = 512 };

static bool is_rocm_header(Str path) {
  const char *parts[] = {"/include/hip", "/include/roc", "/include/thrust/", "/__clang_hip"};
  for (size_t i = 0; i < COUNT_OF(parts); i++)
    if (str_contains(path, str_from(parts[i]))) return true;
  return false;
}

static Str bytes_of(Arena *arena, const void *address) {
  return str_copy(arena, (Str){(const char *)&address, sizeof address});
}

static CodeOrigin origin_of_file(MeaningWalk *self, CXFile file) {
  if (!file) return ORIGIN_SYSTEM;
  const CodeOrigin *known = map_get(&self->origins, (Str){(const char *)&file, sizeof file});
  if (known) return *known;
  Str path = path_resolve(self->arena, STR("/"), take_string(self->arena, clang.getFileName(file)));
  CodeOrigin *origin = ARENA_NEW(self->arena, CodeOrigin);
  *origin = unit_file(self->unit, path) || unit_holds(self->unit, path) ? ORIGIN_PROJECT
            : self->is_cuda || is_rocm_header(path)                     ? ORIGIN_TOOLKIT
                                                                        : ORIGIN_SYSTEM;
  map_put(self->arena, &self->origins, bytes_of(self->arena, file), origin);
  return *origin;
}

CodeOrigin origin_of(MeaningWalk *self, CXCursor declaration) {
  CXFile file;
  clang.getFileLocation(clang.getCursorLocation(declaration), &file, NULL, NULL, NULL);
  return origin_of_file(self, file);
}

/* The first word of a declaration's cursor is the declaration's address. */
bool is_first_visit(MeaningWalk *self, CXCursor declaration) {
  const void *address = declaration.data[0];
  return !map_get(&self->seen, (Str){(const char *)&address, sizeof address}) &&
         map_add(self->arena, &self->seen, bytes_of(self->arena, address));
}

void put_place(JsonWriter *out, const char *key, CXSourceLocation location) {
  begin_object(out, key);
  put_location(out, location, 0);
  end_object(out);
}

bool begin_fact(MeaningWalk *self, FactKind kind) {
  if (self->facts++ >= MOST_FACTS) return false;
  begin_object(self->out, NULL);
  put_int(self->out, "kind", kind);
  if (self->via) put_place(self->out, "via", *self->via);
  return true;
}

static bool is_instantiation(CXCursor declaration) {
  return !clang.Cursor_isNull(clang.getSpecializedCursorTemplate(declaration));
}

/* libclang's tree has only the templates, so their instantiations are found by their uses. */
static void follow(MeaningWalk *self, CXCursor declaration, CXSourceLocation use) {
  if (!is_instantiation(declaration) || self->queue.len == MOST_INSTANTIATIONS) return;
  CXCursor definition = clang.getCursorDefinition(declaration);
  enum CXCursorKind kind = clang.getCursorKind(definition);
  bool has_code = kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod ||
                  kind == CXCursor_Constructor || kind == CXCursor_ConversionFunction ||
                  kind == CXCursor_VarDecl;
  if (has_code && origin_of(self, definition) == ORIGIN_PROJECT && is_first_visit(self, definition))
    VEC_PUSH(self->arena, &self->queue, (Instantiation){definition, self->via ? *self->via : use});
}

typedef struct {
  MeaningWalk *walk;
  const Node *parent;
  int depth;
} Visit;

static enum CXChildVisitResult visit(CXCursor cursor, CXCursor parent, CXClientData data) {
  (void)parent;
  const Visit *outer = data;
  MeaningWalk *self = outer->walk;
  Node node = {cursor, clang.getCursorKind(cursor), outer->parent};
  if (node.kind == CXCursor_DeclRefExpr || node.kind == CXCursor_MemberRefExpr)
    follow(self, clang.getCursorReferenced(cursor), clang.getCursorLocation(cursor));
  /* No name refers to a constructor. */
  if (node.kind == CXCursor_CallExpr &&
      clang.getCursorKind(clang.getCursorReferenced(cursor)) == CXCursor_Constructor)
    follow(self, clang.getCursorReferenced(cursor), clang.getCursorLocation(cursor));
  note_call(self, &node);
  note_constant(self, &node);
  note_layout(self, &node);
  if (!self->is_cuda) note_enumerator(self, &node);
  if (outer->depth < DEEPEST)
    clang.visitChildren(cursor, visit, &(Visit){self, &node, outer->depth + 1});
  return CXChildVisit_Continue;
}

typedef struct {
  MeaningWalk *walk;
  VEC(CXCursor) instantiations;
} Roots;

static enum CXChildVisitResult visit_root(CXCursor cursor, CXCursor parent, CXClientData data) {
  Roots *roots = data;
  enum CXCursorKind kind = clang.getCursorKind(cursor);
  if (!clang.isDeclaration(kind) || origin_of(roots->walk, cursor) != ORIGIN_PROJECT)
    return CXChildVisit_Continue;
  if (kind == CXCursor_Namespace) return CXChildVisit_Recurse;
  bool is_record = kind == CXCursor_StructDecl || kind == CXCursor_ClassDecl ||
                   kind == CXCursor_ClassTemplatePartialSpecialization;
  if (!is_record && is_instantiation(cursor))
    VEC_PUSH(roots->walk->arena, &roots->instantiations, cursor);
  else
    visit(cursor, parent, &(Visit){roots->walk});
  return CXChildVisit_Continue;
}

static void visit_queue(MeaningWalk *self, size_t first) {
  for (size_t i = first; i < self->queue.len; i++) {
    Instantiation next = self->queue.items[i];
    self->via = &next.via;
    visit(next.definition, next.definition, &(Visit){self});
  }
  self->via = NULL;
}

static void put_skipped(MeaningWalk *self) {
  const Unit *unit = self->unit;
  /* The parse on top of a layer knows what was skipped in the layer's headers. */
  bool is_layer = is_layer_source(unit->path);
  CXSourceRangeList *skipped =
      is_layer ? clang.getSkippedRanges(unit->parsed, clang.getFile(unit->parsed, unit->path.ptr))
               : clang.getAllSkippedRanges(unit->parsed);
  Map starts = {0}; /* each layer repeats the ranges of the one below it */
  for (unsigned i = 0; i < skipped->count; i++) {
    CXFile file;
    unsigned start;
    clang.getFileLocation(clang.getRangeStart(skipped->ranges[i]), &file, NULL, NULL, &start);
    if ((!is_layer && origin_of_file(self, file) != ORIGIN_PROJECT) ||
        !map_add(self->arena, &starts, str_format(self->arena, "%p %u", file, start)) ||
        !begin_fact(self, FACT_SKIPPED))
      continue;
    put_extent(self->out, skipped->ranges[i]);
    end_object(self->out);
  }
  clang.disposeSourceRangeList(skipped);
}

void put_meaning(Arena *arena, const Unit *unit, bool is_cuda, JsonWriter *out) {
  MeaningWalk self = {arena, unit, out, is_cuda};
  begin_array(out, "meaning");
  put_skipped(&self);

  Roots roots = {&self};
  clang.visitChildren(clang.getTranslationUnitCursor(unit->parsed), visit_root, &roots);
  visit_queue(&self, 0);
  /* Those that are left were instantiated explicitly, or by a header of the toolkit. */
  size_t done = self.queue.len;
  VEC_EACH (const CXCursor, root, &roots.instantiations)
    follow(&self, *root, clang.getCursorLocation(*root));
  visit_queue(&self, done);
  end_array(out);
}
