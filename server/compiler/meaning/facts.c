#include "compiler/meaning/facts.h"

#include "base/strbuf.h"
#include "protocol/json_read.h"
#include "syntax/query.h"

typedef struct {
  const UnitFiles *unit;
  Facts facts;
} Reader;

static SourceToken token_at(const Reader *self, Str path, uint32_t offset) {
  const SourceFile *found = path.len ? unit_files_find(self->unit, path) : NULL;
  if (!found) return (SourceToken){0};
  const PortedFile *file = found->ported_file;
  const Source *source = ported_file_source(file);
  TokenId id = self->facts.is_ported     ? ported_file_origin_of(file, offset)
               : offset < file->text.len ? source_token_at(source, offset)
                                         : 0;
  return id ? (SourceToken){file, source, id} : (SourceToken){0};
}

static SourceToken written_at(const Reader *self, const json_t *place) {
  return token_at(self, json_str(json_object_get(place, "file")),
                  json_member_number(place, "start"));
}

static SourceToken spelled_at(const Reader *self, const json_t *place) {
  Str macro_file = json_str(json_object_get(place, "macroFile"));
  return unit_files_find(self->unit, macro_file)
             ? token_at(self, macro_file, json_member_number(place, "macroOffset"))
             : written_at(self, place);
}

/* Of an expression in a macro's body, Clang tells only where it begins. */
static Span span_at(const Reader *self, const json_t *place) {
  SourceToken first = spelled_at(self, place);
  if (!first.id) return (Span){0};
  if (json_object_get(place, "macroFile"))
    return token_in_directive(first.source, first.id)
               ? (Span){first.id, postfix_end(first.source, first.id)}
               : (Span){0};
  SourceToken last = token_at(self, json_str(json_object_get(place, "file")),
                              json_member_number(place, "end") - 1);
  bool is_whole = last.id >= first.id &&
                  first.source->tokens[first.id].parent == first.source->tokens[last.id].parent;
  return is_whole ? (Span){first.id, last.id + 1} : (Span){0};
}

static Str key_of(Arena *arena, const Fact *fact) {
  StrBuf key = {arena};
  strbuf_add_number(&key, fact->kind);
  const SourceToken *tokens[] = {&fact->at, &fact->spelled, &fact->via};
  for (size_t i = 0; i < COUNT_OF(tokens); i++)
    strbuf_format(&key, " %s:%u", tokens[i]->id ? tokens[i]->file->path.ptr : "", tokens[i]->id);
  return strbuf_str(&key);
}

static void read_fact(Reader *self, const json_t *item, FactKind kind) {
  Arena *arena = self->unit->arena;
  const json_t *via = json_object_get(item, "via"), *own = json_object_get(item, "own");
  Fact fact = {kind, written_at(self, item), spelled_at(self, item), written_at(self, via)};
  if (!fact.at.id || !fact.spelled.id || (via && !fact.via.id)) return;
  fact.key = key_of(arena, &fact);
  fact.span = span_at(self, item);
  const json_t *operand = json_object_get(item, "operand");
  if (spelled_at(self, operand).file == fact.spelled.file) fact.operand = span_at(self, operand);
  fact.name = json_member_text(arena, item, "name");
  fact.text = json_member_text(arena, item, "text");
  fact.own = written_at(self, own);
  fact.is_added = own && !fact.own.id;
  fact.form = json_member_text(arena, item, "form");
  fact.arguments = json_member_text(arena, item, "arguments");
  fact.observed = json_str(json_object_get(item, "observed")).ptr[0];
  fact.is_flag = json_is_true(json_object_get(item, "isFlag"));
  fact.is_integer = json_is_true(json_object_get(item, "isInteger"));
  fact.size = json_member_number(item, "size");
  VEC_PUSH(arena, &self->facts.all, fact);
}

static void note_read(Reader *self, Str path) {
  const SourceFile *file = unit_files_find(self->unit, path);
  if (!file) return;
  void **slot = map_slot(self->unit->arena, &self->facts.skipped, file->ported_file->path);
  if (!*slot) *slot = ARENA_NEW(self->unit->arena, RangeVec);
}

static void read_skipped(Reader *self, const json_t *item) {
  const SourceFile *file = unit_files_find(self->unit, json_str(json_object_get(item, "file")));
  RangeVec *skipped = file ? map_get(&self->facts.skipped, file->ported_file->path) : NULL;
  if (skipped)
    VEC_PUSH(self->unit->arena, skipped,
             (Range){json_member_number(item, "start"), json_member_number(item, "end")});
}

Facts facts_read(const UnitFiles *unit, const json_t *answer, const Parse *parse, bool is_ported) {
  Reader self = {unit, {is_ported}};
  note_read(&self, unit->main->ported_file->path);
  VEC_EACH (const Inclusion, inclusion, &parse->inclusions) note_read(&self, inclusion->header);
  const json_t *list = json_object_get(answer, "meaning");
  for (size_t i = 0; i < json_array_size(list); i++) {
    uint32_t kind = json_member_number(json_array_get(list, i), "kind");
    if (kind == FACT_SKIPPED)
      read_skipped(&self, json_array_get(list, i));
    else if (kind < FACT_KIND_COUNT)
      read_fact(&self, json_array_get(list, i), kind);
  }
  VEC_EACH (const Fact, fact, &self.facts.all) {
    void **slot = map_slot(unit->arena, &self.facts.by_key, fact->key);
    if (!*slot) *slot = ARENA_NEW(unit->arena, FactVec);
    VEC_PUSH(unit->arena, (FactVec *)*slot, *fact);
  }
  return self.facts;
}

static bool say_the_same(const FactVec *facts) {
  const Fact *first = facts->items;
  VEC_EACH (const Fact, each, facts)
    if (!str_eq(each->form, first->form) || !str_eq(each->text, first->text) ||
        each->own.id != first->own.id || each->observed != first->observed ||
        each->size != first->size)
      return false;
  return true;
}

const Fact *facts_counterpart(const Facts *self, const Fact *fact, const Facts *other) {
  const FactVec *ours = map_get(&self->by_key, fact->key);
  const FactVec *theirs = map_get(&other->by_key, fact->key);
  return theirs && say_the_same(ours) && say_the_same(theirs) ? theirs->items : NULL;
}

bool facts_took_branch(const Facts *self, const PortedFile *file, uint32_t branch) {
  /* Clang's range takes in the line end of the directive that ends it. */
  enum { LINE_END = 2 };
  const RangeVec *skipped = map_get(&self->skipped, file->path);
  if (!skipped) return false;
  uint32_t start = ported_file_source(file)->branches.items[branch].range.start;
  if (self->is_ported) start = position_to_ported(&file->map, start);
  VEC_EACH (const Range, range, skipped)
    if (branch && range->start < start && start + LINE_END < range->end) return false;
  return true;
}
