/* On a CUDA name, its HIP equivalent; on a HIP name, the way back. */
#include "buildfiles/buildfiles.h"
#include "engine/string_names.h"
#include "lsp/features/actions.h"
#include "lsp/features/describe_mapping.h"
#include "lsp/features/handlers.h"
#include "lsp/navigation/handlers.h"
#include "model/vendor_branches.h"
#include "syntax/query.h"

static bool describe_token(Markup *text, const Analysis *analysis, TokenId token) {
  const Source *source = analysis->source;
  Str name = token_text(source, token);
  if (token_kind(source, token) == TOK_HEADER_NAME)
    return describe_hip_name(text, directive_header(source, source_directive_of(source, token)),
                             analysis->options);
  if (!token_is_identifier(source, token) || is_member_access(source, token)) return false;
  TokenId qualifier = qualifier_of(source, token);
  if (qualifier)
    name = str_format(text->out.arena, "%.*s::%.*s", STR_ARG(token_text(source, qualifier)),
                      STR_ARG(name));
  return looks_like_hip(name) && describe_hip_name(text, name, analysis->options);
}

/* The messages that the client shows above a hover at `offset`. */
static Str shown_messages(Arena *arena, Document *document, uint32_t offset) {
  StrBuf messages = {arena};
  FindingVec near = {0};
  if (document->client->quirks.stacks_hover_on_diagnostics)
    near = findings_touching(arena, document_analysis(document), (Range){offset, offset});
  VEC_EACH (Finding *const, finding, &near)
    if ((*finding)->severity != SEVERITY_OFF)
      strbuf_format(&messages, "%.*s\n", STR_ARG((*finding)->message));
  return strbuf_str(&messages);
}

/* False if the tables have nothing to say there. */
static bool describe_name(Markup *text, Document *document, uint32_t offset, Range *range) {
  const Analysis *analysis = document_analysis(document);
  if (document->language == LANGUAGE_BUILD && !analysis_name_at(analysis, offset)) {
    markup_markdown(text, build_file_hover(text->out.arena, analysis, offset, range));
    return text->out.len > 0;
  }
  const NameUse *use = analysis_name_at(analysis, offset);
  if (!use) use = string_name_at(text->out.arena, analysis, offset);
  /* Names that HIP keeps, such as float2, are news only where there is CUDA. */
  if (use && (document->client->workspace.is_active || !str_eq(use->row->cuda, use->row->hip))) {
    *range = use->range;
    describe_cuda_name(text, use->row, analysis->options,
                       shown_messages(text->out.arena, document, offset));
    return true;
  }
  TokenId token = source_token_at(analysis->source, offset);
  *range = token_range(analysis->source, token);
  return token && describe_token(text, analysis, token);
}

void on_hover(LspCall *call) {
  Document *document = call_document(call);
  uint32_t offset;
  if (!document || !call_position(call, document, &offset)) return;
  Markup text = {{call->arena}, call->client->can.hover_markdown};
  Range range;
  if (!describe_name(&text, document, offset, &range)) {
    hover_symbol(call);
    return;
  }
  if (str_trim(strbuf_str(&text.out)).len == 0) return;
  begin_object(&call->result, NULL);
  put_markup(&call->result, "contents", &text);
  put_range(&call->result, "range", document->text, range);
  end_object(&call->result);
}
