/* What the server does for each method and command. dispatch.c and commands.c list them. */
#pragma once

#include "lsp/session/request.h"

void dispatch(Client *client, Str name, const json_t *params, Request *request);

/* lifecycle.c */
Handler on_join, on_initialize, on_initialized, on_shutdown;

/* sync.c */
Handler on_did_open, on_did_change, on_did_save, on_did_close;

/* `junk` was no message. If it was meant as an edit, that document is out of step. */
void sync_suspect_loss(Client *client, Str junk);

/* configuration.c, workspace.c, progress_bar.c */
Handler on_did_change_configuration, on_did_change_folders, on_did_change_files, on_progress_cancel;

/* The standard features, each in the file of its name. */
Handler on_document_diagnostic, on_workspace_diagnostic;
Handler on_hover, on_inlay_hint, on_code_lens;
Handler on_code_action, on_code_action_resolve, execute_apply_action;

/* commands.c */
Handler on_execute_command;
void put_command_names(JsonWriter *out, const char *key);

/* port_file.c, port_workspace.c, undo.c, report.c */
Handler on_preview, execute_port_file, execute_port_workspace, execute_undo, execute_report;

/* findings.c, reference.c, targets.c, status.c */
Handler on_findings, on_next_finding, on_summary;
Handler on_explain, on_rules, on_lookup;
Handler on_targets, execute_set_target;
Handler on_status;

/* semantic/ */
Handler on_definition, on_declaration, on_references, on_document_symbol;
Handler on_completion, on_signature_help, hover_symbol;
Handler on_parse, execute_doctor;
