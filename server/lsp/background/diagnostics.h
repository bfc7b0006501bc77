/* Findings as LSP's diagnostics. To a client that pulls them, nothing here sends any. */
#pragma once

#include "lsp/documents/document.h"

/* One LSP Diagnostic. The finding must be of the document's present text. */
void put_diagnostic(JsonWriter *out, Document *document, const Finding *finding);

/* Where the kernel that the last comparison named is now. False if it is not in this document. */
bool compared_kernel_range(Document *document, Range *range);

/* The array of all the document's diagnostics. Returns its hash, which is 0 if it is empty. */
uint32_t put_diagnostics(JsonWriter *out, const char *key, Document *document);

/*
 * Brings `tally` and `diagnostics_hash` up to date, and sends the diagnostics if the text or the
 * hash has changed. The hash of none is 0. A closed file gets its errors and warnings alone.
 */
void diagnostics_publish(Document *document);

/* Those of the texts that were edited, unless the client is behind with reading. */
void diagnostics_publish_edited(Client *client);

/* Those of `problems` that are in the settings or table at `path`. */
void diagnostics_publish_problems(Client *client, Str path, const ProblemVec *problems);

/* Each publishes an empty list. */
void diagnostics_clear(Client *client, Str path);
void diagnostics_clear_document(const Document *document);
