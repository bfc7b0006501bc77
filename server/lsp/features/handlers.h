/* The requests that read findings and tables. session/dispatch.c gives each its method. */
#pragma once

#include "lsp/requests/request.h"

Handler on_document_diagnostic, on_workspace_diagnostic;  /* pull_diagnostics.c */
Handler on_hover, on_inlay_hint, on_code_lens, on_status; /* each in the file of its name */
Handler on_code_action, on_code_action_resolve, execute_apply_action; /* code_action.c */
Handler on_findings, on_next_finding, on_summary;                     /* finding_lists.c */
Handler on_explain, on_rules, on_lookup;                              /* explain_and_lookup.c */
