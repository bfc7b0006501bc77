/* The file's counts of findings, above its first line. */
#include "lsp/documents/tally.h"
#include "lsp/features/handlers.h"

void on_code_lens(LspCall *call) {
  Document *document = call_document(call);
  if (!document) return;
  JsonWriter *out = &call->result;
  Tally tally = analysis_tally(document_analysis(document));
  const char *check = document->parsing.summary;
  begin_array(out, NULL);
  if (document_settings(document)->code_lens && tally.automatic + tally.review + tally.manual) {
    begin_object(out, NULL);
    put_range(out, "range", document->text, (Range){0, 0});
    begin_object(out, "command");
    put_string(out, "title",
               str_format(call->arena, "%s: %.*s%s%s",
                          tally.automatic ? "Port to HIP" : "Left for HIP",
                          STR_ARG(tally_text(call->arena, &tally)), check ? "; " : "",
                          check ? check : ""));
    put_string(out, "command", STR("hipls.portFile"));
    begin_array(out, "arguments");
    begin_object(out, NULL);
    put_string(out, "uri", document->uri);
    end_object(out);
    end_array(out);
    end_object(out);
    end_object(out);
  }
  end_array(out);
}
