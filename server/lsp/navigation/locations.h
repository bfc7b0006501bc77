/* What the user gets to see of a finished preview. */
#pragma once

#include "lsp/documents/document.h"

/* `result` is of the document's present text. */
void results_show(Document *document, const PreviewResult *result);
