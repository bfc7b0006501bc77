#include "mappings/mappings.h"

#include "mappings/installed.h"
#include "mappings/releases.h"

bool mapping_removal_is_announced(const Mapping *row) {
  return row->absent_from > ROCM_NEWEST_CONFIRMED &&
         !str_in(row->source, "project " SOURCE_INSTALLED);
}

Availability mapping_availability(const Mapping *row, RocmTarget target) {
  if (!row->hip.len) return AVAILABLE_NEVER;
  if (row->absent_until && target.version <= row->absent_until) return AVAILABLE_LATER;
  /* A mere announcement must not cost every user of today's releases the name. */
  if (row->absent_from && (target.version >= row->absent_from ||
                           (target.and_later && !mapping_removal_is_announced(row))))
    return AVAILABLE_EARLIER;
  if (target.version < row->first_seen) return AVAILABILITY_UNCONFIRMED;
  if (row->absent_from && row->last_seen && target.version > row->last_seen)
    return AVAILABILITY_UNCONFIRMED;
  return AVAILABLE;
}

static const PackedRow *find_packed(Str name) {
  uint32_t hash = str_hash(name);
  for (uint32_t at = hash & packed_slot_mask; packed_slots[at]; at = (at + 1) & packed_slot_mask) {
    if ((packed_slots[at] ^ hash) & ~(uint32_t)PACKED_INDEX_MASK) continue;
    const PackedRow *row = &packed_rows[(packed_slots[at] & PACKED_INDEX_MASK) - 1];
    if (str_eq(packed_text(row->cuda), name)) return row;
  }
  return NULL;
}

static SheetRow unpack(const PackedRow *row) {
  const PackedLibrary *library = &packed_libraries[row->library];
  Mapping mapping = {
      .cuda = packed_text(row->cuda),
      .hip = packed_text(row->hip),
      .roc = packed_text(row->roc),
      .kind = (MappingKind)row->kind,
      .fit = (MappingFit)row->fit,
      .library = packed_text(library->name),
      .hip_library = packed_text(library->hip_name),
      .header = packed_text(row->header),
      .cuda_signature = packed_text(row->cuda_signature),
      .hip_signature = packed_text(row->hip_signature),
      .note = packed_text(row->note),
      .macro = packed_text(row->macro),
      .macro_until = row->macro_until,
      .absent_until = row->absent_until,
      .first_seen = row->first_seen,
      .last_seen = row->last_seen,
      .absent_from = row->absent_from,
      .hip_deprecated = row->hip_deprecated,
      .cuda_deprecated = row->cuda_deprecated,
      .cuda_removed = row->cuda_removed,
      .verified = row->verified,
      .source = packed_text(row->source),
      .mismatch = packed_text(row->mismatch),
  };
  RocForm roc = {packed_text(library->roc_name), packed_text(library->roc_header),
                 packed_text(row->roc_signature), (MappingFit)row->roc_fit, row->roc_first_seen};
  return (SheetRow){mapping, roc};
}

static Mapping roc_form(const SheetRow *source) {
  const Mapping *usual = &source->mapping;
  Mapping row = {.cuda = usual->cuda,
                 .hip = usual->roc,
                 .roc = usual->roc,
                 .kind = usual->kind,
                 .fit = source->roc.fit,
                 .library = usual->library,
                 .hip_library = source->roc.library.len ? source->roc.library : usual->hip_library,
                 .cuda_signature = usual->cuda_signature,
                 .hip_signature = source->roc.signature,
                 .first_seen = source->roc.first_seen,
                 .cuda_deprecated = usual->cuda_deprecated,
                 .cuda_removed = usual->cuda_removed,
                 .source = usual->verified ? STR("headers") : usual->source};
  if (row.kind != MAPPING_HEADER && row.kind != MAPPING_LINK) row.header = source->roc.header;
  if (row.fit != FIT_EXACT)
    row.note = STR("The roc* form takes other arguments or types: compare the declarations.");
  if (row.fit == FIT_EXACT && usual->fit == FIT_BEHAVIOUR) { /* the hip* library only forwards */
    row.fit = usual->fit;
    row.note = usual->note;
  }
  return row;
}

