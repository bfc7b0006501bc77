/* Findings as LSP's diagnostics. To a client that pulls them, nothing here sends any. */
#pragma once

#include "lsp/documents/document.h"

enum { MOST_DIAGNOSTICS = 10000 }; /* of any file */

/* One LSP Diagnostic. The finding must be of the document's present text. */
void put_diagnostic(JsonWriter *out, Document *document, const Finding *finding);

/* Where the kernel that the last comparison named is now. False if it is not in this document. */
bool compared_kernel_range(Document *document, Range *range);

/*
 * The array of the document's `most` gravest diagnostics, with a count of the rest. A closed file
 * gets its errors and warnings alone. Returns the array's hash, which is 0 if it is empty.
 */
uint32_t put_diagnostics(JsonWriter *out, const char *key, Document *document, size_t most);

/*
 * Brings `tally` and `diagnostics_hash` up to date, and sends the diagnostics if the text or the
 * hash has changed. The hash of none is 0.
 */
void diagnostics_publish(Document *document);

/* Sends an array that put_diagnostics() wrote. */
void diagnostics_publish_closed(Client *client, Str path, Str diagnostics);

/* Those of the texts that were edited, unless the client is behind with reading. */
void diagnostics_publish_edited(Client *client);

/* Those of `problems` that are in the settings or table at `path`. */
void diagnostics_publish_problems(Client *client, Str path, const ProblemVec *problems);

/* Each publishes an empty list. */
void diagnostics_clear(Client *client, Str path);
void diagnostics_clear_document(const Document *document);
