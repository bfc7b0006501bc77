/* The requests of a plain C++ server. session/dispatch.c gives each its method. */
#pragma once

#include "lsp/requests/request.h"

Handler on_definition, on_declaration, on_references;         /* definition_and_references.c */
Handler on_document_symbol, on_completion, on_signature_help; /* each in the file of its name */
Handler on_parse;                                             /* parse_state.c */

/* symbol_hover.c: the hover of a name that hipls has nothing of its own to say about. */
Handler hover_symbol;
