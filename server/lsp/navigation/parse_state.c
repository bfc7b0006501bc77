/* hipls/parse: the outcome of the compiler's check, and the branches that it skipped. */
#include "lsp/background/parse_scheduler.h"
#include "lsp/background/reload.h"
#include "lsp/navigation/handlers.h"

void on_parse(LspCall *call) {
  if (!call->has_waited) reload_changes(call->client);
  Document *document = call_open_document(call);
  if (!document || parse_scheduler_defers(call, document, on_parse)) return;
  const Parsing *parsing = &document->parsing;
  bool is_current = parsing->revision == document->revision;
  JsonWriter *out = &call->result;
  begin_object(out, NULL);
  put_int(out, "version", document->version);
  put_string(out, "state",
             !is_current || !parsing->summary      ? STR("unchecked")
             : parsing->verdict == CHECK_NO_ERRORS ? STR("clean")
                                                   : STR("errors"));
  begin_array(out, "inactive");
  VEC_EACH (const Range, range, &parsing->inactive)
    if (is_current) put_range(out, NULL, document->text, *range);
  end_array(out);
  end_object(out);
}
