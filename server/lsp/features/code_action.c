/*
 * Actions as LSP's code actions. Where it can, one carries a ticket in place of its edit: the
 * ticket is good for one revision of the text, so a stale action is refused, never misapplied.
 */
#include "lsp/background/diagnostics.h"
#include "lsp/background/reload.h"
#include "lsp/edits/apply_edit.h"
#include "lsp/features/actions.h"
#include "lsp/features/handlers.h"
#include "protocol/uri.h"

static uint32_t anchor_of(const Action *action) {
  return action->finding ? action->finding->range.start : 0;
}

static void put_ticket(JsonWriter *out, const char *key, const Document *document, Range range,
                       const Action *action) {
  begin_object(out, key);
  put_string(out, "uri", document->uri);
  put_int(out, "revision", document->revision);
  put_int(out, "start", range.start);
  put_int(out, "end", range.end);
  put_int(out, "anchor", anchor_of(action));
  put_int(out, "title", str_hash(action->title));
  end_object(out);
}

static uint32_t number_in(const json_t *ticket, const char *key) {
  uint32_t number;
  return json_to_uint32(json_object_get(ticket, key), &number) ? number : 0;
}

/* Fails the call when it returns NULL. */
static const Action *redeem(LspCall *call, const json_t *ticket, Document **document) {
  const json_t *uri = json_at(ticket, "uri");
  if (!json_is_string(uri)) {
    call_fail(call, ERROR_INVALID_PARAMS, "this code action did not come from hipls");
    return NULL;
  }
  reload_changes_if_due(call->client);
  *document = document_with_uri(call->client, json_str(uri));
  if (!*document && uri_to_path(call->arena, json_str(uri)).len &&
      !(*document = call_document_at(call, uri)))
    return NULL;
  Range range = {number_in(ticket, "start"), number_in(ticket, "end")};
  ActionVec actions = {0};
  if (*document && (*document)->revision == number_in(ticket, "revision") &&
      range.start <= range.end && range.end <= text_bytes((*document)->text).len)
    actions = actions_at(call->arena, *document, range);
  VEC_EACH (const Action, action, &actions)
    if (anchor_of(action) == number_in(ticket, "anchor") &&
        str_hash(action->title) == number_in(ticket, "title"))
      return action;
  call_fail(call, ERROR_CONTENT_MODIFIED, "the text has changed since this fix was offered");
  return NULL;
}

static void put_edit(LspCall *call, Document *document, const Action *action) {
  EditSet edits = edit_set_begin(call->arena, call->client);
  Patch patch = action_patch(call->arena, document, action);
  edit_set_add_patch(&edits, document, &patch);
  put_raw(&call->result, "edit", edit_set_end(&edits));
}

/* A kind also covers those below it: "source" for "source.fixAll.hipls". */
static bool is_asked_for(const json_t *only, const char *kind) {
  Str own = str_from(kind);
  for (size_t i = 0; i < json_array_size(only); i++) {
    Str asked = json_str(json_array_get(only, i));
    if (asked.len == 0 || str_eq(own, asked) ||
        (str_starts_with(own, asked) && own.ptr[asked.len] == '.'))
      return true;
  }
  return json_array_size(only) == 0;
}

static void put_literal(LspCall *call, Document *document, Range range, const Action *action) {
  const Capabilities *can = &call->client->can;
  JsonWriter *out = &call->result;
  put_string(out, "kind", str_from(action->kind));
  if (action->finding && action->finding->severity != SEVERITY_OFF) {
    begin_array(out, "diagnostics");
    put_diagnostic(out, document, action->finding);
    end_array(out);
  }
  if (action->is_preferred && can->action_is_preferred) put_bool(out, "isPreferred", true);
  if (can->action_resolve)
    put_ticket(out, "data", document, range, action);
  else
    put_edit(call, document, action);
}

static void put_command(JsonWriter *out, Document *document, Range range, const Action *action) {
  put_string(out, "command", STR("hipls.applyAction"));
  begin_array(out, "arguments");
  put_ticket(out, NULL, document, range, action);
  end_array(out);
}

void on_code_action(LspCall *call) {
  Document *document = call_document(call);
  Range range;
  if (!document || !call_range(call, document, &range)) return;
  const json_t *only = json_at(call->params, "context.only");
  /* Kinds exist only on literals, so a client that asks for some knows both. */
  bool takes_literals = call->client->can.action_literals || json_array_size(only);
  bool hides_duplicates = call->client->quirks.lists_source_actions || !takes_literals;
  ActionVec actions = actions_at(call->arena, document, range);
  const Action *previous = NULL;
  begin_array(&call->result, NULL);
  VEC_EACH (const Action, action, &actions) {
    if (!is_asked_for(only, action->kind)) continue;
    if (hides_duplicates && previous && !action->fix && str_eq(previous->title, action->title))
      continue;
    previous = action;
    begin_object(&call->result, NULL);
    put_string(&call->result, "title", action->title);
    if (takes_literals)
      put_literal(call, document, range, action);
    else
      put_command(&call->result, document, range, action);
    end_object(&call->result);
  }
  end_array(&call->result);
}

void on_code_action_resolve(LspCall *call) {
  const json_t *ticket = json_at(call->params, "data");
  if (!ticket && json_at(call->params, "edit")) {
    put_value(&call->result, NULL, call->params);
    return;
  }
  Document *document;
  const Action *action = redeem(call, ticket, &document);
  if (!action) return;
  json_t *known = json_copy((json_t *)call->params);
  json_object_del(known, "edit");
  begin_object(&call->result, NULL);
  put_members(&call->result, known);
  json_decref(known);
  put_edit(call, document, action);
  end_object(&call->result);
}

void execute_apply_action(LspCall *call) {
  Document *document;
  const Action *action = redeem(call, call->params, &document);
  PendingEdit *pending_edit = action ? pending_edit_new(call, NULL, action->title) : NULL;
  if (!pending_edit) return;
  Patch patch = action_patch(call->arena, document, action);
  edit_set_add_patch(&pending_edit->edits, document, &patch);
  pending_edit->fixed = patch.applied.len;
  pending_edit->message = pending_edit->label;
  pending_edit_send(pending_edit, call);
}
