/* The inside of a MappingTable. */
#pragma once

#include "base/map.h"
#include "mappings/sheet.h"

/* A project's row for one name, and the fallbacks that follow it. */
typedef struct {
  const SheetRow *rows;
  size_t count;
} OwnRows;

typedef struct InstalledRows InstalledRows;

struct MappingTable {
  Arena *arena;
  Map own;      /* of OwnRows */
  StrVec names; /* the keys of `own`, as they came */
  Map exempt;
  StrVec exempt_prefixes;
  bool prefers_roc;
  const InstalledRows *installed; /* or NULL */
};
