#include "protocol/capabilities.h"

static const char *const encoding_names[] = {
    [ENCODING_UTF16] = "utf-16", [ENCODING_UTF8] = "utf-8", [ENCODING_UTF32] = "utf-32"};

const char *encoding_name(Encoding encoding) { return encoding_names[encoding]; }

static Encoding first_known_encoding(const json_t *offered) {
  for (size_t i = 0; i < json_array_size(offered); i++)
    for (size_t known = 0; known < COUNT_OF(encoding_names); known++)
      if (str_is(json_str(json_array_get(offered, i)), encoding_names[known]))
        return (Encoding)known;
  return ENCODING_UTF16;
}

static bool has(const json_t *value, const char *path) {
  return json_is_true(json_at(value, path));
}

static bool has_tag(const json_t *diagnostics, int tag) {
  const json_t *tags = json_at(diagnostics, "tagSupport.valueSet");
  for (size_t i = 0; i < json_array_size(tags); i++)
    if (json_integer_value(json_array_get(tags, i)) == tag) return true;
  return false;
}

/* The formats come in the client's order of preference. */
static bool prefers_markdown(const json_t *formats) {
  return str_is(json_str(json_array_get(formats, 0)), "markdown");
}

Capabilities capabilities_read(const json_t *declared) {
  const json_t *encodings = json_at(declared, "general.positionEncodings");
  const json_t *pushed = json_at(declared, "textDocument.publishDiagnostics");
  const json_t *pulled = json_at(declared, "textDocument.diagnostic");
  const json_t *actions = json_at(declared, "textDocument.codeAction");
  const json_t *workspace = json_at(declared, "workspace");
  const json_t *operations = json_at(workspace, "workspaceEdit.resourceOperations");
  return (Capabilities){
      .encoding = first_known_encoding(encodings),
      .negotiates_encoding = json_is_array(encodings),
      .pushed_diagnostics = json_is_object(pushed),
      .pulled_diagnostics = json_is_object(pulled),
      .diagnostic_refresh = has(workspace, "diagnostics.refreshSupport"),
      .diagnostic_version = has(pushed, "versionSupport"),
      .related_information = has(pushed, "relatedInformation") || has(pulled, "relatedInformation"),
      .unnecessary_tag = has_tag(pushed, TAG_UNNECESSARY) || has_tag(pulled, TAG_UNNECESSARY),
      .deprecated_tag = has_tag(pushed, TAG_DEPRECATED) || has_tag(pulled, TAG_DEPRECATED),
      .hover_markdown = prefers_markdown(json_at(declared, "textDocument.hover.contentFormat")),
      .symbol_hierarchy =
          has(declared, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
      .action_literals = json_is_object(json_at(actions, "codeActionLiteralSupport")),
      .action_is_preferred = has(actions, "isPreferredSupport"),
      .action_resolve = has(actions, "dataSupport") &&
                        json_array_has(json_at(actions, "resolveSupport.properties"), "edit"),
      .apply_edit = has(workspace, "applyEdit"),
      .document_changes = has(workspace, "workspaceEdit.documentChanges"),
      .change_annotations =
          json_is_object(json_at(workspace, "workspaceEdit.changeAnnotationSupport")),
      .creates_and_deletes_files =
          json_array_has(operations, "create") && json_array_has(operations, "delete"),
      .work_done_progress = has(declared, "window.workDoneProgress"),
      .show_document = has(declared, "window.showDocument.support"),
      .inlay_hint_refresh = has(workspace, "inlayHint.refreshSupport"),
      .code_lens_refresh = has(workspace, "codeLens.refreshSupport"),
      .configuration = has(workspace, "configuration"),
      .configuration_registration = has(workspace, "didChangeConfiguration.dynamicRegistration"),
      .watcher_registration = has(workspace, "didChangeWatchedFiles.dynamicRegistration"),
  };
}
