#include "model/lookup.h"

static void add_declarations(FileModel *file, VisibleVec *seen, const Included *included, Str name,
                             uint32_t hash) {
  for (const Declared *declared = map_get_hashed(&included->summary->declarations, name, hash);
       declared; declared = declared->next)
    VEC_PUSH(file->arena, seen,
             (Visible){declared, included->summary == file->summary,
                       declared->is_conditional || included->is_conditional});
}

/* The key in FileModel.visible_by_name, which no name has, of a Map of all that is visible. */
#define MERGED " merged"

static void merge_declarations(FileModel *file, Map *merged, const Included *included) {
  VEC_EACH (const MapEntry, entry, &included->summary->declarations) {
    void **slot = map_slot(file->arena, merged, entry->key);
    if (!*slot) *slot = ARENA_NEW(file->arena, VisibleVec);
    add_declarations(file, *slot, included, entry->key, str_hash(entry->key));
  }
}

/* Made once asking every header for each name has cost more than it will; NULL until then. */
static const Map *merged_declarations(FileModel *file, Str name) {
  enum { FEW = 64, COST_IN_PROBES = 16 };
  size_t names = file->visible_by_name.len, headers = file->included.len, declarations = 0;
  if (headers < FEW || names < FEW) return NULL;
  Map *merged = map_get(&file->visible_by_name, STR(MERGED));
  if (merged || names % FEW || map_get(&file->visible_by_name, name)) return merged;
  VEC_EACH (const Included, included, &file->included)
    declarations += included->summary->declarations.len;
  if (names * headers < declarations * COST_IN_PROBES) return NULL;

  merged = ARENA_NEW(file->arena, Map);
  merge_declarations(file, merged, &(Included){file->summary});
  VEC_EACH (const Included, included, &file->included) merge_declarations(file, merged, included);
  map_put(file->arena, &file->visible_by_name, STR(MERGED), merged);
  return merged;
}

VisibleVec lookup_declared(FileModel *file, Str name) {
  const Map *merged = merged_declarations(file, name);
  if (merged) {
    const VisibleVec *all = map_get(merged, name);
    return all ? *all : (VisibleVec){0};
  }
  void **slot = map_slot(file->arena, &file->visible_by_name, name);
  if (*slot) return *(VisibleVec *)*slot;
  VisibleVec *seen = *slot = ARENA_NEW(file->arena, VisibleVec);
  uint32_t hash = str_hash(name);
  add_declarations(file, seen, &(Included){file->summary}, name, hash);
  VEC_EACH (const Included, included, &file->included)
    add_declarations(file, seen, included, name, hash);
  return *seen;
}

static bool is_macro(const Declared *declared) {
  return declared->kind == DECLARED_IN_SCOPE && declared->declares == DECLARES_MACRO;
}

const Declared *macro_named(FileModel *file, Str name) {
  const Declared *found = NULL;
  VisibleVec declarations = lookup_declared(file, name);
  VEC_EACH (const Visible, seen, &declarations) {
    if (!is_macro(seen->declared)) continue;
    if (found && !str_eq(found->value, seen->declared->value)) return NULL;
    found = seen->declared;
  }
  return found;
}

static Str cut_word(Str *text) {
  size_t start = 0;
  while (start < text->len && !is_word_char(text->ptr[start])) start++;
  size_t end = start;
  while (end < text->len && is_word_char(text->ptr[end])) end++;
  Str word = str_slice(*text, start, end);
  *text = str_skip(*text, end);
  return word;
}

static bool mentions(FileModel *file, Str name, const char *words, Map *visited, int depth) {
  VisibleVec declarations = lookup_declared(file, name);
  if (declarations.len == 0 || depth == DEEPEST_EXPANSION || !map_add(file->arena, visited, name))
    return false;
  VEC_EACH (const Visible, seen, &declarations) {
    if (!is_macro(seen->declared)) continue;
    Str body = seen->declared->value;
    for (Str word; (word = cut_word(&body)).len;)
      if (str_in(word, words) || mentions(file, word, words, visited, depth + 1)) return true;
  }
  return false;
}

bool macro_mentions(FileModel *file, Str name, const char *words) {
  Map visited = {0};
  return mentions(file, name, words, &visited, 0);
}

bool uses_namespace(const FileModel *file, Str name) {
  VEC_EACH (const Included, included, &file->included)
    if (strvec_contains(&included->summary->used_namespaces, name)) return true;
  return strvec_contains(&file->summary->used_namespaces, name);
}
