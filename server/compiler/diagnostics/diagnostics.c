#include "compiler/diagnostics/diagnostics.h"

#include "base/path.h"
#include "protocol/json_read.h"

#define EACH_ITEM(item, object, key)                                                               \
  for (size_t index = 0; ((item) = json_array_get(json_object_get(object, key), index)); index++)

SourcePlace source_place_read(Arena *arena, const json_t *value) {
  return (SourcePlace){json_member_text(arena, value, "file"),
                       {json_member_number(value, "start"), json_member_number(value, "end")},
                       json_member_number(value, "line"),
                       json_member_text(arena, value, "macroFile"),
                       json_member_number(value, "macroOffset")};
}

static CompilerMessage read_compiler_message(Arena *arena, const json_t *value) {
  CompilerMessage message = {json_member_text(arena, value, "message"),
                             json_member_text(arena, value, "word"),
                             source_place_read(arena, value)};
  message.classification = classify_message(message.text);
  const json_t *edit;
  EACH_ITEM (edit, value, "edits")
    VEC_PUSH(arena, &message.edits,
             (FixIt){source_place_read(arena, edit), json_member_text(arena, edit, "text")});
  return message;
}

static Diagnostic read_diagnostic(Arena *arena, const json_t *value) {
  Diagnostic self = {read_compiler_message(arena, value),
                     json_is_true(json_object_get(value, "isError")),
                     json_member_text(arena, value, "option")};
  self.declared_type = json_member_text(arena, value, "declaredType");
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
