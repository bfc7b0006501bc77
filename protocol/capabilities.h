/* What a client declared in `initialize`. It is sent nothing else. */
#pragma once

#include "protocol/json_read.h"
#include "protocol/text.h"

enum { TAG_UNNECESSARY = 1, TAG_DEPRECATED = 2 };

typedef struct {
  Encoding encoding; /* the client's first choice */
  bool negotiates_encoding;

  bool pushed_diagnostics, pulled_diagnostics, diagnostic_refresh;
  bool diagnostic_version, related_information, unnecessary_tag, deprecated_tag;

  bool hover_markdown, symbol_hierarchy;
  bool action_literals, action_is_preferred, action_resolve;
  bool apply_edit, document_changes, change_annotations, creates_and_deletes_files;
  bool work_done_progress, show_document;
  bool inlay_hint_refresh, code_lens_refresh;
  bool configuration, configuration_registration, watcher_registration;
} Capabilities;

/* `declared` is ClientCapabilities; anything else declares nothing. */
Capabilities capabilities_read(const json_t *declared);

const char *encoding_name(Encoding encoding);
