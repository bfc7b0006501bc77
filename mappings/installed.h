/* Lets the headers of the installed ROCm outrank the rows that no released header has settled. */
#pragma once

#include "mappings/packed.h"
#include "mappings/table.h"

/* Corrects `row`, which was unpacked from `packed`. The first call for a library reads its headers.
 */
void installed_correct(const InstalledRows *self, const PackedRow *packed, Mapping *row);
