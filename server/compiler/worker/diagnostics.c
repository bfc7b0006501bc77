#include "compiler/diagnostics/classify.h"
#include "compiler/meaning/fact_kinds.h"
#include "compiler/worker/answers.h"

/* Clang limits its errors but not its warnings, and an answer has a limit too. */
enum { MOST_NOTES = 24, MOST_WARNINGS = 1000 };

/* The name at a place in a file, before any macro replaces it. */
static Str word_at(const Unit *unit, CXSourceLocation location) {
  CXFile file;
  unsigned start;
  size_t size = 0;
  clang.getFileLocation(location, &file, NULL, NULL, &start);
  const char *text = file ? clang.getFileContents(unit->parsed, file, &size) : NULL;
  size_t end = start;
  while (text && end < size && is_word_char(text[end])) end++;
  return str_slice((Str){text, size}, start, end);
}

static void put_message(Arena *arena, const Unit *unit, JsonWriter *out, CXDiagnostic diagnostic) {
  CXSourceLocation location = clang.getDiagnosticLocation(diagnostic);
  Str word = word_at(unit, location);
  put_string(out, "message", take_string(arena, clang.getDiagnosticSpelling(diagnostic)));
  put_string(out, "word", word);
  put_location(out, location, word.len);

  begin_array(out, "edits");
  for (unsigned i = 0; i < clang.getDiagnosticNumFixIts(diagnostic); i++) {
    CXSourceRange range;
    Str text = take_string(arena, clang.getDiagnosticFixIt(diagnostic, i, &range));
    begin_object(out, NULL);
    put_extent(out, range);
    put_string(out, "text", text);
    end_object(out);
  }
  end_array(out);
}

static void put_notes(Arena *arena, const Unit *unit, JsonWriter *out, CXDiagnostic diagnostic) {
  CXDiagnosticSet notes = clang.getChildDiagnostics(diagnostic);
  begin_array(out, "notes");
  for (unsigned i = 0, kept = 0; i < clang.getNumDiagnosticsInSet(notes) && kept < MOST_NOTES;
       i++) {
    CXDiagnostic note = clang.getDiagnosticInSet(notes, i);
    Str message = take_string(arena, clang.getDiagnosticSpelling(note));
    if (classify_message(message).kind != MESSAGE_INCLUDED_FROM) {
      begin_object(out, NULL);
      put_message(arena, unit, out, note);
      end_object(out);
      kept++;
    }
    clang.disposeDiagnostic(note);
  }
  end_array(out);
}

/* For the one error that names no type although its repair needs one. */
static void put_declared_type(Arena *arena, const Unit *unit, JsonWriter *out,
                              CXDiagnostic diagnostic) {
  Str message = take_string(arena, clang.getDiagnosticSpelling(diagnostic));
  if (classify_message(message).kind != MESSAGE_EXPLICIT_CONSTRUCTOR) return;
  CXCursor cursor = clang.getCursor(unit->parsed, clang.getDiagnosticLocation(diagnostic));
  if (!clang.isDeclaration(clang.getCursorKind(cursor))) return;
  CXType type = clang.getCanonicalType(clang.getCursorType(cursor));
  put_string(out, "declaredType", take_string(arena, clang.getTypeSpelling(type)));
}

static void put_diagnostic(Arena *arena, const Unit *unit, JsonWriter *out,
                           CXDiagnostic diagnostic) {
  bool is_error = clang.getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
  Str option = take_string(arena, clang.getDiagnosticOption(diagnostic, NULL));
  begin_object(out, NULL);
  put_bool(out, "isError", is_error);
  put_string(out, "option", option);
  put_message(arena, unit, out, diagnostic);
  begin_array(out, "ranges");
  for (unsigned i = 0; i < clang.getDiagnosticNumRanges(diagnostic); i++) {
    begin_object(out, NULL);
    put_extent(out, clang.getDiagnosticRange(diagnostic, i));
    end_object(out);
  }
  end_array(out);
  put_notes(arena, unit, out, diagnostic);
  put_declared_type(arena, unit, out, diagnostic);
  end_object(out);
}

static void put_inclusion(CXFile file, CXSourceLocation *stack, unsigned depth, void *context) {
  JsonWriter *out = context;
  if (depth == 0) return;
  begin_object(out, NULL);
  put_string_verbatim(out, "header", take_string(out->text.arena, clang.getFileName(file)));
  put_location(out, stack[0], 0);
  end_object(out);
}

void answer_diagnostics(Arena *arena, Unit *unit, const json_t *question, JsonWriter *out) {
  if (json_is_true(json_object_get(question, "assembly"))) put_gpu_assembly(arena, unit, out);
  Str side = json_str(json_object_get(question, "meaning"));
  if (side.len) put_meaning(arena, unit, str_is(side, SIDE_CUDA), out);
  begin_array(out, "diagnostics");
  for (unsigned i = 0, warnings = 0, count = clang.getNumDiagnostics(unit->parsed); i < count;
       i++) {
    CXDiagnostic diagnostic = clang.getDiagnostic(unit->parsed, i);
    enum CXDiagnosticSeverity severity = clang.getDiagnosticSeverity(diagnostic);
    if (severity > CXDiagnostic_Warning ||
        (severity == CXDiagnostic_Warning && ++warnings <= MOST_WARNINGS))
      put_diagnostic(arena, unit, out, diagnostic);
    clang.disposeDiagnostic(diagnostic);
  }
  end_array(out);

  begin_array(out, "includes");
  clang.getInclusions(unit->parsed, put_inclusion, out);
  end_array(out);

  CXSourceRangeList *skipped =
      clang.getSkippedRanges(unit->parsed, clang.getFile(unit->parsed, unit->path.ptr));
  begin_array(out, "skipped");
  for (unsigned i = 0; i < skipped->count; i++) {
    begin_object(out, NULL);
    put_extent(out, skipped->ranges[i]);
    end_object(out);
  }
  end_array(out);
  clang.disposeSourceRangeList(skipped);
}
