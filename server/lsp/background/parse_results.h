/* Copies what a finished parse found into its document. */
#pragma once

#include "lsp/documents/document.h"

/* `result` is of the document's present text. */
void parse_results_show(Document *document, const PreviewResult *result);
