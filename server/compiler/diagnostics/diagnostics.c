#include "compiler/diagnostics/diagnostics.h"

#include "base/path.h"
#include "protocol/json_read.h"

#define EACH_ITEM(item, object, key)                                                               \
  for (size_t index = 0; ((item) = json_array_get(json_object_get(object, key), index)); index++)

static Str text_at(Arena *arena, const json_t *object, const char *key) {
  return str_copy(arena, json_str(json_object_get(object, key)));
}

static uint32_t number_at(const json_t *object, const char *key) {
  return (uint32_t)json_integer_value(json_object_get(object, key));
}

SourcePlace source_place_read(Arena *arena, const json_t *value) {
  return (SourcePlace){text_at(arena, value, "file"),
                       {number_at(value, "start"), number_at(value, "end")},
                       number_at(value, "line"),
                       text_at(arena, value, "macroFile"),
                       number_at(value, "macroOffset")};
}

static CompilerMessage read_compiler_message(Arena *arena, const json_t *value) {
  CompilerMessage message = {text_at(arena, value, "message"), text_at(arena, value, "word"),
                             source_place_read(arena, value)};
  message.classification = classify_message(message.text);
  const json_t *edit;
  EACH_ITEM (edit, value, "edits")
    VEC_PUSH(arena, &message.edits,
             (FixIt){source_place_read(arena, edit), text_at(arena, edit, "text")});
  return message;
}

static Diagnostic read_diagnostic(Arena *arena, const json_t *value) {
  Diagnostic self = {read_compiler_message(arena, value),
                     json_is_true(json_object_get(value, "isError")),
                     text_at(arena, value, "option")};
  self.declared_type = text_at(arena, value, "declaredType");
  const json_t *item;
  EACH_ITEM (item, value, "ranges") VEC_PUSH(arena, &self.ranges, source_place_read(arena, item));
  EACH_ITEM (item, value, "notes") VEC_PUSH(arena, &self.notes, read_compiler_message(arena, item));
  return self;
}

Parse parse_read(Arena *arena, const json_t *answer) {
  Parse self = {0};
  const json_t *item;
  EACH_ITEM (item, answer, "diagnostics") {
    VEC_PUSH(arena, &self.diagnostics, read_diagnostic(arena, item));
    self.has_errors |= VEC_LAST(&self.diagnostics)->is_error;
  }
  EACH_ITEM (item, answer, "includes")
    VEC_PUSH(arena, &self.inclusions,
             (Inclusion){path_resolve(arena, STR("/"), json_str(json_object_get(item, "header"))),
                         source_place_read(arena, item)});
  EACH_ITEM (item, answer, "skipped")
    VEC_PUSH(arena, &self.skipped, source_place_read(arena, item).range);
  return self;
}

const Inclusion *parse_inclusion_of(const Parse *self, Str header) {
  VEC_EACH (const Inclusion, inclusion, &self->inclusions)
    if (str_eq(inclusion->header, header)) return inclusion;
  return NULL;
}