/* The row as this project sees it. */
static Mapping view(const MappingTable *table, const SheetRow *source) {
  Mapping row = source->mapping;
  if (!table || !table->prefers_roc) return row;
  if (row.roc.len && (source->roc.library.len || !row.source.len || str_is(row.source, "project")))
    return roc_form(source);
  if (source->roc.library.len && row.hip.len && row.kind != MAPPING_HEADER &&
      row.kind != MAPPING_LINK) {
    row.fit = FIT_OTHER_API;
    row.note = STR("The roc* library has no equivalent. This name is from the hip* library, whose "
                   "types and enumerators do not mix with the roc* ones.");
  }
  return row;
}

/* The row of `name` (`choice` 0) or one of its fallbacks. */
static bool find_choice(const MappingTable *table, Str name, size_t choice, Mapping *row) {
  const OwnRows *own = table && table->own.len ? map_get(&table->own, name) : NULL;
  const PackedRow *packed = own ? NULL : find_packed(name);
  if ((!own && !packed) || mapping_is_exempt(table, name)) return false;
  if (own) {
    if (choice >= own->count) return false;
    *row = view(table, &own->rows[choice]);
    return true;
  }
  packed += choice;
  if (choice && (packed >= packed_rows + packed_row_count || !packed->is_fallback)) return false;
  SheetRow source = unpack(packed);
  if (table && table->installed) installed_correct(table->installed, packed, &source.mapping);
  *row = table && table->prefers_roc ? view(table, &source) : source.mapping;
  return true;
}

bool mapping_find(const MappingTable *table, Str cuda_name, Mapping *row) {
  return find_choice(table, cuda_name, 0, row);
}

bool mapping_table_has_rows(const MappingTable *table) { return table && table->own.len; }

bool mapping_may_have(const MappingTable *table, Str cuda_name) {
  uint32_t prefix = packed_prefix(cuda_name);
  return (packed_prefixes[prefix / 8] >> prefix % 8 & 1) || mapping_table_has_rows(table);
}

bool mapping_find_for(const MappingTable *table, Str cuda_name, RocmTarget target, Mapping *row) {
  if (!find_choice(table, cuda_name, 0, row)) return false;
  Mapping other;
  for (size_t choice = 1; mapping_availability(row, target) != AVAILABLE &&
                          find_choice(table, cuda_name, choice, &other);
       choice++)
    if (mapping_availability(&other, target) == AVAILABLE) *row = other;
  return true;
}

static bool is_overridden(const MappingTable *table, Str name) {
  return table && table->own.len && map_get(&table->own, name);
}

MappingVec mapping_all(Arena *arena, const MappingTable *table, RocmTarget target) {
  MappingVec rows = {.cap = packed_row_count + (table ? table->names.len : 0)};
  rows.items = arena_alloc_raw(arena, rows.cap * sizeof *rows.items);
  for (size_t i = 0; table && i < table->names.len; i++)
    rows.len += mapping_find_for(table, table->names.items[i], target, &rows.items[rows.len]);
  for (const PackedRow *row = packed_rows; row < packed_rows + packed_row_count; row++)
    if (!row->is_fallback && !is_overridden(table, packed_text(row->cuda)))
      rows.len += mapping_find_for(table, packed_text(row->cuda), target, &rows.items[rows.len]);
  return rows;
}

MappingVec mapping_all_links(Arena *arena, const MappingTable *table, RocmTarget target) {
  MappingVec rows = {0};
  Mapping found;
  for (size_t i = 0; table && i < table->names.len; i++)
    if (mapping_find_for(table, table->names.items[i], target, &found) &&
        found.kind == MAPPING_LINK)
      VEC_PUSH(arena, &rows, found);
  for (const PackedRow *row = packed_rows; row < packed_rows + packed_row_count; row++)
    if (row->kind == MAPPING_LINK && !row->is_fallback &&
        !is_overridden(table, packed_text(row->cuda)) &&
        mapping_find_for(table, packed_text(row->cuda), target, &found))
      VEC_PUSH(arena, &rows, found);
  return rows;
}

