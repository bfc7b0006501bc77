/* The file's tally, above its first line. */
#include "lsp/handlers.h"
#include "lsp/status.h"

void on_code_lens(LspCall *call) {
  Document *document = call_document(call);
  if (!document) return;
  JsonWriter *out = &call->result;
  Standing standing = standing_of(document_analysis(document));
  const Tally *tally = &standing.tally;
  begin_array(out, NULL);
  if (document_settings(document)->code_lens && tally->automatic + tally->review + tally->manual) {
    begin_object(out, NULL);
    put_range(out, "range", document->text, (Range){0, 0});
    begin_object(out, "command");
    put_string(out, "title",
               str_concat(call->arena,
                          tally->automatic ? STR("Port to HIP: ") : STR("Left for HIP: "),
                          standing_text(call->arena, &standing)));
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
