#include "mappings/table.h"

#include "base/path.h"

MappingTable *mapping_table_new(Arena *arena) {
  MappingTable *self = ARENA_NEW(arena, MappingTable);
  self->arena = arena;
  return self;
}

static MappingKind guess_kind(Str name) {
  if (str_starts_with(name, STR("-l"))) return MAPPING_LINK;
  if (str_find_char(name, '/') != STR_NPOS || str_in(path_extension(name), "h hh hpp hxx cuh inl"))
    return MAPPING_HEADER;
  return str_find_char(name, '.') == STR_NPOS ? MAPPING_FUNCTION : MAPPING_FIELD;
}

/* Two columns make a table, so the rest comes from the built-in row or from the name. */
static void complete(SheetRow *own) {
  Mapping *row = &own->mapping, builtin;
  bool overrides = mapping_find(NULL, row->cuda, &builtin);
  if (!own->has_kind) row->kind = overrides ? builtin.kind : guess_kind(row->cuda);
  if (!row->library.len) row->library = overrides ? builtin.library : STR("CUDA");
  if (!row->hip_library.len) row->hip_library = overrides ? builtin.hip_library : STR("HIP");
  if (!row->source.len) row->source = STR("project");
  if (overrides && !row->cuda_signature.len) row->cuda_signature = builtin.cuda_signature;
  if (overrides && str_eq(row->hip, builtin.hip)) {
    if (!row->header.len) row->header = builtin.header;
    if (!row->hip_signature.len) row->hip_signature = builtin.hip_signature;
    if (!row->mismatch.len && row->fit == builtin.fit) row->mismatch = builtin.mismatch;
    if (!row->macro.len) {
      row->macro = builtin.macro;
      row->macro_until = builtin.macro_until;
    }
  }
  if (!row->note.len && (!row->hip.len || row->fit != FIT_EXACT))
    row->note = STR("The project's own table says so.");
}

MappingProblemVec mapping_table_add_tsv(MappingTable *self, Str text) {
  Sheet sheet = sheet_read(self->arena, str_copy(self->arena, text));
  OwnRows *own = NULL;
  VEC_EACH (SheetRow, row, &sheet.rows) {
    complete(row);
    if (own && row->is_fallback) {
      own->count++;
      continue;
    }
    own = ARENA_NEW(self->arena, OwnRows);
    *own = (OwnRows){row, 1};
    void **slot = map_slot(self->arena, &self->own, row->mapping.cuda);
    if (!*slot) VEC_PUSH(self->arena, &self->names, row->mapping.cuda);
    *slot = own;
  }
  return sheet.problems;
}

void mapping_table_exempt(MappingTable *self, Str name) {
  name = str_copy(self->arena, name);
  if (str_ends_with(name, STR("*")))
    VEC_PUSH(self->arena, &self->exempt_prefixes, str_slice(name, 0, name.len - 1));
  else
    map_add(self->arena, &self->exempt, name);
}

bool mapping_is_exempt(const MappingTable *table, Str name) {
  if (!table) return false;
  VEC_EACH (const Str, prefix, &table->exempt_prefixes)
    if (str_starts_with(name, *prefix)) return true;
  return table->exempt.len && map_get(&table->exempt, name);
}

void mapping_table_prefer_roc(MappingTable *self) { self->prefers_roc = true; }