StrVec mapping_fields(Arena *arena, const MappingTable *table,
                      bool (*wants)(const void *self, Str member), const void *self) {
  StrVec names = {0};
  for (const PackedField *field = packed_fields; field < packed_fields + packed_field_count;
       field++)
    if (wants(self, packed_text(field->member))) VEC_PUSH(arena, &names, packed_text(field->name));
  for (size_t i = 0; table && i < table->names.len; i++) {
    Str name = table->names.items[i];
    const OwnRows *own = map_get(&table->own, name);
    if (own->rows->mapping.kind == MAPPING_FIELD &&
        wants(self, str_skip(name, str_find_last_char(name, '.') + 1)))
      VEC_PUSH(arena, &names, name);
  }
  return names;
}

NamePairVec mapping_behaviour_pairs(Arena *arena, const MappingTable *table) {
  NamePairVec pairs = {.len = packed_behaviour_pair_count, .cap = packed_behaviour_pair_count};
  pairs.items = arena_alloc_raw(arena, pairs.cap * sizeof *pairs.items);
  for (size_t i = 0; i < pairs.len; i++)
    pairs.items[i] = (NamePair){packed_text(packed_behaviour_pairs[2 * i]),
                                packed_text(packed_behaviour_pairs[2 * i + 1])};
  for (size_t i = 0; table && i < table->names.len; i++) {
    const OwnRows *own = map_get(&table->own, table->names.items[i]);
    const Mapping *row = &own->rows->mapping;
    if (row->fit == FIT_BEHAVIOUR) VEC_PUSH(arena, &pairs, (NamePair){row->cuda, row->hip});
  }
  return pairs;
}

/* A name that CUDA still has comes first, then the one that is spelled most like its equivalent. */
static size_t unusualness(const Mapping *row) {
  size_t distance = str_distance(row->cuda, row->hip);
  /* "cuda" is further from "hip" than "cu" is, but the runtime is the more usual API. */
  if (str_contains(row->cuda, STR("cuda")) && distance >= 2) distance -= 2;
  return (row->cuda_removed ? 1000 : 0) + (distance < 1000 ? distance : 999);
}

static int compare_usualness(const void *a, const void *b) {
  int order = compare_sizes(unusualness(a), unusualness(b));
  return order ? order : str_compare(((const Mapping *)a)->cuda, ((const Mapping *)b)->cuda);
}

static void add_if_leads_to(Arena *arena, MappingVec *rows, const MappingTable *table,
                            Str cuda_name, Str hip_name) {
  Mapping row;
  for (size_t choice = 0; find_choice(table, cuda_name, choice, &row); choice++) {
    if (!str_eq(row.hip, hip_name) && !str_eq(row.roc, hip_name)) continue;
    VEC_PUSH(arena, rows, row);
    return;
  }
}

MappingVec mapping_find_by_hip(Arena *arena, const MappingTable *table, Str hip_name) {
  MappingVec rows = {0};
  if (!hip_name.len) return rows;
  for (size_t i = 0; table && i < table->names.len; i++)
    add_if_leads_to(arena, &rows, table, table->names.items[i], hip_name);
  PackedText last_added = UINT32_MAX;
  for (const PackedRow *row = packed_rows; row < packed_rows + packed_row_count; row++) {
    if (!str_eq(packed_text(row->hip), hip_name) && !str_eq(packed_text(row->roc), hip_name))
      continue;
    if (row->cuda != last_added && !is_overridden(table, packed_text(row->cuda)))
      add_if_leads_to(arena, &rows, table, packed_text(row->cuda), hip_name);
    last_added = row->cuda;
  }
  VEC_SORT(&rows, compare_usualness);
  return rows;
}
