#include "compiler/worker/prefix.h"

#include "base/path.h"

#define EACH_PIECE(piece, unit, count)                                                             \
  for (size_t index = 0; index < (count); index++)                                                 \
    VEC_EACH (const PrefixPiece, piece, &(unit)->layers.items[index].pieces)

void prefix_read(Unit *unit, const json_t *params) {
  Arena *arena = &unit->arena;
  const json_t *layers = json_object_get(params, "layers");
  for (size_t i = 0; i < json_array_size(layers); i++) {
    const json_t *sent = json_array_get(layers, i), *pieces = json_object_get(sent, "pieces");
    PrecompiledLayer layer = {json_member_text(arena, sent, "text"),
                              json_member_text(arena, sent, "folder"),
                              json_is_true(json_object_get(sent, "readsProject"))};
    for (size_t j = 0; j < json_array_size(pieces); j++) {
      const json_t *piece = json_array_get(pieces, j);
      VEC_PUSH(arena, &layer.pieces,
               (PrefixPiece){json_member_text(arena, piece, "path"),
                             {json_member_number(piece, "start"), json_member_number(piece, "end")},
                             json_member_number(piece, "line")});
    }
    VEC_PUSH(arena, &unit->layers, layer);
  }
}

bool prefix_takes_from(const Unit *unit, uint64_t state) {
  EACH_PIECE (piece, unit, unit->layers.len)
    if (unit_state(unit, piece->path) == state) return true;
  return false;
}

struct CXUnsavedFile *prefix_blanked_files(Arena *arena, const Unit *unit) {
  VEC(struct CXUnsavedFile) files = {0};
  for (unsigned i = 0; i < unit->file_count; i++) {
    struct CXUnsavedFile file = unit->files[i];
    char *text = NULL;
    EACH_PIECE (piece, unit, unit->layers_in_use) {
      if (!str_is(piece->path, file.Filename)) continue;
      if (!text) text = (char *)str_copy(arena, (Str){file.Contents, file.Length}).ptr;
      for (size_t at = piece->range.start; at < piece->range.end && at < file.Length; at++)
        if (!is_line_end(text[at])) text[at] = ' ';
    }
    if (text) file.Contents = text;
    VEC_PUSH(arena, &files, file);
  }
  return files.items;
}

typedef struct {
  CXFile file;
  unsigned count;
} Readings;

static void count_reading(CXFile file, CXSourceLocation *stack, unsigned depth, void *context) {
  (void)stack, (void)depth;
  Readings *readings = context;
  readings->count += clang.File_isEqual(file, readings->file) != 0;
}

static bool is_skipped(const Unit *unit, CXFile file, uint32_t offset) {
  CXSourceRangeList *skipped = clang.getSkippedRanges(unit->parsed, file);
  bool found = false;
  for (unsigned i = 0; i < skipped->count; i++) {
    unsigned start, end;
    clang.getFileLocation(clang.getRangeStart(skipped->ranges[i]), NULL, NULL, NULL, &start);
    clang.getFileLocation(clang.getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL, &end);
    found |= start <= offset && offset < end;
  }
  clang.disposeSourceRangeList(skipped);
  return found;
}

bool prefix_was_reached(const Unit *unit) {
  Str checked = STR("");
  EACH_PIECE (piece, unit, unit->layers_in_use) {
    if (str_eq(piece->path, checked)) continue;
    checked = piece->path;
    Readings readings = {clang.getFile(unit->parsed, piece->path.ptr)};
    clang.getInclusions(unit->parsed, count_reading, &readings);
    if (readings.count != 1 || is_skipped(unit, readings.file, piece->range.start)) return false;
  }
  return true;
}

/* The piece that holds an offset of the layer's text, and how far into the piece that is. */
static const PrefixPiece *piece_at(const PrecompiledLayer *layer, uint32_t *offset) {
  VEC_EACH (const PrefixPiece, piece, &layer->pieces) {
    uint32_t len = piece->range.end - piece->range.start;
    if (*offset <= len) return piece;
    *offset -= len + 1;
  }
  return NULL;
}

static void set_number(json_t *object, const char *key, uint32_t number) {
  json_object_set_new(object, key, json_integer(number));
}

/* If the members `file_key` and `offset_key` name a place in a layer, moves it to its piece. */
static void move_place(const Unit *unit, json_t *place, const char *file_key,
                       const char *offset_key) {
  for (size_t i = 0; i < unit->layers_in_use; i++) {
    const PrecompiledLayer *layer = &unit->layers.items[i];
    if (!str_eq(json_str(json_object_get(place, file_key)), layer->source)) continue;
    uint32_t start = json_member_number(place, offset_key), within = start;
    const PrefixPiece *piece = piece_at(layer, &within);
    if (!piece) return;
    json_object_set_new(place, file_key, json_stringn_nocheck(piece->path.ptr, piece->path.len));
    set_number(place, offset_key, piece->range.start + within);
    if (strcmp(offset_key, "start") != 0) return;
    uint32_t line = piece->line;
    for (uint32_t at = start - within; at < start; at++) line += layer->text.ptr[at] == '\n';
    set_number(place, "line", line);
    set_number(place, "end",
               piece->range.start + within + json_member_number(place, "end") - start);
  }
}

static void move_places(const Unit *unit, json_t *value) {
  if (json_is_object(value)) {
    move_place(unit, value, "file", "start");
    move_place(unit, value, "macroFile", "macroOffset");
  }
  for (size_t i = 0; i < json_array_size(value); i++) move_places(unit, json_array_get(value, i));
  for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
    move_places(unit, json_object_iter_value(at));
}

/* Puts the items of each list of `earlier` before those of the same list of `answer`. */
static void prepend_lists(json_t *answer, json_t *earlier) {
  for (void *at = json_object_iter(earlier); at; at = json_object_iter_next(earlier, at)) {
    json_t *list = json_object_iter_value(at);
    const char *key = json_object_iter_key(at);
    if (json_array_extend(list, json_object_get(answer, key)) == 0)
      json_object_set(answer, key, list);
  }
}

Str prefix_complete_answer(Arena *arena, const Unit *unit, Str answer) {
  /* A preamble makes libclang list the headers of the layers by itself. */
  if (unit->is_kept || unit->layers_in_use == 0) return answer;
  json_error_t error;
  json_t *whole = json_parse_message(answer, &error);
  if (!whole) return answer;
  for (size_t i = unit->layers_in_use; i-- > 0;) {
    json_t *earlier = json_parse_message(unit->layers.items[i].answer, &error);
    prepend_lists(whole, earlier);
    json_decref(earlier);
  }
  move_places(unit, whole);
  json_t *skipped = json_object_get(whole, "skipped");
  for (size_t i = json_array_size(skipped); i-- > 0;)
    if (!str_eq(json_str(json_at(json_array_get(skipped, i), "file")), unit->path))
      json_array_remove(skipped, i);
  JsonWriter out = {{arena}};
  put_value(&out, NULL, whole);
  json_decref(whole);
  return json_written(&out);
}
