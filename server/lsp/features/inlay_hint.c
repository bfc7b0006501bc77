/* The HIP name after each CUDA name that a port renames. */
#include "lsp/features/handlers.h"
#include "model/parsed_file.h"

static Str last_part(Str name) { return str_skip(name, str_find_last_char(name, ':') + 1); }

/* Empty if there is nothing to show. */
static Str label_of(const Mapping *row, const Options *options) {
  if (!row_renames(row) || row->fit == FIT_OTHER_API ||
      mapping_availability(row, options->rocm) != AVAILABLE)
    return STR("");
  bool is_member = str_find_char(row->cuda, ':') != STR_NPOS;
  return is_member && str_eq(last_part(row->cuda), last_part(row->hip)) ? STR("") : row->hip;
}

void on_inlay_hint(LspCall *call) {
  Document *document = call_document(call);
  Range range;
  if (!document || !call_range(call, document, &range)) return;
  JsonWriter *out = &call->result;
  const Analysis *analysis = document_analysis(document);
  bool is_wanted = document_settings(document)->inlay_hints;
  begin_array(out, NULL);
  VEC_EACH (const NameUse, use, &analysis->names) {
    if (!is_wanted || use->range.end > range.end) break;
    Str label = use->range.end < range.start ? STR("") : label_of(use->row, analysis->options);
    if (label.len == 0) continue;
    begin_object(out, NULL);
    put_position(out, "position", document->text, use->range.end);
    put_string(out, "label", label);
    put_bool(out, "paddingLeft", true);
    end_object(out);
  }
  end_array(out);
}
